"""Trains a network on self-play files, and writes it in the engine's integer format."""

import argparse
import sys
from pathlib import Path

import torch

from network import training
from network.games import BadFileError


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", nargs="+", type=Path, help="self-play files, the newest last")
    parser.add_argument("--out", type=Path, required=True, help="the network file to write")
    parser.add_argument("--start", type=Path, help="a network file to carry on from")
    parser.add_argument("--steps", type=int, default=10_000, help="batches of 4,096 positions (default: %(default)s)")
    parser.add_argument("--rate", type=float, default=0.003, help="the first learning rate (default: %(default)s)")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--bfloat16", action="store_true", help="train in bfloat16, for CPUs that have it")
    args = parser.parse_args()
    if min(args.steps, args.threads) < 1 or args.seed < 0 or not 0 < args.rate < 1:
        parser.error("--steps and --threads start at 1, --seed at 0, and --rate lies between 0 and 1")
    if not args.out.parent.is_dir():
        parser.error(f"{args.out.parent} is not a folder")
    torch.set_num_threads(args.threads)
    try:
        training.train(
            args.games, args.start, args.out, training.Recipe(args.steps, args.rate, args.seed, args.bfloat16)
        )
    except (BadFileError, OSError) as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    main()
