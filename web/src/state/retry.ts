// A second try at one of a side's errors. Each error has its own link, so Back returns to the one before.

import { batch, computed, signal } from "@preact/signals";
import { Game, type Move, type MoveReview, type Position, type Side } from "ninefold";
import type { Job, Task } from "./thinker";

/** What an inaccuracy costs at least, in expected score. A try must cost less. */
const LEAST_ERROR = 0.05;
/** The solver's nodes for a try in a position that the review solved, in multiples of a search's. */
const SOLVE_FACTOR = 400;

/** A try's value for the side that made it. */
interface Value {
  expected: number;
  isProven: boolean;
  /** The best reply, if a search of this move has found it. */
  reply?: Move | undefined;
}

export type Attempt =
  { move: Move; verdict: "checking" } | ({ move: Move; verdict: "best" | "shown" | "good" | "same" | "poor" } & Value);

export function isError({ label }: MoveReview): boolean {
  return label === "inaccuracy" || label === "mistake" || label === "blunder";
}

/** Where a retry stands, as its link holds it. */
export interface Progress {
  side: Side;
  /** The current error is the one at this ply or the next after it. */
  from: number;
  /** The plies of the errors that have been corrected without being shown. */
  corrected: number[];
}

export class Retry {
  readonly side: Side;
  readonly errors: MoveReview[];
  readonly index: number;
  readonly corrected;
  readonly attempt = signal<Attempt | undefined>(undefined);
  /** undefined after the last one. */
  readonly error: MoveReview | undefined;
  /** The position in which the error was made. */
  readonly position: Position | undefined;
  readonly #from: number;
  readonly #nodes: number;

  readonly isSettled = computed(() => ["best", "good", "shown"].includes(this.attempt.value?.verdict ?? ""));
  readonly progress = computed((): Progress => {
    return { side: this.side, from: this.#from, corrected: this.corrected.value };
  });

  constructor(game: Game, notes: MoveReview[], nodes: number, { side, from, corrected }: Progress) {
    this.side = side;
    this.errors = notes.filter((note) => note.side === side && isError(note));
    this.index = this.errors.filter(({ ply }) => ply < from).length;
    this.error = this.errors[this.index];
    this.position = this.error && game.positions()[this.error.ply - 1];
    this.#from = this.error?.ply ?? from;
    this.corrected = signal(this.errors.map(({ ply }) => ply).filter((ply) => corrected.includes(ply)));
    this.#nodes = nodes;
  }

  /** The review has already valued the move played and the best move, and so their mirror images. */
  try(move: Move): void {
    const { error, position } = this;
    if (!error || !position || this.isSettled.peek()) return;
    const images = position.distinctMoves().find((group) => group.includes(move)) ?? [];
    const verdict = move === error.move ? "same" : "poor";
    if (images.includes(error.better ?? "")) this.#judge({ move, verdict: "best", ...bestValue(error) });
    else if (images.includes(error.move)) this.#judge({ move, verdict, ...playedValue(error) });
    else this.#judge({ move, verdict: "checking" });
  }

  reveal(): void {
    const { error } = this;
    if (error?.better) this.attempt.value = { move: error.better, verdict: "shown", ...bestValue(error) };
  }

  plan(): Job | undefined {
    const [attempt, { error, position }] = [this.attempt.value, this];
    if (attempt?.verdict !== "checking" || !error || !position) return undefined;
    return async (task) => {
      const value = await this.#evaluate(task, position, attempt.move, error);
      // In thousandths, as the review rounds its scores.
      const isGood =
        Math.round(1000 * (error.before - value.expected)) < 1000 * LEAST_ERROR && value.expected > error.after;
      // No move is worth more than the review's best, which was found with the rest of the game in view.
      const capped = value.isProven ? value : { ...value, expected: Math.min(value.expected, error.before) };
      this.#judge({ move: attempt.move, verdict: isGood ? "good" : "poor", ...capped });
    };
  }

  /** Only the try's own value is used: a review of one move knows less about the other moves than the game's review. */
  async #evaluate(task: Task, position: Position, move: Move, error: MoveReview): Promise<Value> {
    const note = (await task.review(new Game(position, [move]), { nodes: this.#nodes })).moves[0] as MoveReview;
    const value = { ...playedValue(note), reply: note.better ? note.refutation[0] : note.pv[1] };
    if (value.isProven || !(error.beforeProven || error.afterProven)) return value;
    const { solution, pv } = await task.solve(position.after(move), { nodes: SOLVE_FACTOR * this.#nodes });
    if (!solution || solution === "unknown") return value;
    return { expected: { win: 0, draw: 0.5, loss: 1 }[solution], isProven: true, reply: pv[0] };
  }

  #judge(attempt: Attempt): void {
    const [ply, corrected] = [this.#from, this.corrected.peek()];
    batch(() => {
      this.attempt.value = attempt;
      if (this.isSettled.peek() && !corrected.includes(ply)) this.corrected.value = [...corrected, ply];
    });
  }
}

function bestValue({ before, beforeProven }: MoveReview): Value {
  return { expected: before, isProven: beforeProven };
}

function playedValue({ after, afterProven }: MoveReview): Value {
  return { expected: after, isProven: afterProven };
}
