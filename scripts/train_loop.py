"""One long training run, in short generations: play fresh games, train on the latest ones, write a checkpoint.

The same command resumes it, and DIR/checkpoint is all that it needs for that. Now and then it anneals a copy of the
network into a candidate, and tests that by games. The best network so far is DIR/best.net.
"""

import argparse
import copy
import math
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import torch

import ninefold
from network import checkpoint, netfile, samples, training
from network.gate import Gate
from network.model import SHAPE, Network
from network.players import EnginePlayer, Games, GpuPlayer

#: The samples that a game gives, with a little to spare. It sizes the window.
SAMPLES_PER_GAME = 40
#: The most fresh samples on which a generation's loss is measured.
MEASURED_SAMPLES = 200_000
SECONDS_BETWEEN_COMMITS = 20 * 60


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter)
    parser.add_argument("dir", type=Path, help="where the checkpoint, the games and the candidates are kept")
    parser.add_argument("--engine", default="ninefold", help="the engine to run")
    start = parser.add_mutually_exclusive_group()
    start.add_argument("--start", type=Path, default=netfile.EMBEDDED, help="the network that a new run starts from")
    start.add_argument("--from-scratch", action="store_true", help="start a new run from random weights")
    parser.add_argument("--seed", type=int, default=0, help="a new run's seed: use another in each DIR")
    parser.add_argument("--generations", type=int, default=300, help="the generation to stop after")
    parser.add_argument("--minutes", type=float, help="start no generation after this long")
    parser.add_argument("--commit", action="store_true", help="commit the checkpoint and best.net to git now and then")
    parser.add_argument("--games", type=int, default=25_000, help="self-play games in each generation")
    parser.add_argument("--nodes", type=int, default=250, help="nodes for a move of self-play")
    parser.add_argument("--window", type=int, default=30, help="how many generations' games to train on")
    parser.add_argument("--steps", type=int, default=500, help="batches in each generation, once the window is full")
    parser.add_argument("--rate", type=float, default=0.0015, help="the learning rate")
    parser.add_argument("--candidate-every", type=int, default=30, help="generations between candidates")
    parser.add_argument("--anneal", type=int, default=10, help="anneal for this many times a generation's batches")
    parser.add_argument("--gate-games", type=int, default=4000, help="the most games in a gate; 0 for no gate")
    parser.add_argument("--gate-nodes", type=int, default=2000, help="nodes for each move of a gate")
    parser.add_argument("--jobs", type=int, default=1, help="the cores to use")
    training.add_arguments(parser)
    args = parser.parse_args()
    counts = (args.generations, args.games, args.nodes, args.window, args.steps, args.candidate_every, args.jobs)
    if min(*counts, args.batch) < 1 or min(args.anneal, args.gate_games) < 0 or not 0 < args.rate < 1:
        parser.error("counts start at 1, --anneal and --gate-games at 0, and --rate lies between 0 and 1")
    if not 0 <= args.seed < 1 << 32:
        parser.error("--seed lies between 0 and 2^32")
    return args


class Run:
    def __init__(self, args: argparse.Namespace) -> None:
        self.args, self.folder = args, Path(args.dir).resolve()
        self.checkpoint, self.best = self.folder / "checkpoint", self.folder / "best.net"
        self.candidate = self.folder / "candidate.net"
        self.folder.mkdir(parents=True, exist_ok=True)
        if not self.checkpoint.exists():
            torch.manual_seed(args.seed)
            model = Network(SHAPE) if args.from_scratch else netfile.read(args.start)
            checkpoint.write(self.checkpoint, checkpoint.Progress(args.seed), model)
        self.progress, self.average = checkpoint.read(self.checkpoint)
        if not self.best.exists() and not args.from_scratch:
            netfile.write(self.average, self.best)
        self.average.to(args.device).reset_calibration()

        self.window = training.Window(args.window * args.games * SAMPLES_PER_GAME, args.device)
        self.trainer = self.new_trainer()
        self.player = GpuPlayer(args.device) if args.device.type == "cuda" else EnginePlayer(args.engine, args.jobs)
        last = self.progress.generations
        for generation in range(max(last - args.window, 0) + 1, last + 1):
            if (path := self.games_of(generation)).exists():
                self.window.add(samples.from_selfplay(ninefold.read_selfplay(path), args.device))

    def games_of(self, generation: int) -> Path:
        return self.folder / f"{generation}.games"

    def seed_of(self, generation: int) -> int:
        return self.progress.seed << 32 | generation

    def new_trainer(self) -> training.Trainer:
        return training.Trainer(copy.deepcopy(self.average), self.window, self.args.batch, bfloat16=self.args.bfloat16)

    def steps(self, generations: int = 1) -> int:
        """The batches shrink with the window, so that one that is refilling shows no position more often."""
        return math.ceil(generations * int(self.args.steps) * len(self.window) / len(self.window.samples))

    def advance(self, generation: int) -> None:
        """Plays a generation's games while it trains on the window, and then adds them to the window."""
        games = Games(self.args.games, self.args.nodes, self.seed_of(generation), self.games_of(generation))
        torch.manual_seed(games.seed)
        with ThreadPoolExecutor(1) as pool:
            playing = pool.submit(self.player.play, self.average, games)
            if isinstance(self.player, GpuPlayer):
                # Nothing else may use the GPU while the trainer records its CUDA graph.
                playing.result()
            reading = pool.submit(ninefold.read_selfplay, games.out)
            if steps := self.steps():
                self.average = self.trainer.train([self.args.rate] * steps)
        playing.result()
        fresh = samples.from_selfplay(reading.result(), self.args.device)
        unseen = training.measure(self.average, fresh[:MEASURED_SAMPLES])
        self.window.add(fresh)

        progress = self.progress
        progress.generations = generation
        progress.positions += len(fresh)
        progress.samples += steps * self.args.batch
        checkpoint.write(self.checkpoint, progress, self.average)
        self.games_of(generation - self.args.window).unlink(missing_ok=True)
        counts = f"{progress.positions:,} positions, {progress.samples:,} samples"
        print(f"generation {generation}: {counts}; on fresh games, {unseen}", flush=True)

    def gated(self) -> Path:
        """Where this generation's candidate goes after its gate."""
        return self.folder / f"{self.progress.generations}.net"

    def try_candidate(self, *, is_last: bool) -> None:
        """Anneals a copy of the network and gates it, unless that is done."""
        if not self.args.anneal or not self.progress.generations or self.gated().exists():
            return
        trainer, steps = self.new_trainer(), self.steps(self.args.anneal)
        if steps:
            trainer.train(training.annealed(self.args.rate, steps))
        netfile.write(trainer.model, self.candidate)
        if is_last and steps:
            # Nothing else has learned much from the latest games, which may now be lost.
            self.progress.samples += steps * self.args.batch
            checkpoint.write(self.checkpoint, self.progress, trainer.model)
            self.commit()
        self.gate()

    def gate(self) -> None:
        """Keeps the candidate as the best network if it passes."""
        args = self.args
        if args.gate_games:
            gate = Gate(args.engine, args.gate_games, args.gate_nodes, args.jobs)
            passes = not self.best.exists() or gate.passes(self.candidate, self.best, self.progress.generations)
            if passes:
                netfile.replace(self.best, self.candidate.read_bytes())
                self.commit()
            print(f"{self.gated()} {'passes, and is now best.net' if passes else 'fails its gate'}", flush=True)
        self.candidate.replace(self.gated())

    def commit(self) -> None:
        if not self.args.commit:
            return
        message = f"Save the training run at {self.progress.positions:,} positions"
        files = [path for path in (self.checkpoint, self.best) if path.exists()]
        for words in (("add", "--force"), ("commit", "--quiet", "--message", message)):
            # A busy or unchanged repository must not end the run. The next commit tries again.
            subprocess.run(["git", *words, "--", *files], cwd=self.folder, check=False)


def run(args: argparse.Namespace) -> None:
    started = committed = time.monotonic()
    job = Run(args)
    # A candidate is left only by a gate that was interrupted.
    if job.candidate.exists():
        job.gate()
    while job.progress.generations < args.generations:
        if args.minutes is not None and time.monotonic() - started > 60 * args.minutes:
            break
        if job.progress.generations % args.candidate_every == 0:
            job.try_candidate(is_last=False)
        job.advance(job.progress.generations + 1)
        if time.monotonic() - committed > SECONDS_BETWEEN_COMMITS:
            job.commit()
            committed = time.monotonic()
    job.commit()
    job.try_candidate(is_last=True)


def main() -> None:
    args = parse_arguments()
    # The trainer shares the cores with self-play, and its threads would spin while they waited for one another.
    training.configure_torch(max(args.jobs // 4, 1))
    try:
        run(args)
    except (ValueError, OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"error: {error}")
    except KeyboardInterrupt:
        sys.exit("interrupted: the same command resumes the run")


if __name__ == "__main__":
    main()
