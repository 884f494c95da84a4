"""Lift a function out of a checks file, as a script that a student might have written."""

import ast
import inspect
import re
import sys
from collections.abc import Callable
from functools import cache

from logitlab.kit.source.program import Program
from logitlab.kit.source.statements import Code
from logitlab.support.errors import UserError

_IMPORT_THAT_STUDENTS_LACK = re.compile(r"(from|import) (\.|logitlab|logitref)")


@cache
def standalone_source(function: Callable[..., object], name: str) -> str:
    """Return a script that defines the function under `name`, with its imports and helpers.

    Raise `UserError` if it needs something that a student's code could not import.
    """
    statements = _module_program(function.__module__).needs([function.__name__]).statements
    if any(_IMPORT_THAT_STUDENTS_LACK.match(statement.code.source) for statement in statements):
        raise UserError(
            f"{function.__name__} is run as a student's code is, so it can only use libraries, "
            "and the helpers in its own file or in _student_code.py."
        )
    if name != function.__name__ and any(name in statement.binds for statement in statements):
        raise UserError(
            f"{function.__name__} is run under the name {name}, so it cannot also use something "
            f"else named {name}. Give that another name."
        )
    tree = ast.parse("\n".join(statement.code.source for statement in statements))
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef) and node.name == function.__name__:
            node.name = name
        elif isinstance(node, ast.Name) and node.id == function.__name__:
            node.id = name
    return ast.unparse(tree)


@cache
def _module_program(module: str) -> Program:
    return Program([Code(module, ast.unparse(_module_as_student_code(module)))])


def _module_as_student_code(module: str) -> ast.Module:
    tree = ast.parse(inspect.getsource(sys.modules[module]))
    _AsStudentCode(module.rpartition(".")[0]).visit(tree)
    return tree


class _AsStudentCode(ast.NodeTransformer):
    """Drops our decorators, annotations and docstrings, and pastes in `_student_code.py`."""

    def __init__(self, package: str) -> None:
        self.package = package

    def visit_ImportFrom(self, node: ast.ImportFrom) -> ast.AST | list[ast.stmt]:
        """Replace an import from `._student_code` by that file's statements."""
        is_shared = (node.level, node.module) == (1, "_student_code")
        return _module_as_student_code(f"{self.package}._student_code").body if is_shared else node

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        """Drop the function's docstring, its return annotation and our decorators."""
        node.decorator_list = [
            decorator
            for decorator in node.decorator_list
            if not ast.unparse(decorator).startswith(("exercise.", "measure"))
        ]
        node.returns = None
        if ast.get_docstring(node) is not None:
            node.body = node.body[1:] or [ast.Pass()]
        return self.generic_visit(node)

    def visit_ClassDef(self, node: ast.ClassDef) -> ast.AST:
        """Keep the annotations of a class's fields, which define a NamedTuple or a dataclass."""
        node.body = [s if isinstance(s, ast.AnnAssign) else self.visit(s) for s in node.body]
        return node

    def visit_arg(self, node: ast.arg) -> ast.AST:
        """Drop a parameter's annotation."""
        return ast.arg(node.arg)

    def visit_AnnAssign(self, node: ast.AnnAssign) -> ast.AST:
        """Drop a variable's annotation."""
        plain = ast.Assign([node.target], node.value) if node.value else ast.Pass()
        return ast.copy_location(plain, node)
