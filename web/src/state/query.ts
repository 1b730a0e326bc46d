// A study as the query of a link. docs/web.md lists the fields.

import { Game, Position, type Tiebreak, type Tree, type Variant } from "ninefold";
import { isResultWrong, NAME_TAGS, playerOf, type Study, studyOf } from "./study";
import { type Path, repliesAt } from "./tree";

/** The most that Firefox takes in an address. */
const LONGEST_QUERY = 1_000_000;
/** The tags that other fields hold, or that an edit would make wrong. */
const DERIVED_TAGS = [NAME_TAGS.x, NAME_TAGS.o, /^(result|fen|setup|variant|tiebreak|plycount)$/i];
const UNKNOWN_VALUE = /^[?.]*$/;

type Field = [name: string, value: string | false | undefined];

export function toQuery({ game, path }: Study): string {
  const { start, result } = game;
  const { moves, annotations } = writeTree(game.tree);
  const tags = Object.entries(game.tags).filter(([name, value]) => !isDerived(name) && !UNKNOWN_VALUE.test(value));
  const fields: Field[] = [
    ["game", start.game === "classic" && "classic"],
    ["tiebreak", (start.tiebreak === "count" || isResultWrong(game)) && start.tiebreak],
    ["fen", start.fen() !== new Position({ game: start.game }).fen() && start.fen()],
    ["x", playerOf(game, "x")],
    ["o", playerOf(game, "o")],
    ["result", result !== "none" && result],
    ["moves", moves],
    ["at", String(path) !== String(game.moves) && (path.join("") || "start")],
    ...tags.map(([name, value]): Field => [`tag-${name}`, value]),
    ["comment-0", game.comment],
    ...annotations,
  ];
  return String(new URLSearchParams(fields.filter((field): field is [string, string] => Boolean(field[1]))));
}

/** The same for all the positions of one game. */
export function gameQuery(game: Game): string {
  return toQuery(studyOf(game));
}

/** Throws, with the cause, unless every move is legal. */
export function fromQuery(query: URLSearchParams): Study {
  if (String(query).length > LONGEST_QUERY) throw new Error("it is longer than a million characters");
  const fields = new Map([...query].map(([name, value]) => [fieldName(name), value]));
  const reading = { game: fields.get("game") as Variant, tiebreak: fields.get("tiebreak") as Tiebreak };
  const start = new Position(fields.get("fen") ?? "startpos", reading);
  const game = new Game(start);
  readTree(game, fields);
  game.result = (["p1win", "p2win", "draw"] as const).find((name) => name === fields.get("result")) ?? "none";
  game.comment = fields.get("comment-0") ?? "";
  for (const [field, value] of fields) {
    const tag = /^tag-(\w+)$/.exec(field)?.[1];
    if (field === "x" || field === "o") game.tags[field === "x" ? "White" : "Black"] = value;
    else if (tag && !isDerived(tag)) game.tags[tag] = value;
  }
  // Where the link names no rule and the result fits only the count, it is the count.
  if (!start.namesTiebreak) {
    const counted = Object.assign(game.clone(), { start: new Position(start, { tiebreak: "count" }) });
    game.start = new Position(start, { tiebreak: isResultWrong(game) && !isResultWrong(counted) ? "count" : "draw" });
  }
  const at = fields.get("at") === "start" ? [] : split(fields.get("at") ?? game.moves.join(""));
  return { game, path: isIn(game, at) ? at : game.moves };
}

/**
 * In `moves`, the main line comes first. Each further line follows a dot, as the number of moves that it shares with
 * the one before, a dash and the rest: `e5d6c8.1-d4`. These marks need no escaping, and survive chat programs.
 * An annotation's field ends with its move's place in `moves`, from 1.
 */
function writeTree(root: Tree): { moves: string; annotations: Field[] } {
  const annotations: Field[] = [];
  let [moves, place] = ["", 0];
  const write = (tree: Tree, ply: number) => {
    for (const [index, { move, glyphs, comment, commentBefore, replies }] of tree.entries()) {
      moves += index ? `.${ply}-${move}` : move;
      place += 1;
      annotations.push([`glyphs-${place}`, glyphs?.join(".")], [`comment-${place}`, comment]);
      annotations.push([`before-${place}`, commentBefore]);
      write(replies, ply + 1);
    }
  };
  write(root, 0);
  return { moves, annotations };
}

function readTree(game: Game, fields: Map<string, string>): void {
  let [line, place]: [Path, number] = [[], 0];
  for (const text of fields.get("moves")?.split(".") ?? []) {
    const [, shared = 0, rest = ""] = /^(?:(\d+)-)?(.*)$/s.exec(text) ?? [];
    const before = line.slice(0, Number(shared));
    line = [...before, ...split(rest)];
    game.add(line);
    for (let plies = before.length + 1; plies <= line.length; plies++) {
      place += 1;
      const [glyphs, comment, opening] = ["glyphs", "comment", "before"].map((name) => fields.get(`${name}-${place}`));
      if (glyphs || comment || opening) annotate(game, line.slice(0, plies), glyphs, comment, opening);
    }
  }
}

/** PGN may repeat a move as its own variation. The two become one move, with the annotations of both. */
function annotate(game: Game, path: Path, glyphs?: string, comment?: string, commentBefore?: string): void {
  const old = game.node(path);
  const joined = (one?: string, other?: string) => [one, other].filter(Boolean).join(" ");
  const numbers = glyphs?.split(".").map(Number) ?? [];
  if (!numbers.every((glyph) => Number.isInteger(glyph) && glyph >= 0 && glyph < 256)) {
    throw new Error("a glyph is not a number from 0 to 255");
  }
  game.add(path, {
    glyphs: [...new Set([...(old?.glyphs ?? []), ...numbers])],
    comment: joined(old?.comment, comment),
    commentBefore: joined(old?.commentBefore, commentBefore),
  });
}

/** A link copied from HTML has `&amp;` for `&`, and one typed by hand may have capitals. A tag keeps its case. */
function fieldName(name: string): string {
  return name.replace(/^(amp;)+/, "").replace(/^[^-]*/, (word) => word.toLowerCase());
}

function isDerived(tag: string): boolean {
  return DERIVED_TAGS.some((derived) => derived.test(tag));
}

function split(moves: string): string[] {
  return moves.toLowerCase().match(/..?/g) ?? [];
}

function isIn(game: Game, path: Path): boolean {
  return path.every((move) => /^[a-i][1-9]$/.test(move)) && repliesAt(game, path) !== undefined;
}
