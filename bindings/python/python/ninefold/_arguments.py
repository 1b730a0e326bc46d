"""Keyword arguments, as the native half takes them."""

import os
from collections.abc import Mapping


def arguments(keywords: Mapping[str, object]) -> list[tuple[str, str]]:
    """Each name that has a value, with the value as text."""
    return [(name, _text(value)) for name, value in keywords.items() if value is not None]


def _text(value: object) -> str:
    match value:
        case float() if value.is_integer():
            return str(int(value))
        case os.PathLike():
            return os.fsdecode(value)
        case _:
            return str(value)
