"""Decide whether a game's source text alone determines every value that its kernels read.

If it does, the digest of that text identifies the game's tables, as in release 0.1.0. In case of doubt the
answer is no, which is safe: the values themselves are then added to the identity.
"""

import ast
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from importlib.resources import files
from numbers import Number
from types import ModuleType
from typing import Any

from coupsur.games.compiling.signatures import CHANCE_SIGNATURES, SIGNATURES

_DECIDING = {*SIGNATURES, *CHANCE_SIGNATURES, "sides"}  # the parts of a game that are always traced

# Modules that read nothing from outside, provided that the game uses none of the names in `_READERS`.
_COMPUTING = {
    *("coupsur", "numba", "numpy"),
    *("__future__", "abc", "bisect", "cmath", "collections", "copy", "dataclasses", "enum", "fractions"),
    *("functools", "heapq", "itertools", "math", "operator", "re", "string", "textwrap", "typing"),
}
_READERS = {
    *("config", "ctypeslib", "datetime64", "fromfile", "fromregex", "genfromtxt", "lib", "load", "loadtxt"),
    *("memmap", "objmode", "os", "random", "sys", "get_num_threads", "__file__", "__globals__", "__dict__"),
}
_REFLECTIVE = {"__builtins__", "__import__", "eval", "exec", "globals", "locals", "setattr", "vars"}
_OUTWARD = {*_REFLECTIVE, "__file__", "__spec__", "getattr", "hash", "id", "input", "open"}


def settles_kernels(
    text: str, values: Mapping[str, Any], neighbours: Mapping[str, bytes], kernels: Iterable[str]
) -> bool:
    """Whether the source determines the kernels' values.

    `values` holds the file's globals, and `neighbours` the text of each module imported from its folder.
    """
    try:
        others = [node for other in neighbours.values() for node in _nodes(_statements(other))]
    except (SyntaxError, ValueError):  # a compiled extension
        return False
    known = _COMPUTING | {name.partition(".")[0] for name in neighbours}
    statements = _statements(text)
    return _only_computes(others, known) and _only_computes(
        _nodes(_bearing(statements, values, {*_DECIDING, *kernels})), known
    )


def _statements(text: str | bytes) -> list[ast.AST]:
    """The top-level statements, with class bodies flattened and the `__main__` block left out."""
    found: list[ast.AST] = []
    for statement in ast.parse(text).body:
        if isinstance(statement, ast.If) and ast.unparse(statement.test) == "__name__ == '__main__'":
            found += statement.orelse
        elif isinstance(statement, ast.ClassDef):
            found += [statement, *statement.body]
            statement.body = []
        else:
            found.append(statement)
    return found


def _nodes(statements: Iterable[ast.AST]) -> list[ast.AST]:
    return [node for statement in statements for node in ast.walk(statement)]


def _bearing(statements: list[ast.AST], values: Mapping[str, Any], deciding: set[str]) -> list[ast.AST]:
    """The statements that may affect the kernels. The others may do anything, such as read a board file."""
    if _mentioned(statements) & {*_REFLECTIVE, "*", "modules", "__dict__", "__globals__"}:
        return statements
    facts = {statement: (set(_bound(statement)), _mentioned([statement])) for statement in statements}
    attributes = {name for value in values.values() if isinstance(value, type) for name in vars(value)}
    chosen: list[ast.AST] = [statement for statement in statements if isinstance(statement, ast.ClassDef)]
    while True:
        names = _mentioned(chosen).union(*(facts[statement][0] for statement in chosen))
        names = names & {*values, *attributes} | deciding
        alterable = {name for name in names & values.keys() if not _is_constant(values[name])}
        more = [
            statement
            for statement, (bound, mentioned) in facts.items()
            if statement not in chosen and (bound & names or mentioned & alterable)
        ]
        if not more:
            return chosen
        chosen += more


def _mentioned(statements: Iterable[ast.AST]) -> set[str]:
    fields = {ast.Name: "id", ast.Attribute: "attr", ast.alias: "name"}
    return {getattr(node, fields[type(node)]) for node in _nodes(statements) if type(node) in fields}


def _bound(statement: ast.AST) -> Iterator[str]:
    """The globals and the attributes that a statement may set, and the objects whose attributes it sets."""
    for node in ast.walk(statement):
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            yield node.name
        elif isinstance(node, ast.Global):
            yield from node.names
        elif isinstance(node, ast.alias):
            yield node.asname or node.name.partition(".")[0]
        elif isinstance(node, ast.Attribute) and not isinstance(node.ctx, ast.Load):
            yield from _mentioned([node])
        elif isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Load):
            yield from () if isinstance(statement, ast.FunctionDef) else (node.id,)


def _is_constant(value: Any) -> bool:
    if isinstance(value, tuple):
        return all(map(_is_constant, value))
    if isinstance(value, ModuleType):
        return value.__name__.partition(".")[0] in _COMPUTING
    return value is None or isinstance(value, Number | str | bytes)


@cache
def _beyond_rules() -> set[str]:
    """The public names of `coupsur` that are not for writing a game.

    They are read from the stub, to avoid importing them.
    """
    listed = ast.walk(ast.parse(files("coupsur").joinpath("__init__.pyi").read_bytes()))
    homes = [node for node in listed if isinstance(node, ast.ImportFrom)]
    return {alias.name for home in homes if not str(home.module).startswith("games.") for alias in home.names}


def _only_computes(nodes: list[ast.AST], modules: set[str]) -> bool:
    aliases = [node for node in nodes if isinstance(node, ast.alias)]
    ours = {alias.asname or alias.name for alias in aliases if alias.name == "coupsur"}
    # The rest of the public names solve games, or read files.
    barred = _beyond_rules()
    outward = _OUTWARD | _READERS | barred if any(alias.name == "*" for alias in aliases) else _OUTWARD

    def computes(node: ast.AST) -> bool:
        match node:
            case ast.Import(names):
                return all(is_known(alias.name) for alias in names)
            case ast.ImportFrom(module, names, level):
                refused = _READERS | barred if module == "coupsur" else _READERS
                return (level > 0 or is_known(module or "")) and refused.isdisjoint(a.name for a in names)
            case ast.Attribute(ast.Name(owner), name) if owner in ours:
                return name not in barred | _READERS
            case ast.Attribute(_, name):
                return name not in _READERS
            case ast.Name(name):
                return name not in outward
        return True

    def is_known(module: str) -> bool:
        package, *inner = module.split(".")
        return package in modules and _READERS.isdisjoint(inner) and not (package == "coupsur" and inner)

    return all(map(computes, nodes))
