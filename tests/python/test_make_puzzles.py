"""The script that writes the page's puzzles."""

from make_puzzles import Puzzle, candidates, choose, puzzle_at
from ninefold import Engine, Position


def wins_within(position, moves, side):
    """Whether `side` can force a win within so many of its moves, by trying them all."""
    if position.is_over():
        return position.result() == {"x": "p1win", "o": "p2win"}[side]
    if moves == 0:
        return False
    if position.to_move() == side:
        return any(wins_within(position.after(move), moves - 1, side) for move in position.moves())
    return all(wins_within(position.after(move), moves, side) for move in position.moves())


def test_a_puzzle_has_its_one_winning_move():
    fen = "oooxxox2/1x2x1x2/1xoooxx2/3xoooxo/o1x1oxoxo/xxx1xo3/xoo1x1xo1/1xxo1xoo1/2xooooxx o 27 d6"
    assert puzzle_at(Engine(search="alphabeta"), Position(fen)) == Puzzle(1, 2, "i2", fen)


def test_a_draw_is_no_puzzle():
    fen = "1xxxo4/3oxxo2/1o3x1xx/o3o2xo/o1x5o/ox3ox1o/2o3oo1/xxxx1ox2/3o1ooxx x 20 a5"
    assert puzzle_at(Engine(search="alphabeta"), Position(fen)) is None


def test_a_seed_repeats_and_its_shortest_wins_hold():
    def first_easy_one():
        games = candidates(Engine(search="alphabeta"), 100, seed=1)
        return next(puzzle for puzzles in games for puzzle in puzzles if puzzle.length <= 3)

    puzzle = first_easy_one()
    position = Position(puzzle.fen)
    winning = [m for m in position.moves() if wins_within(position.after(m), puzzle.length - 1, position.to_move())]
    assert winning == [puzzle.move]
    assert first_easy_one() == puzzle


def test_a_game_gives_one_puzzle_to_the_grade_with_the_fewest():
    a, b, c, d = Puzzle(2, 3, "e5", "a"), Puzzle(2, 3, "e5", "b"), Puzzle(1, 2, "e5", "c"), Puzzle(2, 3, "e5", "d")
    assert choose([[a], [a], [], [b, c], [d], [b]], each=2) == [c, a, d]
