"""The package gives the results that the binary is pinned to."""

import re
from itertools import groupby

from ninefold import Engine, Position

# As in the Rust test: rows with a node limit are successive moves from the first, and the others solve the second.
MIDDLE_GAME = "9/1x3o3/x1o3o2/o8/1x4o2/o1xoox1x1/x4xox1/xx1xo1o1x/2o4ox o 14 b8"
SOLVABLE = "2xoo4/1x3o3/x1o1x1oo1/o6x1/1x3oo2/o1xoox1x1/x3xxox1/xx1xoxo1x/2o1o2ox o 19 f2"


def as_protocol(report, show_wdl):
    line = report.lines[-1]
    wdl = " wdl {} {} {}".format(*line.wdl) if show_wdl else ""
    solution = f"; solution {report.solution}" if report.solution else ""
    return (
        f"info depth {report.depth} seldepth {report.seldepth} multipv {len(report.lines)} score {line.score}{wdl} "
        f"nodes {report.nodes} pv {' '.join(line.pv)}{solution}; bestmove {report.best_move}"
    )


def test_every_pinned_search(data):
    rows = [row.split("\t") for row in (data / "pins.tsv").read_text().splitlines() if "\tgo" in row]
    assert len(rows) >= 20
    for (flags, command), group in groupby(rows, key=lambda row: row[:2]):
        options = {name.replace("-", "_"): value or True for name, value in re.findall(r"--(\S+)(?: (\w+))?", flags)}
        limits = {name: int(value) for name, value in re.findall(r"(\w+) (\d+)", command)}
        engine = Engine(**options)
        position = Position(MIDDLE_GAME if limits else SOLVABLE, tiebreak=options.get("tiebreak"))
        for _, _, pinned in group:
            report = engine.search(position, solve="solve" in command, **limits)
            assert as_protocol(report, "show_wdl" in options) == pinned, (flags, command)
            position.play(report.best_move)
