"""A pytest plugin that runs a Polars test suite on gqe: `pytest -p gqe.testing`.

Each `collect()` that names no engine goes to gqe. It, and each that names a `gqe.Engine`, is counted as native, fallen back or
wrong. A wrong one, whose outcome differs from Polars' own, fails its test.
"""

from gqe.testing._plugin import pytest_addoption, pytest_configure

__all__ = ["pytest_addoption", "pytest_configure"]
