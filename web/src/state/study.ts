// A game with its variations, to and from a link and pasted text.

import { Game, Position, type Reading, type Result, type Side, type Tiebreak, type Variant } from "ninefold";
import { bare, readMovetext, writeMovetext } from "./movetext";
import { played } from "./round";
import { leaves, mainLine, type Path, sharedLength, subtree, type Tree, withPath } from "./tree";

const LONGEST_TEXT = 100_000;
const LONGEST_NAME = 60;

export interface Study {
  start: Position;
  tree: Tree;
  /** The moves that the board shows. */
  path: Path;
  names: Partial<Record<Side, string>>;
  /** The result as stated, which a resigned game's moves do not show. */
  result: Result;
}

export function emptyStudy(start = new Position()): Study {
  return { start, tree: [], path: [], names: {}, result: "none" };
}

/** Whether it is only the empty board. */
export function isEmpty({ start, tree }: Study): boolean {
  return tree.length === 0 && start.fen() === new Position({ game: start.game }).fen();
}

/** Whether two studies have the same start and the same main line. */
export function isSameGame(one: Study, other: Study): boolean {
  return one.start.equals(other.start) && String(mainLine(one.tree)) === String(mainLine(other.tree));
}

export function studyOf({ start, moves, tags, result }: Game): Study {
  const tag = (name: RegExp) => Object.entries(tags).find(([key, value]) => name.test(key) && value !== "?")?.[1];
  const names = namesOf(tag(/^(x|white)$/i), tag(/^(o|black)$/i));
  return { start, tree: withPath([], moves), path: moves, names, result };
}

/**
 * In `moves`, the main line comes first. Each further line follows a dot, as the number of moves that it shares with
 * the one before, a dash and the rest: `e5d6c8.1-d4`. These marks need no escaping, and survive chat programs.
 */
export function toQuery({ start, tree, path, names, result }: Study): string {
  const lines = leaves(tree).map((line, index, all) => {
    const shared = sharedLength(line, all[index - 1] ?? []);
    return (index ? `${shared}-` : "") + line.slice(shared).join("");
  });
  const fields = {
    game: start.game === "classic" && "classic",
    tiebreak: start.tiebreak === "count" && "count",
    fen: start.fen() !== new Position({ game: start.game }).fen() && start.fen(),
    ...names,
    result: result !== "none" && result,
    moves: lines.join("."),
    at: String(path) !== String(mainLine(tree)) && (path.join("") || "start"),
  };
  const given = Object.entries(fields).filter((field): field is [string, string] => Boolean(field[1]));
  return String(new URLSearchParams(given));
}

/** The same for all the positions of one game. */
export function gameQuery(study: Study): string {
  return toQuery({ ...study, path: mainLine(study.tree) });
}

/** Throws, with the cause, unless every move is legal. */
export function fromQuery(query: URLSearchParams): Study {
  checkLength(String(query));
  const field = (name: string) => query.get(name) ?? undefined;
  const reading = { game: field("game") as Variant, tiebreak: field("tiebreak") as Tiebreak };
  const start = new Position(field("fen") ?? "startpos", reading);
  const split = (moves: string) => moves.toLowerCase().match(/..?/g) ?? [];
  let [tree, line]: [Tree, Path] = [[], []];
  for (const text of field("moves")?.split(".") ?? []) {
    const [, shared = 0, rest = ""] = /^(?:(\d+)-)?(.*)$/s.exec(text) ?? [];
    line = [...line.slice(0, Number(shared)), ...split(rest)];
    played(start, line);
    tree = withPath(tree, line);
  }
  const at = field("at") === "start" ? [] : split(field("at") ?? mainLine(tree).join(""));
  const result = (["p1win", "p2win", "draw"] as const).find((name) => name === field("result")) ?? "none";
  return { start, tree, path: subtree(tree, at) ? at : mainLine(tree), names: namesOf(field("x"), field("o")), result };
}

export function toPgn({ start, tree, names, result }: Study): string {
  const tags = { White: names.x ?? "?", Black: names.o ?? "?" };
  const pgn = Object.assign(new Game(start, mainLine(tree)), { tags, result }).pgn();
  if (leaves(tree).length < 2) return pgn;
  const [tagSection] = pgn.split("\n\n");
  const movetext = `${writeMovetext(start, tree)} ${pgn.trim().split(/\s/).at(-1)}`;
  return `${tagSection}\n\n${movetext.replace(/(.{1,79})(?: |$)/g, "$1\n")}\n`;
}

/** Reads a link to this page, or anything that the package reads. Throws, with the cause, for anything else. */
export function fromText(pasted: string, reading: Reading = {}): { study: Study; warnings: string[] } {
  checkLength(pasted);
  // A word processor curls the quotes of PGN's tags.
  const text = pasted.replace(/[“”„]/g, '"');
  const link = /#(?:analyse|review)\?([^\s<>"'`)\]]*)/.exec(bare(text))?.[1];
  if (link !== undefined)
    return { study: fromQuery(new URLSearchParams(link.replace(/[.,!?]{1,3}$/, ""))), warnings: [] };
  const game = Game.read(text, reading);
  const [study, tree] = [studyOf(game), readMovetext(text)];
  const hasVariations = leaves(tree).length > 1 && String(mainLine(tree)) === String(game.moves);
  if (!hasVariations) return { study, warnings: game.warnings };
  try {
    for (const line of leaves(tree)) played(game.start, line);
    return { study: { ...study, tree }, warnings: game.warnings };
  } catch {
    return { study, warnings: [...game.warnings, "the variations are left out, as one has an illegal move"] };
  }
}

function namesOf(x: string | undefined, o: string | undefined): Study["names"] {
  return { ...(x && { x: x.slice(0, LONGEST_NAME) }), ...(o && { o: o.slice(0, LONGEST_NAME) }) };
}

function checkLength(text: string): void {
  if (text.length > LONGEST_TEXT) throw new Error("it is longer than 100,000 characters");
}
