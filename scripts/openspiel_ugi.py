#!/usr/bin/env python3
"""OpenSpiel's MCTS bot as a UGI engine: an example of how to bring another program into a match.

    ninefold match --engine name=ninefold --engine name=openspiel cmd=python3 arg=scripts/openspiel_ugi.py \\
        --games 100 --movetime 100
"""

import random
import sys
import time
from importlib import metadata

try:
    import pyspiel
except ImportError:
    sys.exit("error: this needs OpenSpiel: pip install open_spiel==2.0.2")

GAMES = {"ultimate": "ultimate_tic_tac_toe", "classic": "tic_tac_toe"}
RESULTS = {1.0: "p1win", 0.0: "draw", -1.0: "p2win"}
# The settings of OpenSpiel's own MCTS example.
UCT_C, ROLLOUTS, MEMORY_MB, SOLVE = 2.0, 1, 1000, True
# What a clock keeps back for the pipe and for Python.
RESERVE_MS = 20
# Under both a node and a time limit, each trial search is this many times the last.
GROWTH = 8
GREETING = f"""id name OpenSpiel {metadata.version("open_spiel")} MCTS
id author the OpenSpiel authors
option name Game type combo default ultimate var ultimate var classic
option name Tiebreak type combo default draw var draw
option name Seed type spin default 0 min 0 max 2147483647
ugiok"""


class Board:
    """An OpenSpiel state that takes moves by name. OpenSpiel spends two actions on a free move: board, then cell."""

    def __init__(self, game: str) -> None:
        self.is_classic = game == "classic"
        self.state = pyspiel.load_game(GAMES[game]).new_initial_state()
        self.plies = 0

    def is_free_move(self) -> bool:
        return not self.is_classic and str(self.state.action_to_string(0)).startswith("Choose")

    def name(self, actions: list[int]) -> str:
        # The classic board is the bottom left one, and otherwise the latest action names the board.
        board, cell = (6, actions[0]) if self.is_classic else (self.state.history() + actions)[-2:]
        return "abcdefghi"[board % 3 * 3 + cell % 3] + str(9 - (board // 3 * 3 + cell // 3))

    def play(self, move: str) -> None:
        if len(move) != 2 or move[0] not in "abcdefghi" or move[1] not in "123456789":
            raise ValueError(f"{move!r} is not a move")
        if self.state.is_terminal():
            raise ValueError(f"illegal move {move!r}: the game is over")
        column, row = ord(move[0]) - ord("a"), 9 - int(move[1])
        board, cell = row // 3 * 3 + column // 3, row % 3 * 3 + column % 3
        actions = [board, cell] if self.is_free_move() else [cell]
        is_in_reach = self.name(actions) == move
        for action in actions:
            if not is_in_reach or action not in self.state.legal_actions():
                raise ValueError(f"illegal move {move!r}")
            self.state.apply_action(action)
        self.plies += 1


class Adapter:
    def __init__(self) -> None:
        self.game, self.seed = "ultimate", 0
        self.board: Board | None = Board(self.game)

    def handle(self, words: list[str]) -> None:
        match words:
            case ["ugi"]:
                reply(GREETING)
            case ["isready"]:
                reply("readyok")
            case ["setoption", "name", name, "value", value]:
                self.set_option(name.lower(), value.lower())
            case ["uginewgame"]:
                self.board = Board(self.game)
            case ["position", *position]:
                self.set_position(position)
            case ["go", *limits]:
                self.go(limits)
            case ["query", question]:
                self.query(question)
            case [] | ["stop"]:
                pass
            case _:
                raise ValueError(f"unknown command {words[0]!r}")

    def set_option(self, name: str, value: str) -> None:
        if name == "game" and value in GAMES:
            self.game, self.board = value, Board(value)
        elif name == "seed":
            self.seed = int(value)
        elif (name, value) != ("tiebreak", "draw"):
            raise ValueError(f"cannot set {name!r} to {value!r}")

    def set_position(self, words: list[str]) -> None:
        self.board = None
        words = [word for word in words if word not in ("fen", "moves")]
        if words[:1] != ["startpos"]:
            raise ValueError("OpenSpiel cannot set up a position: give moves from the start")
        board = Board(self.game)
        for move in words[1:]:
            board.play(move.lower())
        self.board = board

    def current_board(self) -> Board:
        if self.board is None:
            raise ValueError("there is no position")
        return self.board

    def query(self, question: str) -> None:
        board = self.current_board()
        is_over = board.state.is_terminal()
        answers = {"p1turn": str(board.plies % 2 == 0).lower(), "gameover": str(is_over).lower()}
        answers["result"] = RESULTS[board.state.returns()[0]] if is_over else "none"
        reply(f"response {answers.get(question, 'error')}")

    def go(self, words: list[str]) -> None:
        began, board = time.monotonic(), self.current_board()
        if board.state.is_terminal():
            raise ValueError("the game is over")
        limits = {key: int(value) for key, value in zip(words[::2], words[1::2], strict=False)}
        seeds = random.Random(f"{self.seed} {board.plies}")
        root = search(board.state, limits.get("nodes"), seconds_for_move(limits, board.plies), seeds)
        best = root.best_child()
        actions = [best.action]
        if board.is_free_move():
            # One search chooses both actions, so a free move gets the same time as any other.
            in_board = best if best.children else search(board.state.child(best.action), 2, None, seeds)
            actions.append(in_board.best_child().action)
        move, elapsed = board.name(actions), round(1000 * (time.monotonic() - began))
        reply(f"info nodes {root.explore_count} time {elapsed} pv {move}\nbestmove {move}")


def seconds_for_move(limits: dict[str, int], plies: int) -> float | None:
    side = "p2" if plies % 2 else "p1"
    milliseconds: list[float] = [limits["movetime"]] if "movetime" in limits else []
    if f"{side}time" in limits:
        # Games last some 55 plies, and the last few are solved at once.
        clock, moves_left = limits[f"{side}time"] - RESERVE_MS, max((55 - plies) // 2, 5)
        milliseconds += [clock / moves_left + limits.get(f"{side}inc", 0), clock / 2]
    return max(min(milliseconds), 1) / 1000 if milliseconds else None


def search_within(state: pyspiel.State, nodes: int, seconds: float, seeds: random.Random) -> pyspiel.SearchNode:
    """OpenSpiel takes one limit at a time, so ever longer searches measure its speed to find which comes first."""
    deadline, size = time.monotonic() + seconds, min(nodes, GROWTH)
    while True:
        began = time.monotonic()
        root, now = search(state, size, None, seeds), time.monotonic()
        if size == nodes or root.explore_count < size or now >= deadline:
            return root
        larger = min(nodes, size * GROWTH)
        if now + (now - began) * larger / size > deadline:
            timed = search(state, None, deadline - now, seeds)
            return timed if size < timed.explore_count <= nodes else root
        size = larger


def search(state: pyspiel.State, nodes: int | None, seconds: float | None, seeds: random.Random) -> pyspiel.SearchNode:
    if nodes is None and seconds is None:
        raise ValueError("give nodes, movetime or a clock")
    if nodes is not None and seconds is not None:
        return search_within(state, nodes, seconds, seeds)
    evaluator = pyspiel.RandomRolloutEvaluator(ROLLOUTS, seeds.getrandbits(31))
    # The root has no children until its second simulation.
    simulations = min(max(nodes, 2), 2**31 - 1) if nodes is not None else 2**31 - 1
    settings = (UCT_C, simulations, MEMORY_MB, SOLVE, seeds.getrandbits(31), False)
    bot = pyspiel.MCTSBot(state.get_game(), evaluator, *settings, max_wall_clock_time=seconds or -1.0)
    root = bot.mcts_search(state)
    return root if root.children else search(state, 2, None, seeds)


def reply(text: str) -> None:
    print(text, flush=True)


def main() -> None:
    adapter = Adapter()
    for line in sys.stdin.buffer:
        words = line.decode(errors="replace").split()
        if words == ["quit"]:
            break
        try:
            adapter.handle(words)
        except (ValueError, OverflowError) as error:
            reply(f"info string error: {error}")
            if answer := {"go": "bestmove (none)", "query": "response error"}.get(words[0]):
                reply(answer)


if __name__ == "__main__":
    main()
