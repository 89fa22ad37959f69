"""Write result_types.txt: the type that DuckDB gives each function in docs/functions, for many types of argument.

Usage: python functions/testdata/result_types.py

A line is a name, all arguments but the last, and then the result for each sample as the last; "-" means refused.
A line that would have only refusals is left out. bind_test.go reads the file.
"""

import itertools
import re
from pathlib import Path

import duckdb

HERE = Path(__file__).parent
SHORT_NAMES = {
    "BOOLEAN": "bool", "TINYINT": "i8", "SMALLINT": "i16", "INTEGER": "i32", "BIGINT": "i64", "HUGEINT": "i128",
    "UTINYINT": "u8", "USMALLINT": "u16", "UINTEGER": "u32", "UBIGINT": "u64", "FLOAT": "f32", "DOUBLE": "f64",
    "DECIMAL(4,1)": "4.1", "DECIMAL(18,3)": "18.3", "DECIMAL(38,20)": "38.20",
    "VARCHAR": "str", "DATE": "date", "TIMESTAMP": "ts", "INTERVAL": "span", "TIME": "time", "TIMESTAMP WITH TIME ZONE": "tz",
}  # fmt: skip
LITERALS = ["1", "300", "'day'", "NULL"]
SAMPLES = [*SHORT_NAMES.values(), *LITERALS]
# The leading arguments of calls that have three.
FEW_SAMPLES = ["bool", "i32", "4.1", "str", "date", "'day'"]
# Functions that are not DuckDB's, and those that bind just as one that is checked does.
SKIPPED = re.compile(
    r"(interval|ticks)_.*|unscaled_value|direct_product|decayed_sum|uuid_from_bits|"
    r"case|and|or|<>|<=|>|>=|is distinct from|\||xor|least|>>"
)
# No sample is a list, struct or map; the SQL tests check the types of these.
NESTED = re.compile(r"(list|array|map|struct|lambda)_.*|map|row|flatten|cardinality|range|generate_series|<@")
ALIKE = re.compile(r"multiply_add|regr_(?!count).*|covar_.*|arg_max.*|arg_min_.*|lead|last|last_value|json_group_object")
WINDOWS = re.compile(r"lag|first_value|nth_value|ntile|fill")
INFIX = re.compile(r"[^a-z].*|is not distinct from|i?like")


def spell_call(name: str, args: list[str]) -> str:
    args = [a if a in LITERALS else f'"{a}"' for a in args]
    match name, args:
        case "is null", [x]:
            return f"{x} is null"
        case "in", [x, *items]:
            return f"{x} in ({', '.join(items)})"
        case _, [x, y] if INFIX.fullmatch(name):
            return f"{x} {name} {y}"
        case _ if WINDOWS.fullmatch(name):
            return f"{name}({', '.join(args)}) over (order by i32)"
        case (("like" | "ilike"), _):
            name += "_escape"
        case (("not" | "coalesce"), _):
            return f"{name}({', '.join(args)})"
    return f'"{name}"({", ".join(args)})'


def result_type(db: duckdb.DuckDBPyConnection, name: str, args: list[str]) -> str:
    try:
        full = str(db.sql(f"select typeof({spell_call(name, args)}) from t").fetchall()[0][0])
    except duckdb.Error:
        return "-"
    if decimal := re.fullmatch(r"DECIMAL\((\d+),(\d+)\)", full):
        return f"{decimal[1]}.{decimal[2]}"
    return "NULL" if full == '"NULL"' else SHORT_NAMES.get(full, "other")


def main() -> None:
    db = duckdb.connect(config={"threads": 1})
    db.execute("create table t as select " + ", ".join(f'null::{t} as "{s}"' for t, s in SHORT_NAMES.items()))
    page = "".join(path.read_text(encoding="utf-8") for path in sorted((HERE / "../../docs/functions").glob("*.md")))
    lines = [" ".join(SAMPLES)]
    for escaped, signatures in re.findall(r"^\| `(.+?)`[^(]* \| (\(.*?) \| ", page, re.MULTILINE):
        name = escaped.replace("\\", "")
        if SKIPPED.fullmatch(name) or NESTED.fullmatch(name) or ALIKE.fullmatch(name):
            continue
        counts = {max(len(p.split(",")) - p.count("..."), 2 * p.count("...")) for p in re.findall(r"\(([^)]+)\)", signatures)}
        for count in sorted(counts & {1, 2, 3}):
            for leading in itertools.product(FEW_SAMPLES if count == 3 else SAMPLES, repeat=count - 1):
                results = [result_type(db, name, [*leading, last]) for last in SAMPLES]
                if set(results) != {"-"}:
                    lines.append("\t".join([name, " ".join(leading), " ".join(results)]))
    (HERE / "result_types.txt").write_text("\n".join(lines) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
