"""gqe: a GPU query engine for Polars and SQL."""

from gqe._engine import Engine
from gqe._errors import CorruptError, Error, InternalError, QueryError, ResourceError, TransientError, UnsupportedError

__all__ = ["CorruptError", "Engine", "Error", "InternalError", "QueryError", "ResourceError", "TransientError", "UnsupportedError"]
