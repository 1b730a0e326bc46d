// Phrases that several views share.

import type { Game, MoveReview, Result, Side, State } from "ninefold";
import { profileKey } from "../state/profile";
import { isWon, ownSide, type Round, resultOf, winnerOf } from "../state/round";
import { playerOf } from "../state/study";
import { RULES, rulesOf } from "./rules";

const TITLE_MOVES = 6;
const TITLE_NAME = 60;
const PLACES = ["top left", "top", "top right", "left", "centre", "right", "bottom left", "bottom", "bottom right"];

export const GLYPHS: Partial<Record<MoveReview["label"], string>> = { inaccuracy: "?!", mistake: "?", blunder: "??" };

export const compact = new Intl.NumberFormat("en", { notation: "compact" });

export function letter(side: Side): string {
  return side.toUpperCase();
}

export function capital(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

export function count(number: number, noun: string): string {
  return `${number} ${noun}${number === 1 ? "" : "s"}`;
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

/** The side whose mark stands beside `situation`: the mover, or the winner. */
export function sideOf({ result, toMove }: State): Side | undefined {
  return result === "none" ? toMove : winnerOf(result);
}

/** A round's result, as a profile sees it. */
export function verdict(round: Round, viewer: string): string {
  const result = resultOf(round);
  if (!ownSide(round.setup) || !winnerOf(result)) return resultName(result);
  if (profileKey(viewer) !== profileKey(round.profile)) return `${round.profile} ${isWon(round) ? "wins" : "loses"}`;
  return isWon(round) ? "You win" : "You lose";
}

/** A game's players, or else its first moves, or else its position. */
export function titleOf(game: Game): string {
  const { start, moves } = game;
  const [x, o] = (["x", "o"] as const).map((side) => playerOf(game, side)?.slice(0, TITLE_NAME));
  if (x || o) return `${x ?? "X"} against ${o ?? "O"}`;
  if (moves.length === 0) return `${letter(start.toMove())} to move, at move ${start.state().moveNumber}`;
  return moves.slice(0, TITLE_MOVES).join(" ") + (moves.length > TITLE_MOVES ? " …" : "");
}

export function rulesName(rules: Pick<State, "game" | "tiebreak">): string {
  return RULES[rulesOf(rules)];
}
