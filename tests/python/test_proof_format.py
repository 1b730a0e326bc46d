"""A second verifier, which follows "Formats" in docs/proofs.md and shares no code with ninefold."""

import io
import json
import random
import subprocess
from functools import cache
from pathlib import Path
from typing import NamedTuple

import pytest

LINES = [(0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6)]
SYMMETRIES = ["012345678", "630741852", "876543210", "258147036", "210543876", "678345012", "036147258", "852741630"]
OTHER = {"x": "o", "o": "x"}


@cache
def lines_within(places, allowed):
    return frozenset(line for line in LINES if all(places[place] in allowed for place in line))


@cache
def state_of(board):
    return next((side for side in "xo" if lines_within(board, side)), "." if "." in board else "#")


def board_and_cell(row, column):
    return row // 3 * 3 + column // 3, row % 3 * 3 + column % 3


class Position(NamedTuple):
    boards: tuple
    mover: str
    sent_to: int | None
    counts: bool

    @classmethod
    def read(cls, fen, tiebreak):
        rows, mover, _, last = fen.split()
        cells = "".join("." * int(mark) if mark.isdigit() else mark for mark in rows.replace("/", ""))
        boards = [""] * 9
        for place, mark in enumerate(cells):
            boards[board_and_cell(*divmod(place, 9))[0]] += mark
        sent_to = None if last == "0000" else board_and_cell(9 - int(last[1]), ord(last[0]) - ord("a"))[1]
        return cls(tuple(boards), mover, sent_to, tiebreak == "count")

    def grid(self):
        return "".join(map(state_of, self.boards))

    def result(self):
        grid = self.grid()
        if winner := next((side for side in "xo" if lines_within(grid, side)), None):
            return winner
        return None if "." in grid else "x" if self.lead() > 0 else "o" if self.lead() < 0 else "draw"

    def lead(self):
        return (self.grid().count("x") - self.grid().count("o")) * self.counts

    def playable(self):
        open_boards = [board for board, state in enumerate(self.grid()) if state == "." and not self.result()]
        return (self.sent_to,) if self.sent_to in open_boards else tuple(open_boards)

    def moves(self):
        return [(board, cell) for board in self.playable() for cell in range(9) if self.boards[board][cell] == "."]

    def after(self, move):
        (board, cell), boards = move, list(self.boards)
        boards[board] = boards[board][:cell] + self.mover + boards[board][cell + 1 :]
        return Position(tuple(boards), OTHER[self.mover], cell, self.counts)

    def reach(self, side):
        """A "+" for each board in the side's reach."""
        pairs = zip(self.boards, self.grid(), strict=True)
        return "".join("-+"[s == side or (s == "." and bool(lines_within(b, side + ".")))] for b, s in pairs)

    def may_win(self, side):
        reach = self.reach(side)
        return lines_within(reach, "+") or (self.counts and reach.count("+") > self.grid().count(OTHER[side]))

    def identity(self):
        boards = tuple(
            state_of(b) == "." and (b.replace("o", "x"), lines_within(b, "x."), lines_within(b, "o."))
            for b in self.boards
        )
        grid_lines = tuple(lines_within(self.reach(side), "+") for side in "xo")
        return self.mover, self.playable(), self.result(), boards, grid_lines, self.lead()

    def images(self):
        for order in ([int(place) for place in symmetry] for symmetry in SYMMETRIES):
            boards = tuple("".join(self.boards[board][cell] for cell in order) for board in order)
            yield self._replace(boards=boards, sent_to=None if self.sent_to is None else order.index(self.sent_to))


def check_tree(root, prover, goal, data):
    digits, met, opponent = iter(data.hex()), set(), OTHER[prover]

    def walk(position):
        if result := position.result():
            assert result == prover or (result, goal) == ("draw", "holds")
            return
        if position.mover == prover and any(position.after(move).result() == prover for move in position.moves()):
            return
        is_ahead = position.counts and position.grid().count(prover) > position.reach(opponent).count("+")
        if not position.may_win(opponent) and (goal == "holds" or is_ahead):
            return
        if position.mover == prover:
            playable = position.playable()
            board = playable[0] if len(playable) == 1 else int(next(digits, "f"), 16)
            move = board, int(next(digits, "f"), 16)
            assert move in position.moves()
            walk(position.after(move))
        elif position.identity() not in met:
            met.add(position.identity())
            for move in position.moves():
                walk(position.after(move))

    walk(root)
    assert list(digits) in ([], ["f"])


def verify(certificate):
    file, proven = io.BytesIO(certificate), set()
    magic, version, tiebreak, value, lemmas, root = file.readline().decode().split(" ", 5)
    assert (magic, version) == ("ninefold-certificate", "2")
    for _ in range(int(lemmas)):
        kind, prover, goal, length, fen = file.readline().decode().split(" ", 4)
        position, data = Position.read(fen, tiebreak), file.read(int(length))
        if kind == "tree":
            check_tree(position, prover, goal, data)
        else:
            known = [(position.after(move).identity(), prover, goal) in proven for move in position.moves()]
            assert known and not data and (any if position.mover == prover else all)(known)
        proven |= {(image.identity(), prover, goal) for image in position.images()}
    root = Position.read(root, tiebreak)
    needed = {"win": [(root.mover, "wins")], "loss": [(OTHER[root.mover], "wins")]}
    needed["draw"] = [("x", "holds"), ("o", "holds")]
    assert not file.read() and all((root.identity(), *claim) in proven for claim in needed[value])
    return value


def late_game(seed):
    """Random moves that end no game, until 16 cells are left to play."""
    rng, position, names = random.Random(seed), Position(("." * 9,) * 9, "x", None, False), []
    while sum(board.count(".") for board in position.boards if state_of(board) == ".") > 16:
        moves = [move for move in position.moves() if not position.after(move).result()]
        if not moves:
            break
        board, cell = rng.choice(moves)
        position = position.after((board, cell))
        names.append(f"{'abcdefghi'[board % 3 * 3 + cell % 3]}{9 - board // 3 * 3 - cell // 3}")
    return " ".join(names)


@pytest.mark.parametrize("tiebreak", ["draw", "count"])
def test_the_page_accepts_what_prove_writes(tmp_path, tiebreak):
    values = set()
    for seed in range(20):
        flags = [f"--tiebreak={tiebreak}", f"--out={tmp_path / str(seed)}", "--job-nodes=1000", "--hash=2", "--json"]
        proof = json.loads(subprocess.check_output(["ninefold", "prove", late_game(seed), *flags]))
        assert verify(Path(proof["certificate"]).read_bytes()) == proof["solution"]
        values.add(proof["solution"])
    assert values == {"win", "draw", "loss"}


def test_the_page_accepts_a_released_draw_but_not_as_a_win():
    certificate = (Path(__file__).parents[1] / "data/format-2.certificate").read_bytes()
    assert verify(certificate) == "draw"
    for value in (b"win", b"loss"):
        with pytest.raises(AssertionError):
            verify(certificate.replace(b" holds ", b" wins ").replace(b"draw draw", b"draw " + value))
