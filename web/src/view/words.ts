// Phrases that several views share.

import type { MoveReview, Result, Side, State } from "ninefold";
import { isWon, ownSide, type Round, resultOf } from "../state/round";

const PLACES = ["top left", "top", "top right", "left", "centre", "right", "bottom left", "bottom", "bottom right"];

export const GLYPHS: Partial<Record<MoveReview["label"], string>> = { inaccuracy: "?!", mistake: "?", blunder: "??" };

export function letter(side: Side): string {
  return side.toUpperCase();
}

export function capital(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

export function count(number: number, one: string, many = `${one}s`): string {
  return `${number} ${number === 1 ? one : many}`;
}

/** Only a proof shows as 0 or 100. */
export function percent(expected: number, isProven = false): number {
  const rounded = Math.round(100 * expected);
  return isProven ? rounded : Math.max(1, Math.min(rounded, 99));
}

export function boardName(board: number): string {
  return `${PLACES[board]} board`;
}

/** Where the mover may play, to follow "to move". */
export function where({ game, playable }: State): string {
  if (game === "classic") return "";
  return playable.length === 1 ? ` in the ${boardName(playable[0] ?? 0)}` : " in any open board";
}

export function resultName(result: Result): string {
  return { none: "Unfinished", p1win: "X wins", p2win: "O wins", draw: "Draw" }[result];
}

/** Whose move it is, or how the game ended. */
export function situation(state: State): string {
  if (state.result === "none") return `${letter(state.toMove)} to move${where(state)}`;
  return `${resultName(state.result)}: ${ending(state)}`;
}

export function ending({ game, line, result, tiebreak, boards }: State): string {
  if (game === "classic") return line ? "three in a line" : "the board is full";
  if (line) return "three boards in a line";
  if (tiebreak === "draw") return "every board is closed, with no line";
  const [fewer, more] = ["x", "o"].map((side) => boards.filter((board) => board === side).length).sort();
  return result === "draw" ? `${count(more ?? 0, "board")} each` : `${count(more ?? 0, "board")} to ${fewer}`;
}

/** A round's result, as its player sees it. */
export function verdict(round: Round): string {
  const result = resultOf(round);
  if (!ownSide(round.setup) || result === "none" || result === "draw") return resultName(result);
  return isWon(round) ? "You win" : "You lose";
}

export function rulesName({ game, tiebreak }: Pick<State, "game" | "tiebreak">): string {
  if (game === "classic") return "Classic";
  return tiebreak === "count" ? "Ultimate, most boards" : "Ultimate";
}
