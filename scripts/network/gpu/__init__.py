"""Self-play on an NVIDIA GPU, for the training run. It writes the files that `ninefold selfplay` writes.

The kernel is compiled on first use, by `nvcc`. For a CPU it is compiled by `c++`, which only the tests want.
"""

import ctypes
import struct
import subprocess
import tempfile
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from network.features import BOARD_FEATURES
from network.model import Network

from . import tables

SOURCE = Path(__file__).with_name("selfplay.cu")
RECORD_BYTES = 336
TABLE_BYTES = 16 << 15
WARPS_PER_MULTIPROCESSOR = 32
COMPILERS = {
    "cuda": ("nvcc", "-arch=native", "-maxrregcount=64", "-Xcompiler", "-fPIC"),
    "cpu": ("c++", "-x", "c++", "-fwrapv", "-fPIC"),
}


class Kernel:
    """Plays many games at once, one on each warp."""

    def __init__(self, device: torch.device) -> None:
        with tempfile.TemporaryDirectory() as folder:
            library = Path(folder) / "selfplay.so"
            subprocess.run([*COMPILERS[device.type], "-std=c++20", "-O2", "-shared", SOURCE, "-o", library], check=True)
            self._library = ctypes.CDLL(str(library))
        self._device, self._warps = device, 1
        if device.type == "cuda":
            self._warps = WARPS_PER_MULTIPROCESSOR * torch.cuda.get_device_properties(device).multi_processor_count
        self._rules = [tables.boards().to(device), tables.lines().to(device)]
        self._networks: list[list[Tensor]] = []

    def load(self, model: Network) -> None:
        """Makes a copy of this model the one that plays."""
        # The old tables go first, as they are large.
        self._networks = []
        self._networks = [tables.network(model, count_rule) for count_rule in (0, 1)]

    def play(self, games: int, nodes: int, seed: int) -> Tensor:
        """The games' records, a row of bytes each."""
        zobrist = np.random.default_rng(0).integers(1 << 64, size=9, dtype=np.uint64)
        powers = (base**place for base in (3, 6) for place in range(9))
        rules = struct.pack("2P9Q18i", *(table.data_ptr() for table in self._rules), *zobrist, *powers)

        hash_tables, records, started = (
            torch.zeros(size, dtype=torch.uint8, device=self._device)
            for size in ((self._warps, TABLE_BYTES), (games, RECORD_BYTES), (4,))
        )
        job = b"".join(
            struct.pack("10Pq", *(table.data_ptr() for table in network), len(BOARD_FEATURES))
            for network in self._networks
        )
        job += struct.pack("3PQ2i", hash_tables.data_ptr(), records.data_ptr(), started.data_ptr(), seed, games, nodes)
        if error := self._library.play_all(rules, job, self._warps):
            raise RuntimeError(f"CUDA refused to start self-play, with error {error}")
        return records
