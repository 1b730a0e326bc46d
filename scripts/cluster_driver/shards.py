"""Cuts a job into shards, has the cluster do them, and joins them in order."""

import argparse
import hashlib
import shutil
import tempfile
from collections import Counter, deque
from collections.abc import Generator
from contextlib import closing, suppress
from functools import partial
from itertools import islice, pairwise, takewhile
from pathlib import Path

from distributed import KilledWorker, as_completed
from tqdm import tqdm

from .connection import RESUBMISSIONS, RETRIES, by_value, connect
from .inputs import attachments
from .jobs import Analysis, Job, Match, SelfPlay
from .store import discard_if_damaged, keep
from .worker import Order, engine_build, run_shard, unpack

#: The most shards that are joined at once, as each is a word of a command.
MOST_JOINED = 200


def shards_of(items: range, size: int) -> dict[str, int]:
    """Each shard's name and length. They end on multiples of `size`, so that a later run asks for the same ones."""
    edges = sorted({items.start, items.stop, *range(-(-items.start // size) * size, items.stop, size)}) if items else []
    return {f"{start}..{end}": end - start for start, end in pairwise(edges)}


def gather(args: argparse.Namespace, order: Order, shards: list[str], folder: Path) -> Generator[str, None, None]:
    """Has the cluster do the shards, and names each once it is in `folder`."""
    with connect(args, order.build) as client:
        # As a task's result, the order goes to each worker once, and survives the loss of any.
        shared = client.submit(lambda: order, pure=False)
        submit = partial(client.map, by_value(run_shard), order=shared, retries=RETRIES, pure=False)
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
