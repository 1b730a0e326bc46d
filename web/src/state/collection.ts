import { batch, signal } from "@preact/signals";
import * as v from "valibot";
import { type Change, decode, encode, type Store } from "./store";

/** Milliseconds since 1970, within the range of a `Date`. */
export const TimeSchema = v.pipe(v.number(), v.minValue(0), v.maxValue(8.64e15));

/** The stored records of one kind, parsed and kept up to date. */
export class Collection<T extends object> {
  readonly records = signal<ReadonlyMap<string, T>>(new Map());
  /** The text of each record. While that is the same, so is the object, and nothing that depends on it restarts. */
  readonly #texts = new Map<string, string | undefined>();
  readonly #store: Store;
  readonly #prefix: string;
  readonly #parse: (data: unknown) => T;
  readonly #replaces: (restored: T, present: T) => boolean;

  /** `parse` throws for a damaged record. `replaces` says whether a restored record wins over the one present. */
  constructor(
    store: Store,
    name: string,
    parse: (data: unknown) => T,
    replaces: (restored: T, present: T) => boolean = () => false,
  ) {
    this.#store = store;
    this.#prefix = `${name}/`;
    this.#parse = parse;
    this.#replaces = replaces;
    this.#reload(undefined);
    store.onChange((keys) => this.#reload(keys));
  }

  key(id: string): string {
    return this.#prefix + id;
  }

  owns(key: string): boolean {
    return key.startsWith(this.#prefix);
  }

  get(id: string): T | undefined {
    return this.records.value.get(id);
  }

  all(): T[] {
    return [...this.records.value.values()];
  }

  /** Reads a record from the storage, as another tab may have changed it and the event may not have come yet. */
  fresh(id: string): T | undefined {
    this.#reload([this.key(id)]);
    return this.records.peek().get(id);
  }

  /** The change that saves a record, or with none removes it. */
  change(id: string, record: T | undefined): Change {
    return [this.key(id), record && encode(record)];
  }

  /** Returns whether the change has reached the storage. */
  set(id: string, record: T | undefined): boolean {
    const change = this.change(id, record);
    return batch(() => {
      // This saves parsing it again, which is slow for a large analysis.
      if (record) {
        this.#texts.set(id, change[1]);
        this.records.value = new Map(this.records.peek()).set(id, record);
      }
      return this.#store.write([change]);
    });
  }

  /** Whether text from a backup or the trash should be written under one of these keys. Damaged text throws. */
  accepts(key: string, text: string): boolean {
    const data = decode(text);
    const [restored, present] = [data && this.#parse(data), this.records.peek().get(key.slice(this.#prefix.length))];
    return restored && present ? this.#replaces(restored, present) : this.#store.text(key) === undefined;
  }

  #reload(changed: string[] | undefined): void {
    const old = this.records.peek();
    const keys = changed ?? [...this.#store.keys(), ...[...old.keys()].map((id) => this.key(id))];
    let records: Map<string, T> | undefined;
    for (const key of keys.filter((key) => this.owns(key))) {
      const id = key.slice(this.#prefix.length);
      const text = this.#store.text(key);
      if (text === this.#texts.get(id)) continue;
      this.#texts.set(id, text);
      const record = this.#store.read(key, this.#parse);
      records ??= new Map(old);
      if (record) records.set(id, record);
      else records.delete(id);
    }
    if (records) this.records.value = records;
  }
}

export function latestFirst<T extends { savedAt: number }>(records: T[]): T[] {
  return records.sort((one, other) => other.savedAt - one.savedAt);
}
