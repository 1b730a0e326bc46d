"""The gradient of a symmetric network on a CPU, several times as fast as PyTorch finds it.

A row of the accumulator depends on one board alone, and a symmetry only permutes it. So PyTorch computes the rows of
one image of each board, once for a whole batch. A small kernel, compiled by `c++` on first use, does what is left for
each sample, and PyTorch takes the rows' gradients back through the encoders.
"""

import ctypes
import functools
import struct
import subprocess
import tempfile
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from network import features, losses, model, samples
from network.features import Table
from network.model import PRODUCT_UNITS, Network
from network.symmetry import TARGETS, TO_CANONICAL

SOURCE = Path(__file__).with_name("gradient.cpp")
# Sums may be taken in any order, so that they use vectors. -ffast-math would change the whole process's arithmetic.
FLAGS = (
    "-std=c++17 -O3 -march=native -funroll-loops -fassociative-math -fno-signed-zeros -fno-trapping-math -fPIC -shared"
)

# The kernel's `Symmetry` and `Pattern` tables.
_SYMMETRIES = torch.from_numpy(np.column_stack([TARGETS, PRODUCT_UNITS, np.argsort(PRODUCT_UNITS)])).int()
_IMAGES = np.column_stack([model.SEEN_ROW, features.TURNED_CLASS.argmin(axis=0)])
_PATTERNS = torch.from_numpy(np.column_stack([_IMAGES[features.BOARD_CLASS], features.EMPTY])).short()

_STANDING, _TO_CANONICAL = Table(features.STANDING), Table(TO_CANONICAL.ravel())
# A grid's key has each board's standing as a digit in base 6, and then the tiebreak.
_DIGITS = 6 ** torch.arange(10)
_TURNED_DIGITS = _DIGITS[TARGETS.T].double()


@functools.cache
def _kernel() -> ctypes.CDLL:
    constants = {
        "PRODUCTS": PRODUCT_UNITS.shape[1],
        "HIDDEN": model.HIDDEN,
        "HEAD": model.HEAD,
        "LABEL_SCALE": samples.LABEL_SCALE,
        **{name: value for name, value in vars(losses).items() if isinstance(value, float)},
    }
    with tempfile.TemporaryDirectory() as folder:
        library = Path(folder) / "gradient.so"
        defines = (f"-D{name}={value}" for name, value in constants.items())
        subprocess.run(["c++", *FLAGS.split(), *defines, SOURCE, "-o", library], check=True)
        return ctypes.CDLL(str(library))


def gradients(network: Network, chosen: Tensor) -> tuple[Tensor, ...]:
    """For each parameter, the gradient of these samples' mean loss. Only its mean over tied weights is meaningful."""
    columns = chosen.long()
    standings = torch.column_stack([_STANDING[columns[:, :9]], columns[:, samples.COUNT_RULE]])
    # Each grid is encoded once too, as its image with the least key.
    keys, grid_turns = (standings.double() @ _TURNED_DIGITS).min(dim=1)
    keys, grids = torch.unique(keys.long(), return_inverse=True)
    standings = keys[:, None] // _DIGITS % 6
    turns = _TO_CANONICAL[8 * columns[:, samples.TARGET] + torch.arange(len(chosen)) % 8]

    codes, policy_biases = network.board(model.SEEN_FEATURES.on(chosen.device)).split([network.shape.code, 10], dim=1)
    slots = network.projection.weight.view(-1, 11, network.shape.code).transpose(0, 1)
    weights = [
        (codes @ slots[:10].flatten(0, 1).T).float(),
        policy_biases.contiguous().float(),
        (network.grid(features.grid_features(standings[:, :9], standings[:, 9])) @ slots[10].T).float(),
        network.projection.bias,
        *(part for layer in (network.out, network.policy, network.hidden, network.head) for part in layer.parameters()),
    ]
    found = [torch.zeros_like(tensor) for tensor in weights]

    job = [chosen, grids, grid_turns, turns, _PATTERNS, _SYMMETRIES]
    job += [tensor for pair in zip(weights, found, strict=True) for tensor in pair]
    for layer in (network.hidden, network.head):
        job.append(layer.weight.detach().view(-1, layer.out_features, layer.in_features).mT.contiguous())
    _kernel().add_gradients(struct.pack(f"{len(job)}P", *(tensor.data_ptr() for tensor in job)), len(chosen))
    return tuple(part / len(chosen) for part in torch.autograd.grad(weights, list(network.parameters()), found))
