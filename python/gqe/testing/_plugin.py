"""The plugin's options, its hooks and its report."""

from __future__ import annotations

import ast
import collections
import functools
import json
import threading
from collections.abc import Generator, Iterator
from pathlib import Path
from typing import Any

import polars as pl
import pytest

import gqe
from gqe import _polars
from gqe.testing import _verdict

_VERDICTS = ("native", "fallen back", "wrong")


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("gqe")
    group.addoption(
        "--gqe", action="append", default=[], metavar="NAME=VALUE", help="an option of gqe.Engine, such as device=gpu"
    )
    group.addoption("--gqe-report", metavar="FILE", help="write the counts, the reasons and the wrong queries as JSON")


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "gqe_unchecked: gqe's plugin neither redirects nor counts this test's queries")
    config.pluginmanager.register(_Judge(config), "gqe-judge")


class _QuietEngine(gqe.Engine):
    """Suites often make every warning an error."""

    def _warn(self, message: str, category: type[Warning] = Warning) -> None:
        pass


def _value(text: str) -> object:
    try:
        return ast.literal_eval(text)
    except (ValueError, SyntaxError):
        return text


class _Judge:
    def __init__(self, config: pytest.Config) -> None:
        self._config = config
        self._lock = threading.Lock()
        self._unreported: list[tuple[str, str]] = []  # each verdict with its reason
        self._counts: collections.Counter[str] = collections.Counter()
        self._reasons: collections.Counter[str] = collections.Counter()
        self._wrong: list[dict[str, str]] = []

    @functools.cached_property
    def _engine(self) -> gqe.Engine:
        pairs = (option.partition("=") for option in self._config.getoption("gqe"))
        options: dict[str, Any] = {name: _value(value) for name, _, value in pairs}
        return _QuietEngine(**options)

    def _note(self, verdict: str, reason: str = "") -> None:
        with self._lock:
            self._unreported.append((verdict, reason))

    def _judge(self, query: pl.LazyFrame, optimizations: pl.QueryOptFlags, found: _verdict.Outcome) -> None:
        mistake = _verdict.mistake(query, optimizations, found)
        self._note("wrong" if mistake else "native", mistake or "")

    @pytest.fixture(autouse=True)
    def _gqe_judged(self, request: pytest.FixtureRequest) -> Iterator[None]:
        if request.node.get_closest_marker("gqe_unchecked"):
            yield
            return
        collect = gqe.Engine._collect

        def judged(engine: gqe.Engine, query: pl.LazyFrame, optimizations: pl.QueryOptFlags) -> pl.DataFrame:
            try:
                frame = collect(engine, query, optimizations)
            except _polars.Unsupported as why:
                self._note("fallen back", str(why))
                raise
            except (gqe.InternalError, pl.exceptions.PolarsError) as error:
                self._judge(query, optimizations, error)
                raise
            if frame.width:
                self._judge(query, optimizations, frame)
            else:  # perhaps a sink, whose file Polars would write again
                self._note("native")
            return frame

        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(gqe.Engine, "_collect", judged)
            pl.Config.set_engine_affinity(self._engine)
            yield
            pl.Config.set_engine_affinity(None)

    @pytest.hookimpl(wrapper=True, trylast=True)
    def pytest_runtest_makereport(self) -> Generator[None, pytest.TestReport, pytest.TestReport]:
        report = yield
        with self._lock:
            verdicts, self._unreported = self._unreported, []
        report.gqe_verdicts = verdicts  # type: ignore[attr-defined]  # which also travels from a worker of xdist
        if report.passed and (wrong := [reason for verdict, reason in verdicts if verdict == "wrong"]):
            report.outcome, report.longrepr = "failed", "gqe and Polars disagree:\n" + "\n".join(wrong)
        return report

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        for verdict, reason in getattr(report, "gqe_verdicts", ()):
            self._counts[verdict] += 1
            if verdict == "wrong":
                self._wrong.append({"test": report.nodeid, "difference": reason})
            elif reason:
                self._reasons[reason] += 1

    def pytest_terminal_summary(self, terminalreporter: pytest.TerminalReporter) -> None:
        total = self._counts.total()
        shares = (f"{self._counts[v]} {v} ({self._counts[v] / max(1, total):.1%})" for v in _VERDICTS)
        terminalreporter.write_sep("-", f"gqe: {total} queries, " + ", ".join(shares))
        for reason, count in self._reasons.most_common(10 if self._config.get_verbosity() > 0 else 0):
            terminalreporter.write_line(f"{count:6} {reason}")
        if path := self._config.getoption("gqe_report"):
            report = {verdict.replace(" ", "_"): self._counts[verdict] for verdict in _VERDICTS}
            details = {"reasons": dict(self._reasons.most_common()), "wrong_queries": self._wrong}
            Path(path).write_text(json.dumps(report | details, indent=2))
