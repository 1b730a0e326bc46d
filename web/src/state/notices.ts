import { signal } from "@preact/signals";

/** A button on a message. */
export interface Action {
  label: string;
  run: () => void;
}

/** Messages that stay until they are dismissed. */
export class Notices {
  readonly list = signal<readonly string[]>([]);
  readonly #actions = new Map<string, Action | undefined>();
  readonly #latest = new Map<string, string>();

  show(text: string, action?: Action): void {
    this.#actions.set(text, action);
    if (!this.list.peek().includes(text)) this.list.value = [...this.list.peek(), text];
  }

  actionOf(text: string): Action | undefined {
    return this.#actions.get(text);
  }

  dismiss(text: string): void {
    this.#actions.delete(text);
    this.list.value = this.list.peek().filter((shown) => shown !== text);
  }

  /** Dismisses the last message on a topic, which is out of date, and shows the next unless it is empty. */
  replace(topic: "link" | "paste" | "undo", text: string, action?: Action): void {
    this.dismiss(this.#latest.get(topic) ?? "");
    this.#latest.set(topic, text);
    if (text) this.show(text, action);
  }

  /** Says what has just been done, with a button that undoes it. */
  offerUndo(text: string, undo: () => void): void {
    const run = () => {
      this.dismiss(text);
      undo();
    };
    this.replace("undo", text, { label: "Undo", run });
  }
}

export function messageOf(cause: unknown): string {
  return cause instanceof Error ? cause.message : String(cause);
}
