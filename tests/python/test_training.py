"""The trainer, against the engine that it trains for."""

import math
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import torch

import calibrate
from network import games, netfile, samples, training
from network.model import Network
from ugi import Engine

ROOT = Path(__file__).resolve().parents[2]
EMBEDDED = ROOT / "src/eval/nnue/default.net"


@pytest.fixture(scope="module")
def games_file(tmp_path_factory):
    path = tmp_path_factory.mktemp("selfplay") / "games"
    subprocess.run(["ninefold", "selfplay", "--games", "40", "--nodes", "50", "--out", path], check=True)
    return path


def name(index):
    board, cell = divmod(int(index), 9)
    return "abcdefghi"[board % 3 * 3 + cell % 3] + str(9 - board // 3 * 3 - cell // 3)


def test_the_engine_computes_the_trainers_network(games_file):
    model, errors = netfile.read(EMBEDDED), []
    with Engine(["ninefold", "--search", "alphabeta"]) as engine:
        for game in np.split(games.read(games_file)[1], 40):
            moves = [name(index) for index in game["played"][0, : game["plies"][0]]]
            first = int((game["best"][0] == games.UNSEARCHED).sum())
            # Later on, the rules overrule the network where a side can no longer win.
            if not 0 < first < 30 or (np.abs(game["values"][0, :30]) == games.MATE - 1).any():
                continue
            batch = samples.batch(samples.from_games(game)[: 30 - first], augment=False)
            engine.send(f"setoption name Tiebreak value {'count' if game['count_rule'][0] else 'draw'}")
            for ply, logit, legal in zip(range(first, 30), model(batch).value.tolist(), batch.legal, strict=False):
                engine.set_position(moves[:ply])
                assert set(engine.query("moves").split()) == {name(index) for index in legal.nonzero()}
                engine.set_position(moves[: ply - 1])
                engine.send(f"go nodes 0 searchmoves {moves[ply - 1]}")
                words = engine.read_until("bestmove")[-2].split()
                value = int(words[words.index("cp") + 1]) / model.calibration[game["count_rule"][0], 0].item()
                errors.append(abs(value + logit * 400 / math.log(10)))
    assert len(errors) > 400
    assert np.mean(errors) < 3
    assert max(errors) < 30


def test_symmetries_keep_the_best_move_legal(games_file):
    found = samples.from_games(games.read(games_file)[1])
    plain, turned = samples.batch(found, augment=False), samples.batch(found, augment=True)
    assert turned.legal.gather(1, turned.best[:, None]).all()
    assert torch.equal(turned.legal.sum(1), plain.legal.sum(1))
    assert (turned.best != plain.best).float().mean() > 0.7


def test_a_symmetric_network_stays_so_and_needs_only_canonical_images(games_file):
    found, model = samples.from_games(games.read(games_file)[1]), Network()
    trainer = training.Trainer(model)
    for _ in range(5):
        trainer.step(found, 0.05)
    plain, turned = samples.batch(found, augment=False), samples.batch(found, augment=True)
    value = model(plain).value
    assert value.std() > 0.01
    assert torch.allclose(model(samples.batch(found, augment=False, canonical=True)).value, value, atol=1e-4)
    logits = [model(batch).policy.gather(1, batch.best[:, None]) for batch in (plain, turned)]
    assert torch.allclose(*logits, atol=1e-4)


def test_a_network_file_survives_reading_and_writing(tmp_path):
    netfile.write(netfile.read(EMBEDDED), tmp_path / "again.net")
    assert (tmp_path / "again.net").read_bytes() == EMBEDDED.read_bytes()


def test_files_of_format_1_open_whole():
    header, found = games.read(ROOT / "tests/data/format-1.games")
    assert (header["nodes"], found["index"].tolist()) == (100, [0, 1, 2])
    assert found["plies"].tolist() == [48, 48, 46]
    assert netfile.read(ROOT / "tests/data/format-1.net").hidden_weight.any()


def test_a_torn_game_is_left_out_and_a_damaged_file_is_named(games_file, tmp_path):
    path, good = tmp_path / "other", games_file.read_bytes()
    path.write_bytes(good[:-1])
    assert len(games.read(path)[1]) == 39
    for content, cause in [
        (b"", "not a self-play file"),
        (good.replace(b'"format":1', b'"format":2'), "has format 2"),
        (good[:-336] + b"\xfe" * 336, "damaged at record 40"),
        (good[:-300] + bytes(300), "damaged at record 40"),
        (good[:-100] + b"\x01" + good[-99:], "damaged at record 40"),
        (good[:-336] + bytes(336), "damaged at record 40"),
        ((ROOT / "tests/data/format-1.games").read_bytes()[:-300] + bytes(300), "damaged at record 3"),
    ]:
        path.write_bytes(content)
        with pytest.raises(games.BadFileError, match=cause):
            games.read(path)


def test_records_without_a_checksum_are_read(games_file, tmp_path):
    line, _, body = games_file.read_bytes().partition(b"\n")
    records = np.frombuffer(body, games.RECORD).copy()
    records["checksum"] = 0
    (tmp_path / "old").write_bytes(line + b"\n" + records.tobytes())
    assert len(games.read(tmp_path / "old")[1]) == 40


def test_the_calibration_finds_the_scales_that_made_the_results():
    rng = np.random.default_rng(1)
    value, drawishness = rng.normal(0, 0.8, 40_000), rng.normal(0, 1, 40_000)

    def chances(value, drawishness):
        expected = 1 / (1 + np.exp(-value))
        half_draw = np.minimum(expected, 1 - expected) / (1 + np.exp(-drawishness))
        return np.column_stack([expected - half_draw, 2 * half_draw, 1 - expected - half_draw])

    results = (
        rng.random((40_000, 1))
        > chances(1.3 * value, 0.8 * drawishness - 0.5 - 0.4 * np.abs(1.3 * value)).cumsum(axis=1)
    ).sum(axis=1)
    found = calibrate.fit(np.column_stack([value * 400 / math.log(10), chances(value, drawishness), results]))
    assert found == pytest.approx([1.3, 0.8, -0.5, -0.4], abs=0.1)


def test_the_calibration_and_the_ladder_print_their_tables(tmp_path):
    def rows(script, *flags):
        command = [sys.executable, ROOT / "scripts" / script, *flags]
        return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout.splitlines()[2:]

    assert len(rows("calibrate.py", "--games", "30", "--nodes", "20", "--fit", tmp_path / "fitted.net")) == 4
    assert not torch.equal(*(netfile.read(net).calibration for net in (EMBEDDED, tmp_path / "fitted.net")))
    players = [row.split(" | ")[0] for row in rows("ladder.py", "--games", "40", "--top", "3")]
    assert players == ["| `Skill` 2", "| `Skill` 3", "| `Level` easy"]


def test_an_interrupted_training_learns_and_ends_as_an_unbroken_one(games_file, tmp_path, monkeypatch):
    monkeypatch.setattr(training, "BATCH_SIZE", 256)
    monkeypatch.setattr(training, "STEPS_PER_CHECKPOINT", 50)
    recipe = training.Recipe(steps=150, rate=0.02, seed=1)
    training.train([games_file], None, tmp_path / "whole.net", recipe)
    seen = samples.batch(training.load([games_file])[0], augment=False)
    assert training.losses(netfile.read(tmp_path / "whole.net"), seen).value < 0.8 * seen.label.var()

    step, taken = training.Trainer.step, []

    def step_or_stop(*arguments):
        taken.append(None)
        if len(taken) == 110:
            raise KeyboardInterrupt
        step(*arguments)

    monkeypatch.setattr(training.Trainer, "step", step_or_stop)
    with pytest.raises(KeyboardInterrupt):
        training.train([games_file], None, tmp_path / "resumed.net", recipe)
    training.train([games_file], None, tmp_path / "resumed.net", recipe)
    assert len(taken) == 110 + 50
    assert (tmp_path / "resumed.net").read_bytes() == (tmp_path / "whole.net").read_bytes()


def test_the_loop_keeps_the_best_network_when_a_candidate_fails_its_gate(tmp_path):
    flags = ["--games", "20", "--nodes", "20", "--steps", "2", "--gate-games", "4", "--gate-nodes", "20"]
    subprocess.run([sys.executable, ROOT / "scripts/train_loop.py", tmp_path, *flags], check=True)
    assert (tmp_path / "1.net").read_bytes() != EMBEDDED.read_bytes()
    assert (tmp_path / "best.net").read_bytes() == EMBEDDED.read_bytes()
