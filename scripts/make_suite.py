"""Writes the suite of decisions: solved positions in which some move throws the result away.

Each comes from a game of its own, and the tiebreaks take turns. The same command resumes an interrupted file.
With one version of the engine, the same flags give the same suite.
"""

import argparse
import itertools
import random
import sys
from pathlib import Path

from ninefold import Engine, Line, Position
from suite import HEADING, Decision, read

MARKS = range(31, 36)
RANDOM_PLIES = 4
GAME_NODES = 5000
#: Enough for the largest solve that `--nodes` allows by default.
HASH = 256


def position_of(game: int, seed: int) -> Position:
    """A position from a game that follows from its number and the seed alone."""
    rng, engine = random.Random(f"{seed} {game}"), Engine(search="alphabeta")
    position = Position(tiebreak=("draw", "count")[game % 2])
    for ply in range(rng.choice(MARKS)):
        if position.is_over():
            break
        move = rng.choice(position.moves()) if ply < RANDOM_PLIES else engine.search(position, nodes=GAME_NODES).pv[0]
        position = position.after(move)
    return position


def value(line: Line) -> int:
    """The value of a line of a finished solve."""
    mate = line.score.mate
    return 0 if mate is None else 1 if mate > 0 else -1


def solve(position: Position, nodes: int) -> dict[str, int] | None:
    """The value of every move, if so many nodes are enough."""
    report = Engine(multipv=len(position.moves()), hash=HASH).solve(position, nodes=nodes)
    return None if report.solution == "unknown" else {line.pv[0]: value(line) for line in report.lines}


def extend(path: Path, size: int, nodes: int, seed: int) -> None:
    if not path.exists():
        path.write_text(HEADING)
    made = read(path)
    for game in itertools.count(made[-1].game + 1 if made else 0):
        if len(made) >= size:
            return
        position = position_of(game, seed)
        if len(position.moves()) < 2:
            continue
        if (values := solve(position, nodes)) is None:
            print(f"game {game} is left out, as it needs more than {nodes} nodes", file=sys.stderr)
        elif len(set(values.values())) > 1:
            made.append(Decision(game, position.fen(), position.tiebreak, values))
            with path.open("a") as file:
                print(made[-1].row(), file=file)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter)
    parser.add_argument("out", type=Path, help="the file to write")
    parser.add_argument("--size", type=int, default=520, help="positions in the suite")
    parser.add_argument("--nodes", type=int, default=20_000_000, help="the most nodes for one position's moves")
    parser.add_argument("--seed", type=int, default=0, help="the source of the games' openings")
    args = parser.parse_args()
    try:
        extend(args.out, args.size, args.nodes, args.seed)
    except (OSError, ValueError) as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    main()
