"""Writes a plan as Substrait's JSON, with gqe's extensions (substrait/extension/gqe.proto)."""

from __future__ import annotations

import json
from collections.abc import Sequence
from typing import NamedTuple

from . import relations as rel
from .deferred import resolve
from .demand import Demand
from .expressions import TRUE, Column, Expr, SortKey, integer
from .messages import Message, Messages, Places, TooLarge
from .relations import Relation
from .sharing import factored
from .types import Type

__all__ = ["TooLarge", "write"]

_JOIN_TYPES = {
    "inner": "JOIN_TYPE_INNER",
    "one_row": "JOIN_TYPE_INNER",
    "left": "JOIN_TYPE_LEFT",
    "lookup": "JOIN_TYPE_LEFT",
    "full": "JOIN_TYPE_OUTER",
    "semi": "JOIN_TYPE_LEFT_SEMI",
    "anti": "JOIN_TYPE_LEFT_ANTI",
}


def write(relation: Relation, exprs: Sequence[Expr], names: Sequence[str]) -> bytes:
    """The plan whose result has these expressions over the relation, under these names."""
    relation, exprs = resolve(relation, exprs)
    writer = _Writer(Demand(relation, exprs))
    root = writer.only(writer.relation(relation), exprs)
    plan = {
        "version": {"minorNumber": 85, "producer": "gqe"},
        "extensionUrns": [{"extensionUrnAnchor": 1, "urn": "extension:io.gqe:gqe"}],
        "extensions": writer.extensions(),
        "relations": [*writer.subtrees, {"root": {"input": root, "names": list(names)}}],
    }
    return json.dumps(plan, separators=(",", ":"), check_circular=False).encode()


def detail(name: str, fields: Message) -> Message:
    """A message of gqe.proto, as an Any."""
    return {"@type": f"type.googleapis.com/gqe.{name}", **fields}


class _Written(NamedTuple):
    message: Message
    fields: list[Expr]

    def places(self) -> Places:
        return {column: place for place, column in enumerate(self.fields)}


def _emit(places: Sequence[int]) -> Message:
    return {"emit": {"outputMapping": list(places)}}


def _inner_names(t: Type) -> list[str]:
    return [name for part in t.parts for name in ([""] if t.name == "struct" else []) + _inner_names(part)]


class _Writer(Messages):
    def __init__(self, demand: Demand) -> None:
        super().__init__()
        self._demand = demand
        self._shared: dict[Relation, _Written] = {}
        self.subtrees: list[Message] = []

    def relation(self, r: Relation) -> _Written:
        if r in self._shared:
            return self._shared[r]
        out = self._unshared(r, self._demand.wanted[r])
        if self._demand.readers[r] > 1:
            if not out.message.keys() & {"read", "reference"}:
                self.subtrees.append({"rel": out.message})
                out = _Written({"reference": {"subtreeOrdinal": len(self.subtrees) - 1}}, out.fields)
            self._shared[r] = out
        return out

    def only(self, source: _Written, exprs: Sequence[Expr]) -> Message:
        """The relation whose fields are these expressions."""
        if source.fields == list(exprs):
            return source.message
        return self._project(*self._factored(source, exprs))

    def _factored(self, source: _Written, exprs: Sequence[Expr]) -> tuple[_Written, Sequence[Expr]]:
        columns, exprs = factored(exprs)
        for column, e in columns.items():
            source = _Written(self._project(source, [*source.fields, e]), [*source.fields, column])
        return source, exprs

    def _project(self, source: _Written, exprs: Sequence[Expr]) -> Message:
        places, added, mapping = source.places(), [], []
        for e in exprs:
            if e.kind != "column":
                added.append(self.expr(e, places))
            mapping.append(places[e] if e.kind == "column" else len(source.fields) + len(added) - 1)
        return {"project": {"common": _emit(mapping), "input": source.message, "expressions": added}}

    def _unshared(self, r: Relation, wanted: set[Expr]) -> _Written:
        match r:
            case rel.Read() | rel.Constants():
                return self._read(r, wanted)
            case rel.Extend():
                source = self.relation(r.input)
                kept = [] if r.hides else [column for column in source.fields if column in wanted]
                added = {column: e for column, e in r.columns.items() if column in wanted}
                return _Written(self.only(source, [*kept, *added.values()]), [*kept, *added]) if added or r.hides else source
            case rel.Aggregate():
                return self._aggregate(r, wanted)
            case rel.Window():
                return self._window(r, wanted)
            case rel.Join():
                return self._join(r)
            case rel.Union():
                places = [i for i, column in enumerate(r.columns) if column in wanted]
                inputs = [self.only(self.relation(source), [exprs[i] for i in places] or [TRUE]) for source, exprs in r.inputs]
                return _Written(
                    {"set": {"inputs": inputs, "op": "SET_OP_UNION_ALL"}}, [r.columns[i] for i in places] or [Column()]
                )
        assert isinstance(r, rel.Filter | rel.Sort | rel.Fetch | rel.Copies)
        source = self.relation(r.input)
        match r:
            case rel.Filter():
                source, (condition,) = self._factored(source, [r.condition])
                name, body = "filter", {"condition": self.expr(condition, source.places())}
            case rel.Sort() if r not in self._demand.observed:
                return source
            case rel.Sort():
                return _Written({"sort": {"input": source.message, "sorts": self.sorts(r.keys, source.places())}}, source.fields)
            case rel.Fetch():
                name, body = (
                    "fetch",
                    {"offsetExpr": self.expr(integer(r.offset), {}), "countExpr": self.expr(integer(r.count), {})},
                )
            case rel.Copies():
                copies = detail("Copies", {"times": source.places()[r.times]})
                return _Written({"extensionSingle": {"input": source.message, "detail": copies}}, [*source.fields, r.copy])
        return _Written({name: {"input": source.message, **body}}, source.fields)

    def _read(self, r: rel.Read | rel.Constants, wanted: set[Expr]) -> _Written:
        if isinstance(r, rel.Read):
            columns, source = {column: part for column, part in r.columns.items() if column in wanted}, r.source
        else:
            columns = {column: ((f"c{i}", *_inner_names(t)), t) for i, (column, t) in enumerate(r.columns.items())}
            source = {"virtualTable": {"expressions": [{"fields": [self.expr(e, {}) for e in row]} for row in r.rows]}}
        schema = {
            "names": [name for names, _ in columns.values() for name in names],
            "struct": {"types": [self.type(t) for _, t in columns.values()], "nullability": "NULLABILITY_REQUIRED"},
        }
        return _Written({"read": {"baseSchema": schema, **source}}, list(columns))

    def _join(self, r: rel.Join) -> _Written:
        left = self.relation(r.left)
        if self._demand.idle(r):
            return left
        right = self.relation(r.right)
        both = _Written({}, left.fields + right.fields)
        condition = self.expr(r.condition, both.places())
        body = {"left": left.message, "right": right.message, "expression": condition, "type": _JOIN_TYPES[r.kind]}
        return _Written({"join": body}, left.fields if r.kind in ("semi", "anti") else both.fields)

    def _combination(self, c: rel.Combination, places: Places) -> Message:
        out = self.invocation(c.name, c.args, places)
        if c.distinct:
            out["invocation"] = "AGGREGATION_INVOCATION_DISTINCT"
        return out

    def _aggregate(self, r: rel.Aggregate, wanted: set[Expr]) -> _Written:
        source = self.relation(r.input)
        places, calls, measures = source.places(), {column: c for column, c in r.calls.items() if column in wanted}, []
        for c in calls.values():
            measures.append({"measure": self._combination(c, places) | {"sorts": self.sorts(c.order, places)}})
            if c.filter is not None:
                measures[-1]["filter"] = self.expr(c.filter, places)
        body = {
            "input": source.message,
            "groupingExpressions": [self.expr(e, places) for e in r.keys.values()],
            "groupings": [{"expressionReferences": list(range(len(r.keys)))}],
            "measures": measures,
        }
        return _Written({"aggregate": body}, [*r.keys, *calls])

    def _window(self, r: rel.Window, wanted: set[Expr]) -> _Written:
        source = self.relation(r.input)
        calls = {column: c for column, c in r.calls.items() if column in wanted}
        if not calls:
            return source
        places = source.places()
        functions, extras = zip(*(self._window_call(c, places) for c in calls.values()), strict=True)
        body = {
            "input": source.message,
            "windowFunctions": functions,
            "partitionExpressions": [self.expr(e, places) for e in r.partition],
            "sorts": self.sorts(r.keys, places),
        }
        if r.ties or any(extras):
            body["advancedExtension"] = {"enhancement": detail("Frames", {"ties": _keys(r.ties, places), "calls": extras})}
        return _Written({"window": body}, [*source.fields, *calls])

    def _window_call(self, c: rel.Combination, places: Places) -> tuple[Message, Message]:
        function = self._combination(c, places)
        function["boundsType"] = "BOUNDS_TYPE_RANGE" if c.span.unit == "range" else "BOUNDS_TYPE_ROWS"
        flags: Message = {
            "ignoreNulls": c.ignore_nulls,
            "order": _keys(c.order, places),
            "groups": c.span.unit == "groups",
            "exclude": c.span.exclude != "NO_OTHERS" and c.span.exclude,
        }
        extra = {name: value for name, value in flags.items() if value}
        if c.filter is not None:
            extra["filter"] = places[c.filter]
        for end, (kind, offset) in (("lower", c.span.start), ("upper", c.span.end)):
            if isinstance(offset, Expr):
                extra[end], offset = places[offset], 1
            function[end + "Bound"] = {kind: {} if offset is None else {"offset": str(offset)}}
        return function, extra


def _keys(keys: tuple[SortKey, ...], places: Places) -> list[Message]:
    return [{"field": places[key.expr], "descending": key.descending, "nullsFirst": key.nulls_first} for key in keys]
