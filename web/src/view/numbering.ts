// Move numbers, and the order in which a variation's moves are shown.

import type { Node, Position, Side, Tree } from "ninefold";
import type { Path } from "../state/tree";

/** The number and the side of each move from a position, by its index. */
export function numbering(start: Position): (ply: number) => { number: number; side: Side } {
  const { moveNumber, toMove } = start.state();
  const offset = toMove === "x" ? 0 : 1;
  return (ply) => ({ number: moveNumber + ((ply + offset) >> 1), side: (ply + offset) % 2 ? "o" : "x" });
}

/** A move, by its path, and whether it needs its number even if it is O's. */
export type Token = { node: Node; path: Path; startsRun: boolean } | "(" | ")";

/** Each move, then its alternatives in parentheses. */
export function* tokens([main, ...others]: Tree, before: Path = [], startsRun = true): Generator<Token> {
  if (!main) return;
  const path = [...before, main.move];
  yield { node: main, path, startsRun };
  for (const other of others) yield* ["(" as const, ...tokens([other], before), ")" as const];
  yield* tokens(main.replies, path, others.length > 0 || Boolean(main.comment));
}

/** What stands before a move: "4." for X's, and "4..." or nothing for O's. */
export function prefix({ number, side }: { number: number; side: Side }, startsRun: boolean): string {
  if (side === "x") return `${number}.`;
  return startsRun ? `${number}...` : "";
}
