"""Runs each NAME.substrait of a folder in DataFusion, over its TABLE.arrows files, and writes NAME.parquet there.

DataFusion 55 refuses every function that takes an enumeration, and so the standard extract. A plan that it refuses for
that reason alone is run again with DataFusion's own date_part in that one place, and is counted apart.
"""

import json
import sys
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq
from datafusion import RuntimeEnvBuilder, SessionConfig, SessionContext
from datafusion.substrait import Consumer, Plan, Serde

LEAST_AS_WRITTEN = 19
NO_ENUMERATIONS = "Function argument non-Value type not supported"


def with_date_part(node: dict[str, Any]) -> dict[str, Any]:
    if node.get("name") == "extract:req_date":
        return node | {"name": "date_part"}
    if node == {"enum": "YEAR"}:
        return {"value": {"literal": {"string": "year"}}}
    return node


def run(context: SessionContext, plan: Plan, result: Path) -> None:
    frame = context.create_dataframe_from_logical_plan(Consumer.from_substrait_plan(context, plan))
    pq.write_table(frame.to_arrow_table(), result)


def main(folder: Path) -> int:
    # The pool turns a join that DataFusion fails to find into an error, before it takes the machine's memory.
    context = SessionContext(SessionConfig(), RuntimeEnvBuilder().with_greedy_memory_pool(1 << 30))
    for path in folder.glob("*.arrows"):
        context.register_record_batches(path.stem, [list(pa.ipc.open_stream(path.read_bytes()))])
    as_written = 0
    for path in sorted(folder.glob("*.substrait")):
        result = path.with_suffix(".parquet")
        try:
            run(context, Serde.deserialize_bytes(path.read_bytes()), result)
            as_written += 1
        except Exception as error:  # DataFusion raises no narrower class
            print(f"{path.stem}: {error}", flush=True)
            if NO_ENUMERATIONS in str(error):
                respelled = json.loads(path.with_suffix(".json").read_text(), object_hook=with_date_part)
                run(context, Plan.from_json(json.dumps(respelled)), result)
                print(f"{path.stem}: ran with date_part in place of extract")
    print(f"{as_written} plans ran as written")
    return 0 if as_written >= LEAST_AS_WRITTEN else 1


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))
