"""Finds the parts of large expressions that are better computed once.

Substrait's expressions are trees, so calls that each read their argument twice would double the plan at every level.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from .expressions import Column, Expr

_LARGE, _WORTH_A_COLUMN = 500, 50
_SHORT_CIRCUITS = ("and", "or", "coalesce")


def _always_read(e: Expr) -> Sequence[Expr]:
    """The arguments that are computed for every row that the expression is, and that fail it if they fail."""
    if e.kind == "lambda" or e.kind == "call" and e.head[0] == "try":
        return ()
    return e.args[:1] if e.kind == "case" or e.kind == "call" and e.head[0] in _SHORT_CIRCUITS else e.args


def factored(exprs: Sequence[Expr]) -> tuple[dict[Column, Expr], Sequence[Expr]]:
    """Gives new columns, each of which may read the earlier ones, and the expressions in terms of them."""
    if all(e.size <= _LARGE for e in exprs):
        return {}, exprs
    uses: Counter[int] = Counter()
    stack = list(exprs)
    while stack:
        uses[id(e := stack.pop())] += 1
        stack.extend(e.args if uses[id(e)] == 1 else ())
    certain: set[int] = set()
    stack = list(exprs)
    while stack:
        if id(e := stack.pop()) not in certain:
            certain.add(id(e))
            stack.extend(_always_read(e))
    columns: dict[Column, Expr] = {}
    done: dict[int, Expr] = {}

    def smaller(e: Expr) -> Expr:
        if e.size > _WORTH_A_COLUMN and id(e) not in done:
            done[id(e)] = out = Expr(e.kind, e.head, tuple(map(smaller, e.args)))
            if uses[id(e)] > 1 and id(e) in certain and out.size > _WORTH_A_COLUMN:
                done[id(e)] = column = Column()
                columns[column] = out
        return done.get(id(e), e)

    return columns, list(map(smaller, exprs))
