"""Dates, times and durations, against Polars."""

from __future__ import annotations

import random
from datetime import date, datetime, time, timedelta
from typing import Any

import polars as pl
import pytest

from agreement import agrees, falls_back
from awkward_values import all_agree, each_raises

pytestmark = pytest.mark.gqe_unchecked  # each query is compared here
c = pl.col
# 1970, a leap day, 1900, 2100, and changes of the clocks in London, New York and Lord Howe.
EDGES = [0, 951782400, -2208988795, 4118860800, 1711846800, 1729990800, 1710054000, 1730613600, 1712415600, 1728142200]
NEAR = [0, -1, 1800, -1800, 86400, -88200, 606600, -2677800]
ZONED: dict[str, Any] = {
    "london": ("us", "Europe/London"),
    "new_york": ("ns", "America/New_York"),
    "lord_howe": ("ms", "Australia/Lord_Howe"),
}


def moments() -> pl.DataFrame:
    r = random.Random(1)
    nanos = [(edge + near) * 10**9 + r.choice([0, 123456789, 5 * 10**8]) for edge in EDGES for near in NEAR]

    def drawn(*values: object) -> pl.Series:
        return pl.Series([r.choice([*values, None]) for _ in range(len(nanos) + 1)])

    instant = c.naive.dt
    return pl.DataFrame({"naive": pl.Series([*nanos, None]).cast(pl.Datetime("ns"))}).with_columns(
        **{name: instant.cast_time_unit(unit).dt.convert_time_zone(zone) for name, (unit, zone) in ZONED.items()},
        date=instant.date(),
        time=instant.time(),
        span=drawn(0, -1, 86400 * 10**9, -3661 * 10**9, 123456789012345, 5 * 10**6).cast(pl.Duration("ns")),
        n=drawn(1, 2, 12),
        x=drawn(-1.5, 0.25, 3.0),
        every=drawn("1mo", "2w", "3d", "5h", "1y"),
        by=drawn("-1mo2d", "2w1ns", "+3d4h", "1q", ""),
        ambiguous=drawn("earliest", "latest", "null"),
    )


MOMENTS = moments().lazy()
EACH_MOMENT = pytest.mark.parametrize("name", ["date", "naive", *ZONED])
DATE_FIELDS = "millennium century year is_leap_year iso_year quarter month days_in_month week day ordinal_day".split()
TIME_FIELDS = "time hour minute second millisecond microsecond nanosecond".split()


@EACH_MOMENT
def test_fields(name: str) -> None:
    fields = [*DATE_FIELDS, "weekday", "date", "epoch", "to_string", *(TIME_FIELDS if name != "date" else [])]
    fields += ["base_utc_offset", "dst_offset"] if name in ZONED else []
    all_agree(MOMENTS, [*(getattr(c(name).dt, field)() for field in fields)])


def test_fields_beyond_the_calendar_are_null() -> None:
    days = pl.Series([-96465292, -96465293, 95026236, 95026237, 2**31 - 1, -(2**31)]).cast(pl.Date)
    far = pl.DataFrame({"date": days, "ms": pl.Series([2**63 - 1, -(2**63), 10**15] * 2).cast(pl.Datetime("ms"))})
    all_agree(far.lazy(), [*(getattr(c(name).dt, field)() for name in far.columns for field in DATE_FIELDS), c.ms.dt.hour()])


@EACH_MOMENT
def test_moves(name: str) -> None:
    dt = c(name).dt
    periods: list[Any] = ["7us", "30m", "3d", "2w", "5mo", c.every]
    offsets: list[Any] = ["1d", "-1w", "1mo", "-1y2mo1w3d4h1ns", c.by]
    all_agree(MOMENTS, [*map(dt.truncate, periods), *map(dt.round, periods), *map(dt.offset_by, offsets)])
    all_agree(MOMENTS, [dt.month_start(), dt.month_end()])
    all_agree(MOMENTS, [dt.replace(year=2001, month=c.n, day=c.n, hour=12, microsecond=5), dt.combine(time(12, 1), "ms")])


def test_zones() -> None:
    replace = c.naive.dt.replace_time_zone
    all_agree(
        MOMENTS,
        [
            *(replace("Europe/London", ambiguous=how, non_existent="null") for how in ("earliest", "latest", "null")),
            c.london.dt.replace_time_zone(None),
            c.new_york.dt.replace_time_zone("Asia/Kathmandu"),
            c.london.dt.convert_time_zone("Europe/Amsterdam").dt.to_string("%T %Z %::z"),
        ],
    )


def test_each_row_resolves_its_own_ambiguity() -> None:
    agrees(
        MOMENTS.select(
            c.naive.dt.replace_time_zone("Europe/London", ambiguous=c.ambiguous.fill_null("null"), non_existent="null")
        )
    )


def test_parts() -> None:
    all_agree(
        MOMENTS,
        [
            pl.date(c.n + 1960, c.n, 28),
            pl.time(c.n, c.n, 59, c.n),
            pl.datetime(2020, c.n, c.n, c.n, time_unit="ns", time_zone="Europe/London"),
            pl.duration(weeks=c.n, hours=-c.n, nanoseconds=c.n * 777777, time_unit="ms"),
            pl.duration(days=c.x, microseconds=c.x * 1e4, minutes=2),
        ],
    )


def test_durations() -> None:
    units = "days hours minutes seconds milliseconds microseconds nanoseconds".split()
    spans = [c.span.dt, c.span.dt.cast_time_unit("ms").dt]
    totals = (getattr(span, f"total_{unit}")(fractional=part) for span in spans for unit in units for part in (False, True))
    all_agree(MOMENTS, [*totals, *(span.to_string(format_) for span in spans for format_ in ("iso", "polars"))])


def test_operators() -> None:
    sums = [c.date - c.naive, c.date - date(2000, 1, 1), c.date + c.span, c.span + c.date, c.london - c.span, c.time - time(12)]
    products = [c.span * c.n, c.x * c.span, c.span / c.n, c.span / c.x, c.span / timedelta(hours=1)]
    all_agree(MOMENTS, [*sums, *products, c.date < datetime(2000, 2, 29, 1), c.date > 5, c.span < 0.5])


def test_casts() -> None:
    to: list[Any] = [pl.Date, pl.Time, pl.Datetime("ms"), pl.Datetime("ns", "UTC"), pl.Int32, pl.Float64, pl.String]
    all_agree(
        MOMENTS,
        [
            *(c(name).cast(dtype, strict=False) for name in ("london", "x") for dtype in to),
            *(c(name).cast(pl.String) for name in ("date", "time")),
            *(c(name).cast(pl.Duration("ms")) for name in ("span", "time")),
            (c.n * 10**5).cast(pl.Date).cast(pl.Datetime("ns"), strict=False),
        ],
    )


def test_errors_have_polars_class() -> None:
    each_raises(
        MOMENTS,
        [
            c.naive.dt.replace_time_zone("Europe/London", non_existent="null"),
            c.naive.dt.replace_time_zone("Europe/London", ambiguous="earliest"),
            pl.date(2021, c.n, 30),
            pl.datetime(2021, 1, 1, c.n * 2),
            c.date.dt.offset_by(c.ambiguous),
            c.ambiguous.str.to_date("%F"),
            (-c.n).cast(pl.Time),
            c.date.dt.add_business_days(1),
        ],
    )


FORMATS = [
    "%F %T%.f", "%D %R", "%d %B %Y %I:%M %p", "%c", "%Y%m%d%H%M%S", "%Y-%j", "%G-W%V-%u", "%Y %U %w", "%Y %W %A", "%s",
    "%F %T.%6f", "%FT%T%.3f%:z", "%F %T %Z", "%-d/%-m/%-Y é %_H:%_M", "%Y-%m",
]  # fmt: skip


def test_writing_text() -> None:
    others = ["%+", "%C %g %q %k %l %P %% %f %:::z", "iso:strict"]
    all_agree(MOMENTS, [*(c.lord_howe.dt.to_string(format_) for format_ in [*FORMATS, *others]), c.time.dt.to_string()])


def test_reading_damaged_text() -> None:
    r = random.Random(2)

    def damaged(text: str | None) -> str | None:
        if text is None or r.random() < 0.3:
            return text
        at = r.randrange(len(text))
        return r.choice([text.upper(), text[:at], text[:at] + r.choice(" 0169-+:.éZ\u00a0") + text[at + r.randrange(2) :]])

    texts = pl.DataFrame({f: [damaged(text) for text in moments()["new_york"].dt.to_string(f)] for f in FORMATS})
    whole = [read(f, strict=False) for f in FORMATS for read in (c(f).str.to_date, c(f).str.to_datetime, c(f).str.to_time)]
    all_agree(texts.lazy(), [*whole, *(c(f).str.to_datetime(f, strict=False, exact=False) for f in FORMATS)])


def test_inferring_formats() -> None:
    text = c.london.dt.to_string
    all_agree(
        MOMENTS,
        [
            text("%d/%m/%Y").str.to_date(),
            text("%F %T%.f").str.to_datetime(time_unit="ns"),
            text("%FT%T%z").str.to_datetime(time_zone="Asia/Tokyo"),
            text("%R").str.to_time(),
        ],
    )


def test_business_days() -> None:
    holidays = [date(1970, 1, 1), date(1970, 1, 2), date(1970, 1, 3), date(2000, 2, 29), date(2024, 4, 1)]
    mask = [True, False, True, True, True, False, True]
    all_agree(
        MOMENTS,
        [
            pl.business_day_count("date", c.date.reverse(), week_mask=mask, holidays=holidays),
            c.new_york.dt.is_business_day(holidays=holidays),
            c.date.dt.add_business_days(c.n - 2, week_mask=mask, holidays=holidays, roll="forward"),
            c.naive.dt.add_business_days(-c.n, holidays=holidays, roll="backward"),
        ],
    )


def test_unknown_directive_falls_back() -> None:
    falls_back(MOMENTS.select(c.every.str.to_date("%C%y-%j")), "the directive %C")
