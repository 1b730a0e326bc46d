"""Keeps finished shards on the disk, so that an interrupted run loses none."""

import errno
import hashlib
import os
import sys
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO


def sync(file: BinaryIO) -> None:
    """Flushes a file to its disk, where the file system can."""
    file.flush()
    try:
        os.fsync(file.fileno())
    except OSError as error:
        if error.errno not in (errno.EINVAL, errno.ENOSYS, errno.ENOTSUP):
            raise


def beside(shard: Path, ending: str) -> Path:
    return shard.with_name(f"{shard.name}.{ending}")


def checksum(shard: Path, output: bytes, messages: bytes) -> bytes:
    return hashlib.sha256(f"{shard.name} {len(output)} ".encode() + output + messages).hexdigest().encode()


def keep(shard: Path, output: bytes, messages: bytes) -> None:
    """Writes a finished shard. Its own name appears last."""
    for ending, content in {"messages": messages, "sha256": checksum(shard, output, messages), "part": output}.items():
        with beside(shard, ending).open("wb") as file:
            file.write(content)
            sync(file)
    beside(shard, "part").replace(shard)


def discard_if_damaged(shard: Path) -> None:
    """Removes a shard of an earlier run unless it is as it was written, so that it is done again."""
    if not shard.exists():
        return
    with suppress(FileNotFoundError):
        found = checksum(shard, shard.read_bytes(), beside(shard, "messages").read_bytes())
        if found == beside(shard, "sha256").read_bytes():
            return
    print(f"warning: the kept shard {shard.name} is damaged, and is done again", file=sys.stderr)
    shard.unlink()
