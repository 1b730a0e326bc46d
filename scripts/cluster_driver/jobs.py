"""A class for each command that is cut into shards. It knows what is left to do, and how shards are joined."""

import json
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from subprocess import DEVNULL

from tqdm import tqdm

from .store import beside, sync

RECORD_BYTES = 336


def ninefold(*words: object, quiet: bool = False) -> str:
    """Runs the engine here. A failure is passed on, with the engine's own message and status."""
    command = ["ninefold", *map(str, words)]
    done = subprocess.run(command, stdin=DEVNULL, capture_output=True, encoding="utf-8", errors="replace")
    if done.returncode != 0 or not quiet:
        sys.stderr.write(done.stderr)
    if done.returncode != 0:
        sys.exit(done.returncode)
    return done.stdout


class Job:
    unit: str
    #: The items in a shard, unless the user says.
    shard_size: int
    #: The items that no earlier run has joined to the result.
    left: range
    is_decided = False
    standing = ""

    def join(self, shards: Sequence[Path]) -> None:
        """Adds the next shards to the result."""
        raise NotImplementedError

    def finish(self) -> int:
        """Says what is left to say, and gives the exit status."""
        return 0


class Match(Job):
    unit, shard_size = "pairs", 10

    def __init__(self, words: list[str], games: int, out: Path, scratch: Path) -> None:
        self.out, self.flags = out, ["--json"] if "--json" in words else []
        # An empty shard checks the call, and brings the journal its header.
        ninefold(*words, "--shard", "0..0", "--out", scratch / "this-match")
        self.join([scratch / "this-match"])
        played = {json.loads(line).get("game") for line in out.read_bytes().splitlines() if line.strip()}
        pairs = games // 2 * len(self.pairings)
        if any(isinstance(game, int) and game >= 2 * pairs for game in played):
            raise RuntimeError(f"{out} holds more games than --games, which may only grow")
        self.left = range(next((pair for pair in range(pairs) if {2 * pair, 2 * pair + 1} - played), pairs), pairs)

    def join(self, shards: Sequence[Path]) -> None:
        self.pairings = json.loads(ninefold("report", *shards, "--out", self.out, "--json", quiet=True))["pairs"]
        self.is_decided = all(pairing.get("verdict") or pairing["stopped_by_repeats"] for pairing in self.pairings)
        first = self.pairings[0]
        self.standing = ("+{wins} ={draws} -{losses}" + ", LLR {llr:.2f}" * ("llr" in first)).format(**first)

    def finish(self) -> int:
        print(ninefold("report", self.out, *self.flags), end="")
        if any(pairing["stopped_by_repeats"] for pairing in self.pairings):
            print("error: stopped early, as the games only repeat", file=sys.stderr)
            return 1
        return 0


class SelfPlay(Job):
    unit, shard_size = "games", 1000

    def __init__(self, words: list[str], games: int, out: Path) -> None:
        # Playing no games checks the call and the file, and gives a new file its header.
        ninefold(*words[:-1], "--games=0", "--out", out)
        with out.open("rb") as file:
            start = len(file.readline())
        self.left = range((out.stat().st_size - start) // RECORD_BYTES, games)
        self.out, self.end = out, start + self.left.start * RECORD_BYTES

    def join(self, shards: Sequence[Path]) -> None:
        with self.out.open("r+b") as file:
            file.seek(self.end)
            for shard in shards:
                self.end += file.write(shard.read_bytes().partition(b"\n")[2])
            sync(file)


class Analysis(Job):
    unit, shard_size = "entries", 100

    def __init__(self, words: list[str]) -> None:
        # A file of no entries still has its heading.
        self.left, self.status = range(max(int(ninefold(*words, "--count")), 1)), 0

    def join(self, shards: Sequence[Path]) -> None:
        for shard in shards:
            sys.stdout.buffer.write(shard.read_bytes())
            sys.stdout.buffer.flush()
            for line in beside(shard, "messages").read_text("utf-8", "replace").splitlines():
                tqdm.write(line, sys.stderr)
                self.status |= line.startswith("error:")

    def finish(self) -> int:
        return self.status
