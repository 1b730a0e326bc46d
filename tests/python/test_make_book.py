"""The script that writes the opening book."""

from make_book import identity, pages
from ninefold import Engine


def test_positions_are_told_apart_up_to_symmetry():
    first_moves = [column + row for column in "abcdefghi" for row in "123456789"]
    assert len({identity((move,)) for move in first_moves}) == 15
    assert identity(("e5", "d6")) == identity(("e5", "f4")) != identity(("e5", "e6"))


def test_the_book_covers_every_first_move_and_then_follows_its_own_moves():
    book = {moves: line.move for moves, line in pages(Engine(), 24, 3000)}
    assert [len(moves) for moves in book][:16] == [0] + [1] * 15
    later = list(book)[16:]
    assert len(later) == 8
    assert all(book[moves[:-2]] == moves[-2] for moves in later)
