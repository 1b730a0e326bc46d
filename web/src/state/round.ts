// One game against the computer or a friend, as plain data.

import { Game, Position, type Result, type Side } from "ninefold";
import * as v from "valibot";
import { TimeSchema } from "./collection";
import { profileKey } from "./profile";
import { newId } from "./store";

export const POINTS = { easy: 10, normal: 30, expert: 100 } as const;
export const TOP_SKILL = 20;
export type Level = keyof typeof POINTS;

const SideSchema = v.picklist(["x", "o"]);
export const OpponentSchema = v.picklist(["easy", "normal", "expert", "skill", "person"]);

/** The classic game uses only `fen` and whether the opponent is a person. The rest is kept for the next Ultimate game. */
export const SetupSchema = v.object({
  game: v.picklist(["ultimate", "classic"]),
  opponent: OpponentSchema,
  skill: v.pipe(v.number(), v.integer(), v.minValue(1), v.maxValue(TOP_SKILL)),
  side: SideSchema,
  tiebreak: v.picklist(["draw", "count"]),
  fen: v.optional(v.string()),
});

const RoundSchema = v.object({
  id: v.string(),
  profile: v.string(),
  setup: SetupSchema,
  seed: v.pipe(v.number(), v.safeInteger(), v.minValue(0)),
  moves: v.array(v.string()),
  /** Whether there has been a hint or an undo. Nothing takes it back. */
  assisted: v.boolean(),
  resigned: v.optional(SideSchema),
  points: v.picklist([0, ...Object.values(POINTS)]),
  savedAt: TimeSchema,
});

export type Setup = v.InferOutput<typeof SetupSchema>;
export type Round = v.InferOutput<typeof RoundSchema>;

export const DEFAULT_SETUP: Setup = { game: "ultimate", opponent: "easy", skill: 5, side: "x", tiebreak: "draw" };

export function newRound(profile: string, setup: Setup): Round {
  const [seed = 0] = crypto.getRandomValues(new Uint32Array(1));
  return { id: newId(), profile, setup, seed, moves: [], assisted: false, points: 0, savedAt: Date.now() };
}

/** Throws unless the data is a round of legal moves. */
export function parseRound(data: unknown): Round {
  const round = v.parse(RoundSchema, data);
  endOf(round);
  return round;
}

export function startOf({ game, tiebreak, fen }: Setup): Position {
  return new Position(fen ?? "startpos", { game, tiebreak });
}

const ends = new WeakMap<Round, Position>();

export function endOf(round: Round): Position {
  const end = ends.get(round) ?? played(startOf(round.setup), round.moves);
  ends.set(round, end);
  return end;
}

/** The position after some moves. An illegal one throws. */
export function played(start: Position, moves: readonly string[]): Position {
  const position = start.clone();
  for (const move of moves) position.play(move);
  return position;
}

/** A move of each side counts as one. */
export function fullMoves({ moves }: Round): number {
  return Math.ceil(moves.length / 2);
}

export function resultOf(round: Round): Result {
  return round.resigned ? winFor(opponentOf(round.resigned)) : endOf(round).result();
}

export function winnerOf(result: Result): Side | undefined {
  return result === "p1win" ? "x" : result === "p2win" ? "o" : undefined;
}

export function isOver(round: Round): boolean {
  return resultOf(round) !== "none";
}

export function winFor(side: Side): Result {
  return side === "x" ? "p1win" : "p2win";
}

export function opponentOf(side: Side): Side {
  return side === "x" ? "o" : "x";
}

/** The side of the one person, in a game against the computer. */
export function ownSide(setup: Setup): Side | undefined {
  if (setup.opponent === "person") return undefined;
  return setup.game === "classic" && !setup.fen ? "x" : setup.side;
}

export function isComputer(setup: Setup, side: Side): boolean {
  return ownSide(setup) === opponentOf(side);
}

export function awaitsComputer(round: Round): boolean {
  return !isOver(round) && isComputer(round.setup, endOf(round).toMove());
}

/** The index of a person's latest move, or -1 if they have made none. */
export function lastOwnPly({ setup, moves }: Round): number {
  const first = startOf(setup).toMove();
  return moves.findLastIndex((_, ply) => !isComputer(setup, ply % 2 ? opponentOf(first) : first));
}

export function rankedLevel({ game, opponent, fen }: Setup): Level | undefined {
  return game === "classic" || fen || opponent === "skill" || opponent === "person" ? undefined : opponent;
}

export function pointsForAWin(round: Round): Round["points"] {
  const level = rankedLevel(round.setup);
  return level && !round.assisted ? POINTS[level] : 0;
}

export function isWon(round: Round): boolean {
  const side = ownSide(round.setup);
  return side !== undefined && resultOf(round) === winFor(side);
}

/** Whether a round follows its player's earlier win against the same opponent for over half of that one's moves. */
export function repeats(round: Round, earlier: Round): boolean {
  const pairing = ({ profile, setup }: Round) => [profileKey(profile), rankedLevel(setup), setup.side, setup.tiebreak];
  const half = earlier.moves.slice(0, Math.floor(earlier.moves.length / 2) + 1);
  return (
    String(pairing(round)) === String(pairing(earlier)) &&
    isWon(earlier) &&
    half.every((move, ply) => move === round.moves[ply])
  );
}

export function nameOf({ setup, profile }: Round, side: Side): string {
  if (setup.opponent === "person") return side === "x" ? "First player" : "Second player";
  if (!isComputer(setup, side)) return profile;
  if (setup.game === "classic") return "ninefold policy";
  return `ninefold ${setup.opponent === "skill" ? `skill ${setup.skill}` : setup.opponent}`;
}

/** A day in the user's time zone, as year, month and day. */
export function localDate(time: number, separator: string): string {
  const date = new Date(time);
  const parts = [date.getFullYear(), date.getMonth() + 1, date.getDate()];
  return parts.map((part) => String(part).padStart(2, "0")).join(separator);
}

export function gameOf(round: Round): Game {
  const date = localDate(round.savedAt, ".");
  const tags = { Date: date, White: nameOf(round, "x"), Black: nameOf(round, "o") };
  return Object.assign(new Game(startOf(round.setup), round.moves), { result: resultOf(round), tags });
}
