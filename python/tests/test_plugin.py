from __future__ import annotations

import json
import subprocess
import sys
from pathlib import Path

SUITE = """
import polars as pl, pytest, gqe

query = pl.LazyFrame({"a": [2, 1]})

def test_native():
    assert query.sort("a").collect()["a"].to_list() == [1, 2]
    query.collect(engine="streaming")

def test_fallen_back():
    query.select(pl.col("a").hash()).collect()

def test_wrong_although_it_asserts_nothing(monkeypatch):
    monkeypatch.setattr(gqe._polars.Translation, "restore", lambda _, frame: pl.DataFrame({"a": [7, 8]}))
    query.sort("a").collect()
"""


def test_queries_are_counted(tmp_path: Path) -> None:
    (tmp_path / "test_suite.py").write_text(SUITE)
    command = [sys.executable, "-m", "pytest", "-p", "gqe.testing", "-Werror", "--gqe=threads=1", "--gqe-report=report.json"]
    printed = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stdout
    assert "3 queries, 1 native (33.3%), 1 fallen back (33.3%), 1 wrong (33.3%)" in printed and "1 failed, 2 passed" in printed
    report = json.loads((tmp_path / "report.json").read_text())
    assert "hash" in next(iter(report["reasons"])) and report["wrong_queries"][0]["test"].endswith("asserts_nothing")
