"""Times the installed package beside OpenSpiel, beside the binary, on two threads, and at reading self-play.

It needs Linux. The two sides take turns. Times are CPU time, but wall time for the threads, which need two
idle cores.
"""

import argparse
import math
import random
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import pyspiel

import ninefold

GAMES = 500
NODES = 500_000
SELFPLAY_GAMES = 20_000
#: Student's t at 97.5%, for one less than ROUNDS.
ROUNDS, T_QUANTILE = 15, 2.145


def compare(title: str, ours: Callable[[], float], theirs: Callable[[], float]) -> None:
    """Prints both rates, and the geometric mean of their ratio with its 95% interval."""
    pairs = [(ours(), theirs()) for _ in range(ROUNDS + 1)][1:]
    logs = [math.log(first / second) for first, second in pairs]
    mean, margin = statistics.mean(logs), T_QUANTILE * statistics.stdev(logs) / math.sqrt(ROUNDS)
    first, second = (statistics.median(side) for side in zip(*pairs, strict=True))
    ratio, low, high = (math.exp(mean + shift) for shift in (0, -margin, margin))
    print(f"{title}: {first:,.0f} against {second:,.0f} a second, ratio {ratio:.2f} ({low:.2f} to {high:.2f})")


def rate(work: Callable[[], int], clock: int = time.CLOCK_PROCESS_CPUTIME_ID) -> Callable[[], float]:
    def timed() -> float:
        start = time.clock_gettime(clock)
        return work() / (time.clock_gettime(clock) - start)

    return timed


def cpu_clock(pid: int) -> int:
    """Linux's `clock_getcpuclockid`, which Python does not wrap."""
    return ~pid << 3 | 2


def play_ninefold() -> int:
    choose, steps = random.Random(0).choice, 0
    for _ in range(GAMES):
        position = ninefold.Position()
        while moves := position.moves():
            position.play(choose(moves))
            steps += 1
    return steps


def play_openspiel() -> int:
    """OpenSpiel spends two actions on a free move. Each counts as a step, in its favour."""
    game, choose, steps = pyspiel.load_game("ultimate_tic_tac_toe"), random.Random(0).choice, 0
    for _ in range(GAMES):
        state = game.new_initial_state()
        while actions := state.legal_actions():
            state.apply_action(choose(actions))
            steps += 1
    return steps


def search(engine: ninefold.Engine) -> int:
    engine.new_game()
    return engine.search(ninefold.Position(), nodes=NODES).nodes


def search_binary(binary: "subprocess.Popen[str]") -> int:
    assert binary.stdout is not None
    print(f"uginewgame\ngo nodes {NODES}", file=binary.stdin, flush=True)
    next(line for line in binary.stdout if line.startswith("bestmove"))
    return NODES


def compare_selfplay(program: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "games"
        subprocess.run([program, "selfplay", f"--games={SELFPLAY_GAMES}", "--nodes=1", "--out", path], check=True)

        def expand() -> int:
            data = ninefold.read_selfplay(path)
            return min(len(data.planes), len(data.legal))

        title = "Self-play positions with planes and legal moves, against without"
        compare(title, rate(expand), rate(lambda: len(ninefold.read_selfplay(path))))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--engine", default="ninefold", help="a release build of the same code (default: %(default)s)")
    program = parser.parse_args().engine
    engines = [ninefold.Engine(), ninefold.Engine()]
    alone = partial(search, engines[0])

    compare("Steps of random play, against OpenSpiel", rate(play_ninefold), rate(play_openspiel))
    with subprocess.Popen([program], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as binary:
        compare("Nodes, against the binary", rate(alone), rate(lambda: search_binary(binary), cpu_clock(binary.pid)))
    compare_selfplay(program)
    with ThreadPoolExecutor(2) as pool:
        both = rate(lambda: sum(pool.map(search, engines)), time.CLOCK_MONOTONIC)
        compare("Nodes on two threads, against one", both, rate(alone, time.CLOCK_MONOTONIC))


if __name__ == "__main__":
    main()
