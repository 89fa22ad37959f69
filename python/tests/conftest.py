from __future__ import annotations

import os
from collections.abc import Iterator
from pathlib import Path

import pytest

import gqe

# Where `make test-library` puts it.
os.environ.setdefault("GQE_LIBRARY", str(Path(__file__).parents[2] / "bin/test/libgqe.so"))
# For the processes that tests start.
os.environ["PYTHONPATH"] = os.pathsep.join([str(Path(gqe.__file__).parents[1]), str(Path(__file__).parent)])


def pytest_runtest_setup(item: pytest.Item) -> None:
    if item.get_closest_marker("full") and os.environ.get("GQE_FULL") != "1":
        pytest.skip("needs GQE_FULL=1")


@pytest.fixture
def engine() -> Iterator[gqe.Engine]:
    """An engine of the test's own, which fails it by falling back or by leaking memory."""
    with gqe.Engine(device="cpu", raise_on_fail=True) as opened:
        yield opened
