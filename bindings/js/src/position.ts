import * as core from "./generated/core.js";
import { describe, expectObject, expectString, fromJson } from "./json.js";
import type { Move, Notation, Result, Side, State, Tiebreak, Variant } from "./types.js";

/** How text is read. */
export interface Reading {
  /** The game of moves that start from the empty board. A FEN is of its own game. The default is "ultimate". */
  game?: Variant | undefined;
  /** The tiebreak, unless the text names its own. The default is "draw". */
  tiebreak?: Tiebreak | undefined;
  /** How moves are written. The default is "a1". */
  notation?: Notation | undefined;
}

/** A position of either game, with the tiebreak that it is played under. It needs no engine, and answers at once. */
export class Position {
  readonly #core: core.Position;

  /** The empty board. */
  constructor(reading?: Reading);
  /**
   * From a FEN, a position of ultimattt or uttt.ai, moves, a PGN or a link: the position is then the game's last.
   * `Game.read` also gives any warnings about the text.
   */
  constructor(text: string, reading?: Reading);
  /** A copy. */
  constructor(position: Position);
  constructor(source: string | Reading | Position = {}, reading: Reading = {}) {
    if (source instanceof Position) this.#core = source.#core.copy();
    else if (typeof source === "string") this.#core = new core.Position(source, ...readingWords(reading));
    else this.#core = new core.Position(undefined, ...readingWords({ ...expectObject(source), ...reading }));
  }

  get game(): Variant {
    return this.#core.game() as Variant;
  }

  get tiebreak(): Tiebreak {
    return this.#core.tiebreak() as Tiebreak;
  }

  /** Plays a move, given by its name or its index. An illegal move throws, and changes nothing. */
  play(move: Move | number): void {
    this.#core.play(typeof move === "string" ? move : moveName(move));
  }

  /** A new position, with the move played. */
  after(move: Move | number): Position {
    const next = this.clone();
    next.play(move);
    return next;
  }

  clone(): Position {
    return new Position(this);
  }

  /** The legal moves, in alphabetical order: none in a finished game. */
  moves(): Move[] {
    return this.#core.moves();
  }

  /** The FEN. It does not hold the tiebreak. */
  fen(): string {
    return this.#core.fen();
  }

  result(): Result {
    return this.#core.result() as Result;
  }

  isOver(): boolean {
    return this.result() !== "none";
  }

  toMove(): Side {
    return this.#core.mover() as Side;
  }

  /** All that a board draws, as plain data. */
  state(): State {
    return fromJson(this.#core.state());
  }

  /** The classic policy's move: null in a finished game, and in Ultimate. */
  classicPolicy(): Move | null {
    return this.#core.policy() ?? null;
  }

  /** A 64-bit key that is the same for transpositions. */
  key(): bigint {
    return this.#core.key();
  }

  /** Whether the FEN and the tiebreak are the same. */
  equals(other: Position): boolean {
    return this.fen() === other.fen() && this.tiebreak === other.tiebreak;
  }

  /** A diagram, for people. */
  toString(): string {
    return this.#core.diagram();
  }

  /** What `new Position(fen, { tiebreak })` restores. */
  toJSON(): { fen: string; tiebreak: Tiebreak } {
    return { fen: this.fen(), tiebreak: this.tiebreak };
  }

  /** What Node's `console.log` shows. */
  [Symbol.for("nodejs.util.inspect.custom")](): string {
    return `Position("${this.fen()}", { tiebreak: "${this.tiebreak}" })`;
  }
}

/** A move's index: 9 × board + cell, both from 0 in reading order. */
export function moveIndex(move: Move | number): number {
  return core.move_index(typeof move === "number" ? moveName(move) : expectString(move, "a move"));
}

/** A move's name, such as "e5". */
export function moveName(move: Move | number): Move {
  return core.move_name(String(typeof move === "number" ? move : moveIndex(move)));
}

type Word = string | undefined;

export function readingWords(reading: Reading): [Word, Word, Word] {
  const { game, tiebreak, notation, ...others } = expectObject(reading);
  const [unknown] = Object.keys(others);
  if (unknown !== undefined) throw new Error(`unknown option '${unknown}': the options are game, tiebreak, notation`);
  const word = (value: unknown, name: string) => (value === undefined ? value : expectString(value, name));
  return [word(game, "game"), word(tiebreak, "tiebreak"), word(notation, "notation")];
}

export function toJson(position: Position): string {
  if (!(position instanceof Position)) throw new TypeError(`expected a Position, not ${describe(position)}`);
  return JSON.stringify(position);
}
