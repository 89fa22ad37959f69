"""Expressions of one row."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from .types import BIGINT, BOOLEAN, VARCHAR, Type


class Expr:
    """A node of an expression. Two are equal if they are built alike.

    `deferred` says that it holds a window or a lookup, and `measured` that it holds an aggregate.
    `size` counts its nodes as a tree.
    """

    __slots__ = ("_hash", "args", "deferred", "head", "kind", "measured", "size")

    def __init__(self, kind: str, head: Any = None, args: tuple[Expr, ...] = ()) -> None:  # noqa: ANN401
        self.kind = kind
        self.head = head
        self.args = args
        self.deferred: bool = kind == "deferred"
        self.measured: bool = kind == "measure"
        self.size = 1
        self._hash: int | None = None
        for arg in args:
            self.size += arg.size
            self.deferred |= arg.deferred
            self.measured |= arg.measured

    def __hash__(self) -> int:
        if self._hash is None:
            self._hash = hash((self.kind, self.head, self.args))
        return self._hash

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Expr) or hash(self) != hash(other):
            return False
        return (self.kind, self.head, self.args) == (other.kind, other.head, other.args)

    def __repr__(self) -> str:
        return f"{self.kind}({', '.join(map(repr, (self.head, *self.args)))})"


class Column(Expr):
    """A column that one relation defines. It equals only itself."""

    __slots__ = ()

    def __init__(self) -> None:
        super().__init__("column", object())


class SortKey(NamedTuple):
    expr: Expr
    descending: bool = False
    nulls_first: bool = False

    def reversed(self) -> SortKey:
        return SortKey(self.expr, not self.descending, not self.nulls_first)


def literal(value: object, type_: Type) -> Expr:
    """A constant, given as gqe holds it.

    That is None for NULL; a DECIMAL's unscaled integer; days or microseconds since 1970; (months, days, microseconds) for an
    INTERVAL; and a tuple of such values for a list or a struct.
    """
    return Expr("literal", (value, type_))


def null(type_: Type) -> Expr:
    return literal(None, type_)


def integer(value: int) -> Expr:
    """A BIGINT. As in SQL, it takes any integer type that it meets and fits."""
    return literal(value, BIGINT)


def text(value: str) -> Expr:
    return literal(value, VARCHAR)


TRUE = literal(True, BOOLEAN)
FALSE = literal(False, BOOLEAN)


def call(name: str, *args: Expr, returns: Type | None = None) -> Expr:
    """A function or operator by its name in substrait/extension/gqe.yaml, such as "+", "<=" or "substring"."""
    return Expr("call", (name, returns), args)


def cast(value: Expr, to: Type, *, or_null: bool = False) -> Expr:
    """SQL's CAST, or with `or_null` its TRY_CAST."""
    if value.kind == "cast" and value.head[0] == to or value.kind == "literal" and value.head[1] == to:
        return value
    return Expr("cast", (to, or_null), (value,))


def retype(value: Expr, to: Type) -> Expr:
    """The integer that holds an integer, decimal, date or time, taken as another of those. One that does not fit fails."""
    return call("retype", value, returns=to)


def fail(message: str, type_: Type) -> Expr:
    """Fails the query if a row reaches it."""
    return call("fail", text(message), returns=type_)


def case(branches: Iterable[tuple[Expr, Expr]], otherwise: Expr | None = None) -> Expr:
    """The result beside the first true condition; else `otherwise` or NULL. Only that result is computed."""
    args = tuple(part for branch in branches for part in branch)
    if not args and otherwise is not None:
        return otherwise
    return Expr("case", None, args if otherwise is None else (*args, otherwise))


def when(condition: Expr, then: Expr, otherwise: Expr | None = None) -> Expr:
    return case([(condition, then)], otherwise)


def _connect(name: str, neutral: Expr, terms: tuple[Expr, ...]) -> Expr:
    terms = tuple(term for term in terms if term is not neutral)
    return call(name, *terms) if len(terms) > 1 else terms[0] if terms else neutral


def and_(*terms: Expr) -> Expr:
    return _connect("and", TRUE, terms)


def or_(*terms: Expr) -> Expr:
    return _connect("or", FALSE, terms)


def not_(value: Expr) -> Expr:
    return call("not", value)


def is_null(value: Expr) -> Expr:
    return call("is null", value)


def not_null(value: Expr) -> Expr:
    return not_(is_null(value))


def eq(a: Expr, b: Expr) -> Expr:
    return call("=", a, b)


def same(a: Expr, b: Expr) -> Expr:
    """Equality under which NULL equals NULL."""
    return call("is not distinct from", a, b)


def coalesce(*values: Expr) -> Expr:
    return call("coalesce", *values)


def in_list(value: Expr, options: Iterable[Expr]) -> Expr:
    """SQL's IN. It is false, even for NULL, if there are no options."""
    return Expr("in", None, (value, *options))


def make_list(*elements: Expr) -> Expr:
    """A list of at least one element. The empty one is `literal((), list_of(t))`."""
    return call("list_value", *elements)


def make_struct(*members: Expr) -> Expr:
    return Expr("struct", None, members)


def member(struct: Expr, place: int) -> Expr:
    """A struct's member, counted from 0."""
    return struct.args[place] if struct.kind == "struct" else Expr("member", place, (struct,))


def map_elements(values: Expr, element: Type, body: Callable[[Expr, Expr], Expr]) -> Expr:
    """The list of `body(element, place)`, with places from 1. The body may read columns and the parameters of enclosing ones."""
    scope = object()
    result = body(Expr("parameter", (scope, 0)), Expr("parameter", (scope, 1)))
    return call("map_elements", values, Expr("lambda", (scope, element), (result,)))
