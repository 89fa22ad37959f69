"""Functions of strings that search for nothing: lengths, parts, padding, case, numbers and joining."""

from __future__ import annotations

import polars as pl

from ... import _plan as p
from .. import regex
from ..errors import Unsupported, fail
from ..operands import in_halves, text_of, wrong_dtype
from ..registry import Call, elementwise
from ..value import Value, constant
from .casts import cast, wrap

# Unicode's White_Space.
_SPACES = "\t\n\v\f\r \x85\xa0\u1680\u2028\u2029\u202f\u205f\u3000" + "".join(map(chr, range(0x2000, 0x200B)))
LONGEST = 2**40  # No string is, and sums of a few such lengths fit a BIGINT.
_TRIMS = {"StripChars": "trim", "StripCharsStart": "ltrim", "StripCharsEnd": "rtrim"}
# In RE2's syntax: what came after gqe's version of Unicode, but for emoji.
_UNKNOWN_TO_GQE = r"[^\P{Cn}\x{1f000}-\x{1faff}]"


def string_functions(*names: str) -> list[str]:
    return [f"StringFunction.{name}" for name in names]


def short_name(call: Call) -> str:
    return call.name.removeprefix("StringFunction.")


@elementwise(*string_functions("LenChars", "LenBytes"))
def _length(call: Call) -> p.Expr:
    return wrap(p.call("length" if short_name(call) == "LenChars" else "strlen", text_of(*call.args)), call.dtype)


def count_of(value: Value, dtype: pl.DataType, strict: bool = True) -> Value:
    """A number of characters or bytes, as a BIGINT that is no larger than it need be."""
    value = cast(value, dtype, strict)
    if value.is_literal:
        limited = None if value.literal is None else max(-LONGEST, min(value.literal, LONGEST))
        return constant(limited, pl.Int64())
    least = p.integer(0 if dtype.is_unsigned_integer() else -LONGEST)
    return Value(p.cast(p.call("clamp", value.expr, least, p.integer(LONGEST)), p.BIGINT), pl.Int64())


@elementwise("StringFunction.Slice")
def _slice(call: Call) -> p.Expr:
    s, offset, length = call.args
    return sliced(text_of(s), offset, length)


def sliced(s: p.Expr, offset: Value, length: Value) -> p.Expr:
    offset, length = count_of(offset, pl.Int64(), strict=False), count_of(length, pl.UInt64())
    if offset.is_literal and offset.literal is not None:
        start = p.integer(offset.literal + (offset.literal >= 0))
    else:
        start = p.call("+", offset.expr, p.cast(p.call(">=", offset.expr, p.integer(0)), p.BIGINT))
    if length.is_literal and length.literal is not None:
        return p.call("substring", s, start, length.expr)
    return p.call("substring", s, start, p.coalesce(length.expr, p.integer(2 * LONGEST)))


@elementwise(*string_functions("Head", "Tail"))
def _end(call: Call) -> p.Expr:
    s, count = call.args
    return p.call("left" if short_name(call) == "Head" else "right", text_of(s), count_of(count, pl.Int64()).expr)


@elementwise(*string_functions(*_TRIMS))
def _strip(call: Call) -> p.Expr:
    s, characters = call.args
    given = [] if isinstance(characters.dtype, pl.Null) else [text_of(characters)]
    return p.call(_TRIMS[short_name(call)], text_of(s), p.coalesce(*given, p.text(_SPACES)))


@elementwise(*string_functions("StripPrefix", "StripSuffix"))
def _strip_affix(call: Call) -> p.Expr:
    s, affix = map(text_of, call.args)
    at_start = short_name(call) == "StripPrefix"
    found = p.cast(p.call("starts_with" if at_start else "ends_with", s, affix), p.BIGINT)
    dropped = p.call("*", found, p.call("length", affix))
    if at_start:
        return p.call("substring", s, p.call("+", dropped, p.integer(1)))
    return p.call("left", s, p.call("-", p.call("length", s), dropped))


def _filling(s: p.Expr, width: Value, fill: str, measure: str = "length") -> p.Expr:
    return p.call("repeat", p.text(fill), p.call("-", count_of(width, pl.UInt64()).expr, p.call(measure, s)))


@elementwise(*string_functions("PadStart", "PadEnd"))
def _pad(call: Call) -> p.Expr:
    s = text_of(call.args[0])
    filling = _filling(s, call.args[1], *call.options)
    return p.call("||", filling, s) if short_name(call) == "PadStart" else p.call("||", s, filling)


@elementwise("StringFunction.ZFill")
def _zfill(call: Call) -> p.Expr:
    s = text_of(call.args[0])
    zeros = _filling(s, call.args[1], "0", "length" if call.version >= (2, 0) else "strlen")
    sign = p.call("left", s, p.integer(1))
    signed = p.call("||", p.call("||", sign, zeros), p.call("substring", s, p.integer(2)))
    return p.when(p.in_list(sign, map(p.text, "+-")), signed, p.call("||", zeros, s))


def _recased(s: p.Expr, first: str, rest: str) -> p.Expr:
    return p.call("recase", s, p.text(first), p.text(rest))


@elementwise(*string_functions("Lowercase", "Uppercase"))
def _case(call: Call) -> p.Expr:
    case = short_name(call).removesuffix("case").lower()
    return _recased(text_of(*call.args), case, case)


@elementwise("StringFunction.Titlecase")
def _title(call: Call) -> p.Expr:
    s = text_of(*call.args)
    return _recased(s, "title", "lower") if call.version >= (2, 0) else _recased(_recased(s, "lower", "lower"), "upper", "lower")


@elementwise("StringFunction.Normalize")
def _normalize(call: Call) -> p.Expr:
    s = text_of(*call.args)
    return _unless_it_has(s, _UNKNOWN_TO_GQE, p.call("normal_form", s, p.text(*call.options)))


def _unless_it_has(s: p.Expr, pattern: str, result: p.Expr) -> p.Expr:
    differs = fail(Unsupported, "characters whose rules gqe does not know", p.VARCHAR)
    return p.when(p.call("regexp_matches", s, p.text(pattern)), differs, result)


@elementwise("StringFunction.Reverse")
def _reverse(call: Call) -> p.Expr:
    """gqe's graphemes are simpler than Unicode's, so text in which they could differ is left to Polars."""
    s = text_of(*call.args)
    # Marks of Latin, Greek and Cyrillic follow a letter in both. Joiners, jamo and the marks of other scripts have further rules.
    simple = r"[\p{gcb=Control}\p{gcb=LF}\p{gcb=CR}][\x{300}-\x{36f}]|\r\n"
    hard = (
        r"[\p{gcb=Extend}\p{gcb=SpacingMark}\p{gcb=Prepend}\p{gcb=ZWJ}\p{gcb=L}\p{gcb=V}\p{gcb=T}\p{Mc}\p{Cn}--\x{300}-\x{36f}]"
    )
    return _unless_it_has(s, regex.translate(f"{simple}|{hard}").text, p.call("reverse", s))


@elementwise("StringFunction.EscapeRegex")
def _escape_regex(call: Call) -> p.Expr:
    return p.call("regexp_substitute", text_of(*call.args), p.text(r"[\\.+*?()|\[\]{}^$#&~-]"), p.text(r"\$0"), p.integer(-1))


@elementwise("StringFunction.ToInteger")
def _to_integer(call: Call) -> p.Expr:
    s, radix, (strict,) = text_of(call.args[0]), cast(call.args[1], pl.UInt32(), strict=True), call.options
    if not call.dtype.is_integer():
        raise wrong_dtype(*call.args)
    result = p.call("from_base", s, p.cast(radix.expr, p.BIGINT), p.null(call.type))
    checks = (
        []
        if radix.is_literal and radix.literal in range(2, 37)
        else [(_is_no_radix(radix.expr), "`to_integer` called with invalid base")]
    )
    if strict:
        checks.append((p.not_null(radix.expr), "strict integer parsing failed"))
    failures = [(p.and_(p.not_null(s), fails), call.fail(pl.exceptions.ComputeError, message)) for fails, message in checks]
    return p.coalesce(result, p.case(failures)) if failures else result


def _is_no_radix(radix: p.Expr) -> p.Expr:
    return p.or_(p.call("<", radix, p.integer(2)), p.call(">", radix, p.integer(36)))


@elementwise("StringFunction.ToDecimal")
def _to_decimal(call: Call) -> p.Expr:
    return p.call("plain_cast", text_of(*call.args), p.null(call.type))


def _interleaved(between: list[str], values: list[Value]) -> p.Expr:
    """`between` has the text before each value, and then that after the last."""
    pieces = [
        piece for before, value in zip(between, values, strict=False) for piece in (p.text(before), cast(value, pl.String()).expr)
    ]
    needed = [piece for piece in (*pieces, p.text(between[-1])) if piece != p.text("")]
    return in_halves(needed or [p.text("")], lambda a, b: p.call("||", a, b))


@elementwise("StringFunction.ConcatHorizontal")
def _concat(call: Call) -> p.Expr:
    separator, ignore_nulls = call.options
    if ignore_nulls:
        return p.call("concat_ws", p.text(separator), *(cast(value, pl.String()).expr for value in call.args))
    return _interleaved(["", *[separator] * (len(call.args) - 1), ""], call.args)


@elementwise("StringFunction.Format")
def _format(call: Call) -> p.Expr:
    template, offsets = call.options[0].encode(), list(call.options[1])
    return _interleaved(
        [template[start:end].decode() for start, end in zip([0, *offsets], [*offsets, None], strict=True)], call.args
    )
