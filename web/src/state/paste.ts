// Pasted text: a link to this page, or anything that the package reads.

import { Game, Position, type Reading } from "ninefold";
import { messageOf } from "./notices";
import { fromQuery } from "./query";
import { type Study, studyOf } from "./study";

const LONGEST_TEXT = 100_000;
const LINK = /#(?:analyse|review)\?([^\s<>"'`)\]]*)/;
/** A link in a PGN's tags or comments is not what was meant. */
const PGN = /\[\w+\s+"|\{/;

export interface Pasted {
  /** At least one. */
  studies: Study[];
  /** Why each of the other games in the text cannot be read. */
  errors: string[];
}

/** The rules in `reading` apply only to games that name none. Throws, with the cause, if no game can be read. */
export function fromText(pasted: string, { game, tiebreak = "draw", notation }: Reading = {}): Pasted {
  // A word processor curls the quotes of PGN's tags.
  const text = pasted.replace(/[“”„]/g, '"');
  const link = !PGN.test(text) && LINK.exec(text)?.[1];
  if (link) return { studies: [fromQuery(new URLSearchParams(link.replace(/[.,!?]{1,3}$/, "")))], errors: [] };
  if (text.length > LONGEST_TEXT) throw new Error("it is longer than 100,000 characters");

  // The package refuses a text that names another game than the one it is given.
  const first = read(text, { game, notation });
  const second = game && first.errors.length > 0 ? read(text, { notation }) : first;
  const { games, errors } = second.games.length > first.games.length ? second : first;
  if (games.length === 0) throw new Error(errors[0]);
  for (const game of games) if (!game.start.namesTiebreak) game.start = new Position(game.start, { tiebreak });
  return { studies: games.map(studyOf), errors };
}

/** One game may span several lines, so the text is taken as a list only if it is not one game. */
function read(text: string, reading: Reading): { games: Game[]; errors: string[] } {
  try {
    return { games: [Game.read(text, reading)], errors: [] };
  } catch (cause) {
    const errors: string[] = [];
    const games = Game.readAll(text, { ...reading, onError: (error) => errors.push(error.message) });
    return { games, errors: games.length + errors.length > 1 ? errors : [messageOf(cause)] };
  }
}
