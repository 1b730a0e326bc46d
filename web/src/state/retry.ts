// Trying one side's errors again, one after another.

import { batch, computed, signal } from "@preact/signals";
import { Game, type Move, type MoveReview, type Position, type Side } from "ninefold";
import type { Job } from "./thinker";

export type Attempt =
  | { move: Move; verdict: "checking" | "better" | "same" | "shown" }
  | { move: Move; verdict: "good" | "poor"; note: MoveReview };

export function isError({ label }: MoveReview): boolean {
  return label === "inaccuracy" || label === "mistake" || label === "blunder";
}

export class Retry {
  readonly side: Side;
  readonly errors: MoveReview[];
  readonly index = signal(0);
  readonly attempt = signal<Attempt | undefined>(undefined);
  /** The errors that were put right without being shown. */
  readonly mended = signal(0);
  readonly #positions: Position[];
  readonly #nodes: number;

  /** undefined after the last one. */
  readonly error = computed(() => this.errors[this.index.value]);
  /** The position in which the error was made. */
  readonly position = computed(() => this.#positions[(this.error.value?.ply ?? 0) - 1]);
  readonly isSettled = computed(() => ["better", "good", "shown"].includes(this.attempt.value?.verdict ?? ""));

  constructor(game: Game, notes: MoveReview[], side: Side, nodes: number) {
    this.side = side;
    this.errors = notes.filter((note) => note.side === side && isError(note));
    this.#positions = game.positions();
    this.#nodes = nodes;
  }

  try(move: Move): void {
    const error = this.error.peek();
    if (!error || this.isSettled.peek()) return;
    this.#judge({ move, verdict: move === error.better ? "better" : move === error.move ? "same" : "checking" });
  }

  reveal(): void {
    const move = this.error.peek()?.better;
    if (move) this.attempt.value = { move, verdict: "shown" };
  }

  next(): void {
    batch(() => {
      this.index.value += 1;
      this.attempt.value = undefined;
    });
  }

  /** A third move is reviewed as a game of one move. */
  plan(): Job | undefined {
    const [attempt, error, position] = [this.attempt.value, this.error.value, this.position.value];
    if (attempt?.verdict !== "checking" || !error || !position) return undefined;
    return async (task) => {
      const [note] = (await task.review(new Game(position, [attempt.move]), { nodes: this.#nodes })).moves;
      if (!note) return;
      this.#judge({ move: attempt.move, note, verdict: !isError(note) && note.after > error.after ? "good" : "poor" });
    };
  }

  #judge(attempt: Attempt): void {
    batch(() => {
      this.attempt.value = attempt;
      if (this.isSettled.peek()) this.mended.value += 1;
    });
  }
}
