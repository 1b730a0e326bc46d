// Games whose facts follow from the rules alone.

import { DEFAULT_SETUP, type Round, type Setup } from "../src/state/round";

const words = (text: string) => text.split(" ");

/** X wins with the diagonal from the top left. */
export const X_WINS = words(
  "c7 g3 c8 i4 g2 b6 d8 b4 d2 b5 e4 e1 d1 a1 c3 i9 h7 d3 c9 i7 h2 d4 b1 f3 g7 a3 h1 e3 d7 a2 i3 i8 i5 h6 f8 g5 i2 h5 f5 g6 e9 f7 e6 d9 e5",
);
export const WINNING_MOVE = "e5";

/** It ends with no line: X has five boards, O has three, and the top right one is dead. */
export const NO_LINE = words(
  "f2 i5 i4 h3 f8 i6 i8 g5 c5 g6 c8 h5 f6 g7 c1 i1 g3 a9 a8 b6 e8 e6 d7 a2 c6 i9 h8 f4 g1 b3 f9 h9 h7 e2 e5 f5 d3 c7 i3 g8 a4 b2 d4 a3 b9 b7 e3 a5 b5 i7 h1 f3 g9 a7 b1 d1 a1 i2 h2",
);

/** A classic game whose one error is O's c3. Any edge would have drawn. */
export const CLASSIC_BLUNDER = words("a3 b2 c1 c3 a1 a2 b1");

/** A round that X can win at once. */
export function nearlyWon(id: string, setup: Partial<Setup> = {}, details: Partial<Round> = {}): Round {
  const round = { id, profile: "player", seed: 1, assisted: false, points: 0 as const, savedAt: 1 };
  return { ...round, setup: { ...DEFAULT_SETUP, ...setup }, moves: X_WINS.slice(0, -1), ...details };
}

/** The key and the text under which format 1 stores an unfinished round. */
export function stored(round: Round): [string, string] {
  return [`ninefold/unfinished/${round.id}`, JSON.stringify({ format: 1, ...round })];
}
