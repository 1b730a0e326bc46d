"""The lopsided openings, and the script that writes them."""

import itertools
from pathlib import Path

from make_openings import HIGHEST, LOWEST, PLIES, favourites_score, openings
from ninefold import Engine, Position

SHIPPED = Path(__file__).parents[2] / "examples" / "lopsided-openings.txt"


def test_the_shipped_openings_are_legal_and_no_two_are_mirror_images():
    lines = SHIPPED.read_text(encoding="utf-8").splitlines()
    assert {len(line.split()) for line in lines} == {PLIES}
    assert len({Position(line).canonical().key() for line in lines}) == len(lines) >= 3000


def test_a_seed_repeats_and_its_openings_are_lopsided():
    first, again, other = (list(itertools.islice(openings(500, seed), 10)) for seed in (1, 1, 2))
    assert first == again != other
    assert all(LOWEST <= favourites_score(Engine(), Position(line), 500) <= HIGHEST for line in first)
