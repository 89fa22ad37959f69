"""Lets code that was written for cudf-polars run on gqe."""

from __future__ import annotations

import contextlib
from collections.abc import Callable
from typing import Any

import polars as pl

from gqe import _errors
from gqe._engine import Engine


def use_as_gpu_engine(engine: Engine | None = None) -> contextlib.ExitStack:
    """Sends `engine="gpu"` and `pl.GPUEngine(...)` to an engine, by default a new one, in the whole process.

    Closing the result, or leaving it as a `with` block, undoes that. Of a GPUEngine's options only `raise_on_fail` applies.
    """
    chosen = engine or Engine()
    undo = contextlib.ExitStack()

    def forward(name: str) -> Callable[..., object]:
        def method(self: pl.GPUEngine, *arguments: object, **options: object) -> object:
            if self.device:
                raise _errors.UnsupportedError(f"gqe takes the first GPU; choose GPU {self.device} with CUDA_VISIBLE_DEVICES")
            strict = chosen.raise_on_fail or self.config.get("raise_on_fail", False)
            return getattr(chosen._strict(raise_on_fail=strict), name)(*arguments, **options)

        return method

    for name in vars(Engine):
        if name.startswith(("collect", "sink_", "execute")):
            own: Any = vars(pl.GPUEngine).get(name)
            undo.callback(setattr, pl.GPUEngine, name, own) if own else undo.callback(delattr, pl.GPUEngine, name)
            setattr(pl.GPUEngine, name, forward(name))
    return undo
