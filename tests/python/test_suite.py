"""The suite of decisions, its maker, and the script that scores an engine on it."""

from collections import Counter

import pytest

import make_suite
import suite
from ninefold import Position


def position_of(decision):
    return Position(decision.fen, tiebreak=decision.tiebreak)


def test_every_position_of_the_suite_has_a_choice_that_matters():
    decisions = suite.read(suite.SUITE)
    assert len({decision.fen for decision in decisions}) == len(decisions) >= 500
    assert min(Counter(decision.tiebreak for decision in decisions)[rule] for rule in ("draw", "count")) >= 150
    for decision in decisions:
        assert sum(map(decision.fen.split()[0].lower().count, "xo")) in make_suite.MARKS
        assert sorted(decision.values) == sorted(position_of(decision).moves())
        assert any(map(decision.is_wrong, decision.values))


def test_the_solver_agrees_with_the_values_that_it_finds_quickly():
    solved = [(make_suite.solve(position_of(d), 100_000), d.values) for d in suite.read(suite.SUITE)[:60]]
    solved = [(found, stored) for found, stored in solved if found]
    assert len(solved) >= 5
    assert all(found == stored for found, stored in solved)


def test_an_interrupted_suite_is_carried_on(tmp_path, monkeypatch):
    monkeypatch.setattr(make_suite, "MARKS", range(40, 43))
    whole, resumed = tmp_path / "whole.tsv", tmp_path / "resumed.tsv"
    for path, size in [(whole, 4), (resumed, 2), (resumed, 4)]:
        make_suite.extend(path, size, 200_000, 1)
    assert len(suite.read(whole)) == 4
    assert resumed.read_text() == whole.read_text()


def test_a_longer_search_makes_fewer_wrong_moves():
    decisions = suite.read(suite.SUITE)[:200]
    short, long = (suite.count_wrong("ninefold", ["--nodes", nodes], decisions) for nodes in ("10", "10000"))
    assert 0 < long < short * 2 / 3


def test_a_damaged_line_is_named(tmp_path):
    path = tmp_path / "suite.tsv"
    path.write_text(suite.HEADING + "0\tno values\n")
    with pytest.raises(ValueError, match="line 2 of"):
        suite.read(path)
