import sys
from pathlib import Path

import pytest

from tests.hosts.building import run


@pytest.fixture(autouse=True, scope="package")
def _linux():
    if sys.platform != "linux":
        pytest.skip("the hosts are built with Linux's tools")


@pytest.fixture(scope="package")
def world_library(tmp_path_factory):
    folder = tmp_path_factory.mktemp("world") / "a földer"
    return Path(run(sys.executable, "-m", "ssaudio", "world", "--out", folder).strip())
