"""The engine's network file: quantises a model into one, and reads one back to train on."""

import struct
import zlib
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from .games import BadFileError
from .model import Network

MAGIC = b"ninefold-net"
#: Format 1 is the same, without the calibration.
FORMAT = 2
ACTIVATION_SCALE = 1 << 10
WEIGHT_SCALE = 1 << 12
#: The largest size of a parameter whose integer fits.
MAX_WEIGHT = 7.99

_WEIGHT = (np.dtype("<i2"), WEIGHT_SCALE)
_BIAS = (np.dtype("<i4"), WEIGHT_SCALE * ACTIVATION_SCALE)


def _parts(model: Network) -> Iterator[tuple[Tensor, np.dtype[np.integer], int]]:
    """Each parameter in the file's order, with its integer type and scale. Matrices go output by output."""
    for layer in (model.board.first, model.board.second, model.grid.first, model.grid.second):
        yield from _layer(layer)
    yield model.projection.weight, *_WEIGHT
    yield model.target_bias, *_BIAS
    yield from _layer(model.hidden)
    for head in (model.draw_rule, model.count_rule):
        yield from _layer(head.hidden)
        yield from _layer(head.out)
    yield from _layer(model.policy)
    yield model.calibration, np.dtype("<i4"), WEIGHT_SCALE


def _layer(layer: nn.Linear) -> Iterator[tuple[Tensor, np.dtype[np.integer], int]]:
    yield layer.weight, *_WEIGHT
    yield layer.bias, *_BIAS


def write(model: Network, path: Path) -> None:
    data = MAGIC + struct.pack("<I", FORMAT)
    for parameter, kind, scale in _parts(model):
        data += (parameter.detach().double() * scale).round().numpy().astype(kind).tobytes()
    draft = path.with_name(path.name + ".part")
    draft.write_bytes(data + struct.pack("<I", zlib.crc32(data)))
    draft.replace(path)


def read(path: Path) -> Network:
    data = path.read_bytes()
    if not data.startswith(tuple(MAGIC + struct.pack("<I", known) for known in (1, FORMAT))):
        raise BadFileError(f"{path} is not a network file of format 1 or {FORMAT}")
    if data[-4:] != struct.pack("<I", zlib.crc32(data[:-4])):
        raise BadFileError(f"{path} is damaged: its checksum does not match")
    model, offset = Network(), len(MAGIC) + 4
    for parameter, kind, scale in _parts(model):
        if parameter is model.calibration and data[len(MAGIC)] == 1:
            break
        integers = np.frombuffer(data, kind, parameter.numel(), offset)
        parameter.detach().copy_(torch.from_numpy(integers / scale).view_as(parameter))
        offset += integers.nbytes
    return model
