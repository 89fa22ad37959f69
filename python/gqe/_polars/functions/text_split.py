"""Cutting strings into lists and structs."""

from __future__ import annotations

from ... import _plan as p
from .. import regex
from ..operands import text_of
from ..registry import Call, elementwise
from ..value import Value
from .text_search import is_forgiven, pattern_of

_TEXTS = p.list_of(p.VARCHAR)


def _characters(s: p.Expr) -> p.Expr:
    return p.when(p.eq(s, p.text("")), p.literal((), _TEXTS), p.call("string_split", s, p.text("")))


def _pieces(s: p.Expr, separator: Value, inclusive: bool) -> p.Expr:
    by = text_of(separator)
    if separator.is_literal and not separator.literal:
        return p.null(_TEXTS) if separator.literal is None else _characters(s)
    if separator.is_literal and inclusive:
        return p.call("regexp_pieces", s, p.text(regex.escape(separator.literal)), p.text("through"))
    pieces = p.call("string_split", s, by)
    if separator.is_literal:
        return pieces
    return p.case(
        [(p.eq(by, p.text("")), _characters(s)), (p.not_null(by), _with_separators(pieces, by) if inclusive else pieces)]
    )


def _with_separators(pieces: p.Expr, by: p.Expr) -> p.Expr:
    ended = p.map_elements(p.call("array_pop_back", pieces), p.VARCHAR, lambda piece, _: p.call("||", piece, by))
    last = p.call("list_last", pieces)
    return p.when(p.call("<>", last, p.text("")), p.call("list_append", ended, last), ended)


@elementwise("StringFunction.Split")
def _split(call: Call) -> p.Expr:
    return _pieces(text_of(call.args[0]), call.args[1], *call.options)


@elementwise("StringFunction.SplitRegex")
def _split_regex(call: Call) -> p.Expr:
    s, pattern, (inclusive, strict) = text_of(call.args[0]), call.args[1], call.options
    if is_forgiven(pattern, strict):
        return p.null(_TEXTS)
    if pattern.literal == "":
        return _characters(s)
    pieces = p.call("regexp_pieces", s, pattern_of(pattern), p.text("through" if inclusive else "between"))
    return p.when(p.eq(p.call("length", pieces), p.integer(0)), p.make_list(s), pieces) if inclusive else pieces


def _first(pieces: p.Expr, count: int) -> list[p.Expr]:
    return [p.call("list_extract", pieces, p.integer(place + 1)) for place in range(count)]


@elementwise("StringFunction.SplitExact")
def _split_exact(call: Call) -> p.Expr:
    cuts, inclusive = call.options
    return p.make_struct(*_first(_pieces(text_of(call.args[0]), call.args[1], inclusive), cuts + 1))


@elementwise("StringFunction.SplitN")
def _split_n(call: Call) -> p.Expr:
    (s, separator), (count,) = call.args, call.options
    pieces = _pieces(text_of(s), separator, inclusive=False)
    rest = p.call("list_string_agg", p.call("list_slice", pieces, p.integer(count), p.integer(-1)), separator.expr)
    return p.make_struct(*_first(pieces, count - 1), rest)
