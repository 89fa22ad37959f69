"""Answer queries with DuckDB, for the generated tests of internal/sqltest.

Each line of input is a JSON string of SQL. Each line of output is a JSON object with the types and the rows as text, or an error.
"""

import json
import sys

import duckdb


def answer(db: duckdb.DuckDBPyConnection, sql: str) -> dict[str, object]:
    try:
        result = db.sql(sql)
        if result is None:
            return {}
        types = [str(t) for t in result.types]
        as_text = ", ".join(f"#{i + 1}::varchar" for i in range(len(types)))
        return {"types": types, "rows": result.project(as_text).fetchall()}
    except (duckdb.Error, UnicodeDecodeError) as error:
        return {"error": str(error), "broken": isinstance(error, duckdb.InternalException | duckdb.FatalException)}


def main() -> None:
    config: dict[str, str | bool | int | float | list[str]] = {
        "threads": 1,
        "memory_limit": "2GB",
        "autoinstall_known_extensions": False,
    }
    with duckdb.connect(config=config) as db:
        for line in sys.stdin:
            print(json.dumps(answer(db, json.loads(line))), flush=True)


if __name__ == "__main__":
    main()
