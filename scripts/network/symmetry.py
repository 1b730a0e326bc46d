"""Weight tying, which makes a layer equivariant under the game's eight symmetries.

A tied layer learns from a position what an untied one learns from all its images, so it needs fewer games and batches.

An *action* is an array of eight rows: for each symmetry, where each of a layer's units goes.
"""

import numpy as np
import torch
from torch import Tensor

from .features import SYMMETRIES, Ints


def _orbit(*places: int) -> Ints:
    """The action on the images of a set of places."""
    images = sorted({tuple(sorted(turn[list(places)])) for turn in SYMMETRIES})
    return np.array([[images.index(tuple(sorted(turn[list(image)]))) for image in images] for turn in SYMMETRIES])


#: Units that stand for nothing in particular, for the 2 diagonals, the 2 middle lines, the 4 corners, the 4 edges, and
#: the 8 pairs of a corner and an edge beside it.
FIXED, DIAGONALS, MIDDLES = _orbit(4), _orbit(0, 8), _orbit(1, 7)
CORNERS, EDGES, PAIRS = _orbit(0), _orbit(1), _orbit(0, 1)
PLACES = SYMMETRIES


def concatenate(*actions: Ints) -> Ints:
    """The action on several sets of units, side by side."""
    starts = np.cumsum([0] + [action.shape[1] for action in actions])
    return np.concatenate([action + start for action, start in zip(actions, starts, strict=False)], axis=1)


def product(outer: Ints, inner: Ints) -> Ints:
    """The action on a matrix of units, row by row."""
    places: Ints = outer[:, :, None] * inner.shape[1] + inner[:, None, :]
    return places.reshape(len(SYMMETRIES), -1)


#: The nine boards and a free move.
TARGETS = concatenate(PLACES, FIXED)
#: The targets that stand for all: a corner, an edge, the centre and a free move.
CANONICAL_TARGETS = np.unique(TARGETS.min(axis=0))
#: For each target, the symmetries that make it canonical, repeated to eight.
TO_CANONICAL = np.array([np.resize(np.flatnonzero(images == images.min()), 8) for images in TARGETS.T])


class Tie:
    """Groups of a vector's elements that are held equal. `first` gives each element the first of its group."""

    def __init__(self, first: Tensor) -> None:
        self.first = first
        self.size = first.bincount()[first]

    def spread(self, vector: Tensor) -> Tensor:
        """Each element replaced by the first of its group."""
        return vector.index_select(0, self.first)

    def mean(self, vector: Tensor) -> Tensor:
        """Each element replaced by the mean of its group."""
        return self.spread(torch.zeros_like(vector).index_add_(0, self.first, vector)) / self.size
