"""scripts/cluster.py, on a real scheduler and worker processes on loopback, against runs on one machine."""

import json
import os
import re
import shutil
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil
import pytest
from distributed import Client

from cluster_driver import inputs, jobs, store
from cluster_driver.worker import Order, unpack

ROOT = Path(__file__).resolve().parents[2]
DRIVER = [sys.executable, ROOT / "scripts/cluster.py"]
DUEL = ["match", "--engine", "name=more", "nodes=600", "--engine", "name=less", "nodes=60", "--json"]
PATIENCE = 120


def wait_for(condition):
    deadline = time.monotonic() + PATIENCE
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return found


class Cluster:
    def __init__(self, folder):
        self.folder, self.processes = folder, []
        file = folder / "scheduler.json"
        self.start("dask_scheduler", "--port=0", "--dashboard-address=127.0.0.1:0", f"--scheduler-file={file}")
        self.client = Client(scheduler_file=str(file), timeout=PATIENCE, set_as_default=False)
        self.address = self.client.scheduler.address

    def start(self, module, *words, env=None):
        command = [sys.executable, "-m", f"distributed.cli.{module}", "--host=127.0.0.1", "--no-dashboard", *words]
        self.processes.append(subprocess.Popen(command, cwd=self.folder, env=env, start_new_session=True))
        return self.processes[-1]

    def add_worker(self, name, env=None):
        flags = ["--no-nanny", "--nthreads=1", "--dashboard-address=127.0.0.1:0", f"--local-directory={self.folder}"]
        worker = self.start("dask_worker", self.address, f"--name={name}", *flags, env=env)
        wait_for(lambda: name in self.shards_by_worker())
        return worker

    def shards_by_worker(self):
        """How many shards each worker has been given and not finished."""
        return self.client.run_on_scheduler(
            lambda dask_scheduler: {worker.name: len(worker.processing) for worker in dask_scheduler.workers.values()}
        )

    def kill(self, process):
        """As when a machine is lost: the engines that it runs go with it."""
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()
        self.processes.remove(process)


@pytest.fixture(scope="module")
def farm(tmp_path_factory):
    running = Cluster(tmp_path_factory.mktemp("cluster"))
    try:
        running.steady = running.add_worker("steady")
        yield running
    finally:
        running.client.close()
        for process in running.processes[::-1]:
            running.kill(process)


@pytest.fixture(autouse=True)
def _in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(*words, stdin=b""):
    return subprocess.run(words, input=stdin, capture_output=True, timeout=PATIENCE)


def spread(farm, size):
    return [*DRIVER, "--scheduler", farm.address, "--shard-size", str(size)]


def without_times(text):
    """A journal or a result without what differs between runs."""
    return re.sub(rb'"slowest_move":\{.*?\}|"time":\d+(?=,"(score|depth|nodes)")', b"", text)


def games_in(journal):
    return without_times(Path(journal).read_bytes()).splitlines()[1:] if Path(journal).exists() else []


def child_with(word, parent):
    """The engine with this word in its command. Others may be left from an earlier job, and end at any time."""
    for child in psutil.Process(parent.pid).children(recursive=True):
        with suppress(psutil.Error):
            if child.name() == "ninefold" and word in child.cmdline():
                return child
    return None


def has_ended(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() == psutil.STATUS_ZOMBIE
    return True


def test_a_match_that_loses_a_worker_midway_equals_the_match_on_one_machine(farm):
    doomed, words = farm.add_worker("doomed"), [*DUEL, "--games", "120"]
    with subprocess.Popen([*spread(farm, 4), *words, "--out", "spread"], stdout=subprocess.PIPE) as driver:
        wait_for(lambda: games_in("spread") and farm.shards_by_worker()["doomed"])
        farm.kill(doomed)
        assert len(games_in("spread")) < 120
        summary = driver.communicate(timeout=PATIENCE)[0]
    assert driver.returncode == 0
    assert without_times(summary) == without_times(run("ninefold", *words, "--out", "alone").stdout)
    assert games_in("spread") == games_in("alone")
    assert len(games_in("spread")) == 120
    assert not Path(".ninefold-shards").exists()


def test_a_match_stops_at_the_verdict_of_one_machine(farm):
    words = [*DUEL, "--games", "20000", "--sprt", "0,100"]
    done = run(*spread(farm, 5), *words, "--out", "spread")
    assert without_times(done.stdout) == without_times(run("ninefold", *words, "--out", "alone").stdout)
    assert json.loads(done.stdout)["pairs"][0]["verdict"] == "H1"
    assert games_in("spread") == games_in("alone")


def test_a_match_that_only_repeats_stops_as_on_one_machine(farm):
    Path("book").write_text("e5 d6\ne5 e6\n")
    words = [*DUEL, "--games", "2000", "--sprt", "0,20", "--openings", "book"]
    done, alone = run(*spread(farm, 5), *words), run("ninefold", *words)
    assert (done.returncode, without_times(done.stdout)) == (1, without_times(alone.stdout))
    [pairing] = json.loads(done.stdout)["pairs"]
    assert (pairing["verdict"], pairing["tested_pairs"], pairing["stopped_by_repeats"]) == (None, 2, True)


def test_an_interruption_ends_the_engines_on_the_workers(farm):
    nodes = str(10**12)
    endless = [*spread(farm, 1), "selfplay", "--nodes", nodes, "--games", "1", "--out", "games"]
    with subprocess.Popen(endless, stderr=subprocess.PIPE) as driver:
        engine = wait_for(lambda: child_with(nodes, farm.steady))
        driver.terminate()
        assert driver.communicate(timeout=PATIENCE)[1].endswith(b"interrupted: the same command resumes\n")
    wait_for(lambda: has_ended(engine))


def test_a_shard_outlasts_its_workers_and_their_engines_do_not(farm):
    nodes = str(10**12 + 1)
    farm.kill(farm.steady)
    endless = [*spread(farm, 1), "selfplay", "--nodes", nodes, "--games", "1", "--out", "games"]
    with subprocess.Popen(endless) as driver:
        try:
            for turn, stop in enumerate([signal.SIGTERM] * 4 + [signal.SIGKILL]):
                worker = farm.add_worker(f"passing-{turn}")
                engine = wait_for(lambda worker=worker: driver.poll() or child_with(nodes, worker))
                assert driver.poll() is None
                worker.send_signal(stop)
                wait_for(lambda engine=engine: has_ended(engine))
                worker.wait(PATIENCE)
        finally:
            driver.terminate()
            farm.steady = farm.add_worker("steady")


def test_a_journal_passes_between_one_machine_and_the_cluster_and_only_grows(farm):
    run("ninefold", *DUEL, "--games", "6", "--out", "both")
    assert run(*spread(farm, 2), *DUEL, "--games", "14", "--out", "both").returncode == 0
    assert b"may only grow" in run(*spread(farm, 2), *DUEL, "--games", "6", "--out", "both").stderr
    for journal in ("both", "alone"):
        run("ninefold", *DUEL, "--games", "16", "--out", journal)
    assert (games_in("both"), len(games_in("both"))) == (games_in("alone"), 16)


def test_self_play_resumes_from_a_torn_file_to_the_same_bytes(farm):
    words = ["selfplay", "--nodes", "30", "--games", "23", "--out"]
    run("ninefold", *words, "alone")
    whole = Path("alone").read_bytes()
    Path("spread").write_bytes(whole[: -16 * jobs.RECORD_BYTES - 100])
    assert run(*spread(farm, 5), *words, "spread").returncode == 0
    assert Path("spread").read_bytes() == whole

    refused = run(*spread(farm, 5), *words, "spread", "--seed", "1")
    assert (refused.returncode, Path("spread").read_bytes()) == (1, whole)
    assert b"seed 0, not 1" in refused.stderr


def test_an_interrupted_analysis_keeps_its_finished_shards_but_for_damaged_ones(farm):
    Path("in.csv").write_text("id,moves\n" + "".join(f"{row},e5\n" for row in range(30)))
    words = ["analyze", "--nodes", "20000", "in.csv", "--format", "csv"]
    with subprocess.Popen([*spread(farm, 3), *words], stdout=subprocess.DEVNULL) as driver:
        [kept] = wait_for(lambda: list(Path().glob(".ninefold-shards/*/0..3")))
        driver.kill()
    whole = run("ninefold", *words).stdout
    store.keep(kept, b"kept\n" + kept.read_bytes(), b"")
    store.keep(kept.with_name("3..6"), b"damaged\n", b"")
    kept.with_name("3..6").write_bytes(b"")
    kept.with_name("27..30").write_bytes(b"stray\n")
    done = run(*spread(farm, 3), *words)
    assert (done.returncode, done.stdout, done.stderr.count(b"is done again")) == (0, b"kept\n" + whole, 2)


def test_the_local_cluster_answers_stdin_and_reports_a_bad_line():
    words, lines = ["analyze", "--nodes", "100", "--each-move"], b"e5 d6\n\ne5 a1\n# a note\na1\ni9\n"
    done, alone = run(*DRIVER, "--shard-size", "1", *words, stdin=lines), run("ninefold", *words, stdin=lines)
    assert (done.returncode, done.stdout, done.stderr) == (1, alone.stdout, alone.stderr)


def test_a_worker_with_another_engine_is_refused(farm, tmp_path):
    other = tmp_path / "ninefold"
    other.write_text("#!/bin/sh\necho ninefold 0.0.1\n")
    other.chmod(0o755)
    worker = farm.add_worker("stale", env={**os.environ, "PATH": str(tmp_path)})
    done = run(*spread(farm, 1), *DUEL, "--games", "2")
    farm.kill(worker)
    assert (done.returncode, done.stdout) == (1, b"")
    assert b"has ninefold 0.0.1" in done.stderr


def test_a_wrong_call_gets_the_engines_own_message():
    done = run(*DRIVER, *DUEL, "--games", "3")
    assert done.returncode == 2
    assert b"an even number" in done.stderr
    assert not list(Path().iterdir())


def test_a_worker_that_lacks_the_input_files_gets_copies(tmp_path):
    for name in ("old", "my.net", "book", "engine.log"):
        Path(name).write_text(f"the bytes of {name}")
    words = ["match", "cmd=./old", "arg=engine.log", "option.EvalFile=my.net", "--openings", str(tmp_path / "book")]
    order, scratch = Order("", words, tmp_path, list(inputs.attachments(words))), tmp_path / "worker"
    assert unpack(order, scratch) == (words, tmp_path)

    Path("my.net").write_text("another network")
    found, folder = unpack(order, scratch)
    assert (found[:-1], folder) == (words[:-1], scratch)
    copies = [scratch / "old", scratch / "my.net", Path(found[-1])]
    assert sorted(path for path in scratch.rglob("*") if path.is_file()) == sorted(copies)
    assert [path.read_text() for path in copies] == ["the bytes of old", "the bytes of my.net", "the bytes of book"]
    assert shutil.which(copies[0])


def test_a_proof_that_loses_a_worker_midway_gives_a_certificate_that_holds(farm):
    position = "1xoxoxx2/o3o1x2/o1ox1o1ox/2o1o1ox1/xo6x/o2x1x3/xxo3x2/2o1x1x1o/9 o 17 i7"
    words = ["prove", position, "--out", "proof", "--job-nodes=100000", "--hash=8", "--json"]
    doomed, journal = farm.add_worker("doomed"), Path("proof/journal")
    with subprocess.Popen([*spread(farm, 1), *words], stdout=subprocess.PIPE) as driver:
        wait_for(lambda: journal.exists() and farm.shards_by_worker()["doomed"])
        farm.kill(doomed)
        proof = json.loads(driver.communicate(timeout=PATIENCE)[0])
    assert (driver.returncode, proof["solution"], proof["bestmove"]) == (0, "win", "h3")
    assert json.loads(run("ninefold", "verify", proof["certificate"], "--json").stdout)["solution"] == "win"
