// What the engine is asked for the computer's move and for a hint.

import type { Move, Position } from "ninefold";
import { endOf, type Round, TOP_SKILL } from "./round";
import type { Task } from "./thinker";

/** The terminal's nodes. They would keep a phone busy for too long, so full strength also has a time. */
const NODES = 5_000_000;
const EXPERT_MS = 2000;
const HINT_MS = 800;
/** For this many plies the expert picks among its best few moves, so that its games differ. */
const OPENING = { plies: 6, lines: 4, mostCost: 0.015 };

export async function computerMove(task: Task, round: Round): Promise<Move | undefined> {
  const { setup, seed, moves } = round;
  const position = endOf(round);
  if (position.game === "classic") return position.classicPolicy() ?? undefined;
  // A hint or an analysis must not change a later move.
  await task.forget();
  const level = setup.opponent === "easy" || setup.opponent === "normal" ? setup.opponent : "expert";
  const skill = setup.opponent === "skill" ? setup.skill : TOP_SKILL;
  const isFullStrength = level === "expert" && skill === TOP_SKILL;
  const multipv = isFullStrength && !setup.fen && moves.length < OPENING.plies ? OPENING.lines : 1;
  const limits = { nodes: NODES, movetime: isFullStrength ? EXPERT_MS : undefined };
  const { lines, score } = await task.search(position, limits, { level, skill, seed, multipv });
  const nearBest = lines.filter((line) => (score?.expected ?? 0) - line.score.expected <= OPENING.mostCost);
  return nearBest[(seed >>> (2 * moves.length)) % nearBest.length]?.pv[0];
}

export async function bestMove(task: Task, position: Position): Promise<Move | undefined> {
  // The classic policy misses forks, so the solver gives that game's hints.
  const report = position.game === "classic" ? task.solve(position) : task.search(position, { movetime: HINT_MS });
  return (await report).bestMove ?? undefined;
}
