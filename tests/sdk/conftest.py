"""These tests run on what `.ci/sdk` has generated and built."""

import os
from collections.abc import Iterator
from pathlib import Path

import pytest

from server import Server


@pytest.fixture
def server(tmp_path: Path) -> Iterator[Server]:
    server = Server(tmp_path)
    yield server
    server.kill()


@pytest.fixture
def built() -> Path:
    """The folder in which the commands of docs/sdks.md ran."""
    return Path(os.environ["SDK_WORK"])
