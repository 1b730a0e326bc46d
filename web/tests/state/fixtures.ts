import { test as base } from "@playwright/test";
import { effect } from "@preact/signals";
import { Engine } from "ninefold";
import type { Snapshot } from "../../src/state/editor";
import { Page } from "../../src/state/page";

export { expect } from "@playwright/test";

/** A `localStorage` that can be full or refused. */
export class MemoryStorage {
  readonly items = new Map<string, string>();
  isFull = false;
  isRefused = false;

  get length(): number {
    return this.items.size;
  }

  key = (index: number) => [...this.items.keys()][index] ?? null;
  getItem = (key: string) => this.items.get(key) ?? null;
  removeItem = (key: string) => void this.items.delete(key);
  clear = () => this.items.clear();

  setItem(key: string, value: string): void {
    if (this.isFull) throw new DOMException("full", "QuotaExceededError");
    this.items.set(key, value);
  }

  open = (): Storage => {
    if (this.isRefused) throw new DOMException("refused", "SecurityError");
    return this;
  };
}

/** `tab` opens the page's state on the test's storage. No tab hears of another's writes unless it is told. */
export const test = base.extend<{
  /** Tests that need no search save the time that an engine takes to start. */
  hasEngine: boolean;
  storage: MemoryStorage;
  tab: (link?: string, create?: () => Promise<Engine>, snapshot?: Snapshot) => Page;
}>({
  hasEngine: [true, { option: true }],
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
  storage: ({}, use) => use(new MemoryStorage()),
  tab: async ({ storage, hasEngine }, use) => {
    const usual = hasEngine ? Engine.create : () => new Promise<Engine>(() => {});
    const pages: Page[] = [];
    await use((link = "", create = usual, snapshot = undefined) => {
      const page = new Page(link, storage.open, create, snapshot);
      pages.push(page);
      return page;
    });
    for (const page of pages) page.close();
  },
});

/** Resolves with the first true value that `read` gives, as its signals change. */
export async function until<T>(read: () => T): Promise<NonNullable<T>> {
  let stop = () => {};
  const value = await new Promise<NonNullable<T>>((resolve) => {
    stop = effect(() => {
      const value = read();
      if (value) resolve(value);
    });
  });
  stop();
  return value;
}
