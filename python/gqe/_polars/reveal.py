"""Rewrites a query so that its plan shows the expressions that Polars' visitor hides.

A hidden expression `e` becomes `when(format(tag, *arguments).is_null()).then(e)`. The arguments then go through Polars' optimiser
like any others, the tag has the name and options as JSON, and `e` only gives the whole its name and dtype. Polars never runs such
a plan. The rewriting is done on the serialised query, which holds a copy of its frames, so those must be small.

| In the serialised query                 | Handler                  | `Call.options`                           |
|-----------------------------------------|--------------------------|------------------------------------------|
| `{"Categorical": "LenChars"}`           | "Categorical.LenChars"   | ()                                       |
| `{"BinaryExpr": {"HexDecode": true}}`   | "BinaryExpr.HexDecode"   | (True,)                                  |
| `{"Business": {"IsBusinessDay": {..}}}` | "Business.IsBusinessDay" | (its options, the serialised holidays)   |
| `{"Eval": {..}}`                        | "Eval"                   | (its variant, the serialised evaluation) |

Polars casts none of the arguments. `pl.field` needs no handler: it becomes a field of its struct.
"""

from __future__ import annotations

import io
import json
import re
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

import polars as pl

if TYPE_CHECKING:
    from .query import Query

# Part of a serialised query.
Tree = Any

HIDDEN = "an expression that Polars does not show to engines"
_TAG = "\0gqe:"
_REVEALED = re.compile(rf"{HIDDEN} \((list.eval|field|categorical|binary|business|row_encode)")
_FAMILIES = ("Categorical", "BinaryExpr", "Business")


def helps(why: Exception) -> bool:
    """Whether a query that is unsupported for this reason may be supported once it is revealed."""
    return _REVEALED.search(str(why)) is not None


def revealed(query: pl.LazyFrame) -> pl.LazyFrame:
    text = io.BytesIO()
    query._ldf.serialize_json(text)
    plan = json.dumps(_shown(json.loads(text.getvalue())))
    return pl.LazyFrame._from_pyldf(type(query._ldf).deserialize_json(io.BytesIO(plan.encode())))


def expression(tree: Tree) -> pl.Expr:
    return pl.Expr.deserialize(io.BytesIO(json.dumps(tree).encode()), format="json")


def over_column(evaluation: Tree) -> pl.Expr:
    """An Eval's evaluation, revealed, with its element as the column that has no name."""
    return expression(_shown(_replaced(evaluation, "Eval", lambda tree: {"Column": ""} if tree == "Element" else None)))


def described(query: Query, e: Any) -> tuple[str, Sequence[int], tuple[Any, ...]] | None:  # noqa: ANN401
    """The name, arguments and options of the hidden node that a Ternary stands for, if any."""
    test = query.expression(e.predicate)
    if _function(test)[0] != "BooleanFunction.IsNull":
        return None
    marker = query.expression(test.input[0])
    name, tag, *_ = (*_function(marker), "")
    if name != "StringFunction.Format" or not tag.startswith(_TAG):
        return None
    name, *options = json.loads(tag.removeprefix(_TAG))
    return name, marker.input, tuple(options)


def _function(e: Any) -> tuple[Any, ...]:  # noqa: ANN401
    data = getattr(e, "function_data", None)
    return (str(data[0]), *data[1:]) if isinstance(data, tuple) else ("",)


def _variant(tree: Tree) -> tuple[str, Tree]:
    """The name and content of one of Rust's enums."""
    if isinstance(tree, dict) and len(tree) == 1:
        return next(iter(tree.items()))
    return (tree if isinstance(tree, str) else ""), None


def _each(tree: Tree, change: Callable[[Tree], Tree]) -> Tree:
    if isinstance(tree, dict):  # these may hold any word, but no expression
        return {key: part if key in ("Literal", "schema", "Selector") else change(part) for key, part in tree.items()}
    return list(map(change, tree)) if isinstance(tree, list) and not (tree and isinstance(tree[0], int)) else tree


def _replaced(tree: Tree, scope: str, change: Callable[[Tree], Tree | None]) -> Tree:
    """Replaces parameters, but not those of an inner evaluation of the same kind."""
    if (changed := change(tree)) is not None:
        return changed
    match _variant(tree):
        case name, {"expr": subject} if name == scope:
            return {name: tree[name] | {"expr": _replaced(subject, scope, change)}}
        case "Alias", [subject, alias]:
            return {"Alias": [_replaced(subject, scope, change), alias]}
        case "Function", {"input": inputs}:
            return {"Function": tree["Function"] | {"input": _replaced(inputs, scope, change)}}
    return _each(tree, lambda part: _replaced(part, scope, change))


def _shown(tree: Tree) -> Tree:
    match _variant(tree):
        case "Eval", {"expr": subject, "evaluation": evaluation, "variant": variant} if _variant(variant)[0] != "Cumulative":
            return _marked(tree, ["Eval", _variant(variant)[0], evaluation], [subject])
        case "Over", {"order_by": [{"Function": {"input": keys, "function": {"RowEncode": {"Ordered": flags}}}}, options]}:
            tree = {
                "Over": tree["Over"] | {"order_by": _ordered_by(keys, flags["descending"][0], flags["nulls_last"][0], options)}
            }
        case "StructEval", {"expr": subject, "evaluation": fields}:
            fields = _replaced(fields, "StructEval", lambda part: _field_of(subject, part))
            tree = {"StructEval": tree["StructEval"] | {"evaluation": fields}}
        case "Function", {"input": inputs, "function": function} if _variant(function)[0] in _FAMILIES:
            family, member = _variant(function)
            name, options = _variant(member)
            tag = [f"{family}.{name}", *([] if isinstance(member, str) else [options])]
            if family != "Business":
                return _marked(tree, tag, inputs)
            if _variant(inputs[-1])[0] == "Literal":
                return _marked(tree, [*tag, inputs[-1]], inputs[:-1])
    return _each(tree, _shown)


def _ordered_by(keys: list[Tree], descending: bool, nulls_last: bool, options: Tree) -> Tree:
    """Several keys of `over` as one struct, in which a flag before each key places its nulls."""
    test = {"Boolean": "IsNull" if nulls_last != descending else "IsNotNull"}
    fields = [field for key in keys for field in ({"Function": {"input": [key], "function": test}}, key)]
    named = [{"Alias": [field, str(place)]} for place, field in enumerate(fields)]
    return [{"Function": {"input": named, "function": "AsStruct"}}, options | {"descending": descending}]


def _field_of(struct: Tree, tree: Tree) -> Tree | None:
    name, names = _variant(tree)
    if name != "Field" or not isinstance(names, list):
        return None
    return json.loads(expression(struct).struct.field(names[0] if len(names) == 1 else names).meta.serialize(format="json"))


def _marked(hidden: Tree, tag: list[Any], inputs: list[Tree]) -> Tree:
    options = {"format": _TAG + json.dumps(tag), "insertions": [0] * len(inputs)}
    marker = {"Function": {"input": _shown(inputs), "function": {"StringExpr": {"Format": options}}}}
    test = {"Function": {"input": [marker], "function": {"Boolean": "IsNull"}}}
    return {"Ternary": {"predicate": test, "truthy": hidden, "falsy": {"Literal": {"Scalar": {"Null": "Null"}}}}}
