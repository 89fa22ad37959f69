"""Writes types and expressions as Substrait's JSON."""

from __future__ import annotations

import base64
import math
from collections.abc import Mapping
from typing import Any

from .expressions import Expr, SortKey
from .types import BIGINT, Type

Message = dict[str, Any]
Places = Mapping[Expr, int]

_OWN_TYPES = frozenset(("json", "hugeint", "u8", "u16", "u32", "u64"))
_MOST_NODES = 200_000
_DIRECTIONS = {
    (False, False): "SORT_DIRECTION_ASC_NULLS_LAST",
    (False, True): "SORT_DIRECTION_ASC_NULLS_FIRST",
    (True, False): "SORT_DIRECTION_DESC_NULLS_LAST",
    (True, True): "SORT_DIRECTION_DESC_NULLS_FIRST",
}


class TooLarge(Exception):
    """A plan's expressions are too many, once each that is shared is written out at every use."""


def field(place: int) -> Message:
    return {"selection": {"directReference": {"structField": {"field": place}}, "rootReference": {}}}


class Messages:
    """Writes the parts of one plan, and collects the extensions that they use."""

    def __init__(self) -> None:
        self._functions: dict[str, int] = {}
        self._types: dict[str, int] = {}
        self._lambdas: list[object] = []
        self._nodes = 0

    def extensions(self) -> list[Message]:
        functions = (
            {"extensionFunction": {"extensionUrnReference": 1, "functionAnchor": anchor, "name": name}}
            for name, anchor in self._functions.items()
        )
        types = (
            {"extensionType": {"extensionUrnReference": 1, "typeAnchor": anchor, "name": name}}
            for name, anchor in self._types.items()
        )
        return [*functions, *types]

    def invocation(self, name: str, args: tuple[Expr, ...], places: Places) -> Message:
        anchor = self._functions.setdefault(name, len(self._functions) + 1)
        return {"functionReference": anchor, "arguments": [{"value": self.expr(arg, places)} for arg in args]}

    def sorts(self, keys: tuple[SortKey, ...], places: Places) -> list[Message]:
        return [{"expr": self.expr(k.expr, places), "direction": _DIRECTIONS[k.descending, k.nulls_first]} for k in keys]

    def type(self, t: Type) -> Message:
        inner: Message = {"nullability": "NULLABILITY_NULLABLE"}
        if t.name in _OWN_TYPES:
            return {"userDefined": inner | {"typeReference": self._anchor(t)}}
        if t.name == "decimal":
            inner["scale"] = t.scale
        if t.precision:
            inner["precision"] = t.precision
        if t.name == "list":
            inner["type"] = self.type(t.parts[0])
        if t.name == "struct":
            inner["types"] = [self.type(part) for part in t.parts]
        return {t.name: inner}

    def _anchor(self, t: Type) -> int:
        return self._types.setdefault(t.name, len(self._types) + 1)

    def expr(self, e: Expr, places: Places) -> Message:
        self._nodes += 1
        if self._nodes > _MOST_NODES:
            raise TooLarge(f"the plan has over {_MOST_NODES} expressions")
        match e.kind:
            case "column":
                return field(places[e])
            case "literal":
                return {"literal": self.literal(*e.head)}
            case "call":
                name, returns = e.head
                call = self.invocation(name, e.args, places)
                if returns is not None:
                    call["outputType"] = self.type(returns)
                return {"scalarFunction": call}
            case "lambda":
                return self._lambda(e, places)
            case "parameter":
                scope, place = e.head
                steps = self._lambdas[::-1].index(scope)
                reference = {"structField": {"field": place}}
                return {"selection": {"directReference": reference, "lambdaParameterReference": {"stepsOut": steps}}}
        return self._compound(e, [self.expr(arg, places) for arg in e.args])

    def _compound(self, e: Expr, args: list[Message]) -> Message:
        match e.kind:
            case "cast":
                to, or_null = e.head
                failure = "FAILURE_BEHAVIOR_RETURN_NULL" if or_null else "FAILURE_BEHAVIOR_THROW_EXCEPTION"
                return {"cast": {"type": self.type(to), "input": args[0], "failureBehavior": failure}}
            case "case":
                ifs = [{"if": condition, "then": result} for condition, result in zip(args[::2], args[1::2], strict=False)]
                return {"ifThen": {"ifs": ifs, "else": args[-1]} if len(args) % 2 else {"ifs": ifs}}
            case "in":
                return {"singularOrList": {"value": args[0], "options": args[1:]}}
            case "struct":
                return {"nested": {"struct": {"fields": args}}}
            case "member":
                return {"selection": {"directReference": {"structField": {"field": e.head}}, "expression": args[0]}}
        raise AssertionError(f"an expression of the kind {e.kind} was not resolved")

    def _lambda(self, e: Expr, places: Places) -> Message:
        scope, element = e.head
        self._lambdas.append(scope)
        body = self.expr(e.args[0], places)
        self._lambdas.pop()
        parameters = {"types": [self.type(element), self.type(BIGINT)], "nullability": "NULLABILITY_REQUIRED"}
        return {"lambda": {"parameters": parameters, "body": body}}

    def literal(self, value: Any, t: Type) -> Message:  # noqa: ANN401
        if value is None:
            return {"null": self.type(t)}
        if t.name in _OWN_TYPES:
            return {"userDefined": {"typeReference": self._anchor(t), "struct": {"fields": [{"string": str(value)}]}}}
        match t.name:
            case "bool":
                return {"boolean": value}
            case "i64":
                return {"i64": str(value)}
            case "fp32" | "fp64" if not math.isfinite(value):
                return {t.name: "NaN" if math.isnan(value) else "Infinity" if value > 0 else "-Infinity"}
            case "binary":
                return {"binary": base64.b64encode(value).decode()}
            case "decimal":
                digits = base64.b64encode(value.to_bytes(16, "little", signed=True)).decode()
                return {"decimal": {"value": digits, "precision": t.precision, "scale": t.scale}}
            case "precisionTime" | "precisionTimestamp" | "precisionTimestampTz":
                return {t.name: {"precision": t.precision, "value": str(value)}}
            case "intervalCompound":
                months, days, micros = value
                short = {"days": days, "precision": t.precision, "subseconds": str(micros)}
                return {t.name: {"intervalYearToMonth": {"months": months}, "intervalDayToSecond": short}}
            case "list" if not value:
                return {"emptyList": self.type(t)["list"]}
            case "list":
                return {"list": {"values": [self.literal(element, t.parts[0]) for element in value]}}
            case "struct":
                return {"struct": {"fields": [self.literal(*part) for part in zip(value, t.parts, strict=True)]}}
        return {t.name: value}
