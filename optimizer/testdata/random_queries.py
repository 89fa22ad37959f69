"""Print a SQL test file of random joins, subqueries, groupings and windows, for testdata/answer.py to answer.

Usage: python optimizer/testdata/random_queries.py SEED COUNT
"""

import random
import sys

# Each table has the INTEGER columns a, b and c. Their sizes differ so that either side may be built, and key filters sent.
TABLES = {
    "wide": "select i::int as a, nullif(i * 7 % 11, 3)::int as b, (i % 5)::int as c from range(40) t(i)",
    "keyed": "select i::int as a, (i % 3)::int as b, nullif(i % 4, 0)::int as c from range(9) t(i)",
    "messy": "select * from (values (1, 1, 2), (1, 1, 2), (2, null, 0), (null, 3, 3), (4, 2, null), (7, 0, 1)) t(a, b, c)",
    "pair": "select * from (values (1, 2, 3), (3, 2, null)) t(a, b, c)",
    "nothing": "select * from pair where a < 0",
}
COMPARISONS = ["=", "=", "<>", "<", "<=", ">", ">=", "is not distinct from"]


class Writer:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.aliases = 0
        self.tables: list[str] = []

    def pick(self, *choices: str) -> str:
        return self.random.choice(choices)

    def chance(self, share: float) -> bool:
        return self.random.random() < share

    def number(self) -> int:
        return self.random.randrange(6)

    def value(self, columns: list[str]) -> str:
        x, y, n = self.pick(*columns), self.pick(*columns), self.number()
        if self.chance(0.75):
            return x
        return self.pick(f"({x} + {n})", f"coalesce({x}, {n})", f"coalesce({x}, {y})", f"case when {x} > {n} then {y} end")

    def condition(self, columns: list[str], depth: int) -> str:
        x, op, roll = self.value(columns), self.pick(*COMPARISONS), self.random.random()
        if roll < 0.3 and depth > 0:
            return self.subquery_condition(columns, depth - 1)
        if 0.3 <= roll < 0.45:
            parts = [self.condition(columns, depth if self.chance(0.4) else 0) for _ in range(3)]
            shape = self.pick("({0} or {1})", "({0} and {1} or {0} and {2})", "({0} and {1} or {2})", "not ({0} and {1})")
            return shape.format(*parts)
        n, negated = self.number(), self.pick("", "not ")
        # Most conditions must pass many rows, or most results would be empty.
        bound = self.pick(f"({x} {op} {n})", f"({x} <> {n})", f"({x} < {n + 3})", f"({x} >= {n // 3})")
        return self.pick(
            *[bound] * 6, f"({x} {op} {self.value(columns)})", f"{x} is {negated}null", f"{x} {negated}in ({n}, 1, 7)"
        )

    def subquery_condition(self, columns: list[str], depth: int) -> str:
        x, negated = self.value(columns), self.pick("", "not ")
        outer = columns if self.chance(0.7) else []
        if self.chance(0.35):
            return f"{x} {self.pick(*COMPARISONS[:-1])} {self.scalar(outer, depth)}"
        body, inner = self.body(outer, depth, 2)
        return self.pick(f"{negated}exists (select 1 {body})", f"{x} {negated}in (select {self.value(inner)} {body})")

    def aggregate(self, columns: list[str]) -> str:
        x = self.value(columns)
        return self.pick("count(*)", f"count({x})", f"sum({x})", f"min({x})", f"max({x})", f"count(distinct {x})") + "::int"

    def scalar(self, outer: list[str], depth: int) -> str:
        body, inner = self.body(outer, depth, 2)
        if self.chance(0.2):
            return f"(select {self.value(inner)} {body} order by 1 {self.pick('', 'desc')} limit 1)"
        return f"(select {self.aggregate(inner)} {body})"

    def window(self, columns: list[str]) -> str:
        """Return a call whose value does not depend on the order of ties."""
        x, partition = self.value(columns), self.pick("", *[f"partition by {self.value(columns)}"] * 3)
        call = self.pick("rank()", "dense_rank()", "count(*)", f"sum({x})", f"max({x})")
        return f"({call} over ({partition} order by {self.value(columns)} {self.pick('', 'desc')}))::int"

    def recursion(self, outer: list[str], depth: int) -> str:
        self.aliases += 1
        name = f"r{self.aliases}"
        table, columns = self.source(0)
        own = [f"{name}.a", f"{name}.b"]
        where = self.condition(own + columns + outer[:1], depth)
        seed = f"select a, {self.value(outer) if outer else 'b'}, 0 from {self.pick('pair', 'messy')}"
        step = (
            f"select {self.value(columns)}, {self.value(own)}, {name}.c + 1 from {name} join {table} on {name}.a = {columns[0]}"
        )
        union = self.pick("union", "union all")
        return f"with recursive {name}(a, b, c) as ({seed} {union} {step} where {name}.c < 2 and {where}) from {name}"

    def lateral(self, outer: list[str], depth: int) -> str:
        body, inner = self.body(outer, depth, 1)
        a, b, x = self.value(inner), self.value(inner + outer), self.value(outer)
        return self.pick(
            f"select {a} as a, {b} as b, {self.window(inner + outer)} as c {body}",
            f"select {a} as a, {b} as b, 1 as c {body} order by 1, 2 desc limit 2 offset {self.pick('0', '1')}",
            f"select {self.aggregate(inner)} as a, {self.aggregate(inner)} as b, {x} as c {body}",
            f"select {x} as a, unnest([{self.value(outer)}, 2]) as b, 3 as c where {self.condition(outer, 0)}",
            f"select {x} as a, 1 as b, {self.value(outer)} as c where {self.condition(outer, depth)}",
            self.recursion(outer, 0),
        )

    def source(self, depth: int) -> tuple[str, list[str]]:
        self.aliases += 1
        alias = f"t{self.aliases}"
        text = self.pick(*self.tables)
        if depth > 0 and self.chance(0.3):
            text = f"({self.select(depth - 1)})"
        elif depth > 0 and self.chance(0.05):
            text = f"({self.recursion([], depth - 1)})"
        return f"{text} {alias}", [f"{alias}.{column}" for column in "abc"]

    def body(self, outer: list[str], depth: int, most: int) -> tuple[str, list[str]]:
        """Return FROM and WHERE clauses, and the columns that they give."""
        text, columns = self.source(depth)
        for _ in range(self.random.randrange(most)):
            right, more = self.source(depth)
            if depth > 0 and self.chance(0.15):
                alias = more[0].split(".")[0]
                text += f" {self.pick('', 'left')} join lateral ({self.lateral(columns + outer[:1], depth - 1)}) {alias} on true"
                columns = columns + more
                continue
            kind = self.pick("", "", "", "", "left", "left", "right", "full", "semi", "anti")
            on = f"{self.value(columns)} {self.pick(*['='] * 8, '<', 'is not distinct from')} {self.value(more)}"
            if self.chance(0.3):
                on = f"({on}) and {self.condition(columns + more, 0)}"
            text += f" {kind} join {right} on {on}"
            if kind not in ("semi", "anti"):
                columns = columns + more
        conditions = [self.condition(columns + outer[:2], depth) for _ in range(self.random.choice([0, 0, 1, 1, 1, 2]))]
        if outer:
            correlation = f"({self.value(columns)} {self.pick('=', '=', *COMPARISONS)} {self.value(outer)})"
            conditions.insert(self.random.randrange(2), correlation)
        return f"from {text}" + (" where " + " and ".join(conditions) if conditions else ""), columns

    def select(self, depth: int, most: int = 2) -> str:
        """Return a query with the columns a, b and c."""
        body, columns = self.body([], depth, most)
        a, b, c = (self.value(columns) for _ in range(3))
        roll = self.random.random()
        if roll < 0.2:
            return f"select {a} as a, {self.aggregate(columns)} as b, {self.aggregate(columns)} as c {body} group by 1"
        if roll < 0.3:
            return f"select {a} as a, {b} as b, {self.aggregate(columns)} as c {body} group by 1, 2"
        if roll < 0.33:
            a, b = self.pick(*columns), self.pick(*columns)
            return f"select {a} as a, {b} as b, {self.aggregate(columns)} as c {body} group by rollup ({a}, {b})"
        if roll > 0.85:
            c = self.window(columns)
        if roll < 0.45 and depth > 0:
            c = self.pick(self.scalar(columns, depth - 1), f"({self.subquery_condition(columns, depth - 1)})::int")
        text = f"select {self.pick('', '', '', 'distinct ')}{a} as a, {b} as b, {c} as c {body}"
        return text + self.pick(*[""] * 6, " order by 1, 2, 3 limit 4", f" union all from {self.pick(*self.tables)}")

    def query(self) -> str:
        self.aliases, self.tables = 0, ["wide", "keyed", "messy", "keyed", "messy", "pair"] * 6 + ["nothing"]
        shared = ""
        if self.chance(0.2):
            shared = f"with shared as ({self.select(1)}) "
            self.tables += ["shared"] * 10
        select = self.select(self.random.randrange(3), 5)
        # Sums keep the answers short.
        return f"{shared}select count(*), count(a), sum(a), sum(b * coalesce(a, 9)), sum(c * coalesce(b, 9)) from ({select})"


def main() -> None:
    seed, count = map(int, sys.argv[1:])
    print(f"# Written by: optimizer/testdata/random_queries.py {seed} {count}")
    print("# The GPU modes are skipped, as these test plans, and every pipeline would have to be compiled.")
    for name, rows in TABLES.items():
        print(f"\ntable {name}\n{rows}")
    writer = Writer(seed)
    for _ in range(count):
        print(f"\nskipif gpu\nquery notypes\n{writer.query()}")


if __name__ == "__main__":
    main()
