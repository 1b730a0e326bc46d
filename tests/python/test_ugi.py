"""The scripts' UGI client and the OpenSpiel check, against the `ninefold` on PATH."""

import random

import pyspiel
import pytest

from check_openspiel import MismatchError, compare_game
from ugi import Engine, EngineError


def test_it_plays_a_game_to_its_end():
    with Engine(["ninefold", "--game", "classic"]) as engine:
        moves = []
        while engine.query("gameover") == "false":
            moves.append(engine.go("nodes 1"))
            engine.set_position(moves)
        assert (moves[0], engine.query("result"), engine.query("moves")) == ("b2", "draw", "")
    assert engine.process.returncode == 0


def test_a_refusal_is_raised_and_leaves_the_client_in_step():
    with Engine(["ninefold"]) as engine:
        with pytest.raises(EngineError, match="'soon'"):
            engine.go("movetime soon")
        assert engine.query("p1turn") == "true"


def test_an_engine_that_is_missing_or_gone_is_an_error():
    with pytest.raises(EngineError, match="cannot start"):
        Engine(["./no-such-engine"])
    with Engine(["ninefold", "--version"]) as engine, pytest.raises(EngineError):
        engine.query("fen")


def test_the_openspiel_check_notices_another_rule():
    game, rng = pyspiel.load_game("ultimate_tic_tac_toe"), random.Random(0)
    with Engine(["ninefold", "--tiebreak", "count"]) as engine, pytest.raises(MismatchError, match="result"):
        for _ in range(100):
            compare_game(engine, game.new_initial_state(), rng)
