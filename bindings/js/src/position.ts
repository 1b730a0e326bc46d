import { DISPOSE } from "./dispose.js";
import { describe, expectString, fromJson, toArguments, toPairs } from "./json.js";
import { wasm } from "./platform.js";
import type { Move, Notation, Result, Side, State, Tiebreak, Variant } from "./types.js";

/** How text is read. A text that names another game or tiebreak than the one given here is refused. */
export interface Reading {
  /** The default is the text's own, or else "ultimate". */
  game?: Variant | undefined;
  /** The default is the text's own. With none, the position names no tiebreak: see `namesTiebreak`. */
  tiebreak?: Tiebreak | undefined;
  /** How moves are written. The default is "a1". */
  notation?: Notation | undefined;
}

/** A position as WebAssembly takes it: its stated tiebreak or "-", a space, and its FEN. */
export let codeOf: (position: Position) => string;
let setCode: (position: Position, code: string) => void;
/** The empty board's code, which every position made with no argument starts from. */
let empty: string | undefined;

/** A position of either game, with the tiebreak that it is played under. It needs no engine, and answers at once. */
export class Position {
  // Text, not an object inside WebAssembly: those are freed only between tasks, so a long loop would pile them up.
  #code: string;

  static {
    codeOf = (position) => {
      if (position instanceof Position) return position.#code;
      throw new TypeError(`expected a Position, not ${describe(position)}`);
    };
    setCode = (position, code) => {
      position.#code = code;
    };
  }

  /** The empty board. */
  constructor(reading?: Reading);
  /**
   * From a FEN, a position of ultimattt or uttt.ai, moves, a PGN, a link or a line of JSON: the position is then the
   * game's last. `Game.read` also gives any warnings about the text.
   */
  constructor(text: string, reading?: Reading);
  /** A copy. If the position names no tiebreak, the copy takes the one given. */
  constructor(position: Position, reading?: Reading);
  constructor(source?: string | Reading | Position, reading?: Reading) {
    if (source instanceof Position) {
      this.#code = reading === undefined ? source.#code : wasm().restate(source.#code, toArguments(reading));
    } else if (typeof source === "string") {
      this.#code = wasm().read_position(source, toArguments(reading ?? {}));
    } else if (source === undefined && reading === undefined) {
      empty ??= wasm().read_position(undefined, "[]");
      this.#code = empty;
    } else {
      const pairs = [source, reading].flatMap((keywords) => (keywords === undefined ? [] : toPairs(keywords)));
      this.#code = wasm().read_position(undefined, JSON.stringify(pairs));
    }
  }

  get game(): Variant {
    return wasm().game(this.#code) as Variant;
  }

  /** "draw" unless it names the other. */
  get tiebreak(): Tiebreak {
    return this.#code.startsWith("count") ? "count" : "draw";
  }

  /** Whether its text or an argument named the tiebreak. If none did, it takes that of an engine or a book. */
  get namesTiebreak(): boolean {
    return !this.#code.startsWith("-");
  }

  /** Plays a move, given by its name or its index. An illegal move throws, and changes nothing. */
  play(move: Move | number): void {
    this.#code = wasm().play(this.#code, typeof move === "string" ? move : moveName(move));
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
    const names = wasm().moves(this.#code);
    return names ? names.split(" ") : [];
  }

  /** The legal moves, grouped with their mirror images. The empty board has 15 groups. */
  distinctMoves(): Move[][] {
    return fromJson(wasm().distinct_moves(this.#code));
  }

  /** The FEN. It does not hold the tiebreak. */
  fen(): string {
    return this.#code.slice(this.#code.indexOf(" ") + 1);
  }

  result(): Result {
    return wasm().result(this.#code) as Result;
  }

  isOver(): boolean {
    return this.result() !== "none";
  }

  toMove(): Side {
    return wasm().mover(this.#code) as Side;
  }

  /** All that a board draws, as plain data. */
  state(): State {
    return fromJson(wasm().state(this.#code));
  }

  /** The classic policy's move: null in a finished game, and in Ultimate. */
  classicPolicy(): Move | null {
    return wasm().policy(this.#code) ?? null;
  }

  /** A 64-bit key that is the same for transpositions. */
  key(): bigint {
    return wasm().key(this.#code);
  }

  /** Whether the FEN and the tiebreak are the same. */
  equals(other: Position): boolean {
    return this.fen() === other.fen() && this.tiebreak === other.tiebreak;
  }

  /** A diagram, for people. */
  toString(): string {
    return wasm().diagram(this.#code);
  }

  /** What `new Position(fen, { tiebreak })` restores. */
  toJSON(): { fen: string; tiebreak: Tiebreak } {
    return { fen: this.fen(), tiebreak: this.tiebreak };
  }

  /** What Node's `console.log` shows. */
  [Symbol.for("nodejs.util.inspect.custom")](): string {
    return `Position("${this.fen()}"${this.namesTiebreak ? `, { tiebreak: "${this.tiebreak}" }` : ""})`;
  }

  /** Allows `using`. There is nothing to free: a position is plain data. */
  [DISPOSE](): void {}
}

/** A move's index: 9 × board + cell, both from 0 in reading order. */
export function moveIndex(move: Move | number): number {
  return wasm().move_index(typeof move === "number" ? moveName(move) : expectString(move, "a move"));
}

/** A move's name, such as "e5". */
export function moveName(move: Move | number): Move {
  return wasm().move_name(String(typeof move === "number" ? move : moveIndex(move)));
}

export function fromCode(code: string): Position {
  const position = new Position();
  setCode(position, code);
  return position;
}
