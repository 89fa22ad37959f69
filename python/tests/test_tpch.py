"""TPC-H's queries as LazyFrames run natively, and agree with Polars and with gqe's SQL."""

from __future__ import annotations

import json
import subprocess
import sys
from pathlib import Path

import pytest

from gqe._library import command


def spilled(folder: Path, scale: float, *options: object) -> int:
    subprocess.run([command(), "gen", "tpch", "--sf", str(scale), "--out", folder], check=True, capture_output=True)
    arguments = [folder, "--device", "cpu", "--runs", 0, "--polars", "-o", folder / "times.json", *options]
    subprocess.run([sys.executable, "-m", "bench.frames.engine", *map(str, arguments)], check=True, cwd=Path(__file__).parents[2])
    queries = json.loads((folder / "times.json").read_text())["queries"]
    assert len(queries) == 22 and all(query["stats"]["native"] for query in queries)
    return sum(sum(query["stats"]["spilled_bytes"].values()) for query in queries)


def test_decimal_money(tmp_path: Path) -> None:
    assert spilled(tmp_path, 0.02) == 0


@pytest.mark.full
def test_float_money_on_two_ranks(tmp_path: Path) -> None:
    assert spilled(tmp_path, 0.1, "--floats", tmp_path / "floats", "--ranks", 2) == 0


@pytest.mark.full
def test_a_budget_that_spills(tmp_path: Path) -> None:
    assert spilled(tmp_path, 1, "--host-memory", "8MiB") > 0
