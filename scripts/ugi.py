"""A client for an engine that speaks the UGI line protocol."""

import subprocess
from collections.abc import Sequence
from contextlib import suppress
from typing import Self

ERROR_PREFIX = "info string error: "
SECONDS_TO_QUIT = 5


class EngineError(Exception):
    """The engine could not start, refused a command or went away."""


class Engine:
    """A running engine. Use it in a `with` block, which ends the process."""

    def __init__(self, command: Sequence[str]) -> None:
        try:
            self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8")
        except OSError as error:
            raise EngineError(f"cannot start {command[0]}: {error.strerror}") from error
        assert self.process.stdin is not None and self.process.stdout is not None
        self._input, self._output = self.process.stdin, self.process.stdout

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        try:
            with suppress(BrokenPipeError), self._input:
                self._input.write("stop\nquit\n")
            self.process.wait(SECONDS_TO_QUIT)
        except subprocess.TimeoutExpired:
            self.process.kill()
            self.process.wait()
        finally:
            self._output.close()

    def send(self, *commands: str) -> None:
        try:
            self._input.write("".join(f"{command}\n" for command in commands))
            self._input.flush()
        except BrokenPipeError as error:
            raise EngineError("the engine has closed its input") from error

    def read_until(self, keyword: str) -> list[str]:
        """The lines up to and with the first whose first word is `keyword`. An error among them is raised."""
        lines: list[str] = []
        for line in self._output:
            lines.append(line.rstrip("\n"))
            if line.split()[:1] == [keyword]:
                break
        else:
            raise EngineError(f"the engine's output ended before '{keyword}'")
        for line in lines:
            if line.startswith(ERROR_PREFIX):
                raise EngineError(line.removeprefix(ERROR_PREFIX))
        return lines

    def set_position(self, moves: Sequence[str] = (), fen: str = "startpos") -> None:
        self.send(" ".join(["position fen", fen, "moves", *moves]))

    def query(self, question: str) -> str:
        self.send(f"query {question}")
        return self.read_until("response")[-1].removeprefix("response").strip()

    def go(self, limits: str) -> str:
        """Searches, and gives the best move."""
        self.send(f"go {limits}")
        return self.read_until("bestmove")[-1].split()[1]
