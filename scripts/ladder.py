"""Measures the steps of `Skill`, by matches between neighbours, and places the levels among them.

Every player is capped by nodes, so the table is the same on every machine.
"""

import argparse
import json
import subprocess
import sys

#: Full strength has no cap of its own. This is about what it searches in 50 ms.
FULL_STRENGTH_NODES = 60_000
#: Each level, and a step that is near it.
LEVELS = {"easy": 3, "normal": 8}


def lead(args: argparse.Namespace, first: str, second: str, games: int) -> tuple[float, float]:
    """The first player's lead in Elo and its 95% error. A player is an option and its value."""
    engines = [word for name in (first, second) for word in ("--engine", f"name={name}", f"option.{name}")]
    flags = ["--games", games, "--nodes", FULL_STRENGTH_NODES, "--tiebreak", args.tiebreak, "--concurrency", args.jobs]
    command = [args.engine, "match", "--json", *engines, *map(str, flags)]
    pair = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout)["pairs"][0]
    if pair["elo"] is None or pair["elo_error"] is None:
        sys.exit(f"error: {first} against {second} gives no finite Elo: raise --games")
    return pair["elo"], pair["elo_error"]


def run(args: argparse.Namespace) -> None:
    print("| Player | Elo over the step below | Elo over `Skill` 1 |\n|---|---|---|")
    ratings = {1: 0.0}
    for skill in range(2, args.top + 1):
        step, error = lead(args, f"Skill={skill}", f"Skill={skill - 1}", args.games)
        ratings[skill] = ratings[skill - 1] + step
        print(f"| `Skill` {skill} | {step:+.0f} ± {error:.0f} | {ratings[skill]:.0f} |", flush=True)
    for level, skill in LEVELS.items():
        if skill in ratings:
            step, _ = lead(args, f"Level={level}", f"Skill={skill}", args.games)
            print(f"| `Level` {level} | | {ratings[skill] + step:.0f} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter)
    parser.add_argument("--engine", default="ninefold", help="the engine to run")
    parser.add_argument("--games", type=int, default=1000, help="games between each two neighbours")
    parser.add_argument("--top", type=int, choices=range(2, 21), default=20, metavar="SKILL", help="the last step")
    parser.add_argument("--tiebreak", choices=("draw", "count"), default="count")
    parser.add_argument("--jobs", type=int, default=1, help="games to play at once")
    try:
        run(parser.parse_args())
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    main()
