"""Spreads `ninefold match`, `selfplay`, `analyze` or `prove` over a Dask cluster, with the result of one machine.

The words after the command are ninefold's own. docs/cluster.md says how to start a cluster.
"""

import argparse
import logging
import os
import shutil
import signal
import sys
import warnings
from concurrent.futures import CancelledError
from pathlib import Path

import dask
from distributed import KilledWorker

from cluster_driver.inputs import with_file_first
from cluster_driver.jobs import ninefold
from cluster_driver.proof import prove
from cluster_driver.shards import run


def parse_arguments() -> tuple[argparse.Namespace, list[str]]:
    """This script's arguments, and the words that every shard gets."""
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("--scheduler", metavar="ADDRESS", help="a Dask scheduler (default: a cluster on this machine)")
    parser.add_argument("--cores", type=int, metavar="N", help="shards at a time on this machine (default: all cores)")
    parser.add_argument(
        "--shard-size", type=int, metavar="N", help="pairs (default: 10), games (1000) or entries (100)"
    )
    parser.add_argument("--work", type=Path, default=".ninefold-shards", metavar="DIR", help="keeps finished shards")
    parser.add_argument("command", choices=("match", "selfplay", "analyze", "prove"))
    parser.add_argument("words", nargs=argparse.REMAINDER, help="as for ninefold, but for --shard, --log and --count")
    args = parser.parse_args()
    if any(count is not None and count < 1 for count in (args.cores, args.shard_size)):
        parser.error("--cores and --shard-size start at 1")
    if args.scheduler and args.cores:
        parser.error("--cores is for a cluster on this machine: with --scheduler, each worker has its own --nthreads")
    if any(word.partition("=")[0] in ("--shard", "--log", "--count") for word in args.words):
        parser.error("--shard, --log and --count are for a run on one machine")
    if shutil.which("ninefold") is None:
        parser.error("ninefold is not on PATH: install it with `cargo install --locked --path .`")
    if {"-h", "--help"} & set(args.words):
        parser.exit(message=ninefold(args.command, "--help"))
    if args.command == "analyze":
        return argparse.Namespace(games=None, out=None, **vars(args)), with_file_first([args.command, *args.words])
    own = argparse.ArgumentParser(f"cluster.py {args.command}", "%(prog)s …", add_help=False, allow_abbrev=False)
    if args.command == "prove":
        own.add_argument("--jobs", "-j")
        own.add_argument("--hash", type=int, default=256)
        args, words = own.parse_known_args(args.words, args)
        return args, [args.command, *words]
    own.add_argument("--games", type=int, required=True)
    own.add_argument("--out", type=Path, required=args.command == "selfplay")
    args, words = own.parse_known_args(args.words, args)
    if args.games < 0:
        own.error("--games starts at 0")
    if args.out and args.out.exists() and not args.out.is_file():
        own.error("--out must be a regular file, as the driver reads it back")
    return args, [args.command, *words]


def main() -> None:
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    # Dask warns of two things that are meant here: tasks that are stopped, and files that travel with a task.
    logging.getLogger("distributed.worker.state_machine").setLevel(logging.ERROR)
    warnings.filterwarnings("ignore", "Sending large graph")
    # Dask's profiler and its pulse serve a dashboard that the local cluster lacks, and take time from the engines.
    dask.config.set({"distributed.worker.profile.enabled": False, "distributed.admin.tick.interval": "500ms"})
    try:
        args, words = parse_arguments()
        sys.exit(prove(args, words) if args.command == "prove" else run(args, words))
    except BrokenPipeError:
        # A reader that has seen enough, such as `head`, is no failure. Python would flush stdout again on its way out.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except KeyboardInterrupt:
        sys.exit("interrupted: the same command resumes")
    except (CancelledError, KilledWorker) as error:
        sys.exit(f"error: the cluster lost the work ({error}); the same command resumes")
    except (OSError, RuntimeError, ValueError) as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    main()
