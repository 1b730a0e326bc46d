"""Reads the files that `ninefold selfplay` writes."""

import json
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

KIND = "ninefold-selfplay"
FORMAT = 1
UNSEARCHED = 255
MATE = 30_000

RECORD = np.dtype(
    [
        ("index", "<u8"),
        ("count_rule", "u1"),
        ("result", "i1"),
        ("plies", "u1"),
        ("reserved", "u1"),
        ("played", "u1", 81),
        ("best", "u1", 81),
        ("values", "<i2", 81),
    ]
)


class BadFileError(Exception):
    """A file is not what it should be. The message names it, and the cause."""


def read(path: Path) -> tuple[dict[str, Any], NDArray[np.void]]:
    """The header and the whole games of a file. A torn last game is left out."""
    line, _, body = path.read_bytes().partition(b"\n")
    try:
        header = json.loads(line)
    except ValueError:
        header = None
    if not isinstance(header, dict) or header.get("kind") != KIND:
        raise BadFileError(f"{path} is not a self-play file")
    if header.get("format") != FORMAT:
        raise BadFileError(f"{path} has format {header.get('format')}, and this version reads format {FORMAT}")
    games = np.frombuffer(body, RECORD, len(body) // RECORD.itemsize)
    bad_move = (games["played"] > 80) | ((games["best"] > 80) & (games["best"] != UNSEARCHED))
    damaged = bad_move.any(axis=1) | (games["plies"] > 81) | (games["count_rule"] > 1)
    damaged |= ~np.isin(games["result"], (-1, 0, 1))
    if damaged.any():
        raise BadFileError(f"{path} is damaged at record {damaged.argmax() + 1}")
    return header, games
