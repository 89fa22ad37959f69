"""What the engine raises. Each class is one of its kinds of error."""

from __future__ import annotations

import textwrap
from typing import Any, ClassVar


class Error(Exception):
    """A failure in gqe. `line` and `column` count from 1, and are 0 unless it has a place in SQL text."""

    kind: ClassVar[str] = ""

    def __init__(self, message: str, line: int = 0, column: int = 0, excerpt: str = "", stack: str = "") -> None:
        super().__init__(message, line, column, excerpt, stack)
        self.message, self.line, self.column, self.excerpt, self.stack = message, line, column, excerpt, stack

    def __str__(self) -> str:
        return "\n".join(filter(None, [self.message, textwrap.indent(self.excerpt, "  "), self.stack]))


class QueryError(Error):
    """The query, its input or an option is wrong."""

    kind = "query"


class UnsupportedError(Error, NotImplementedError):
    """It is valid, but gqe cannot run it."""

    kind = "unsupported"


class ResourceError(Error):
    """A budget cannot be met, or a device is missing."""

    kind = "resource"


class TransientError(Error):
    """It may succeed if it runs again."""

    kind = "transient"


class CorruptError(Error):
    """The data is damaged."""

    kind = "corrupt"


class InternalError(Error):
    """A bug in gqe. `stack` says where it panicked, for a bug report."""

    kind = "internal"


_CLASSES = {c.kind: c for c in Error.__subclasses__()}


def from_json(fields: dict[str, Any]) -> Error:
    return _CLASSES.get(fields.pop("kind"), InternalError)(**fields)
