"""The network in floating point. `src/eval/nnue` runs the same one in integers."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from .features import ANYWHERE, BOARD_FEATURES
from .samples import Batch

FEATURES = 64
ENCODER = 64
CODE = 32
#: Beside its code, a board gives a logit for playing each of its cells and one for sending there, then padding.
POLICY_BIASES = 16
#: The nine boards, the target board and the big grid.
SLOTS = 11
ACCUMULATOR = 256
HIDDEN = 16
HEAD = 32


class Output(NamedTuple):
    #: The logit of the mover's expected score.
    value: Tensor
    #: The logit of d, where P(draw) = d * 2 * min(p, 1 - p) for an expected score p.
    drawishness: Tensor
    #: The base-2 logarithm of how far a search is expected to move the value.
    uncertainty: Tensor
    #: A logit for each of the 81 cells.
    policy: Tensor


class Encoder(nn.Module):
    def __init__(self, outputs: int) -> None:
        super().__init__()
        self.first = nn.Linear(FEATURES, ENCODER)
        self.second = nn.Linear(ENCODER, outputs)

    def forward(self, inputs: Tensor) -> Tensor:
        code: Tensor = self.second(self.first(inputs).relu())
        return code


class Head(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.hidden = nn.Linear(2 * HIDDEN, HEAD)
        self.out = nn.Linear(HEAD, 3)

    def forward(self, hidden: Tensor) -> Tensor:
        logits: Tensor = self.out(self.hidden(hidden).relu())
        return logits


class Network(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.board_features = torch.from_numpy(BOARD_FEATURES)
        self.board = Encoder(CODE + POLICY_BIASES)
        self.grid = Encoder(CODE)
        self.projection = nn.Linear(SLOTS * CODE, ACCUMULATOR, bias=False)
        # Half way up, both factors of a product pass a gradient.
        self.target_bias = nn.Parameter(torch.full((ANYWHERE + 1, ACCUMULATOR), 0.4))
        self.hidden = nn.Linear(ACCUMULATOR // 2, HIDDEN)
        self.draw_rule = Head()
        self.count_rule = Head()
        self.policy = nn.Linear(ACCUMULATOR // 2, 81)
        #: For each tiebreak: the scale of the value's logit, and the scale and offset of the drawishness's.
        #: The engine applies it to what it reports, and `calibrate.py` fits it.
        self.calibration = torch.tensor([[1.0, 1.0, 0.0]] * 2)

    def forward(self, batch: Batch) -> Output:
        # Encoding each distinct board once is cheaper than encoding the batch's.
        codes, policy_biases = self.board(self.board_features).split([CODE, POLICY_BIASES], dim=1)
        sent_to = batch.boards.gather(1, batch.target.clamp(max=8)[:, None])
        # On a free move the target's code is the row of zeros at the end.
        sent_to = sent_to.masked_fill(batch.target[:, None] == ANYWHERE, len(codes))
        table = torch.cat([codes, codes.new_zeros(1, CODE), self.grid(batch.grid)])
        grids = torch.arange(len(codes) + 1, len(table))[:, None]
        slots = table.index_select(0, torch.cat([batch.boards, sent_to, grids], dim=1).ravel())

        bias = self.target_bias.index_select(0, batch.target)
        accumulator = torch.addmm(bias, slots.view(-1, SLOTS * CODE), self.projection.weight.T)
        left, right = functional.hardtanh(accumulator, 0, 1).chunk(2, dim=1)
        products = left * right

        hidden = self.hidden(products)
        hidden = torch.cat([hidden, -hidden], dim=1).relu()
        logits = torch.where(batch.count_rule[:, None] == 1, self.count_rule(hidden), self.draw_rule(hidden))

        cells, sending = policy_biases[:, :10].contiguous().index_select(0, batch.boards.ravel()).split([9, 1], dim=1)
        biases = cells.view(-1, 9, 9) + sending.view(-1, 1, 9)
        return Output(logits[:, 0], logits[:, 1], logits[:, 2], self.policy(products) + biases.reshape(-1, 81))
