"""The review page, in Chromium. `ninefold` and `chromium` come from PATH."""

import json
import shutil
import subprocess

import pytest
from playwright.sync_api import sync_playwright

HOSTILE = '</script><img src="x" onerror="document.title=1"><b>&amp;/*script*/'
FORK = ["a3", "b2", "c1", "c3", "a1", "a2", "b1"]
CENTRE_WON = ["d6", "b8", "e6", "e8", "f6", "h8", "f2"]
JOURNAL = [
    {"format": 1, "game": "classic", "tiebreak": "draw"},
    {"game": 0, "x": HOSTILE, "o": "b", "moves": FORK, "result": "p1win", "reason": HOSTILE},
    {"format": 1, "game": "ultimate", "tiebreak": "count"},
    {"game": 1, "x": "a", "o": HOSTILE, "moves": CENTRE_WON, "result": "p2win", "reason": "time"},
]


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    path = tmp_path_factory.mktemp("review") / "review.html"
    journal = "\n".join(map(json.dumps, JOURNAL))
    command = ["ninefold", "review", "-", "--nodes", "2000", "--html", path]
    subprocess.run(command, input=journal, text=True, check=True)
    return path.as_uri()


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    assert chromium, "these tests need Chromium on PATH"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-gpu", "--disable-quic"])


@pytest.fixture
def page(browser, address):
    """The open page. Every test also holds it to no errors, and no request but its own."""
    page, requests, errors = browser.new_page(), [], []
    page.on("request", lambda request: requests.append(request.url))
    page.on("pageerror", lambda error: errors.append(error))
    page.on("console", lambda message: errors.append(message.text))
    page.goto(address)
    yield page
    page.close()
    assert (requests, errors) == ([address], [])


def press(page, *keys):
    """Presses keys, and returns how many marks the board then shows."""
    for key in keys:
        page.keyboard.press(key)
    return page.locator("#board .mark.cell").count()


def test_keys_step_through_the_game_and_stop_at_its_ends(page):
    assert press(page, "ArrowLeft") == 0
    assert press(page, "ArrowRight", "ArrowRight") == 2
    assert page.inner_text("#fen") == "x2/1o1/3 x 2"
    assert press(page, "End", "ArrowRight") == 7
    assert page.locator("#board .win").count() == 1
    assert press(page, "ArrowLeft") == 6
    assert press(page, "Home") == 0


def test_an_error_is_one_key_away_and_explained(page):
    assert press(page, "n") == 4
    assert "blunder" in page.inner_text("#note")
    assert "double threat with a1" in page.inner_text("#note")
    assert page.locator("#board .better").count() == 1
    assert press(page, "n") == 4
    assert press(page, "End", "p") == 4


def test_the_chart_shows_the_chances_of_x_and_takes_clicks(page):
    points = page.get_attribute("#chart .curve", "points").split()
    assert [float(point.split(",")[1]) for point in points] == [65] * 4 + [0] * 4
    page.click("#chart circle.blunder")
    assert press(page) == 4
    page.click("#moves button >> nth=5")
    assert press(page) == 6


def test_an_ultimate_board_shows_marks_won_boards_and_the_target(page):
    assert press(page, "]", "End") == 7
    assert page.locator("#board .mark.won.x").count() == 1
    centre, won, target, played = (
        page.locator(f"#board {part}").bounding_box() for part in [".small >> nth=4", ".won", ".playable", ".played"]
    )
    assert centre["x"] < won["x"] < centre["x"] + centre["width"] < target["x"]
    assert target["y"] == centre["y"] < won["y"] < centre["y"] + centre["height"] < played["y"]


def test_names_stay_text(page):
    assert page.inner_text("#title") == f"Game 0: {HOSTILE} (X) against b (O)" == page.title()
    assert page.inner_text("#ending") == f"X wins ({HOSTILE})"
    page.select_option("#games", index=1)
    assert page.inner_text("#title") == f"Game 1: a (X) against {HOSTILE} (O)"
    assert page.locator("img, header b").count() == 0
