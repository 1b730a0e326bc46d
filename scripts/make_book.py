"""Writes the opening book to stdout: a long search of each of the positions that are likeliest to arise.

The book's side plays the move that the search chose. The other side is expected to play each move as often as a short
search likes it. With one version of the engine, the same flags give the same book.
"""

import argparse
import heapq
import math
from collections.abc import Iterator
from functools import reduce
from typing import NamedTuple

from ninefold import Engine, Position

Moves = tuple[str, ...]

#: A reply is e times less likely for each this many centipawns that it loses, down to the floor.
TEMPERATURE = 15
LEAST_WEIGHT = 0.02
#: The search of the replies has one node for each this many of a book move's.
REPLY_SHARE = 10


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
    """Each distinct position that the other side can make, and its chance."""
    lines = search(engine, moves, nodes // REPLY_SHARE, 81)
    found: dict[object, tuple[Moves, float]] = {}
    for line in lines:
        after = (*moves, line.move)
        first, weight = found.get(identity(after), (after, 0.0))
        loss = lines[0].centipawns - line.centipawns
        found[identity(after)] = first, weight + max(math.exp(-loss / TEMPERATURE), LEAST_WEIGHT)
    total = sum(weight for _, weight in found.values())
    return [(after, weight / total) for after, weight in found.values()]


def pages(engine: Engine, count: int, nodes: int) -> Iterator[tuple[Moves, Line]]:
    """The likeliest positions first, after the start and every first move."""
    queue: list[tuple[bool, float, Moves]] = [(False, -1.0, ())]
    queue += sorted((False, -chance, moves) for moves, chance in replies(engine, (), nodes))
    seen: set[object] = set()
    while queue and len(seen) < count:
        _, rank, moves = heapq.heappop(queue)
        if identity(moves) in seen:
            continue
        seen.add(identity(moves))
        for line in search(engine, moves, nodes, 1):
            yield moves, line
            for after, chance in replies(engine, (*moves, line.move), nodes):
                heapq.heappush(queue, (True, rank * chance, after))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter)
    parser.add_argument("--positions", type=int, default=120, help="positions for each tiebreak")
    parser.add_argument("--nodes", type=int, default=3_000_000, help="nodes for each position")
    args = parser.parse_args()
    print(f"# Tiebreak, moves, best move, centipawns, depth. From scripts/make_book.py, at {args.nodes} nodes each.")
    for tiebreak in ("draw", "count"):
        for moves, line in pages(Engine(tiebreak=tiebreak), args.positions, args.nodes):
            print(tiebreak, " ".join(moves), *line, sep="\t", flush=True)


if __name__ == "__main__":
    main()
