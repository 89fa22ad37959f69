"""Arithmetic on the integers that hold Polars' dates and times."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

import polars as pl

from .. import _plan as p
from . import zones
from .dtypes import TICKS_PER_SECOND, DType
from .errors import Unsupported, fail
from .value import Value

SECONDS_PER_DAY = 86_400
NANOS_PER_SECOND = 10**9
# Polars knows the calendar of the years -262143 to 262142.
FIRST_DAY, LAST_DAY = -96_465_292, 95_026_236
ZERO = p.integer(0)

_PERIOD = re.compile(r"([+-]?)((?:[0-9]+[a-z]+)*)")
_NANOS = {"ns": 1, "i": 1, "us": 10**3, "ms": 10**6, "s": 10**9, "m": 60 * 10**9, "h": 3600 * 10**9}
_UNITS = {"y": (0, 12), "q": (0, 3), "mo": (0, 1), "w": (1, 1), "d": (2, 1)} | {unit: (3, n) for unit, n in _NANOS.items()}
_AMBIGUOUS = ("raise", "earliest", "latest", "null")


def integer_of(value: Value) -> p.Expr:
    """The BIGINT that holds a temporal value."""
    return p.retype(value.expr, p.BIGINT) if value.dtype == pl.Date else p.cast(value.expr, p.BIGINT)


def scaled(x: p.Expr, factor: int) -> p.Expr:
    """A product that wraps, as Polars' do."""
    return x if factor == 1 else p.call("wrapping_multiply", x, p.integer(factor))


def floored(x: p.Expr, unit: int) -> p.Expr:
    return x if unit == 1 else p.call("ticks_whole", x, p.integer(unit))


def within(x: p.Expr, unit: int) -> p.Expr:
    """What `floored` leaves."""
    return p.call("ticks_within", x, p.integer(unit))


def truncated(x: p.Expr, unit: int) -> p.Expr:
    """A quotient, rounded toward zero."""
    return x if unit == 1 else p.call("//", x, p.integer(unit))


def between(x: p.Expr, low: int, high: int, type_: p.Type = p.BIGINT) -> p.Expr:
    return p.and_(p.call(">=", x, p.literal(low, type_)), p.call("<=", x, p.literal(high, type_)))


class Period(NamedTuple):
    """A length of time in Polars' language, such as "1mo2d". All its parts have one sign."""

    months: int = 0
    weeks: int = 0
    days: int = 0
    nanos: int = 0

    @classmethod
    def parse(cls, text: str) -> Period:
        found = _PERIOD.fullmatch(text)
        terms = re.findall(r"([0-9]+)([a-z]+)", text)
        if found is None or any(unit not in _UNITS for _, unit in terms):
            raise Unsupported(f"the duration {text!r}")
        parts = [0, 0, 0, 0]
        for count, unit in terms:
            part, worth = _UNITS[unit]
            parts[part] += int(count) * worth * (-1 if found[1] == "-" else 1)
        if max(map(abs, parts)) >= 2**63:
            raise Unsupported(f"the duration {text!r}")
        return cls(*parts)

    @classmethod
    def of(cls, duration: Sequence[int]) -> Period:
        """From the tuple that Polars' plan has."""
        return cls(*(-part if duration[5] else part for part in duration[:4]))

    def ticks(self, per_second: int) -> int:
        """Its length, if days have 24 hours and months 28 days."""
        whole = (self.months * 28 + self.weeks * 7 + self.days) * SECONDS_PER_DAY * per_second
        return whole + abs(self.nanos) * per_second // NANOS_PER_SECOND * (-1 if self.nanos < 0 else 1)


class Clock(NamedTuple):
    """The unit and zone of a Datetime."""

    per_second: int
    zone: str | None = None

    @classmethod
    def of(cls, dtype: DType) -> Clock:
        """It takes a Duration or a Time too."""
        if not isinstance(dtype, pl.Datetime | pl.Duration | pl.Time):
            raise Unsupported(f"an argument of {dtype}")
        return cls(TICKS_PER_SECOND[getattr(dtype, "time_unit", "ns")], getattr(dtype, "time_zone", None))

    @property
    def per_day(self) -> int:
        return self.per_second * SECONDS_PER_DAY

    @property
    def is_utc(self) -> bool:
        return self.zone in (None, "UTC")

    def is_constant(self, period: Period) -> bool:
        """Whether a period is always of one length."""
        return not period.months and (self.is_utc or not (period.weeks or period.days))

    def call(self, name: str, t: p.Expr, *args: p.Expr) -> p.Expr:
        return p.call(name, t, p.integer(self.per_second), p.literal(zones.spans(self.zone), p.BLOB), *args)

    def wall(self, t: p.Expr) -> p.Expr:
        """What the clocks show at an instant."""
        return t if self.is_utc else self.call("ticks_wall", t)

    def date(self, wall: p.Expr) -> p.Expr:
        """It is NULL outside the calendar."""
        return p.call("ticks_date", wall, p.integer(self.per_day))

    def instant(self, wall: p.Expr, ambiguous: Value | None = None, *, skipped_is_null: bool = False) -> p.Expr:
        """When the clocks show a time. `ambiguous` is Polars' argument of that name."""
        if ambiguous is None or ambiguous.is_literal:
            word = "raise" if ambiguous is None else ambiguous.literal
            if word not in _AMBIGUOUS:
                raise Unsupported(f"ambiguous={word!r}")
            if self.is_utc:
                return wall
            choice = p.integer(_AMBIGUOUS.index(word))
        elif ambiguous.dtype != pl.String or self.is_utc:
            raise Unsupported(f"a column of {ambiguous.dtype} for `ambiguous` in the zone {self.zone}")
        else:
            known = [(p.eq(ambiguous.expr, p.text(word)), p.integer(code)) for code, word in enumerate(_AMBIGUOUS)]
            choice = p.case([*known, (p.not_null(ambiguous.expr), fail(Unsupported, "an unknown `ambiguous`", p.BIGINT))])
        return self.call("ticks_instant", wall, choice, p.TRUE if skipped_is_null else p.FALSE)

    def add(self, t: p.Expr, period: Period, times: p.Expr | None = None) -> p.Expr:
        """Adds a period, or a BIGINT multiple of it."""

        def multiple(count: int) -> p.Expr:
            return p.integer(count) if times is None or not count else p.call("*", times, p.integer(count))

        exact = period
        if not self.is_constant(period):
            t, exact = self.call("ticks_shift", t, *map(multiple, period[:3])), Period(nanos=period.nanos)
        if not -(2**63) <= (length := exact.ticks(self.per_second)) < 2**63:
            raise Unsupported("a duration this long")
        if times is not None and period.nanos % (tick := NANOS_PER_SECOND // self.per_second):
            rest = exact._replace(nanos=0).ticks(self.per_second)
            return p.call("+", t, p.call("+", multiple(rest), truncated(multiple(period.nanos), tick)))
        return p.call("wrapping_add", t, multiple(length)) if length else t

    def truncate(self, t: p.Expr, period: Period) -> p.Expr:
        """Takes the clocks back to a multiple of a period."""
        if min(period) < 0 or sum(part > 0 for part in period) != 1 or period.ticks(self.per_second) >= 2**63:
            raise Unsupported("a duration that is not positive, or that mixes months, weeks, days and shorter units")
        length = Period(days=period.days, nanos=period.nanos).ticks(self.per_second)
        return self.call("ticks_truncate", t, p.integer(period.months), p.integer(period.weeks), p.integer(length))
