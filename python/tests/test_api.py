"""Holds the package to api/python.txt, where each line is a promise. As a program, it adds what is newly offered.

It reads the source, so that it needs neither the library nor Ray.
"""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator
from pathlib import Path

PYTHON = Path(__file__).parents[1]
LISTING = PYTHON.parent / "api/python.txt"
MODULES = ("gqe", "gqe.shuffle", "gqe.ray", "gqe.testing")


def statements(module: str) -> list[ast.stmt]:
    path = PYTHON / module.replace(".", "/")
    return ast.parse((path / "__init__.py" if path.is_dir() else path.with_suffix(".py")).read_text()).body


def definition(module: str, name: str) -> ast.FunctionDef | ast.ClassDef | None:
    for node in statements(module):
        if isinstance(node, ast.FunctionDef | ast.ClassDef) and node.name == name:
            return node
        if isinstance(node, ast.ImportFrom) and node.module and node.module != module and name in (n.name for n in node.names):
            return definition(node.module, name)
    return None


def is_public(name: str) -> bool:
    return not name.startswith("_") or name in ("__init__", "__enter__", "__exit__", "__arrow_c_stream__")


def function_lines(name: str, function: ast.FunctionDef) -> Iterator[str]:
    given = function.args
    if re.search(r"\b(Handle|Query)\b", ast.unparse(given)):  # only gqe has these to give
        return
    placed = [argument.arg for argument in given.posonlyargs + given.args if argument.arg not in ("self", "cls")]
    yield name
    yield from (f"{name} takes {argument} in place {place}" for place, argument in enumerate(placed, 1))
    yield from (f"{name} takes {argument.arg} by name" for argument in given.kwonlyargs)
    yield from (f"{name} takes {stars}" for stars, rest in (("*", given.vararg), ("**", given.kwarg)) if rest)
    # One line, so that a further required argument changes it.
    required = placed[: len(placed) - len(given.defaults)]
    required += [argument.arg for argument, default in zip(given.kwonlyargs, given.kw_defaults, strict=True) if not default]
    if placed or given.kwonlyargs:
        yield f"{name} requires only ({', '.join(required)})"


def class_lines(name: str, cls: ast.ClassDef) -> Iterator[str]:
    yield from (f"{name} is a {ast.unparse(base)}" for base in cls.bases)
    for member in cls.body:
        if isinstance(member, ast.FunctionDef) and is_public(member.name):
            yield from function_lines(f"{name}.{member.name}", member)
        elif isinstance(member, ast.AnnAssign) and is_public(field := ast.unparse(member.target)):
            yield f"{name}.{field}"
    for node in ast.walk(cls):
        if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store):
            if ast.unparse(node.value) == "self" and is_public(node.attr):
                yield f"{name}.{node.attr}"


def offered() -> Iterator[str]:
    for module in MODULES:
        values = {ast.unparse(node.targets[0]): node.value for node in statements(module) if isinstance(node, ast.Assign)}
        for name in [*ast.literal_eval(values["__all__"]), *values.keys() & {"__version__"}]:
            yield f"{module}.{name}"
            match definition(module, name):
                case ast.FunctionDef() as function:
                    yield from function_lines(f"{module}.{name}", function)
                case ast.ClassDef() as cls:
                    yield from class_lines(f"{module}.{name}", cls)


def listed() -> set[str]:
    return set(LISTING.read_text().splitlines())


def test_the_listing_is_what_is_offered() -> None:
    now = set(offered())
    assert listed() - now == set(), "api/python.txt promises these, which are gone or changed"
    assert now - listed() == set(), "api/python.txt lacks these; `make api` adds them, if they are to be kept for good"


if __name__ == "__main__":
    LISTING.write_text("".join(line + "\n" for line in sorted(listed().union(offered()))))
