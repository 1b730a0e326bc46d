"""All that a training run needs in order to resume, in one small file: a line of JSON, then a network file."""

import json
from dataclasses import asdict, dataclass, fields
from pathlib import Path

from . import netfile
from .model import Network

KIND = "ninefold-checkpoint"
FORMAT = 1


@dataclass
class Progress:
    #: The run's seed. With a generation's number, it gives the seed of that generation's games.
    seed: int
    generations: int = 0
    #: The fresh positions that have been played, and the samples of them that have been trained on.
    positions: int = 0
    samples: int = 0


def write(path: Path, progress: Progress, model: Network) -> None:
    header = json.dumps({"kind": KIND, "format": FORMAT, **asdict(progress)})
    netfile.replace(path, header.encode() + b"\n" + netfile.to_bytes(model))


def read(path: Path) -> tuple[Progress, Network]:
    line, _, network = path.read_bytes().partition(b"\n")
    try:
        header = json.loads(line)
        if (header["kind"], header["format"]) != (KIND, FORMAT):
            raise ValueError
        progress = Progress(*(int(header[field.name]) for field in fields(Progress)))
    except (ValueError, KeyError, TypeError):
        raise ValueError(f"{path} is not a checkpoint of format {FORMAT}") from None
    return progress, netfile.from_bytes(network, path)
