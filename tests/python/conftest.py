import subprocess
from pathlib import Path

import pytest
import torch

# On a busy machine PyTorch's threads spin while they wait for one another, which takes minutes.
torch.set_num_threads(1)


@pytest.fixture(scope="session")
def frozen():
    """A network for tests whose results depend on one."""
    return Path(__file__).resolve().parents[1] / "data/format-2.net"


@pytest.fixture(scope="session")
def games_file(tmp_path_factory, frozen):
    path = tmp_path_factory.mktemp("selfplay") / "games"
    command = ["ninefold", "selfplay", "--eval-file", frozen, "--games", "40", "--nodes", "50", "--out", path]
    subprocess.run(command, check=True)
    return path
