"""Paths and open files, as the native readers take them."""

import os
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, Any, TypeAlias

Source: TypeAlias = str | os.PathLike[str] | IO[Any]

CHUNK_BYTES = 1 << 20


@contextmanager
def opened(source: Source) -> Iterator[Callable[[], bytes]]:
    """Gives a function that reads the next bytes. A file that is opened here is closed again, and no other."""
    with ExitStack() as stack:
        file = stack.enter_context(Path(source).open("rb")) if isinstance(source, str | os.PathLike) else source
        if not hasattr(file, "read"):
            raise TypeError(f"expected a path or an open file, not {type(source).__name__}")
        # Neither `readline` nor `read1` waits for a pipe to fill a whole chunk.
        if is_text(file):
            yield lambda: str(file.readline(CHUNK_BYTES)).encode()
        else:
            yield lambda: getattr(file, "read1", file.read)(CHUNK_BYTES)


def is_text(source: Source) -> bool:
    """Whether it is an open file that has decoded its bytes already."""
    return hasattr(source, "read") and isinstance(source.read(0), str)


def name_of(source: Source) -> str:
    """What a message calls it."""
    return str(source if isinstance(source, str | os.PathLike) else getattr(source, "name", "the file"))


@contextmanager
def naming(source: Source) -> Iterator[None]:
    """Puts the file's name in the message of a refusal."""
    try:
        yield
    except ValueError as cause:
        # A subclass, such as UnicodeDecodeError, comes from the caller's own file.
        if type(cause) is not ValueError:
            raise
        raise ValueError(f"{name_of(source)}: {cause}") from None
