"""The two ways to play a generation's games: with the engine on CPU cores, or with the kernel on a GPU."""

import json
import subprocess
from dataclasses import dataclass
from pathlib import Path

import torch

from . import gpu, netfile
from .model import Network


@dataclass(frozen=True)
class Games:
    count: int
    nodes: int
    seed: int
    out: Path


@dataclass(frozen=True)
class EnginePlayer:
    engine: str
    jobs: int

    def play(self, model: Network, games: Games) -> None:
        network = games.out.with_name("player.net")
        netfile.write(model, network)
        words = (
            *(self.engine, "selfplay", "--eval-file", network),
            *("--games", games.count, "--nodes", games.nodes, "--seed", games.seed),
            *("--jobs", self.jobs, "--out", games.out),
        )
        subprocess.run(list(map(str, words)), check=True)


class GpuPlayer:
    def __init__(self, device: torch.device) -> None:
        self._kernel = gpu.Kernel(device)

    def play(self, model: Network, games: Games) -> None:
        self._kernel.load(model)
        records = self._kernel.play(games.count, games.nodes, games.seed)
        header = {
            "kind": "ninefold-selfplay",
            "format": 1,
            "search": "gpu",
            "network": netfile.identity(netfile.to_bytes(model)),
            "nodes": games.nodes,
            "seed": games.seed,
        }
        netfile.replace(games.out, json.dumps(header).encode() + b"\n" + records.cpu().numpy().tobytes())
