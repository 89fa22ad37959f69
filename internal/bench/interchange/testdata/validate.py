"""Gives each NAME.substrait and NAME.json of a folder to substrait-validator, and fails on a complaint that is gqe's.

The validator knows Substrait 0.57, and gqe writes 0.85. Since then extensions have come to be named by URN in place of
URI, so the validator finds no anchor for any of them. To show that this is all, each plan is validated again in the
spelling of 0.57, and must then have no error.
"""

import json
import re
import sys
from collections import Counter
from pathlib import Path
from typing import Any

import substrait_validator as validator

# What the validator says of itself, for either spelling.
ITS_OWN = (
    r"Info: this version of the validator is EXPERIMENTAL"
    r"|Warning: not yet implemented: (matching function calls|typecast validation)"
    r"|Warning: not yet implemented: the following child nodes were not recognized by the validator: "
    r"(?=((expression_references|grouping_expressions)\[\d+\](, )?)+ \()"
    r"|Warning: did not attempt to resolve YAML"
)
FROM_ITS_AGE = r"Warning: cannot automatically determine whether plan version|Error: failed to resolve anchor: URI anchor 0 "


def respell(node: dict[str, Any]) -> dict[str, Any]:
    old: dict[str, Any] = {}
    for key, value in node.items():
        if key == "urn":
            old["uri"] = f"/{value.split(':')[-1]}.yaml"
        elif key in ("countExpr", "offsetExpr"):
            old[key.removesuffix("Expr")] = value["literal"]["i64"]
        elif key == "version":
            old[key] = value | {"minorNumber": 57, "patchNumber": 1}
        else:
            old[key.replace("Urn", "Uri")] = value
    return old


def main(folder: Path) -> int:
    paths = sorted(folder.glob("*.substrait"))
    excused: Counter[str] = Counter()
    faults = 0
    for path in paths:
        old = json.loads(path.with_suffix(".json").read_text(), object_hook=respell)
        for spelling, plan, excuses in ("as written", path.read_bytes(), f"{ITS_OWN}|{FROM_ITS_AGE}"), ("as 0.57", old, ITS_OWN):
            # The diagnostics as messages nest deeper than Python's protobuf will read.
            for line in validator.plan_to_diagnostics_str(plan).splitlines():
                if excuse := re.match(excuses, re.sub(r" at \S+:", ":", line, count=1)):
                    excused[f"{spelling}: {excuse[0]}"] += 1
                else:
                    print(f"{path.stem} {spelling}: {line}")
                    faults += 1
    for complaint, count in sorted(excused.items()):
        print(f"{count:4} {complaint}")
    print(f"{len(paths)} plans, {faults} faults")
    return 1 if faults or not paths else 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))
