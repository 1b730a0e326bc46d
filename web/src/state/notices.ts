import { signal } from "@preact/signals";

/** Messages that stay until they are dismissed. */
export class Notices {
  readonly list = signal<readonly string[]>([]);
  readonly #latest = new Map<string, string>();

  show(text: string): void {
    if (!this.list.peek().includes(text)) this.list.value = [...this.list.peek(), text];
  }

  dismiss(text: string): void {
    this.list.value = this.list.peek().filter((shown) => shown !== text);
  }

  /** Dismisses the last message on a topic, which is out of date, and shows the next unless it is empty. */
  replace(topic: "link" | "paste", text: string): void {
    this.dismiss(this.#latest.get(topic) ?? "");
    this.#latest.set(topic, text);
    if (text) this.show(text);
  }
}

export function messageOf(cause: unknown): string {
  return cause instanceof Error ? cause.message : String(cause);
}
