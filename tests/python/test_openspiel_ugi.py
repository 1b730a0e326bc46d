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
