// The leaderboard, worked out from the finished games.

import { profileKey } from "./profile";
import { fullMoves, isWon, type Level, type Round, rankedLevel, resultOf } from "./round";

export interface Standing {
  /** Equal points share a rank. */
  rank: number;
  profile: string;
  points: number;
  wins: number;
  draws: number;
  losses: number;
  /** The quickest win that earned points at the hardest such level, in the winner's own moves. */
  best: { level: Level; moves: number } | undefined;
}

/** Every profile that has finished a ranked game, best first. */
export function leaderboard(finished: readonly Round[]): Standing[] {
  const byProfile = new Map<string, Round[]>();
  for (const round of finished.filter((round) => rankedLevel(round.setup))) {
    const key = profileKey(round.profile);
    byProfile.set(key, [...(byProfile.get(key) ?? []), round]);
  }
  const rows = [...byProfile.values()].map(standing);
  rows.sort((one, other) => other.points - one.points || one.profile.localeCompare(other.profile));
  return rows.map((row) => ({ ...row, rank: 1 + rows.findIndex((other) => other.points === row.points) }));
}

function standing(rounds: Round[]): Omit<Standing, "rank"> {
  const [best] = rounds.toSorted((one, other) => other.points - one.points || one.moves.length - other.moves.length);
  const level = best?.points ? rankedLevel(best.setup) : undefined;
  const wins = rounds.filter(isWon).length;
  const draws = rounds.filter((round) => resultOf(round) === "draw").length;
  return {
    profile: best?.profile ?? "",
    points: rounds.reduce((sum, round) => sum + round.points, 0),
    wins,
    draws,
    losses: rounds.length - wins - draws,
    best: best && level && { level, moves: fullMoves(best) },
  };
}
