"""Builds the library and the command into the wheel."""

from __future__ import annotations

import platform
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class Hook(BuildHookInterface):  # type: ignore[misc, type-arg, unused-ignore]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        libc, release = platform.libc_ver()
        if libc != "glibc":
            raise RuntimeError("gqe's Python package needs Linux with glibc")
        if not shutil.which("go"):
            raise RuntimeError("building gqe needs Go 1.26 and a C compiler; install them, or install a wheel of gqe")
        self._scratch = tempfile.TemporaryDirectory()
        folder = Path(self.root, "python/gqe") if version == "editable" else Path(self._scratch.name)
        # The Makefile says why tracing is left out.
        subprocess.run(["sh", "cmd/libgqe/build.sh", folder, "-trimpath", "-tags=grpcnotrace"], cwd=self.root, check=True)
        if version != "editable":
            subprocess.run(["sh", "cmd/gqe/licenses.sh", folder / "licenses", "./cmd/libgqe"], cwd=self.root, check=True)
            build_data["force_include"].update({str(folder / name): f"gqe/{name}" for name in ("libgqe.so", "gqe", "licenses")})
        # The library needs only glibc, and no particular Python.
        build_data["tag"] = f"py3-none-manylinux_{'_'.join(release.split('.')[:2])}_{platform.machine()}"
        build_data["pure_python"] = False

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self._scratch.cleanup()
