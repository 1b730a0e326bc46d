"""The tables that the self-play kernel reads, in the layouts of the structures in `rules.cuh` and `network.cuh`."""

import numpy as np
import torch
from torch import Tensor

from network import features
from network.features import ANYWHERE, BOARD_CLASS, EMPTY, STANDING, SWAPPED
from network.model import HIDDEN, Network

GRIDS = 6**9
ROW_BITS, PRODUCT_BITS, ACTIVATION_BITS, WEIGHT_BITS = 9, 8, 10, 12


def boards() -> Tensor:
    """A `Board` for each pattern, in which 1 is X's mark."""
    threats = (EMPTY & features.COMPLETIONS[marks] != 0 for marks in (features.OWN, features.OTHER))
    flags = (features.WON, features.LOST, features.WINNABLE, features.LOSABLE, *threats, EMPTY != 0)
    table = np.zeros(len(EMPTY), [("flags", "<u8"), ("kind", "<u2", 2), ("standing", "u1", 2), ("empty", "<u2")])
    table["flags"] = (np.stack(flags, axis=1) << 9 * np.arange(len(flags))).sum(axis=1)
    table["kind"] = np.column_stack([BOARD_CLASS, BOARD_CLASS[SWAPPED]])
    table["standing"] = np.column_stack([STANDING, STANDING[SWAPPED]])
    table["empty"] = EMPTY
    return torch.from_numpy(table.view(np.uint8))


def lines() -> Tensor:
    return torch.from_numpy(features.COMPLETIONS | features.HAS_LINE * (features.FULL + 1)).short()


def _fixed(numbers: Tensor, fraction_bits: int, kind: torch.dtype = torch.int32) -> Tensor:
    return (numbers * (1 << fraction_bits)).round().to(kind).contiguous()


def _rows(rows: Tensor) -> Tensor:
    """Each product's two factors in one word, so that one addition serves both."""
    left, right = _fixed(rows, ROW_BITS).chunk(2, dim=-1)
    return left.add(right, alpha=1 << 16)


def grid_rows(model: Network, count_rule: int) -> Tensor:
    """The row of every grid, 5 GB in all. A grid's index has each board's standing as a digit in base 6."""
    code, device = model.shape.code, model.projection.weight.device
    weight = model.projection.weight[:, 10 * code : 11 * code]
    rows = torch.empty(GRIDS, len(weight) // 2, dtype=torch.int32, device=device)
    for indices, part in zip(torch.arange(GRIDS, device=device).chunk(36), rows.chunk(36), strict=True):
        standings = indices[:, None] // 6 ** torch.arange(9, device=device) % 6
        inputs = features.grid_features(standings, torch.full_like(indices, count_rule))
        part.copy_(_rows(model.grid(inputs) @ weight.T))
    return rows


@torch.no_grad()
def network(model: Network, count_rule: int) -> list[Tensor]:
    """The tables of one tiebreak's `Network`, in the order of its fields."""
    code, weight = model.shape.code, model.projection.weight
    codes, policies = model.board(torch.from_numpy(features.BOARD_FEATURES).to(weight.device)).split([code, 10], dim=1)
    slots = codes @ weight[:, : 10 * code].view(-1, 10, code).permute(1, 2, 0)
    has_target = torch.arange(ANYWHERE + 1, device=weight.device) != ANYWHERE
    target_rows = has_target[:, None, None] * slots[9] + model.projection.bias.view(ANYWHERE + 1, 1, -1)

    (hidden, hidden_biases), (head, head_biases), (out, out_biases) = (
        (
            layer.weight.view(2, ANYWHERE + 1, layer.out_features, -1)[count_rule],
            layer.bias.view(2, ANYWHERE + 1, -1)[count_rule],
        )
        for layer in (model.hidden, model.head, model.out)
    )
    positive, negative = head.mT.chunk(2, dim=1)
    # Each of the 32 units adds a 32nd of the outputs' biases.
    shares = _fixed(out_biases[:, 0::2], ACTIVATION_BITS, torch.int16).view(torch.int32).expand_as(head_biases)
    units = (_fixed(head_biases, ACTIVATION_BITS + WEIGHT_BITS), *_fixed(out[:, 0::2], WEIGHT_BITS).unbind(1), shares)
    return [
        _rows(slots[:9]),
        _rows(target_rows),
        grid_rows(model, count_rule),
        # By target, pair of outputs, quad, output and product.
        _fixed(hidden.view(ANYWHERE + 1, HIDDEN // 2, 2, -1, 4).transpose(2, 3), WEIGHT_BITS, torch.int16),
        _fixed(hidden_biases, PRODUCT_BITS + WEIGHT_BITS),
        _fixed(torch.stack([positive, -negative], dim=3), WEIGHT_BITS),
        torch.stack(units, dim=2),
        # By pair of quads, move and product.
        _fixed(model.policy.weight.view(81, -1, 8).transpose(0, 1), WEIGHT_BITS, torch.int16),
        _fixed(model.policy.bias, PRODUCT_BITS + WEIGHT_BITS),
        _fixed(policies, ACTIVATION_BITS, torch.int16),
    ]
