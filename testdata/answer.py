"""Fill in the expected results of SQL test files from DuckDB.

Usage: python testdata/answer.py [--check] FILE...

internal/sqltest/doc.go describes the format. With --check nothing is written, and a stale file makes the exit code 1.
"""

import argparse
import hashlib
import json
import re
import sys
from pathlib import Path

import duckdb

HASH_ABOVE_ROWS = 100
QUERY_OPTIONS = {"rowsort", "names", "notypes"}


class RecordError(Exception):
    """A record that DuckDB cannot answer as it asks."""


def spell(value: str | None, type_name: str) -> str:
    if value is None:
        return "NULL"
    return json.dumps(value, ensure_ascii=False) if type_name == "VARCHAR" else value


def answer(db: duckdb.DuckDBPyConnection, sql: str, options: set[str]) -> list[str]:
    """Return the lines that follow a query's "----"."""
    result = db.sql(sql)
    # DuckDB quotes the name of the type of an untyped NULL.
    types = ["NULL" if str(t) == '"NULL"' else str(t) for t in result.types]
    as_text = ", ".join(f"#{i + 1}::varchar" for i in range(len(types)))
    rows = [" | ".join(map(spell, row, types)) for row in result.project(as_text).fetchall()]
    if "rowsort" in options:
        rows.sort()
    if len(rows) > HASH_ABOVE_ROWS and not {"FLOAT", "DOUBLE"} & set(types):
        digest = hashlib.md5("".join(row + "\n" for row in rows).encode()).hexdigest()
        rows = [f"{len(rows)} rows hashing to {digest}"]
    header = [" | ".join(result.columns)] if "names" in options else []
    if "notypes" not in options:
        header.append(" | ".join(types))
    return header + rows


def replay(db: duckdb.DuckDBPyConnection, folder: Path, lines: list[str]) -> list[str]:
    """Run one record, and return its lines with the result brought up to date."""
    start = next((i for i, line in enumerate(lines) if not line.startswith(("#", "skipif ", "fallback", "costly"))), None)
    if start is None:
        return lines
    end = lines.index("----") if "----" in lines else len(lines)
    sql = "\n".join(lines[start + 1 : end])
    match lines[start].split():
        case ["table", name]:
            db.execute(f'create or replace table "{name}" as {sql}')
        case ["include", name]:
            refresh(db, folder / name)
        case ["query", *options] if set(options) <= QUERY_OPTIONS:
            return [*lines[:end], "----", *answer(db, sql, set(options))]
        case ["statement", "ok" | "unsupported", *_]:
            db.execute(sql).fetchall()
        case ["statement", "error", *_]:
            try:
                db.execute(sql).fetchall()
            except duckdb.Error:
                return lines
            raise RecordError("DuckDB runs this statement without an error")
        case ["tiny", _]:
            pass
        case _:
            raise RecordError(f"cannot answer a record that starts with {lines[start]!r}")
    return lines


def refresh(db: duckdb.DuckDBPyConnection, path: Path) -> str:
    """Return a file's text with every result brought up to date."""
    text = path.read_text(encoding="utf-8")
    records = []
    for record in re.finditer(r"(?:^[^\n]*\S[^\n]*\n?)+", text, re.MULTILINE):
        try:
            records.append("\n".join(replay(db, path.parent, record[0].removesuffix("\n").split("\n"))))
        except (duckdb.Error, RecordError) as error:
            line = text.count("\n", 0, record.start()) + 1
            sys.exit(f"{path}:{line}: {error}")
    return "\n\n".join(records) + "\n"


def main() -> int:
    parser = argparse.ArgumentParser(description="Fill in the expected results of SQL test files from DuckDB.")
    parser.add_argument("--check", action="store_true", help="write nothing, and fail if a file is stale")
    parser.add_argument("files", nargs="+", type=Path)
    args = parser.parse_args()
    stale = False
    for path in args.files:
        # One thread adds floats in the same order every time.
        with duckdb.connect(config={"threads": 1}) as db:
            db.execute("set TimeZone = 'UTC'")
            text = refresh(db, path)
        if text == path.read_text(encoding="utf-8"):
            continue
        if args.check:
            print(f"{path}: the results differ from DuckDB's; run testdata/answer.py on it", file=sys.stderr)
            stale = True
        else:
            path.write_text(text, encoding="utf-8")
    return int(stale)


if __name__ == "__main__":
    sys.exit(main())
