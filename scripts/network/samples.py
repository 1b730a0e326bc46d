"""Turns self-play into labelled samples, and samples into batches. Both happen on the device that trains."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import torch
from torch import Tensor

from . import features
from .features import ANYWHERE, SYMMETRIES, Table
from .symmetry import TARGETS, TO_CANONICAL

if TYPE_CHECKING:
    from ninefold import SelfPlay

#: A label is this much the next position's label, and the rest its own search's value: TD(lambda).
LAMBDA = 0.7
#: The searches' values are calibrated for each tiebreak and each so many plies.
PHASE_PLIES, CALIBRATION_ROUNDS = 4, 6
PHASES = 2 * (81 // PHASE_PLIES + 1)
#: The score of a game that has ended. An end in N moves scores N less.
MATE = 30_000
#: A sample is a row of 16-bit numbers: the nine boards' patterns, then these columns.
TARGET, COUNT_RULE, BEST, UNDECIDED, DRAWN, LABEL, COLUMNS = range(9, 16)
LABEL_SCALE = 30_000

_SOURCES, _TARGETS = Table(np.argsort(SYMMETRIES)), Table(TARGETS.ravel())
_TURNED, _TO_CANONICAL = Table(features.TURNED.ravel()), Table(TO_CANONICAL.ravel())
_TURNED_MOVES = Table((9 * SYMMETRIES[:, :, None] + SYMMETRIES[:, None, :]).ravel())
_EMPTY, _CLASS, _STANDING = Table(features.EMPTY), Table(features.BOARD_CLASS), Table(features.STANDING)


@dataclass
class Batch:
    #: Whether each position is an image with a canonical target, which only a symmetric network may be given.
    is_canonical: bool
    #: The classes of the nine boards.
    boards: Tensor
    grid: Tensor
    target: Tensor
    count_rule: Tensor
    legal: Tensor
    best: Tensor
    #: Whether the best move matters: in a lost position, many are as good.
    undecided: Tensor
    #: 1 for a drawn game, 0 for a decisive one, and -1 if a later random move may have changed that.
    drawn: Tensor
    #: The mover's expected score.
    label: Tensor


def _from_the_end(own: Tensor, weight: Tensor) -> Tensor:
    """Solves x[i] = own[i] + weight[i] * x[i + 1]. Each pass doubles its reach, and no game has 128 rows."""
    for reach in (1, 2, 4, 8, 16, 32, 64):
        own, weight = own + weight * own.roll(-reach), weight * weight.roll(-reach)
    return own


def _returns(searched: Tensor, share: Tensor, has_next: Tensor, result: Tensor) -> Tensor:
    """Each value mixed with what lies ahead: 1 less the next position's return or, after the last one, the result."""
    return _from_the_end(torch.lerp(searched, torch.where(has_next > 0, 1, result), share), -share * has_next)


def _calibrated(logits: Tensor, phase: Tensor, goes_on: Tensor, has_next: Tensor, result: Tensor) -> Tensor:
    """The searches' expected scores, scaled in each phase to fit how the games went on.

    A short search understates a lead. Trained on such values, each generation's would be smaller than the last's.
    """
    scales = torch.ones(PHASES, device=logits.device)
    for _ in range(CALIBRATION_ROUNDS):
        expected = torch.sigmoid(scales[phase] * logits)
        error = _returns(expected, goes_on, has_next, result) - expected
        # A Gauss-Newton step. The 1 keeps a phase with few positions near its first scale.
        slope = goes_on * logits * expected * (1 - expected)
        sums = torch.zeros(PHASES, 2, device=logits.device)
        sums.index_add_(0, phase, torch.column_stack([slope * error, slope * slope]))
        scales += sums[:, 0] / (sums[:, 1] + 1)
    return torch.sigmoid(scales[phase] * logits)


def from_selfplay(data: "SelfPlay", device: torch.device) -> Tensor:
    """A sample for every labelled position but those won in one move, which the engine never evaluates."""
    columns = (data.target, data.count_rule, data.best, data.played, data.score, data.game.astype(np.int64), data.ply)
    target, count_rule, best, played, score, game, ply = (torch.tensor(each, device=device).long() for each in columns)
    result = torch.tensor(data.result, device=device)
    has_next = ((game.roll(-1) == game) & (ply.roll(-1) == ply + 1)).float()
    followed = (played == best).float()

    # A random move or a proof cuts the chain from later labels.
    goes_on = followed * (score.abs() < MATE // 2)
    logits = score.clamp(-8000, 8000) * (np.log(10) / 400)
    searched = _calibrated(logits, ply // PHASE_PLIES * 2 + count_rule, goes_on, has_next, result)
    label = _returns(searched, LAMBDA * goes_on, has_next, result)
    has_no_random_move = _from_the_end(followed * (1 - has_next), followed * has_next) > 0
    drawn = torch.where(has_no_random_move, (result == 0.5).long(), -1)

    rest = (target, count_rule, best, score > -MATE // 2, drawn, (label * LABEL_SCALE).round())
    patterns = torch.tensor(data.patterns, device=device)
    return torch.column_stack([column.short() for column in (patterns, *rest)])[score != MATE - 1]


def batch(samples: Tensor, *, augment: bool, canonical: bool = False) -> Batch:
    """The network's inputs and labels.

    With `augment`, sample i gets symmetry i mod 8. With `canonical`, it gets one that makes its target canonical.
    """
    samples = samples.long()
    turn = torch.arange(len(samples), device=samples.device) % len(SYMMETRIES) * augment
    if canonical:
        turn = _TO_CANONICAL[len(SYMMETRIES) * samples[:, TARGET] + turn]
    patterns = _TURNED[3**9 * turn[:, None] + samples.gather(1, _SOURCES[turn])]
    target = _TARGETS[(ANYWHERE + 1) * turn + samples[:, TARGET]]
    playable = (target[:, None] == torch.arange(9, device=samples.device)) | (target[:, None] == ANYWHERE)
    return Batch(
        is_canonical=canonical,
        boards=_CLASS[patterns],
        grid=features.grid_features(_STANDING[patterns], samples[:, COUNT_RULE]),
        target=target,
        count_rule=samples[:, COUNT_RULE],
        legal=features.BITS_OF[_EMPTY[patterns] * playable].flatten(1),
        best=_TURNED_MOVES[81 * turn + samples[:, BEST]],
        undecided=samples[:, UNDECIDED].float(),
        drawn=samples[:, DRAWN].float(),
        label=samples[:, LABEL] / LABEL_SCALE,
    )
