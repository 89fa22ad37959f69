"""The expressions that programs are made of.

In a template, `{int}` is an expression of one of `KINDS`, `{same}` one with the dtype of the first, and `<1|2>` any one of its
choices. A leading `~` marks a float that may differ in its last digits.
"""

from __future__ import annotations

from collections.abc import Callable

import polars as pl

KINDS: dict[str, Callable[[pl.DataType], bool]] = {
    "any": lambda _: True,
    "flat": lambda t: not t.is_nested(),
    "ord": lambda t: t.is_numeric() or t.is_temporal() or t == pl.String,
    "num": lambda t: t.is_integer() or t.is_float(),
    "int": lambda t: t.is_integer(),
    "float": lambda t: t.is_float(),
    "dec": lambda t: t.is_decimal(),
    "bool": lambda t: t == pl.Boolean,
    "str": lambda t: t == pl.String,
    "bin": lambda t: t == pl.Binary,
    "cat": lambda t: t in (pl.Categorical, pl.Enum),
    "day": lambda t: t in (pl.Date, pl.Datetime),
    "moment": lambda t: t == pl.Datetime,
    "span": lambda t: t == pl.Duration,
    "time": lambda t: t == pl.Time,
    "list": lambda t: t == pl.List,
    "ints": lambda t: isinstance(t, pl.List) and t.inner.is_integer(),
    "strs": lambda t: t == pl.List(pl.String),
    "array": lambda t: t == pl.Array,
    "struct": lambda t: t == pl.Struct,
}

ELEMENTWISE = r"""
({num} <+|-|*> {num})
({num} <+|-|*> <1|-2|0.5|100>)
({int} <//|%> {int})
({int} <//|%> <2|3|7>)
({num} / {num})
({num} / <2|-4>)
~({num} / <3|0.7>)
({dec} <+|-|*> {dec})
({dec} <+|*|/> <3|-7>)
({flat} <==|!=> {same})
{ord}.<lt|le|gt|ge>({same})
{any}.<eq_missing|ne_missing>({same})
{num}.<lt|le|gt|ge|eq>(<0|1|2.5>)
{dec}.<lt|ge>(<1|1.25|0.1>)
{num}.is_between(<0|-1>, <2|100>, '<both|left|none>')
{int}.is_in(<[1, 2]|[0, None]|[3]>, nulls_equal=<True|False>)
{str}.is_in(['a', '', 'é語'])
{bool}.<and_|or_|xor>({bool})
{bool}.not_()
{int}.<and_|or_|xor>({same})
{int}.bitwise_<count_ones|leading_zeros|trailing_ones>()
{any}.<is_null|is_not_null>()
{float}.<is_nan|is_finite|abs|floor|ceil|sign>()
{float}.fill_nan(<0|None>)
{int}.<abs|sign>()
{int}.pow(<2|3>)
{num}.round(<0|1>, '<half_to_even|half_away_from_zero>')
{dec}.round(1)
{num}.clip(<0|1>, <2|50>)
~{num}.<sqrt|log|log1p|tanh|arctan|cbrt>()
{num}.cast(pl.<Int8|Int64|UInt32|Float64|Float32|Boolean>, strict=False)
{int}.cast(pl.<Int8|UInt16>, wrap_numerical=True)
{int}.cast(<pl.String|pl.Decimal(12, 1)>, strict=False)
{dec}.cast(pl.<Float64|String|Int64>)
{bool}.cast(pl.<Int32|String>)
{str}.cast(pl.<Int64|Float64|Categorical|Binary>, strict=False)
{cat}.cast(pl.String)
{cat}.cat.<len_chars()|starts_with('a')|slice(1)>
{bin}.bin.<size()|encode('hex')|contains(b'a')|slice(1)>
{any}.fill_null({same})
pl.coalesce({flat}, {same}, {same})
{any}.pipe(lambda x: pl.when({bool}).then(x)<|.otherwise({same})>)
pl.when({bool}).then(<1|2.5>).when({bool}).then({num}).otherwise(None)
pl.<min|max>_horizontal({ord}, {same})
pl.sum_horizontal({int}, {int})
pl.<any|all>_horizontal({bool}, {bool})
{int}.replace([1, 2], [<5|None>, 1])
{str}.replace_strict(['a', ''], [1, 2], default=<0|None>)
{str}.str.<len_chars|len_bytes|to_uppercase|to_lowercase|to_titlecase|strip_chars|reverse>()
{str}.str.<contains|find|count_matches|extract_all>(r'<a|^a|\d+|\w\b|[A-Z].*e>')
{str}.str.<starts_with|ends_with|strip_prefix|strip_chars_end>(<'a'|{str}>)
{str}.str.slice(<0|1|-2>, <1|3|None>)
{str}.str.<head|tail>(<2|-1>)
{str}.str.<zfill|pad_start|pad_end>(4)
{str}.str.<replace|replace_all>(r'<a|(\w)(\w)|\s+>', '<|x|-$1->')
{str}.str.extract(r'(\d+)')
{str}.str.<split(',')|split_exact(',', 1)|splitn(' ', 2)|to_integer(strict=False)|to_date('%Y-%m-%d', strict=False)>
({str} + {str})
pl.concat_str({str}, {int}, separator='-', ignore_nulls=<True|False>)
{day}.dt.<year|month|day|weekday|week|quarter|ordinal_day|iso_year|is_leap_year|month_start|month_end>()
{moment}.dt.<hour|minute|second|millisecond|nanosecond|date|time|epoch>()
{day}.dt.<truncate|round>('<1d|1w|1mo|1y>')
{moment}.dt.<truncate|round>('<1h|15m>')
{day}.dt.offset_by('<1d|-1mo|2y|1w>')
{day}.dt.to_string('<%Y-%m-%d|%a %b %e|%j>')
{day}.cast(pl.<Date|Datetime('ms')|Int64|String>)
{moment}.dt.convert_time_zone('<UTC|Asia/Kolkata>')
{moment}.dt.cast_time_unit('<ms|us>')
({day} - {same})
({day} <+|-> {span})
({day} <+|-> pl.duration(<days|hours>=<1|-50>))
{day}.<lt|ge>(pl.date(2021, 10, 31))
{span}.dt.total_<days|hours|seconds|microseconds>()
({span} <+|-> {span})
{time}.dt.<hour|second|microsecond>()
{list}.list.<len|first|last|reverse|sort|drop_nulls|n_unique>()
{list}.list.<get(1, null_on_oob=True)|head(2)|tail(1)|slice(1, 2)|unique(maintain_order=True)|shift(1)>
{ints}.list.<sum|min|max|arg_max|diff>()
{ints}.list.contains(<1|2>)
{ints}.list.eval(pl.element() <* 2|% 2 == 0>)
~{ints}.list.<mean|median|std>()
{strs}.list.join('-')
pl.concat_list({flat}, {same})
{array}.arr.<sum()|max()|to_list()|get(0)|contains(3)>
pl.struct(x={flat}, y={any})
{struct}.struct[<0|-1>]
"""

# These give one value for a group, whatever the order of its rows.
AGGREGATES = """
pl.len()
{any}.<count|len|null_count|n_unique>()
{int}.sum()
{dec}.sum()
{bool}.<sum|any|all>()
{bool}.<any|all>(ignore_nulls=False)
{span}.sum()
{ord}.<min|max>()
{float}.<nan_min|nan_max>()
{int}.bitwise_<and|or|xor>()
{int}.filter({bool}).<sum|max|len>()
{int}.<unique|drop_nulls>().<sum|len>()
{ord}.sort(descending=<True|False>, nulls_last=<True|False>).<first|last>()
{int}.top_k(2).sum()
{int}.quantile(<0|0.3|0.5|1>, '<nearest|lower|higher>')
~{num}.<mean|median|std|var>()
~{float}.sum()
~{dec}.mean()
~{num}.quantile(0.3, '<linear|midpoint>')
"""

ORDERED_AGGREGATES = """
{any}.<first|last|implode>()
{any}.filter({bool}).<first|last>()
{any}.drop_nulls().first()
{int}.<arg_min|arg_max>()
{any}.sort_by({ord}, maintain_order=True).<first|last>()
{any}.<head(2)|tail(2)|slice(1, 2)|reverse()>.implode()
{flat}.unique(maintain_order=True).implode()
{str}.str.join(',')
{int}.<cum_sum|diff|shift>().<max|last>()
"""

# These give a value for each row, which depends on other rows but not on their order.
WINDOWS = """
{ord}.rank('<average|min|max|dense>', descending=<True|False>)
{flat}.<is_unique|is_duplicated>()
{int}.fill_null(strategy='<min|max|zero|one>')
{flat}.is_in({same}.implode())
"""

ORDERED_WINDOWS = """
{int}.<cum_sum|cum_min|cum_max|cum_count>(reverse=<False|True>)
~{float}.<cum_sum|cum_max>()
{any}.shift(<1|-1|3>)
{int}.shift(<1|-2>, fill_value=0)
{int}.diff(<1|2>)
{day}.diff()
~{num}.<pct_change|interpolate>()
{any}.fill_null(strategy='<forward|backward>', limit=<None|1>)
{flat}.<is_first_distinct|is_last_distinct|rle_id|reverse>()
{ord}.rank('ordinal')
{ord}.sort(descending=<True|False>)
{any}.sort_by({ord}, maintain_order=True)
{int}.rolling_<sum|min|max>(<2|3>, min_samples=<1|None>, center=<False|True>)
~{int}.rolling_<mean|median>(3, min_samples=<1|None>)
~{int}.ewm_mean(alpha=0.5, adjust=<True|False>, ignore_nulls=<True|False>)
pl.int_range(pl.len())
"""
