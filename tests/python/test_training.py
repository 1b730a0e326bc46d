"""The trainer, against the engine that it trains for."""

import json
import math
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
import torch

import ninefold
from network import cpu, gpu, netfile, samples, training
from network.losses import losses
from network.model import SHAPE, Network, Shape
from network.players import Games, GpuPlayer
from ugi import Engine

ROOT = Path(__file__).resolve().parents[2]
CPU = torch.device("cpu")


@pytest.fixture(scope="module")
def data(games_file):
    return ninefold.read_selfplay(games_file)


@pytest.fixture(scope="module")
def found(data):
    return samples.from_selfplay(data, CPU)


def name(index):
    board, cell = divmod(int(index), 9)
    return "abcdefghi"[board % 3 * 3 + cell % 3] + str(9 - board // 3 * 3 - cell // 3)


def trained(shape, found, steps):
    torch.manual_seed(1)
    window = training.Window(len(found), CPU)
    window.add(found)
    trainer = training.Trainer(Network(shape), window, 256, bfloat16=False)
    trainer.train([0.02] * steps)
    return trainer.model


@pytest.mark.parametrize(
    "source", ["format-1.net", "format-2.net", Shape(board=(64, 256, 64), grid=(128, 64), code=64)]
)
def test_the_engine_computes_the_trainers_network(source, games_file, data, found, tmp_path):
    model = trained(source, found, 60) if isinstance(source, Shape) else netfile.read(ROOT / "tests/data" / source)
    model.reset_calibration()
    netfile.write(model, tmp_path / "net")
    rows = data[data.ply < 30]
    rows = rows[rows.score != samples.MATE - 1][::4]
    batch = samples.batch(samples.from_selfplay(rows, CPU), augment=False)
    output, games = model(batch), list(ninefold.read_games(games_file))
    policies = (output.policy + 50 * (batch.legal - 1)).softmax(dim=1)
    errors = []
    with Engine(["ninefold", "--eval-file", str(tmp_path / "net")]) as engine:
        for row, (game, ply, count_rule) in enumerate(zip(rows.game, rows.ply, rows.count_rule, strict=True)):
            engine.send(f"setoption name Tiebreak value {'count' if count_rule else 'draw'}")
            engine.set_position(games[game].moves[:ply])
            answer = json.loads(engine.query("eval"))
            legal = batch.legal[row].nonzero()[:, 0]
            assert answer["policy"] == pytest.approx({name(i): policies[row, i].item() for i in legal}, abs=0.03)
            errors.append(abs(answer["score"]["cp"] - output.value[row].item() * 400 / math.log(10)))
    assert len(errors) > 100
    assert output.value.std() > 0.1
    assert np.mean(errors) < 3
    assert max(errors) < 30


def test_labels_follow_the_searches_back_to_a_random_move_or_a_proof(data, monkeypatch):
    monkeypatch.setattr(samples, "CALIBRATION_ROUNDS", 0)
    found = samples.from_selfplay(data, CPU)
    labels, drawn = [0.0] * len(data), [0] * len(data)
    for row in reversed(range(len(data))):
        is_last = row + 1 == len(data) or data.game[row + 1] != data.game[row]
        ahead = data.result[row] if is_last else 1 - labels[row + 1]
        followed = data.played[row] == data.best[row]
        share = samples.LAMBDA * (followed and abs(data.score[row]) < 20_000)
        labels[row] = (1 - share) * data.value[row] + share * ahead
        drawn[row] = -1 if not followed else int(data.result[row] == 0.5) if is_last else drawn[row + 1]
    kept, batch = data.score != samples.MATE - 1, samples.batch(found, augment=False)
    assert batch.label.tolist() == pytest.approx(np.array(labels)[kept].tolist(), abs=1e-3)
    assert batch.drawn.tolist() == np.array(drawn)[kept].tolist()
    assert set(drawn) == {-1, 0, 1}


def test_labels_are_calibrated_against_the_results(monkeypatch):
    # Games of one labelled ply, whose searches give half the true logit.
    rng, count = np.random.default_rng(1), 50_000
    score, zeros = rng.integers(-200, 200, count), np.zeros(count, np.int64)
    true = 1 / (1 + 10 ** (-2 * score / 400))
    columns = dict.fromkeys(("target", "count_rule", "best", "played", "ply"), zeros)
    data = SimpleNamespace(
        **columns,
        score=score,
        game=np.arange(count),
        result=(rng.random(count) < true).astype(np.float32),
        patterns=np.zeros((count, 9), np.int16),
    )
    monkeypatch.setattr(samples, "LAMBDA", 0)
    labels = samples.from_selfplay(data, CPU)[:, samples.LABEL] / samples.LABEL_SCALE
    assert np.abs(labels.numpy() - true).max() < 0.01


def test_the_cpus_kernel_finds_pytorchs_gradient(found):
    model = trained(SHAPE, found, 30)
    loss = losses(model, samples.batch(found, augment=True, canonical=True)).total()
    both = cpu.gradients(model, found), torch.autograd.grad(loss, list(model.parameters()))
    sizes = [parameter.numel() for parameter in model.parameters()]
    kernels, pytorchs = (model.tie().mean(torch.cat([part.ravel() for part in each])).split(sizes) for each in both)
    for kernel, pytorch in zip(kernels, pytorchs, strict=True):
        assert (kernel - pytorch).norm() < 1e-3 * pytorch.norm()


def test_symmetries_keep_the_best_move_legal(found):
    plain, turned = samples.batch(found, augment=False), samples.batch(found, augment=True)
    assert turned.legal.gather(1, turned.best[:, None]).all()
    assert torch.equal(turned.legal.sum(1), plain.legal.sum(1))
    assert (turned.best != plain.best).float().mean() > 0.7


def test_a_symmetric_network_stays_so_and_needs_only_canonical_images(found):
    model = trained(SHAPE, found, 30)
    plain, turned = samples.batch(found, augment=False), samples.batch(found, augment=True)
    value = model(plain).value
    assert value.std() > 0.01
    assert torch.allclose(model(samples.batch(found, augment=False, canonical=True)).value, value, atol=1e-3)
    logits = [model(batch).policy.gather(1, batch.best[:, None]) for batch in (plain, turned)]
    assert torch.allclose(*logits, atol=1e-3)


def test_a_network_survives_writing_and_reading(frozen):
    model = netfile.read(frozen)
    again = netfile.from_bytes(netfile.to_bytes(model), frozen)
    assert all(map(torch.equal, (model.calibration, *model.parameters()), (again.calibration, *again.parameters())))
    assert model.calibration[:, 0, 0].tolist() == pytest.approx([1.3477, 1.4526], abs=1e-4)
    with pytest.raises(ValueError, match="checksum"):
        netfile.from_bytes(frozen.read_bytes()[:-1], frozen)


def test_the_window_keeps_the_latest_samples(found):
    window = training.Window(100, CPU)
    numbered = torch.arange(250, dtype=torch.int16)[:, None].expand(-1, samples.COLUMNS)
    for start, end, kept in [(0, 30, range(30)), (30, 120, range(20, 120)), (120, 250, range(150, 250))]:
        window.add(numbered[start:end])
        assert set(window.draw(5000)[:, 0].tolist()) == set(kept)


def test_training_learns(games_file, found, tmp_path):
    flags = ["--out", tmp_path / "net", "--steps", "150", "--batch", "256", "--rate", "0.02", "--device", "cpu"]
    subprocess.run([sys.executable, ROOT / "scripts/train.py", games_file, *flags], check=True)
    labels = samples.batch(found, augment=False).label
    assert training.measure(netfile.read(tmp_path / "net"), found).value < 0.8 * labels.var()


def test_the_gpus_kernel_plays_valid_games_by_the_network(frozen, tmp_path, monkeypatch):
    # The rows of all grids would take a CPU minutes, so this network has none. Untouched zeros take no memory.
    model = netfile.read(frozen)
    for parameter in model.grid[-1].parameters():
        parameter.detach().zero_()
    zeros = torch.from_numpy(np.zeros((gpu.tables.GRIDS, 128), np.int32))
    monkeypatch.setattr(gpu.tables, "grid_rows", lambda *_: zeros)
    player = GpuPlayer(CPU)
    for file, seed in (("first", 1), ("again", 1), ("other", 2)):
        player.play(model, Games(60, 30, seed, tmp_path / file))
    first, again, other = ((tmp_path / file).read_bytes().partition(b"\n")[2] for file in ("first", "again", "other"))
    assert first == again != other

    played = ninefold.read_selfplay(tmp_path / "first")
    assert set(played.count_rule) == {False, True}
    early = played[played.ply < 20]
    output = model(samples.batch(samples.from_selfplay(early, CPU), augment=False))
    assert np.corrcoef(output.value.sigmoid().detach().numpy(), early.value)[0, 1] > 0.9
    # No proof is false: a side that has one wins, as neither side explores from there on.
    proven = played[played.score > 20_000]
    assert len(proven) > 30
    assert (proven.result == 1).mean() > 0.98
