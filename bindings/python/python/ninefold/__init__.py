"""An engine for Ultimate Tic-Tac-Toe and the classic game."""

from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING

from ._book import Book, Verdict, verify
from ._engine import Engine
from ._games import Game, read_games
from ._native import VERSION, Control, Position, legal_masks, move_index, move_name, planes
from ._results import BookMove, ErrorCounts, Evaluation, Line, MoveReview, Reason, Report, Review, Score, Wdl
from ._selfplay import SelfPlay, read_selfplay
from ._tree import Node

__version__ = VERSION

__all__ = [
    "Book",
    "BookMove",
    "Control",
    "Engine",
    "ErrorCounts",
    "Evaluation",
    "Game",
    "Line",
    "MoveReview",
    "Node",
    "Position",
    "Reason",
    "Report",
    "Review",
    "Score",
    "SelfPlay",
    "Verdict",
    "Wdl",
    "legal_masks",
    "move_index",
    "move_name",
    "planes",
    "read_games",
    "read_selfplay",
    "verify",
]

if TYPE_CHECKING:
    # A type checker that saw `__getattr__` would accept any misspelt name.
    from . import pettingzoo as pettingzoo
else:

    def __getattr__(name: str) -> ModuleType:
        # PettingZoo is an extra, so its module is imported only when it is asked for.
        if name == "pettingzoo":
            return import_module(".pettingzoo", __name__)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
