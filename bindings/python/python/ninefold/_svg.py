"""A position as a picture, for notebooks."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ._native import Position

CELL = 28
MARGIN = 20
INK = {"x": "#c0392b", "o": "#1f6fb2"}
PAPER, GRID, FRAME, LEGAL, LAST, DEAD, WINNING = "#fff", "#ccc", "#333", "#fff3b8", "#ddd", "#999", "#7bd389"


def draw(position: "Position") -> str:
    """The board, with the legal cells in yellow and the winning line in green."""
    width = 9 if position.game == "ultimate" else 3
    side = width * CELL + 2 * MARGIN
    parts = [
        f"<title>{position.fen()}</title>",
        f'<rect width="{side}" height="{side}" fill="{PAPER}"/>',
        *_cells(position, width),
        *_boards(position, width),
        *_labels(width),
    ]
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" role="img" width="{side}" height="{side}" '
        f'viewBox="0 0 {side} {side}">{"".join(parts)}</svg>'
    )


def _cells(position: "Position", width: int) -> list[str]:
    fills = {position.last_move(): LAST} | dict.fromkeys(position.moves(), LEGAL)
    parts = []
    for column, letter in enumerate("abcdefghi"[:width]):
        for row in range(width):
            name, x, y = f"{letter}{width - row}", MARGIN + column * CELL, MARGIN + row * CELL
            parts.append(_square(x, y, CELL, f'fill="{fills.get(name, "none")}" stroke="{GRID}"'))
            parts.append(_mark(position.mark(name), x, y, CELL))
    return parts


def _boards(position: "Position", width: int) -> list[str]:
    size, line = width // 3 * CELL, position.winning_line() or []
    parts = []
    for place, state in enumerate(position.boards()):
        x, y = MARGIN + place % 3 * size, MARGIN + place // 3 * size
        fill = WINNING if place in line else {"open": "none", "dead": DEAD}.get(state, PAPER)
        parts.append(_square(x, y, size, f'fill="{fill}" fill-opacity="0.7" stroke="{FRAME}" stroke-width="2"'))
        parts.append(_mark(state, x, y, size))
    return parts


def _labels(width: int) -> list[str]:
    def label(text: object, x: int, y: int) -> str:
        return f'<text x="{x}" y="{y}" font-family="sans-serif" font-size="12" text-anchor="middle">{text}</text>'

    middles = [MARGIN + place * CELL + CELL // 2 for place in range(width)]
    columns = [label("abcdefghi"[place], x, MARGIN + width * CELL + 14) for place, x in enumerate(middles)]
    return columns + [label(width - place, MARGIN // 2, y + 4) for place, y in enumerate(middles)]


def _square(x: int, y: int, size: int, style: str) -> str:
    return f'<rect x="{x}" y="{y}" width="{size}" height="{size}" {style}/>'


def _mark(side: str | None, x: int, y: int, size: int) -> str:
    if side not in INK:
        return ""
    style = f'class="{side}" fill="none" stroke="{INK[side]}" stroke-width="{size / 10}" stroke-linecap="round"'
    if side == "o":
        return f'<circle cx="{x + size / 2}" cy="{y + size / 2}" r="{size * 2 // 7}" {style}/>'
    arm = size // 2
    return f'<path d="M{x + size // 4} {y + size // 4}l{arm} {arm}m0 -{arm}l-{arm} {arm}" {style}/>'
