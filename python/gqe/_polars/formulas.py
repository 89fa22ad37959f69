"""SQL's arithmetic and comparisons, for formulas over DOUBLEs, counts and places."""

from __future__ import annotations

import functools

from .. import _plan as p

ZERO = p.integer(0)
ONE = p.integer(1)


def plus(a: p.Expr, b: p.Expr) -> p.Expr:
    return a if b == ZERO else p.call("+", a, b)


def minus(a: p.Expr, b: p.Expr) -> p.Expr:
    return a if b == ZERO else p.call("-", a, b)


def times(*factors: p.Expr) -> p.Expr:
    return functools.reduce(lambda a, b: p.call("*", a, b), factors)


def ratio(a: p.Expr, b: p.Expr) -> p.Expr:
    """A float, even of integers."""
    return p.call("/", a, b)


def above(a: p.Expr, b: p.Expr) -> p.Expr:
    return p.call(">", a, b)


def at_least(a: p.Expr, b: p.Expr) -> p.Expr:
    return p.call(">=", a, b)
