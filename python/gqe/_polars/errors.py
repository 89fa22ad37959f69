"""What gqe cannot run, and the errors that Polars raises while a query runs."""

from __future__ import annotations

import re

import polars as pl

from .. import _plan as p

_MARK = re.compile(r"polars\.(\w+): (.*)", re.DOTALL)
# gqe's errors end with advice for SQL, and a place in the plan. Neither means anything to one who wrote a LazyFrame.
_ADVICE = re.compile(r'(; [^;"]*)?( \(at relations\S*\))?$')
_NO_INSTANT = re.compile(r"a datetime is (non-existent|ambiguous) in its time zone")


class Unsupported(Exception):  # noqa: N818
    """gqe is not known to give exactly what Polars gives, so Polars must run the query. The message names the cause."""


def fail(kind: type[Exception], message: str, type_: p.Type) -> p.Expr:
    """Makes the query raise `kind` if a row reaches this expression, so it belongs in a branch of `when`.

    `kind` is a class of `polars.exceptions`. It may also be Unsupported, for rare values on which gqe would differ: Polars then
    runs the query. So it does after any error of gqe's own, such as an overflow.
    """
    return p.fail(f"polars.{kind.__name__}: {message}", type_)


def can_raise(plan: bytes) -> bool:
    """Whether a written plan has a `fail`."""
    return b'"polars.' in plan


def exception(message: str) -> Exception:
    """What to raise for an error of gqe's."""
    found = _MARK.search(message)
    if found is None:
        return pl.exceptions.ComputeError(message) if _NO_INSTANT.search(message) else Unsupported(_ADVICE.sub("", message))
    kind: type[Exception] = getattr(pl.exceptions, found[1], Unsupported)
    return kind(found[2])
