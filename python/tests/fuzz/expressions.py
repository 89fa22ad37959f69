"""Fills templates with a frame's columns, and with other templates."""

from __future__ import annotations

import random
import re
from dataclasses import dataclass

import polars as pl

from . import templates

_CHOICE = re.compile(r"<([^<>]*)>")
_HOLE = re.compile(r"\{(\w+)\}")
_TRIES = 40
# Within group_by, Polars 1.44 reads beyond its buffers when it sorts a window or by one.
_FAULTY = re.compile(r"sort_by.*\.over\(|\.over\(.*sort_by" if pl.__version__.startswith("1.") else "^$")


class DeadEndError(Exception):
    """The frame has no columns for what was drawn."""


@dataclass
class Expressions:
    """Draws the source of expressions over a schema. `ordered` says that its rows have an order that Polars promises."""

    chance: random.Random
    schema: pl.Schema
    ordered: bool

    def choose(self, template: str) -> str:
        return _CHOICE.sub(lambda found: self.chance.choice(found[1].split("|")), template)

    def names(self, kind: str, most: int = 1) -> list[str]:
        """From one column up to so many."""
        suitable = [name for name, dtype in self.schema.items() if templates.KINDS[kind](dtype)]
        if not suitable:
            raise DeadEndError
        return self.chance.sample(suitable, self.chance.randint(1, min(most, len(suitable))))

    def dtype(self, source: str) -> pl.DataType:
        try:
            (dtype,) = pl.LazyFrame(schema=self.schema).select(eval(source, {"pl": pl})).collect_schema().values()
        except pl.exceptions.PolarsError:
            raise DeadEndError from None
        return dtype

    def of_kind(self, kind: str, depth: int = 1) -> str:
        """A value for each row, which is exact."""
        for _ in range(4 if depth > 0 and self.chance.random() < 0.5 else 0):
            source = self.each_row(depth - 1)
            if templates.KINDS[kind](self.dtype(source)):
                return source
        return f"pl.col({self.names(kind)[0]!r})"

    def each_row(self, depth: int = 2, inexact: bool = False) -> str:
        draw = self.chance.random()
        if draw < 0.72:
            return self._from(templates.ELEMENTWISE, depth, inexact)
        if draw < 0.8:
            return f"{self.aggregate(depth, inexact)}.over({self.names('flat', 2)})"
        window = self._from(templates.WINDOWS + templates.ORDERED_WINDOWS * self.ordered, depth, inexact)
        return window if draw < 0.9 else f"{window}.over({self.names('flat', 2)})"

    def aggregate(self, depth: int = 1, inexact: bool = False) -> str:
        return self._from(templates.AGGREGATES + templates.ORDERED_AGGREGATES * self.ordered, depth, inexact)

    def _from(self, choices: str, depth: int, inexact: bool) -> str:
        lines = [line.removeprefix("~") for line in choices.splitlines() if line and (inexact or line[0] != "~")]
        for _ in range(_TRIES):
            try:
                source = self._filled(self.choose(self.chance.choice(lines)), depth)
                self.dtype(source)
            except DeadEndError:
                continue
            if not _FAULTY.search(source):
                return source
        raise DeadEndError

    def _filled(self, template: str, depth: int) -> str:
        dtypes: list[pl.DataType] = []

        def fill(hole: re.Match[str]) -> str:
            if hole[1] == "same":
                alike = [f"pl.col({name!r})" for name, dtype in self.schema.items() if dtype == dtypes[0]]
                return self.chance.choice([*alike, f"{first[0]}.shift(1)" if self.ordered else first[0]])
            self.names(hole[1])
            first.append(self.of_kind(hole[1], depth))
            dtypes.append(self.dtype(first[-1]))
            return first[-1]

        first: list[str] = []
        return _HOLE.sub(fill, template)
