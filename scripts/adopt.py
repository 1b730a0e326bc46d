"""Makes a network the embedded one: calibrates it, embeds it and renews the pinned results.

With --all it also refits the ladder, so that each `Skill` keeps its strength, and trains the solver's cost model again,
which it keeps only if solves get shorter. The embedded network may be given too, and keeps its calibration. After an
interruption the same command resumes. It commits nothing.
"""

import argparse
import json
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

import torch

import calibrate
import ladder
from network import netfile
from ugi import EngineError

ROOT = Path(__file__).resolve().parent.parent
COST_MODEL = ROOT / "src/search/solve/cost"
#: How a source file records the network that its numbers are for.
FITTED = re.compile(r"(?<=Fitted for network )[0-9a-f]{8}")


def run(*words: object, folder: Path = ROOT, **environment: str) -> str:
    command, env = list(map(str, words)), os.environ | environment
    return subprocess.run(command, cwd=folder, env=env, check=True, stdout=subprocess.PIPE, text=True).stdout


def build(folder: Path = ROOT) -> str:
    """Builds the engine of a checkout, and gives its path."""
    printed = run("cargo", "build", "--profile", "quick", "--bin", "ninefold", "--message-format=json", folder=folder)
    return str(next(filter(None, (json.loads(line).get("executable") for line in printed.splitlines()))))


def embedded_id() -> str:
    return netfile.identity(netfile.EMBEDDED.read_bytes())


def mark_as_fitted(path: Path, source: str) -> None:
    netfile.replace(path, FITTED.sub(embedded_id(), source).encode())


class Adoption:
    """The steps of adopting one network. Each keeps its work in `folder`, until all are done."""

    def __init__(self, args: argparse.Namespace) -> None:
        self.args = args
        # Reading it refuses a damaged file before any work is done.
        netfile.read(args.net)
        self.id = netfile.identity(args.net.read_bytes())
        self.folder = ROOT / "runs/adopt" / self.id
        self.folder.mkdir(parents=True, exist_ok=True)

    def once(self, name: str, make: Callable[[], bytes]) -> bytes:
        """What `make` gives, or gave in an earlier run."""
        path = self.folder / name
        if not path.exists():
            print(f"== {name}", file=sys.stderr, flush=True)
            netfile.replace(path, make())
        return path.read_bytes()

    def calibrated(self) -> bytes:
        games = calibrate.Games(build(), self.args.net, self.args.games, self.args.jobs, self.folder, self.args.nodes)
        return netfile.to_bytes(calibrate.fitted(games, self.args.long_games))

    def reference(self) -> str:
        """The engine that the ladder's numbers were last fitted for."""
        if self.args.reference:
            return str(self.args.reference.resolve())
        checkout = self.folder / "reference"
        commit = run("git", "log", "-1", "--format=%H", "-G", "Fitted for network", "--", ladder.TABLE).strip()
        run("git", "archive", "--output", checkout.with_suffix(".tar"), commit)
        shutil.unpack_archive(checkout.with_suffix(".tar"), checkout, filter="data")
        # A copy, as both builds may share a target folder.
        return str(shutil.copy(build(checkout), self.folder / "reference-engine"))

    def refitted_ladder(self) -> bytes:
        reference, source = self.reference(), ladder.TABLE.read_text()
        matches, steps = ladder.Matches(build(), self.args.ladder_games, self.args.jobs), ladder.read_steps(source)

        def gain(skill: int) -> float:
            player = [f"option.Skill={skill}"]
            name = f"skill-{skill}-{matches.games}"
            elo = self.once(name, lambda: b"%f" % matches.lead(player, [f"cmd={reference}", *player])[0])
            print(f"Skill {skill} has gained {float(elo):+.0f} Elo", file=sys.stderr)
            return float(elo)

        gains = [gain(skill) for skill in range(1, len(steps) + 1)]
        return ladder.with_steps(source, ladder.refit(steps, gains)).encode()

    def better_cost_model(self) -> bytes:
        """The weights of a new cost model, or nothing if it is no better than the embedded one."""
        weights = self.folder / "new-weights.bin"
        weights.unlink(missing_ok=True)
        example = ("--features", "cost-training", "--example", "train_cost_model")
        printed = run("cargo", "run", "--profile", "quick", *example, "--", weights)
        print(printed, end="", file=sys.stderr)
        highest_ratio = float(printed.split()[-1].rstrip(")"))
        return weights.read_bytes() if highest_ratio < 1 else b""

    def run(self) -> None:
        args = self.args
        # Another calibration would change the embedded network's id, which the books record.
        if self.id != embedded_id():
            name = f"calibrated-{args.games}-{args.long_games}-{args.nodes}.net"
            netfile.replace(netfile.EMBEDDED, self.once(name, self.calibrated))
        if args.all:
            mark_as_fitted(ladder.TABLE, self.once(f"ladder-{args.ladder_games}.rs", self.refitted_ladder).decode())
            if weights := self.once("cost-model.bin", self.better_cost_model):
                netfile.replace(COST_MODEL / "weights.bin", weights)
                mark_as_fitted(COST_MODEL / "model.rs", (COST_MODEL / "model.rs").read_text())
        run("cargo", "test", "--test", "cli", "reproducibility::pins", NINEFOLD_REPIN="1")
        shutil.rmtree(self.folder)

        signature = re.findall(r"\tbench\t(\d+)", (ROOT / "tests/data/pins.tsv").read_text())[0]
        print(f"Network {embedded_id()} is embedded, and the bench signature is {signature}.")
        for name, path in (("The ladder", ladder.TABLE), ("The solver's cost model", COST_MODEL / "model.rs")):
            print(f"{name} is fitted for network {FITTED.findall(path.read_text())[0]}.")
        for book in sorted((ROOT / "src/book").glob("*.book")):
            print(f"{book.name} is built with network {book.read_bytes().split()[3].decode()}.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter)
    parser.add_argument("net", type=Path, help="the network file")
    parser.add_argument("--all", action="store_true", help="refit the ladder and the solver's cost model too")
    parser.add_argument("--games", type=int, default=1200, help="calibration games for each tiebreak")
    parser.add_argument("--nodes", type=int, default=calibrate.NODES, help="nodes for a move in most of those")
    parser.add_argument("--long-games", type=int, metavar="N", help=calibrate.LONG_GAMES_HELP)
    parser.add_argument("--ladder-games", type=int, default=1000, help="games for each step of the ladder")
    parser.add_argument("--reference", type=Path, help="an engine whose steps to keep; otherwise one is built from git")
    parser.add_argument("--jobs", type=int, default=os.cpu_count(), help="the cores to use")
    args = parser.parse_args()
    if any(n is not None and n < 1 for n in (args.games, args.long_games, args.nodes, args.ladder_games, args.jobs)):
        parser.error("--games, --long-games, --nodes, --ladder-games and --jobs start at 1")
    # On a busy machine PyTorch's threads spin while they wait for one another.
    torch.set_num_threads(1)
    try:
        Adoption(args).run()
    except (ValueError, OSError, subprocess.CalledProcessError, EngineError) as error:
        sys.exit(f"error: {error}")
    except KeyboardInterrupt:
        sys.exit("interrupted: the same command resumes")


if __name__ == "__main__":
    main()
