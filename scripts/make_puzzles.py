"""Writes the page's puzzles to stdout: positions in which the solver proves that exactly one move wins.

They come from the engine's own games, one from a game at most, under the standard tiebreak. A puzzle's grade goes by
the length of its win. With one version of the engine, the same flags give the same puzzles.
"""

import argparse
import json
import random
import sys
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ninefold import Engine, Position, Report

#: The winner's own moves, at each grade from 1.
GRADES = ((2,), (3,), (4,), (5, 6), (7, 8, 9))
#: Fewer moves to choose from could be guessed.
LEAST_CHOICES = 4
#: With fewer, it hardly matters where a move sends.
LEAST_OPEN_BOARDS = 3
RANDOM_PLIES = 6
#: Weak play leaves more wins on the board.
GAME_NODES = 150
#: How far from a game's end to look.
PLIES = 20
#: Solving the best two moves may take this many nodes.
SCREEN_NODES = 20_000
#: Solving every move may take this many, so that the page refutes any try at once.
PROOF_NODES = 300_000
#: The search for a shorter win than the solver's.
LENGTH_NODES = 100_000


class Puzzle(NamedTuple):
    grade: int
    length: int
    move: str
    fen: str


def afresh(engine: Engine, lines: int) -> Engine:
    """No result may lean on an earlier search, which the page will not have made."""
    engine.configure(multipv=lines)
    engine.new_game()
    return engine


def game(engine: Engine, rng: random.Random) -> list[Position]:
    """The positions of a game, up to the one before its last move."""
    afresh(engine, 1)
    positions = [Position()]
    while not (position := positions[-1]).is_over():
        is_opening = len(positions) <= RANDOM_PLIES
        move = rng.choice(position.moves()) if is_opening else engine.search(position, nodes=GAME_NODES).pv[0]
        positions.append(position.after(move))
    return positions[:-1]


def win_lengths(report: Report) -> list[int]:
    """For each line that is proven to win, the moves within which it does."""
    return [line.score.mate for line in report.lines if line.score.mate and line.score.mate > 0]


def has_one_win(solved: Report) -> bool:
    """With a known solution, every line is exact."""
    return solved.solution == "win" and len(win_lengths(solved)) == 1


def puzzle_at(engine: Engine, position: Position) -> Puzzle | None:
    choices = len(position.moves())
    if choices < LEAST_CHOICES or position.boards().count("open") < LEAST_OPEN_BOARDS:
        return None
    if not has_one_win(afresh(engine, 2).solve(position, nodes=SCREEN_NODES)):
        return None
    solved = afresh(engine, choices).solve(position, nodes=PROOF_NODES)
    if not has_one_win(solved):
        return None
    length = min(win_lengths(solved) + win_lengths(afresh(engine, 1).search(position, nodes=LENGTH_NODES)))
    grade = next((grade for grade, lengths in enumerate(GRADES, 1) if length in lengths), None)
    return Puzzle(grade, length, solved.pv[0], position.fen()) if grade else None


def candidates(engine: Engine, games: int, seed: int) -> Iterator[list[Puzzle]]:
    """The puzzles of each game."""
    rng = random.Random(seed)
    for _ in range(games):
        yield [puzzle for position in game(engine, rng)[-PLIES:] if (puzzle := puzzle_at(engine, position))]


def choose(by_game: Iterable[list[Puzzle]], each: int) -> list[Puzzle]:
    """Up to `each` of every grade, the shortest first. A game gives its puzzle to the grade that has the fewest."""
    chosen: dict[int, list[Puzzle]] = {grade: [] for grade in range(1, len(GRADES) + 1)}
    for puzzles in by_game:
        wanted = [new for new in puzzles if len(chosen[new.grade]) < each and new not in chosen[new.grade]]
        if wanted:
            puzzle = min(wanted, key=lambda new: len(chosen[new.grade]))
            chosen[puzzle.grade].append(puzzle)
        if all(len(puzzles) >= each for puzzles in chosen.values()):
            break
    return sorted((puzzle for puzzles in chosen.values() for puzzle in puzzles), key=lambda puzzle: puzzle.length)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter)
    parser.add_argument("--each", type=int, default=60, help="puzzles of each grade")
    parser.add_argument("--games", type=int, default=2000, help="the most games to look in")
    parser.add_argument("--seed", type=int, default=0, help="the source of the games' openings")
    args = parser.parse_args()
    if args.each < 1:
        parser.error("--each must be at least 1")
    made = choose(candidates(Engine(search="alphabeta"), args.games, args.seed), args.each)
    if len(made) < args.each * len(GRADES):
        sys.exit(f"error: {args.games} games gave only {len(made)} of the puzzles: raise --games")
    rows = ",\n".join(json.dumps(puzzle._asdict()) for puzzle in made)
    print(f"[\n{rows}\n]")


if __name__ == "__main__":
    main()
