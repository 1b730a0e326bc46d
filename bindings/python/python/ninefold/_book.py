"""Opening books, and the certificates of proofs."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from . import _native
from ._files import Source, naming, opened
from ._native import Position
from ._results import BookMove, load_book_moves


class Book:
    """The shipped opening book or, from a path, a file of `ninefold book build` or a proof's certificate."""

    def __init__(self, path: str | os.PathLike[str] | None = None) -> None:
        self._path = None if path is None else Path(path).absolute()
        if self._path:
            # So that a missing file raises the usual OSError.
            self._path.stat()
        with naming("the shipped book" if path is None else Path(path)):
            self._book = _native.Book(self._path)

    def __repr__(self) -> str:
        return f"Book({str(self._path)!r})" if self._path else "Book()"

    def __reduce__(self) -> tuple[type["Book"], tuple[Path | None]]:
        """A book pickles as its path."""
        return Book, (self._path,)

    @property
    def root(self) -> Position:
        """The position that the book was grown from, or that the certificate proves."""
        return self._book.root()

    def moves(self, position: Position) -> list[BookMove]:
        """The book's moves, best first, as `ninefold book show` lists them: none if it lacks the position.

        A position that names no tiebreak takes the book's, and one that names another raises ValueError. The shipped
        book has both tiebreaks.
        """
        return load_book_moves(self._book.moves(position))


@dataclass(frozen=True)
class Verdict:
    """What a certificate proves, in the fields of `ninefold verify --json`."""

    fen: str
    tiebreak: Literal["draw", "count"]
    #: The exact value for the side to move.
    solution: Literal["win", "draw", "loss"]

    @property
    def position(self) -> Position:
        return Position(self.fen, tiebreak=self.tiebreak)


def verify(source: Source) -> Verdict:
    """Checks a certificate against the rules alone, without the GIL. One that proves nothing raises ValueError."""
    with opened(source) as read, naming(source):
        position, solution = _native.verify(read)
    return Verdict(position.fen(), position.tiebreak, solution)
