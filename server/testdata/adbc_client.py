"""Uses a server as a Python user would: adbc_client.py URI PASSWORD QUERIES.json ANSWERS_DIR.

The server has TPC-H. Each query's result is saved as Parquet, for the caller to check.
"""

import datetime
import decimal
import json
import pathlib
import sys
import threading
import warnings
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq
from adbc_driver_flightsql import dbapi


def rows(connection: dbapi.Connection, sql: str, parameters: object = None) -> list[Any]:
    with connection.cursor() as cursor:
        cursor.execute(sql, parameters)
        return list(cursor.fetchall())


def fails(connection: dbapi.Connection, sql: str, message: str) -> None:
    try:
        rows(connection, sql)
    except dbapi.Error as error:
        assert message in str(error), error
    else:
        raise AssertionError(f"{sql} did not fail")


def lists_tables(connection: dbapi.Connection) -> None:
    [catalog] = connection.adbc_get_objects(table_name_filter="part%").read_all().to_pylist()
    tables = catalog["catalog_db_schemas"][0]["db_schema_tables"]
    assert [(t["table_name"], len(t["table_columns"])) for t in tables] == [("part", 9), ("partsupp", 5)], tables
    assert connection.adbc_get_table_schema("region").names == ["r_regionkey", "r_name", "r_comment"]
    assert connection.adbc_get_table_types() == ["TABLE", "VIEW"]
    assert connection.adbc_get_info()["vendor_name"] == "gqe"


def binds_parameters(connection: dbapi.Connection) -> None:
    values = (7, "it's", None, 1.5, True, datetime.date(2001, 2, 3), datetime.datetime(2001, 2, 3, 4), decimal.Decimal("1.25"))
    assert rows(connection, "select ?, ?, ?, ?, ?, ?, ?, ?", values) == [values]
    assert rows(connection, "select $b, $a", pa.record_batch({"a": [1], "b": [2]})) == [(2, 1)]
    with connection.cursor() as cursor:
        for key, name in enumerate(["ALGERIA", "ARGENTINA"]):
            cursor.execute("select n_name from nation where n_nationkey = $1", (key,))
            assert cursor.fetchall() == [(name,)]


def ingests(connection: dbapi.Connection) -> None:
    table = pa.table({"k": range(1000), "s": pa.array(["a", "b"] * 500).dictionary_encode()})
    with connection.cursor() as cursor:
        for mode, total in [("create", 1000), ("append", 2000), ("create_append", 3000), ("replace", 1000)]:
            assert cursor.adbc_ingest("uploaded", table, mode) == 1000
            assert rows(connection, "select count(*), max(k), max(s) from uploaded") == [(total, 999, "b")], mode
        try:
            # So many records that the client is still writing when it is refused.
            cursor.adbc_ingest("uploaded", pa.concat_tables([table] * 200), "create")
        except dbapi.Error as error:
            assert "already a table" in str(error), error
        else:
            raise AssertionError("the table was created twice")


def runs_statements(connection: dbapi.Connection) -> None:
    with connection.cursor() as cursor:
        cursor.execute("create table made (k integer primary key)")
        cursor.execute("insert into made values (?)", (1,))  # and nothing is fetched
        cursor.executemany("insert into made values (?)", [(2,), (4,)])
        assert cursor.rowcount == 2
        cursor.executescript("set integer_division = true")
        cursor.execute("prepare half as select sum(k) / 2 from made")
    assert rows(connection, "execute half") == [(3,)]


def cancels(connection: dbapi.Connection) -> None:
    with connection.cursor() as cursor:
        cursor.execute("select max(range % 7) from range(1000000000000000)")
        threading.Timer(0.05, cursor.adbc_cancel).start()
        try:
            cursor.fetchall()
        except (dbapi.Error, OSError, pa.ArrowException) as error:
            assert "cancel" in str(error).lower(), error
        else:
            raise AssertionError("the query was not cancelled")


def main(uri: str, password: str, queries: str, answers: str) -> None:
    warnings.simplefilter("ignore")
    login = {"username": "gqe", "password": password}
    with dbapi.connect(uri, db_kwargs=login | {"adbc.flight.sql.rpc.with_cookie_middleware": "true"}) as connection:
        runs_statements(connection)
    with dbapi.connect(uri, db_kwargs=login) as connection:
        fails(connection, "set integer_division = true", "with_cookie_middleware")
        lists_tables(connection)
        binds_parameters(connection)
        ingests(connection)
        cancels(connection)
        fails(connection, "select nope from nation", 'line 1, column 8: no column "nope"')
        for name, sql in json.loads(pathlib.Path(queries).read_text()).items():
            with connection.cursor() as cursor:
                cursor.execute(sql)
                pq.write_table(cursor.fetch_arrow_table(), pathlib.Path(answers, f"{name}.parquet"))


if __name__ == "__main__":
    main(*sys.argv[1:])
