"""Searching for many constant strings at once, as one regular expression."""

from __future__ import annotations

import string

from ... import _plan as p
from .. import regex
from ..errors import Unsupported
from ..operands import listed, text_of
from ..registry import Call, elementwise
from ..value import Value

_TO_LOWER = str.maketrans(string.ascii_uppercase, string.ascii_lowercase)


def _needles(value: Value, any_case: bool) -> list[str]:
    """In lower case, if their case is no matter."""
    needles = listed(value)
    if not all(isinstance(needle, str) for needle in needles):
        raise Unsupported("patterns that are not all strings")
    return [needle.translate(_TO_LOWER) for needle in needles] if any_case else needles


def _any_of(needles: list[str], any_case: bool) -> p.Expr:
    def spelled(c: str) -> str:
        return f"[{c}{c.upper()}]" if any_case and c in string.ascii_lowercase else regex.escape(c)

    return p.text("|".join("".join(map(spelled, needle)) for needle in needles) if needles else r"[^\x00-\x{10ffff}]")


def _searched(needles: list[str], any_case: bool, leftmost: bool) -> p.Expr:
    """Unless `leftmost`, Polars takes the match that ends first. That is the leftmost too, among those that can ever win."""
    if "" in needles:
        raise Unsupported("an empty pattern")
    if not leftmost:
        known, lengths = set(needles), {len(needle) for needle in needles}
        needles = [n for n in needles if not any(n[at : at + size] in known for size in lengths for at in range(len(n) - size))]
    return _any_of(needles, any_case)


@elementwise("StringFunction.ContainsAny")
def _contains_any(call: Call) -> p.Expr:
    (any_case,) = call.options
    return p.call("regexp_matches", text_of(call.args[0]), _any_of(_needles(call.args[1], any_case), any_case))


@elementwise("StringFunction.ReplaceMany")
def _replace_many(call: Call) -> p.Expr:
    (s, old, new), (any_case, leftmost) = call.args, call.options
    needles, replacements = _needles(old, any_case), _needles(new, any_case=False)
    pattern = _searched(needles, any_case, leftmost)
    if len(replacements) == 1:
        return p.call("regexp_substitute", text_of(s), pattern, p.text(replacements[0].replace("$", "$$")), p.integer(-1))
    if len(replacements) != len(needles):
        raise Unsupported("patterns and replacements that differ in number")
    keys, results = (p.literal(tuple(texts), p.list_of(p.VARCHAR)) for texts in (needles, replacements))

    def replaced(piece: p.Expr, place: p.Expr) -> p.Expr:
        key = _lowered(piece) if any_case else piece
        is_match = p.eq(p.call("mod", place, p.integer(2)), p.integer(0))
        return p.when(is_match, p.call("list_extract", results, p.call("list_position", keys, key)), piece)

    pieces = p.call("regexp_pieces", text_of(s), pattern, p.text("all"))
    return p.call("list_string_agg", p.map_elements(pieces, p.VARCHAR, replaced), p.text(""))


def _lowered(s: p.Expr) -> p.Expr:
    return p.call("translate", s, p.text(string.ascii_uppercase), p.text(string.ascii_lowercase))


@elementwise("StringFunction.ExtractMany", "StringFunction.FindMany")
def _each_match(call: Call) -> p.Expr:
    s, (any_case, overlapping, leftmost) = text_of(call.args[0]), call.options
    needles, offsets = _needles(call.args[1], any_case), call.name.endswith("FindMany")
    if overlapping and leftmost:
        raise Unsupported("matches that both overlap and are leftmost")
    measure = "strlen" if call.version < (2, 2) else "length"  # offsets are in bytes, or in characters
    if overlapping:
        return _overlapping(s, needles, any_case, measure if offsets else None)
    pattern = _searched(needles, any_case, leftmost)
    matches = p.call("regexp_pieces", s, pattern, p.text("matches"))
    if not offsets:
        return matches
    sizes = p.map_elements(p.call("regexp_pieces", s, pattern, p.text("all")), p.VARCHAR, lambda piece, _: p.call(measure, piece))

    def offset(_: p.Expr, place: p.Expr) -> p.Expr:
        before = p.call("-", p.call("*", place, p.integer(2)), p.integer(1))
        return p.call("list_sum", p.call("list_slice", sizes, p.integer(1), before))

    return p.map_elements(matches, p.VARCHAR, offset)


def _overlapping(s: p.Expr, needles: list[str], any_case: bool, measure: str | None) -> p.Expr:
    """Every match, by where it ends and then from the longest. With a function that measures text, their offsets."""
    if "" in needles or not needles:
        raise Unsupported("an empty pattern")

    def ending_at(end: p.Expr, _: p.Expr) -> p.Expr:
        head = p.call("left", s, end)
        searched, ordered = _lowered(head) if any_case else head, sorted(needles, key=len, reverse=True)
        found = p.make_list(*(p.call("ends_with", searched, p.text(needle)) for needle in ordered))
        if measure:
            results = [p.call("-", p.call(measure, head), p.call(measure, p.text(needle))) for needle in ordered]
        else:
            results = [p.call("right", head, p.integer(len(needle))) for needle in ordered]
        return p.call("list_where", p.make_list(*results), found)

    return p.call("flatten", p.map_elements(p.call("generate_series", p.integer(1), p.call("length", s)), p.BIGINT, ending_at))
