"""Self-play files as training data."""

import json
from collections.abc import Callable
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

from . import _native
from ._files import Source, naming, opened

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import ArrayLike, NDArray

#: The rows that are expanded at once: few enough to stay in the cache.
CHUNK_ROWS = 256


@dataclass(frozen=True, eq=False, repr=False)
class SelfPlay:
    """The labelled positions of a self-play file, a row for each, in the order of the games and their moves.

    Everything is from the mover's side, and a move is its index, 9 × board + cell. A row takes 51 bytes. `planes` and
    `legal` take 729 more, so they are made only when they are used: `data[rows].planes` makes those of one batch.
    """

    #: The settings that the games were played with.
    header: dict[str, Any]
    #: The search's best move.
    best: "NDArray[np.uint8]"
    #: The search's expected score, from 0 to 1.
    value: "NDArray[np.float32]"
    #: How the game ended, on the same scale: 1 for a win, 0.5 for a draw and 0 for a loss.
    result: "NDArray[np.float32]"
    #: (N, 9): each small board in base 3. Cell c weighs 3**c, with 1 for the mover's mark and 2 for the opponent's.
    patterns: "NDArray[np.int16]"
    #: (N, 9): 0 for an open board, 1 for the mover's, 2 for the opponent's and 3 for a dead one.
    boards: "NDArray[np.uint8]"
    #: The board to play in, or 9 where there is a choice of boards.
    target: "NDArray[np.uint8]"
    #: The tiebreak: True for the count rule, and False for the draw rule.
    count_rule: "NDArray[np.bool_]"
    #: The move played. It differs from `best` where self-play explored.
    played: "NDArray[np.uint8]"
    #: `value` in centipawns. A proven win in N moves is 30000 − N, and a proven loss the negative of that.
    score: "NDArray[np.int16]"
    #: The game's number in its run. Split by it for a held-out set, as the positions of one game are alike.
    game: "NDArray[np.uint64]"
    #: How many moves came before the position. X moves at the even plies.
    ply: "NDArray[np.uint8]"
    #: How many moves the whole game has.
    plies: "NDArray[np.uint8]"

    @cached_property
    def planes(self) -> "NDArray[np.uint8]":
        """(N, 8, 9, 9), as `ninefold.planes` gives them."""
        return self._expand(_native.unpack_planes)

    @cached_property
    def legal(self) -> "NDArray[np.bool_]":
        """(N, 81): whether each move is legal."""
        return self._expand(_native.unpack_legal)

    def __len__(self) -> int:
        return len(self.best)

    def __getitem__(self, rows: "slice | ArrayLike") -> Self:
        """Some of the rows, by a slice, a mask or their indices."""
        index: Any = rows
        if self.best[index].ndim != 1:
            raise TypeError("rows are chosen by a slice, a mask or a list of indices")
        names = (field.name for field in fields(self) if field.name != "header")
        return replace(self, **{name: getattr(self, name)[index] for name in names})

    def __repr__(self) -> str:
        return f"<SelfPlay of {len(self):,} positions>"

    def _expand(self, unpack: "Callable[[bytes], NDArray[Any]]") -> "NDArray[Any]":
        # NumPy takes longer to import than all the rest, so only those who use arrays wait for it.
        import numpy as np

        patterns = np.ascontiguousarray(self.patterns).view(np.uint8)
        # The layout of `Features` in features.rs.
        packed = np.column_stack([patterns, self.boards, self.target, self.ply % 2, self.count_rule])
        empty = unpack(b"")
        expanded = np.empty((len(self), *empty.shape[1:]), empty.dtype)
        for start in range(0, len(self), CHUNK_ROWS):
            expanded[start : start + CHUNK_ROWS] = unpack(packed[start : start + CHUNK_ROWS].tobytes())
        return expanded


def read_selfplay(source: Source) -> SelfPlay:
    """Reads a file of `ninefold selfplay`, from its path or open in binary mode, without the GIL.

    A last game that is still being written is left out. A damaged game raises ValueError.
    """
    with opened(source) as read, naming(source):
        header, columns = _native.read_selfplay(read)
    return SelfPlay(json.loads(header), **columns)
