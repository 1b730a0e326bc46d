// The value of every move in a position, from searches and solves that take turns.

import type { Line, Move, Position, Report } from "ninefold";
import { EVERY_MOVE, type Task } from "./thinker";

export type Outcome = "win" | "draw" | "loss";

/** With fewer marks on an Ultimate board, a solve has no hope of ending. */
const LEAST_MARKS_TO_SOLVE = 24;
const EXPECTED = { win: 1, draw: 0.5, loss: 0 };

/** A move's value for the side that plays it. */
export interface Value {
  move: Move;
  /** The expected score, from 0 to 1. */
  expected: number;
  proven: Outcome | undefined;
  /** A proven win or loss comes within this many of the mover's moves. */
  within: number | undefined;
  pv: Move[];
}

export class Evaluation {
  readonly #values = new Map<Move, Value>();
  #solution: Outcome | undefined;
  depth = 0;
  nodes = 0;

  /** Takes in a report. An estimate never replaces a proof, nor a longer proof a shorter one. */
  add({ lines, solution, depth, nodes }: Report): void {
    const solved = solution === "unknown" ? undefined : (solution ?? undefined);
    if (solution === null) [this.depth, this.nodes] = [depth, nodes];
    this.#solution ??= solved;
    for (const value of lines.map((line) => valueOfLine(line, solved !== undefined))) {
      const old = this.#values.get(value.move);
      const isShorter = value.proven && (value.within ?? 0) < (old?.within ?? 0);
      if (old?.proven ? isShorter : value.proven || solution === null) this.#values.set(value.move, value);
    }
  }

  /** Best first. No move is worth more than its solved position. */
  values(): Value[] {
    const most = EXPECTED[this.#solution ?? "win"];
    const values = [...this.#values.values()].map((value) => ({
      ...value,
      expected: Math.min(value.expected, most),
      proven: most === 0 ? "loss" : value.proven,
    }));
    // Of equal values: the proven before the estimated, the quickest win, and the slowest loss.
    const delay = ({ proven, within = Infinity }: Value) => (proven === "loss" ? -within : proven ? 0 : Infinity);
    const speed = ({ proven, within = 0 }: Value) => (proven === "win" ? within : 0);
    return values.sort((a, b) => b.expected - a.expected || delay(a) - delay(b) || speed(a) - speed(b));
  }

  /** The position's exact value for the mover, once it is known. */
  proven(): Outcome | undefined {
    const values = this.values();
    return this.#solution ?? (values[0]?.proven === "win" || values.every(isProven) ? values[0]?.proven : undefined);
  }

  isComplete(): boolean {
    return this.#values.size > 0 && this.values().every(isProven);
  }
}

/** Improves an evaluation with about this many nodes of each kind of work, and tells of each change. */
export async function deepen(
  task: Task,
  position: Position,
  evaluation: Evaluation,
  nodes: number,
  onChange: () => void,
): Promise<void> {
  const add = (report: Report) => {
    evaluation.add(report);
    onChange();
  };
  const everyMove = { multipv: EVERY_MOVE };
  if (position.game === "classic") return add(await task.solve(position, {}, everyMove));
  // A search starts shallow, so it has nothing new until it passes the last one.
  const onInfo = (report: Report) => report.nodes > evaluation.nodes && add(report);
  add(await task.search(position, { nodes, onInfo }, everyMove));
  const marks = position.state().cells.filter((cell) => cell.mark).length;
  if (marks < LEAST_MARKS_TO_SOLVE) return;
  if (!evaluation.proven()) add(await task.solve(position, { nodes }));
  if (evaluation.proven() && !evaluation.isComplete()) add(await task.solve(position, { nodes }, everyMove));
}

function valueOfLine({ score: { mate, expected }, pv }: Line, isExact: boolean): Value {
  const proven = mate === null ? (isExact ? "draw" : undefined) : mate > 0 ? "win" : "loss";
  const within = mate === null ? undefined : Math.abs(mate);
  return { move: pv[0] ?? "", expected: proven ? EXPECTED[proven] : expected, proven, within, pv };
}

function isProven(value: Value): boolean {
  return value.proven !== undefined;
}
