"""What an engine or a book answers."""

import json
from dataclasses import dataclass, fields
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, TypeVar

if TYPE_CHECKING:
    import numpy as np
    from _typeshed import DataclassInstance
    from numpy.typing import NDArray

Result = TypeVar("Result", bound="DataclassInstance")


@dataclass(frozen=True)
class Score:
    """A value for the side to move. One of `cp` and `mate` is None."""

    #: 400·log10(p / (1 − p)) for an expected score p.
    cp: int | None
    #: A proven end within this many of the mover's own moves: negative when the mover loses.
    mate: int | None
    #: The expected score, from 0 to 1, with a draw as half.
    expected: float

    def __str__(self) -> str:
        return f"cp {self.cp}" if self.mate is None else f"mate {self.mate}"


class Wdl(NamedTuple):
    """The mover's chances, in thousandths."""

    win: int
    draw: int
    loss: int


@dataclass(frozen=True)
class Line:
    """A root move, with what the search expects of it."""

    score: Score
    wdl: Wdl
    #: The principal variation: the move, then the best play found for both sides.
    pv: list[str]
    #: The simulations through the move, in MCTS.
    visits: int | None


@dataclass(frozen=True)
class Report:
    """The state of a search, as it goes on or at its end. `score`, `wdl` and `pv` are those of the best line."""

    #: None in a finished game.
    best_move: str | None
    #: The reply that the search expects.
    ponder_move: str | None
    score: Score | None
    wdl: Wdl | None
    pv: list[str]
    depth: int
    seldepth: int
    nodes: int
    nps: int
    #: In milliseconds.
    time: float
    #: The exact value for the mover, in the final report of a solve.
    solution: Literal["win", "draw", "loss", "unknown"] | None
    #: Up to `multipv` lines, best first.
    lines: list[Line]
    #: After an MCTS search, the simulations through every legal move, at any `multipv`. Otherwise it is empty.
    visits: dict[str, int]


@dataclass(frozen=True)
class BookMove:
    """A move of a book. From a certificate, `solution` takes the place of `score`, `wdl`, `pv` and `positions`."""

    move: str
    #: The other legal moves that are its mirror images.
    same: list[str]
    #: The mover's value, backed up from the book's leaves.
    score: Score | None
    wdl: Wdl | None
    #: The book's line, from this move on.
    pv: list[str]
    #: How many of the book's positions lie below the move.
    positions: int | None
    #: What a certificate proves for the mover.
    solution: Literal["win", "draw", "loss"] | None
    #: "lower" if the mover may get more than `solution`, and "upper" if less.
    bound: Literal["lower", "upper"] | None


class Evaluation(NamedTuple):
    """What the network says of N positions. A finished game has its result, and no policy."""

    #: (N,): the mover's expected score, from 0 to 1.
    value: "NDArray[np.float32]"
    #: (N, 3): the mover's chances of a win, a draw and a loss.
    wdl: "NDArray[np.float32]"
    #: (N, 81): each move's probability of being best, by its index.
    policy: "NDArray[np.float32]"


@dataclass(frozen=True)
class Reason:
    """Why a move has its label."""

    kind: str
    text: str


@dataclass(frozen=True)
class MoveReview:
    """What there is to say about a move. Chances are the mover's expected score, from 0 to 1."""

    #: From 1.
    ply: int
    number: int
    side: str
    move: str
    #: The chances with the best move.
    before: float
    #: The chances with the move played.
    after: float
    #: Whether `before` is the result of perfect play.
    before_proven: bool
    after_proven: bool
    label: Literal["best", "good", "inaccuracy", "mistake", "blunder"]
    #: The better move, where there was one.
    better: str | None
    #: The best line.
    pv: list[str]
    #: For an error, the best line after the move played. Otherwise it is empty.
    refutation: list[str]
    missed_win: bool
    reasons: list[Reason]
    #: The position after the move.
    fen: str


@dataclass(frozen=True)
class ErrorCounts:
    """One side's errors."""

    inaccuracies: int
    mistakes: int
    blunders: int
    missed_wins: int


@dataclass(frozen=True)
class Review:
    """A note on each move, and the errors of "x" and of "o"."""

    moves: list[MoveReview]
    summary: dict[str, ErrorCounts]


def load_report(text: str) -> Report:
    data = json.loads(text)
    return _make(Report, _valued(data), lines=[_make(Line, _valued(line)) for line in data["lines"]])


def load_book_moves(text: str) -> list[BookMove]:
    return [_make(BookMove, _valued(row)) for row in json.loads(text)]


def load_review(text: str) -> Review:
    data = json.loads(text)
    notes = [_make(MoveReview, note, reasons=[_make(Reason, why) for why in note["reasons"]]) for note in data["moves"]]
    return Review(notes, {side: _make(ErrorCounts, tally) for side, tally in data["summary"].items()})


def _valued(data: dict[str, Any]) -> dict[str, Any]:
    return data | {"score": Score(**data["score"]), "wdl": Wdl(**data["wdl"])} if data["score"] else data


def _make(kind: type[Result], data: dict[str, Any], **nested: object) -> Result:
    return kind(**{field.name: data[field.name] for field in fields(kind)} | nested)
