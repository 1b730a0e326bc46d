"""The engine's network file: quantises a model into one, and reads one back to train on."""

import struct
import zlib
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from .games import BadFileError
from .model import HIDDEN, Network

MAGIC = b"ninefold-net"
FORMAT = 2
ACTIVATION_SCALE = 1 << 10
WEIGHT_SCALE = 1 << 12
#: The largest size of a parameter whose integer fits.
MAX_WEIGHT = 7.99

Part = tuple[Tensor, np.dtype[np.integer], int]
_WEIGHT = (np.dtype("<i2"), WEIGHT_SCALE)
_BIAS = (np.dtype("<i4"), WEIGHT_SCALE * ACTIVATION_SCALE)


def _layer(weight: Tensor, bias: Tensor) -> Iterator[Part]:
    yield weight, *_WEIGHT
    yield bias, *_BIAS


def _layers(*modules: nn.Module) -> Iterator[Part]:
    for module in modules:
        for layer in module.modules():
            if isinstance(layer, nn.Linear):
                yield from _layer(layer.weight, layer.bias)


def _parts(model: Network) -> Iterator[Part]:
    """Each parameter in the file's order, with its integer type and scale. Matrices go output by output."""
    yield from _layers(model.board, model.grid)
    yield from _layer(model.projection.weight, model.target_bias)
    yield from _layer(model.hidden_weight, model.hidden_bias)
    yield from _layers(model.draw_rule, model.count_rule, model.policy)
    yield model.calibration, np.dtype("<i4"), WEIGHT_SCALE


def _parts_of_format_1(model: Network) -> Iterator[Part]:
    """As `_parts`. Its board encoder is one layer of 64, with 6 unused outputs, and all targets share a bucket."""
    first, middle, last = (layer for layer in model.board if isinstance(layer, nn.Linear))
    for parameter in model.board.parameters():
        parameter.zero_()
    middle.weight.fill_diagonal_(1)
    yield from _layer(first.weight[:64], first.bias[:64])
    yield from [(last.weight[:, :64], *_WEIGHT), (torch.empty(6, 64), *_WEIGHT)]
    yield from [(last.bias, *_BIAS), (torch.empty(6), *_BIAS)]
    yield from _layers(model.grid)
    yield from _layer(model.projection.weight, model.target_bias)
    buckets = model.hidden_weight.view(len(model.hidden_bias), HIDDEN, -1)
    yield from _layer(buckets[0], model.hidden_bias[0])
    buckets[1:], model.hidden_bias[1:] = buckets[0], model.hidden_bias[0]
    yield from _layers(model.draw_rule, model.count_rule, model.policy)


def write(model: Network, path: Path) -> None:
    data = MAGIC + struct.pack("<I", FORMAT)
    for parameter, kind, scale in _parts(model):
        data += (parameter.detach().double() * scale).round().numpy().astype(kind).tobytes()
    draft = path.with_name(path.name + ".part")
    draft.write_bytes(data + struct.pack("<I", zlib.crc32(data)))
    draft.replace(path)


@torch.no_grad()
def read(path: Path) -> Network:
    data = path.read_bytes()
    if not data.startswith(tuple(MAGIC + struct.pack("<I", known) for known in (1, FORMAT))):
        raise BadFileError(f"{path} is not a network file of format 1 or {FORMAT}")
    if data[-4:] != struct.pack("<I", zlib.crc32(data[:-4])):
        raise BadFileError(f"{path} is damaged: its checksum does not match")
    model, offset = Network(), len(MAGIC) + 4
    for parameter, kind, scale in (_parts if data[len(MAGIC)] == FORMAT else _parts_of_format_1)(model):
        integers = np.frombuffer(data, kind, parameter.numel(), offset)
        parameter.copy_(torch.from_numpy(integers / scale).view_as(parameter))
        offset += integers.nbytes
    return model
