"""Adopting a network: its calibration, the ladder, and the command that does it all."""

import json
import math
import os
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import torch

import calibrate
import ladder
from network import netfile
from ugi import Engine

ROOT = Path(__file__).resolve().parents[2]
CALIBRATION = [
    [0.9, 0, -0.3, 0.1, -0.2, 0],
    [1.6, 0, -0.2, 0, 0, 0],
    [1.2, 0, 0.2, 0, 0.1, 0],
    [-0.5, 0.8, -0.6, 0.2, 0.7, 0.2],
    [-0.4, 0, 0.2, 0, 0.1, 0],
]
KNOTS = np.array([60, 160]) * math.log(10) / 400


def chances(value, drawishness):
    expected = 1 / (1 + np.exp(-value))
    half_draw = np.minimum(expected, 1 - expected) / (1 + np.exp(-drawishness))
    return np.column_stack([expected - half_draw, 2 * half_draw, 1 - expected - half_draw])


def calibrated(value, drawishness, plies_left, log_nodes):
    phase, effort = (plies_left - 45) / 20, (log_nodes - 10) / 5
    *slopes, level, per_value = CALIBRATION @ np.array([phase**0, drawishness, phase, phase**2, effort, effort * phase])
    pieces = np.diff([np.minimum(np.abs(value), knot) for knot in (0, *KNOTS, np.inf)], axis=0)
    size = (slopes * pieces).sum(axis=0)
    return chances(np.sign(value) * size, level + per_value * size)


def test_the_fit_finds_the_calibration_that_made_the_results():
    rng, count = np.random.default_rng(1), 100_000
    value, drawishness = rng.normal(0, 1.2, count), rng.normal(0, 1, count)
    plies_left, log_nodes = rng.integers(10, 78, count), rng.integers(10, 18, count)
    truth = calibrated(value, drawishness, plies_left, log_nodes)
    results = (rng.random((count, 1)) > truth.cumsum(axis=1)).sum(axis=1)
    said = (value * 400 / math.log(10), chances(value, drawishness), plies_left, 2**log_nodes)
    found = calibrate.fit(np.column_stack([np.arange(count), *said, results]))
    assert found.numpy() == pytest.approx(np.array(CALIBRATION), abs=0.15)


@pytest.mark.parametrize("moves", ["e8", "b8", "e5 d6 a9"], ids=["first piece", "second", "third"])
def test_the_engine_applies_the_calibration_that_is_fitted(frozen, tmp_path, moves):
    def wdl(model):
        netfile.write(model, tmp_path / "net")
        with Engine(["ninefold", "--eval-file", str(tmp_path / "net"), "--tiebreak", "count", "--show-wdl"]) as engine:
            engine.set_position(moves.split())
            engine.send("go nodes 5000")
            words = engine.read_until("bestmove")[-2].split()
        return np.array(words[words.index("wdl") + 1 :][:3], float) / 1000

    model = netfile.read(frozen)
    model.reset_calibration()
    win, draw, loss = wdl(model)
    expected = win + draw / 2
    value, drawishness = (math.log(p / (1 - p)) for p in (expected, draw / 2 / min(expected, 1 - expected)))
    model.calibration[1] = torch.tensor(CALIBRATION)
    assert wdl(model) == pytest.approx(calibrated(value, drawishness, 81 - len(moves.split()), 12)[0], abs=0.005)
    assert wdl(model) != pytest.approx([win, draw, loss], abs=0.03)


def test_a_refit_moves_each_step_back_to_its_rating():
    source = ladder.TABLE.read_text()
    steps = ladder.read_steps(source)
    assert len(steps) == 19
    assert ladder.with_steps(source, ladder.refit(steps, [0] * 19)) == source
    # If each search has become as strong as the next one was, each needs the nodes of the one before.
    searches = [step for step in steps if step.kind == "short_search"]
    gains = [*np.diff([step.elo for step in searches]), 120]
    fitted = ladder.refit(searches, gains)
    assert [step.numbers for step in fitted[1:]] == [step.numbers for step in searches[:-1]]
    assert fitted[0].numbers < searches[0].numbers


def test_no_lopsided_opening_is_played_twice_or_both_fitted_and_measured(tmp_path):
    games = calibrate.Games("ninefold", netfile.EMBEDDED, 4000, 1, tmp_path)
    measured, fitted = (replace(games, for_fit=for_fit).openings("draw") for for_fit in (False, True))
    assert sorted(filter(None, measured + fitted)) == sorted(set(calibrate.LOPSIDED.read_text().splitlines()))
    assert measured[:400].count("") == 100
    assert not any(games.openings("count"))


def test_the_calibration_and_the_ladder_print_their_tables():
    def rows(script, *flags):
        command = [sys.executable, ROOT / "scripts" / script, *flags]
        return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout.splitlines()[2:]

    assert len(rows("calibrate.py", "--games", "10", "--nodes", "20")) == 4
    *steps, level = (row.split(" | ")[:2] for row in rows("ladder.py", "--games", "40", "--top", "3"))
    assert steps == [["| `Skill` 2", "109"], ["| `Skill` 3", "214"]]
    assert level[0] == "| `Level` easy"


def test_adoption_calibrates_embeds_renews_the_pins_and_resumes(frozen, tmp_path):
    shutil.copytree(ROOT / "scripts", tmp_path / "scripts")
    for path in (
        "src/eval/nnue/default.net",
        "src/engine/ladder.rs",
        "src/search/solve/cost/model.rs",
        "examples/lopsided-openings.txt",
    ):
        (tmp_path / path).parent.mkdir(parents=True)
        shutil.copy(ROOT / path, tmp_path / path)
    (tmp_path / "tests/data").mkdir(parents=True)
    # It stands in for Cargo, whose builds take minutes. The first renewal of the pins fails.
    cargo = tmp_path / "cargo"
    cargo.write_text(f"""#!/bin/sh
echo "$1 $NINEFOLD_REPIN" >> calls
[ "$1" = build ] && exec echo '{json.dumps({"executable": shutil.which("ninefold")})}'
[ "$(grep -c test calls)" -ge 2 ] && printf '\\tbench\\t1234 nodes\\n' > tests/data/pins.tsv
""")
    cargo.chmod(0o755)

    def adopt(net=frozen):
        command = [sys.executable, tmp_path / "scripts/adopt.py", net, "--games", "4", "--nodes", "10"]
        command += ["--long-games", "2"]
        env = os.environ | {"PATH": f"{tmp_path}{os.pathsep}{os.environ['PATH']}"}
        return subprocess.run(command, env=env, capture_output=True, text=True, check=False)

    assert adopt().returncode == 1
    assert len(list(tmp_path.glob("runs/adopt/*/*-1000-0-2.json"))) == 2
    printed, embedded = adopt().stdout, tmp_path / "src/eval/nnue/default.net"
    assert (tmp_path / "calls").read_text().split() == ["build", "test", "1", "test", "1"]
    assert f"Network {netfile.identity(embedded.read_bytes())} is embedded, and the bench signature is 1234" in printed
    given, adopted = netfile.read(frozen), netfile.read(embedded)
    assert all(map(torch.equal, given.parameters(), adopted.parameters()))
    assert adopted.calibration[:, :, 2:].any()

    assert adopt(embedded).stdout == printed
    assert (tmp_path / "calls").read_text().split().count("build") == 1
