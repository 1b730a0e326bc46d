import { signal } from "@preact/signals";

/** Messages that stay until they are dismissed. */
export class Notices {
  readonly list = signal<readonly string[]>([]);

  show(text: string): void {
    if (!this.list.peek().includes(text)) this.list.value = [...this.list.peek(), text];
  }

  dismiss(text: string): void {
    this.list.value = this.list.peek().filter((shown) => shown !== text);
  }
}

export function messageOf(cause: unknown): string {
  return cause instanceof Error ? cause.message : String(cause);
}
