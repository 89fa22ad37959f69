"""Finding, extracting and replacing in strings, by plain text or by a regular expression."""

from __future__ import annotations

import re

from ... import _plan as p
from .. import regex
from ..errors import Unsupported
from ..operands import text_of
from ..registry import Call, elementwise
from ..value import Value
from .casts import wrap
from .text import short_name, string_functions

_PLAIN = r"[^\\.+*?()|\[\]{}^$]"
_ANCHORED = re.compile(rf"(\^?)({_PLAIN}*)(\$?)")
_CHAIN = re.compile(rf"{_PLAIN}+(?:\.\*{_PLAIN}+)+")
_REFERENCE = re.compile(r"\$(?:\$|\{([^}]*)\}|([0-9A-Za-z_]+))")
_GROUPS_IN_REPLACEMENTS = 15


def pattern_of(value: Value) -> p.Expr:
    """A literal regular expression, in gqe's syntax."""
    text_of(value)
    return p.null(p.VARCHAR) if value.literal is None else p.text(regex.translate(value.literal).text)


def is_plain(pattern: Value, literal: bool) -> bool:
    """Whether to search for the text itself."""
    return literal or (isinstance(pattern.literal, str) and re.fullmatch(f"{_PLAIN}*", pattern.literal) is not None)


def is_forgiven(pattern: Value, strict: bool) -> bool:
    """Whether Polars gives nulls because a regular expression is not valid."""
    return not strict and isinstance(pattern.literal, str) and not regex.is_valid(pattern.literal)


@elementwise(*string_functions("StartsWith", "EndsWith"))
def _affix(call: Call) -> p.Expr:
    return p.call("starts_with" if short_name(call) == "StartsWith" else "ends_with", *map(text_of, call.args))


@elementwise("StringFunction.Contains")
def _contains(call: Call) -> p.Expr:
    s, pattern, (literal, strict) = text_of(call.args[0]), call.args[1], call.options
    if is_plain(pattern, literal):
        return p.call("contains", s, text_of(pattern))
    if is_forgiven(pattern, strict) or pattern.literal is None:
        return p.null(p.BOOLEAN)
    if found := _ANCHORED.fullmatch(pattern.literal):
        return p.call("=" if found[1] and found[3] else "starts_with" if found[1] else "ends_with", s, p.text(found[2]))
    matches = p.call("regexp_matches", s, pattern_of(pattern))
    if _CHAIN.fullmatch(pattern.literal) and not re.search("[%_]", pattern.literal):
        # LIKE is much the faster, and differs only in passing over the ends of lines.
        return p.when(
            p.call("like", s, p.text(f"%{pattern.literal.replace('.*', '%')}%")), matches, p.when(p.not_null(s), p.FALSE)
        )
    return matches


@elementwise("StringFunction.Find")
def _find(call: Call) -> p.Expr:
    s, pattern, (literal, strict) = text_of(call.args[0]), call.args[1], call.options
    in_bytes = call.version < (2, 2)
    if is_plain(pattern, literal):
        before = p.call("-", p.call("nullif", p.call("strpos", s, text_of(pattern)), p.integer(0)), p.integer(1))
        return wrap(p.call("strlen", p.call("left", s, before)) if in_bytes else before, call.dtype)
    if is_forgiven(pattern, strict):
        return p.null(call.type)
    offset = p.call("regexp_offset", s, pattern_of(pattern), _group(0))
    head = p.call("list_extract", p.call("regexp_pieces", s, pattern_of(pattern), p.text("all")), p.integer(1))
    return offset if in_bytes else p.when(p.not_null(offset), p.call("length", head))


@elementwise("StringFunction.CountMatches")
def _count(call: Call) -> p.Expr:
    s, pattern, (literal,) = text_of(call.args[0]), call.args[1], call.options
    if not literal:
        return p.call("regexp_count", s, pattern_of(pattern))
    needle = text_of(pattern)
    if pattern.is_literal and pattern.literal is not None:
        return p.call("regexp_count", s, p.text(regex.escape(pattern.literal)))
    removed = p.call("-", p.call("strlen", s), p.call("strlen", p.call("replace", s, needle, p.text(""))))
    everywhere = p.call("+", p.call("length", s), p.integer(1))
    return p.when(p.eq(needle, p.text("")), everywhere, p.call("floored_quotient", removed, p.call("strlen", needle)))


def _group(number: int) -> p.Expr:
    return p.literal(number, p.INTEGER)


@elementwise("StringFunction.Extract")
def _extract(call: Call) -> p.Expr:
    s, pattern, (group,) = text_of(call.args[0]), call.args[1], call.options
    translated = pattern_of(pattern)
    if pattern.literal is None or group > len(regex.translate(pattern.literal).groups):
        return p.null(p.VARCHAR)
    return p.call("regexp_group", s, translated, _group(group))


@elementwise("StringFunction.ExtractAll")
def _extract_all(call: Call) -> p.Expr:
    return p.call("regexp_pieces", text_of(call.args[0]), pattern_of(call.args[1]), p.text("matches"))


@elementwise("StringFunction.ExtractGroups")
def _extract_groups(call: Call) -> p.Expr:
    s, pattern = text_of(*call.args), regex.translate(call.options[1])
    groups = (p.call("regexp_group", s, p.text(pattern.text), _group(place + 1)) for place in range(len(pattern.groups)))
    return p.when(p.not_null(s), p.make_struct(*groups))


@elementwise("StringFunction.Replace")
def _replace(call: Call) -> p.Expr:
    (subject, pattern, replacement), (count, literal) = call.args, call.options
    s, new, old = text_of(subject), text_of(replacement), pattern.literal
    has_punctuation = isinstance(old, str) and re.search(r"[!-/:-@\[-`{-~]", old) is not None
    if not isinstance(old, str) or (count > 1 and (replacement.rows is not None or (has_punctuation and not literal))):
        raise Unsupported("a pattern that is null, or more than one replacement of a kind that Polars lacks")
    if count < 0 and replacement.rows is None and (not replacement.is_literal or replacement.literal is None):
        raise Unsupported("a replacement that may be null")
    if replacement.is_literal and replacement.literal is None:
        return s
    translated = regex.Pattern(regex.escape(old)) if literal or not has_punctuation else regex.translate(old)
    if replacement.is_literal:
        # Polars 1.44 takes the replacement of a pattern with no punctuation as it is too.
        as_it_is = literal or "$" not in replacement.literal or (not has_punctuation and call.version < (2, 0))
        if as_it_is and old and count < 0 and (literal or not has_punctuation):
            return p.call("replace", s, pattern.expr, new)
        new = p.text(replacement.literal.replace("$", "$$") if as_it_is else _numbered(replacement.literal, translated))
        count = 1 if count == 0 and has_punctuation and not literal else count
    elif literal:
        new = p.call("replace", new, p.text("$"), p.text("$$"))
    elif any(translated.groups) or len(translated.groups) > _GROUPS_IN_REPLACEMENTS:
        raise Unsupported("replacements from a column, for a pattern with named or very many groups")
    replaced = p.call("regexp_substitute", s, p.text(translated.text), new, p.integer(count))
    return replaced if replacement.is_literal else p.coalesce(replaced, s)


def _numbered(replacement: str, pattern: regex.Pattern) -> str:
    """Refers to each group by its number."""

    def change(reference: re.Match[str]) -> str:
        name = reference[1] if reference[1] is not None else reference[2]
        if name is None:
            return reference[0]
        number = (
            pattern.groups.index(name) + 1 if name in pattern.groups else int(name) if re.fullmatch(r"\+?[0-9]+", name) else None
        )
        if number is None or number > len(pattern.groups):
            return "${}"
        if number > _GROUPS_IN_REPLACEMENTS:
            raise Unsupported(f"a replacement with a group beyond the {_GROUPS_IN_REPLACEMENTS}th")
        return f"${{{number}}}"

    return _REFERENCE.sub(change, replacement)
