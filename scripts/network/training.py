"""Fits the network to samples, on a CPU or a GPU."""

import argparse
import copy
from collections.abc import Sequence

import torch
from torch import Tensor, nn

from . import cpu, samples
from .losses import Losses, losses
from .model import Network
from .optimiser import Optimiser

#: A new optimiser's rate rises over this many steps, while it learns the sizes of the gradients.
WARMUP_STEPS = 50


@torch.no_grad()
def measure(model: Network, held_out: Tensor) -> Losses:
    return losses(model, samples.batch(held_out, augment=False))


def _total_loss(model: Network, chosen: Tensor, is_symmetric: bool) -> Tensor:
    return losses(model, samples.batch(chosen, augment=True, canonical=is_symmetric)).total()


def annealed(rate: float, steps: int) -> list[float]:
    """Learning rates that fall in a line from `rate` to nothing."""
    return [rate * (1 - step / steps) for step in range(steps)]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """The flags of every script that trains."""

    def device(name: str) -> torch.device:
        if name not in ("cpu", "cuda") or (name == "cuda" and not torch.cuda.is_available()):
            raise argparse.ArgumentTypeError(f"'{name}' is not here: give cpu, or cuda where there is an NVIDIA GPU")
        return torch.device(name)

    best = "cuda" if torch.cuda.is_available() else "cpu"
    parser.add_argument("--device", type=device, default=best, help="cpu, or cuda for a GPU")
    parser.add_argument("--batch", type=int, default=16384, help="positions in a batch; a GPU wants 32768 or more")
    parser.add_argument("--bfloat16", action="store_true", help="train in bfloat16: faster on GPUs and the newest CPUs")


def configure_torch(threads: int) -> None:
    torch.set_num_threads(threads)
    torch.set_flush_denormal(True)
    torch.backends.cuda.matmul.allow_tf32 = True


class Window:
    """The latest samples, up to a fixed number."""

    def __init__(self, capacity: int, device: torch.device) -> None:
        self.samples = torch.empty(capacity, samples.COLUMNS, dtype=torch.int16, device=device)
        self.added = 0
        # A tensor, so that a CUDA graph reads its value of the moment.
        self._size = torch.ones((), dtype=torch.int64, device=device)

    def __len__(self) -> int:
        return min(self.added, len(self.samples))

    def add(self, fresh: Tensor) -> None:
        fresh = fresh[-len(self.samples) :]
        places = torch.arange(self.added, self.added + len(fresh), device=fresh.device) % len(self.samples)
        self.samples[places] = fresh
        self.added += len(fresh)
        self._size.fill_(len(self))

    def draw(self, count: int) -> Tensor:
        return self.samples.index_select(0, torch.randint(1 << 62, (count,), device=self.samples.device) % self._size)


class Trainer:
    """Trains a model on batches from a window."""

    def __init__(self, model: Network, window: Window, batch_size: int, *, bfloat16: bool) -> None:
        self.device = window.samples.device
        self.model, self.window, self.batch_size, self.bfloat16 = model.to(self.device), window, batch_size, bfloat16
        self.optimiser = Optimiser(self.model)
        self.steps = 0
        self._rate = torch.zeros((), device=self.device)
        self._loss = _total_loss
        self._graph: torch.cuda.CUDAGraph | None = None

    def train(self, rates: Sequence[float]) -> Network:
        """Takes a step at each of these learning rates.

        It returns the mean of the weights over those steps, which plays better than the last ones at a steady rate.
        """
        total = torch.zeros_like(self.optimiser.vector, dtype=torch.float64)
        for rate in rates:
            self.steps += 1
            self._rate.fill_(rate * min(self.steps / WARMUP_STEPS, 1))
            # A step is hundreds of small kernels, so a GPU fuses them and launches them at once. The first step has
            # copied the tables there by then.
            if self.device.type == "cuda" and self.steps == 2:
                self._loss = torch.compile(_total_loss, dynamic=False)
            if self.device.type == "cuda" and self.steps == 4:
                self._graph = torch.cuda.CUDAGraph()
                with torch.cuda.graph(self._graph):
                    self._step()
            if self._graph:
                self._graph.replay()
            else:
                self._step()
            total += self.optimiser.vector
        mean = copy.deepcopy(self.model)
        nn.utils.vector_to_parameters((total / len(rates)).float(), mean.parameters())
        return mean

    def _step(self) -> None:
        chosen = self.window.draw(self.batch_size)
        with torch.autocast(self.device.type, torch.bfloat16, enabled=self.bfloat16, cache_enabled=False):
            if self.optimiser.tie and self.device.type == "cpu":
                gradients = cpu.gradients(self.model, chosen)
            else:
                loss = self._loss(self.model, chosen, self.optimiser.tie is not None)
                gradients = torch.autograd.grad(loss, list(self.model.parameters()))
            self.optimiser.step(gradients, self._rate)
