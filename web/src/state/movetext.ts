// A tree in PGN's order: each move, then its alternatives in parentheses. The package handles only the main line.

import type { Position, Side } from "ninefold";
import { type Path, type Tree, withPath } from "./tree";

/** A move for each cell. */
const LONGEST_GAME = 81;

/** The number and the side of each move from a position, by its index. */
export function numbering(start: Position): (ply: number) => { number: number; side: Side } {
  const { moveNumber, toMove } = start.state();
  const offset = toMove === "x" ? 0 : 1;
  return (ply) => ({ number: moveNumber + ((ply + offset) >> 1), side: (ply + offset) % 2 ? "o" : "x" });
}

/** A move, by its path, and whether it needs its number even if it is O's. */
export type Token = { path: Path; startsRun: boolean } | "(" | ")";

export function* tokens([main, ...others]: Tree, before: Path = [], startsRun = true): Generator<Token> {
  if (!main) return;
  const path = [...before, main.move];
  yield { path, startsRun };
  for (const other of others) yield* ["(" as const, ...tokens([other], before), ")" as const];
  yield* tokens(main.replies, path, others.length > 0);
}

/** What stands before a move: "4." for X's, and "4..." or nothing for O's. */
export function prefix({ number, side }: { number: number; side: Side }, startsRun: boolean): string {
  if (side === "x") return `${number}.`;
  return startsRun ? `${number}...` : "";
}

export function writeMovetext(start: Position, tree: Tree): string {
  const numberOf = numbering(start);
  const words = [...tokens(tree)].map((token) => {
    if (typeof token === "string") return token;
    return `${prefix(numberOf(token.path.length - 1), token.startsRun)} ${token.path.at(-1)}`.trim();
  });
  return words.join(" ").replaceAll("( ", "(").replaceAll(" )", ")");
}

/** A PGN without its tags and comments. */
export function bare(pgn: string): string {
  return pgn.replace(/\[\s*\w+\s+"(?:[^"\\\n]|\\.)*"\s*\]|\{[^{}]*\}|;.*|^%.*/gm, " ");
}

/** The moves and variations of a PGN that the package has accepted. Their legality is for the caller to check. */
export function readMovetext(pgn: string): Tree {
  const outer: Path[] = [];
  let [tree, path]: [Tree, Path] = [[], []];
  for (const [word] of bare(pgn).matchAll(/[()]|\b[a-i][1-9]\b/gi)) {
    if (word === "(") {
      outer.push(path);
      path = path.slice(0, -1);
    } else if (word === ")") {
      path = outer.pop() ?? path;
    } else if (path.length < LONGEST_GAME) {
      path = [...path, word.toLowerCase()];
      tree = withPath(tree, path);
    }
  }
  return tree;
}
