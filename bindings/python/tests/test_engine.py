"""Searches, solves, reviews and the network."""

import multiprocessing
import pickle
import re
import signal
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

import ninefold
from ninefold import Control, Engine, Game, Position

LONG_GAME = "e5 d6 c8 g5 a4"


def test_options(data):
    engine = Engine(multi_pv=2, seed=2**64 - 1, own_book=True, hash=np.int32(4))
    engine.configure(multipv=3, eval_file=data / "format-1.net")
    expected = {"multipv": 3, "seed": 2**64 - 1, "own_book": True, "eval_file": str(data / "format-1.net")}
    assert expected.items() <= engine.options.items()
    assert pickle.loads(pickle.dumps(engine)).options == engine.options
    with pytest.raises(ValueError, match="Threads"):
        engine.configure(multipv=5, threads=0)
    assert len(engine.search(Position(), nodes=1e3).lines) == 3


@pytest.mark.parametrize("limits", [{"depth": 3}, {"movetime": 5}, {"p1time": 50, "p1inc": 1, "movestogo": 9}])
def test_limits_end_a_search_of_the_chosen_moves(limits):
    assert Engine().search(Position(), searchmoves=["a1", 0], **limits).best_move in ("a1", "a9")


@pytest.mark.parametrize("moves", ["startpos", "e5", LONG_GAME])
def test_mcts_reports_the_visits_of_every_move_at_any_multipv(moves):
    one, three = (Engine(search="mcts", multipv=lines).search(Position(moves), nodes=500) for lines in (1, 3))
    assert sorted(one.visits) == sorted(three.visits) == Position(moves).moves()
    assert one.visits[one.best_move] == one.lines[0].visits and 400 < sum(one.visits.values()) <= 500
    assert 0 < sum(line.visits for line in three.lines) <= 500
    assert Engine().search(Position(moves), nodes=500).visits == {}


@pytest.mark.skipif("fork" not in multiprocessing.get_all_start_methods(), reason="this system has no fork")
@pytest.mark.filterwarnings("ignore:.*fork")
@pytest.mark.parametrize(
    ("search", "work"),
    [
        ("mcts", lambda engine: engine.search(Position("e5"), nodes=3000).visits),
        ("alphabeta", lambda engine: engine.search(Position("e5"), movetime=20).best_move in Position("e5").moves()),
        ("mcts", lambda engine: engine.review("e5 d6", nodes=1000)),
    ],
)
def test_an_engine_with_threads_works_in_a_forked_child(search, work):
    engine, context = Engine(search=search, threads=2), multiprocessing.get_context("fork")
    work(engine)
    answers = context.Queue()
    context.Process(target=lambda: answers.put(work(engine)), daemon=True).start()
    assert answers.get(timeout=120) == work(engine)


def test_a_finished_game_has_no_move():
    report = Engine().solve(Position("b2 a3 c1 b3 a1 c3", game="classic"))
    assert (report.best_move, report.pv, report.score, report.solution) == (None, [], None, "loss")


def test_reports_come_in_the_callers_thread_and_the_final_one_last():
    seen = []
    report = Engine().search(Position(), depth=6, on_info=lambda info: seen.append((info, threading.get_ident())))
    assert len(seen) > 1 and seen[-1][0] == report
    assert {thread for _, thread in seen} == {threading.get_ident()}


def test_python_runs_beside_a_search_and_can_stop_it():
    engine, control, started = Engine(), Control(), threading.Event()
    with ThreadPoolExecutor() as pool:
        search = pool.submit(engine.search, Position(), control=control, on_info=lambda _: started.set())
        started.wait()
        with pytest.raises(RuntimeError, match="busy"):
            engine.new_game()
        control.stop()
        report = search.result()
    assert Engine().search(Position(), nodes=report.nodes).pv == report.pv


def test_a_pondering_search_waits_for_ponderhit():
    control = Control()
    report = Engine().search(
        Position(), ponder=True, movetime=1, control=control, on_info=lambda _: control.ponderhit()
    )
    assert report.best_move in Position().moves()


@pytest.mark.parametrize(
    "work",
    [
        lambda engine: engine.search(Position(), infinite=True),
        lambda engine: engine.solve(Position()),
        lambda engine: engine.review(LONG_GAME, nodes=10**12),
        lambda _: Position().perft(30),
    ],
)
def test_ctrl_c_ends_endless_work_and_the_engine_still_works(work):
    # A process that a shell starts in the background ignores the signal.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    engine = Engine()
    with pytest.raises(KeyboardInterrupt):
        threading.Timer(0.1, signal.raise_signal, [signal.SIGINT]).start()
        work(engine)
    assert engine.search(Position(), nodes=100).nodes == 100


def test_an_exception_from_on_info_ends_the_search():
    with pytest.raises(ZeroDivisionError):
        Engine().search(Position(), infinite=True, on_info=lambda _: 1 / 0)


def test_review():
    review = Engine().review(Game.read("a3 b2 c1 c3 a1 a2 b1", game="classic"))
    note = review.moves[3]
    assert (note.side, note.move, note.label, note.before, note.after) == ("o", "c3", "blunder", 0.5, 0)
    assert note.better in ("a2", "b1", "b3", "c2") and note.reasons[0].text
    assert (note.refutation[0], review.moves[0].refutation) == ("a1", [])
    assert (review.summary["x"].blunders, review.summary["o"].blunders) == (0, 1)


def test_the_network_on_a_batch():
    finished = Position()
    while moves := finished.moves():
        finished.play(moves[0])
    positions = [*Game.read(LONG_GAME).positions(), finished]
    value, wdl, policy = Engine().evaluate(positions)
    assert value[0] > 0.5 and (value.dtype, policy.shape) == (np.float32, (7, 81))
    assert ((policy > 0) == ninefold.legal_masks(positions)).all()
    np.testing.assert_allclose(policy[:-1].sum(axis=1), 1, atol=1e-5)
    np.testing.assert_allclose(wdl @ [1, 0.5, 0], value, atol=2e-3)
    assert value[-1] == (0.5 if finished.result() == "draw" else 0)


@pytest.mark.parametrize(
    ("call", "kind", "cause"),
    [
        (lambda: Engine(contempt=1), ValueError, "unknown option 'contempt'"),
        (lambda: Engine(search="best"), ValueError, "alphabeta, mcts"),
        (lambda: Engine(eval_file="no such file"), ValueError, "no such file"),
        (lambda: Engine().search(Position()), ValueError, "give a limit"),
        (lambda: Engine().search(Position(), node=5), ValueError, "unknown limit 'node'"),
        (lambda: Engine().search(Position(), nodes=-1), ValueError, "nodes cannot be '-1'"),
        (lambda: Engine().search(Position(), movetime=0.5), ValueError, "whole number"),
        (lambda: Engine().search(Position(), nodes=1, searchmoves=[]), ValueError, "searchmoves is empty"),
        (lambda: Engine().search(Position("e5"), nodes=1, searchmoves=["a1"]), ValueError, "illegal move 'a1'"),
        (lambda: Engine(search="policy").search(Position(), nodes=1), ValueError, "classic game only"),
        (lambda: Engine().search("e5", nodes=1), TypeError, "Position"),
        (lambda: Engine().review(Game(moves=["e5", "e5"])), ValueError, "move 2"),
        (lambda: Engine().review("e5", infinite=True), ValueError, "unknown limit 'infinite'"),
        (lambda: Engine().evaluate([Position(game="classic")]), ValueError, "classic"),
    ],
)
def test_bad_input_names_its_cause(call, kind, cause):
    with pytest.raises(kind, match=cause):
        call()


def test_the_readme_example(capsys):
    (example,) = re.findall(r"```python\n(.*?)```", (Path(__file__).parents[1] / "README.md").read_text(), re.DOTALL)
    exec(example, {})
    assert "nodes=10000" in capsys.readouterr().out
