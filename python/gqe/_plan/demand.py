"""Finds which columns of a plan are read, and which relations are read more than once."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable

from . import relations as rel
from .expressions import Expr
from .relations import Relation

_ANY_ORDER = frozenset(("count", "sum", "avg", "min", "max", "bool_and", "bool_or"))


def _inputs(r: Relation) -> list[Relation]:
    match r:
        case rel.Read() | rel.Constants():
            return []
        case rel.Join():
            return [r.left, r.right]
        case rel.Union():
            return [source for source, _ in r.inputs]
    return [r.input]  # type: ignore[attr-defined]


def columns_in(exprs: Iterable[Expr]) -> set[Expr]:
    found: set[Expr] = set()
    seen: set[int] = set()
    stack = list(exprs)
    while stack:
        e = stack.pop()
        if e.kind == "column":
            found.add(e)
        elif e.args and id(e) not in seen:
            seen.add(id(e))
            stack.extend(e.args)
    return found


class Demand:
    """`wanted` has the columns that are read above each relation that matters, and `readers` counts those who read it.

    Those that are `observed` have a reader that can tell the order of their rows.
    """

    def __init__(self, root: Relation, exprs: Iterable[Expr]) -> None:
        self.wanted: dict[Relation, set[Expr]] = {root: columns_in(exprs)}
        self.readers: Counter[Relation] = Counter()
        self.observed = {root}
        self._columns: dict[Relation, frozenset[Expr]] = {}
        for r in reversed(self._inputs_first(root)):
            if r in self.wanted:
                for source, columns in self._asks(r, self.wanted[r]):
                    self.readers[source] += 1
                    if self._observes(r):
                        self.observed.add(source)
                    self.wanted.setdefault(source, set()).update(columns & self._columns[source])

    def _inputs_first(self, root: Relation) -> list[Relation]:
        stack = [root]
        while stack:
            missing = [source for source in _inputs(stack[-1]) if source not in self._columns]
            if missing:
                stack.extend(missing)
            elif (r := stack.pop()) not in self._columns:
                self._columns[r] = self._output(r)
        return list(self._columns)

    def _output(self, r: Relation) -> frozenset[Expr]:
        match r:
            case rel.Extend() if not r.hides:
                return self._columns[r.input].union(r.columns)
            case rel.Extend() | rel.Read() | rel.Constants() | rel.Union():
                return frozenset(r.columns)
            case rel.Aggregate():
                return frozenset((*r.keys, *r.calls))
            case rel.Window():
                return self._columns[r.input].union(r.calls)
            case rel.Copies():
                return self._columns[r.input] | {r.copy}
            case rel.Join() if r.kind not in ("semi", "anti"):
                return self._columns[r.left] | self._columns[r.right]
        return self._columns[_inputs(r)[0]]

    def _observes(self, r: Relation) -> bool:
        """Whether the order of a relation's input matters."""
        match r:
            case rel.Aggregate():
                return any(c.name not in _ANY_ORDER for column, c in r.calls.items() if column in self.wanted[r])
            case rel.Window() if not self.wanted[r].isdisjoint(r.calls):
                return True
            case rel.Join() if not self.idle(r):
                return False
        return isinstance(r, rel.Fetch) or r in self.observed

    def idle(self, r: rel.Join) -> bool:
        return r.kind in ("lookup", "one_row") and self.wanted[r].isdisjoint(self._columns[r.right])

    def _asks(self, r: Relation, wanted: set[Expr]) -> list[tuple[Relation, set[Expr]]]:
        read: list[Expr] = []
        match r:
            case rel.Union():
                places = [i for i, column in enumerate(r.columns) if column in wanted]
                return [(source, columns_in(exprs[i] for i in places)) for source, exprs in r.inputs]
            case rel.Join() if self.idle(r):
                return [(r.left, wanted)]
            case rel.Extend():
                read = [e for column, e in r.columns.items() if column in wanted]
            case rel.Filter() | rel.Join():
                read = [r.condition]
            case rel.Sort() if r in self.observed:
                read = [key.expr for key in r.keys]
            case rel.Copies():
                read = [r.times]
            case rel.Aggregate():
                read = [*r.keys.values(), *(e for column, c in r.calls.items() if column in wanted for e in rel.operands(c))]
            case rel.Window() if not wanted.isdisjoint(r.calls):
                read = [*r.partition, *(key.expr for key in r.keys + r.ties)]
                read += (e for column, c in r.calls.items() if column in wanted for e in rel.operands(c))
        asked = wanted | columns_in(read)
        return [(source, asked) for source in _inputs(r)]
