"""Measures how well `wdl` foretells the results of games, and fits a network's calibration to them.

The engine plays itself from random four-ply openings. Under the draw rule those seldom lead to a chance of a win, so
three games in four start from lopsided ones, until 2,000 have. Each cell of the table is about the positions whose
chance in `wdl` lay in the column's band: their mean chance, and how often that result came, in percent, with a 95%
interval.
"""

import argparse
import json
import math
import random
import sys
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray

from network import netfile
from network.model import CALIBRATION_KNOTS, SLOPES, Network, no_calibration
from ugi import Engine, EngineError

TIEBREAKS = ("draw", "count")
OPENING_PLIES = 4
LOPSIDED = Path(__file__).resolve().parent.parent / "examples/lopsided-openings.txt"
BANDS = 5
GAMES, NODES = 3000, 2000
LONG_GAMES_HELP = "a fit's games for each tiebreak at 100 times the nodes; otherwise a twentieth of --games"
#: One pair of engines plays this many games. An interruption loses no more.
CHUNK = 25
#: In centipawns. Chances rise more slowly beyond it, so those positions would flatten the last slope where it matters.
#: It must stay under 500, beyond which `wdl` has too few digits to give the drawishness.
FITTED_RANGE = 280
#: Pulls the calibration towards none, where the games say little.
RIDGE = 2e-5

#: A row for each position, with these columns. A mate's centipawns are NaN, and a result is 0, 1 or 2 as in `wdl`.
Samples = NDArray[np.float64]
GAME, CENTIPAWNS, WIN, DRAW, LOSS, PLIES_LEFT, SEARCHED, RESULT = range(8)


def board_of(move: str) -> int:
    return (9 - int(move[1])) // 3 * 3 + "abcdefghi".index(move[0]) // 3


def play(engines: list[Engine], nodes: int, seed: int, opening: str) -> Iterator[list[float]]:
    """The samples of one game. Each side has its own engine, as a shared table would make draws likelier."""
    rng, moves, forecasts = random.Random(seed), opening.split(), []
    for engine in engines:
        engine.send("uginewgame")
    while True:
        engine = engines[len(moves) % 2]
        engine.set_position(moves)
        if (result := engine.query("result")) != "none":
            break
        if len(moves) < OPENING_PLIES:
            moves.append(rng.choice(engine.query("moves").split()))
            continue
        boards = json.loads(engine.query("state"))["boards"]
        plies_left = 9 * boards.count("open") - sum(boards[board_of(move)] == "open" for move in moves)
        engine.send(f"go nodes {nodes}")
        *_, info, best = (line.split() for line in engine.read_until("bestmove"))
        value = float(info[info.index("cp") + 1]) if "cp" in info else math.nan
        chances = (int(word) / 1000 for word in info[info.index("wdl") + 1 :][:3])
        forecasts.append((len(moves) % 2, [seed, value, *chances, plies_left, int(info[info.index("nodes") + 1])]))
        moves.append(best[1])
    for_x = ("p1win", "draw", "p2win").index(result)
    return ([*forecast, 2 - for_x if side else for_x] for side, forecast in forecasts)


@dataclass(frozen=True)
class Games:
    engine: str
    net: Path
    count: int
    jobs: int
    #: The folder that keeps the games that have been played.
    cache: Path
    nodes: int = NODES
    search: str = "auto"
    seed: int = 0
    for_fit: bool = False

    def openings(self, tiebreak: str) -> list[str]:
        """Each game's lopsided opening, or none.

        An opening always gives the same game, so none is used twice, and a fit and a measurement share none.
        """
        unused = LOPSIDED.read_text().splitlines()[not self.for_fit :: 2] if tiebreak == "draw" else []
        random.Random(self.seed).shuffle(unused)
        return [unused.pop() if unused and game % 4 else "" for game in range(self.count)]

    def samples(self, tiebreak: str) -> Samples:
        name = f"{netfile.identity(self.net.read_bytes())}-{self.seed}-{self.for_fit}-{tiebreak}-{self.nodes}"
        flags = ("--eval-file", str(self.net), "--search", self.search, "--tiebreak", tiebreak, "--hash", "8")
        openings, seed = self.openings(tiebreak), self.seed << 32

        def chunk(first: int) -> Samples:
            games = range(first, min(first + CHUNK, self.count))
            path = self.cache / f"{name}-{games.start}-{games.stop}.json"
            if not path.exists():
                command = [self.engine, *flags, "--show-wdl"]
                with Engine(command) as x, Engine(command) as o:
                    rows = [row for game in games for row in play([x, o], self.nodes, seed | game, openings[game])]
                netfile.replace(path, json.dumps(rows).encode())
            return np.array(json.loads(path.read_bytes()))

        pool = ThreadPoolExecutor(self.jobs)
        try:
            return np.concatenate(list(pool.map(chunk, range(0, self.count, CHUNK))))
        finally:
            pool.shutdown(cancel_futures=True)


def table_rows(tiebreak: str, samples: Samples) -> Iterator[str]:
    for name, results in (("A win or a loss", [0, 2]), ("A draw", [1])):
        chance = samples[:, WIN : LOSS + 1][:, results].ravel()
        came = (samples[:, [RESULT]] == results).ravel()
        game = np.unique(samples[:, GAME], return_inverse=True)[1].repeat(len(results))
        cells = [""] * BANDS
        for band in np.unique(bands := np.minimum((chance * BANDS).astype(int), BANDS - 1)):
            inside = bands == band
            error = came[inside] - chance[inside]
            # The positions of one game share its result, so the games are the independent samples.
            margin = 1.96 * np.linalg.norm(np.bincount(game[inside], error - error.mean())) / inside.sum()
            cells[band] = f"{100 * chance[inside].mean():.0f}, {100 * came[inside].mean():.0f} ± {100 * margin:.0f}"
        yield f"| {tiebreak} | {name} | {' | '.join(cells)} |"


def fit(samples: Samples) -> torch.Tensor:
    """The likeliest calibration for samples that came through none. `src/eval/calibration.rs` has the same formulas."""
    rows = torch.from_numpy(samples[(np.abs(samples[:, CENTIPAWNS]) < FITTED_RANGE) & (samples[:, DRAW] < 1)])
    capped = (rows[:, CENTIPAWNS].clamp(-knot, knot) for knot in (0, *CALIBRATION_KNOTS, math.inf))
    pieces = torch.stack(list(capped)).diff(dim=0) * math.log(10) / 400
    drawishness = (rows[:, DRAW] / (2 * (-pieces.sum(dim=0).abs()).sigmoid())).logit(0.002)
    both_may_win = (rows[:, WIN] > 0) & (rows[:, LOSS] > 0)
    phase, effort = (rows[:, PLIES_LEFT] - 45) / 20, (rows[:, SEARCHED].log2().floor().clamp(10, 17) - 10) / 5
    terms = torch.stack([torch.ones_like(phase), drawishness, phase, phase.square(), effort, effort * phase])

    none = no_calibration().double()
    # The slopes ignore the drawishness, which jumps from one move to the next.
    is_free = torch.ones_like(none)
    is_free[:SLOPES, 1] = 0
    change = torch.zeros_like(none, requires_grad=True)
    optimiser = torch.optim.LBFGS([change], max_iter=200, line_search_fn="strong_wolfe")

    def loss() -> torch.Tensor:
        optimiser.zero_grad()
        weights = none + is_free * change
        slopes = (weights[:SLOPES] @ terms).maximum(weights[:SLOPES, :1].abs() / 2)
        logit, (level, per_value) = (slopes * pieces).sum(dim=0), weights[SLOPES:] @ terms
        expected, drawish = logit.sigmoid(), torch.where(both_may_win, (level + per_value * logit.abs()).sigmoid(), 1)
        half_draw = drawish * torch.minimum(expected, 1 - expected)
        chances = torch.stack([expected - half_draw, 2 * half_draw, 1 - expected - half_draw], dim=1)
        # A chance that was rounded to 0 must not make the loss infinite.
        likelihood = chances.gather(1, rows[:, [RESULT]].long()) + 0.0005
        total = RIDGE * change.square().sum() - likelihood.log().mean()
        torch.autograd.backward(total)
        return total

    optimiser.step(loss)  # type: ignore[no-untyped-call]
    return (none + is_free * change).detach()


def fitted(games: Games, long_games: int | None) -> Network:
    """The network of these games, with a calibration fitted to them and to some of 10 and 100 times the nodes."""
    counts = {1: games.count, 10: math.ceil(games.count / 4), 100: long_games or math.ceil(games.count / 20)}
    model, plain = netfile.read(games.net), games.cache / "uncalibrated.net"
    model.reset_calibration()
    netfile.write(model, plain)
    for place, tiebreak in enumerate(TIEBREAKS):
        parts = []
        for times, count in counts.items():
            part = replace(games, net=plain, nodes=games.nodes * times, count=count, for_fit=True)
            print(f"{tiebreak} rule: {part.count} games at {part.nodes} nodes", file=sys.stderr, flush=True)
            parts.append(replace(part, seed=games.seed + times).samples(tiebreak))
        model.calibration[place] = fit(np.concatenate(parts))
    return model


def run(args: argparse.Namespace, cache: Path) -> None:
    games = Games(args.engine, args.net, args.games, args.jobs, cache, args.nodes, args.search, args.seed)
    if args.fit:
        netfile.write(fitted(games, args.long_games), args.fit)
        games = replace(games, net=args.fit)
    print("| Tiebreak | Result |", " | ".join(f"{20 * band}–{20 * band + 20}" for band in range(BANDS)), "|")
    print("|---" * (BANDS + 2) + "|")
    for tiebreak in TIEBREAKS:
        print(*table_rows(tiebreak, games.samples(tiebreak)), sep="\n", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter)
    parser.add_argument("--engine", default="ninefold", help="the engine to run")
    parser.add_argument("--net", type=Path, default=netfile.EMBEDDED, help="a network file")
    parser.add_argument("--search", default="auto", help="the engine's Search")
    parser.add_argument("--games", type=int, default=GAMES, help="games for each tiebreak")
    parser.add_argument("--nodes", type=int, default=NODES, help="nodes for each move")
    parser.add_argument("--long-games", type=int, metavar="N", help=LONG_GAMES_HELP)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--jobs", type=int, default=1, help="games to play at once")
    parser.add_argument("--fit", type=Path, metavar="OUT", help="fit the calibration first, and write the network")
    args = parser.parse_args()
    if any(n is not None and n < 1 for n in (args.games, args.long_games, args.nodes, args.jobs)) or args.seed < 0:
        parser.error("--games, --long-games, --nodes and --jobs start at 1, and --seed at 0")
    if args.fit and not args.fit.parent.is_dir():
        parser.error(f"{args.fit.parent} is not a folder")
    torch.set_num_threads(1)
    try:
        with tempfile.TemporaryDirectory() as cache:
            run(args, Path(cache))
    except (EngineError, OSError, ValueError) as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    main()
