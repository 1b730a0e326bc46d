"""The network's inputs. `src/eval/nnue/features.rs` computes the same ones, and a test compares them.

A board's *pattern* is its nine cells in base 3, from the mover's side: 1 for an own mark, 2 for the opponent's.
A *mask* is a set of the nine places of a grid, as bits in reading order.
"""

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

Ints = NDArray[np.int64]
Floats = NDArray[np.float32]

FULL = 0o777
LINES = (0o007, 0o070, 0o700, 0o111, 0o222, 0o444, 0o421, 0o124)
PLACES = np.arange(9)
ANYWHERE = 9

_MASKS = np.arange(FULL + 1)
BITS: Floats = (_MASKS[:, None] >> PLACES & 1).astype(np.float32)
COUNT: Ints = BITS.sum(axis=1).astype(np.int64)


def _on_lines(own: Ints, blocked: Ints, marks: tuple[int, ...]) -> Ints:
    """The places on lines that avoid `blocked` and hold one of these numbers of `own`."""
    found = np.zeros_like(own)
    for line in LINES:
        found |= np.where((blocked & line == 0) & np.isin(COUNT[own & line], marks), line, 0)
    return found


_NONE = np.zeros_like(_MASKS)
HAS_LINE = _on_lines(_MASKS, _NONE, (3,)) != 0
COMPLETIONS = _on_lines(_MASKS, _NONE, (2,)) & ~_MASKS
ON_OPEN_LINES = _on_lines(_NONE, _MASKS, (0,))

_CELLS = np.arange(3**9)[:, None] // 3**PLACES % 3
OWN: Ints = (_CELLS == 1) @ (1 << PLACES)
OTHER: Ints = (_CELLS == 2) @ (1 << PLACES)
#: The same board from the other side.
SWAPPED: Ints = (-_CELLS % 3) @ 3**PLACES
WON, LOST = HAS_LINE[OWN], HAS_LINE[OTHER]
#: The cells that can be played: none in a closed board.
EMPTY: Ints = np.where(WON | LOST, 0, FULL & ~(OWN | OTHER))


def _symmetries() -> Ints:
    grid = PLACES.reshape(3, 3)
    return np.array([np.rot90(side, turns).ravel() for side in (grid, grid.T) for turns in range(4)])


#: For each symmetry, where each place goes.
SYMMETRIES = _symmetries()
#: For each symmetry, what each pattern becomes.
TURNED: Ints = np.array([_CELLS @ 3**places for places in SYMMETRIES])


def _board_features() -> Floats:
    """For each pattern, 64 inputs. A mark that can no longer be part of a line is only a cell that is not empty."""
    is_open = EMPTY != 0
    planes = [EMPTY]
    for own, other, won in ((OWN, OTHER, WON), (OTHER, OWN, LOST)):
        planes.append(np.where(won, FULL, np.where(is_open, own & ON_OPEN_LINES[other], 0)))
        planes.append(EMPTY & COMPLETIONS[own])
        planes.append(EMPTY & _on_lines(own, other, (1,)))
    odd = (COUNT[EMPTY] % 2).astype(np.float32)
    return np.column_stack([*(BITS[plane] for plane in planes), odd])


#: The distinct inputs of a board, and which of them each pattern has.
BOARD_FEATURES, BOARD_CLASS = np.unique(_board_features(), axis=0, return_inverse=True)
#: For each symmetry, what each of those becomes.
TURNED_CLASS: Ints = BOARD_CLASS[TURNED[:, np.unique(BOARD_CLASS, return_index=True)[1]]]

#: For each pattern: whether the mover can still win the board, and whether the opponent can.
WINNABLE, LOSABLE = ((EMPTY != 0) & HAS_LINE[FULL & ~marks] for marks in (OTHER, OWN))
#: For each pattern, all that the grid's inputs need of it: 4 if won, 5 if lost, or else winnable + 2 * losable.
STANDING: Ints = np.select([WON, LOST], [4, 5], WINNABLE + 2 * LOSABLE)


class Table:
    """A NumPy array that tensors can index, on whichever device they are."""

    def __init__(self, array: NDArray[np.generic]) -> None:
        # `torch.compile` would look through `functools.cache`, and copy the array at every step.
        self._array, self._copies = array, dict[torch.device, Tensor]()

    def on(self, device: torch.device) -> Tensor:
        if device not in self._copies:
            self._copies[device] = torch.from_numpy(self._array).to(device)
        return self._copies[device]

    def __getitem__(self, index: Tensor) -> Tensor:
        table = self.on(index.device)
        return table.index_select(0, index.flatten()).view(*index.shape, *table.shape[1:])


BITS_OF = Table(BITS)
_COMPLETIONS, _ON_OPEN_LINES, _COUNT = Table(COMPLETIONS), Table(ON_OPEN_LINES), Table(COUNT)
# For each standing and place, a bit in four masks that are 9 bits apart: won, winnable, lost and losable.
_STANDING_BITS = Table((np.array([0, 1 << 9, 1 << 27, 1 << 9 | 1 << 27, 1, 1 << 18])[:, None] << PLACES).ravel())


def grid_features(standings: Tensor, count_rule: Tensor) -> Tensor:
    """For each position, 64 inputs about the big grid."""
    places = torch.arange(9, device=standings.device)
    masks = _STANDING_BITS[9 * standings + places].sum(dim=1, keepdim=True) >> 9 * places[:4] & FULL
    held, reachable = masks[:, 0::2], masks[:, 1::2]
    useful = _ON_OPEN_LINES[FULL ^ (held | reachable)]
    planes = torch.stack([held, reachable & _COMPLETIONS[held], reachable & useful], dim=2)
    lead = -_COUNT[held].diff().clamp(-3, 3)
    flags = torch.cat([count_rule[:, None], useful != 0, count_rule[:, None] * (lead + 3 == places[:7])], dim=1)
    return torch.cat([BITS_OF[planes].flatten(1), flags.float()], dim=1)
