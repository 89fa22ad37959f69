"""Translates a regular expression from Rust's syntax, which is Polars', to RE2's, which is gqe's.

The two agree on how a pattern is built up and on which match is found. They differ in what classes hold: Rust's are Unicode's,
have set operations, and change with its version. So Polars is asked which characters a class matches, and they are listed.
"""

from __future__ import annotations

import array
import functools
import re
from typing import NamedTuple

import polars as pl

from .errors import Unsupported

_FLAGS = re.compile(r"\(\?([a-zA-Z]*)(?:-([a-zA-Z]*))?([:)])")
_NAMED_GROUP = re.compile(r"\(\?P?<([^>]*)>")
_REPEAT = re.compile(r"(?:[*+?]|\{\s*(\d+)\s*(,\s*\d*)?\s*\})(\??)")
_ESCAPE = re.compile(r"\\(?:[pPxuU]\{[^}]*\}|[pP].|x..|u....|U........|.)", re.DOTALL)
_CLASS_OPENING = re.compile(r"\[\^?\]?")
_POSIX_CLASS = re.compile(r"\[:\^?[a-z]+:\]")
# Characters and ranges in ASCII, which mean the same in both.
_PLAIN_CLASS = re.compile(r"\[\^?-?(?:\w-\w|[\w !-%'-,./:-@`{|}]|\\[-.\\\]\[+*?()|^$/nt])+-?\]", re.ASCII)
_CONTROLS = {"a": "\a", "f": "\f", "t": "\t", "n": "\n", "r": "\r", "v": "\v"}
_MOST_REPEATS = 1000
_SURROGATES = range(0xD800, 0xE000)


class Pattern(NamedTuple):
    text: str
    groups: tuple[str | None, ...] = ()  # the name of each


def is_valid(pattern: str) -> bool:
    """Whether Polars accepts it."""
    return pl.Series([""]).str.contains(pattern, strict=False).null_count() == 0


def escape(text: str) -> str:
    """The pattern, in either syntax, that matches just this text."""
    return "".join(c if c.isalnum() else _code(c) for c in text)


def _code(character: str) -> str:
    return f"\\x{{{ord(character):x}}}"


@functools.cache
def _all_characters() -> pl.Series:
    codes = array.array("I", range(_SURROGATES.start))
    codes.extend(range(_SURROGATES.stop, 0x110000))
    return pl.Series([codes.tobytes().decode("utf-32")])


@functools.lru_cache(maxsize=256)
def characters(atom: str) -> str:
    """An RE2 class of the characters that a pattern of one character matches in Polars."""
    runs = _all_characters().str.extract_all(f"(?:{atom})+").item()
    ranges = "".join(_code(run[0]) + (f"-{_code(run[-1])}" if len(run) > 1 else "") for run in runs)
    return f"[{ranges}]" if ranges else r"[^\x00-\x{10ffff}]"


@functools.lru_cache(maxsize=256)
def translate(pattern: str) -> Pattern:
    if not is_valid(pattern):
        raise Unsupported(f"the pattern {pattern!r}, which is not valid")
    reader = _Reader(pattern)
    text = reader.alternatives(frozenset("u"))
    if len(reader.boundaries) > 1:
        raise Unsupported("a pattern with word boundaries of both Unicode and ASCII")
    if True in reader.boundaries:
        text += "(?P<word_characters>" + characters(r"\w") + "){0}"
    return Pattern(text, tuple(reader.groups))


class _Reader:
    """Reads a valid pattern. What it writes has no flags that reach beyond one atom."""

    def __init__(self, pattern: str) -> None:
        self._pattern = pattern
        self._at = 0
        self.groups: list[str | None] = []
        self.boundaries: set[bool] = set()  # whether each \b is Unicode's

    def _take(self, syntax: re.Pattern[str]) -> re.Match[str] | None:
        if found := syntax.match(self._pattern, self._at):
            self._at = found.end()
        return found

    def _peek(self, flags: frozenset[str]) -> str:
        if "x" in flags:
            self._take(re.compile(r"(?:\s|#.*)*"))
        return self._pattern[self._at : self._at + 1]

    def alternatives(self, flags: frozenset[str]) -> str:
        """Reads up to the end of the group."""
        parts: list[str] = []
        while (first := self._peek(flags)) not in ("", ")"):
            if repeat := self._take(_REPEAT):
                parts[-1] = f"(?:{parts[-1]}){_repetition(repeat, flags)}"
            elif change := self._take(_FLAGS):
                changed = (flags | set(change[1])) - set(change[2] or "")
                if change[3] == ")":
                    flags = changed
                else:
                    parts.append(self._group("(?:", changed))
            elif first == "(":
                named = self._take(_NAMED_GROUP)
                self._at += not named
                self.groups.append(named[1] if named else None)
                parts.append(self._group("(", flags))
            else:
                parts.append(self._atom(flags))
        return "".join(parts)

    def _group(self, opening: str, flags: frozenset[str]) -> str:
        inside = self.alternatives(flags)
        self._at += 1
        return f"{opening}{inside})"

    def _atom(self, flags: frozenset[str]) -> str:
        if self._pattern[self._at] == "[":
            return _class(self._bracketed(flags), flags)
        if escaped := self._take(_ESCAPE):
            return self._escaped(escaped[0], flags)
        c = self._pattern[self._at]
        self._at += 1
        if c == "{" or (c in "^$" and {"m", "R"} <= flags):
            raise Unsupported(f"the {c} of the pattern {self._pattern!r}")
        if c in "^$":
            return f"(?m:{c})" if "m" in flags else c
        if c == ".":
            return "(?s:.)" if "s" in flags else r"[^\r\n]" if "R" in flags else "."
        return c if c == "|" else _literal(c, flags)

    def _escaped(self, escaped: str, flags: frozenset[str]) -> str:
        c = escaped[1]
        if c in "<>" or (c == "b" and re.match(r"\{\s*[a-z]", self._pattern[self._at :])):
            raise Unsupported("a pattern that tells the start of a word from its end")
        if c in "bB":
            self.boundaries.add("u" in flags)
        if c in "AzbB":
            return escaped
        if c in "dDsSwWpP":
            return _class(escaped, flags)
        return _literal(chr(int(escaped[2:].strip("{}"), 16)) if c in "xuU" else _CONTROLS.get(c, c), flags)

    def _bracketed(self, flags: frozenset[str]) -> str:
        start = self._at
        self._take(_CLASS_OPENING)
        while (c := self._peek(flags)) != "]":
            if not c:
                raise Unsupported(f"a class of the pattern {self._pattern!r}")
            if c == "[" and not self._take(_POSIX_CLASS):
                self._bracketed(flags)
            elif c != "[" and not self._take(_ESCAPE):
                self._at += 1
        self._at += 1
        return self._pattern[start : self._at]


def _repetition(found: re.Match[str], flags: frozenset[str]) -> str:
    count = "".join(found[0].removesuffix(found[3]).split())
    if any(int(n) > _MOST_REPEATS for n in re.findall(r"\d+", count)):
        raise Unsupported(f"a pattern that repeats something over {_MOST_REPEATS} times")
    return re.sub(r"\d+", lambda n: str(int(n[0])), count) + "?" * (bool(found[3]) != ("U" in flags))


def _class(atom: str, flags: frozenset[str]) -> str:
    if _PLAIN_CLASS.fullmatch(atom) and not flags & {"i", "x"} and "--" not in atom:
        return atom
    return characters(f"(?{''.join(sorted(flags & {'i', 'x'}))}{'u' if 'u' in flags else '-u'}:{atom})")


def _literal(c: str, flags: frozenset[str]) -> str:
    if "i" not in flags or (c.isascii() and not c.isalpha()):
        return escape(c)
    return f"(?i:{c})" if c.isascii() and "u" in flags else _class(_code(c), flags)
