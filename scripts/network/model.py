"""The network in floating point. `src/eval/nnue` runs the same one in integers."""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from .features import ANYWHERE, BOARD_FEATURES, TURNED_CLASS, Ints
from .samples import Batch
from .symmetry import (
    CANONICAL_TARGETS,
    CORNERS,
    DIAGONALS,
    EDGES,
    FIXED,
    MIDDLES,
    PAIRS,
    PLACES,
    TARGETS,
    TO_CANONICAL,
    Tie,
    concatenate,
    product,
)

# Each layer's units, by how the symmetries move them.
BOARD_INPUTS = concatenate(*[PLACES] * 7, FIXED)
GRID_INPUTS = concatenate(*[PLACES] * 6, *[FIXED] * 10)
GRID_ENCODER = concatenate(*[FIXED] * 12, *[DIAGONALS, MIDDLES, PAIRS] * 2, *[CORNERS] * 4, *[EDGES] * 3)
BOARD_ENCODER = concatenate(GRID_ENCODER, GRID_ENCODER)
CODE_UNITS = concatenate(*[FIXED] * 8, *[CORNERS] * 4, *[EDGES] * 2)
#: Beside its code, a board gives a logit for playing each of its cells and one for sending there.
BOARD_OUTPUTS = concatenate(CODE_UNITS, PLACES, FIXED)
#: The codes of the nine boards, the target board and the big grid.
SLOT_UNITS = concatenate(product(PLACES, CODE_UNITS), CODE_UNITS, CODE_UNITS)
PRODUCT_UNITS = concatenate(*[FIXED] * 12, *[DIAGONALS, MIDDLES] * 3, *[CORNERS] * 8, *[EDGES, PAIRS] * 6)
ACCUMULATOR_UNITS = concatenate(PRODUCT_UNITS, PRODUCT_UNITS)

CODE = CODE_UNITS.shape[1]
PRODUCTS = PRODUCT_UNITS.shape[1]
HIDDEN = 16
HEAD = 32

# A symmetric encoder need only see one image of each board. For the others, its outputs change places.
_canonical = TURNED_CLASS.min(axis=0)
_seen, _row = np.unique(_canonical, return_inverse=True)
_turn = (TURNED_CLASS[:, _canonical] == np.arange(len(_canonical))).argmax(axis=0)
_SEEN_FEATURES = torch.from_numpy(BOARD_FEATURES[_seen])
_FROM_SEEN = torch.from_numpy(_row[:, None] * BOARD_OUTPUTS.shape[1] + np.argsort(BOARD_OUTPUTS)[_turn]).ravel()
_ALL_FEATURES = torch.from_numpy(BOARD_FEATURES)
_CANONICAL_TARGETS = torch.from_numpy(CANONICAL_TARGETS)
_CANONICAL_BUCKET = torch.from_numpy(np.searchsorted(CANONICAL_TARGETS, TARGETS.min(axis=0)))


class Output(NamedTuple):
    #: The logit of the mover's expected score.
    value: Tensor
    #: The logit of d, where P(draw) = d * 2 * min(p, 1 - p) for an expected score p.
    drawishness: Tensor
    #: The base-2 logarithm of how far a search is expected to move the value.
    uncertainty: Tensor
    #: A logit for each of the 81 cells.
    policy: Tensor


class Layer(nn.Linear):
    """A linear layer whose weights can be tied."""

    def __init__(self, inputs: Ints, outputs: Ints, *, bias: bool = True) -> None:
        super().__init__(inputs.shape[1], outputs.shape[1], bias)
        self.ties = [(self.weight, Tie(product(outputs, inputs)))] + [(self.bias, Tie(outputs))] * bias


class Head(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.hidden = nn.Linear(2 * HIDDEN, HEAD)
        self.out = nn.Linear(HEAD, 3)

    def forward(self, hidden: Tensor) -> Tensor:
        logits: Tensor = self.out(self.hidden(hidden).relu())
        return logits


class Network(nn.Module):
    """A new one is symmetric: the layers up to the products, and the policy, are tied."""

    def __init__(self) -> None:
        super().__init__()
        self.board = nn.Sequential(
            *(Layer(BOARD_INPUTS, BOARD_ENCODER), nn.ReLU()),
            *(Layer(BOARD_ENCODER, BOARD_ENCODER), nn.ReLU()),
            Layer(BOARD_ENCODER, BOARD_OUTPUTS),
        )
        self.grid = nn.Sequential(Layer(GRID_INPUTS, GRID_ENCODER), nn.ReLU(), Layer(GRID_ENCODER, CODE_UNITS))
        self.projection = Layer(SLOT_UNITS, ACCUMULATOR_UNITS, bias=False)
        # Half way up, both factors of a product pass a gradient.
        self.target_bias = nn.Parameter(torch.full((ANYWHERE + 1, 2 * PRODUCTS), 0.4))
        #: A bucket for each target. They start alike, so that the heads can read any of them.
        first = nn.Linear(PRODUCTS, HIDDEN)
        self.hidden_weight = nn.Parameter(first.weight.detach().repeat(ANYWHERE + 1, 1))
        self.hidden_bias = nn.Parameter(torch.zeros(ANYWHERE + 1, HIDDEN))
        self.draw_rule = Head()
        self.count_rule = Head()
        self.policy = Layer(PRODUCT_UNITS, product(PLACES, PLACES))
        #: For each tiebreak: the scale of the value's logit; the scale and offset of the drawishness's, and its slope
        #: in |value|. The engine applies it to what it reports, and `calibrate.py` fits it.
        self.calibration = torch.tensor([[1.0, 1.0, 0.0, 0.0]] * 2)

        self.ties = [tie for layer in self.modules() if isinstance(layer, Layer) for tie in layer.ties]
        self.ties.append((self.target_bias, Tie(product(TARGETS, ACCUMULATOR_UNITS))))
        self.symmetrise()

    @torch.no_grad()
    def symmetrise(self) -> None:
        """Makes tied weights exactly equal, and each bucket an image of its canonical target's."""
        for parameter, tie in self.ties:
            parameter.copy_(tie.spread(parameter))
        buckets = self.hidden_weight.view(ANYWHERE + 1, HIDDEN, PRODUCTS)
        for target, (turn, *_) in enumerate(TO_CANONICAL):
            buckets[target] = buckets[TARGETS[turn, target]][:, PRODUCT_UNITS[turn]]
            self.hidden_bias[target] = self.hidden_bias[TARGETS[turn, target]]

    def is_symmetric(self) -> bool:
        return all(torch.equal(parameter, tie.spread(parameter)) for parameter, tie in self.ties)

    def forward(self, batch: Batch) -> Output:
        # Encoding each distinct board once is cheaper than encoding the batch's.
        if batch.is_canonical:
            table = self.board(_SEEN_FEATURES).float().ravel().index_select(0, _FROM_SEEN).view(len(_ALL_FEATURES), -1)
        else:
            table = self.board(_ALL_FEATURES).float()
        # On a free move the target's code is the row of zeros at the end.
        boards = functional.pad(table, (0, 0, 0, 1)).index_select(0, batch.boards.ravel()).view(*batch.boards.shape, -1)
        codes, playing, sending = torch.split(boards, [CODE, 9, 1], dim=2)
        grid = self.grid(batch.grid)

        is_target = functional.one_hot(batch.target, ANYWHERE + 1).to(grid.dtype)
        slots = torch.cat([codes.to(grid.dtype).flatten(1), grid], dim=1)
        left, right = functional.hardtanh(self.projection(slots) + is_target @ self.target_bias, 0, 1).chunk(2, dim=1)
        products = left * right

        hidden = self._hidden(products, batch)
        hidden = torch.cat([hidden, -hidden], dim=1).relu()
        logits = torch.where(batch.count_rule[:, None] == 1, self.count_rule(hidden), self.draw_rule(hidden)).float()
        policy = self.policy(products) + (playing[:, :9] + sending[:, :9].transpose(1, 2)).flatten(1)
        return Output(logits[:, 0], logits[:, 1], logits[:, 2], policy)

    def _hidden(self, products: Tensor, batch: Batch) -> Tensor:
        bias: Tensor = self.hidden_bias
        weight, bucket = self.hidden_weight.view(-1, HIDDEN, PRODUCTS), batch.target
        if batch.is_canonical:
            weight, bias, bucket = weight[_CANONICAL_TARGETS], bias[_CANONICAL_TARGETS], _CANONICAL_BUCKET[bucket]
        every = functional.linear(products, weight.flatten(0, 1), bias.ravel()).view(len(products), -1, HIDDEN)
        return (every * functional.one_hot(bucket, len(bias))[:, :, None]).sum(dim=1)
