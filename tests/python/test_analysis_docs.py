"""The Python example of docs/analysis.md. `ninefold` comes from PATH."""

import re
import subprocess
import sys
from pathlib import Path

MANUAL = Path(__file__).parents[2] / "docs" / "analysis.md"


def test_the_example_plays_a_game_to_its_end():
    [example] = re.findall(r"```python\n(.*?)```", MANUAL.read_text(encoding="utf-8"), re.DOTALL)
    *moves, result = subprocess.check_output([sys.executable, "-c", example], text=True).split()
    answer = subprocess.check_output(["ninefold", "analyze"], input=" ".join(moves), text=True)
    assert result in ("p1win", "p2win", "draw")
    assert f'"result":"{result}"' in answer
