"""Writes lopsided openings for matches under the draw rule, one on each line.

From level openings, four games in five between strong engines are drawn. These are random moves after which one
side expects 67% to 80%, so that a win and a draw are about equally likely. No two are mirror images. With one version
of the engine, the same flags give the same openings.
"""

import argparse
import itertools
import random
import sys
from collections.abc import Iterator
from pathlib import Path

from ninefold import Engine, Position

PLIES = 8
#: The favourite's expected score.
LOWEST, HIGHEST = 0.67, 0.80
#: A search of this many nodes rejects the openings that are far from the range, before the full one.
SCREENING_NODES, SCREENING_MARGIN = 200, 0.03
#: There are millions of openings, but a request for nearly all the lopsided ones would never end.
MOST = 100_000


def favourites_score(engine: Engine, position: Position, nodes: int) -> float:
    engine.new_game()
    wdl = engine.search(position, nodes=nodes).lines[0].wdl
    return 0.5 + abs(wdl.win - wdl.loss) / 2000


def openings(nodes: int, seed: int) -> Iterator[str]:
    rng, engine, seen = random.Random(seed), Engine(search="alphabeta", tiebreak="draw"), set[int]()
    while True:
        position, moves = Position(tiebreak="draw"), list[str]()
        for _ in range(PLIES):
            moves.append(rng.choice(position.moves()))
            position = position.after(moves[-1])
        if (key := position.canonical().key()) in seen:
            continue
        seen.add(key)
        rough = favourites_score(engine, position, SCREENING_NODES)
        is_near = LOWEST - SCREENING_MARGIN <= rough <= HIGHEST + SCREENING_MARGIN
        if is_near and LOWEST <= favourites_score(engine, position, nodes) <= HIGHEST:
            yield " ".join(moves)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter)
    parser.add_argument("out", type=Path, help="the file to write")
    parser.add_argument("--count", type=int, default=4000, help=f"how many openings, up to {MOST}")
    parser.add_argument("--nodes", type=int, default=20_000, help="the nodes of the search that judges each")
    parser.add_argument("--seed", type=int, default=0, help="the source of the random moves")
    args = parser.parse_args()
    if not 1 <= args.count <= MOST or args.nodes < 1:
        parser.error(f"--count takes 1 to {MOST}, and --nodes at least 1")
    lines = list(itertools.islice(openings(args.nodes, args.seed), args.count))
    try:
        args.out.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8", newline="\n")
    except OSError as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    main()
