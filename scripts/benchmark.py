"""Times two engines side by side. They take turns, and a ratio is a geometric mean with a 95% bootstrap interval.

Each engine is a command line, so it may hold flags: `benchmark.py search "ninefold --threads 2" ninefold`.
The positions come from games that the second one's program plays under a node limit, half under each tiebreak.
"""

import argparse
import json
import random
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from ugi import Engine, EngineError

GAME_NODES = 20_000
SEARCH_MARKS, SOLVE_MARKS = range(6, 23), range(24, 29)
RESAMPLES = 2000


class Position(NamedTuple):
    tiebreak: str
    moves: list[str]


class Answer(NamedTuple):
    seconds: float
    nodes: int
    solution: str | None


def answer(engine: Engine, position: Position, limits: str) -> Answer:
    engine.send(f"setoption name Tiebreak value {position.tiebreak}", "uginewgame")
    engine.set_position(position.moves)
    engine.send("isready")
    engine.read_until("readyok")
    begin = time.perf_counter()
    engine.send(f"go {limits}")
    lines = engine.read_until("bestmove")
    seconds = time.perf_counter() - begin
    reply = [line.split() for line in lines]
    nodes = max((int(words[words.index("nodes") + 1]) for words in reply if "nodes" in words), default=0)
    return Answer(seconds, nodes, next((words[1] for words in reply if words[:1] == ["solution"]), None))


def positions(program: str, count: int, marks: range) -> list[Position]:
    """One position from each of so many openings, with each number of marks in turn."""
    found = []
    with tempfile.TemporaryDirectory() as folder:
        for seed, tiebreak in enumerate(("count", "draw")):
            journal, pairs = Path(folder, f"{tiebreak}.jsonl"), (count + 1) // 2
            players = ["--engine", "name=a", f"nodes={GAME_NODES}", "--engine", "name=b", f"nodes={GAME_NODES + 1}"]
            flags = ["--games", str(2 * pairs), "--seed", str(seed), "--tiebreak", tiebreak, "--out", str(journal)]
            subprocess.run([program, "match", *players, *flags], check=True, capture_output=True)
            for index, line in enumerate(islice(journal.read_text().splitlines(), 1, None, 2)):
                found.append(Position(tiebreak, json.loads(line)["moves"][: marks[index % len(marks)]]))
    return found[:count]


def ratio(pairs: Sequence[tuple[float, float]]) -> str:
    ratios, rng = [first / second for first, second in pairs], random.Random(0)
    means = sorted(statistics.geometric_mean(rng.choices(ratios, k=len(ratios))) for _ in range(RESAMPLES))
    return f"{statistics.geometric_mean(ratios):.2f} ({means[RESAMPLES // 40]:.2f} to {means[-RESAMPLES // 40]:.2f})"


def answers(args: argparse.Namespace, marks: range, limits: str) -> list[tuple[Answer, Answer]]:
    with Engine(shlex.split(args.first)) as first, Engine(shlex.split(args.second)) as second:
        chosen = positions(shlex.split(args.second)[0], args.count, marks)
        return [(answer(first, position, limits), answer(second, position, limits)) for position in chosen]


def search(args: argparse.Namespace) -> None:
    """Nodes a second, from positions of 6 to 22 marks."""
    rates = [(a.nodes / a.seconds, b.nodes / b.seconds) for a, b in answers(args, SEARCH_MARKS, args.go)]
    first, second = (statistics.median(side) for side in zip(*rates, strict=True))
    print(f"Nodes a second: medians {first:,.0f} and {second:,.0f}, ratio {ratio(rates)}")


def solve(args: argparse.Namespace) -> None:
    """The time to solve positions of 24 to 28 marks. One that either engine leaves unknown is left out."""
    pairs = answers(args, SOLVE_MARKS, f"solve {args.go}")
    first, second = (sum(each.solution != "unknown" for each in side) for side in zip(*pairs, strict=True))
    solved = [(a, b) for a, b in pairs if "unknown" not in (a.solution, b.solution)]
    print(f"Solved, of {len(pairs)}: {first} and {second}, and {len(solved)} by both")
    if any(a.solution != b.solution for a, b in solved):
        raise ValueError("the engines disagree on a value")
    if not solved:
        raise ValueError("no position was solved by both: raise the limit in --go")
    for title, costs in [
        ("Seconds", [(a.seconds, b.seconds) for a, b in solved]),
        ("Millions of nodes", [(a.nodes / 1e6, b.nodes / 1e6) for a, b in solved]),
    ]:
        totals = " and ".join(f"{sum(side):.1f}" for side in zip(*costs, strict=True))
        print(f"{title}: totals {totals}, ratio {ratio(costs)}")


def start(args: argparse.Namespace) -> None:
    """The time from the start of a process to its first move."""

    def milliseconds(command: str) -> float:
        begin = time.perf_counter()
        with Engine(shlex.split(command)) as engine:
            engine.go(args.go)
            return 1000 * (time.perf_counter() - begin)

    report_times([(milliseconds(args.first), milliseconds(args.second)) for _ in range(args.count)])


def stop(args: argparse.Namespace) -> None:
    """The time from `stop` to the move, a tenth of a second into a search."""

    def milliseconds(engine: Engine) -> float:
        engine.send("uginewgame", f"go {args.go}", "isready")
        engine.read_until("readyok")
        time.sleep(0.1)
        begin = time.perf_counter()
        engine.send("stop")
        engine.read_until("bestmove")
        return 1000 * (time.perf_counter() - begin)

    with Engine(shlex.split(args.first)) as first, Engine(shlex.split(args.second)) as second:
        report_times([(milliseconds(first), milliseconds(second)) for _ in range(args.count)])


def report_times(pairs: Sequence[tuple[float, float]]) -> None:
    sides = (f"median {statistics.median(side):.1f}, at most {max(side):.1f}" for side in zip(*pairs, strict=True))
    print(f"Milliseconds: {'; '.join(sides)}; ratio {ratio(pairs)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    measures = parser.add_subparsers(required=True, metavar="MEASURE")
    for measure, limits, count in [
        (search, "nodes 300000", 34),
        (solve, "movetime 30000", 40),
        (start, "nodes 1000", 100),
        (stop, "infinite", 50),
    ]:
        sub = measures.add_parser(measure.__name__, help=measure.__doc__, description=measure.__doc__)
        sub.add_argument("first", help="an engine's command line")
        sub.add_argument("second", help="the command line of the engine to compare it with")
        sub.add_argument("--go", default=limits, help="the limits of each search (default: %(default)s)")
        sub.add_argument("--count", type=int, default=count, help="turns for each engine (default: %(default)s)")
        sub.set_defaults(measure=measure)
    args = parser.parse_args()
    if args.count < 2 or not args.first.strip() or not args.second.strip():
        parser.error("it needs two engines, and a --count of at least 2")
    try:
        args.measure(args)
    except (EngineError, OSError, ValueError, subprocess.CalledProcessError) as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    main()
