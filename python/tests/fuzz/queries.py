"""Chains of relational operations."""

from __future__ import annotations

import contextlib
import itertools
import random
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

import polars as pl

from .expressions import DeadEndError, Expressions
from .tables import table

_MOST_COLUMNS = 12
_MOST_JOINS = 2


@dataclass
class Program:
    """Each step is the source of a new `lf`, from `lf` and the tables. `ordered` says that the result has a promised order."""

    tables: Mapping[str, pl.DataFrame]
    steps: list[str] = field(default_factory=list)
    ordered: bool = True
    scans: bool = False

    def query(self, folder: Path | None = None) -> pl.LazyFrame:
        """A program that `scans` writes its tables in the folder, as Parquet with statistics for every few rows."""
        scope = {"pl": pl, **{name: data.lazy() for name, data in self.tables.items()}}
        for name, data in self.tables.items() if self.scans and folder else ():
            data.write_parquet(f"{folder}/{name}.parquet", row_group_size=4)
            scope[name] = pl.scan_parquet(f"{folder}/{name}.parquet")
        for step in ("left", *self.steps):
            scope["lf"] = eval(step, scope)
        query = scope["lf"]
        assert isinstance(query, pl.LazyFrame)
        return query

    def __str__(self) -> str:
        return "\n".join(f"lf = {step}" for step in ("left", *self.steps))


def program(seed: int) -> Program:
    chance = random.Random(seed)
    writer = _Writer(chance, Program({"left": table(chance, "a"), "right": table(chance, "b")}))
    length = chance.randint(1, 5)
    while len(writer.program.steps) < length:
        with contextlib.suppress(DeadEndError, pl.exceptions.PolarsError):
            writer.add_step(last=len(writer.program.steps) == length - 1)
    return replace(writer.program, scans=chance.random() < 0.15)


# A step's source, and whether its rows have a promised order.
_Step = tuple[str, bool]


class _Writer:
    def __init__(self, chance: random.Random, start: Program) -> None:
        self.program = start
        self._chance = chance
        self._numbers = itertools.count()
        self._last = False
        self._draw = Expressions(chance, start.query().collect_schema(), ordered=True)

    def add_step(self, last: bool) -> None:
        self._last = last
        kinds: list[Callable[[], _Step]] = [self._compute] * 5 + [self._filter, self._group, self._join, self._sort] * 2
        kinds += [self._summarize, self._distinct, self._slice, self._concat, self._reshape, self._by_time, self._as_of]
        source, ordered = self._chance.choice(kinds if len(self._draw.schema) <= _MOST_COLUMNS else [self._narrow])()
        longer = Program(self.program.tables, [*self.program.steps, self._draw.choose(source)], ordered)
        self._draw, self.program = Expressions(self._chance, longer.query().collect_schema(), ordered), longer

    def _name(self) -> str:
        return f"c{next(self._numbers)}"

    def _named(self, draw: Callable[..., str]) -> str:
        return ", ".join(f"{self._name()}={draw(inexact=self._last)}" for _ in range(self._chance.randint(1, 3)))

    def _in_order(self) -> str:
        """The frame, sorted by all its columns unless it has an order."""
        return "lf" if self._draw.ordered else "lf.sort(pl.all())"

    def _compute(self) -> _Step:
        return f"lf.with_columns({self._named(self._draw.each_row)})", self._draw.ordered

    def _narrow(self) -> _Step:
        return f"lf.select({self._draw.names('any', 6)})", self._draw.ordered

    def _filter(self) -> _Step:
        conditions = (source for source in (self._draw.each_row() for _ in range(20)) if self._draw.dtype(source) == pl.Boolean)
        return f"lf.filter({next(conditions, 'True')})", self._draw.ordered

    def _summarize(self) -> _Step:
        return f"lf.select({self._named(self._draw.aggregate)})", True

    def _group(self) -> _Step:
        keys = self._draw.names(self._draw.choose("<flat|flat|flat|any>"), 2)
        key = f"{keys}" if self._chance.random() < 0.8 else f"{self._name()}={self._draw.of_kind('flat', 2)}"
        keeps = self._draw.ordered and self._chance.random() < 0.5
        return f"lf.group_by({key}, maintain_order={keeps}).agg({self._named(self._draw.aggregate)})", keeps

    def _other(self) -> tuple[str, pl.Schema]:
        """The second table, or the frame itself, under new names."""
        if sum(".join" in step for step in self.program.steps) >= _MOST_JOINS:
            raise DeadEndError
        own = self._chance.random() < 0.25 and self._draw.ordered
        source, schema = ("lf.head(9)", self._draw.schema) if own else ("right", self.program.tables["right"].schema)
        prefix = self._name()
        return f"{source}.select(pl.all().name.prefix({prefix!r}))", pl.Schema({prefix + name: schema[name] for name in schema})

    def _keys(self, other: pl.Schema, kind: str, most: int) -> tuple[list[str], list[str]]:
        pairs = {b: a for a in self._draw.names(kind, 6) for b in other if self._draw.schema[a] == other[b]}
        chosen = list({a: b for b, a in pairs.items()}.items())[: self._chance.randint(1, most)]
        if not chosen:
            raise DeadEndError
        return [a for a, _ in chosen], [b for _, b in chosen]

    def _join(self) -> _Step:
        other, schema = self._other()
        how = self._draw.choose("<inner|inner|left|left|right|full|semi|anti|cross|where>")
        if how == "cross":
            return f"lf.join({other}.head(3), how='cross')", False
        left, right = self._keys(schema, "ord" if how == "where" else "flat", 2)
        if how == "where":
            conditions = (f"pl.col({a!r}).<lt|le|gt|eq>(pl.col({b!r}))" for a, b in zip(left, right, strict=True))
            return f"lf.join_where({other}.head(9), {', '.join(conditions)})", False
        keeps = self._draw.ordered and how in ("inner", "left") and self._chance.random() < 0.4
        options = f"nulls_equal=<False|True>, coalesce=<None|True|False>, maintain_order='{'left_right' if keeps else 'none'}'"
        return f"lf.join({other}, left_on={left}, right_on={right}, how={how!r}, {options})", keeps

    def _as_of(self) -> _Step:
        other, schema = self._other()
        (left,), (right,) = self._keys(schema, self._draw.choose("<int|day>"), 1)
        sides = [f"{side}.drop_nulls({key!r}).sort({key!r}, maintain_order=True)" for side, key in (("lf", left), (other, right))]
        options = "strategy='<backward|forward|nearest>', allow_exact_matches=<True|False>"
        return f"{sides[0]}.join_asof({sides[1]}, left_on={left!r}, right_on={right!r}, {options})", self._draw.ordered

    def _sort(self) -> _Step:
        keys = self._draw.names(self._draw.choose("<flat|flat|any>"), 3)
        keys += [] if self._draw.ordered else [name for name in self._draw.schema if name not in keys]
        descending, nulls_last = ([self._chance.random() < 0.5 for _ in keys] for _ in range(2))
        if self._chance.random() < 0.2:
            return f"lf.<top_k|bottom_k>(<0|1|4>, by={keys + [n for n in self._draw.schema if n not in keys]})", False
        return f"lf.sort({keys}, descending={descending}, nulls_last={nulls_last}, maintain_order=True)<|.head(5)>", True

    def _distinct(self) -> _Step:
        if self._chance.random() < 0.3:
            return f"lf.select({self._draw.names('any', 3)}).unique()", False
        return f"{self._in_order()}.unique({self._draw.names('flat', 2)}, keep='<first|last|none>', maintain_order=True)", True

    def _slice(self) -> _Step:
        ways = "head(3)|tail(4)|slice(2, 5)|slice(-7, 3)|slice(99)|reverse()|gather_every(2, 1)|shift(1)"
        return f"{self._in_order()}.<{ways}|with_row_index({self._name()!r})>", True

    def _concat(self) -> _Step:
        how = self._draw.choose("<vertical|vertical|diagonal>")
        other = self._filter()[0] if how == "vertical" else self._other()[0]
        return f"pl.concat([lf, {other}], how={how!r})", self._draw.ordered

    def _reshape(self) -> _Step:
        way = self._draw.choose("<explode|explode|unnest|unpivot|drop_nulls>")
        if way == "unpivot":
            names = f"variable_name={self._name()!r}, value_name={self._name()!r}"
            return f"lf.unpivot({self._draw.names('int', 3)}, index={self._draw.names('str')}, {names})", False
        kind = {"explode": self._draw.choose("<list|list|array>"), "unnest": "struct", "drop_nulls": "any"}[way]
        return f"lf.{way}({self._draw.names(kind)})", self._draw.ordered

    def _by_time(self) -> _Step:
        (index,) = self._draw.names("day")
        rows = f"{self._in_order()}.drop_nulls({index!r}).sort({index!r}, maintain_order=True)"
        by = self._draw.names("flat") if self._chance.random() < 0.4 else None
        windows = (
            "group_by_dynamic({!r}, every='<1d|1mo|1y>', " if self._chance.random() < 0.5 else "rolling({!r}, period='<1d|3y>', "
        )
        options = f"closed='<left|right|both|none>', group_by={by}"
        if by == [index]:
            raise DeadEndError
        aggregates = self._named(lambda inexact: self._draw.aggregate(0, inexact))
        return f"{rows}.{windows.format(index)}{options}).agg({aggregates})", by is None
