// The opening book's moves in the position that the analysis board shows.

import { computed, type ReadonlySignal, signal } from "@preact/signals";
import { Book, type BookMove, type Position, type Tiebreak } from "ninefold";

/** A later position is not worth a download, as the book almost never has it. */
const LAST_BOOK_MOVE = 15;

type Download = { state: "loading" | "failed" } | { state: "loaded"; book: Book };

export class Explorer {
  readonly #position: ReadonlySignal<Position>;
  readonly #books = signal<Partial<Record<Tiebreak, Download>>>({});

  /** The book for the position's tiebreak, or undefined if it has not been asked for. */
  readonly book = computed((): Download | undefined => this.#books.value[this.#position.value.tiebreak]);
  /** Best first. */
  readonly moves = computed((): BookMove[] => {
    const [book, position] = [this.book.value, this.#position.value];
    return book?.state === "loaded" && position.game === "ultimate" ? book.book.moves(position) : [];
  });
  /** Whether the position is an opening of Ultimate. */
  readonly applies = computed((): boolean => {
    const { game, moveNumber, result } = this.#position.value.state();
    return game === "ultimate" && result === "none" && (moveNumber <= LAST_BOOK_MOVE || this.moves.value.length > 0);
  });

  constructor(position: ReadonlySignal<Position>) {
    this.#position = position;
  }

  /** Downloads the book for the position's tiebreak, unless it is here or on its way. */
  async load(): Promise<void> {
    const [{ tiebreak }, old] = [this.#position.peek(), this.book.peek()];
    if (old && old.state !== "failed") return;
    const put = (book: Download) => {
      this.#books.value = { ...this.#books.peek(), [tiebreak]: book };
    };
    put({ state: "loading" });
    try {
      put({ state: "loaded", book: await Book.load(tiebreak) });
    } catch {
      put({ state: "failed" });
    }
  }
}
