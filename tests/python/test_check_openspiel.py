"""The check of the rules against OpenSpiel's."""

import random

import pyspiel
import pytest

from check_openspiel import MismatchError, compare_game
from ninefold import Position


def test_it_notices_another_rule():
    game, rng = pyspiel.load_game("ultimate_tic_tac_toe"), random.Random(0)
    with pytest.raises(MismatchError, match=r"\('p.win', \[\]\), but \('draw', \[\]\)"):
        for _ in range(100):
            compare_game(Position(tiebreak="count"), game.new_initial_state(), rng)
