import { DISPOSE } from "./dispose.js";
import type * as core from "./generated/core.js";
import { describe, fromJson } from "./json.js";
import { loaded, platform, wasm } from "./platform.js";
import { codeOf, type Position } from "./position.js";
import type { BookMove, Tiebreak } from "./types.js";

/** The shipped books that have been asked for. They are kept, so each is loaded once. */
const shipped = new Map<Tiebreak, Promise<core.Book>>();

function loadShipped(tiebreak: Tiebreak): Promise<core.Book> {
  const book =
    shipped.get(tiebreak) ?? platform.read(platform.books[tiebreak]).then((bytes) => new (wasm().Book)(bytes));
  shipped.set(tiebreak, book);
  book.catch(() => shipped.delete(tiebreak));
  return book;
}

/** An opening book, or a proof's certificate used as one. It needs no engine, and answers at once. */
export class Book {
  #parts: core.Book[];
  readonly #isShipped: boolean;

  private constructor(parts: core.Book[], isShipped: boolean) {
    if (!Array.isArray(parts)) throw new TypeError("a book is made by `await Book.load()`");
    this.#parts = parts;
    this.#isShipped = isShipped;
  }

  /**
   * Loads the shipped book, which is fetched only now: for one tiebreak, or with no argument for both.
   * Or opens the bytes of a book file or of a certificate.
   */
  static async load(source?: Tiebreak | Uint8Array): Promise<Book> {
    await loaded;
    if (source instanceof Uint8Array) return new Book([new (wasm().Book)(source)], false);
    const tiebreaks = (["draw", "count"] as const).filter((tiebreak) => source === undefined || source === tiebreak);
    if (tiebreaks.length === 0)
      throw new TypeError(`a book is "draw", "count" or a Uint8Array, not ${describe(source)}`);
    return new Book(await Promise.all(tiebreaks.map(loadShipped)), true);
  }

  /**
   * The book's moves, best first, as `ninefold book show` lists them: none if it lacks the position.
   *
   * A position that names no tiebreak takes the book's, and one that names another throws.
   */
  moves(position: Position): BookMove[] {
    const code = codeOf(position);
    const part = this.#parts.find((part) => part.tiebreak() === position.tiebreak) ?? this.#parts[0];
    if (!part) throw new Error("the book is closed");
    return fromJson(part.moves(code));
  }

  /** Frees the memory of a book that was opened from bytes, without waiting for the garbage collector. */
  close(): void {
    if (!this.#isShipped) this.#parts[0]?.free();
    this.#parts = [];
  }

  [DISPOSE](): void {
    this.close();
  }
}
