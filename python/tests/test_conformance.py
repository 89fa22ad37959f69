"""The cases in $GQE_CONFORMANCE/cases/polars_cases.py, against this version's streaming engine."""

from __future__ import annotations

import os
import runpy
from pathlib import Path

import pytest

import gqe
from agreement import engine


@pytest.mark.skipif("GQE_CONFORMANCE" not in os.environ, reason="needs GQE_CONFORMANCE")
def test_all_agree_and_nearly_all_are_native(request: pytest.FixtureRequest) -> None:
    module = runpy.run_path(str(Path(os.environ["GQE_CONFORMANCE"], "cases/polars_cases.py")))
    request.addfinalizer(module["_tmp"].cleanup)  # or it would warn in whichever test is running when it is collected
    cases, left = module["SEMANTICS"] + module["USER_REPORTS"], {}
    for name, query, _ in cases:
        try:
            assert module["observe"](query, engine()) == module["observe"](query, "streaming"), name
        except gqe.UnsupportedError as why:
            left[name] = str(why)
    print(f"{len(cases) - len(left)} of {len(cases)} are native", left)
    assert len(left) <= len(cases) * (0.1 if os.environ.get("GQE_TEST_DEVICE") == "gpu" else 0.05), left
