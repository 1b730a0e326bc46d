"""Self-play files as arrays."""

import gzip
import io
import pickle
import zlib

import numpy as np
import pytest

import ninefold
from ninefold import Position

# The layout in docs/network.md.
RECORD = np.dtype(
    [
        ("index", "<u8"),
        ("count_rule", "u1"),
        ("result", "i1"),
        ("plies", "u1"),
        ("checksum", "u1"),
        ("played", "u1", 81),
        ("best", "u1", 81),
        ("scores", "<i2", 81),
    ]
)
HEADER = b'{"kind":"ninefold-selfplay","format":1,"nodes":7}\n'


@pytest.fixture(scope="module")
def made():
    """The bytes of a file of random games, and the position and the record of each labelled ply."""
    rng, records, rows = np.random.default_rng(1), np.zeros(40, RECORD), []
    for index, record in enumerate(records):
        position, ply = Position(tiebreak=["draw", "count"][index % 2]), 0
        while actions := position.actions():
            record["played"][ply], record["best"][ply] = rng.choice(actions), 255
            if rng.random() < 0.8:
                record["best"][ply], record["scores"][ply] = rng.choice(actions), rng.choice([-29997, -400, 9, 29999])
                rows.append((position, record, ply))
            position, ply = position.after(record["played"][ply]), ply + 1
        record["index"], record["count_rule"], record["plies"] = 2**40 + index, index % 2, ply
        record["result"] = {"p1win": 1, "draw": 0, "p2win": -1}[position.result()]
        record["checksum"] = zlib.crc32(record.tobytes()) % 255 + 1
    return HEADER + records.tobytes(), rows


def test_every_column_agrees_with_a_replay(made):
    contents, rows = made
    data = ninefold.read_selfplay(io.BytesIO(contents))
    assert (len(data), data.header["nodes"]) == (len(rows), 7)
    assert (data.planes == ninefold.planes([position for position, _, _ in rows])).all()
    for row, (position, record, ply) in enumerate(rows):
        mover, actions = position.to_move(), position.actions()
        digits = [{None: 0, mover: 1}.get(position.mark(cell), 2) for cell in range(81)]
        boards = {action // 9 for action in actions}
        assert data.patterns[row].tolist() == (np.reshape(digits, (9, 9)) @ 3 ** np.arange(9)).tolist()
        assert data.boards[row].tolist() == [{"open": 0, mover: 1, "dead": 3}.get(one, 2) for one in position.boards()]
        assert data.target[row] == (boards.pop() if len(boards) == 1 else 9)
        assert np.flatnonzero(data.legal[row]).tolist() == actions
        assert (data.game[row], data.ply[row], data.plies[row]) == (record["index"], ply, record["plies"])
        assert (data.best[row], data.played[row]) == (record["best"][ply], record["played"][ply])
        assert (data.count_rule[row], data.score[row]) == (record["count_rule"], record["scores"][ply])
        assert data.result[row] == (1 + record["result"] * (-1) ** ply) / 2
        assert data.value[row] == pytest.approx(1 / (1 + 10 ** (-int(record["scores"][ply]) / 400)), abs=1e-6)


def test_some_rows_expand_alone(made):
    data = ninefold.read_selfplay(io.BytesIO(made[0]))
    for rows in (slice(5, 90, 7), [30, 2, 2], data.count_rule, slice(0)):
        batch = pickle.loads(pickle.dumps(data[rows]))
        assert np.array_equal(batch.planes, data.planes[rows]) and np.array_equal(batch.legal, data.legal[rows])
        assert np.array_equal(batch.best, data.best[rows])


def test_the_first_releases_file_is_read_from_a_path_or_through_gzip(data):
    path = data / "format-1.games"
    plain = ninefold.read_selfplay(path)
    with gzip.open(io.BytesIO(gzip.compress(path.read_bytes()))) as file:
        zipped = ninefold.read_selfplay(file)
    assert len(plain) > 0 and np.array_equal(plain.patterns, zipped.patterns)
    assert plain.legal[np.arange(len(plain)), plain.best].all()


def test_a_torn_last_game_is_left_out(made):
    assert len(set(ninefold.read_selfplay(io.BytesIO(made[0][:-1])).game)) == 39
    assert ninefold.read_selfplay(io.BytesIO(HEADER)).planes.shape == (0, 8, 9, 9)


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda contents: contents[:-3] + b"abc", "is damaged at record 40"),
        (lambda contents: contents + bytes(RECORD.itemsize), "is damaged at record 41"),
        (lambda contents: contents.replace(b'"format":1', b'"format":9'), "has format 9"),
        (lambda contents: contents[1:], "is not a self-play file"),
        (lambda _: b"", "is not a self-play file"),
    ],
)
def test_a_damaged_or_foreign_file_is_refused(made, tmp_path, damage, cause):
    (tmp_path / "1.games").write_bytes(damage(made[0]))
    with pytest.raises(ValueError, match=f"1.games: it {cause}"):
        ninefold.read_selfplay(tmp_path / "1.games")
