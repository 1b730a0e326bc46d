"""What runs on the workers. Dask sends this module along, so a worker needs only ninefold."""

import hashlib
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from subprocess import PIPE
from typing import NamedTuple

from distributed import Reschedule, Status, get_worker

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
