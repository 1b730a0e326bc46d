"""Positions and games."""

import copy
import pickle
import random
from xml.etree import ElementTree

import numpy as np
import pytest

import ninefold
from ninefold import Game, Position

FEN = "9/2x6/9/3o5/4x4/9/9/9/9 o 2 c8"
# X has won the centre board, and O is sent to the board on its right.
WON_BOARD = "d6 b8 e6 e8 f6 h8 f2"


def test_a_move_changes_the_state():
    position = Position(tiebreak="count")
    position.play("e5")
    assert position.moves() == ["d4", "d5", "d6", "e4", "e6", "f4", "f5", "f6"]
    assert position.actions() == [36, 37, 38, 39, 41, 42, 43, 44]
    assert (position.fen(), position.result()) == ("9/9/9/9/4x4/9/9/9/9 o 1 e5", "none")
    assert (position.to_move(), position.last_move(), position.target(), position.mark(40)) == ("o", "e5", 4, "x")
    assert position.after(np.int64(36)) == position.after("D6") != position


def test_a_finished_game():
    position = Position("b2 a3 c1 b3 a1 c3", game="classic")
    assert (position.result(), position.is_over(), position.moves()) == ("p2win", True, [])
    assert (position.winning_line(), position.boards()[:4]) == ([0, 1, 2], ["o", "o", "o", "open"])
    assert Position(game="classic").classic_policy() == "b2"


def test_text_is_read_in_the_notation_given():
    assert Position(FEN).fen() == Position("e5 d6 c8").fen() == Position("40 36 5", notation="index").fen() == FEN


def test_perft():
    assert [Position().perft(depth) for depth in range(5)] == [1, 81, 720, 6336, 55080]


@pytest.mark.parametrize("rules", [{}, {"tiebreak": "count"}, {"game": "classic"}])
def test_copies_are_equal_and_apart(rules):
    position, rng = Position(**rules), random.Random(1)
    while True:
        pickled = pickle.loads(pickle.dumps(position))
        copies = [position.copy(), copy.copy(position), copy.deepcopy(position), pickled, eval(repr(position))]
        assert {position, *copies} == {position}
        assert all(other.moves() == position.moves() and other.result() == position.result() for other in copies)
        if position.is_over():
            break
        position.play(rng.choice(position.moves()))
        assert position not in copies
    assert Position() not in (Position(tiebreak="count"), Position().fen(), None)


def test_symmetries():
    assert len(set(Position("a2").symmetries())) == 8
    assert len({Position(move).canonical() for move in Position().moves()}) == 15


def test_it_prints_and_draws_itself():
    position = Position(WON_BOARD)
    assert "6 | . . . | X X X | * * *" in str(position)
    marks = [shape.get("class") for shape in ElementTree.fromstring(position._repr_svg_())]
    assert (marks.count("x"), marks.count("o")) == (4 + 1, 3)


def test_planes_and_masks():
    positions = [Position(WON_BOARD, tiebreak="count"), Position()]
    planes, masks = ninefold.planes(positions), ninefold.legal_masks(positions)
    assert planes.sum(axis=(2, 3)).tolist() == [[3, 4, 9, 0, 9, 0, 0, 81], [0, 0, 81, 0, 0, 0, 81, 0]]
    assert np.argwhere(planes[0, 0]).tolist() == [[1, 1], [1, 4], [1, 7]]
    assert planes[0, 2, 3:6, 6:].all() and planes[0, 4, 3:6, 3:6].all()
    assert np.flatnonzero(masks[0]).tolist() == positions[0].actions()
    assert (planes[0] == positions[0].planes()).all() and (masks[0] == positions[0].legal_mask()).all()
    assert planes.flags.writeable and ninefold.planes([]).shape == (0, 8, 9, 9)


def test_a_game_goes_to_pgn_and_back():
    game = Game(Position(FEN, tiebreak="count"), ["g5", "a4"], "p2win", {"White": 'the "first"'})
    read = Game.read(game.pgn())
    assert (read.start, read.moves, read.result, read.tags["White"]) == (game.start, game.moves, "p2win", 'the "first"')
    assert [position.last_move() for position in read.positions()] == ["c8", "g5", "a4"]


@pytest.mark.parametrize(
    ("call", "kind", "cause"),
    [
        (lambda: Position("e5").play("a1"), ValueError, "sent to the board from d4 to f6"),
        (lambda: Position("e5").play("e5"), ValueError, "taken"),
        (lambda: Position().play("z9"), ValueError, "'z9' is not a move"),
        (lambda: Position().play(81), ValueError, "from 0 to 80"),
        (lambda: Position().play(-1), ValueError, "from 0 to 80"),
        (lambda: Position().play(2**80), ValueError, "from 0 to 80"),
        (lambda: Position().play(None), TypeError, "not NoneType"),
        (lambda: Position(game="classic").play("e5"), ValueError, "a1 to c3"),
        (lambda: Position("9/9/9/9 x 1 0000"), ValueError, "4 rows"),
        (lambda: Position(tiebreak="most"), ValueError, "tiebreak: 'most' is not one of draw, count"),
        (lambda: Position().perft(-1), ValueError, "depth cannot be -1"),
        (lambda: Position(7), TypeError, "str"),
        (lambda: Game(moves=["e5", "a1"]).pgn(), ValueError, "move 2"),
        (lambda: ninefold.planes(["e5"]), TypeError, "Position"),
    ],
)
def test_bad_input_names_its_cause(call, kind, cause):
    with pytest.raises(kind, match=cause):
        call()
