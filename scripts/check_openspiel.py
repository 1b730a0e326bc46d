"""Plays random games in ninefold and in OpenSpiel, and compares the mover, legal moves and result at every ply."""

import argparse
import random
import sys
from collections import Counter
from importlib import metadata

import pyspiel

from ninefold import Position, move_name

# Other releases number the actions differently.
OPEN_SPIEL_VERSION = "2.0.2"
RESULTS = {1.0: "p1win", 0.0: "draw", -1.0: "p2win"}


class MismatchError(Exception):
    """The two programs disagree."""


def legal_moves(state: pyspiel.State, last_cell: int | None) -> dict[str, list[int]]:
    """Each move's name and its actions. OpenSpiel spends two on a free move: the board, then the cell."""
    actions = state.legal_actions()
    if not actions:
        return {}
    if last_cell is not None and not state.action_to_string(actions[0]).startswith("Choose"):
        return {move_name(9 * last_cell + cell): [cell] for cell in actions}
    pairs = ((board, cell) for board in actions for cell in state.child(board).legal_actions())
    return {move_name(9 * board + cell): [board, cell] for board, cell in pairs}


def compare_game(position: Position, state: pyspiel.State, rng: random.Random) -> tuple[str, int]:
    """Plays one game from the start, and gives its result and its number of positions."""
    last_cell, positions = None, 1
    while True:
        moves = legal_moves(state, last_cell)
        outcome = RESULTS[state.returns()[0]] if state.is_terminal() else "xo"[state.current_player()]
        ours = position.result() if position.is_over() else position.to_move(), position.moves()
        if ours != (theirs := (outcome, sorted(moves))):
            raise MismatchError(f"the result or mover, and moves, of {position!r}: {ours}, but {theirs} in OpenSpiel")
        if state.is_terminal():
            return outcome, positions
        move = rng.choice(sorted(moves))
        position.play(move)
        for action in moves[move]:
            state.apply_action(action)
        last_cell, positions = moves[move][-1], positions + 1


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=1000, help="how many games (default: 1000)")
    parser.add_argument("--seed", type=int, default=0, help="the source of the moves (default: 0)")
    arguments = parser.parse_args()
    if arguments.games < 1:
        parser.error("--games must be at least 1")
    if (found := metadata.version("open_spiel")) != OPEN_SPIEL_VERSION:
        sys.exit(f"error: this needs open_spiel {OPEN_SPIEL_VERSION}, but {found} is installed")

    game, rng = pyspiel.load_game("ultimate_tic_tac_toe"), random.Random(arguments.seed)
    try:
        games = [compare_game(Position(), game.new_initial_state(), rng) for _ in range(arguments.games)]
    except MismatchError as error:
        sys.exit(f"error: {error}")
    results = ", ".join(f"{count} {name}" for name, count in sorted(Counter(name for name, _ in games).items()))
    print(f"{len(games)} games ({results}) agree in all {sum(positions for _, positions in games)} positions")


if __name__ == "__main__":
    main()
