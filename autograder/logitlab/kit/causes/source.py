"""What the text of an answer proves by itself: an argument that is not read, an endless loop."""

import ast
import math
import re
from collections.abc import Iterator, Sequence

import numpy as np

from ..plain_data.printing import printable
from ..source.statements import names_in
from ..suites.suite import Suite
from .reasons import Reason

_ONES = re.compile(r"(\w+\.)?ones(_like)?\(")
_SAME = r"(\w+\.)?(as)?array\({}[,)]"  # a conversion that keeps the columns


def stuck_loops(functions: Sequence[str]) -> Iterator[Reason]:
    """The `while` loops that cannot end once they have begun."""
    trees = [ast.parse(source) for source in functions]
    steady = _steady_routines(trees)
    for source, tree in zip(functions, trees, strict=True):
        for loop in (node for node in ast.walk(tree) if isinstance(node, ast.While)):
            inside = [node for statement in loop.body for node in ast.walk(statement)]
            can_leave = any(isinstance(node, ast.Break | ast.Return | ast.Raise) for node in inside)
            if can_leave or not _is_steady(loop.test, steady):
                continue
            # This is stated as a fact, so a name counts as changed if it possibly could be.
            touched = [
                n for n in inside if isinstance(getattr(n, "ctx", None), ast.Store | ast.Del)
            ]
            touched += [node for node in inside if isinstance(node, ast.Expr | ast.Attribute)]
            changed = {name for node in touched for name in names_in(node)}
            if not (names_in(loop.test) - {"np"}) & changed:
                line = printable(source.split("\n")[loop.lineno - 1].strip())
                words = f"Nothing inside this loop sets what it tests:\n  `{line}`"
                yield Reason("endless", words, "every case", line=line)


def _steady_routines(trees: Sequence[ast.Module]) -> set[str]:
    """The names of routines that give the same result each time, unlike a clock or a draw."""
    steady = {"len", "float", "int", "expit", *dir(math), *dir(np.linalg)}
    steady |= {name for name, value in vars(np).items() if callable(value)}
    own = [node for tree in trees for node in tree.body if isinstance(node, ast.FunctionDef)]
    steady -= {function.name for function in own}
    for _ in own:  # each pass admits those that call only the ones admitted so far
        steady |= {function.name for function in own if _is_steady(function, steady)}
    return steady


def _is_steady(code: ast.AST, routines: set[str]) -> bool:
    """Whether this code calls only these routines, and sets no name outside a function."""
    for node in ast.walk(code):
        if isinstance(node, ast.NamedExpr | ast.Global | ast.Nonlocal):
            return False
        if isinstance(node, ast.Call) and ast.unparse(node.func).split(".")[-1] not in routines:
            return False
    return True


def _asked_function(suite: Suite, functions: Sequence[str]) -> ast.FunctionDef | None:
    """The `def` of the answer itself, which comes before its helpers."""
    function = ast.parse(functions[0]).body[0] if functions else None
    if isinstance(function, ast.FunctionDef) and function.name == suite.name:
        return function
    return None


def unread_arguments(suite: Suite, functions: Sequence[str]) -> Iterator[Reason]:
    """The arguments that cannot reach the result."""
    if not (function := _asked_function(suite, functions)):
        return
    for name in (argument.arg for argument in function.args.args[: len(suite.parameters)]):
        words = ""
        for statement in function.body:
            uses = [n.ctx for n in ast.walk(statement) if isinstance(n, ast.Name) and n.id == name]
            if uses:
                if isinstance(statement, ast.Assign) and all(type(u) is ast.Store for u in uses):
                    words = f"The argument `{name}` is overwritten before it is read."
                break
        else:
            words = f"The argument `{name}` is never read."
        if words and not {"locals", "eval", "vars"} & names_in(function):
            yield Reason("argument", words, "every case", subject=name)


def has_while(functions: Sequence[str]) -> bool:
    """Whether any of these functions has a `while` loop."""
    return any(
        isinstance(n, ast.While) for source in functions for n in ast.walk(ast.parse(source))
    )


def without_handlers(functions: Sequence[str]) -> str:
    """The functions that have an `except`, changed so that it lets every error through."""
    changed = []
    for tree in map(ast.parse, functions):
        handlers = [node for node in ast.walk(tree) if isinstance(node, ast.ExceptHandler)]
        for handler in handlers:
            handler.body = [ast.Raise()]
        if handlers:
            changed.append(ast.unparse(tree))
    return "\n".join(changed)


def ones_added(suite: Suite, functions: Sequence[str], values: list[object]) -> Iterator[Reason]:
    """The lines that join ones to an argument whose first column holds ones already."""
    if not (function := _asked_function(suite, functions)):
        return
    designs = {
        argument.arg
        for argument, value in zip(function.args.args, values, strict=False)
        if isinstance(value, np.ndarray) and value.ndim == 2 and value[:, :1].size
        if (value[:, 0] == 1).all()
    }
    ones: set[str] = set()
    for statement in (s for s in function.body if not hasattr(s, "body")):
        for node in ast.walk(statement):
            parts = _joined(node)
            if any(part in ones or _ONES.match(part) for part in parts):
                for name in sorted(designs.intersection(parts)):
                    line = printable(functions[0].split("\n")[statement.lineno - 1].strip())
                    words = f"`{name}` starts with a column of ones already, and this adds more:"
                    yield Reason("ones", f"{words}\n  `{line}`", line=line, subject=name)
        if isinstance(statement, ast.Assign):
            names = {n for target in statement.targets for n in names_in(target)}
            value = ast.unparse(statement.value)
            ones = ones | names if _ONES.match(value) else ones - names
            designs -= {name for name in names if not re.match(_SAME.format(name), value)}


def _joined(node: ast.AST) -> list[str]:
    """The code of each array that this expression puts together with others."""
    match node:
        case ast.Subscript(ast.Attribute(_, "c_") | ast.Name("c_"), ast.Tuple(parts)):
            return list(map(ast.unparse, parts))
        case ast.Call(routine, [ast.Tuple(parts) | ast.List(parts), *_]):
            is_join = ast.unparse(routine).endswith(("stack", "concatenate"))
            return list(map(ast.unparse, parts)) if is_join else []
        case ast.Call(ast.Attribute(_, "append"), [one, other, *_]):
            return [ast.unparse(one), ast.unparse(other)]
        case ast.Call(ast.Attribute(_, "insert"), [whole, ast.Constant(0), ast.Constant(1), *_]):
            return [ast.unparse(whole), "ones(1)"]
    return []


def is_unfinished(functions: Sequence[str]) -> bool:
    """Whether the answer returns a bare `...`."""
    returns = (n for n in ast.walk(ast.parse("\n".join(functions[:1]))) if type(n) is ast.Return)
    return any(getattr(node.value, "value", None) is ... for node in returns)


def called_names(functions: Sequence[str]) -> list[str]:
    """The plain names that these functions call."""
    nodes = (node for source in functions for node in ast.walk(ast.parse(source)))
    calls = (node.func for node in nodes if isinstance(node, ast.Call))
    return list(dict.fromkeys(call.id for call in calls if isinstance(call, ast.Name)))
