"""The tests run against the installed package, and read the repository's data."""

from pathlib import Path

import pytest

DATA = Path(__file__).parents[3] / "tests" / "data"


@pytest.fixture
def data():
    return DATA


@pytest.fixture
def table():
    """The rows of a table in tests/data."""

    def read(name):
        return [row.split("\t") for row in (DATA / name).read_text().splitlines() if not row.startswith("#")]

    return read
