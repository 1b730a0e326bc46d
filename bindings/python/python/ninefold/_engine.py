"""The engine: options and limits go to the native half as text, and results come back as JSON."""

import json
import os
from collections.abc import Callable, Iterable
from typing import Any, SupportsIndex, TypeAlias

from ._arguments import arguments
from ._games import Game, to_json
from ._native import Control, Position, Session, move_name
from ._results import Evaluation, Report, Review, load_report, load_review

Option: TypeAlias = str | SupportsIndex | float | os.PathLike[str] | None
Limit: TypeAlias = SupportsIndex | float | None
Move: TypeAlias = str | SupportsIndex


class Engine:
    """An engine with the protocol's options in snake case, such as `search="mcts"`, `multipv=3` or `own_book=True`.

    It keeps its table or tree from one search to the next. Use it from one thread at a time.

    A position that names no tiebreak is played under the engine's. If both name one, and the two differ, the call
    raises ValueError. So does a position of another game than the one that the engine was given.
    """

    def __init__(self, **options: Option) -> None:
        self._session = Session(arguments(options))

    def __repr__(self) -> str:
        return f"Engine({', '.join(f'{name}={value!r}' for name, value in self.__getstate__().items())})"

    def __getstate__(self) -> dict[str, Any]:
        """An engine pickles as its options, without what its searches have learned."""
        options = self.options | dict(zip(("game", "tiebreak"), self._session.rules(), strict=True))
        return {name: value for name, value in options.items() if value is not None}

    def __setstate__(self, options: dict[str, Any]) -> None:
        self._session = Session(arguments(options))

    @property
    def options(self) -> dict[str, Any]:
        """Every option and its value."""
        return {
            option["name"]: json.loads(option["value"]) if option["kind"] in ("spin", "check") else option["value"]
            for option in json.loads(self._session.options())
        }

    def configure(self, **options: Option) -> None:
        """Changes some options. If one is refused, none changes."""
        self._session.configure(arguments(options))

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
        """Searches a position, without the GIL. Ctrl-C ends it.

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
        given = arguments({**limits, "searchmoves": searchmoves})
        return load_report(self._session.search(position, given, control, relay))

    def solve(self, position: Position, **keywords: Any) -> Report:
        """As `search`, for the exact value. The report's `solution` is "unknown" if a limit comes first."""
        return self.search(position, **{"solve": True, **keywords})

    def review(self, game: Game | str, **limits: Limit) -> Review:
        """Judges each move of a game, as `ninefold review` does. The limits are for each of its searches.

        Text is read with the engine's `game` and `tiebreak`, if it was given any.
        """
        if isinstance(game, str):
            variant, tiebreak = self._session.rules()
            game = Game.read(game, game=variant, tiebreak=tiebreak)
        if not isinstance(game, Game):
            raise TypeError(f"a review needs a Game or a game's text, not {type(game).__name__}")
        return load_review(self._session.review(game.start, to_json(game), arguments(limits)))

    def evaluate(self, positions: Iterable[Position]) -> Evaluation:
        """The network's value and policy for each position of Ultimate, with no search."""
        rows = self._session.evaluate(list(positions))
        return Evaluation(value=rows[:, 0].copy(), wdl=rows[:, 1:4].copy(), policy=rows[:, 4:].copy())
