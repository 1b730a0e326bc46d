"""Writes the opening book to stdout, by drop-out expansion: the better the other side plays, the longer the book lasts.

The book's side plays the move that a long search chose. With one version of the engine, the same flags give the same
book.
"""

import argparse
import heapq
from collections.abc import Iterator
from functools import reduce
from typing import NamedTuple

from ninefold import Engine, Position

Moves = tuple[str, ...]

#: A line ends a move sooner for each this many centipawns that the other side has given away in it.
CENTIPAWNS_PER_MOVE = 5
#: The search of the replies has one node for each this many of a book move's.
REPLY_SHARE = 4


class Line(NamedTuple):
    move: str
    centipawns: int
    depth: int


def identity(moves: Moves) -> int:
    """What a position shares with its reflections and rotations, in whatever order the moves came."""
    return reduce(Position.after, moves, Position()).canonical().key()


def search(engine: Engine, moves: Moves, nodes: int, lines: int) -> list[Line]:
    engine.configure(multipv=lines)
    engine.new_game()
    report = engine.search(reduce(Position.after, moves, Position(tiebreak=engine.options["tiebreak"])), nodes=nodes)
    return [Line(line.pv[0], line.score.cp, report.depth) for line in report.lines if line.score.cp is not None]


def replies(engine: Engine, moves: Moves, nodes: int) -> list[tuple[Moves, float]]:
    """Each distinct position that the other side can make, and its cost: a move, and more for what it gives away."""
    lines = search(engine, moves, nodes // REPLY_SHARE, 81)
    found: dict[int, tuple[Moves, float]] = {}
    for line in lines:
        after, loss = (*moves, line.move), lines[0].centipawns - line.centipawns
        found.setdefault(identity(after), (after, 1 + loss / CENTIPAWNS_PER_MOVE))
    return list(found.values())


def pages(engine: Engine, count: int, nodes: int) -> Iterator[tuple[Moves, Line]]:
    """The cheapest lines first, after the start and every first move."""
    queue: list[tuple[bool, float, Moves]] = [(False, 0.0, ())]
    queue += sorted((False, cost, moves) for moves, cost in replies(engine, (), nodes))
    seen: set[int] = set()
    while queue and len(seen) < count:
        _, total, moves = heapq.heappop(queue)
        if identity(moves) in seen:
            continue
        seen.add(identity(moves))
        for line in search(engine, moves, nodes, 1):
            yield moves, line
            for after, cost in replies(engine, (*moves, line.move), nodes):
                heapq.heappush(queue, (True, total + cost, after))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter)
    parser.add_argument("--positions", type=int, default=250, help="positions for each tiebreak")
    parser.add_argument("--nodes", type=int, default=1_500_000, help="nodes for each position")
    args = parser.parse_args()
    print(f"# Tiebreak, moves, best move, centipawns, depth. From scripts/make_book.py, at {args.nodes} nodes each.")
    for tiebreak in ("draw", "count"):
        for moves, line in pages(Engine(tiebreak=tiebreak), args.positions, args.nodes):
            print(tiebreak, " ".join(moves), *line, sep="\t", flush=True)


if __name__ == "__main__":
    main()
