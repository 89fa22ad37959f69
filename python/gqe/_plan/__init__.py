"""A builder of gqe's plans, which it writes as Substrait. It knows nothing of Polars.

Everything here is immutable. A `Column` is an identity, not a name or a place, and most relations pass on all the columns of
their input, so an expression stays valid as its relation grows. What nothing reads is not written, and a relation that is
read twice is computed once.

Calls are of gqe's functions (docs/functions.md), and bind as they do in SQL. Windows, aggregates and lookups may stand anywhere
in an expression; `deferred.py` turns them into relations.
"""

from .deferred import Groups, lookup, measure, project, resolve, spread, summarize, window
from .expressions import (
    FALSE,
    TRUE,
    Column,
    Expr,
    SortKey,
    and_,
    call,
    case,
    cast,
    coalesce,
    eq,
    fail,
    in_list,
    integer,
    is_null,
    literal,
    make_list,
    make_struct,
    map_elements,
    member,
    not_,
    not_null,
    null,
    or_,
    retype,
    same,
    text,
    when,
)
from .relations import CURRENT_ROW, RUNNING, UNBOUNDED, WHOLE, Bound, Relation, Span, following, preceding, rows_between
from .substrait import TooLarge, write
from .types import (
    BIGINT,
    BLOB,
    BOOLEAN,
    DATE,
    DOUBLE,
    FLOAT,
    HUGEINT,
    INTEGER,
    INTERVAL,
    JSON,
    SMALLINT,
    TIME,
    TIMESTAMP,
    TIMESTAMPTZ,
    TINYINT,
    UBIGINT,
    UINTEGER,
    USMALLINT,
    UTINYINT,
    VARCHAR,
    Type,
    decimal,
    list_of,
    struct_of,
)

__all__ = [
    "Groups", "lookup", "measure", "project", "resolve", "spread", "summarize", "window", "FALSE", "TRUE", "Column", "Expr",
    "SortKey", "and_", "call", "case", "cast", "coalesce", "eq", "fail", "in_list", "integer", "is_null", "literal",
    "make_list", "make_struct", "map_elements", "member", "not_", "not_null", "null", "or_", "retype", "same", "text", "when",
    "CURRENT_ROW", "RUNNING", "UNBOUNDED", "WHOLE", "Bound", "Relation", "Span", "following", "preceding", "rows_between",
    "TooLarge", "write", "BIGINT", "BLOB", "BOOLEAN", "DATE", "DOUBLE", "FLOAT", "HUGEINT", "INTEGER", "INTERVAL", "JSON",
    "SMALLINT", "TIME", "TIMESTAMP", "TIMESTAMPTZ", "TINYINT", "UBIGINT", "UINTEGER", "USMALLINT", "UTINYINT", "VARCHAR",
    "Type", "decimal", "list_of", "struct_of",
]  # fmt: skip
