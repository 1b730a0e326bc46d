"""The script that writes docs/openings.md. `ninefold` comes from PATH."""

import argparse
import re
from pathlib import Path
from xml.etree import ElementTree

import pytest

from openings import RULES, agreement, page, picture, study

DOCS = Path(__file__).parents[2] / "docs"


@pytest.fixture(scope="module")
def rules():
    return [study(tiebreak, argparse.Namespace(engine="ninefold", nodes=300)) for tiebreak in RULES]


def test_the_page_and_its_picture_are_those_of_the_shipped_book(rules):
    def theory(text):
        return text.partition("## How far")[0]

    assert theory(page(rules, 300)) == theory((DOCS / "openings.md").read_text(encoding="utf-8"))
    assert picture(rules) == (DOCS / "openings.svg").read_text(encoding="utf-8")


def test_the_picture_has_a_value_in_each_cell(rules):
    texts = [element.text for element in ElementTree.fromstring(picture(rules)).findall("{*}text")]
    assert sum(bool(re.fullmatch(r"[+−]\d+|0", text)) for text in texts) == 2 * 81


def test_every_value_is_for_x(rules):
    for rule in rules:
        best = rule.first_moves[0]
        assert rule.replies[best.move][0][2:4] == (best.centipawns, best.chances)
        assert rule.searched[0] > 0 and rule.searched[0] > rule.searched[-1]


def test_agreement_counts_the_pairs_that_are_reversed(rules):
    rows = [row._replace(centipawns=value) for row, value in zip(rules[0].first_moves, (50, 20, 0), strict=False)]
    assert agreement(rules[0]._replace(first_moves=rows), [30, 40, 30]) == [rows[1].move, "+10", 22, "1 of 3", 30]
