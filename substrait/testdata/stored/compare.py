"""Compares gqe's results for the stored plans with DuckDB's: python compare.py CASES.json.

Each case has a plan's name, the SQL that means the same, its tables' files and the file of gqe's result. Prints a JSON
object that says, for each plan whose result differs, how.
"""

import json
import math
import re
import sys
from datetime import date, datetime, time
from decimal import Decimal
from pathlib import Path
from typing import Any

import duckdb

Row = tuple[Any, ...]


def equal(got: object, want: object, tolerance: float) -> bool:
    """A plan may ask for another type than DuckDB picks: then the value must be right to its last digit."""
    if got == want or got is None or want is None:
        return bool(got == want)
    if isinstance(want, datetime) and type(got) is date:
        return datetime.combine(got, time()) == want
    if not isinstance(got, int | float | Decimal) or not isinstance(want, int | float | Decimal):
        return False
    half_digit = 0.0
    if isinstance(got, Decimal) and isinstance(want, float):
        half_digit = 10.0 ** int(got.as_tuple().exponent) / 2
    elif not tolerance and not isinstance(got, float) and not isinstance(want, float):
        return False
    if math.isnan(got) or math.isnan(want):
        return math.isnan(got) and math.isnan(want)
    return math.isclose(got, want, rel_tol=tolerance or 1e-9, abs_tol=half_digit * (1 + 1e-6))


def first_difference(got: list[Row], want: list[Row], tolerance: float) -> str:
    if got != want:
        for number, (a, b) in enumerate(zip(got, want, strict=True)):
            if len(a) != len(b) or not all(equal(x, y, tolerance) for x, y in zip(a, b, strict=True)):
                return f"row {number}: got {a}, want {b}"
    return ""


def sort_columns(sql: str, names: list[str]) -> list[int]:
    """The columns of the last ORDER BY. If a key is no column, all count, so that rows must come in DuckDB's order."""
    clause = re.search(r"order\s+by\s+(?!.*order\s+by)(.*?)(limit|;|$)", sql.lower(), re.DOTALL)
    keys = [term.split()[0].split(".")[-1] for term in clause[1].split(",")] if clause else []
    return [names.index(key) for key in keys] if set(keys) <= set(names) else list(range(len(names)))


def settled(rows: list[Row]) -> list[Row]:
    return sorted(rows, key=lambda row: [(v is None, v if v is not None else 0) for v in row])


def compare(db: duckdb.DuckDBPyConnection, case: dict[str, Any]) -> str:
    sql = case["SQL"]
    for name, path in case["Tables"].items():
        sql = sql.replace("{" + name + "}", path)
    want = db.execute(sql).fetchall()
    keys = sort_columns(sql, [column[0].lower() for column in db.description])
    got = db.execute(f"from '{case['Result']}'").fetchall()
    if case["Result"].endswith(".csv"):
        got = [(db.execute("select ?::varchar::interval", row).fetchall()[0]) for row in got]
    if len(got) != len(want):
        return f"got {len(got)} rows, want {len(want)}"
    tolerance = 0.05 if "approx" in case["Plan"] else 0.0
    if not first_difference(got, want, tolerance):
        return ""
    got_keys, want_keys = ([tuple(row[k] for k in keys) for row in rows] for rows in (got, want))
    return first_difference(got_keys, want_keys, 0) or first_difference(settled(got), settled(want), tolerance)


def main(cases: Path) -> None:
    db = duckdb.connect(config={"threads": 1})
    db.execute(f"create table t as from '{cases.parent / 't.parquet'}'")
    differences = {}
    for case in json.loads(cases.read_text()):
        try:
            differences[case["Plan"]] = compare(db, case)
        except duckdb.Error as error:
            differences[case["Plan"]] = f"DuckDB failed: {error}"
    print(json.dumps({plan: text for plan, text in differences.items() if text}))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
