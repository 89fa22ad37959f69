"""The package as users get it, away from the checkout."""

from __future__ import annotations

import os
import re
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import polars as pl
import pytest

ROOT = Path(__file__).parents[2]


def readme_example() -> str:
    return str(re.findall(r"```python\n(.*?)```", (ROOT / "README.md").read_text(), re.DOTALL)[0])


def test_the_readmes_example(capsys: pytest.CaptureFixture[str]) -> None:
    exec(readme_example(), {})
    assert "Oslo" in capsys.readouterr().out


@pytest.mark.full
@pytest.mark.parametrize("source", ["wheel", "git"])
def test_installed(tmp_path: Path, source: str) -> None:
    """From git it is the last commit that is installed."""
    bare = {name: value for name, value in os.environ.items() if name not in ("PYTHONPATH", "GQE_LIBRARY", "VIRTUAL_ENV")}
    scripts = tmp_path / "venv/bin"

    def run(*command: str | Path, **environment: str) -> str:
        done = subprocess.run(command, cwd=tmp_path, env=bare | environment, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    run(sys.executable, "-m", "venv", "venv")
    target = f"git+{ROOT.as_uri()}"
    if source == "wheel":
        run(scripts / "pip", "wheel", "--no-deps", ROOT)
        (wheel,) = tmp_path.glob("gqe-*-py3-none-manylinux_*.whl")
        files = zipfile.ZipFile(wheel)
        assert [file.filename for file in files.infolist() if file.file_size > 1 << 20] == ["gqe/libgqe.so"]
        assert "gqe/py.typed" in files.namelist() and b"gpu/emulator." not in files.read("gqe/libgqe.so")
        assert "gqe/licenses/google.golang.org/grpc/LICENSE" in files.namelist()
        target = f"{wheel}[gpu]"
    run(scripts / "pip", "install", "--no-compile", target, f"polars=={pl.__version__}")

    # With nothing on the PATH there is no Go, and no hint of where Python's packages are.
    assert "Oslo" in run(scripts / "python", "-W", "error", "-c", readme_example(), PATH="")
    assert "42" in run(scripts / "python", "-c", "import gqe; print(gqe.Engine(ranks=2).sql('select 42'))", PATH="")
    assert run(scripts / "gqe", "sql", "--format=csv", "select 42 as a", PATH="") == "a\n42\n"
    if source == "wheel":
        assert re.search(r"NVRTC +13\.0", run(scripts / "gqe", "doctor", PATH=""))
    shutil.rmtree(scripts.parent)
