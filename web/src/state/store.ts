// Records in localStorage. Each has a key of its own, so two tabs never overwrite each other's other records.

import { signal } from "@preact/signals";
import type { Notices } from "./notices";

const FORMAT = 1;
const ROOT = "ninefold/";

const REFUSED = "This browser refuses storage, so games and points last only until you close the page.";
const FULL = "This browser's storage is full. Play goes on, but it is not saved until there is room.";
const DAMAGED = "Some saved data was damaged, and has been set aside. The rest is intact.";
const NEWER = "Some data was saved by a newer version of this page. It is skipped, and left as it is.";

/** The records of one kind. They are held in memory too, so play goes on whatever the storage does. */
export class Collection<T extends object> {
  readonly records = signal<ReadonlyMap<string, T>>(new Map());
  readonly #store: Store;
  readonly #prefix: string;
  readonly #parse: (data: unknown) => T;

  /** `parse` throws for a damaged record. */
  constructor(store: Store, name: string, parse: (data: unknown) => T) {
    this.#store = store;
    this.#prefix = `${ROOT}${name}/`;
    this.#parse = parse;
    this.#reload(store.keys());
    store.onChange((keys) => this.#reload(keys));
  }

  get(id: string): T | undefined {
    return this.records.value.get(id);
  }

  all(): T[] {
    return [...this.records.value.values()];
  }

  /** Reads a record again, in case another tab has changed it and the event has yet to come. */
  refresh(id: string): void {
    this.#reload([this.#prefix + id]);
  }

  /** Returns whether the record has reached the storage. */
  set(id: string, record: T): boolean {
    const saved = this.#store.write(this.#prefix + id, record);
    this.records.value = new Map(this.records.peek()).set(id, record);
    return saved;
  }

  delete(id: string): void {
    this.#store.write(this.#prefix + id, undefined);
    this.records.value = new Map([...this.records.peek()].filter(([other]) => other !== id));
  }

  #reload(keys: string[]): void {
    const records = new Map(this.records.peek());
    let hasChanged = false;
    for (const key of keys.filter((key) => key.startsWith(this.#prefix) && this.#store.isSaved(key))) {
      const id = key.slice(this.#prefix.length);
      const record = this.#store.read(key, this.#parse);
      // What is equal stays the same object, so that nothing that depends on it starts again.
      if (JSON.stringify(record) === JSON.stringify(records.get(id))) continue;
      if (record) records.set(id, record);
      else records.delete(id);
      hasChanged = true;
    }
    if (hasChanged) this.records.value = records;
  }
}

export class Store {
  readonly #open: () => Storage;
  readonly #notices: Notices;
  /** The writes that have failed. Every later write tries them again. */
  readonly #unsaved = new Map<string, object | undefined>();
  readonly #newer = new Set<string>();
  readonly #told = new Set<string>();
  readonly #listeners: ((keys: string[]) => void)[] = [];

  /** `open` may throw, as naming `localStorage` does where it is refused. */
  constructor(open: () => Storage, notices: Notices) {
    this.#open = open;
    this.#notices = notices;
  }

  keys(): string[] {
    return this.#use((storage) => Array.from({ length: storage.length }, (_, index) => storage.key(index) ?? "")) ?? [];
  }

  onChange(listener: (keys: string[]) => void): void {
    this.#listeners.push(listener);
  }

  /** Is told of a key that another tab has changed. */
  changed(key: string): void {
    for (const listener of this.#listeners) listener([key]);
  }

  isSaved(key: string): boolean {
    return !this.#unsaved.has(key);
  }

  read<T>(key: string, parse: (data: unknown) => T): T | undefined {
    const text = this.#use((storage) => storage.getItem(key));
    if (typeof text !== "string") return undefined;
    try {
      const { format, ...record } = JSON.parse(text);
      if (format === FORMAT) return parse(record);
      if (!(format > FORMAT)) throw new Error("no format");
      this.#newer.add(key);
      this.#tell(NEWER);
    } catch {
      this.#setAside(key, text);
    }
    return undefined;
  }

  /** Writes a record, or with none removes it. Returns whether that worked. */
  write(key: string, record: object | undefined): boolean {
    this.#unsaved.set(key, record);
    for (const [key, record] of this.#unsaved) {
      if (this.#newer.has(key)) continue;
      this.#use((storage) => {
        if (record) storage.setItem(key, JSON.stringify({ format: FORMAT, ...record }));
        else storage.removeItem(key);
        this.#unsaved.delete(key);
      });
    }
    const isWaiting = [...this.#unsaved.keys()].some((key) => !this.#newer.has(key));
    if (!isWaiting && this.#told.delete(FULL)) this.#notices.dismiss(FULL);
    return this.isSaved(key);
  }

  /** A message that has been dismissed does not come back at every move. */
  #tell(text: string): void {
    if (!this.#told.has(text)) this.#notices.show(text);
    this.#told.add(text);
  }

  #setAside(key: string, text: string): void {
    this.#tell(DAMAGED);
    this.#use((storage) => {
      storage.setItem(`${ROOT}damaged/${Date.now()}/${key.slice(ROOT.length)}`, text);
      storage.removeItem(key);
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
