// A game and its tiebreak, as one choice in a menu.

import type { Reading, Tiebreak, Variant } from "ninefold";

export const RULES = { ultimate: "Ultimate", count: "Ultimate, most boards", classic: "Classic" };
export type Rules = keyof typeof RULES;

export function rulesOf({ game, tiebreak }: { game: Variant; tiebreak: Tiebreak }): Rules {
  return game === "ultimate" && tiebreak === "count" ? tiebreak : game;
}

export function readingOf(rules: Rules): Reading {
  return rules === "classic" ? { game: rules } : { game: "ultimate", tiebreak: rules === "count" ? rules : "draw" };
}
