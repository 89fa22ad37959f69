"""The str namespace, but for dates and times; and the bin and cat namespaces."""

from __future__ import annotations

import polars as pl
import pytest

import gqe
from agreement import engine, falls_back
from awkward_values import GRADES, all_agree, column, crossed, each_raises

pytestmark = [pytest.mark.gqe_unchecked, pytest.mark.filterwarnings("ignore::DeprecationWarning")]
a, b, n, u = pl.col("a"), pl.col("b"), pl.col("n"), pl.col("u")
s = a.str

TEXTS = [
    *("", "a", "aa", "ab ab", "  pad\t\n", "\u2003é\x1f ", "éab", "ΟΔΥΣΣΕΥΣ Σ aΣ'b", "straße ǆ ﬁx ŉ İı", "it's o'neil-x_y 3rd"),
    *(
        "-12",
        "+5",
        "ff",
        "a,b,,c,",
        "a\nb",
        "a x b",
        "٣4 語é",
        "a.b*c$",
        "e\u0301x",
        "YWJj",
        "YR==",
        "abcABCabc",
        "\u212a ſ",
        "a\0b",
        None,
    ),
]
OPERANDS = {"b": ["a", "", ",", "é", "$0-$1${1}$$", None], "n": [0, 1, -1, -3, 50, None], "u": [0, 1, 2, 6, 12, None]}
DATA = crossed(pl.LazyFrame({"a": TEXTS}), pl.LazyFrame(OPERANDS))
PATTERNS = [
    *("a", "", "a*", r"\d", r"^\w+$", r"\b\w", r"\B", r"(\w)(x)?", r"(?i)É|k|S", r"(?i)[a-c]+", "[^a-z]", "(?m)^.|$", "(?s)a.b"),
    *(r"\p{Greek}+?", r"[\w&&[^a]]{2,}", r"(?x) a \s  b # c", "(?U)(a+)", r"(?-u:\w)+", "[[:upper:]]", r"\x61\u{62}", "[]a]"),
    *("a{1, 2}", "(a*)*", "a(?i)b|c", "^a", "b$", "^aa$", "a.*b"),
]


def test_parts_and_padding() -> None:
    slices = [s.slice(offset, length) for offset in (0, 2, -2, -20, n) for length in (1, 19, None, u)]
    ends = [end(count) for end in (s.head, s.tail) for count in (2, -2, n)]
    padded = [s.pad_start(u, "é"), s.pad_end(5), s.zfill(u), s.zfill(5)]
    all_agree(DATA, [s.len_chars(), s.len_bytes(), *slices, *ends, *padded, s.strip_chars(), s.reverse(), s.escape_regex()])


def test_case_and_normal_forms() -> None:
    all_agree(DATA, [s.to_lowercase(), s.to_uppercase(), s.to_titlecase(), s.normalize("NFC"), s.normalize("NFKD")])
    letters = pl.LazyFrame({"a": ["".join(map(chr, range(start, start + 256))) for start in range(0, 0xD800, 256)]})
    all_agree(letters, [s.to_uppercase(), s.replace("Σ", "").str.to_lowercase()])


@pytest.mark.parametrize("operand", ["a", "", ",", b, pl.lit(None, pl.String)], ids=["a", "empty", "comma", "column", "null"])
def test_plain_searches_and_splits(operand: str) -> None:
    methods = [s.strip_chars, s.strip_chars_start, s.strip_chars_end, s.strip_prefix, s.strip_suffix, s.starts_with, s.ends_with]
    searches = [search(operand, literal=True) for search in (s.contains, s.find, s.count_matches)]
    splits = [s.split(operand), s.split(operand, inclusive=True), s.split_exact(operand, 1, inclusive=True), s.splitn(operand, 3)]
    all_agree(DATA, [*(method(operand) for method in methods), *searches, *splits])


@pytest.mark.parametrize("pattern", PATTERNS)
def test_regular_expressions(pattern: str) -> None:
    found = [s.contains(pattern), s.find(pattern), s.count_matches(pattern), s.extract(pattern), s.extract_all(pattern)]
    replaced = [
        s.replace(pattern, "<$0|${1}|$y|$$|$1a\\1$>"),
        s.replace_all(pattern, b),
        s.replace(pattern, "$0", literal=True, n=2),
    ]
    all_agree(DATA, [*found, *replaced, s.split(pattern, literal=False), s.split(pattern, literal=False, inclusive=True)])


def test_groups_and_bad_patterns() -> None:
    named = "(?P<x>a)(?<y>b)?"
    all_agree(
        DATA, [s.extract_groups(named), s.replace_all(named, "$y${x}$3"), s.extract(named, 3), s.contains("(", strict=False)]
    )
    for e, reason in [(s.contains("("), "not valid"), (s.contains(r"\<a"), "start of a word"), (s.contains(b), "not a literal")]:
        falls_back(DATA.select(e), reason)


@pytest.mark.parametrize("needles", [["abc", "b", "ab"], ["ab", "abc", "bc", "A", "é"]], ids=str)
def test_many_patterns(needles: list[str]) -> None:
    numbers, exprs = [f"${i}" for i in range(len(needles))], []
    for any_case, leftmost in [(False, False), (True, False), (False, True)]:
        options = {"ascii_case_insensitive": any_case, "leftmost": leftmost}
        exprs += [
            s.replace_many(needles, numbers, **options),
            s.extract_many(needles, **options),
            s.find_many(needles, **options),
        ]
    overlapping = [s.extract_many(needles, overlapping=True), s.find_many(needles, overlapping=True)]
    all_agree(
        DATA,
        [
            *exprs,
            *overlapping,
            s.contains_any(needles),
            s.contains_any(pl.lit([], pl.List(pl.String))),
            s.replace_many(needles, ["$0"]),
        ],
    )


def test_joining_numbers_and_encodings() -> None:
    joined = [
        a + b,
        pl.format("{}é{}", b, n / 2),
        *(pl.concat_str(a, b, n, separator="-", ignore_nulls=x) for x in (False, True)),
    ]
    numbers = [s.to_integer(strict=False), s.to_integer(base=u + 16, dtype=pl.UInt8, strict=False), s.to_decimal(scale=1)]
    encoded = [e for form in ("hex", "base64") for e in (s.encode(form), s.decode(form, strict=False))]
    all_agree(DATA, [*joined, *numbers, *encoded])
    each_raises(DATA, [s.to_integer(), s.to_integer(base=u, strict=False), s.decode("hex"), s.decode("base64")])


def test_json() -> None:
    texts = ['{"a": 1, "b": ["x\\n", null], "c": {"d": true, "e": -2.5e1}}', '{"c": null, "b": [], "other": {}}', "null", None]
    dtype = pl.Struct({"a": pl.Int8, "b": pl.List(pl.String), "c": pl.Struct({"d": pl.Boolean, "e": pl.Float64})})
    all_agree(pl.LazyFrame({"a": texts}), [s.json_decode(dtype)])
    paths = ["$.a", "$.b[0]", "$.b[1]", "$['c'].d", "$.a.b", "$[0]"]
    all_agree(pl.LazyFrame({"a": [*texts, "", '{"a": 1,}', '{"a": NaN}', '["é"]']}), map(s.json_path_match, paths))


@pytest.mark.parametrize(
    ("text", "expr"),
    [
        ("a\r\nb", s.reverse()),
        ("क्षि", s.reverse()),
        ("\U00010d50a", s.to_titlecase()),
        ("\ua7f1", s.normalize("NFKC")),
        ('{"a": 1, "a": 2}', s.json_path_match("$.a")),
        ("1.5", s.json_decode(pl.Int64)),
    ],
)
def test_values_on_which_gqe_would_differ_are_left_to_polars(text: str, expr: pl.Expr) -> None:
    with pytest.raises(gqe.UnsupportedError):
        pl.LazyFrame({"a": [text]}).select(expr).collect(engine=engine())


def test_bytes() -> None:
    blobs = pl.LazyFrame({"a": [b"", b"a", b"\xff\x00", b"\x01\x02\x03\x84", b"6162", b"YQ==", "é".encode(), None]})
    data, x = crossed(blobs, pl.LazyFrame(OPERANDS).with_columns(b.cast(pl.Binary))), a.bin
    parts = [x.slice(n, u), x.slice(-3), x.head(n), x.tail(n), x.get(n, null_on_oob=True), x.size(), a + b]
    encoded = [e for form in ("hex", "base64") for e in (x.encode(form), x.decode(form, strict=False))]
    numbers = [x.reinterpret(dtype=pl.Int32), x.reinterpret(dtype=pl.UInt16, endianness="big")]
    all_agree(data, [x.contains(b), x.contains(b"\xa9"), x.starts_with(b), x.ends_with(b), *parts, *encoded, *numbers])
    each_raises(data, [x.get(n)])


@pytest.mark.parametrize("dtype", [GRADES, pl.Categorical()], ids=["Enum", "Categorical"])
def test_categories(dtype: pl.DataType) -> None:
    x = a.cat
    codes = [x.physical(), (x.physical() + 1).cat.to(GRADES, strict=False)] if dtype == GRADES else []
    all_agree(
        column(dtype), [x.len_bytes(), x.len_chars(), x.starts_with("1"), x.ends_with("5"), x.slice(1), x.slice(-2, 1), *codes]
    )
    each_raises(column(pl.UInt8()), [x.to(GRADES)])
