"""Seeded random programs of few functions, which nest changes of length and order deeply.

Each has one right answer: every step keeps a defined order, and floats stay small multiples of a quarter, which add up exactly.
"""

from __future__ import annotations

import datetime as dt
import random
from collections.abc import Callable, Sequence
from decimal import Decimal
from typing import Any

import polars as pl

INT, FLOAT, TEXT, BOOL, DATE, LIST = pl.Int64(), pl.Float64(), pl.String(), pl.Boolean(), pl.Date(), pl.List(pl.Int64)
ENUM, MONEY = pl.Enum(["z", "a", "m"]), pl.Decimal(38, 2)
VALUES: dict[pl.DataType, list[Any]] = {
    INT: [-7, -1, 0, 1, 1, 2, 3, 100],
    FLOAT: [-2.5, 0.0, 0.25, 1.0, 1.0, 64.0, float("nan")],
    TEXT: ["", "a", "a", "ab", "B", "é", "zz z"],
    BOOL: [True, False],
    DATE: [dt.date(1969, 12, 31), dt.date(2024, 2, 29), dt.date(2024, 3, 1)],
    ENUM: ["z", "a", "m"],
    MONEY: [Decimal("-0.05"), Decimal("1.25"), Decimal("300.00")],
    LIST: [[], [1], [2, None, 2], [3, -1]],
}
FLAT = [dtype for dtype in VALUES if dtype != LIST]


class Program:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.schema: dict[str, pl.DataType] = {}
        self.names = 0

    def one(self, *choices: Callable[[], Any]) -> Any:  # noqa: ANN401
        return self.random.choice(choices)()

    def pick(self, choices: Sequence[Any]) -> Any:  # noqa: ANN401
        return self.random.choice(choices)

    def flag(self) -> bool:
        return self.random.random() < 0.5

    def name(self) -> str:
        self.names += 1
        return f"c{self.names}"

    def table(self, dtypes: Sequence[pl.DataType]) -> pl.LazyFrame:
        rows = self.pick([0, 1, 2, 5, 12, 12, 30, 30])
        columns = (self.random.choices(VALUES[dtype] + [None] * self.pick([0, 1, 1, 9]), k=rows) for dtype in dtypes)
        return pl.LazyFrame([pl.Series(self.name(), values, dtype) for values, dtype in zip(columns, dtypes, strict=True)])

    def flat(self) -> pl.DataType:
        return self.random.choice([dtype for dtype in FLAT if dtype in self.schema.values()])

    def column(self, dtype: pl.DataType) -> pl.Expr:
        names = [name for name, own in self.schema.items() if own == dtype]
        if names:
            return pl.col(self.pick(names))
        return pl.when(pl.col(self.pick(list(self.schema))).is_not_null()).then(self.literal(dtype))

    def literal(self, dtype: pl.DataType) -> pl.Expr:
        return pl.lit(self.pick(VALUES[dtype]), dtype)

    def rows(self, dtype: pl.DataType, depth: int) -> pl.Expr:
        """An expression with a value for each row."""
        if depth <= 0 or dtype == LIST:
            return self.column(dtype)

        def x(of: pl.DataType = dtype) -> pl.Expr:
            return self.rows(of, depth - self.pick([1, 1, 2]))

        def y(of: pl.DataType = dtype) -> pl.Expr:
            return self.one(lambda: x(of), lambda: self.literal(of), lambda: self.scalar(of, depth - 1))  # type: ignore[no-any-return]

        other = self.flat()
        choices: list[Callable[[], pl.Expr]] = [
            lambda: pl.when(x(BOOL)).then(y()).otherwise(y()),
            lambda: x().fill_null(y()),
            lambda: x().shift(self.pick([-2, 1])),
            lambda: x().forward_fill(),
            lambda: x().reverse(),
            lambda: x().sort(descending=self.flag(), nulls_last=self.flag()),
            lambda: x().sort_by(x(other), descending=self.flag(), maintain_order=True),
            lambda: self.one(x, lambda: self.scalar(dtype, depth - 1)).over(self.column(other)),
        ]
        own: dict[pl.DataType, list[Callable[[], pl.Expr]]] = {
            INT: [
                lambda: self.one(lambda: x() + y(), lambda: x() - y(), lambda: x() * y(), lambda: x() // y(), lambda: x() % y()),
                lambda: self.one(x().abs, x().cum_sum, x().cum_max, x().diff),
                lambda: x().cast(pl.Int8, wrap_numerical=True).cast(INT),
                lambda: x(other).rank(self.pick(["min", "max", "dense", "ordinal"])).cast(INT),
                lambda: self.one(x(TEXT).str.len_chars, x(DATE).dt.weekday, x(LIST).list.sum, x(other).rle_id).cast(INT),
                lambda: x().rolling_sum(3, min_samples=self.pick([1, 3])),
            ],
            FLOAT: [lambda: x() + y(), lambda: x() - y(), lambda: x().round(), lambda: (x(INT) % 9).cast(FLOAT) / 4],
            TEXT: [lambda: x() + y(), lambda: x().str.to_uppercase(), lambda: x().str.slice(-2, 1), lambda: x(INT).cast(TEXT)],
            BOOL: [
                lambda: self.pick([pl.Expr.eq, pl.Expr.ne_missing, pl.Expr.lt, pl.Expr.ge])(x(other), y(other)),
                lambda: self.one(lambda: x() & y(), lambda: x() | y(), lambda: ~x()),
                lambda: self.one(x(other).is_null, x(other).is_first_distinct, x(other).is_duplicated),
                lambda: x(INT).is_in(self.one(lambda: [1, 2, None], x(INT).implode), nulls_equal=self.flag()),
                lambda: x(TEXT).str.contains("^a|z"),
            ],
            DATE: [lambda: x().dt.offset_by("1mo"), lambda: x().dt.month_start()],
            MONEY: [lambda: x() + y(), lambda: x() * self.literal(MONEY)],
        }
        return self.one(*choices, *own.get(dtype, []) * 2)  # type: ignore[no-any-return]

    def some(self, dtype: pl.DataType, depth: int) -> pl.Expr:
        """An expression of any length."""
        x = self.rows(dtype, depth - 1)
        if self.flag():
            x = x.filter(self.rows(BOOL, depth - 1))
        changes = [
            lambda: x,
            x.drop_nulls,
            lambda: x.unique(maintain_order=True),
            lambda: x.slice(self.pick([0, 1, -3]), 2),
            lambda: x.append(self.some(dtype, depth - 1) if depth > 0 else x),
            lambda: x.sort(descending=self.flag()).shift(1),
            lambda: self.column(LIST).explode(empty_as_null=self.flag()) + x.max() if dtype == INT else x,
        ]
        return self.one(*changes)  # type: ignore[no-any-return]

    def scalar(self, dtype: pl.DataType, depth: int) -> pl.Expr:
        x = self.some(dtype, depth)
        choices = [x.first, x.last, x.min, x.max, *([x.sum] if dtype.is_numeric() else []), *([x.any, x.all] * (dtype == BOOL))]
        if dtype == INT:
            counted = self.some(self.flat(), depth)
            choices.append(lambda: self.one(counted.count, counted.len, counted.n_unique, counted.null_count).cast(INT))
        return self.one(*choices)  # type: ignore[no-any-return]

    def keys(self) -> list[str]:
        flat = [name for name, dtype in self.schema.items() if dtype != LIST]
        return self.random.sample(flat, min(len(flat), self.pick([1, 1, 2])))

    def named(self, make: Callable[[pl.DataType, int], pl.Expr]) -> dict[str, pl.Expr]:
        return {self.name(): make(self.pick(FLAT), self.pick([1, 2, 2, 3])) for _ in range(self.pick([1, 2]))}

    def join(self, frame: pl.LazyFrame) -> pl.LazyFrame:
        on, how = self.keys(), self.pick(["inner", "left", "full", "semi", "anti", "right"])
        other = self.table([*(self.schema[name] for name in on), self.pick(FLAT)])
        right_on = other.collect_schema().names()[:-1]
        if self.flag():
            other, right_on = frame.head(6), on
        order = {"right": "right_left", "semi": "left", "anti": "left"}.get(how, "left_right")
        options: dict[str, Any] = {"nulls_equal": self.flag(), "coalesce": self.flag(), "maintain_order": order}
        return frame.join(other, left_on=on, right_on=right_on, how=how, suffix=self.name(), **options)

    def step(self, frame: pl.LazyFrame) -> pl.LazyFrame:
        keys, lists = self.keys(), [name for name, dtype in self.schema.items() if dtype == LIST]
        steps = [
            lambda: frame.with_columns(**self.named(self.rows)),
            lambda: frame.with_columns(**self.named(self.rows), **self.named(self.scalar)),
            lambda: frame.select(**self.named(self.rows)),
            lambda: frame.select(self.some(self.flat(), 2).alias(self.name()), **self.named(self.scalar)),
            lambda: frame.filter(self.rows(BOOL, 2)),
            lambda: frame.group_by(keys, maintain_order=True).agg(**self.named(self.scalar), **{self.name(): self.some(INT, 2)}),
            lambda: frame.sort(keys, descending=[self.flag() for _ in keys], nulls_last=self.flag(), maintain_order=True),
            lambda: frame.unique(keys, keep=self.pick(["first", "last", "none"]), maintain_order=True),
            lambda: frame.slice(self.pick([0, 2, -4, -20]), self.pick([3, 25])),
            lambda: frame.with_row_index(name := self.name()).cast({name: INT}),
            lambda: pl.concat([frame.filter(self.rows(BOOL, 1)), frame]),
            lambda: frame.explode(lists[0], empty_as_null=self.flag()) if lists else frame.drop_nulls(keys),
            lambda: self.join(frame),
            lambda: self.join(frame),
        ]
        return self.one(*steps)  # type: ignore[no-any-return]

    def query(self) -> pl.LazyFrame:
        frame = self.table([INT, *VALUES])
        for _ in range(self.pick([1, 2, 3, 4])):
            self.schema = dict(frame.collect_schema())
            frame = self.step(frame)
        return frame
