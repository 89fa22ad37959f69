"""The handlers of Polars' expressions. Each file in `functions/` registers those of one topic, and is found by being there.

A handler is registered under the names that Polars' plan has for its function:

| In the plan          | Name                                                    | `Call.options`            |
|----------------------|---------------------------------------------------------|---------------------------|
| Function             | "abs", "StringFunction.Contains": `function_data[0]`    | The rest of function_data |
| BinaryExpr           | "Operator.Plus"                                         |                           |
| Agg                  | "Agg.sum"                                               | (options,)                |
| Cast                 | "Cast"                                                  | (0 strict, 1 not, 2 wrap) |
| Ternary, Len         | "Ternary", "Len"                                        |                           |
| Any other node       | Its class, such as "Rolling"                            | See `context.describe`    |

It takes a `Call`, and gives an expression that is then cast, as in SQL, to the physical form of `call.dtype`; or a Value, which
is taken as it is. It raises Unsupported, with a few words on why, for whatever it does not know to be exactly Polars' result.
"""

from __future__ import annotations

import builtins
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal, TypeVar

from .. import _plan as p
from .dtypes import DType, physical
from .errors import fail
from .value import Value

if TYPE_CHECKING:
    from .context import Context
    from .rows import Rows


@dataclass(slots=True)
class Call:
    name: str
    args: list[Value]
    options: tuple[Any, ...]
    dtype: DType  # of the result
    context: Context
    node: Any  # Polars' own

    @property
    def exprs(self) -> list[p.Expr]:
        return [arg.expr for arg in self.args]

    @property
    def type(self) -> p.Type:
        """The physical form of the result."""
        return physical(self.dtype)

    @property
    def rows(self) -> Rows:
        """The rows of the first argument of an aggregate or a sequence function; with no arguments, those of the context."""
        rows = self.args[0].rows if self.args else self.context.rows
        assert rows is not None
        return rows

    @property
    def version(self) -> tuple[int, int]:
        """Polars' major and minor version."""
        return self.context.query.version

    def fail(self, kind: builtins.type[Exception], message: str) -> p.Expr:
        """`errors.fail`, in the type of the result."""
        return fail(kind, message, self.type)


Kind = Literal["elementwise", "aggregate", "sequence", "unaligned", "unevaluated"]
Handler = Callable[[Call], p.Expr | Value]
_H = TypeVar("_H", bound=Handler)

HANDLERS: dict[str, tuple[Kind, Handler]] = {}
# Each sees a call before its arguments are evaluated, and gives a Value if it knows a quicker way than the handler's.
SHORTCUTS: dict[str, Callable[[Call], Value | None]] = {}


def _register(kind: Kind, names: tuple[str, ...]) -> Callable[[_H], _H]:
    def add(handler: _H) -> _H:
        for name in names:
            assert name not in HANDLERS, f"{name} has two handlers"
            HANDLERS[name] = (kind, handler)
        return handler

    return add


def elementwise(*names: str) -> Callable[[_H], _H]:
    """A function of one row. Its arguments may be any mix of columns and scalars, and it need not tell them apart."""
    return _register("elementwise", names)


def aggregate(*names: str) -> Callable[[_H], _H]:
    """A function that gives a scalar, made of `call.rows.agg(...)`, constants and scalar arguments.

    The first argument has rows, and each other is a scalar or has the same rows.
    """
    return _register("aggregate", names)


def sequence(*names: str) -> Callable[[_H], _H]:
    """A function that depends on other rows, through `call.rows.window(...)` or `.agg(...)`. Arguments are as in `aggregate`.

    An expression that it gives has the same rows. For others, it gives a Value, such as `Value(x, dtype, call.rows.keep(mask))`.
    """
    return _register("sequence", names)


def unaligned(*names: str) -> Callable[[_H], _H]:
    """A function whose arguments may differ in length, and are left as they are. It gives a Value. See the methods of Context."""
    return _register("unaligned", names)


def unevaluated(*names: str) -> Callable[[_H], _H]:
    """A node that evaluates its own arguments, from `call.node`, in contexts of its choice. It gives a Value."""
    return _register("unevaluated", names)
