"""Writes docs/openings.md and its picture from the book that ships with the engine.

Its searches are limited by nodes, so one version of the engine writes the same page on every machine.
"""

import argparse
import json
import math
import subprocess
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

RULES = {"draw": "The draw rule", "count": "The count rule"}
#: The most plies of a line that the page shows.
LINE_PLIES = 20
#: How many of the best first moves have their replies listed.
FIRST_MOVES_IN_DEPTH = 3
#: The picture's sizes, in pixels.
CELL, MARGIN = 38, 30


class Row(NamedTuple):
    """A move of the book. Its value and chances are X's."""

    move: str
    same: list[str]
    centipawns: int
    chances: tuple[int, int, int]
    #: From the start of the game.
    line: list[str]
    #: How many of the line's moves are the book's. The rest are a search's.
    book_plies: int
    positions: int


class Rule(NamedTuple):
    """What the page says under one tiebreak."""

    title: str
    positions: int
    first_moves: list[Row]
    replies: dict[str, list[Row]]
    #: For each first move, X's value from a new search of it, and from one at the end of its line in the book.
    searched: list[int]
    searched_at_end: list[int]


def json_lines(command: Sequence[str], text: str = "") -> list[Any]:
    done = subprocess.run(command, input=text, stdout=subprocess.PIPE, text=True, check=True)
    return [json.loads(line) for line in done.stdout.splitlines()]


def for_x(score: dict[str, int], plies: int) -> int:
    """X's centipawns, from the score of the side that moves after `plies` moves. A proven result counts as 1,000."""
    own = score["cp"] if "cp" in score else int(math.copysign(1000, score["mate"]))
    return -own if plies % 2 else own


def study(tiebreak: str, args: argparse.Namespace) -> Rule:
    def show(line: list[str]) -> list[Any]:
        command = [args.engine, "book", "show", "--json", "--tiebreak", tiebreak, " ".join(line) or "startpos"]
        return list(json_lines(command)[0]["moves"])

    def rows(before: list[str]) -> list[Row]:
        found = []
        for row in show(before):
            line, (win, draw, loss) = before + row["pv"], row["wdl"]
            plies = next((n for n in range(len(before) + 1, len(line)) if not show(line[:n])), len(line))
            win, loss = (loss, win) if len(before) % 2 else (win, loss)
            value, chances = for_x(row["score"], len(before)), (win, draw, loss)
            found.append(Row(row["move"], row["same"], value, chances, line, plies, row["positions"]))
        return found

    def search(lines: list[list[str]]) -> list[int]:
        command = [args.engine, "analyze", "--tiebreak", tiebreak, "--nodes", str(args.nodes), "--jobs", "auto"]
        answers = json_lines(command, "".join(json.dumps({"moves": line}) + "\n" for line in lines))
        return [for_x(answer["score"], len(line)) for answer, line in zip(answers, lines, strict=True)]

    first_moves = rows([])
    everything = json_lines([args.engine, "book", "export", "--format", "jsonl", "--tiebreak", tiebreak])
    return Rule(
        RULES[tiebreak],
        len(everything),
        first_moves,
        {row.move: rows([row.move]) for row in first_moves[:FIRST_MOVES_IN_DEPTH]},
        search([[row.move] for row in first_moves]),
        search([row.line[: row.book_plies - 1] for row in first_moves]),
    )


def signed(number: int) -> str:
    return f"{number:+}".replace("-", "−") if number else "0"


def table(titles: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [f"| {' | '.join(map(str, row))} |" for row in (titles, *rows)]
    return "\n".join([lines[0], "|---" * len(titles) + "|", *lines[1:]])


def chances(row: Row) -> str:
    return " / ".join(str((chance + 5) // 10) for chance in row.chances)


def book_line(row: Row, skip: int) -> str:
    return " ".join(row.line[skip : min(row.book_plies, LINE_PLIES)])


def section(rule: Rule) -> str:
    best, second, *_, worst = rule.first_moves
    first_moves = table(
        ["First move", "Same as", "Value", "X / draw / O, %", "Best reply", "Then", "Positions"],
        (
            [r.move, " ".join(r.same), signed(r.centipawns), chances(r), r.line[1], book_line(r, 2), f"{r.positions:,}"]
            for r in rule.first_moves
        ),
    )
    replies = table(
        ["Opening", "Same as", "Value", "X / draw / O, %", "Main line"],
        (
            [f"{first} {r.move}", " ".join(r.same), signed(r.centipawns), chances(r), book_line(r, 2)]
            for first, rows in rule.replies.items()
            for r in rows[:3]
        ),
    )
    return (
        f"## {rule.title}\n\nThe best first move is {best.move}, at {signed(best.centipawns)}. The next is "
        f"{second.move}, at {signed(second.centipawns)}, and the worst is {worst.move}, at "
        f"{signed(worst.centipawns)}.\n\n{first_moves}\n\n"
        f"The main lines, with O's best replies to the {FIRST_MOVES_IN_DEPTH} best first moves:\n\n{replies}"
    )


def agreement(rule: Rule, values: list[int]) -> list[object]:
    """How other values of the first moves compare with the book's."""
    gaps = [value - row.centipawns for row, value in zip(rule.first_moves, values, strict=True)]
    mean = sum(gaps) / len(gaps)
    spread = math.sqrt(sum((gap - mean) ** 2 for gap in gaps) / len(gaps))
    # The moves are sorted by the book's values.
    pairs = [(first, second) for first in range(len(values)) for second in range(first + 1, len(values))]
    leads = [
        rule.first_moves[first].centipawns - rule.first_moves[second].centipawns
        for first, second in pairs
        if values[first] < values[second]
    ]
    best = rule.first_moves[values.index(max(values))].move
    return [best, signed(round(mean)), round(spread), f"{len(leads)} of {len(pairs)}", max(leads, default=0)]


def page(rules: list[Rule], nodes: int) -> str:
    checks = table(
        ["Rule", "New search", "Its best move", "Mean difference", "Spread", "Pairs reversed", "Widest gap reversed"],
        (
            [tiebreak, name, *agreement(rule, values)]
            for tiebreak, rule in zip(RULES, rules, strict=True)
            for name, values in (("after the first move", rule.searched), ("at the line's end", rule.searched_at_end))
        ),
    )
    sections = "\n\n".join(map(section, rules))
    return f"""# Opening theory

What are the best first moves, and by how much? This page gives the answers of the engine's [opening book](book.md),
which has {rules[0].positions:,} positions for the draw rule and {rules[1].positions:,} for the count rule. A game that
ends with no line of three boards is a draw under the first, and goes to the side with more boards under the second.
`python scripts/openings.py` writes this page, so change that script and not the page.

![The value of each first move for X, under each rule](openings.svg)

The 81 first moves are 15 once mirror images are merged. Every value here is X's, in centipawns: at +100 X expects 64%
of the points, and at −100 36%. The chances are those of the engine playing both sides. Positions counts the book's
positions below a move. To go further down any line, use `ninefold book show "e5 d6" --tiebreak count`, or the
[web page](web.md)'s analysis board.

{sections}

## How far the values can be trusted

No value here is proven. Each is the estimate of one search, at the end of the line that both sides would choose in the
book. To see how firm they are, each of the 15 was estimated twice more, by new searches of {nodes:,} nodes without the
book: one right after the first move, and one in the last position that the book has on its line.

{checks}

The differences are the new values less the book's, in centipawns, and the spread is their standard deviation. A pair of
first moves is reversed if the new searches rank it the other way round. Take two moves as level unless their gap is
wider than the widest that was reversed.

All these searches share one network, so they cannot show where that network is wrong. The end of a line is less certain
than its start, as fewer of its alternatives have been searched. With perfect play, each first move is simply a win, a
draw or a loss; [a proof](proofs.md#the-main-line) settles that only from about the 18th ply.
"""


def colour(centipawns: int, limit: int) -> str:
    """White at 0, blue where X is better, and orange where O is."""
    full = (96, 160, 224) if centipawns > 0 else (240, 150, 70)
    return "#" + "".join(f"{round(255 + (part - 255) * abs(centipawns) / limit):02x}" for part in full)


def board(rule: Rule, left: int, limit: int) -> list[str]:
    top, size = MARGIN + 6, 9 * CELL
    shapes = [f'<text x="{left + size // 2}" y="{top - 12}" font-size="15">{rule.title}</text>']
    for row in rule.first_moves:
        for move in (row.move, *row.same):
            x, y = left + "abcdefghi".index(move[0]) * CELL, top + (9 - int(move[1])) * CELL
            fill, weight = colour(row.centipawns, limit), ' font-weight="bold"' * (move == row.move)
            shapes.append(
                f'<rect x="{x}" y="{y}" width="{CELL}" height="{CELL}" fill="{fill}" stroke="#fff"/>'
                f'<text x="{x + CELL // 2}" y="{y + CELL // 2 + 4}"{weight}>{signed(row.centipawns)}</text>'
            )
    for step in range(0, size + 1, 3 * CELL):
        shapes.append(f'<path d="M{left + step} {top}v{size}M{left} {top + step}h{size}" stroke="#222"/>')
    for place, letter in enumerate("abcdefghi"):
        middle = place * CELL + CELL // 2
        shapes.append(
            f'<text x="{left + middle}" y="{top + size + 16}">{letter}</text>'
            f'<text x="{left - 11}" y="{top + middle + 4}">{9 - place}</text>'
        )
    return shapes


def picture(rules: list[Rule]) -> str:
    limit = max(1, *(abs(row.centipawns) for rule in rules for row in rule.first_moves))
    pitch = 9 * CELL + 2 * MARGIN
    width, height = len(rules) * pitch, pitch
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" width="{width}" '
            'font-family="sans-serif" font-size="12" fill="#222" text-anchor="middle">',
            "<title>The value of each first move for X, in centipawns</title>",
            f'<rect width="{width}" height="{height}" fill="#fff"/>',
            *(shape for place, rule in enumerate(rules) for shape in board(rule, MARGIN + place * pitch, limit)),
            "</svg>\n",
        ]
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter)
    parser.add_argument("--engine", default="ninefold", help="the program whose book is described")
    parser.add_argument("--nodes", type=int, default=10_000_000, help="nodes for each of the 60 searches that check it")
    parser.add_argument("--out", type=Path, default=Path(__file__).parents[1] / "docs", help="the folder to write to")
    args = parser.parse_args()
    rules = [study(tiebreak, args) for tiebreak in RULES]
    for name, text in (("openings.md", page(rules, args.nodes)), ("openings.svg", picture(rules))):
        (args.out / name).write_text(text, encoding="utf-8", newline="\n")


if __name__ == "__main__":
    main()
