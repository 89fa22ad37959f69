"""gqe's types, under their names in SQL."""

from __future__ import annotations

from typing import NamedTuple


class Type(NamedTuple):
    """`name` is the field of Substrait's Type message, or the name of a type in gqe's extension."""

    name: str
    precision: int = 0
    scale: int = 0
    parts: tuple[Type, ...] = ()


BOOLEAN = Type("bool")
TINYINT = Type("i8")
SMALLINT = Type("i16")
INTEGER = Type("i32")
BIGINT = Type("i64")
HUGEINT = Type("hugeint")
UTINYINT = Type("u8")
USMALLINT = Type("u16")
UINTEGER = Type("u32")
UBIGINT = Type("u64")
FLOAT = Type("fp32")
DOUBLE = Type("fp64")
VARCHAR = Type("string")
JSON = Type("json")
BLOB = Type("binary")
DATE = Type("date")
TIME = Type("precisionTime", 6)
TIMESTAMP = Type("precisionTimestamp", 6)
TIMESTAMPTZ = Type("precisionTimestampTz", 6)
INTERVAL = Type("intervalCompound", 6)


def decimal(precision: int, scale: int) -> Type:
    return Type("decimal", precision, scale)


def list_of(element: Type) -> Type:
    return Type("list", parts=(element,))


def struct_of(*members: Type) -> Type:
    """A struct whose members have places and no names: SQL's TUPLE."""
    return Type("struct", parts=members)
