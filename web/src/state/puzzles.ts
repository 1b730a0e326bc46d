// Solving puzzles. The solver judges each move, so after the first any move that still wins is right.

import { batch, computed, signal } from "@preact/signals";
import { type Move, Position } from "ninefold";
import type { Library } from "./library";
import list from "./puzzles.json" with { type: "json" };
import { played, winFor } from "./round";
import type { Job, Task } from "./thinker";

export interface Puzzle {
  grade: number;
  /** The win takes at most this many of the winner's moves. */
  length: number;
  /** The one winning move. */
  move: Move;
  fen: string;
}

export const PUZZLES: readonly Puzzle[] = list;

const PAUSE_MS = 550;
/** For the defence that lasts longest. */
const DEFENCE_NODES = 100_000;

export type Step =
  | { kind: "yours"; hint?: Move | undefined }
  | { kind: "hinting" | "solved" }
  | { kind: "checking"; move: Move }
  /** `line` is the wrong move and its refutation, of which the board shows `shown` moves. */
  | { kind: "wrong"; line: Move[]; shown: number; outcome: "draw" | "loss" };

export class Puzzles {
  readonly #library: Library;
  readonly index;
  /** The right moves so far, with the defence. */
  readonly moves = signal<Move[]>([]);
  readonly step = signal<Step>({ kind: "yours" });

  readonly puzzle = computed(() => PUZZLES[this.index.value] as Puzzle);
  readonly query = computed((): string => puzzleQuery(this.index.value));
  readonly start = computed(() => new Position(this.puzzle.value.fen));
  /** The moves on the board, with any that are on trial. */
  readonly path = computed(() => {
    const step = this.step.value;
    const tried = step.kind === "wrong" ? step.line.slice(0, step.shown) : step.kind === "checking" ? [step.move] : [];
    return [...this.moves.value, ...tried];
  });
  readonly position = computed(() => played(this.start.value, this.path.value));

  constructor(library: Library) {
    this.#library = library;
    this.index = signal(this.unsolvedFrom(0));
  }

  open(query: URLSearchParams): void {
    const index = Number(query.get("n") ?? this.index.peek() + 1) - 1;
    if (!PUZZLES[index]) throw new Error(`the puzzles are numbered from 1 to ${PUZZLES.length}`);
    if (index !== this.index.peek()) this.choose(index);
  }

  choose(index: number): void {
    batch(() => {
      this.index.value = index;
      this.#reach([]);
    });
  }

  /** A grade's first unsolved puzzle, or else its first. */
  firstOf(grade: number): number {
    const first = PUZZLES.findIndex((puzzle) => puzzle.grade === grade);
    const unsolved = this.unsolvedFrom(first);
    return PUZZLES[unsolved]?.grade === grade ? unsolved : first;
  }

  /** The first unsolved puzzle from an index on, or the one there if none is left. */
  unsolvedFrom(index: number): number {
    const found = PUZZLES.findIndex(({ fen }, other) => other >= index && !this.#library.solved.get(fen));
    return found >= 0 ? found : index % PUZZLES.length;
  }

  try(move: Move): void {
    if (this.step.peek().kind === "yours") this.step.value = { kind: "checking", move };
  }

  /** Takes a wrong move back. */
  tryAgain(): void {
    this.#reach(this.moves.peek());
  }

  showRefutation(shown: number): void {
    const step = this.step.peek();
    if (step.kind === "wrong") this.step.value = { ...step, shown: Math.max(0, Math.min(shown, step.line.length)) };
  }

  askForHint(): void {
    if (this.step.peek().kind !== "yours") return;
    this.forfeitStar();
    this.step.value = this.moves.peek().length ? { kind: "hinting" } : { kind: "yours", hint: this.puzzle.peek().move };
  }

  /** After a wrong try or any help. It is saved, so that starting the puzzle again does not bring the star back. */
  forfeitStar(): void {
    const { fen } = this.puzzle.peek();
    if (!this.#library.solved.fresh(fen)) this.#library.slips.set(fen, {});
  }

  plan(): Job | undefined {
    const [step, position] = [this.step.value, this.position.value];
    if (step.kind === "checking") return (task) => this.#check(task, step.move, position);
    if (step.kind !== "hinting") return undefined;
    return async (task) => {
      // The search's win is the shortest, so hints lead to the end. But only the solver is sure to find one.
      const { score, bestMove } = await task.search(position, { nodes: DEFENCE_NODES });
      const hint = (score?.mate ?? 0) > 0 ? bestMove : (await task.solve(position)).bestMove;
      this.step.value = { kind: "yours", hint: hint ?? undefined };
    };
  }

  async #check(task: Task, move: Move, position: Position): Promise<void> {
    const moves = [...this.moves.peek(), move];
    if (position.result() === winFor(this.start.peek().toMove())) return this.#succeed(moves);
    if (position.isOver()) return this.#refute([move], "draw");
    const [{ solution, pv }] = await Promise.all([task.solve(position), task.pause(PAUSE_MS)]);
    if (solution !== "loss") return this.#refute([move, ...pv], solution === "win" ? "loss" : "draw");
    const defence = (await task.search(position, { nodes: DEFENCE_NODES })).bestMove;
    this.#reach(defence ? [...moves, defence] : moves);
  }

  #refute(line: Move[], outcome: "draw" | "loss"): void {
    this.forfeitStar();
    this.step.value = { kind: "wrong", line, shown: Math.min(2, line.length), outcome };
  }

  #succeed(moves: Move[]): void {
    const { fen } = this.puzzle.peek();
    const { solved, slips } = this.#library;
    if (!solved.fresh(fen)) solved.set(fen, { clean: !slips.fresh(fen) });
    this.#reach(moves, { kind: "solved" });
  }

  #reach(moves: Move[], step: Step = { kind: "yours" }): void {
    batch(() => {
      this.moves.value = moves;
      this.step.value = step;
    });
  }
}

export function puzzleQuery(index: number): string {
  return `n=${index + 1}`;
}
