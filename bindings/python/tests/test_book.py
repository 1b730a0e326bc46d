"""Books and certificates."""

import io
import pickle

import pytest

import ninefold
from ninefold import Book, Engine, Position


@pytest.mark.parametrize("tiebreak", ["draw", "count"])
def test_the_shipped_book_has_every_first_move_and_the_engine_plays_its_best(tiebreak):
    position = Position(tiebreak=tiebreak)
    rows = pickle.loads(pickle.dumps(Book())).moves(position)
    assert sorted(sorted([row.move, *row.same]) for row in rows) == position.distinct_moves()
    assert [row.score.cp for row in rows] == sorted((row.score.cp for row in rows), reverse=True)
    report = Engine(own_book=True).search(position, nodes=1)
    assert (report.pv, report.score, report.wdl) == (rows[0].pv, rows[0].score, rows[0].wdl)


def test_a_certificate_is_verified_and_is_a_book(data):
    path = data / "format-2.certificate"
    verdict, book = ninefold.verify(path), Book(path)
    assert (verdict.solution, verdict.tiebreak, verdict.position) == ("draw", "draw", book.root)
    best = book.moves(Position(verdict.fen))[0]
    assert (best.solution, best.score) == ("draw", None)
    assert Engine().solve(verdict.position.after(best.move)).solution == "draw"
    assert book.moves(Position()) == []
    with pytest.raises(ValueError, match="count"):
        book.moves(Position(tiebreak="count"))


def test_a_damaged_or_foreign_file_is_refused(data):
    contents = (data / "format-2.certificate").read_bytes()
    for damaged in (contents[:-20], contents.replace(b"draw draw", b"draw win", 1)):
        with pytest.raises(ValueError, match="the file: "):
            ninefold.verify(io.BytesIO(damaged))
    for call in (Book, ninefold.verify):
        with pytest.raises(ValueError, match=r"perft\.tsv: "):
            call(data / "perft.tsv")
        with pytest.raises(FileNotFoundError):
            call(data / "missing")
