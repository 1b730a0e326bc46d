"""A small UGI engine for Ultimate Tic-Tac-Toe, to start your own from. docs/bots.md puts it to the test.

It looks one move ahead, so it answers at once under any limit. A move is a board and a cell, each 0-8 in reading order.
"""

import random
import sys

Move = tuple[int, int]

LINES = [(0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6)]
#: The options, each from 0 to 200: what it costs to let the opponent win a board, and to give it a free move.
DEFAULTS = {"LostBoard": 0, "FreeMove": 0}


def has_line(places: str, side: str) -> bool:
    return any(all(places[place] == side for place in line) for line in LINES)


def with_mark(places: str, place: int, side: str) -> str:
    return places[:place] + side + places[place + 1 :]


def state_of(board: str) -> str:
    """The side that has won a board, "#" if it is full with no line, or "." while it is open."""
    return next((side for side in "xo" if has_line(board, side)), "." if "." in board else "#")


class Position:
    def __init__(self) -> None:
        self.boards = ["." * 9] * 9
        self.states = "." * 9
        self.mover = "x"
        #: `None` on a free move.
        self.target: int | None = None

    def moves(self) -> list[Move]:
        open_boards = [board for board in range(9) if self.states[board] == "."]
        playable = open_boards if self.target is None else [self.target]
        return [(board, cell) for board in playable for cell in range(9) if self.boards[board][cell] == "."]

    def after(self, move: Move) -> "Position":
        (board, cell), child = move, Position()
        child.boards = self.boards.copy()
        child.boards[board] = with_mark(self.boards[board], cell, self.mover)
        child.states = with_mark(self.states, board, state_of(child.boards[board]))
        child.mover = "o" if self.mover == "x" else "x"
        child.target = cell if child.states[cell] == "." else None
        return child


def value(position: Position, move: Move, options: dict[str, int]) -> int:
    child = position.after(move)
    if has_line(child.states, position.mover):
        return 10_000
    wins_board = child.states[move[0]] == position.mover
    loses_board = any(has_line(with_mark(child.boards[b], c, child.mover), child.mover) for b, c in child.moves())
    return 100 * wins_board - options["LostBoard"] * loses_board - options["FreeMove"] * (child.target is None)


def read_move(text: str) -> Move:
    column, row = ord(text[0]) - ord("a"), 9 - int(text[1])
    return row // 3 * 3 + column // 3, row % 3 * 3 + column % 3


def write_move(move: Move) -> str:
    board, cell = move
    return f"{'abcdefghi'[board % 3 * 3 + cell % 3]}{9 - board // 3 * 3 - cell // 3}"


def send(line: str) -> None:
    print(line, flush=True)


def main() -> None:
    position, options = Position(), {**DEFAULTS, "Seed": 0}
    for line in sys.stdin:
        match line.split():
            case ["ugi"]:
                send("id name Example")
                for name, default in DEFAULTS.items():
                    send(f"option name {name} type spin default {default} min 0 max 200")
                send("option name Seed type spin default 0 min 0 max 2147483647")
                send("ugiok")
            case ["isready"]:
                send("readyok")
            case ["setoption", "name", name, "value", number]:
                options[name] = int(number)
            case ["uginewgame"]:
                random.seed(options["Seed"])
            case ["position", "startpos", *moves]:
                position = Position()
                for text in moves[1:]:
                    position = position.after(read_move(text))
            case ["go", *_]:
                scored = [(value(position, move, options) + random.randrange(50), move) for move in position.moves()]
                score, best = max(scored)
                send(f"info depth 1 score cp {score}")
                send(f"bestmove {write_move(best)}")
            case ["quit"]:
                break


if __name__ == "__main__":
    main()
