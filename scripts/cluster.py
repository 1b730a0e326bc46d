"""Spreads `ninefold match`, `selfplay` or `analyze` over a Dask cluster, with the result of a run on one machine.

The words after the command are ninefold's own. docs/cluster.md says how to start a cluster.
"""

import argparse
import hashlib
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections import deque
from collections.abc import Generator, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import closing, suppress
from dataclasses import dataclass
from itertools import islice, pairwise, takewhile
from pathlib import Path
from typing import NamedTuple

from distributed import Client, KilledWorker, Status, as_completed, get_worker
from tqdm import tqdm

#: What comes before the path in a word that may name an input file, and the flags whose next word does.
FILE_PREFIX = re.compile(r"cmd=(?=.*[/\\])|arg=(-[^=]*=)?|option\.(?![^=]*(?i:log))[^=]+=|--(openings|eval-?file)=")
FILE_FLAGS = ("--openings", "--eval-file", "--evalfile")
RECORD_BYTES = 336
RETRIES = 2
#: The most shards that are joined at once, as each is a word of a command.
MOST_JOINED = 200
SECONDS_BETWEEN_LOOKS = 0.2


class Attachment(NamedTuple):
    """An input file, which the word at `place` names after its `prefix`."""

    place: int
    prefix: str
    path: Path
    content: bytes


@dataclass(frozen=True)
class Order:
    """All that a worker needs to do any shard of a job."""

    build: str
    words: list[str]
    attachments: list[Attachment]


# What runs on the workers. Dask sends these functions along, so a worker needs only ninefold.


def engine_build() -> str:
    path = shutil.which("ninefold")
    if path is None:
        return "no ninefold on its PATH"
    version = subprocess.run([path, "--version"], capture_output=True, text=True).stdout.strip()
    return f"{version} (build {hashlib.sha256(Path(path).read_bytes()).hexdigest()[:16]})"


def check_build(worker: str, found: str, wanted: str) -> None:
    if found != wanted:
        raise RuntimeError(f"worker {worker} has {found}, and this machine has {wanted}: copy one binary to all")


def local_words(order: Order, folder: Path) -> list[str]:
    """The job's words on this machine. A file that is not here already is written into `folder`."""
    words = list(order.words)
    for place, prefix, path, content in order.attachments:
        if not path.is_file() or path.read_bytes() != content:
            path = folder / str(place) / path.name
            path.parent.mkdir()
            path.write_bytes(content)
            path.chmod(0o700)
        words[place] = f"{prefix}{path}"
    return words


def run_while_wanted(words: Sequence[str]) -> tuple[int, bytes, bytes]:
    """The engine's status, stdout and stderr. Dask cannot interrupt a task, so this one watches for its own end."""
    worker, pipe = get_worker(), subprocess.PIPE
    task = worker.state.tasks[worker.get_current_task()]
    with subprocess.Popen(["ninefold", *words], stdin=subprocess.DEVNULL, stdout=pipe, stderr=pipe) as engine:
        while task.state != "cancelled" and worker.status not in (Status.closing, Status.closed):
            with suppress(subprocess.TimeoutExpired):
                output, messages = engine.communicate(timeout=SECONDS_BETWEEN_LOOKS)
                return engine.returncode, output, messages
        engine.kill()
    raise RuntimeError("the shard is no longer wanted")


def run_shard(shard: str, order: Order) -> tuple[bytes, bytes]:
    """A shard's output, and its messages for the user."""
    worker = get_worker()
    check_build(worker.address, engine_build(), order.build)
    with tempfile.TemporaryDirectory(dir=worker.local_directory) as folder:
        out, prints = Path(folder, "out"), order.words[0] == "analyze"
        words = [*local_words(order, Path(folder)), "--shard", shard, *([] if prints else ["--out", str(out)])]
        status, output, messages = run_while_wanted(words)
        # A bad entry fails `analyze`, and its record is still an answer.
        if status != 0 and not (prints and status == 1 and output):
            cause = messages.decode(errors="replace").strip() or f"status {status}"
            raise RuntimeError(f"shard {shard} failed on {worker.address}: {cause}")
        return (output, messages) if prints else (out.read_bytes(), b"")


# What runs here: a class for each command, which knows what is left to do and how shards join up.


def ninefold(*words: object, quiet: bool = False) -> str:
    """Runs the engine here. A failure is passed on, with the engine's own message and status."""
    command = ["ninefold", *map(str, words)]
    done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, encoding="utf-8", errors="replace")
    if done.returncode != 0 or not quiet:
        sys.stderr.write(done.stderr)
    if done.returncode != 0:
        sys.exit(done.returncode)
    return done.stdout


class Job:
    unit: str
    #: The items in a shard, unless the user says.
    shard_size: int
    #: The items that no earlier run has joined to the result.
    left: range
    is_decided = False
    standing = ""

    def join(self, shards: Sequence[Path]) -> None:
        """Adds the next shards to the result."""
        raise NotImplementedError

    def finish(self) -> int:
        """Says what is left to say, and gives the exit status."""
        return 0


class Match(Job):
    unit, shard_size = "pairs", 10

    def __init__(self, words: list[str], games: int, out: Path, scratch: Path) -> None:
        self.out, self.flags = out, ["--json"] if "--json" in words else []
        # An empty shard checks the call, and brings the journal its header.
        ninefold(*words, "--shard", "0..0", "--out", scratch / "empty")
        self.join([scratch / "empty"])
        played = {json.loads(line).get("game") for line in out.read_bytes().splitlines() if line.strip()}
        pairs = games // 2 * len(self.pairings)
        self.left = range(next((pair for pair in range(pairs) if {2 * pair, 2 * pair + 1} - played), pairs), pairs)

    def join(self, shards: Sequence[Path]) -> None:
        self.pairings = json.loads(ninefold("report", *shards, "--out", self.out, "--json", quiet=True))["pairs"]
        self.is_decided = all(pairing.get("verdict") for pairing in self.pairings)
        first = self.pairings[0]
        self.standing = ("+{wins} ={draws} -{losses}" + ", LLR {llr:.2f}" * ("llr" in first)).format(**first)

    def finish(self) -> int:
        print(ninefold("report", self.out, *self.flags), end="")
        return 0


class SelfPlay(Job):
    unit, shard_size = "games", 1000

    def __init__(self, words: list[str], games: int, out: Path) -> None:
        # Playing no games checks the call and the file, and gives a new file its header.
        ninefold(*(word for word in words if word != f"--games={games}"), f"--games={min(games, 0)}", "--out", out)
        with out.open("rb") as file:
            start = len(file.readline())
        self.left = range((out.stat().st_size - start) // RECORD_BYTES, games)
        self.out, self.end = out, start + self.left.start * RECORD_BYTES

    def join(self, shards: Sequence[Path]) -> None:
        with self.out.open("r+b") as file:
            file.seek(self.end)
            for shard in shards:
                self.end += file.write(shard.read_bytes().partition(b"\n")[2])


class Analysis(Job):
    unit, shard_size = "entries", 100

    def __init__(self, words: list[str]) -> None:
        # A file of no entries still has its heading.
        self.left, self.status = range(max(int(ninefold(*words, "--count")), 1)), 0

    def join(self, shards: Sequence[Path]) -> None:
        for shard in shards:
            sys.stdout.buffer.write(shard.read_bytes())
            sys.stdout.buffer.flush()
            for line in shard.with_name(f"{shard.name}.messages").read_text("utf-8", "replace").splitlines():
                tqdm.write(line, sys.stderr)
                self.status |= line.startswith("error:")

    def finish(self) -> int:
        return self.status


def with_file_first(words: list[str]) -> list[str]:
    """The words of `analyze` with its file first: the one word that is neither a flag nor a flag's value."""
    takes_value = re.compile(r"-j|--(?!solve$|each-move$)[^=]+").fullmatch
    for place, word in enumerate(words[1:], 1):
        if (word == "-" or not word.startswith("-")) and not takes_value(words[place - 1]):
            return [words[0], word, *words[1:place], *words[place + 1 :]]
    return [words[0], "-", *words[1:]]


def attachments(words: list[str]) -> Iterator[Attachment]:
    """The input files that the words name."""
    for place, word in enumerate(words[1:], 1):
        prefix = found[0] if (found := FILE_PREFIX.match(word)) else ""
        path = Path(word.removeprefix(prefix))
        if words[place - 1] in FILE_FLAGS or prefix.startswith("--") or (words[0], place) == ("analyze", 1):
            content = sys.stdin.buffer.read() if str(path) == "-" else path.read_bytes()
            yield Attachment(place, prefix, path.absolute(), content)
        # As for a journal's header, a log or an empty file is no part of an engine.
        elif prefix and path.suffix != ".log" and os.path.isfile(path) and path.stat().st_size > 0:  # noqa: PTH113
            yield Attachment(place, prefix, path.absolute(), path.read_bytes())


def shards_of(items: range, size: int) -> dict[str, int]:
    """Each shard's name and length. They end on multiples of `size`, so that a later run asks for the same ones."""
    edges = sorted({items.start, items.stop, *range(-(-items.start // size) * size, items.stop, size)}) if items else []
    return {f"{start}..{end}": end - start for start, end in pairwise(edges)}


def gather(args: argparse.Namespace, order: Order, shards: list[str], folder: Path) -> Generator[str, None, None]:
    """Has the cluster do the shards, and names each once it is in `folder`."""
    local = {"processes": False, "threads_per_worker": args.cores, "host": "tcp://127.0.0.1", "dashboard_address": None}
    with Client(args.scheduler) if args.scheduler else Client(n_workers=1, **local) as client:
        if not client.nthreads():
            tqdm.write("waiting for a worker to join the cluster", sys.stderr)
            client.wait_for_workers(1)
        for worker, build in client.run(engine_build).items():
            check_build(worker, build, order.build)
        # As a task's result, the order goes to each worker once, and survives the loss of any.
        shared = client.submit(lambda: order, pure=False)
        futures = client.map(run_shard, shards, order=shared, retries=RETRIES, pure=False)
        names = dict(zip(futures, shards, strict=True))
        for future, (output, messages) in as_completed(futures, with_results=True):
            future.release()
            (folder / f"{names[future]}.messages").write_bytes(messages)
            (folder / "part").write_bytes(output)
            (folder / "part").replace(folder / names[future])
            yield names[future]


def work(args: argparse.Namespace, job: Job, order: Order, folder: Path) -> None:
    """Joins the shards in order as they come, until none is left or the job is decided."""
    sizes = shards_of(job.left, args.shard_size or job.shard_size)
    missing = [shard for shard in sizes if not (folder / shard).exists()]
    waiting, done = deque(folder / shard for shard in sizes), job.left.stop - sum(map(sizes.__getitem__, missing))
    with (
        tqdm(total=job.left.stop, initial=done, unit=f" {job.unit}", disable=None, leave=False, smoothing=0) as bar,
        closing(gather(args, order, missing, folder)) as arrivals,
    ):
        while waiting and not job.is_decided:
            ready = list(islice(takewhile(Path.exists, waiting), MOST_JOINED))
            if not ready:
                bar.update(sizes[next(arrivals)])
                continue
            job.join([waiting.popleft() for _ in ready])
            bar.set_postfix_str(job.standing)


def run(args: argparse.Namespace, words: list[str]) -> int:
    order = Order(engine_build(), words, list(attachments(words)))
    contents = [hashlib.sha256(file.content).hexdigest() for file in order.attachments]
    folder: Path = args.work / hashlib.sha256(repr((order.build, words, contents, args.out)).encode()).hexdigest()[:16]
    folder.mkdir(parents=True, exist_ok=True)
    try:
        with tempfile.TemporaryDirectory() as scratch:
            here, job = local_words(order, Path(scratch)), Job()
            if args.command == "match":
                job = Match(here, args.games, args.out or folder / "journal", Path(scratch))
            else:
                job = SelfPlay(here, args.games, args.out) if args.command == "selfplay" else Analysis(here)
        work(args, job, order, folder)
        status = job.finish()
        shutil.rmtree(folder)
        return status
    finally:
        for empty in (folder, args.work):
            with suppress(OSError):
                empty.rmdir()


def parse_arguments() -> tuple[argparse.Namespace, list[str]]:
    """This script's arguments, and the words that every shard gets."""
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("--scheduler", metavar="ADDRESS", help="a Dask scheduler (default: a cluster on this machine)")
    parser.add_argument("--cores", type=int, metavar="N", help="shards at a time on this machine (default: all cores)")
    parser.add_argument(
        "--shard-size", type=int, metavar="N", help="pairs (default: 10), games (1000) or entries (100)"
    )
    parser.add_argument("--work", type=Path, default=".ninefold-shards", metavar="DIR", help="keeps finished shards")
    parser.add_argument("command", choices=("match", "selfplay", "analyze"))
    parser.add_argument("words", nargs=argparse.REMAINDER, help="as for ninefold, but for --shard and --log")
    args = parser.parse_args()
    if any(count is not None and count < 1 for count in (args.cores, args.shard_size)):
        parser.error("--cores and --shard-size start at 1")
    if args.scheduler and args.cores:
        parser.error("--cores is for a cluster on this machine: with --scheduler, each worker has its own --nthreads")
    if any(word.partition("=")[0] in ("--shard", "--log", "--count") for word in args.words):
        parser.error("--shard, --log and --count are for a run on one machine")
    if shutil.which("ninefold") is None:
        parser.error("ninefold is not on PATH: install it with `cargo install --path .`")
    if {"-h", "--help"} & set(args.words):
        parser.exit(message=ninefold(args.command, "--help"))
    if args.command == "analyze":
        return argparse.Namespace(out=None, **vars(args)), with_file_first([args.command, *args.words])
    own = argparse.ArgumentParser(f"cluster.py {args.command}", "%(prog)s …", add_help=False, allow_abbrev=False)
    own.add_argument("--games", type=int, required=True)
    own.add_argument("--out", type=Path, required=args.command == "selfplay")
    args, words = own.parse_known_args(args.words, args)
    return args, [args.command, *words, f"--games={args.games}"]


def main() -> None:
    try:
        sys.exit(run(*parse_arguments()))
    except BrokenPipeError:
        # A reader that has seen enough, such as `head`, is no failure. Python would flush stdout again on its way out.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except KeyboardInterrupt:
        sys.exit("interrupted: the same command carries on")
    except (CancelledError, KilledWorker) as error:
        sys.exit(f"error: the cluster lost the work ({error}); the same command carries on")
    except (OSError, RuntimeError, ValueError) as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    main()
