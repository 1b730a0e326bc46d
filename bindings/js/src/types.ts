// The plain data that positions and engines give.

/** A cell, from "a1" at the bottom left to "i9", or to "c3" in the classic game. */
export type Move = string;
export type Side = "x" | "o";
export type Variant = "ultimate" | "classic";
/** What decides an Ultimate game with no line: nothing, or the count of won boards. */
export type Tiebreak = "draw" | "count";
/** X is p1. A game that goes on has "none". */
export type Result = "none" | "p1win" | "p2win" | "draw";
/** `e5 d6` is `4 4`, `3 3` in "rowcol"; `40 36` in "index"; and `5-5 5-1` in "board-cell". */
export type Notation = "a1" | "rowcol" | "index" | "board-cell";

/** A position as a board draws it. Small boards, and the places in one, are numbered from 0 in reading order. */
export interface State {
  fen: string;
  game: Variant;
  tiebreak: Tiebreak;
  toMove: Side;
  moveNumber: number;
  /** The legal moves, in alphabetical order. */
  moves: Move[];
  lastMove: Move | null;
  /** The small board that the mover is sent to: null on a free move. */
  target: number | null;
  /** The small boards that hold a legal move: none in the classic game. */
  playable: number[];
  /** The nine small boards, or the cells of the classic game. A dead board is full, with no line. */
  boards: (Side | "dead" | "open")[];
  /** The three of `boards` that won the game, if a line did. */
  line: [number, number, number] | null;
  result: Result;
  /** The cells along a side: 9, or 3 in the classic game. */
  width: number;
  /** Every cell, row by row from the top. */
  cells: Cell[];
}

export interface Cell {
  name: Move;
  /** Its small board: null in the classic game. */
  board: number | null;
  /** Its place in its board. */
  place: number;
  mark: Side | null;
  legal: boolean;
  /** The small boards where the opponent could answer this move: none if it is illegal or ends the game. */
  sendsTo: number[];
}

/** A value for the side to move. One of `cp` and `mate` is null. */
export interface Score {
  /** 400·log10(p / (1 − p)) for an expected score p. */
  cp: number | null;
  /** A proven end within this many of the mover's own moves: negative when the mover loses. */
  mate: number | null;
  /** The expected score, from 0 to 1, with a draw as half. */
  expected: number;
}

/** The mover's chances, in thousandths. */
export interface Wdl {
  win: number;
  draw: number;
  loss: number;
}

/** A root move, with what the search expects of it. */
export interface Line {
  score: Score;
  wdl: Wdl;
  /** The principal variation: the move, then the best play found for both sides. */
  pv: Move[];
  /** The simulations through the move, in MCTS. */
  visits: number | null;
}

/** The state of a search, as it goes on or at its end. `score`, `wdl` and `pv` are those of the best line. */
export interface Report {
  /** null in a finished game. */
  bestMove: Move | null;
  /** The reply that the search expects. */
  ponderMove: Move | null;
  score: Score | null;
  wdl: Wdl | null;
  pv: Move[];
  /** Up to `multipv` lines, best first. */
  lines: Line[];
  /** After an MCTS search, the simulations through every legal move, at any `multipv`. Otherwise it is empty. */
  visits: Record<Move, number>;
  depth: number;
  seldepth: number;
  nodes: number;
  nps: number;
  /** In milliseconds. */
  time: number;
  /** The exact value for the mover, in the final report of a solve. */
  solution: "win" | "draw" | "loss" | "unknown" | null;
}

/** What the network says of a position. */
export interface Evaluation {
  score: Score;
  wdl: Wdl;
  /** Each legal move's probability of being best. */
  policy: Record<Move, number>;
}

/** A move of a book. From a certificate, `solution` takes the place of `score`, `wdl`, `pv` and `positions`. */
export interface BookMove {
  move: Move;
  /** The other legal moves that are its mirror images. */
  same: Move[];
  /** The mover's value, backed up from the book's leaves. */
  score: Score | null;
  wdl: Wdl | null;
  /** The book's line, from this move on. */
  pv: Move[];
  /** How many of the book's positions lie below the move. */
  positions: number | null;
  /** What a certificate proves for the mover. */
  solution: "win" | "draw" | "loss" | null;
  /** "lower" if the mover may get more than `solution`, and "upper" if less. */
  bound: "lower" | "upper" | null;
}

export interface Review {
  /** A note on each move. */
  moves: MoveReview[];
  summary: Record<Side, ErrorCounts>;
  /** Why the text may mean another game, or why the stated result does not fit the moves. */
  warnings: string[];
}

/** What there is to say about a move. Chances are the mover's expected score, from 0 to 1. */
export interface MoveReview {
  /** From 1. */
  ply: number;
  number: number;
  side: Side;
  move: Move;
  /** The chances with the best move. */
  before: number;
  /** The chances with the move played. */
  after: number;
  /** Whether `before` is the result of perfect play. */
  beforeProven: boolean;
  afterProven: boolean;
  label: "best" | "good" | "inaccuracy" | "mistake" | "blunder";
  /** The better move, where there was one. */
  better: Move | null;
  /** The best line. */
  pv: Move[];
  /** For an error, the best line after the move played. Otherwise it is empty. */
  refutation: Move[];
  missedWin: boolean;
  reasons: { kind: string; text: string }[];
  /** The position after the move. */
  fen: string;
}

/** One side's errors. */
export interface ErrorCounts {
  inaccuracies: number;
  mistakes: number;
  blunders: number;
  missedWins: number;
}
