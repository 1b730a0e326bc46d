"""Improves the network, a generation at a time: generate games, train, quantise, and gate by a match.

Every step resumes, so after an interruption the same command carries on. The best network so far is DIR/best.net.
"""

import argparse
import json
import shutil
import subprocess
import sys
from pathlib import Path

import torch

from network import training
from network.games import BadFileError

#: The bounds of a gate's SPRT, in normalised Elo.
GATE_BOUNDS = "0,15"
ROOT = Path(__file__).resolve().parent.parent


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter)
    parser.add_argument("dir", type=Path, help="where the games, networks and journals are kept")
    parser.add_argument("--engine", default="ninefold", help="the engine to run")
    start = parser.add_mutually_exclusive_group()
    start.add_argument("--start", type=Path, default=ROOT / "src/eval/nnue/default.net", help="the first network")
    start.add_argument("--from-scratch", action="store_true", help="start from the hand-written evaluation")
    parser.add_argument("--generations", type=int, default=1, help="the generation to stop after")
    parser.add_argument("--games", type=int, default=100_000, help="self-play games in each generation")
    parser.add_argument("--nodes", type=int, default=1000, help="nodes for each move of self-play")
    parser.add_argument("--window", type=int, default=3, help="how many generations' games to train on")
    parser.add_argument("--steps", type=int, default=20_000, help="training batches in each generation")
    parser.add_argument("--rate", type=float, default=0.003, help="the first learning rate of each generation")
    parser.add_argument("--gate-games", type=int, default=4000, help="the most games in a gate")
    parser.add_argument("--gate-nodes", type=int, default=2000, help="nodes for each move of a gate")
    parser.add_argument("--seed", type=int, default=0, help="use a new one in each DIR")
    parser.add_argument("--jobs", type=int, default=1, help="the cores to use")
    parser.add_argument("--bfloat16", action="store_true", help="train in bfloat16, for CPUs that have it")
    args = parser.parse_args()
    if min(args.generations, args.window, args.steps, args.jobs) < 1 or args.seed < 0 or not 0 < args.rate < 1:
        parser.error("counts start at 1 and --seed at 0, and --rate lies between 0 and 1")
    return args


def run_engine(args: argparse.Namespace, *words: object) -> str:
    return subprocess.run([args.engine, *map(str, words)], check=True, stdout=subprocess.PIPE, text=True).stdout


def generate(args: argparse.Namespace, best: Path | None, out: Path, seed: int) -> None:
    player = ("--eval-file", best) if best else ("--level", "normal")
    limits = ("--games", args.games, "--nodes", args.nodes)
    run_engine(args, "selfplay", *player, *limits, "--seed", seed, "--jobs", args.jobs, "--out", out)


def passes_gate(args: argparse.Namespace, candidate: Path, best: Path, seed: int) -> bool:
    """Whether the candidate is stronger under one tiebreak at least, and scores half or more under the other."""
    results = []
    for tiebreak in ("count", "draw"):
        printed = run_engine(
            args,
            *("match", "--json", "--tiebreak", tiebreak, "--sprt", GATE_BOUNDS, "--seed", seed),
            *("--engine", "name=candidate", f"option.EvalFile={candidate}"),
            *("--engine", "name=best", f"option.EvalFile={best}"),
            *("--games", args.gate_games, "--nodes", args.gate_nodes, "--concurrency", args.jobs),
            *("--out", candidate.with_suffix(f".{tiebreak}.jsonl")),
        )
        result = json.loads(printed)["pairs"][0]
        score = f"+{result['wins']} ={result['draws']} -{result['losses']}"
        print(f"{candidate.name}, {tiebreak} rule: {score}, LLR {result['llr']:.2f}", file=sys.stderr)
        results.append(result)
    return any(r["verdict"] == "H1" for r in results) and all(r["wins"] >= r["losses"] for r in results)


def run(args: argparse.Namespace) -> None:
    folder: Path = args.dir.resolve()
    folder.mkdir(parents=True, exist_ok=True)
    # A copy, so that installing a better network over the original does not change an unfinished run.
    best = None if args.from_scratch else folder / "0.net"
    if best and not best.exists():
        shutil.copyfile(args.start, best)
    for generation in range(1, args.generations + 1):
        seed = args.seed * 1000 + generation
        candidate = folder / f"{generation}.net"
        if not candidate.exists():
            files = [folder / f"{number}.games" for number in range(1, generation + 1)]
            generate(args, best, files[-1], seed)
            training.train(
                files[-args.window :], best, candidate, training.Recipe(args.steps, args.rate, seed, args.bfloat16)
            )
        if best is None or passes_gate(args, candidate, best, seed):
            best = candidate
        shutil.copyfile(best, folder / "best.net")
        print(f"generation {generation}: the best network is {best}")


def main() -> None:
    args = parse_arguments()
    torch.set_num_threads(args.jobs)
    try:
        run(args)
    except (BadFileError, OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    main()
