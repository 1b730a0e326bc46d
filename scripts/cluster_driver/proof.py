"""`prove` on a cluster: each job is one task."""

import argparse
import json
import queue
import subprocess
import sys
import threading
from collections import Counter
from contextlib import suppress
from subprocess import PIPE
from typing import IO

from distributed import Future, KilledWorker

from .connection import RESUBMISSIONS, RETRIES, by_value, connect
from .worker import engine_build, run_proof_job

#: The most that `ninefold prove --jobs` takes.
MOST_PROOF_JOBS = 1024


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
            future = client.submit(by_value(run_proof_job), job, args.hash, build, retries=RETRIES, pure=False)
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
