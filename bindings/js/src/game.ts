import { read_game, write_pgn } from "./generated/core.js";
import { expectString, fromJson, toArguments } from "./json.js";
import { moveName, Position, type Reading, readingWords, toJson } from "./position.js";
import type { Move, Result, Tiebreak } from "./types.js";

interface Read {
  start: { fen: string; tiebreak: Tiebreak };
  moves: Move[];
  result: Result;
  tags: [string, string][];
  warnings: string[];
}

/** A position, and the moves played from it. */
export class Game {
  start: Position;
  moves: Move[];
  /** The result as stated: a game that was resigned has one that its moves do not show. */
  result: Result = "none";
  /** PGN's tags. X is `White`, and O is `Black`. */
  tags: Record<string, string> = {};
  /** Why the text that it was read from may mean another game. */
  warnings: string[] = [];

  constructor(start: Position = new Position(), moves: Iterable<Move | number> = []) {
    this.start = start;
    this.moves = Array.from(moves, moveName);
  }

  /** Reads one game or position, in any notation that `Position` reads. */
  static read(text: string, reading: Reading = {}): Game {
    const read = fromJson<Read>(read_game(expectString(text, "a game"), ...readingWords(reading)));
    const game = new Game(new Position(read.start.fen, { tiebreak: read.start.tiebreak }), read.moves);
    return Object.assign(game, { result: read.result, tags: Object.fromEntries(read.tags), warnings: read.warnings });
  }

  /** The start, then the position after each move. An illegal move throws. */
  positions(): Position[] {
    let position = this.start.clone();
    const positions = [position];
    for (const move of this.moves) {
      position = position.after(move);
      positions.push(position);
    }
    return positions;
  }

  pgn(): string {
    return write_pgn(toJson(this.start), this.moves.map(moveName), String(this.result), toArguments(this.tags));
  }
}
