"""A game's tree, and files of games."""

import copy
import io
import itertools
import pickle
import random

import pytest

import ninefold
from ninefold import Game, Node

MOVETEXT = "{Two ideas.} 1. e5 $1 {The centre.} 1... d6 ({Or} 1... e6 $6 2. e9 (2. d9 a8)) 2. a9 c7 *"
PGN = f'[Event "Study"]\n[Tiebreak "count"]\n\n{MOVETEXT}\n'


def movetext(game):
    return " ".join(game.pgn().split("\n\n")[1].split())


def test_a_game_keeps_its_comments_glyphs_and_variations():
    game = Game.read(PGN)
    assert (game.moves, game.comment, game.tags["Event"]) == (["e5", "d6", "a9", "c7"], "Two ideas.", "Study")
    assert (game.tree[0].glyphs, game.tree[0].comment) == ((1,), "The centre.")
    replies = (Node("e9"), Node("d9", (Node("a8"),)))
    assert game.node("e5 e6") == Node("e6", replies, glyphs=(6,), comment_before="Or")
    assert game.node(["e5", "e4"]) is game.node([]) is None
    assert movetext(game) == MOVETEXT
    assert pickle.loads(pickle.dumps(game)) == copy.deepcopy(game) == game != Game(game.start, game.moves)


def test_edits():
    game = Game(moves=["e5", "d6"], result="p1win")
    before = game.tree
    game.add("e5 e6 e9", glyphs=[2], comment="Too soon.")
    game.add([40, 36, 0])
    assert movetext(game) == "1. e5 d6 (1... e6 2. e9 $2 {Too soon.}) 2. a9 1-0"
    game.promote("e5 e6")
    assert movetext(game) == "1. e5 e6 (1... d6 2. a9) 2. e9 $2 {Too soon.} *"
    game.remove("e5 e6")
    assert game.moves == ["e5", "d6", "a9"]
    with pytest.raises(ValueError, match="taken"):
        game.add("e5 e5")
    with pytest.raises(ValueError, match="no line 'e5 e6'"):
        game.remove("e5 e6")
    game.tree = before
    assert movetext(game) == "1. e5 d6 *"


def test_the_tree_follows_a_change_to_the_moves():
    game = Game.read(PGN)
    game.moves.append("g3")
    assert movetext(game) == MOVETEXT.replace("*", "3. g3 *")
    game.moves[2:] = ["b9"]
    assert movetext(game) == MOVETEXT.replace("a9 c7", "b9")


def test_a_variation_may_repeat_the_main_move():
    game = Game.read('[Event "?"]\n\n1. e5 d6 (1... d6 2. a9) *')
    game.add("e5 d6 a9 c7")
    assert (game.moves, movetext(game)) == (["e5", "d6"], "1. e5 d6 (1... d6 2. a9 c7) *")


@pytest.mark.parametrize("seed", range(10))
def test_any_tree_survives_pgn(seed):
    rng, game, paths = random.Random(seed), Game(), [[]]
    for _ in range(12):
        path = list(rng.choice(paths))
        position = Game(moves=path).positions()[-1]
        for _ in range(rng.choice([1, 3, 81])):
            if position.moves():
                path.append(rng.choice(position.moves()))
                position.play(path[-1])
                paths.append(list(path))
        game.add(path, comment=rng.choice(["", "a (b) c", "x}y"]), glyphs=rng.sample(range(1, 20), rng.randrange(3)))
    assert Game.read(game.pgn()).tree == pickle.loads(pickle.dumps(game)).tree == game.tree


@pytest.mark.parametrize(
    "text",
    [
        '[White "Ann"]\r\n\r\n1. e5 d6 *\r\n\r\n[White "Bob"]\r\n\r\n1. a1 *\r\n',
        "e5 d6\na1\n",
        '{"moves": ["e5", "d6"]}\n{"moves": "a1"}\n',
        "\ufeffWhite;Moves\nAnn;e5 d6\nBob;a1\n",
    ],
)
def test_read_games_takes_a_path_or_an_open_file(tmp_path, text):
    path = tmp_path / "games"
    path.write_bytes(text.encode())
    with path.open("rb") as file:
        for source in (path, str(path), file, io.StringIO(text), io.BytesIO(text.encode("utf-16"))):
            assert [game.moves for game in ninefold.read_games(source)] == [["e5", "d6"], ["a1"]]
        assert not file.closed


@pytest.mark.parametrize("name", ["format-1.jsonl", "format-1.games"])
def test_read_games_reads_our_own_files(data, name):
    games = list(ninefold.read_games(data / name))
    assert games and all(game.start.names_tiebreak and game.result == game.positions()[-1].result() for game in games)


def test_read_games_reads_no_more_than_it_needs():
    class Endless:
        def read(self, size):
            return b"e5 d6\n" * (size // 6)

    assert len(list(itertools.islice(ninefold.read_games(Endless()), 3))) == 3


def test_text_in_another_encoding_needs_its_name():
    contents = '[White "Иван"]\n\n1. e5 *\n'.encode("cp1251")
    (game,) = ninefold.read_games(io.BytesIO(contents), encoding="windows-1251")
    assert game.tags["White"] == "Иван"
    with pytest.raises(ValueError, match="encoding="):
        list(ninefold.read_games(io.BytesIO(contents)))
    with pytest.raises(ValueError, match="open as text"):
        list(ninefold.read_games(io.StringIO("e5"), encoding="windows-1251"))


def test_a_bad_game_raises_or_spoils_only_itself():
    text, errors = "e5\ne5 e5\na1\n", []
    with pytest.raises(ValueError, match=r"line 2: .*taken"):
        list(ninefold.read_games(io.StringIO(text)))
    assert [game.moves for game in ninefold.read_games(io.StringIO(text), on_error=errors.append)] == [["e5"], ["a1"]]
    assert len(errors) == 1


def test_a_files_own_exception_is_raised(tmp_path):
    with pytest.raises(FileNotFoundError):
        list(ninefold.read_games(tmp_path / "missing"))
    with pytest.raises(UnicodeDecodeError):
        list(ninefold.read_games(io.TextIOWrapper(io.BytesIO(b"e5\n" * 9000 + b"\xff"), "utf-8"), format="lines"))
