"""No stated rule is lost or ignored."""

import copy
import io
import json
import pickle
import random

import pytest

import ninefold
from ninefold import Engine, Game, Position

# X wins under the count rule, and it is a draw under the other.
FEN = "xo2xo3/x2o1ox2/x2x2o1o/1ox1x2x1/xooo3x1/oxoox2x1/ooxo2o2/xx1o2xo1/oxxo1ox1x x 23 b3"


def random_game(seed, tiebreak):
    """A game that the two rules end differently."""
    rng = random.Random(seed)
    while True:
        position, moves = Position(tiebreak="count"), []
        while position.moves():
            moves.append(rng.choice(position.moves()))
            position.play(moves[-1])
        if position.winning_line() is None and position.result() != "draw":
            return Game(Position(tiebreak=tiebreak), moves)


@pytest.mark.parametrize("tiebreak", ["draw", "count"])
@pytest.mark.parametrize("seed", range(10))
def test_the_tiebreak_and_the_start_survive_every_writer_and_reader(seed, tiebreak):
    whole = random_game(seed, tiebreak)
    end, cut = whole.positions()[-1], seed * 4
    game = Game(whole.positions()[cut], whole.moves[cut:])
    line = json.dumps({"fen": game.start.fen(), "tiebreak": game.start.tiebreak, "moves": game.moves})
    games = [pickle.loads(pickle.dumps(game, protocol)) for protocol in range(pickle.HIGHEST_PROTOCOL + 1)]
    ends = [copy.copy(end), copy.deepcopy(end), eval(repr(end)), Position(end), end.symmetries()[0]]
    for text in (game.pgn(), line):
        games += [Game.read(text), *ninefold.read_games(io.StringIO(text)), Game.read(Game.read(text).pgn())]
        ends.append(Position(text))
        with pytest.raises(ValueError, match="tiebreak"):
            Game.read(text, tiebreak={"draw": "count", "count": "draw"}[tiebreak])
    assert all((other.start, other.moves) == (game.start, game.moves) for other in games)
    for position in ends + [other.positions()[-1] for other in games]:
        assert position == end and position.names_tiebreak and (position.result() == "draw") == (tiebreak == "draw")


def test_a_position_that_names_no_tiebreak_takes_the_engines():
    engine, position = Engine(tiebreak="count"), Position(FEN)
    for other in (position, pickle.loads(pickle.dumps(position)), eval(repr(position)), position.canonical()):
        assert engine.solve(other).solution == "win"
    assert engine.evaluate([position]).value == Engine().evaluate([Position(FEN, tiebreak="count")]).value
    assert engine.evaluate([position]).value != Engine().evaluate([position]).value
    assert pickle.loads(pickle.dumps(engine)).solve(position).solution == "win"
    engine.configure(tiebreak="draw")
    assert engine.solve(position).solution == "draw"


def test_an_engine_that_names_no_rules_takes_each_positions():
    engine = pickle.loads(pickle.dumps(Engine()))
    assert engine.solve(Position(FEN, tiebreak="count")).solution == "win"
    assert engine.solve(Position(FEN)).solution == "draw"
    assert engine.search(Position(game="classic")).best_move == "b2"
    assert engine.options == Engine().options


def test_a_review_takes_the_engines_rules():
    move = Engine(tiebreak="count").solve(Position(FEN)).best_move
    for game in (f"{FEN} moves {move}", Game(Position(FEN), [move])):
        assert [Engine(tiebreak=rule).review(game).moves[0].before for rule in ("count", "draw")] == [1, 0.5]
    assert Engine(game="classic").review("a3 b2 c1 c3").moves[3].label == "blunder"


@pytest.mark.parametrize(
    "call",
    [
        lambda: Engine(tiebreak="draw").solve(Position(FEN, tiebreak="count")),
        lambda: Engine(tiebreak="count").evaluate([Position(tiebreak="draw")]),
        lambda: Engine(tiebreak="count").review('[Tiebreak "draw"] 1. e5 *'),
        lambda: Engine(tiebreak="count").review(Game(Position(tiebreak="draw"), ["e5"])),
        lambda: Engine(game="classic").search(Position(), nodes=1),
        lambda: Position(Position(tiebreak="draw"), tiebreak="count"),
        lambda: Position(FEN, game="classic"),
        lambda: Game(Position(tiebreak="draw"), tags={"Tiebreak": "count"}).pgn(),
        lambda: Game(tags={"Variant": "classic"}).pgn(),
        lambda: Game(tags={"FEN": "3/1x1/3 o"}).pgn(),
    ],
)
def test_two_stated_rules_that_differ_are_an_error(call):
    with pytest.raises(ValueError, match=r"but '.+' was given"):
        call()


def test_a_result_that_fits_only_one_tiebreak_names_it():
    counted = random_game(0, "count")
    result = counted.positions()[-1].result()
    text = " ".join([*counted.moves, {"p1win": "1-0", "p2win": "0-1"}[result]])
    for game in (Game.read(text), Game(moves=counted.moves, result=result)):
        assert '[Tiebreak "count"]' in game.pgn() and Game.read(game.pgn()).result == result
    with pytest.warns(UserWarning, match="result"):
        Game.read(text, tiebreak="draw")
    with pytest.warns(UserWarning, match="result"):
        assert Game(Position(tiebreak="draw"), counted.moves, result).pgn().endswith("1/2-1/2\n\n")
