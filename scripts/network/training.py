"""Fits the network to self-play games."""

import math
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import functional

from . import games, muon, netfile, samples
from .model import Network
from .samples import Batch

BATCH_SIZE = 4096
WARMUP_STEPS = 50
WEIGHT_DECAY = 0.04
POLICY_WEIGHT = 0.005
DRAW_WEIGHT = 0.02
UNCERTAINTY_WEIGHT = 0.001
#: In measuring an error, no chance counts as smaller than this, and no error in logits as smaller than the next.
LOGIT_EPS, LEAST_ERROR = 0.01, 0.03
STEPS_PER_CHECKPOINT = 1000
#: The last file's first games, at most this many and a tenth of it, are kept out of training to measure on.
HELD_OUT_GAMES = 2000


@dataclass(frozen=True)
class Recipe:
    #: The batches to train on.
    steps: int
    #: The learning rate at the start. It falls linearly to nothing.
    rate: float
    seed: int
    #: Whether to multiply in bfloat16: twice as fast on a CPU that has it, and far slower on others.
    bfloat16: bool = False


class Losses(NamedTuple):
    value: Tensor
    policy: Tensor
    draw: Tensor
    uncertainty: Tensor

    def __str__(self) -> str:
        return ", ".join(f"{name} {loss.item():.5f}" for name, loss in self._asdict().items())


def losses(model: Network, batch: Batch) -> Losses:
    output = model(batch)
    expected = output.value.sigmoid()
    value = functional.mse_loss(expected, batch.label)
    cross_entropy = functional.cross_entropy(output.policy + 50 * (batch.legal - 1), batch.best, reduction="none")
    drawn = 2 * torch.minimum(expected, 1 - expected).detach() * output.drawishness.sigmoid()
    draw = ((drawn - batch.drawn).square() * (batch.drawn >= 0)).mean()
    # A move matters most while the game is in the balance.
    weight = batch.undecided * (0.25 + 3 * batch.label * (1 - batch.label))
    # The likelihood of the error under a Laplace distribution, whose best scale is the mean error.
    error = (batch.label.logit(LOGIT_EPS) - expected.detach().logit(LOGIT_EPS)).abs() + LEAST_ERROR
    uncertainty = (error * torch.exp2(-output.uncertainty) + math.log(2) * output.uncertainty).mean()
    return Losses(value, (cross_entropy * weight).mean(), draw, uncertainty)


def load(paths: Sequence[Path]) -> tuple[NDArray[np.void], Batch]:
    """The samples to train on, mapped from a temporary file as they may not fit in memory; and some to measure on."""
    *earlier, last = (games.read(path)[1] for path in paths)
    if len(last) < 10:
        raise games.BadFileError(f"{paths[-1]} holds fewer than 10 games")
    held_out, rest = np.split(last, [min(HELD_OUT_GAMES, len(last) // 10)])
    with tempfile.TemporaryFile() as store:
        for file in (*earlier, rest):
            for start in range(0, len(file), games.CHUNK_GAMES):
                samples.from_games(np.asarray(file[start : start + games.CHUNK_GAMES])).tofile(store)
        store.flush()
        training = np.asarray(np.memmap(store, samples.SAMPLE, "r"))
    return training, samples.batch(samples.from_games(held_out), augment=False)


class Trainer:
    """A model and its optimisers: Muon for the inner matrices, AdamW for the rest. A symmetric model stays so."""

    def __init__(self, model: Network, *, bfloat16: bool = False) -> None:
        self.model, self.bfloat16, self.is_symmetric = model, bfloat16, model.is_symmetric()
        inner = {name: p for name, p in model.named_parameters() if name.endswith("weight") and ".out." not in name}
        self.matrices = list(inner.values())
        self.velocities = [torch.zeros_like(matrix) for matrix in self.matrices]
        others = [p for name, p in model.named_parameters() if name not in inner]
        self.adam = torch.optim.AdamW(others, weight_decay=0, fused=True)

    def step(self, chosen: NDArray[np.void], rate: float) -> None:
        self.model.zero_grad()
        precision = torch.autocast("cpu", enabled=self.bfloat16, cache_enabled=False)
        with precision:
            loss = losses(self.model, samples.batch(chosen, augment=True, canonical=self.is_symmetric))
        others = POLICY_WEIGHT * loss.policy + DRAW_WEIGHT * loss.draw + UNCERTAINTY_WEIGHT * loss.uncertainty
        torch.autograd.backward(loss.value + others)
        for parameter, tie in self.model.ties if self.is_symmetric else ():
            if parameter.grad is not None:
                parameter.grad = tie.mean(parameter.grad)
        with precision:
            for matrix, velocity in zip(self.matrices, self.velocities, strict=True):
                muon.step(matrix, velocity, rate, WEIGHT_DECAY)
        self.adam.param_groups[0]["lr"] = rate
        self.adam.step()
        for parameter in self.model.parameters():
            parameter.detach().clamp_(-netfile.MAX_WEIGHT, netfile.MAX_WEIGHT)
        if self.is_symmetric:
            # Rounding would part the tied weights.
            self.model.symmetrise()

    def save(self, path: Path, job: object, step: int) -> None:
        draft = path.with_name(path.name + ".part")
        state = {"model": self.model.state_dict(), "adam": self.adam.state_dict(), "velocities": self.velocities}
        torch.save({"job": job, "step": step, **state}, draft)
        draft.replace(path)

    def resume(self, path: Path, job: object) -> int:
        """Takes up a checkpoint of the same job, if there is one, and returns its step."""
        if not path.exists() or (saved := torch.load(path))["job"] != job:
            return 0
        self.model.load_state_dict(saved["model"])
        self.adam.load_state_dict(saved["adam"])
        self.velocities = saved["velocities"]
        return int(saved["step"])


def train(paths: Sequence[Path], start: Path | None, out: Path, recipe: Recipe) -> None:
    """Trains from the network `start`, or from nothing, and writes `out`. An interrupted run carries on."""
    torch.manual_seed(recipe.seed)
    torch.set_flush_denormal(True)
    trainer = Trainer(netfile.read(start) if start else Network(), bfloat16=recipe.bfloat16)
    # The games' scores are calibrated, so a network that learns them needs no more.
    trainer.model.calibration = Network().calibration
    training, held_out = load(paths)
    job = (asdict(recipe), str(start), [str(path) for path in paths], len(training))
    checkpoint = out.with_name(out.name + ".checkpoint")

    def measure(step: int) -> None:
        with torch.no_grad():
            print(f"step {step} of {recipe.steps}: {losses(trainer.model, held_out)}", file=sys.stderr, flush=True)

    first = trainer.resume(checkpoint, job)
    print(f"{len(training)} positions", file=sys.stderr)
    measure(first)
    for step in range(first, recipe.steps):
        chosen = np.random.default_rng([recipe.seed, step]).integers(len(training), size=BATCH_SIZE)
        rate = recipe.rate * min((step + 1) / WARMUP_STEPS, 1 - step / recipe.steps)
        trainer.step(training.take(chosen), rate)
        if (step + 1) % STEPS_PER_CHECKPOINT == 0 or step + 1 == recipe.steps:
            trainer.save(checkpoint, job, step + 1)
            measure(step + 1)
    netfile.write(trainer.model, out)
    checkpoint.unlink(missing_ok=True)
