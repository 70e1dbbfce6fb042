"""The equations document themselves. Each example says where its numbers come from."""

import ast
import doctest
import inspect
import pkgutil
from importlib import import_module

import pytest

from hydrorate import hydraulics


@pytest.fixture(params=[it.name for it in pkgutil.iter_modules(hydraulics.__path__)])
def module(request):
    return import_module(f"{hydraulics.__name__}.{request.param}")


def test_a_module_has_a_worked_example_that_holds(module):
    failed, attempted = doctest.testmod(module, verbose=False)
    assert attempted
    assert not failed


def test_public_functions_and_methods_have_docstrings(module):
    top = ast.parse(inspect.getsource(module)).body
    members = [member for it in top if isinstance(it, ast.ClassDef) for member in it.body]
    functions = [it for it in top + members if isinstance(it, ast.FunctionDef)]
    assert not [it.name for it in functions if it.name[0] != "_" and not ast.get_docstring(it)]
