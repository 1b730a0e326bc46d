"""The engine's network file: quantises a model into one, and reads one of any format back to train on."""

import struct
import zlib
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from .features import ANYWHERE
from .model import Network, Shape

EMBEDDED = Path(__file__).resolve().parents[2] / "src/eval/nnue/default.net"
MAGIC = b"ninefold-net"
FORMAT = 3
TARGETS = ANYWHERE + 1
#: The shapes of the formats that do not state theirs.
OLD_SHAPES = {1: Shape(board=(64,), grid=(64,), code=32), 2: Shape(board=(128, 128), grid=(64,), code=32)}

#: Numbers in the file: where they go in the model, their integer type and their scale.
Part = tuple[Tensor, str, int]
_WEIGHT = ("<i2", 1 << 12)
_BIAS = ("<i4", 1 << 22)
_CALIBRATION = ("<i4", 1 << 12)


def _layers(*modules: nn.Module) -> Iterator[Part]:
    for module in modules:
        for layer in module.modules():
            if isinstance(layer, nn.Linear):
                yield from [(layer.weight, *_WEIGHT), (layer.bias, *_BIAS)]


def _buckets(layer: nn.Linear, chosen: slice, stored: int) -> Iterator[Part]:
    """Some of a layer's buckets, of which the file has the first `stored`. The others repeat those."""
    for parameter, kind in ((layer.weight, _WEIGHT), (layer.bias, _BIAS)):
        buckets = parameter.detach().view(2 * TARGETS, -1)[chosen]
        yield buckets[:stored], *kind
        buckets.copy_(buckets[:stored].repeat(len(buckets) // stored, 1))


def _parts(model: Network, version: int) -> Iterator[Part]:
    """Each parameter in the file's order. Matrices go output by output."""
    *first, last = (layer for layer in model.board if isinstance(layer, nn.Linear))
    unused = 6 if version == 1 else 0
    yield from _layers(*first)
    yield from [(last.weight, *_WEIGHT), (torch.empty(unused, last.in_features), *_WEIGHT)]
    yield from [(last.bias, *_BIAS), (torch.empty(unused), *_BIAS)]
    yield from _layers(model.grid, model.projection)
    yield from _buckets(model.hidden, slice(None), (1, TARGETS, 2 * TARGETS)[version - 1])
    for tiebreak in (slice(TARGETS), slice(TARGETS, None)):
        yield from _buckets(model.head, tiebreak, 1)
        yield from _buckets(model.out, tiebreak, 1)
    yield from _layers(model.policy)
    if version == 2:
        for scale, *slopes, level, per_value in model.calibration:
            yield from ((number, *_CALIBRATION) for number in (scale[0], level[1], level[0], per_value[0]))
            for slope in slopes:
                slope.copy_(scale)
    if version == 3:
        yield model.calibration, *_CALIBRATION


def to_bytes(model: Network) -> bytes:
    shape = model.shape
    header = (FORMAT, model.is_symmetric(), shape.code, len(shape.board), *shape.board, len(shape.grid), *shape.grid)
    data = MAGIC + struct.pack(f"<{len(header)}I", *header)
    for parameter, kind, scale in _parts(model, FORMAT):
        data += (parameter.detach().cpu().double() * scale).round().numpy().astype(kind).tobytes()
    return data + struct.pack("<I", zlib.crc32(data))


@torch.no_grad()
def from_bytes(data: bytes, name: Path) -> Network:
    if not data.startswith(tuple(MAGIC + struct.pack("<I", known) for known in (*OLD_SHAPES, FORMAT))):
        raise ValueError(f"{name} is not a network file of format 1, 2 or {FORMAT}")
    if data[-4:] != struct.pack("<I", zlib.crc32(data[:-4])):
        raise ValueError(f"{name} is damaged: its checksum does not match")
    offset = len(MAGIC)

    def take(count: int, kind: str = "<u4") -> Tensor:
        nonlocal offset
        numbers = np.frombuffer(data, kind, count, offset)
        offset += numbers.nbytes
        return torch.from_numpy(numbers.astype(np.int64))

    if (version := int(take(1))) == FORMAT:
        code, board, grid = int(take(2)[1]), *(tuple(take(int(take(1))).tolist()) for _ in range(2))
        model = Network(Shape(board, grid, code))
    else:
        model = Network(OLD_SHAPES[version])
    for parameter, kind, scale in _parts(model, version):
        parameter.copy_((take(parameter.numel(), kind).double() / scale).view_as(parameter))
    return model


def identity(data: bytes) -> str:
    """The id by which the engine names the network in these bytes."""
    return data[-4:][::-1].hex()


def replace(path: Path, data: bytes) -> None:
    """Writes a file whole or not at all."""
    draft = path.with_name(path.name + ".part")
    draft.write_bytes(data)
    draft.replace(path)


def write(model: Network, path: Path) -> None:
    replace(path, to_bytes(model))


def read(path: Path) -> Network:
    return from_bytes(path.read_bytes(), path)
