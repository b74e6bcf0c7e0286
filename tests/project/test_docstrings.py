"""Every public name says what it is, where an editor will show it."""

import ast
import inspect
from importlib import import_module
from importlib.resources import files
from itertools import pairwise

import pytest

import coupsur

STUB = ast.parse(files("coupsur").joinpath("__init__.pyi").read_bytes())
HOMES = {
    alias.name: node.module for node in STUB.body if isinstance(node, ast.ImportFrom) for alias in node.names
}


def test_the_stub_exports_all_that_it_imports():
    [listed] = [node.value for node in STUB.body if isinstance(node, ast.Assign)]
    assert sorted(ast.literal_eval(listed)) == sorted(HOMES) == sorted(coupsur.__all__)


@pytest.mark.parametrize("name", HOMES)
def test_a_public_name_has_a_docstring(name):
    thing = getattr(coupsur, name)
    if inspect.isfunction(thing):
        assert thing.__doc__
    elif inspect.isclass(thing):
        assert ast.get_docstring(ast.parse(inspect.getsource(thing)).body[0])
        members = inspect.getmembers(thing, lambda its: inspect.isfunction(its) or isinstance(its, property))
        assert [
            member for member, its in members if not member.startswith("_") and not inspect.getdoc(its)
        ] == []
    else:  # a constant's docstring is the text that follows its assignment
        statements = ast.parse(inspect.getsource(import_module(f"coupsur.{HOMES[name]}"))).body
        [after] = [b for a, b in pairwise(statements) if ast.unparse(a).startswith((f"{name} =", f"{name}:"))]
        assert isinstance(after, ast.Expr)
