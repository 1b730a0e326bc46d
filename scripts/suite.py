"""Counts an engine's wrong moves on the suite of decisions: those that throw away the result of perfect play.

Other flags go to `ninefold analyze`, as in `python scripts/suite.py --movetime 20 --search mcts`.
"""

import argparse
import json
import math
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

SUITE = Path(__file__).parents[1] / "tests/data/decisions.tsv"
HEADING = (
    "# Never train on these. Game, FEN, Tiebreak, and the moves that win, that draw and that lose, by the solver.\n"
)
VALUES = (1, 0, -1)


class Decision(NamedTuple):
    game: int
    fen: str
    tiebreak: str
    #: For each legal move, its value for the mover: 1, 0 or -1.
    values: dict[str, int]

    def row(self) -> str:
        groups = (sorted(move for move in self.values if self.values[move] == value) for value in VALUES)
        return "\t".join([str(self.game), self.fen, self.tiebreak, *(" ".join(group) or "-" for group in groups)])

    def is_wrong(self, move: str) -> bool:
        return self.values[move] < max(self.values.values())


def read(path: Path) -> list[Decision]:
    decisions = []
    for number, line in enumerate(path.read_text(encoding="utf-8-sig").splitlines(), 1):
        match line.split("\t"):
            case [game, fen, tiebreak, *groups] if game.isdecimal() and len(groups) == len(VALUES):
                values = {m: v for v, group in zip(VALUES, groups, strict=True) for m in group.split() if m != "-"}
                decisions.append(Decision(int(game), fen, tiebreak, values))
            case _ if line.strip() and not line.startswith("#"):
                raise ValueError(f"line {number} of {path} is not a position of the suite")
    return decisions


def count_wrong(engine: str, flags: Sequence[str], decisions: Sequence[Decision]) -> int:
    wrong = 0
    for tiebreak in ("draw", "count"):
        asked = [decision for decision in decisions if decision.tiebreak == tiebreak]
        command = [engine, "analyze", "--tiebreak", tiebreak, *flags]
        fens = "".join(f"{decision.fen}\n" for decision in asked)
        answers = subprocess.run(command, input=fens, check=True, stdout=subprocess.PIPE, text=True).stdout.splitlines()
        wrong += sum(d.is_wrong(json.loads(answer)["bestmove"]) for d, answer in zip(asked, answers, strict=True))
    return wrong


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("--engine", default="ninefold", help="the engine to run (default: %(default)s)")
    args, flags = parser.parse_known_args()
    try:
        decisions = read(SUITE)
        wrong = count_wrong(args.engine, flags, decisions)
    except (OSError, ValueError, subprocess.CalledProcessError) as error:
        sys.exit(f"error: {error}")
    share = wrong / len(decisions)
    margin = 1.96 * math.sqrt(share * (1 - share) / len(decisions))
    print(f"{wrong} of {len(decisions)} moves are wrong: {100 * share:.1f} ± {100 * margin:.1f}%")


if __name__ == "__main__":
    main()
