"""Writes DataFusion's Substrait plan beside each query: python datafusion_plans.py QUERIES OUT.

QUERIES is a folder with schema.sql and q*.sql. Each plan goes to OUT/NAME.pb.
"""

import sys
from pathlib import Path

from datafusion import SessionContext, substrait


def main(queries: Path, out: Path) -> None:
    context = SessionContext()
    for statement in (queries / "schema.sql").read_text().split(";"):
        if statement.strip():
            context.sql(statement)
    for query in sorted(queries.glob("q*.sql")):
        plan = substrait.Serde.serialize_bytes(query.read_text(), context)
        (out / f"{query.stem}.pb").write_bytes(plan)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
