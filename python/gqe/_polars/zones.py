"""A time zone's rules, as the installed Polars has them.

Polars carries its own copy of the zone database, which may be older or newer than the machine's, and which stops changing the
clocks after 2099. So its rules are found by asking it, and go into the plan.
"""

from __future__ import annotations

import functools
import struct

import polars as pl

from .errors import Unsupported

# No zone's clocks changed before 1840, and none has changed them twice within a step, which is three days.
_FIRST, _LAST, _END = -4_102_444_800, 4_133_980_800, 4_200_000_000
_STEP, _PARTS = 8**6, 8
SPAN = struct.Struct("<qii8s")


def _states(seconds: pl.Series, zone: str) -> pl.DataFrame:
    instant = (pl.col("second") * 1000).cast(pl.Datetime("ms", zone)).dt
    base, saving = instant.base_utc_offset().dt.total_seconds(), instant.dst_offset().dt.total_seconds()
    return pl.DataFrame({"second": seconds}).with_columns(offset=base + saving, saving=saving, name=instant.to_string("%Z"))


def _before_changes(seconds: pl.Series, step: int, zone: str) -> pl.Series:
    """Those of some ascending seconds that have another a step later, by which the state has changed."""
    changed = pl.any_horizontal(pl.exclude("second") != pl.exclude("second").shift(-1))
    return _states(seconds, zone).filter(changed, pl.col("second").diff(-1) == -step)["second"]


@functools.cache
def spans(zone: str | None) -> bytes:
    """The rules in the form of gqe's `ticks_` functions."""
    if zone in (None, "UTC"):
        return b""
    step = _STEP
    found = _before_changes(pl.Series(range(_FIRST, _END, step)), step, zone)
    while step > 1:
        step //= _PARTS
        finer = sorted({start + part * step for start in found for part in range(_PARTS + 1)})
        found = _before_changes(pl.Series(finer, dtype=pl.Int64), step, zone)
    starts = [_FIRST, *(second + 1 for second in found)]
    if starts[-1] > _LAST:
        raise Unsupported(f"the time zone {zone}, whose clocks go on changing after 2100")
    rows = _states(pl.Series(starts), zone).iter_rows()
    return b"".join(SPAN.pack(start, offset, saving, name.encode()) for start, offset, saving, name in rows)
