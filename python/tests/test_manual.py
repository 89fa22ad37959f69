import re
from pathlib import Path
from typing import Any

import polars as pl
import pytest

PAGE = Path(__file__).parents[2] / "docs/polars.md"


def test_the_examples_of_the_polars_page(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    """The second changes the whole process, so `test_engine.py` makes its calls and undoes them."""
    first, _, sql = re.findall(r"```python\n(.*?)```", PAGE.read_text(), re.DOTALL)
    monkeypatch.chdir(tmp_path)
    Path("trips").mkdir()
    pl.DataFrame({"city": ["Oslo", "Oslo"], "fare": [31.0, 27.0]}).write_parquet("trips/1.parquet")
    names: dict[str, Any] = {"frame": pl.DataFrame({"k": [7, 8]})}
    exec(first, names)
    with names["engine"] as engine:
        assert names["fares"].rows() == [("Oslo", 29.0)] and engine.last_stats["native"]
        exec(sql, names)
        assert pl.DataFrame(names["batch"]).height == 2
