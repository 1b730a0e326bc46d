"""The OpenSpiel adapter, refereed by the `ninefold` on PATH."""

import json
import subprocess
import sys

import pytest

import openspiel_ugi
from ugi import Engine, EngineError

ADAPTER = [sys.executable, openspiel_ugi.__file__]


def match(*flags):
    engines = ["--engine", "name=bot", f"cmd={ADAPTER[0]}", f"arg={ADAPTER[1]}", "--engine", "option.Level=easy"]
    return subprocess.run(["ninefold", "match", *engines, "--json", *flags], capture_output=True, text=True)


@pytest.mark.parametrize("flags", ["--nodes 1", "--nodes 50", "--movetime 2", "--tc 0.1", "--nodes 50 --game classic"])
def test_every_move_is_legal(flags):
    result = json.loads(match("--games", "6", "--margin", "60000", *flags.split()).stdout)
    assert result["games"] == 6
    assert [sum(engine["forfeits"].values()) for engine in result["engines"]] == [0, 0]


def test_a_rule_that_openspiel_lacks_stops_the_match():
    result = match("--games", "2", "--nodes", "9", "--tiebreak", "count")
    assert result.returncode == 1 and "takes draw, not 'count'" in result.stderr


@pytest.mark.parametrize("moves", [[], ["e5"]])
def test_a_free_move_and_a_forced_one_each_get_their_whole_time(moves):
    with Engine(ADAPTER) as engine:
        engine.set_position(moves)
        engine.send("go movetime 50")
        info = engine.read_until("bestmove")[0].split()
        assert int(info[info.index("time") + 1]) >= 50


@pytest.mark.parametrize(("moves", "cause"), [(["e5", "a1"], "illegal"), (["e5", "e5"], "illegal"), (["44"], "not a")])
def test_a_bad_position_is_never_searched(moves, cause):
    with Engine(ADAPTER) as engine:
        engine.set_position(moves)
        with pytest.raises(EngineError, match=cause):
            engine.go("nodes 10")


@pytest.mark.parametrize("game", ["ultimate", "classic"])
def test_a_move_after_the_end_is_an_error(game):
    ended = {
        "ultimate": "i3 g7 a2 c4 g1 a1 c1 g3 b9 f9 i8 h5 e5 d6 a9 c7 i1 h2 d5 a6 a8 a5 c5 g6 "
        "c9 i7 g2 b4 d2 b5 f5 i4 h1",
        "classic": "a1 b1 a2 b2 a3",
    }
    with Engine(ADAPTER) as engine:
        engine.send(f"setoption name Game value {game}")
        engine.set_position([*ended[game].split(), "c3"])
        with pytest.raises(EngineError, match="the game is over"):
            engine.go("nodes 10")


@pytest.mark.parametrize(
    ("limits", "counts"),
    [
        ("nodes 50 movetime 600000", [50]),
        ("nodes 700 p1time 60000000", [700]),
        ("nodes 2000000000 movetime 20", range(10**6)),
        ("movetime 600000 p1time 100", range(10**6)),
    ],
)
def test_the_first_limit_ends_a_search(limits, counts):
    with Engine(ADAPTER) as engine:
        engine.set_position([])
        engine.send(f"go {limits}")
        info = engine.read_until("bestmove")[0].split()
        assert int(info[info.index("nodes") + 1]) in counts
