"""Finds the input files that a command's words name, which go along to the workers."""

import re
import sys
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

from .worker import Attachment

#: The flags that name an input file, and what comes before the path in other words that may.
FILE_FLAGS = ("--openings", "--eval-file", "--evalfile", "--book-file", "--bookfile")
FILE_PREFIX = re.compile(
    r"""--(openings|(eval|book)-?file)= | (--engine=)? (
          cmd=(?=.*[/\\])                   # a path, and not a name to look up on PATH
        | arg=(-[^=]*=)?                    # a whole argument, or the value of --flag=value
        | option\.(?![^=]*(?i:log))[^=]+=   # as for a journal's header, a log is no part of an engine
    )""",
    re.VERBOSE,
)
#: The flags of `analyze` that take no value.
SWITCHES = ("--solve", "--each-move", "--ponder", "--own-book", "--ownbook", "--show-wdl", "--showwdl")


def with_file_first(words: list[str]) -> list[str]:
    """The words of `analyze` with its file first: the one word that is neither a flag nor a flag's value."""
    for place, (before, word) in enumerate(pairwise(words), 1):
        is_value = before == "-j" or (before.startswith("--") and "=" not in before and before not in SWITCHES)
        if not is_value and (word == "-" or not word.startswith("-")):
            return [words[0], word, *words[1:place], *words[place + 1 :]]
    return [words[0], "-", *words[1:]]


def attachments(words: list[str]) -> Iterator[Attachment]:
    """The input files that the words name. The engine reports any that is missing."""
    for place, (before, word) in enumerate(pairwise(words), 1):
        prefix = found[0] if (found := FILE_PREFIX.match(word)) else ""
        path = Path(word.removeprefix(prefix))
        is_input = before in FILE_FLAGS or prefix[:-1] in FILE_FLAGS or (before, place) == ("analyze", 1)
        if is_input and str(path) == "-":
            yield Attachment(place, prefix, None, sys.stdin.buffer.read())
        elif is_input and (path.is_fifo() or path.is_relative_to("/dev")):
            yield Attachment(place, prefix, None, path.read_bytes())
        elif (is_input or (prefix and path.suffix != ".log")) and path.is_file():
            yield Attachment(place, prefix, path, path.read_bytes())
