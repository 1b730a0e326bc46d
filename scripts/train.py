"""Trains a network on self-play files, and writes it in the engine's integer format."""

import argparse
import sys
from pathlib import Path

import torch

import ninefold
from network import netfile, samples, training
from network.model import SHAPE, Network

STEPS_PER_REPORT = 1000
#: The last file's first positions, at most this many and a tenth of it, are kept out of training to measure on.
HELD_OUT = 100_000


def run(args: argparse.Namespace) -> None:
    torch.manual_seed(args.seed)
    model = netfile.read(args.start) if args.start else Network(SHAPE)
    model.reset_calibration()
    *earlier, last = (samples.from_selfplay(ninefold.read_selfplay(path), args.device) for path in args.games)
    if len(last) < 10:
        raise ValueError(f"{args.games[-1]} holds fewer than 10 positions")
    held_out, last = last.tensor_split([min(HELD_OUT, len(last) // 10)])
    window = training.Window(sum(len(part) for part in (*earlier, last)), args.device)
    for part in (*earlier, last):
        window.add(part)
    print(f"{len(window)} positions", file=sys.stderr)

    trainer = training.Trainer(model, window, args.batch, bfloat16=args.bfloat16)
    rates = training.annealed(args.rate, args.steps)
    for start in range(0, args.steps, STEPS_PER_REPORT):
        trainer.train(rates[start : start + STEPS_PER_REPORT])
        print(f"step {trainer.steps} of {args.steps}: {training.measure(model, held_out)}", file=sys.stderr)
    netfile.write(model, args.out)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", nargs="+", type=Path, help="self-play files, the newest last")
    parser.add_argument("--out", type=Path, required=True, help="the network file to write")
    parser.add_argument("--start", type=Path, help="a network file to start from (default: random weights)")
    parser.add_argument("--steps", type=int, default=10_000, help="batches (default: %(default)s)")
    parser.add_argument("--rate", type=float, default=0.003, help="the first learning rate (default: %(default)s)")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--threads", type=int, default=1)
    training.add_arguments(parser)
    args = parser.parse_args()
    if min(args.steps, args.threads, args.batch) < 1 or args.seed < 0 or not 0 < args.rate < 1:
        parser.error("--steps, --batch and --threads start at 1, --seed at 0, and --rate lies between 0 and 1")
    if not args.out.parent.is_dir():
        parser.error(f"{args.out.parent} is not a folder")
    training.configure_torch(args.threads)
    try:
        run(args)
    except (ValueError, OSError) as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    main()
