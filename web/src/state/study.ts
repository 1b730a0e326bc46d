import { Game, Position, type Side } from "ninefold";
import { played } from "./round";
import type { Path } from "./tree";

/** A game, and the moves of it that the board shows. The game is never changed in place: see `edited`. */
export interface Study {
  game: Game;
  path: Path;
}

export const NAME_TAGS = { x: /^(x|white)$/i, o: /^(o|black)$/i };

export function emptyStudy(start = new Position({ tiebreak: "draw" })): Study {
  return { game: new Game(start), path: [] };
}

/** At the end of the main line. */
export function studyOf(game: Game): Study {
  return { game, path: game.moves };
}

/** A copy after an edit. A stated result belongs to one main line, so it is dropped if that changes. */
export function edited({ game: old }: Study, path: Path, edit: (game: Game) => void): Study {
  const game = old.clone();
  edit(game);
  if (!isSameGame(game, old)) game.result = "none";
  return { game, path };
}

/** Whether it is only the empty board. */
export function isEmpty({ start, moves }: Game): boolean {
  return moves.length === 0 && start.fen() === new Position({ game: start.game }).fen();
}

/** Whether two games have the same start and the same main line. */
export function isSameGame(one: Game, other: Game): boolean {
  return one.start.equals(other.start) && String(one.moves) === String(other.moves);
}

export function playerOf({ tags }: Game, side: Side): string | undefined {
  return Object.entries(tags).find(([name, value]) => NAME_TAGS[side].test(name) && value !== "?")?.[1];
}

/** Whether the moves end the game, with another result than the stated one. */
export function isResultWrong({ start, moves, result }: Game): boolean {
  const end = played(start, moves);
  return result !== "none" && end.isOver() && end.result() !== result;
}
