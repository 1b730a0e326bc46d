import { describe, expectKeys, expectObject, expectString, fromJson, toArguments, toPairs } from "./json.js";
import { wasm } from "./platform.js";
import { codeOf, fromCode, moveName, Position, type Reading } from "./position.js";
import type { Annotation, Node, Tree } from "./tree.js";
import * as trees from "./tree.js";
import type { Move, Result } from "./types.js";

/** The moves from a game's start to one of its nodes. */
type Path = Iterable<Move | number>;

export interface ReadAllOptions extends Reading {
  /** What the text holds, where its content does not show that: "lines" is a game to a line, "game" one game. */
  format?: "auto" | "lines" | "game" | "pgn" | "json" | "table" | undefined;
  /** Is given the error of each game that cannot be read, and the others are still read. Without it, that throws. */
  onError?: ((error: Error) => void) | undefined;
}

/** A game as WebAssembly describes it. */
interface Described {
  start: string;
  tree: Tree;
  comment: string;
  result: Result;
  tags: [string, string][];
  warnings: string[];
}

/** A position and the moves played from it, with their tags, comments, glyphs and variations. */
export class Game {
  start: Position;
  /** The main line. */
  moves: Move[];
  /** The result as stated: a game that was resigned has one that its moves do not show. */
  result: Result = "none";
  /** PGN's tags. X is `White`, and O is `Black`. */
  tags: Record<string, string> = {};
  /** The comment before the first move. */
  comment = "";
  /** Why the text that it was read from may mean another game. */
  warnings: string[] = [];
  #tree: Tree = [];

  constructor(start: Position = new Position(), moves: Iterable<Move | number> = []) {
    this.start = start;
    this.moves = Array.from(moves, moveName);
  }

  /** Reads one game or position, in any form that `Position` reads. */
  static read(text: string, reading: Reading = {}): Game {
    return restore(fromJson(wasm().read_game(expectString(text, "a game"), toArguments(reading))));
  }

  /** Reads every game in a text: PGN, a game to a line, JSON, JSON Lines, CSV or a match's journal. */
  static readAll(text: string, options: ReadAllOptions = {}): Game[] {
    const { onError, ...reading } = expectObject(options);
    const entries = wasm().read_games(expectString(text, "the games"), toArguments(reading));
    return entries.flatMap((json) => {
      const entry = fromJson<Described | { error: string }>(json);
      if (!("error" in entry)) return [restore(entry)];
      if (!onError) throw new Error(entry.error);
      onError(new Error(entry.error));
      return [];
    });
  }

  /**
   * The first moves, each with its replies. Its main line is always `moves`: a change to either shows in the other.
   *
   * An edit replaces the tree and never changes it in place, so setting an earlier value undoes the edit.
   */
  get tree(): Tree {
    const moves = this.moves.map(moveName);
    if (String(moves) !== String(trees.mainLine(this.#tree))) this.#tree = trees.withMainLine(this.#tree, moves);
    return this.#tree;
  }

  set tree(tree: Tree) {
    this.moves = trees.mainLine(tree);
    this.#tree = tree;
  }

  /** The node at the end of a path of moves from the start, or undefined if the tree lacks it. */
  node(path: Path): Node | undefined {
    const moves = Array.from(path, moveName);
    return trees.follow(this.tree, moves)[moves.length - 1];
  }

  /**
   * Adds a path of moves from the start, as a variation where another move has been tried, and annotates its last
   * move. An illegal move throws, and changes nothing.
   */
  add(path: Path, annotation: Annotation = {}): void {
    const line = new Game(this.start, path);
    expectKeys(annotation, ["glyphs", "comment", "commentBefore"]);
    if (line.moves.length === 0 && Object.keys(annotation).length > 0) {
      throw new Error("the path is empty: the comment before the first move is the game's `comment`");
    }
    line.positions();
    this.#edit(trees.added(this.tree, line.moves, annotation));
  }

  /** Removes the last move of a path, and all that follows it. */
  remove(path: Path): void {
    this.#edit(trees.removed(this.tree, this.#route(path)));
  }

  /** Makes a path the start of the main line. */
  promote(path: Path): void {
    this.#edit(trees.promoted(this.tree, this.#route(path)));
  }

  /** A game that can be edited without changing this one. */
  clone(): Game {
    const { result, comment, tree } = this;
    const copies = { tags: { ...this.tags }, warnings: [...this.warnings] };
    return Object.assign(new Game(this.start.clone()), { result, comment, tree }, copies);
  }

  /** The start, then the position after each move of the main line. An illegal move throws. */
  positions(): Position[] {
    let position = this.start.clone();
    const positions = [position];
    for (const move of this.moves) {
      position = position.after(move);
      positions.push(position);
    }
    return positions;
  }

  /** The whole game as PGN. An illegal move throws. If the moves contradict `result`, `warnings` says so. */
  pgn(): string {
    const [pgn, warnings] = fromJson<[string, string[]]>(wasm().write_pgn(...toJson(this)));
    this.warnings = [...new Set([...this.warnings, ...warnings])];
    return pgn;
  }

  /** Lets `JSON.stringify` show the tree too. To store a game, use `pgn()`. */
  toJSON(): object {
    return { ...this, tree: this.tree };
  }

  /** Sets the tree. The stated result goes if a move that led to it leaves the main line. */
  #edit(tree: Tree): void {
    const played = trees.mainLine(this.tree);
    this.tree = tree;
    if (played.some((move, ply) => move !== this.moves[ply])) this.result = "none";
  }

  #route(path: Path): Node[] {
    const moves = Array.from(path, moveName);
    const nodes = trees.follow(this.tree, moves);
    if (nodes.length < moves.length) throw new Error(`the game has no line ${moves.join(" ")}`);
    return nodes;
  }
}

/** A game as WebAssembly takes it. */
export function toJson(game: Game): [start: string, contents: string] {
  if (!(game instanceof Game)) throw new TypeError(`expected a Game or its text, not ${describe(game)}`);
  const nodes = trees.flatten(game.tree);
  const contents = { nodes, comment: String(game.comment), result: String(game.result), tags: toPairs(game.tags) };
  return [codeOf(game.start), JSON.stringify(contents)];
}

function restore({ start, tags, ...fields }: Described): Game {
  return Object.assign(new Game(fromCode(start)), fields, { tags: Object.fromEntries(tags) });
}
