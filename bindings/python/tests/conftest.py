"""The tests run against the installed package, and read the repository's data."""

from pathlib import Path

import pytest


@pytest.fixture
def data():
    return Path(__file__).parents[3] / "tests" / "data"
