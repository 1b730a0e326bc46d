"""The engine: options and limits go to the native half as text, and results come back as JSON."""

import json
import os
from collections.abc import Callable, Iterable, Mapping
from typing import Any, SupportsIndex, TypeAlias

from ._games import Game
from ._native import Control, Position, Session, move_name
from ._results import Evaluation, Report, Review, load_report, load_review

Option: TypeAlias = str | SupportsIndex | float | os.PathLike[str] | None
Limit: TypeAlias = SupportsIndex | float | None
Move: TypeAlias = str | SupportsIndex


class Engine:
    """An engine with the protocol's options in snake case, such as `search="mcts"`, `multipv=3` or `own_book=True`.

    It keeps its table or tree from one search to the next. Use it from one thread at a time.
    """

    def __init__(self, **options: Option) -> None:
        self._session = Session(_arguments(options))

    def __repr__(self) -> str:
        return f"Engine({', '.join(f'{name}={value!r}' for name, value in self.options.items())})"

    def __getstate__(self) -> dict[str, Any]:
        """An engine pickles as its options, without what its searches have learned."""
        return self.options

    def __setstate__(self, options: dict[str, Any]) -> None:
        self._session = Session(_arguments(options))

    @property
    def options(self) -> dict[str, Any]:
        """Every option and its value."""
        return {
            option["name"]: json.loads(option["value"]) if option["kind"] in ("spin", "check") else option["value"]
            for option in json.loads(self._session.options())
        }

    def configure(self, **options: Option) -> None:
        """Changes some options. If one is refused, none changes."""
        self._session.configure(_arguments(options))

    def new_game(self) -> None:
        """Forgets all that searches have learned, so that the next one gives what a new engine's would."""
        self._session.new_game()

    def search(
        self,
        position: Position,
        *,
        searchmoves: Iterable[Move] | None = None,
        on_info: Callable[[Report], object] | None = None,
        control: Control | None = None,
        **limits: Limit,
    ) -> Report:
        """Searches a position under its own game and tiebreak, without the GIL. Ctrl-C ends it.

        The limits are the protocol's, with times in milliseconds: `nodes`, `depth`, `movetime`, `p1time`, `p2time`,
        `p1inc`, `p2inc` and `movestogo`, and the switches `infinite`, `ponder` and `solve`.

        `on_info` is given each report as it comes, the final one last. `control` can stop the search at any time.
        """
        if not isinstance(searchmoves, str | None):
            searchmoves = " ".join(map(move_name, searchmoves))
        if limits.get("infinite"):
            # The caller means to end it with Ctrl-C, or with an exception from `on_info`.
            control = control or Control()
        relay = None if on_info is None else lambda text: on_info(load_report(text))
        arguments = _arguments({**limits, "searchmoves": searchmoves})
        return load_report(self._session.search(position, arguments, control, relay))

    def solve(self, position: Position, **arguments: Any) -> Report:
        """As `search`, for the exact value. The report's `solution` is "unknown" if a limit comes first."""
        return self.search(position, **{**arguments, "solve": True})

    def review(self, game: Game | str, **limits: Limit) -> Review:
        """Judges each move of a game, as `ninefold review` does. The limits are for each of its searches.

        A game keeps its own rules, whatever the engine's options. Text that names none is Ultimate under the draw
        rule: for others, pass `Game.read(text, tiebreak=...)`.
        """
        if isinstance(game, str):
            game = Game.read(game)
        if not isinstance(game, Game):
            raise TypeError(f"a review needs a Game or a game's text, not {type(game).__name__}")
        return load_review(self._session.review(game.start, list(map(move_name, game.moves)), _arguments(limits)))

    def evaluate(self, positions: Iterable[Position]) -> Evaluation:
        """The network's value and policy for each position of Ultimate, with no search."""
        rows = self._session.evaluate(list(positions))
        return Evaluation(value=rows[:, 0].copy(), wdl=rows[:, 1:4].copy(), policy=rows[:, 4:].copy())


def _arguments(keywords: Mapping[str, object]) -> list[tuple[str, str]]:
    return [(name, _text(value)) for name, value in keywords.items() if value is not None]


def _text(value: object) -> str:
    match value:
        case float() if value.is_integer():
            return str(int(value))
        case os.PathLike():
            return os.fsdecode(value)
        case _:
            return str(value)
