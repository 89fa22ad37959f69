"""A GPU query engine for Polars and SQL.

    frame = lazy_frame.collect(engine=gqe.Engine())
    counted = pl.DataFrame(gqe.sql("select count(*) from t", t=frame))

`gqe.shuffle` is the shuffle by itself, `gqe.ray` a cluster of Ray actors, and `gqe.testing` a plugin for pytest.
"""

from gqe import shuffle
from gqe._arrow import Table
from gqe._engine import Engine
from gqe._errors import CorruptError, Error, InternalError, QueryError, ResourceError, TransientError, UnsupportedError
from gqe._fallback import FallbackWarning
from gqe._gpu_alias import use_as_gpu_engine
from gqe._sql import Result, sql

__version__ = "0.1.0"

__all__ = [
    "CorruptError",
    "Engine",
    "Error",
    "FallbackWarning",
    "InternalError",
    "QueryError",
    "ResourceError",
    "Result",
    "Table",
    "TransientError",
    "UnsupportedError",
    "shuffle",
    "sql",
    "use_as_gpu_engine",
]
