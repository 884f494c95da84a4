"""What the text of an answer proves by itself: an argument that is not read, an endless loop.

`functions` always holds the source of the answer, if it has one, and then of its own helpers.
"""

import ast
import math
import re
from collections.abc import Iterator, Sequence

import numpy as np

from ..plain_data.printing import printable
from ..source.statements import names_in
from ..suites.suite import Suite
from .reasons import Reason

_MAKES_ONES = re.compile(r"(\w+\.)?ones(_like)?\(")
_CONVERTS_NAME = r"(\w+\.)?(as)?array\({}[,)]"  # as `np.asarray(X)`, which keeps the columns


def stuck_loops(functions: Sequence[str]) -> Iterator[Reason]:
    """Yield a reason for each `while` loop that cannot end once it has begun."""
    trees = [ast.parse(source) for source in functions]
    repeatable = _repeatable_routines(trees)
    for source, tree in zip(functions, trees, strict=True):
        for loop in (node for node in ast.walk(tree) if isinstance(node, ast.While)):
            inside = [node for statement in loop.body for node in ast.walk(statement)]
            can_leave = any(isinstance(node, ast.Break | ast.Return | ast.Raise) for node in inside)
            if can_leave or not _is_repeatable(loop.test, repeatable):
                continue
            if not (names_in(loop.test) - {"np"}) & _possibly_changed_names(inside):
                line = printable(source.split("\n")[loop.lineno - 1].strip())
                words = "Nothing inside this loop sets what it tests:"
                yield Reason("endless", words, "every case", line=line, quoted=f"`{line}`")


def _possibly_changed_names(nodes: Sequence[ast.AST]) -> set[str]:
    """Return each name that these nodes could change. It errs towards too many, never too few."""
    names: set[str] = set()
    for node in nodes:
        is_target = isinstance(getattr(node, "ctx", None), ast.Store | ast.Del)
        if is_target or isinstance(node, ast.Expr | ast.Attribute):  # a call may work in place
            names |= names_in(node)
    return names


def _repeatable_routines(trees: Sequence[ast.Module]) -> set[str]:
    """Return the names of routines that always give the same result, unlike a clock or a draw."""
    repeatable = {"len", "float", "int", "expit", *dir(math), *dir(np.linalg)}
    repeatable |= {name for name, value in vars(np).items() if callable(value)}
    own = [node for tree in trees for node in tree.body if isinstance(node, ast.FunctionDef)]
    repeatable -= {function.name for function in own}
    for _ in own:  # each pass admits those that call only the ones admitted so far
        repeatable |= {function.name for function in own if _is_repeatable(function, repeatable)}
    return repeatable


def _is_repeatable(code: ast.AST, routines: set[str]) -> bool:
    """Return whether the code calls only these routines, and has no `:=`, global or nonlocal."""
    for node in ast.walk(code):
        if isinstance(node, ast.NamedExpr | ast.Global | ast.Nonlocal):
            return False
        if isinstance(node, ast.Call) and ast.unparse(node.func).split(".")[-1] not in routines:
            return False
    return True


def def_of_answer(suite: Suite, functions: Sequence[str]) -> ast.FunctionDef | None:
    """Return a fresh tree of the answer's own `def`, or None if there are only helpers."""
    function = ast.parse(functions[0]).body[0] if functions else None
    if isinstance(function, ast.FunctionDef) and function.name == suite.name:
        return function
    return None


def unread_arguments(suite: Suite, functions: Sequence[str]) -> Iterator[Reason]:
    """Yield a reason for each argument whose value the answer never reads."""
    if not (function := def_of_answer(suite, functions)):
        return
    if {"locals", "eval", "vars"} & names_in(function):  # these can read it without its name
        return
    for argument in function.args.args[: len(suite.parameters)]:
        if fate := _why_unread(argument.arg, function.body):
            words = f"The argument `{argument.arg}` is {fate}."
            yield Reason("argument", words, "every case", subject=argument.arg)


def _why_unread(name: str, body: list[ast.stmt]) -> str:
    """Return why the body cannot read the argument's value, or "" if it may read it."""
    for statement in body:
        uses = [n.ctx for n in ast.walk(statement) if isinstance(n, ast.Name) and n.id == name]
        if uses:
            is_only_set = all(isinstance(use, ast.Store) for use in uses)
            if isinstance(statement, ast.Assign) and is_only_set:
                return "overwritten before it is read"
            return ""
    return "never read"


def has_while(functions: Sequence[str]) -> bool:
    """Return whether any of these functions has a `while` loop."""
    return any(isinstance(node, ast.While) for node in _nodes_of(functions))


def without_handlers(functions: Sequence[str]) -> str:
    """Return the source of the functions that have an `except`, changed to let errors out."""
    changed = []
    for tree in map(ast.parse, functions):
        handlers = [node for node in ast.walk(tree) if isinstance(node, ast.ExceptHandler)]
        for handler in handlers:
            handler.body = [ast.Raise()]
        if handlers:
            changed.append(ast.unparse(tree))
    return "\n".join(changed)


def second_columns_of_ones(
    suite: Suite, functions: Sequence[str], values: list[object]
) -> Iterator[Reason]:
    """Yield a reason for each line that joins ones to an argument that starts with ones already.

    `values` are the arguments of a failed call.
    """
    if not (function := def_of_answer(suite, functions)):
        return
    # As the statements go by: the names of matrices that start with ones, and of arrays of ones.
    arguments = zip(function.args.args, values, strict=False)
    designs = {argument.arg for argument, value in arguments if _starts_with_ones(value)}
    ones: set[str] = set()
    for statement in function.body:
        if hasattr(statement, "body"):  # a branch or a loop may not run
            continue
        for node in ast.walk(statement):
            parts = _joined_arrays(node)
            if any(part in ones or _MAKES_ONES.match(part) for part in parts):
                for name in sorted(designs.intersection(parts)):
                    line = printable(functions[0].split("\n")[statement.lineno - 1].strip())
                    words = f"`{name}` starts with a column of ones already, and this adds more:"
                    yield Reason("ones", words, line=line, subject=name, quoted=f"`{line}`")
        if isinstance(statement, ast.Assign):
            names = {n for target in statement.targets for n in names_in(target)}
            value = ast.unparse(statement.value)
            ones = ones | names if _MAKES_ONES.match(value) else ones - names
            designs -= {name for name in names if not re.match(_CONVERTS_NAME.format(name), value)}


def _starts_with_ones(value: object) -> bool:
    if not isinstance(value, np.ndarray) or value.ndim != 2 or not value.size:
        return False
    return bool((value[:, 0] == 1).all())


def _joined_arrays(node: ast.AST) -> list[str]:
    """Return the code of each array that this expression joins, as `np.c_` or `np.hstack` do."""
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
    """Return whether the answer has a `return ...`."""
    returned = (node.value for node in _nodes_of(functions[:1]) if isinstance(node, ast.Return))
    return any(isinstance(value, ast.Constant) and value.value is ... for value in returned)


def called_names(functions: Sequence[str]) -> list[str]:
    """Return the plain names, without a dot, that these functions call."""
    called = (node.func for node in _nodes_of(functions) if isinstance(node, ast.Call))
    return list(dict.fromkeys(node.id for node in called if isinstance(node, ast.Name)))


def _nodes_of(functions: Sequence[str]) -> Iterator[ast.AST]:
    return (node for source in functions for node in ast.walk(ast.parse(source)))
