"""Measures how well `wdl` foretells the results of games, and fits a network's calibration to them.

The engine plays itself from random four-ply openings. Each cell of the table is a mean chance in `wdl`, and how often
that result came, in percent, over the positions whose chance lay in the column's band.
"""

import argparse
import math
import random
import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray

from network import netfile
from network.games import BadFileError
from ninefold import Engine, Position

OPENING_PLIES = 4
BANDS = 5
#: Beyond this many centipawns, `wdl` has too few digits to give the drawishness.
FITTED_RANGE = 500
EMBEDDED = Path(__file__).resolve().parent.parent / "src/eval/nnue/default.net"

#: A row for each position: the centipawns (NaN for a mate), the three chances, and which of them came.
Samples = NDArray[np.float64]


def play(engines: list[Engine], position: Position, nodes: int, rng: random.Random) -> Iterator[list[float]]:
    """The samples of one game. Each side has its own engine, as a shared table would make draws likelier."""
    for engine in engines:
        engine.new_game()
    for _ in range(OPENING_PLIES):
        position.play(rng.choice(position.moves()))
    forecasts = []
    while not position.is_over():
        side = "xo".index(position.to_move())
        line = engines[side].search(position, nodes=nodes).lines[0]
        value = math.nan if line.score.cp is None else line.score.cp
        forecasts.append((side, [value, *(chance / 1000 for chance in line.wdl)]))
        position.play(line.pv[0])
    result = ("p1win", "draw", "p2win").index(position.result())
    return ([*forecast, 2 - result if side else result] for side, forecast in forecasts)


def table_rows(tiebreak: str, samples: Samples) -> Iterator[str]:
    chances, came = samples[:, 1:4], samples[:, 4:] == np.arange(3)
    for name, columns in (("A win or a loss", [0, 2]), ("A draw", [1])):
        chance, happened = chances[:, columns].ravel(), came[:, columns].ravel()
        bands = np.minimum((chance * BANDS).astype(int), BANDS - 1)
        cells = (
            f"{100 * chance[inside].mean():.0f}, {100 * happened[inside].mean():.0f}" if inside.any() else ""
            for inside in (bands == band for band in range(BANDS))
        )
        yield f"| {tiebreak} | {name} | {' | '.join(cells)} |"


def fit(samples: Samples) -> list[float]:
    """The likeliest calibration, as `Network.calibration` has it, on top of the one that the samples came through."""
    fitted = torch.from_numpy(samples[(np.abs(samples[:, 0]) < FITTED_RANGE) & (samples[:, 1:4] > 0).all(axis=1)])
    value = fitted[:, 0] * math.log(10) / 400
    drawishness = (fitted[:, 2] / (2 * (-value.abs()).sigmoid())).logit(0.002)
    numbers = torch.tensor([1.0, 1.0, 0.0, 0.0], dtype=torch.float64, requires_grad=True)
    optimiser = torch.optim.LBFGS([numbers], max_iter=100, line_search_fn="strong_wolfe")

    def loss() -> torch.Tensor:
        optimiser.zero_grad()
        logit = numbers[0] * value
        expected, draw_logit = logit.sigmoid(), numbers[1] * drawishness + numbers[2] + numbers[3] * logit.abs()
        half_draw = draw_logit.sigmoid() * torch.minimum(expected, 1 - expected)
        chances = torch.stack([expected - half_draw, 2 * half_draw, 1 - expected - half_draw], dim=1)
        cross_entropy = -chances.gather(1, fitted[:, 4:].long()).log().mean()
        torch.autograd.backward(cross_entropy)
        return cross_entropy

    optimiser.step(loss)  # type: ignore[no-untyped-call]
    return numbers.tolist()


def run(args: argparse.Namespace) -> None:
    model = netfile.read(args.net)
    print("| Tiebreak | Result |", " | ".join(f"{20 * band}–{20 * band + 20}" for band in range(BANDS)), "|")
    print("|---" * (BANDS + 2) + "|")
    engines = [Engine(search=args.search, eval_file=args.net) for _ in range(2)]
    for tiebreak, calibration in zip(("draw", "count"), model.calibration, strict=True):
        rng = random.Random(args.seed)
        games = (play(engines, Position(tiebreak=tiebreak), args.nodes, rng) for _ in range(args.games))
        samples = np.array([sample for game in games for sample in game])
        print(*table_rows(tiebreak, samples), sep="\n", flush=True)
        if args.fit:
            value_scale, scale, offset, slope = fit(samples)
            calibration.mul_(torch.tensor([value_scale, scale, scale, scale / value_scale]))
            calibration.add_(torch.tensor([0, 0, offset, slope]))
            print(tiebreak, "rule:", *(f"{number:.3f}" for number in calibration.tolist()), file=sys.stderr)
    if args.fit:
        netfile.write(model, args.fit)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--net", type=Path, default=EMBEDDED, help="a network file (default: the embedded one's)")
    parser.add_argument("--search", default="auto", help="the engine's Search (default: %(default)s)")
    parser.add_argument("--games", type=int, default=3000, help="games for each tiebreak (default: %(default)s)")
    parser.add_argument("--nodes", type=int, default=2000, help="nodes for each move (default: %(default)s)")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--fit", type=Path, metavar="OUT", help="write the network with its calibration fitted")
    args = parser.parse_args()
    if args.games < 1:
        parser.error("--games starts at 1")
    if args.fit and not args.fit.parent.is_dir():
        parser.error(f"{args.fit.parent} is not a folder")
    torch.set_num_threads(1)
    try:
        run(args)
    except (BadFileError, OSError, ValueError) as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    main()
