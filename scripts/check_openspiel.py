"""Plays random games in ninefold and in OpenSpiel, and compares the mover, legal moves and result at every ply."""

import argparse
import random
import sys
from collections import Counter
from importlib import metadata

import pyspiel

from ugi import Engine, EngineError

# Other releases number the actions differently.
OPEN_SPIEL_VERSION = "2.0.2"
RESULTS = {1.0: "p1win", 0.0: "draw", -1.0: "p2win"}


class MismatchError(Exception):
    """The two programs disagree."""


def move_name(board: int, cell: int) -> str:
    return "abcdefghi"[board % 3 * 3 + cell % 3] + str(9 - (board // 3 * 3 + cell // 3))


def legal_moves(state: pyspiel.State, last_cell: int | None) -> dict[str, list[int]]:
    """Each move's name and its actions. OpenSpiel spends two on a free move: the board, then the cell."""
    actions = state.legal_actions()
    if not actions:
        return {}
    if last_cell is not None and not state.action_to_string(actions[0]).startswith("Choose"):
        return {move_name(last_cell, cell): [cell] for cell in actions}
    return {move_name(board, cell): [board, cell] for board in actions for cell in state.child(board).legal_actions()}


def compare_game(engine: Engine, state: pyspiel.State, rng: random.Random) -> tuple[str, int]:
    """Plays one game from the start, and gives its result and its number of positions."""
    played: list[str] = []
    last_cell = None
    while True:
        moves = legal_moves(state, last_cell)
        expected = {"moves": " ".join(sorted(moves))}
        if state.is_terminal():
            expected |= {"gameover": "true", "result": RESULTS[state.returns()[0]]}
        else:
            expected |= {"gameover": "false", "result": "none", "p1turn": str(state.current_player() == 0).lower()}
        engine.set_position(played)
        for question, theirs in expected.items():
            if (ours := engine.query(question)) != theirs:
                raise MismatchError(f"{question} after '{' '.join(played)}': ninefold '{ours}', OpenSpiel '{theirs}'")
        if state.is_terminal():
            return expected["result"], len(played) + 1
        played.append(rng.choice(sorted(moves)))
        for action in moves[played[-1]]:
            state.apply_action(action)
            last_cell = action


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--engine", default="ninefold", help="the program (default: ninefold from PATH)")
    parser.add_argument("--games", type=int, default=1000, help="how many games (default: 1000)")
    parser.add_argument("--seed", type=int, default=0, help="the source of the moves (default: 0)")
    arguments = parser.parse_args()
    if arguments.games < 1:
        parser.error("--games must be at least 1")
    if (found := metadata.version("open_spiel")) != OPEN_SPIEL_VERSION:
        sys.exit(f"error: this needs open_spiel {OPEN_SPIEL_VERSION}, but {found} is installed")

    game, rng = pyspiel.load_game("ultimate_tic_tac_toe"), random.Random(arguments.seed)
    try:
        with Engine([arguments.engine]) as engine:
            games = [compare_game(engine, game.new_initial_state(), rng) for _ in range(arguments.games)]
    except (EngineError, MismatchError) as error:
        sys.exit(f"error: {error}")
    results = ", ".join(f"{count} {name}" for name, count in sorted(Counter(name for name, _ in games).items()))
    print(f"{len(games)} games ({results}) agree in all {sum(positions for _, positions in games)} positions")


if __name__ == "__main__":
    main()
