// Records in localStorage. Each has a key of its own, so a tab that saves one cannot overwrite another.

import { batch } from "@preact/signals";
import type { Notices } from "./notices";

const FORMAT = 1;
const ROOT = "ninefold/";

const REFUSED = "This browser refuses storage, so games and points last only until you close the page.";
const FULL = "This browser's storage is full. Play goes on, but it is not saved until there is room.";
const DAMAGED = "Some saved data was damaged, and has been set aside. The rest is intact.";
const NEWER = "Some data was saved by a newer version of this page. It is skipped, and left as it is.";

/** A key, and its new text. With no text, the key is removed. */
export type Change = [key: string, text: string | undefined];

export function encode(record: object): string {
  return JSON.stringify({ format: FORMAT, ...record });
}

/** A record's fields, or undefined if its format is newer. Damaged text throws. */
export function decode(text: string): object | undefined {
  const { format, ...record } = JSON.parse(text);
  if (format === FORMAT) return record;
  if (format > FORMAT) return undefined;
  throw new Error("it has no format");
}

export function newId(): string {
  return Array.from(crypto.getRandomValues(new Uint32Array(2)), (number) => number.toString(36)).join("");
}

/** Text by key. What the browser does not take is kept in memory, so play goes on. */
export class Store {
  readonly #open: () => Storage;
  readonly #notices: Notices;
  /** The writes that have failed. Every later write tries them again. */
  readonly #unsaved = new Map<string, string | undefined>();
  readonly #newer = new Set<string>();
  readonly #told = new Set<string>();
  readonly #listeners: ((keys: string[] | undefined) => void)[] = [];

  /** `open` may throw, as reading `localStorage` does where it is refused. */
  constructor(open: () => Storage, notices: Notices) {
    this.#open = open;
    this.#notices = notices;
  }

  keys(): string[] {
    const names = this.#use((storage) => Array.from({ length: storage.length }, (_, index) => storage.key(index)));
    const saved = (names ?? []).flatMap((name) => (name?.startsWith(ROOT) ? [name.slice(ROOT.length)] : []));
    return [...new Set([...saved, ...this.#unsaved.keys()])];
  }

  text(key: string): string | undefined {
    if (this.#unsaved.has(key)) return this.#unsaved.get(key);
    return this.#use((storage) => storage.getItem(ROOT + key)) ?? undefined;
  }

  /** The text of those keys that have any. */
  texts(keys = this.keys()): Record<string, string> {
    const entries = keys.map((key): Change => [key, this.text(key)]);
    return Object.fromEntries(entries.filter((entry): entry is [string, string] => entry[1] !== undefined));
  }

  /** The listener is given the keys that have changed, or undefined if any may have. */
  onChange(listener: (keys: string[] | undefined) => void): void {
    this.#listeners.push(listener);
  }

  /** Takes the key of a `storage` event, which another tab has changed. With null, any key may have changed. */
  changed(name: string | null): void {
    if (name === null) this.#notify(undefined);
    else if (name.startsWith(ROOT)) this.#notify([name.slice(ROOT.length)]);
  }

  /** `parse` throws for a damaged record, which is then set aside. */
  read<T>(key: string, parse: (data: unknown) => T): T | undefined {
    const text = this.text(key);
    if (text === undefined) return undefined;
    try {
      const record = decode(text);
      if (record) return parse(record);
      if (!this.#unsaved.has(key)) this.#newer.add(key);
      this.#tell(NEWER);
    } catch {
      this.#setAside(key, text);
    }
    return undefined;
  }

  /** Returns whether all the changes have reached the storage. */
  write(changes: Change[]): boolean {
    for (const [key, text] of changes) this.#unsaved.set(key, text);
    for (const [key, text] of this.#unsaved) {
      if (this.#newer.has(key)) continue;
      this.#use((storage) => {
        if (text === undefined) storage.removeItem(ROOT + key);
        else storage.setItem(ROOT + key, text);
        this.#unsaved.delete(key);
      });
    }
    const isWaiting = [...this.#unsaved.keys()].some((key) => !this.#newer.has(key));
    if (!isWaiting && this.#told.delete(FULL)) this.#notices.dismiss(FULL);
    this.#notify(changes.map(([key]) => key));
    return changes.every(([key]) => !this.#unsaved.has(key));
  }

  /** Writes changes, and shows a message with an Undo button. Undo skips the keys that have changed again. */
  writeWithUndo(changes: Change[], message: string): void {
    const before = new Map(changes.map(([key]) => [key, this.text(key)]));
    this.write(changes);
    this.#notices.offerUndo(message, () => {
      const untouched = changes.filter(([key, text]) => this.text(key) === text);
      this.write(untouched.map(([key]) => [key, before.get(key)]));
    });
  }

  #notify(keys: string[] | undefined): void {
    batch(() => {
      for (const listener of this.#listeners) listener(keys);
    });
  }

  /** Shows a message once, so that it does not come back at every move after it is dismissed. */
  #tell(text: string): void {
    if (!this.#told.has(text)) this.#notices.show(text);
    this.#told.add(text);
  }

  #setAside(key: string, text: string): void {
    this.#tell(DAMAGED);
    this.#use((storage) => {
      storage.setItem(`${ROOT}damaged/${Date.now()}/${key}`, text);
      storage.removeItem(ROOT + key);
    });
  }

  #use<T>(work: (storage: Storage) => T): T | undefined {
    try {
      return work(this.#open());
    } catch (cause) {
      this.#tell(cause instanceof DOMException && cause.name === "QuotaExceededError" ? FULL : REFUSED);
      return undefined;
    }
  }
}
