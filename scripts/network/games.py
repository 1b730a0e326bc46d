"""Reads the files that `ninefold selfplay` writes."""

import json
import zlib
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import features
from .features import ANYWHERE, PLACES, Ints

KIND = "ninefold-selfplay"
FORMAT = 1
UNSEARCHED = 255
MATE = 30_000
LONGEST_HEADER = 1 << 16
#: The games that are worked on at once: few enough to stay in the cache.
CHUNK_GAMES = 4096

RECORD = np.dtype(
    [
        ("index", "<u8"),
        ("count_rule", "u1"),
        ("result", "i1"),
        ("plies", "u1"),
        ("checksum", "u1"),
        ("played", "u1", 81),
        ("best", "u1", 81),
        ("values", "<i2", 81),
    ]
)


class BadFileError(Exception):
    """A file is not what it should be. The message names it, and the cause."""


def after(patterns: Ints, moves: NDArray[np.uint8], playing: NDArray[np.bool_]) -> tuple[Ints, Ints]:
    """The boards' patterns for the next mover, and that side's target, once each game that is playing has moved."""
    rows = np.arange(len(patterns))
    board, cell = np.divmod(moves.astype(np.int64), 9)
    patterns = patterns.copy()
    patterns[rows, board] += playing * 3**cell
    patterns = features.SWAPPED[patterns]
    is_open = features.EMPTY[patterns] != 0
    free = np.where(is_open.sum(axis=1) == 1, is_open.argmax(axis=1), ANYWHERE)
    return patterns, np.where(is_open[rows, cell], cell, free)


def _is_whole_game(games: NDArray[np.void]) -> NDArray[np.bool_]:
    """Whether each record's moves are legal, and end the game with its result."""
    rows, plies = np.arange(len(games)), games["plies"]
    patterns, target = np.zeros((len(games), 9), np.int64), np.full(len(games), ANYWHERE)
    sound = (plies <= 81) & (games["count_rule"] <= 1)
    for ply in range(82):
        won, lost = (held[patterns] @ (1 << PLACES) for held in (features.WON, features.LOST))
        has_lost = features.HAS_LINE[lost]
        is_over = has_lost | ~features.EMPTY[patterns].any(axis=1)
        by_count = games["count_rule"] * np.sign(features.COUNT[won] - features.COUNT[lost])
        result = np.where(has_lost, -1, by_count) * (-1) ** ply
        sound &= (ply != plies) | (is_over & (result == games["result"]))
        if ply == 81:
            break
        played, best = games["played"][:, ply], games["best"][:, ply]
        for move in (played, np.where(best == UNSEARCHED, played, best)):
            board, cell = np.divmod(np.minimum(move, 80), 9)
            is_empty = features.EMPTY[patterns[rows, board]] >> cell & 1 == 1
            sound &= (ply >= plies) | (~is_over & (move <= 80) & is_empty & ((target == board) | (target == ANYWHERE)))
        # A search that chooses the deciding move sees the end.
        decides = (ply + 1 == plies) & (played == best) & (games["result"] != 0)
        sound &= ~decides | (games["values"][:, ply] != 0)
        patterns, target = after(patterns, np.minimum(played, 80), sound & (ply < plies))
    return sound


def _is_sound(games: NDArray[np.void]) -> NDArray[np.bool_]:
    """Whether each record matches its checksum or, if it has none, is a whole game."""
    blanked = games.copy()
    blanked["checksum"] = 0
    sums = np.fromiter((zlib.crc32(game.tobytes()) % 255 + 1 for game in blanked), np.uint8, len(games))
    sound: NDArray[np.bool_] = sums == games["checksum"]
    unchecked = games["checksum"] == 0
    if unchecked.any():
        sound[unchecked] = _is_whole_game(games[unchecked])
    return sound


def read(path: Path) -> tuple[dict[str, Any], NDArray[np.void]]:
    """The header and the whole games of a file. A torn last game is left out. The games stay on disk until used."""
    with path.open("rb") as file:
        line = file.readline(LONGEST_HEADER)
    try:
        header = json.loads(line)
    except ValueError:
        header = None
    if not isinstance(header, dict) or header.get("kind") != KIND:
        raise BadFileError(f"{path} is not a self-play file")
    if header.get("format") != FORMAT:
        raise BadFileError(f"{path} has format {header.get('format')}, and this version reads format {FORMAT}")
    count = (path.stat().st_size - len(line)) // RECORD.itemsize
    games: NDArray[np.void] = np.memmap(path, RECORD, "r", len(line), (count,)) if count else np.empty(0, RECORD)
    for start in range(0, count, CHUNK_GAMES):
        damaged = ~_is_sound(games[start : start + CHUNK_GAMES])
        if damaged.any():
            raise BadFileError(f"{path} is damaged at record {start + damaged.argmax() + 1}")
    return header, games
