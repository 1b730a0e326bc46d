"""Measures the steps of `Skill`, by matches between neighbours, and places the levels among them.

Every player is capped by nodes, so the table is the same on every machine.
"""

import argparse
import json
import math
import re
import subprocess
import sys
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

TABLE = Path(__file__).resolve().parent.parent / "src/engine/ladder.rs"
ROW = re.compile(r"(?m)^    (careless|short_search)\(([\d_, ]+)\),$")
#: Full strength has no cap of its own. This is about what it searches in 20 ms.
FULL_STRENGTH_NODES = 60_000
#: Each level, and a step that is near it.
LEVELS = {"easy": 3, "normal": 8}


class Step(NamedTuple):
    """A row of the engine's table."""

    kind: str
    elo: int
    #: A careless player's attention and error, or a short search's nodes.
    numbers: tuple[int, ...]


@dataclass(frozen=True)
class Matches:
    engine: str
    games: int
    jobs: int
    tiebreak: str = "count"

    def lead(self, first: list[str], second: list[str]) -> tuple[float, float]:
        """The first player's lead in Elo and its 95% error. A player is the words after `--engine`."""
        engines = ("--engine", "name=first", *first, "--engine", "name=second", *second)
        flags = ("--games", self.games, "--nodes", FULL_STRENGTH_NODES, "--tiebreak", self.tiebreak)
        command = [self.engine, "match", "--json", *engines, *map(str, flags), "--concurrency", str(self.jobs)]
        pair = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)["pairs"][0]
        if pair["elo"] is None or pair["elo_error"] is None:
            raise ValueError(f"{' '.join(first)} against {' '.join(second)} gives no finite Elo: play more games")
        return pair["elo"], pair["elo_error"]


def read_steps(source: str) -> list[Step]:
    rows = ((kind, [int(number) for number in numbers.split(",")]) for kind, numbers in ROW.findall(source))
    return [Step(kind, elo, tuple(numbers)) for kind, (elo, *numbers) in rows]


def with_steps(source: str, steps: list[Step]) -> str:
    rows = (f"    {kind}({', '.join(f'{number:_}' for number in (elo, *numbers))})," for kind, elo, numbers in steps)
    return ROW.sub(lambda _: re.sub(r"\b(\d)_(\d{3})\b", r"\1\2", next(rows)), source)


def refit(steps: list[Step], gains: list[float]) -> list[Step]:
    """The numbers that bring each step back to its rating, after it has gained this much Elo.

    Each step is read off the line through the two measured steps of its kind that lie nearest to its rating.
    """
    fitted = []
    for kind, group in groupby(zip(steps, gains, strict=True), lambda pair: pair[0].kind):
        measured = [(step.elo + gain, step) for step, gain in group]
        for _, step in measured:
            place = min(max(sum(elo <= step.elo for elo, _ in measured), 1), len(measured) - 1)
            (low, below), (high, above) = measured[place - 1 : place + 1]
            # Noise can bring two steps close together, which would make the line far too steep.
            share = (step.elo - low) / max(high - low, (above.elo - below.elo) / 2)
            pairs = list(zip(below.numbers, above.numbers, strict=True))
            # Errors and nodes change by factors, and attention is a percentage.
            numbers = [max(round(math.exp((1 - share) * math.log(a) + share * math.log(b))), 1) for a, b in pairs[-1:]]
            attention = [min(max(round(a + share * (b - a)), 0), 100) for a, b in pairs[:-1]]
            fitted.append(Step(kind, step.elo, (*attention, *numbers)))
    return fitted


def run(args: argparse.Namespace) -> None:
    matches = Matches(args.engine, args.games, args.jobs, args.tiebreak)
    ratings = {skill: step.elo for skill, step in enumerate(read_steps(TABLE.read_text()), 1)}
    print("| Player | Rating | Measured Elo over the step below |\n|---|---|---|")
    for skill in range(2, args.top + 1):
        step, error = matches.lead([f"option.Skill={skill}"], [f"option.Skill={skill - 1}"])
        print(f"| `Skill` {skill} | {ratings.get(skill, '')} | {step:+.0f} ± {error:.0f} |", flush=True)
    for level, skill in LEVELS.items():
        if skill <= args.top:
            step, _ = matches.lead([f"option.Level={level}"], [f"option.Skill={skill}"])
            print(f"| `Level` {level} | {ratings[skill] + step:.0f} | |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter)
    parser.add_argument("--engine", default="ninefold", help="the engine to run")
    parser.add_argument("--games", type=int, default=1000, help="games between each two neighbours")
    parser.add_argument("--top", type=int, choices=range(2, 21), default=20, metavar="SKILL", help="the last step")
    parser.add_argument("--tiebreak", choices=("draw", "count"), default="count")
    parser.add_argument("--jobs", type=int, default=1, help="games to play at once")
    try:
        run(parser.parse_args())
    except (OSError, ValueError, subprocess.CalledProcessError) as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    main()
