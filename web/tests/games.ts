// Games whose facts follow from the rules alone.

import { DEFAULT_SETUP, type Round, type Setup } from "../src/state/round";

const words = (text: string) => text.split(" ");

/** X wins with the diagonal from the top left. */
export const X_WINS = words(
  "c7 g3 c8 i4 g2 b6 d8 b4 d2 b5 e4 e1 d1 a1 c3 i9 h7 d3 c9 i7 h2 d4 b1 f3 g7 a3 h1 e3 d7 a2 i3 i8 i5 h6 f8 g5 i2 h5 f5 g6 e9 f7 e6 d9 e5",
);
export const WINNING_MOVE = "e5";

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
