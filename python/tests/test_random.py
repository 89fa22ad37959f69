"""Seeded random programs agree with Polars. To see one that fails: `print(fuzz.program(seed))`."""

from __future__ import annotations

from collections import Counter
from pathlib import Path

import pytest

from agreement import engine
from fuzz import Outcome, compare, program

pytestmark = [pytest.mark.gqe_unchecked, pytest.mark.filterwarnings("ignore")]
QUICK, FULL, BATCH = 150, 10_000, 500
BATCHES = [pytest.param(range(start, start + BATCH), marks=pytest.mark.full) for start in range(0, FULL, BATCH)]


@pytest.mark.parametrize("seeds", [range(FULL, FULL + QUICK), *BATCHES], ids=lambda seeds: f"from {seeds.start}")
def test_random_programs_agree(seeds: range, tmp_path: Path) -> None:
    outcomes: Counter[Outcome] = Counter()
    for seed in seeds:
        try:
            outcomes[compare(program(seed), engine(), tmp_path)[0]] += 1
        except Exception as error:
            raise AssertionError(f"the program with the seed {seed} fails") from error
    print(", ".join(f"{count} {outcome.value}" for outcome, count in outcomes.items()))
    assert outcomes[Outcome.NATIVE] >= 0.9 * len(seeds)
