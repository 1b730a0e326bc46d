"""Spreads `ninefold match`, `selfplay`, `analyze` or `prove` over a Dask cluster, with the result of one machine.

The words after the command are ninefold's own. docs/cluster.md says how to start a cluster.
"""

import argparse
import errno
import hashlib
import json
import logging
import os
import queue
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
import warnings
from collections import Counter, deque
from collections.abc import Generator, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from itertools import islice, pairwise, takewhile
from pathlib import Path
from subprocess import DEVNULL, PIPE
from typing import IO, BinaryIO, NamedTuple

import dask
from distributed import Client, Future, KilledWorker, Reschedule, Status, as_completed, get_worker
from tqdm import tqdm

#: The flags that name an input file, and what comes before the path in other words that may.
FILE_FLAGS = ("--openings", "--eval-file", "--evalfile")
FILE_PREFIX = re.compile(
    r"""--(openings|eval-?file)= | (--engine=)? (
          cmd=(?=.*[/\\])                   # a path, and not a name to look up on PATH
        | arg=(-[^=]*=)?                    # a whole argument, or the value of --flag=value
        | option\.(?![^=]*(?i:log))[^=]+=   # as for a journal's header, a log is no part of an engine
    )""",
    re.VERBOSE,
)
#: The flags of `analyze` that take no value.
SWITCHES = ("--solve", "--each-move", "--ponder", "--own-book", "--ownbook", "--show-wdl", "--showwdl")
RECORD_BYTES = 336
RETRIES = 2
#: Dask gives a shard up at its fourth lost worker, even if all were stopped in order. It is sent again this often.
RESUBMISSIONS = 25
#: The most shards that are joined at once, as each is a word of a command.
MOST_JOINED = 200
#: The most that `ninefold prove --jobs` takes.
MOST_PROOF_JOBS = 1024
SECONDS_BETWEEN_LOOKS = 0.2
#: Runs its arguments until its stdin closes, which the system sees to even when the worker is killed.
SUPERVISOR = """
import os, subprocess, sys, threading
engine = subprocess.Popen(sys.argv[1:], stdin=subprocess.DEVNULL)
threading.Thread(target=lambda: (os.read(0, 1), engine.kill()), daemon=True).start()
status = engine.wait()
sys.exit(status if status >= 0 else 128 - status)
"""


class Attachment(NamedTuple):
    """An input file, which the word at `place` names after its `prefix`."""

    place: int
    prefix: str
    #: `None` for a pipe, which only the driver can read.
    path: Path | None
    content: bytes


@dataclass(frozen=True)
class Order:
    """All that a worker needs to do any shard of a job."""

    build: str
    words: list[str]
    #: The folder that the words' paths count from.
    home: Path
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


def unpack(order: Order, scratch: Path) -> tuple[list[str], Path]:
    """The job's words on this machine, and the folder to run them in: `scratch`, unless it has the driver's files."""
    files = [(order.home / file.path, file.content) for file in order.attachments if file.path]
    is_home = order.home.is_dir() and all(path.is_file() and path.read_bytes() == content for path, content in files)
    words = list(order.words)
    for place, prefix, path, content in order.attachments:
        if path and is_home:
            continue
        if path and not path.is_absolute() and ".." not in path.parts:
            copy = scratch / path
        else:
            copy = scratch / f".input-{place}" / (path.name if path else "stdin")
            words[place] = f"{prefix}{copy}"
        copy.parent.mkdir(parents=True, exist_ok=True)
        copy.write_bytes(content)
        copy.chmod(0o700)
    return words, order.home if is_home else scratch


def run_while_wanted(words: Sequence[str], folder: Path) -> tuple[int, bytes, bytes]:
    """The engine's status, stdout and stderr. Dask cannot interrupt a task, so this one watches for its own end."""
    worker = get_worker()
    task = worker.state.tasks[worker.get_current_task()]
    command = [sys.executable, "-I", "-S", "-c", SUPERVISOR, "ninefold", *words]
    watched, held = os.pipe()
    with (
        os.fdopen(watched, "rb") as stdin,
        os.fdopen(held, "wb") as lifeline,
        # In a session of its own, a signal that stops the worker does not fail the shard.
        subprocess.Popen(command, cwd=folder, stdin=stdin, stdout=PIPE, stderr=PIPE, start_new_session=True) as engine,
        lifeline,
    ):
        while task.state != "cancelled" and worker.status not in (Status.closing, Status.closed):
            with suppress(subprocess.TimeoutExpired):
                output, messages = engine.communicate(timeout=SECONDS_BETWEEN_LOOKS)
                return engine.returncode, output, messages
    raise Reschedule


def run_shard(shard: str, order: Order) -> tuple[bytes, bytes]:
    """A shard's output, and its messages for the user."""
    worker = get_worker()
    check_build(worker.address, engine_build(), order.build)
    with tempfile.TemporaryDirectory(dir=worker.local_directory) as scratch:
        out, prints = Path(scratch, ".output"), order.words[0] == "analyze"
        words, folder = unpack(order, Path(scratch))
        words += ["--shard", shard] if prints else ["--shard", shard, "--out", str(out)]
        status, output, messages = run_while_wanted(words, folder)
        # A bad entry fails `analyze`, and its record is still an answer.
        if status != 0 and not (prints and status == 1 and output):
            cause = messages.decode(errors="replace").strip() or f"status {status}"
            raise RuntimeError(f"shard {shard} failed on {worker.address}: {cause}")
        return (output, messages) if prints else (out.read_bytes(), b"")


def run_proof_job(job: str, hash_mib: int, build: str) -> bytes:
    """The answer to a job of `ninefold prove`."""
    worker = get_worker()
    check_build(worker.address, engine_build(), build)
    status, output, messages = run_while_wanted(["prove", "--job", job, f"--hash={hash_mib}"], Path.cwd())
    if status != 0:
        raise RuntimeError(f"a job failed on {worker.address}: {messages.decode(errors='replace').strip() or status}")
    return output


# What runs here: a class for each command, which knows what is left to do and how shards join up.


def ninefold(*words: object, quiet: bool = False) -> str:
    """Runs the engine here. A failure is passed on, with the engine's own message and status."""
    command = ["ninefold", *map(str, words)]
    done = subprocess.run(command, stdin=DEVNULL, capture_output=True, encoding="utf-8", errors="replace")
    if done.returncode != 0 or not quiet:
        sys.stderr.write(done.stderr)
    if done.returncode != 0:
        sys.exit(done.returncode)
    return done.stdout


def sync(file: BinaryIO) -> None:
    """Flushes a file to its disk, where the file system can."""
    file.flush()
    try:
        os.fsync(file.fileno())
    except OSError as error:
        if error.errno not in (errno.EINVAL, errno.ENOSYS, errno.ENOTSUP):
            raise


def beside(shard: Path, ending: str) -> Path:
    return shard.with_name(f"{shard.name}.{ending}")


def checksum(shard: Path, output: bytes, messages: bytes) -> bytes:
    return hashlib.sha256(f"{shard.name} {len(output)} ".encode() + output + messages).hexdigest().encode()


def keep(shard: Path, output: bytes, messages: bytes) -> None:
    """Writes a finished shard. Its own name appears last."""
    for ending, content in {"messages": messages, "sha256": checksum(shard, output, messages), "part": output}.items():
        with beside(shard, ending).open("wb") as file:
            file.write(content)
            sync(file)
    beside(shard, "part").replace(shard)


def discard_if_damaged(shard: Path) -> None:
    """Removes a shard of an earlier run unless it is as it was written, so that it is done again."""
    if not shard.exists():
        return
    with suppress(FileNotFoundError):
        found = checksum(shard, shard.read_bytes(), beside(shard, "messages").read_bytes())
        if found == beside(shard, "sha256").read_bytes():
            return
    print(f"warning: the kept shard {shard.name} is damaged, and is done again", file=sys.stderr)
    shard.unlink()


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
        ninefold(*words, "--shard", "0..0", "--out", scratch / "this-match")
        self.join([scratch / "this-match"])
        played = {json.loads(line).get("game") for line in out.read_bytes().splitlines() if line.strip()}
        pairs = games // 2 * len(self.pairings)
        if any(isinstance(game, int) and game >= 2 * pairs for game in played):
            raise RuntimeError(f"{out} holds more games than --games, which may only grow")
        self.left = range(next((pair for pair in range(pairs) if {2 * pair, 2 * pair + 1} - played), pairs), pairs)

    def join(self, shards: Sequence[Path]) -> None:
        self.pairings = json.loads(ninefold("report", *shards, "--out", self.out, "--json", quiet=True))["pairs"]
        self.is_decided = all(pairing.get("verdict") or pairing["stopped_by_repeats"] for pairing in self.pairings)
        first = self.pairings[0]
        self.standing = ("+{wins} ={draws} -{losses}" + ", LLR {llr:.2f}" * ("llr" in first)).format(**first)

    def finish(self) -> int:
        print(ninefold("report", self.out, *self.flags), end="")
        if any(pairing["stopped_by_repeats"] for pairing in self.pairings):
            print("error: stopped early, as the games only repeat", file=sys.stderr)
            return 1
        return 0


class SelfPlay(Job):
    unit, shard_size = "games", 1000

    def __init__(self, words: list[str], games: int, out: Path) -> None:
        # Playing no games checks the call and the file, and gives a new file its header.
        ninefold(*words[:-1], "--games=0", "--out", out)
        with out.open("rb") as file:
            start = len(file.readline())
        self.left = range((out.stat().st_size - start) // RECORD_BYTES, games)
        self.out, self.end = out, start + self.left.start * RECORD_BYTES

    def join(self, shards: Sequence[Path]) -> None:
        with self.out.open("r+b") as file:
            file.seek(self.end)
            for shard in shards:
                self.end += file.write(shard.read_bytes().partition(b"\n")[2])
            sync(file)


class Analysis(Job):
    unit, shard_size = "entries", 100

    def __init__(self, words: list[str]) -> None:
        # A file of no entries still has its heading.
        self.left, self.status = range(max(int(ninefold(*words, "--count")), 1)), 0

    def join(self, shards: Sequence[Path]) -> None:
        for shard in shards:
            sys.stdout.buffer.write(shard.read_bytes())
            sys.stdout.buffer.flush()
            for line in beside(shard, "messages").read_text("utf-8", "replace").splitlines():
                tqdm.write(line, sys.stderr)
                self.status |= line.startswith("error:")

    def finish(self) -> int:
        return self.status


def with_file_first(words: list[str]) -> list[str]:
    """The words of `analyze` with its file first: the one word that is neither a flag nor a flag's value."""
    for place, (before, word) in enumerate(pairwise(words), 1):
        is_value = before == "-j" or (before.startswith("--") and "=" not in before and before not in SWITCHES)
        if not is_value and (word == "-" or not word.startswith("-")):
            return [words[0], word, *words[1:place], *words[place + 1 :]]
    return [words[0], "-", *words[1:]]


def attachments(words: list[str]) -> Iterator[Attachment]:
    """The input files that the words name. The engine reports any that is missing."""
    for place, (before, word) in enumerate(pairwise(words), 1):
        prefix = found[0] if (found := FILE_PREFIX.match(word)) else ""
        path = Path(word.removeprefix(prefix))
        is_input = before in FILE_FLAGS or prefix[:-1] in FILE_FLAGS or (before, place) == ("analyze", 1)
        if is_input and str(path) == "-":
            yield Attachment(place, prefix, None, sys.stdin.buffer.read())
        elif is_input and (path.is_fifo() or path.is_relative_to("/dev")):
            yield Attachment(place, prefix, None, path.read_bytes())
        elif (is_input or (prefix and path.suffix != ".log")) and path.is_file():
            yield Attachment(place, prefix, path, path.read_bytes())


def shards_of(items: range, size: int) -> dict[str, int]:
    """Each shard's name and length. They end on multiples of `size`, so that a later run asks for the same ones."""
    edges = sorted({items.start, items.stop, *range(-(-items.start // size) * size, items.stop, size)}) if items else []
    return {f"{start}..{end}": end - start for start, end in pairwise(edges)}


@contextmanager
def connect(args: argparse.Namespace, wanted_build: str) -> Generator[Client, None, None]:
    """A cluster that has a worker, and this build on each."""
    local = {"processes": False, "threads_per_worker": args.cores, "host": "tcp://127.0.0.1", "dashboard_address": None}
    with Client(args.scheduler) if args.scheduler else Client(n_workers=1, **local) as client:
        if not client.nthreads():
            tqdm.write("waiting for a worker to join the cluster", sys.stderr)
            client.wait_for_workers(1)
        for worker, build in client.run(engine_build).items():
            check_build(worker, build, wanted_build)
        yield client


def prove(args: argparse.Namespace, words: list[str]) -> int:
    """Runs `ninefold prove` here, which keeps the tree of jobs and the folder, and has the cluster do its jobs."""
    build = engine_build()
    with connect(args, build) as client:
        jobs = args.jobs or str(min(MOST_PROOF_JOBS, sum(client.nthreads().values())))
        command = ["ninefold", *words, "--delegate", "--jobs", jobs]
        answers: queue.SimpleQueue[tuple[str, Future[bytes]] | None] = queue.SimpleQueue()
        running: set[Future[bytes]] = set()
        failures: list[Exception] = []

        def submit(job: str) -> None:
            future = client.submit(run_proof_job, job, args.hash, build, retries=RETRIES, pure=False)
            running.add(future)
            future.add_done_callback(lambda done: answers.put((job, done)))

        def pass_on_answers(stdin: IO[bytes]) -> None:
            losses = Counter[str]()
            with suppress(BrokenPipeError), stdin:
                for job, future in iter(answers.get, None):
                    running.discard(future)
                    try:
                        answer = future.result()
                    except Exception as error:
                        losses[job] += 1
                        if not isinstance(error, KilledWorker) or losses[job] > RESUBMISSIONS:
                            failures.append(error)
                            return
                        submit(job)
                    else:
                        stdin.write(answer)
                        stdin.flush()

        with subprocess.Popen(command, stdin=PIPE, stdout=PIPE) as engine:
            threading.Thread(target=pass_on_answers, args=[engine.stdin], daemon=True).start()
            try:
                for line in engine.stdout or ():
                    if line.startswith(b'{"job":'):
                        submit(json.dumps(json.loads(line)["job"]))
                    else:
                        sys.stdout.buffer.write(line)
            finally:
                answers.put(None)
        if engine.returncode != 0 and failures:
            raise failures[0]
        return engine.returncode


def gather(args: argparse.Namespace, order: Order, shards: list[str], folder: Path) -> Generator[str, None, None]:
    """Has the cluster do the shards, and names each once it is in `folder`."""
    with connect(args, order.build) as client:
        # As a task's result, the order goes to each worker once, and survives the loss of any.
        shared = client.submit(lambda: order, pure=False)
        submit = partial(client.map, run_shard, order=shared, retries=RETRIES, pure=False)
        names = dict(zip(submit(shards), shards, strict=True))
        pending, losses = as_completed(names), Counter[str]()
        for future in pending:
            if isinstance(future.exception(), KilledWorker) and losses[names[future]] < RESUBMISSIONS:
                losses[names[future]] += 1
                [again] = submit([names[future]])
                names[again] = names[future]
                pending.add(again)
                continue
            output, messages = future.result()
            future.release()
            keep(folder / names[future], output, messages)
            yield names[future]


def work(args: argparse.Namespace, job: Job, order: Order, folder: Path) -> None:
    """Joins the shards in order as they come, until none is left or the job is decided."""
    sizes = shards_of(job.left, args.shard_size or job.shard_size)
    for name in sizes:
        discard_if_damaged(folder / name)
    missing = [shard for shard in sizes if not (folder / shard).exists()]
    waiting = deque(folder / shard for shard in sizes)
    done = job.left.stop - sum(sizes[shard] for shard in missing)
    with (
        tqdm(total=job.left.stop, initial=done, unit=f" {job.unit}", disable=None, leave=False, smoothing=0) as bar,
        closing(gather(args, order, missing, folder)) as arrivals,
    ):
        while waiting and not job.is_decided:
            ready = list(islice(takewhile(Path.exists, waiting), MOST_JOINED))
            if not ready:
                bar.update(sizes[next(arrivals)])
                continue
            try:
                job.join([waiting.popleft() for _ in ready])
            except SystemExit:
                # Kept, a shard that the engine refuses would fail every later run too.
                for shard in ready:
                    shard.unlink()
                raise
            bar.set_postfix_str(job.standing)


def begin(args: argparse.Namespace, order: Order, folder: Path) -> Job:
    with tempfile.TemporaryDirectory() as scratch:
        words = unpack(order, Path(scratch))[0]
        if args.command == "match":
            return Match(words, args.games, args.out or folder / "journal", Path(scratch))
        return SelfPlay(words, args.games, args.out) if args.command == "selfplay" else Analysis(words)


def run(args: argparse.Namespace, words: list[str]) -> int:
    if args.command == "prove":
        return prove(args, words)
    # The count comes last and is no part of the job's name, as it may grow.
    count = [] if args.games is None else [f"--games={args.games}"]
    order = Order(engine_build(), words + count, Path.cwd(), list(attachments(words)))
    contents = [hashlib.sha256(file.content).hexdigest() for file in order.attachments]
    folder: Path = args.work / hashlib.sha256(repr((order.build, words, contents, args.out)).encode()).hexdigest()[:16]
    folder.mkdir(parents=True, exist_ok=True)
    try:
        job = begin(args, order, folder)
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
