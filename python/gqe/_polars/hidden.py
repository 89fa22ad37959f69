"""What Polars' plan holds and its visitor does not show."""

from __future__ import annotations

import contextlib
import re
from collections.abc import Iterable
from functools import cached_property
from typing import Any

import polars as pl

from .dtypes import DType, parts
from .errors import Unsupported

# Serialising a query copies the frames in it. Above this many bytes of them, it is done only if nothing else will tell.
_CHEAP_BYTES = 1 << 20
_SHOWN_ELEMENTS = 3
_VALIDATIONS = {b"ManyToMany": "m:m", b"ManyToOne": "m:1", b"OneToMany": "1:m", b"OneToOne": "1:1"}
_COLUMN = b"\xa6Column(?:[\xa0-\xbf]|\xd9.|\xda..)"  # and then its name
_NANOSECONDS = re.compile(r"\d\d:\d\d:\d\d\.\d{9}|\dns\b")


def _in_nanoseconds(dtype: DType) -> bool:
    return dtype == pl.Time or getattr(dtype, "time_unit", None) == "ns" or any(map(_in_nanoseconds, parts(dtype)))


def _is_shown_whole(value: object) -> bool:
    if isinstance(value, dict):
        return all(map(_is_shown_whole, value.values()))
    return not isinstance(value, list) or len(value) <= _SHOWN_ELEMENTS and all(map(_is_shown_whole, value))


class Hidden:
    """Finds it in other forms of the query, each of which is made only if it is needed."""

    def __init__(self, query: pl.LazyFrame, optimizations: pl.QueryOptFlags) -> None:
        self._query = query
        self._optimizations = optimizations

    @cached_property
    def _text(self) -> str:
        return self._query._ldf.with_optimizations(self._optimizations._pyoptflags).describe_optimized_plan()

    @cached_property
    def is_small(self) -> bool:
        """Whether the frames are, as they would be serialised: before Polars drops the rows and columns that are not read."""
        traverser = self._query._ldf.with_optimizations(pl.QueryOptFlags.none()._pyoptflags).visit()
        size, seen, stack = 0, set(), [traverser.get_node()]
        while stack and size <= _CHEAP_BYTES:
            if (node := stack.pop()) in seen:
                continue
            seen.add(node)
            traverser.set_node(node)
            stack.extend(inputs := traverser.get_inputs())
            with contextlib.suppress(NotImplementedError, AttributeError):  # it is no frame in memory
                size += 0 if inputs else traverser.view_current_node().df.estimated_size()
        return size <= _CHEAP_BYTES

    @cached_property
    def _serialised(self) -> bytes:
        try:
            return self._query.serialize()
        except (pl.exceptions.PolarsError, pl.exceptions.PanicException) as cause:
            raise Unsupported(f"a query whose options cannot be read ({cause})") from None

    def _values(self, field: bytes, pattern: bytes) -> set[bytes]:
        """What a field is anywhere in the serialised query, which is MessagePack."""
        return set(re.findall(field + pattern, self._serialised, re.DOTALL))

    @cached_property
    def _joins(self) -> list[tuple[bytes, str]]:
        """The serialised keys and the `validate` of each join as it was written. It may be empty if none has one."""
        # The streaming engine hands a join that it must validate to the other engine.
        if not self.is_small and "in-memory-join" not in self._query._ldf.to_dot_streaming_phys(True):
            return []
        text = self._serialised
        found = re.finditer(b"validation.(%s)" % b"|".join(_VALIDATIONS), text, re.DOTALL)
        return [(text[text.rfind(b"input_left", 0, m.start()) : m.start()], _VALIDATIONS[m[1]]) for m in found]

    def validations(self, key_names: Iterable[str]) -> set[str]:
        """What the `validate` of a join on these columns may be. Only its keys tell it from the query's other joins."""
        named = re.compile(_COLUMN + b"(%s)" % b"|".join(re.escape(name.encode()) for name in key_names), re.DOTALL)
        alike = {how for keys, how in self._joins if named.search(keys)}
        unnamed = {how for keys, how in self._joins if not re.search(_COLUMN, keys, re.DOTALL) or b"Selector" in keys}
        return alike | unnamed if alike else {how for _, how in self._joins}

    @cached_property
    def out_of_bounds(self) -> type[Exception] | None:
        """The error for an index that `get` or `gather` does not find, unless it gives null."""
        found = self._values(b"null_on_oob", b"([\xc2\xc3])") if self.is_small else set()
        return pl.exceptions.OutOfBoundsError if found == {b"\xc2"} else None if found == {b"\xc3"} else Unsupported

    @cached_property
    def inserts_columns(self) -> bool:
        """Whether every scan has `missing_columns="insert"`."""
        return self.is_small and self._values(b"missing_columns_policy", b".(Insert|Raise)") == {b"Insert"}

    def nanoseconds(self, value: Any, dtype: DType) -> int:  # noqa: ANN401
        """What a literal has beyond the microseconds of the Python object that stands for it. The plan's text has them."""
        if value is None or isinstance(dtype, pl.Duration) or not _in_nanoseconds(dtype):
            return 0
        if dtype.is_nested():
            if _NANOSECONDS.search(self._text) or not _is_shown_whole(value):
                raise Unsupported("a nested literal that may have nanoseconds")
            return 0
        seconds = value.replace(microsecond=0, tzinfo=None).isoformat().replace("T", " ")
        fractions = (digits.ljust(9, "0") for digits in re.findall(seconds + r"(?:\.(\d+))?", self._text))
        found = {int(digits[6:]) for digits in fractions if int(digits[:6]) == value.microsecond}
        if len(found) != 1 and _NANOSECONDS.search(self._text):
            raise Unsupported("literals that differ only in their nanoseconds")
        return max(found, default=0)
