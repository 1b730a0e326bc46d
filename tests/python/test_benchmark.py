"""The script that times two engines side by side. No test depends on a time."""

import argparse

import pytest

import benchmark
from ugi import EngineError


@pytest.fixture(autouse=True)
def quick_games(monkeypatch):
    monkeypatch.setattr(benchmark, "GAME_NODES", 100)


def arguments(go, first="ninefold", count=4):
    return argparse.Namespace(first=first, second="ninefold --hash 16", go=go, count=count)


def test_positions_are_distinct_and_repeat():
    positions = benchmark.positions("ninefold", 6, range(8, 10))
    assert positions == benchmark.positions("ninefold", 6, range(8, 10))
    assert [(rule, len(moves)) for rule, moves in positions] == [(r, n) for r in ("count", "draw") for n in (8, 9, 8)]
    assert len({tuple(position.moves) for position in positions}) == 6


def test_a_ratio_is_a_geometric_mean_within_its_interval():
    assert benchmark.ratio([(6, 3), (2, 1)]) == "2.00 (2.00 to 2.00)"
    assert benchmark.ratio([(1, 1), (4, 1)]) == "2.00 (1.00 to 4.00)"


def test_a_search_counts_its_nodes():
    pairs = benchmark.answers(arguments("nodes 500"), benchmark.SEARCH_MARKS, "nodes 500")
    assert [answer.nodes for pair in pairs for answer in pair] == [500] * 8


def test_equal_solvers_take_equal_nodes(monkeypatch, capsys):
    monkeypatch.setattr(benchmark, "SOLVE_MARKS", range(38, 40))
    benchmark.solve(arguments("nodes 300000", first="ninefold --hash 16"))
    assert capsys.readouterr().out.endswith("ratio 1.00 (1.00 to 1.00)\n")


def test_unfinished_solves_give_no_ratio():
    with pytest.raises(ValueError, match="no position was solved"):
        benchmark.solve(arguments("nodes 10"))


@pytest.mark.parametrize(("measure", "go"), [(benchmark.start, "nodes 10"), (benchmark.stop, "infinite")])
def test_a_latency_is_reported_for_both_engines(measure, go, capsys):
    measure(arguments(go, count=2))
    assert capsys.readouterr().out.count("median") == 2


def test_a_refused_limit_is_named():
    with pytest.raises(EngineError, match="nodes cannot be 'many'"):
        benchmark.start(arguments("nodes many"))
