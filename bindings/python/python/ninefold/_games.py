"""A game, from text or a file, and as PGN."""

import json
import warnings
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import accumulate
from typing import Self, SupportsIndex, TypeAlias

from . import _tree
from ._arguments import arguments
from ._files import Source, is_text, name_of, naming, opened
from ._native import Entries, Position, move_name, read_game, write_pgn
from ._tree import Node, Tree

#: The moves from a game's start to one of its nodes, or their names in one string.
Path: TypeAlias = str | Iterable[str | SupportsIndex]


@dataclass
class Game:
    """A position and the moves played from it, with their tags, comments, glyphs and variations."""

    start: Position = field(default_factory=Position)
    #: The main line.
    moves: list[str] = field(default_factory=list)
    #: The result as stated: a game that was resigned has one that its moves do not show.
    result: str = "none"
    #: PGN's tags. X is `White`, and O is `Black`.
    tags: dict[str, str] = field(default_factory=dict)
    #: The comment before the first move.
    comment: str = ""
    _nodes: Tree = field(default=(), kw_only=True, repr=False)

    @classmethod
    def read(
        cls, text: str, *, game: str | None = None, tiebreak: str | None = None, notation: str | None = None
    ) -> Self:
        """Reads one game or position, in any form that `Position` reads."""
        return cls._restore(*read_game(text, arguments({"game": game, "tiebreak": tiebreak, "notation": notation})))

    @property
    def tree(self) -> Tree:
        """The first moves, each with its replies. Its main line is always `moves`: a change to one shows in the other.

        An edit replaces the tree and never changes it in place, so setting an earlier value undoes the edit.
        """
        moves = _names(self.moves)
        if moves != _tree.main_line(self._nodes):
            self._nodes = _tree.with_main_line(self._nodes, moves)
        return self._nodes

    @tree.setter
    def tree(self, tree: Tree) -> None:
        self.moves, self._nodes = _tree.main_line(tree), tree

    def node(self, path: Path) -> Node | None:
        """The node at the end of a path of moves from the start, or None if the tree lacks it."""
        moves = _names(path)
        route = _tree.follow(self.tree, moves)
        return route[-1] if moves and len(route) == len(moves) else None

    def add(
        self,
        path: Path,
        *,
        glyphs: Iterable[int] | None = None,
        comment: str | None = None,
        comment_before: str | None = None,
    ) -> None:
        """Adds a path of moves from the start, and annotates its last move.

        It is a variation where another move has been tried. An illegal move raises ValueError, and changes nothing.
        """
        moves = _names(path)
        given = {
            "glyphs": glyphs if glyphs is None else tuple(glyphs),
            "comment": comment,
            "comment_before": comment_before,
        }
        annotation = {name: value for name, value in given.items() if value is not None}
        if annotation and not moves:
            raise ValueError("the path is empty: the comment before the first move is the game's `comment`")
        Game(self.start, moves).positions()
        self._edit(_tree.added(self.tree, moves, annotation))

    def remove(self, path: Path) -> None:
        """Removes the last move of a path, and all that follows it."""
        self._edit(_tree.removed(self.tree, self._route(path)))

    def promote(self, path: Path) -> None:
        """Makes a path the start of the main line."""
        self._edit(_tree.promoted(self.tree, self._route(path)))

    def positions(self) -> list[Position]:
        """The start, then the position after each move of the main line. An illegal move raises ValueError."""
        return list(accumulate(self.moves, Position.after, initial=self.start.copy()))

    def pgn(self) -> str:
        """The whole game as PGN. If the moves end it with another result than `result`, there is a warning."""
        return write_pgn(self.start, to_json(self))

    def __eq__(self, other: object) -> bool:
        names = ("start", "tags", "tree", "result", "comment")
        return isinstance(other, Game) and all(getattr(self, name) == getattr(other, name) for name in names)

    @classmethod
    def _restore(cls, start: Position, text: str) -> Self:
        fields = json.loads(text)
        game = cls(start, result=fields["result"], tags=dict(fields["tags"]), comment=fields["comment"])
        game.tree = _tree.load(fields["tree"])
        return game

    def _route(self, path: Path) -> list[Node]:
        moves = _names(path)
        route = _tree.follow(self.tree, moves)
        if not moves or len(route) < len(moves):
            raise ValueError(f"the game has no line {' '.join(moves)!r}")
        return route

    def _edit(self, tree: Tree) -> None:
        """Sets the tree. The stated result goes if a move that led to it leaves the main line."""
        played = _tree.main_line(self.tree)
        self.tree = tree
        if self.moves[: len(played)] != played:
            self.result = "none"


def read_games(
    source: Source,
    *,
    game: str | None = None,
    tiebreak: str | None = None,
    notation: str | None = None,
    format: str | None = None,
    encoding: str | None = None,
    on_error: Callable[[ValueError], object] | None = None,
) -> Iterator[Game]:
    """The games of a file, by its path or already open, read one at a time.

    It reads every form that the `ninefold` program does: PGN, a game or a position to a line, JSON, JSON Lines, CSV,
    a match's journal and self-play. The text is UTF-8 unless a byte order mark or `encoding` says otherwise.
    `format` takes the values of `--input-format`, for a file whose content does not show its form.

    A game that cannot be read raises ValueError. With `on_error`, that is given the error, and the reading goes on.
    """
    if encoding is not None and is_text(source):
        raise ValueError("the file is open as text, so `encoding` cannot apply: pass its path, or open it with 'rb'")
    keywords = arguments({"game": game, "tiebreak": tiebreak, "notation": notation, "format": format})
    name = name_of(source)
    with opened(source) as read:
        for entry in _entries(source, read, keywords, encoding):
            if not isinstance(entry, str):
                described, messages = entry
                for message in messages:
                    warnings.warn(f"{name}: {message}", stacklevel=2)
                yield Game._restore(*described)
            elif on_error is None:
                raise ValueError(f"{name}: {entry}")
            else:
                on_error(ValueError(f"{name}: {entry}"))


def to_json(game: Game) -> str:
    """All but the game's start, as the native half takes it."""
    tags = [(str(name), str(value)) for name, value in game.tags.items()]
    nodes = list(_tree.flatten(game.tree))
    return json.dumps({"nodes": nodes, "comment": game.comment, "result": game.result, "tags": tags}, default=int)


def _entries(
    source: Source, read: Callable[[], bytes], keywords: list[tuple[str, str]], encoding: str | None
) -> Iterator[str | tuple[tuple[Position, str], list[str]]]:
    with naming(source):
        yield from Entries(read, keywords, encoding)


def _names(path: Path) -> list[str]:
    return list(map(move_name, path.split() if isinstance(path, str) else path))
