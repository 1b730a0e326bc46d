"""A game, from text and as PGN."""

import json
from dataclasses import dataclass, field
from itertools import accumulate
from typing import Self

from ._native import Position, move_name, read_game, write_pgn


@dataclass
class Game:
    """A position, and the moves played from it."""

    start: Position = field(default_factory=Position)
    moves: list[str] = field(default_factory=list)
    #: The result as stated: a game that was resigned has one that its moves do not show.
    result: str = "none"
    #: PGN's tags. X is `White`, and O is `Black`.
    tags: dict[str, str] = field(default_factory=dict)

    @classmethod
    def read(
        cls, text: str, *, game: str | None = None, tiebreak: str | None = None, notation: str | None = None
    ) -> Self:
        """Reads one game or position, in any notation that `Position` reads."""
        start, described = read_game(text, game, tiebreak, notation)
        fields = json.loads(described)
        return cls(start, fields["moves"], fields["result"], dict(fields["tags"]))

    def positions(self) -> list[Position]:
        """The start, then the position after each move. An illegal move raises ValueError."""
        return list(accumulate(self.moves, Position.after, initial=self.start.copy()))

    def pgn(self) -> str:
        tags = [(name, str(value)) for name, value in self.tags.items()]
        return write_pgn(self.start, list(map(move_name, self.moves)), self.result, tags)
