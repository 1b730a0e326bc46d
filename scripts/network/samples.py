"""Turns games into labelled positions, and those into batches."""

from dataclasses import dataclass

import numpy as np
import torch
from numpy.typing import NDArray

from . import features
from .features import ANYWHERE, SYMMETRIES, Floats, Ints
from .games import MATE, UNSEARCHED, after
from .symmetry import TARGETS, TO_CANONICAL

#: A label is this much the next position's label, and the rest its own search's value: TD(lambda).
LAMBDA = 0.7

SAMPLE = np.dtype(
    [
        ("patterns", "<i2", 9),
        ("target", "u1"),
        ("count_rule", "u1"),
        ("best", "u1"),
        # Whether the best move matters: in a proven position, many are as good.
        ("undecided", "u1"),
        # 1 for a drawn game, 0 for a decisive one, and -1 if a later random move may have changed that.
        ("drawn", "i1"),
        ("padding", "u1"),
        ("label", "<f4"),
    ]
)


@dataclass
class Batch:
    #: Whether each position is an image with a canonical target, which only a symmetric network may be given.
    is_canonical: bool
    #: The classes of the nine boards and of the target board. That of a free move is one past the last.
    boards: torch.Tensor
    grid: torch.Tensor
    target: torch.Tensor
    count_rule: torch.Tensor
    legal: torch.Tensor
    best: torch.Tensor
    undecided: torch.Tensor
    drawn: torch.Tensor
    label: torch.Tensor


def _labels(games: NDArray[np.void]) -> Floats:
    """The mover's expected score at each ply. A random move or a proof cuts the chain from later labels."""
    values = games["values"].astype(np.float32)
    searched = 1 / (1 + 10 ** (-np.clip(values, -8000, 8000) / 400))
    chained = (games["played"] == games["best"]) & (np.abs(values) < MATE / 2)
    labels = np.zeros(searched.shape, np.float32)
    following = np.zeros(len(games), np.float32)
    for ply in reversed(range(81)):
        final = (1 + games["result"] * (-1) ** ply) / 2
        ahead = np.where(ply + 1 < games["plies"], 1 - following, final)
        following = labels[:, ply] = searched[:, ply] + LAMBDA * chained[:, ply] * (ahead - searched[:, ply])
    return labels


def from_games(games: NDArray[np.void]) -> NDArray[np.void]:
    """Every searched position but those won in one move, which the engine never evaluates."""
    labels = _labels(games)
    strayed = (games["played"] != games["best"]) & (np.arange(81) < games["plies"][:, None])
    last_stray = (strayed * np.arange(81)).max(axis=1, initial=0)
    patterns = np.zeros((len(games), 9), np.int64)
    target = np.full(len(games), ANYWHERE)
    found = []
    for ply in range(81):
        values, best = games["values"][:, ply], games["best"][:, ply]
        playing = ply < games["plies"]
        keep = playing & (best != UNSEARCHED) & (values != MATE - 1)
        samples = np.zeros(keep.sum(), SAMPLE)
        samples["patterns"], samples["target"] = patterns[keep], target[keep]
        samples["count_rule"], samples["best"] = games["count_rule"][keep], best[keep]
        samples["undecided"], samples["label"] = values[keep] > -MATE / 2, labels[keep, ply]
        samples["drawn"] = np.where(ply > last_stray, games["result"] == 0, -1)[keep]
        found.append(samples)

        patterns, target = after(patterns, games["played"][:, ply], playing)
    return np.concatenate(found)


def _turns(samples: NDArray[np.void], *, augment: bool, canonical: bool) -> Ints:
    choice = np.arange(len(samples)) % len(SYMMETRIES) * augment
    return TO_CANONICAL[samples["target"], choice] if canonical else choice


def batch(samples: NDArray[np.void], *, augment: bool, canonical: bool = False) -> Batch:
    """The samples as tensors.

    With `augment`, sample i gets symmetry i mod 8. With `canonical`, it gets one that makes its target canonical.
    """
    turns, rows = _turns(samples, augment=augment, canonical=canonical), np.arange(len(samples))
    moved = np.take_along_axis(samples["patterns"], np.argsort(SYMMETRIES)[turns], axis=1)
    patterns, target = features.TURNED[turns[:, None], moved], TARGETS[turns, samples["target"]]
    best = 9 * SYMMETRIES[turns, samples["best"] // 9] + SYMMETRIES[turns, samples["best"] % 9]
    count_rule = samples["count_rule"].astype(np.int64)
    playable = (target[:, None] == features.PLACES) | (target[:, None] == ANYWHERE)
    legal = features.BITS.take(features.EMPTY[patterns] * playable, axis=0).reshape(-1, 81)
    boards = features.BOARD_CLASS[patterns]
    sent_to = np.where(target == ANYWHERE, len(features.BOARD_FEATURES), boards[rows, target % ANYWHERE])
    return Batch(
        is_canonical=canonical,
        boards=torch.from_numpy(np.column_stack([boards, sent_to])),
        grid=torch.from_numpy(features.grid_features(patterns, count_rule)),
        target=torch.from_numpy(target),
        count_rule=torch.from_numpy(count_rule),
        legal=torch.from_numpy(legal),
        best=torch.from_numpy(best),
        undecided=torch.from_numpy(samples["undecided"].astype(np.float32)),
        drawn=torch.from_numpy(samples["drawn"].astype(np.float32)),
        label=torch.from_numpy(samples["label"].astype(np.float32)),
    )
