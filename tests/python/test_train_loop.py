"""The long training run, and its gate."""

import json
import math
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from network import checkpoint, netfile
from network.gate import Gate
from network.model import SHAPE, Network

LOOP = Path(__file__).resolve().parents[2] / "scripts/train_loop.py"
SMALL = ["--games", "20", "--nodes", "20", "--steps", "8", "--window", "4", "--batch", "64", "--device", "cpu"]


def loop(folder, *flags):
    return subprocess.run([sys.executable, LOOP, folder, *SMALL, *flags], capture_output=True, text=True, check=False)


def git(folder, *words):
    return subprocess.run(["git", *words], cwd=folder, check=True, capture_output=True, text=True).stdout


def seed_of(path):
    return json.loads(path.read_bytes().partition(b"\n")[0])["seed"]


def test_a_fresh_clone_resumes_from_the_committed_checkpoint(frozen, tmp_path):
    first, clone = tmp_path / "first", tmp_path / "clone"
    git(tmp_path, "init", first)
    git(first, "config", "user.name", "test")
    git(first, "config", "user.email", "test@example.com")
    assert loop(first / "run", "--start", frozen, "--generations", "5", "--anneal", "0", "--commit").returncode == 0
    assert sorted(path.name for path in (first / "run").glob("*.games")) == [f"{n}.games" for n in (2, 3, 4, 5)]
    git(tmp_path, "clone", first, clone)
    assert git(clone, "ls-files").split() == ["run/best.net", "run/checkpoint"]
    before, _ = checkpoint.read(clone / "run/checkpoint")

    assert loop(clone / "run", "--start", "gone.net", "--generations", "7", "--gate-games", "4").returncode == 0
    after, weights = checkpoint.read(clone / "run/checkpoint")
    assert (before.generations, after.generations) == (5, 7)
    fresh = after.positions - before.positions
    assert 1000 < fresh < 2000
    # Its window held one generation of four, so it took a quarter of the batches. With two, it annealed for half.
    assert after.samples - before.samples == (2 + math.ceil(10 * 8 * fresh / (4 * 20 * 40))) * 64
    assert netfile.to_bytes(weights) == (clone / "run/7.net").read_bytes()
    seeds = [seed_of(path) for path in tmp_path.glob("*/run/*.games")]
    assert len(set(seeds)) == len(seeds) == 6
    # Four games cannot pass an SPRT.
    start = netfile.to_bytes(netfile.read(frozen))
    assert (clone / "run/best.net").read_bytes() == start != (clone / "run/7.net").read_bytes()


@pytest.mark.parametrize("generations", ["1", "2"], ids=["the last", "an earlier one"])
def test_a_gate_that_did_not_finish_is_played_again(frozen, tmp_path, generations):
    flags = ["--start", frozen, "--candidate-every", "1", "--gate-games", "4", "--generations"]
    assert loop(tmp_path, *flags, "1", "--anneal", "0").returncode == 0
    assert loop(tmp_path, *flags, generations, "--engine", "false").returncode == 1
    candidate = (tmp_path / "candidate.net").read_bytes()
    assert "1.net fails its gate" in loop(tmp_path, *flags, generations).stdout
    assert (tmp_path / "1.net").read_bytes() == candidate


def test_a_damaged_checkpoint_is_refused_and_kept(frozen, tmp_path):
    shutil.copy(frozen, tmp_path / "checkpoint")
    result = loop(tmp_path)
    assert result.returncode == 1
    assert "is not a checkpoint" in result.stderr
    assert (tmp_path / "checkpoint").read_bytes() == frozen.read_bytes()


@pytest.mark.parametrize("candidate_is_trained", [True, False])
def test_the_gate_accepts_a_stronger_network_and_rejects_a_weaker_one(candidate_is_trained, frozen, tmp_path):
    untrained = tmp_path / "untrained.net"
    netfile.write(Network(SHAPE), untrained)
    candidate, best = (frozen, untrained) if candidate_is_trained else (untrained, frozen)
    assert Gate("ninefold", games=400, nodes=20, jobs=1).passes(candidate, best, seed=1) == candidate_is_trained
