"""The commands of docs/bots.md, and `ninefold check` on its example with faults put in. `ninefold` comes from PATH."""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
BOT = (ROOT / "examples" / "bot.py").read_text(encoding="utf-8")

AS_CODINGAME_BOT = """
def main():
    position = Position()
    while True:
        row, column = map(int, input().split())
        for _ in range(int(input())):
            input()
        if row >= 0:
            position = position.after(read_move(f"{'abcdefghi'[column]}{9 - row}"))
        move = random.choice(position.moves())
        position, text = position.after(move), write_move(move)
        send(f"{9 - int(text[1])} {'abcdefghi'.index(text[0])}")

random.seed(1)
main()
"""


def test_the_guide_runs(tmp_path):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    guide = (ROOT / "docs" / "bots.md").read_text(encoding="utf-8")
    blocks = re.findall(r"```sh\n(.*?)```", guide, re.DOTALL)
    check, rate, match, tune, review, book, _ = (
        subprocess.check_output(["sh", "-ec", block], cwd=tmp_path, text=True) for block in blocks
    )
    assert re.findall(r"^(?:warn|FAIL|skip) +(\w+)", check, re.MULTILINE) == ["fen"]
    assert 1 < float(re.match(r"bot: Skill (\S+) ± 0\.\d \(95%\), from 100 games", rate)[1]) < 8
    assert "H1 accepted" in match
    assert int(re.search(r"FreeMove +0\.\.200 +0 +(\d+)", tune)[1]) > 0
    assert "Slowest move" in review and "blunder" in review
    assert "600 positions under the draw rule, 400 of them new" in book
    lookup = re.search(r"A book for my bot.*?```python\n(.*?)```", guide, re.DOTALL)[1]
    lookup += "assert len(book) > 3000 and read_move(book[*position.boards, position.target]) in position.moves()"
    subprocess.run([sys.executable, "-c", lookup], cwd=tmp_path, check=True)
    training = re.search(r"Data for my network.*?```python\n(.*?)```", guide, re.DOTALL)[1]
    training += "chance = (1 / batch.legal.sum(axis=1)).mean()\n"
    training += "assert (policy.argmax(dim=1).numpy() == batch.best).mean() > 1.3 * chance"
    subprocess.run([sys.executable, "-c", training], cwd=tmp_path, check=True)


def failures(folder, source, *words):
    (folder / "bot.py").write_text(source, encoding="utf-8")
    engine = ["--engine", f"cmd={sys.executable}", "arg=-E", "arg=bot.py", *words]
    done = subprocess.run(["ninefold", "check", *engine, "--margin=1000", "--json"], cwd=folder, capture_output=True)
    found = {check["name"]: check for check in json.loads(done.stdout)["checks"] if check["status"] == "fail"}
    assert done.returncode == bool(found)
    return found


def changed(old, new):
    assert old in BOT
    return BOT.replace(old, new)


def as_codingame_bot(source):
    return source.partition("def main()")[0] + AS_CODINGAME_BOT


PLAYS_IN_WON_BOARD = changed('child.states[cell] == "."', '"." in child.boards[cell]')
NO_FLUSH = changed(", flush=True", "")


@pytest.mark.parametrize(
    ("source", "check", "passes"),
    [
        (PLAYS_IN_WON_BOARD, "free move", "dead board"),
        (changed('child.states[cell] == "."', 'self.states[cell] == "."'), "just closed", "free move"),
        (changed('child.states[cell] == "."', 'child.states[cell] in ".#"'), "dead board", "free move"),
        (
            changed(
                "        playable =",
                '        assert not has_line(self.states.replace("#", "x"), "x")\n        playable =',
            ),
            "dead in a line",
            "start",
        ),
        (
            changed("in position.moves()]", 'in position.moves() if position.states.count(".") > 1]'),
            "last board",
            "legal moves",
        ),
        (NO_FLUSH, "start", "legal moves"),
    ],
    ids=["won", "just closed", "dead", "line", "last", "flush"],
)
def test_check_names_the_rule_that_is_wrong(tmp_path, source, check, passes):
    found = failures(tmp_path, source)
    assert check in found and passes not in found


@pytest.mark.parametrize(
    ("source", "check", "detail"),
    [(BOT, None, ""), (PLAYS_IN_WON_BOARD, "free move", "illegal move"), (NO_FLUSH, None, "")],
    ids=["working", "won", "flushed by input"],
)
def test_check_does_so_for_a_codingame_bot(tmp_path, source, check, detail):
    found = failures(tmp_path, as_codingame_bot(source), "proto=codingame")
    assert detail in found[check]["detail"] if check else not found
