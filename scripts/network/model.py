"""The network in floating point. `src/eval/nnue` runs the same one in integers."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from .features import ANYWHERE, BOARD_FEATURES, TURNED_CLASS, Ints, Table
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

# Each layer's units, by how the symmetries move them. Wider layers repeat these.
BOARD_INPUTS = concatenate(*[PLACES] * 7, FIXED)
GRID_INPUTS = concatenate(*[PLACES] * 6, *[FIXED] * 10)
ENCODER_UNITS = concatenate(*[FIXED] * 12, *[DIAGONALS, MIDDLES, PAIRS] * 2, *[CORNERS] * 4, *[EDGES] * 3)
CODE_UNITS = concatenate(*[FIXED] * 8, *[CORNERS] * 4, *[EDGES] * 2)
# No symmetry moves a unit out of its group of eight. `src/eval/nnue/boards.rs` has the same layout.
PRODUCT_UNITS = concatenate(
    *[PAIRS] * 6, *[CORNERS, EDGES] * 6, CORNERS, CORNERS, *[DIAGONALS, MIDDLES, *[FIXED] * 4] * 3
)

HIDDEN, HEAD = 16, 32
#: See `src/eval/calibration.rs`.
CALIBRATION_TERMS, CALIBRATION_KNOTS = 6, (60, 160)
SLOPES = len(CALIBRATION_KNOTS) + 1

# A symmetric encoder need only see one image of each board. For the others, its outputs change places.
_canonical = TURNED_CLASS.min(axis=0)
_seen, SEEN_ROW = np.unique(_canonical, return_inverse=True)
_turn_from_seen = (TURNED_CLASS[:, _canonical] == np.arange(len(_canonical))).argmax(axis=0)
SEEN_FEATURES, _ALL_FEATURES = Table(BOARD_FEATURES[_seen]), Table(BOARD_FEATURES)
_CANONICAL_BUCKETS = Table(np.concatenate([CANONICAL_TARGETS, CANONICAL_TARGETS + ANYWHERE + 1]))
_CANONICAL_PLACE = Table(np.searchsorted(CANONICAL_TARGETS, TARGETS.min(axis=0)))


class Shape(NamedTuple):
    """The sizes that a network's file states. They cost little time, as the engine caches what the encoders give."""

    #: The widths of each encoder's hidden layers, in multiples of 64, and the length of a code, in multiples of 32.
    board: tuple[int, ...]
    grid: tuple[int, ...]
    code: int


#: The shape of a network that is trained from nothing.
SHAPE = Shape(board=(256, 256), grid=(128, 128), code=64)


class Output(NamedTuple):
    #: The logit of the mover's expected score.
    value: Tensor
    #: The logit of d, where P(draw) = d * 2 * min(p, 1 - p) for an expected score p.
    drawishness: Tensor
    #: The base-2 logarithm of how far a search is expected to move the value.
    uncertainty: Tensor
    #: A logit for each of the 81 cells.
    policy: Tensor


def _repeated(units: Ints, width: int) -> Ints:
    return concatenate(*[units] * (width // units.shape[1]))


class Layer(nn.Linear):
    """A linear layer whose weights are tied under the symmetries. With `bias_for`, it has a bias for each of those."""

    def __init__(self, inputs: Ints, outputs: Ints, bias_for: Ints = FIXED) -> None:
        super().__init__(inputs.shape[1], outputs.shape[1])
        self.bias = nn.Parameter(self.bias.detach().repeat(bias_for.shape[1]))
        self.firsts = [product(outputs, inputs).min(axis=0), product(bias_for, outputs).min(axis=0)]


class Buckets(nn.Linear):
    """A linear layer for each tiebreak and target. A target's is the image of its canonical target's.

    Without `by_target`, all the targets share one.
    """

    def __init__(self, inputs: Ints, outputs: int, *, by_target: bool = True) -> None:
        super().__init__(inputs.shape[1], outputs)
        # They start alike, so that the next layer can read any of them.
        self.weight = nn.Parameter(self.weight.detach().repeat(2 * (ANYWHERE + 1), 1))
        self.bias = nn.Parameter(torch.zeros(len(self.weight)))
        weights = np.arange(self.weight.numel()).reshape(2, ANYWHERE + 1, outputs, -1)
        biases = np.arange(len(self.weight)).reshape(2, ANYWHERE + 1, outputs)
        for target, (turn, *_) in enumerate(TO_CANONICAL):
            source = TARGETS[turn, target] * by_target
            weights[:, target], biases[:, target] = weights[:, source][..., inputs[turn]], biases[:, source]
        self.firsts = [weights.ravel(), biases.ravel()]

    def apply_to(self, inputs: Tensor, batch: Batch) -> Tensor:
        weight = self.weight.view(-1, self.out_features, self.in_features)
        bias, place = self.bias.view(-1, self.out_features), batch.target
        if batch.is_canonical:
            used = _CANONICAL_BUCKETS.on(inputs.device)
            weight, bias, place = weight.index_select(0, used), bias.index_select(0, used), _CANONICAL_PLACE[place]
        every = functional.linear(inputs, weight.flatten(0, 1), bias.ravel()).view(len(inputs), *bias.shape)
        bucket = len(bias) // 2 * batch.count_rule + place
        return every.gather(1, bucket[:, None, None].expand(-1, 1, self.out_features))[:, 0]


def _encoder(inputs: Ints, widths: tuple[int, ...], outputs: Ints) -> nn.Sequential:
    units = [inputs, *(_repeated(ENCODER_UNITS, width) for width in widths), outputs]
    return nn.Sequential(*(part for pair in pairwise(units) for part in (Layer(*pair), nn.ReLU())))[:-1]


def no_calibration() -> Tensor:
    """The weights that change nothing: a row for each slope, for the drawishness, and for its gain with the value."""
    weights = torch.zeros(SLOPES + 2, CALIBRATION_TERMS)
    weights[:SLOPES, 0] = weights[SLOPES, 1] = 1
    return weights


class Network(nn.Module):
    """A new one is symmetric: the layers up to the products, and the policy, are tied."""

    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.shape, code = shape, _repeated(CODE_UNITS, shape.code)
        # Beside its code, a board gives a logit for playing each of its cells and one for sending there.
        board_outputs = concatenate(code, PLACES, FIXED)
        self.board = _encoder(BOARD_INPUTS, shape.board, board_outputs)
        self.grid = _encoder(GRID_INPUTS, shape.grid, code)
        # It reads the codes of the nine boards, the target board and the grid.
        codes = concatenate(product(PLACES, code), code, code)
        self.projection = Layer(codes, concatenate(PRODUCT_UNITS, PRODUCT_UNITS), bias_for=TARGETS)
        # Half way up, both factors of a product pass a gradient.
        nn.init.constant_(self.projection.bias, 0.4)
        self.hidden = Buckets(PRODUCT_UNITS, HIDDEN)
        self.head = Buckets(_repeated(FIXED, 2 * HIDDEN), HEAD, by_target=False)
        self.out = Buckets(_repeated(FIXED, HEAD), 3, by_target=False)
        self.policy = Layer(PRODUCT_UNITS, product(PLACES, PLACES))
        self.reset_calibration()
        sources = np.argsort(board_outputs)[_turn_from_seen]
        self._from_seen = Table((SEEN_ROW[:, None] * board_outputs.shape[1] + sources).ravel())
        vector = nn.utils.parameters_to_vector(self.parameters())
        nn.utils.vector_to_parameters(self.tie().spread(vector.detach()), self.parameters())

    def reset_calibration(self) -> None:
        """Training makes a calibration wrong, so the trainer drops it. `calibrate.py` fits a new one."""
        self.calibration = no_calibration().repeat(2, 1, 1)

    def tie(self) -> Tie:
        """The tie of the vector of all parameters."""
        firsts = [first for layer in self.modules() if isinstance(layer, Layer | Buckets) for first in layer.firsts]
        return Tie(torch.from_numpy(concatenate(*(first[None] for first in firsts))[0]).to(self.out.bias.device))

    def is_symmetric(self) -> bool:
        vector = nn.utils.parameters_to_vector(self.parameters())
        return torch.equal(self.tie().spread(vector), vector)

    def forward(self, batch: Batch) -> Output:
        device, index = batch.target.device, batch.boards
        # Encoding each distinct board once is cheaper than encoding the batch's.
        if batch.is_canonical:
            table = self.board(SEEN_FEATURES.on(device)).float().ravel().index_select(0, self._from_seen.on(device))
        else:
            table = self.board(_ALL_FEATURES.on(device)).float()
        codes, policies = table.view(len(BOARD_FEATURES), -1).split([self.shape.code, 10], dim=1)
        # On a free move the target's code is a row of zeros, added at the end.
        sent_to = functional.pad(index, (0, 1), value=len(codes)).gather(1, batch.target[:, None])
        codes = functional.pad(codes, (0, 0, 0, 1)).index_select(0, torch.cat([index, sent_to], dim=1).ravel())
        grid = self.grid(batch.grid)

        # The target's bias is the weight of a one-hot input. Sixteen of those keep the product's sizes round.
        is_target = batch.target[:, None] == torch.arange(16, device=device)
        inputs = torch.cat([codes.to(grid.dtype).view(len(index), -1), grid, is_target.to(grid.dtype)], dim=1)
        biases = functional.pad(self.projection.bias.view(ANYWHERE + 1, -1).T, (0, 16 - (ANYWHERE + 1)))
        accumulator = functional.linear(inputs, torch.cat([self.projection.weight, biases], dim=1))
        left, right = functional.hardtanh(accumulator, 0, 1).chunk(2, dim=1)
        products = left * right

        hidden = self.hidden.apply_to(products, batch)
        head = self.head.apply_to(torch.cat([hidden, -hidden], dim=1).relu(), batch).relu()
        logits = self.out.apply_to(head, batch).float()
        playing, sending = policies.index_select(0, index.ravel()).view(-1, 9, 10).split([9, 1], dim=2)
        policy = self.policy(products) + (playing + sending.transpose(1, 2)).flatten(1)
        return Output(logits[:, 0], logits[:, 1], logits[:, 2], policy)
