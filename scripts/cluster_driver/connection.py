"""The connection to Dask."""

import argparse
import sys
from collections.abc import Callable, Generator
from contextlib import contextmanager
from functools import wraps
from typing import ParamSpec, TypeVar

import cloudpickle
from distributed import Client
from tqdm import tqdm

from . import worker

RETRIES = 2
#: Dask gives a shard up at its fourth lost worker, even if all were stopped in order. It is sent again this often.
RESUBMISSIONS = 25

P = ParamSpec("P")
R = TypeVar("R")

cloudpickle.register_pickle_by_value(worker)


def by_value(function: Callable[P, R]) -> Callable[P, R]:
    """A function of `worker`, in a form that cannot be pickled by its name. So Dask sends its code."""
    return wraps(function)(lambda *args, **keywords: function(*args, **keywords))


@contextmanager
def connect(args: argparse.Namespace, wanted_build: str) -> Generator[Client, None, None]:
    """A cluster that has a worker, and this build on each."""
    local = {"processes": False, "threads_per_worker": args.cores, "host": "tcp://127.0.0.1", "dashboard_address": None}
    with Client(args.scheduler) if args.scheduler else Client(n_workers=1, **local) as client:
        if not client.nthreads():
            tqdm.write("waiting for a worker to join the cluster", sys.stderr)
            client.wait_for_workers(1)
        for address, build in client.run(by_value(worker.engine_build)).items():
            worker.check_build(address, build, wanted_build)
        yield client
