"""Make small edits of a function, such as another operator, name or indent, the likeliest first.

`alternatives.py` proposes what could stand in one node's place. This file walks the function's
syntax tree, puts each proposal in, and writes the result out as source.
"""

import ast
import copy
import re
from collections import defaultdict
from collections.abc import Container, Iterator
from functools import lru_cache
from typing import Any, NamedTuple

from .alternatives import (
    LESS_LIKELY,
    LIKELY,
    edits_with_sizes,
    other_expressions,
    other_orders,
    other_statements,
)
from .questions import EditHint, question_about

_TYPE_TEST = re.compile(r"ndim|isscalar|isinstance")
_UNEDITED_FIELDS = ("annotation", "returns", "decorator_list")


class Edit(NamedTuple):
    """One edited version of a function."""

    rank: int  # LIKELY or LESS_LIKELY
    line: int  # the number of the line to blame, within the function
    source: str  # of the whole function, after the edit
    question: EditHint
    number: int  # its position among all the edits of its function


class _Replacement(NamedTuple):
    """A new value for one field of a syntax node, or for one item of the list in that field."""

    parent: ast.AST
    field: str
    at: int | None  # the item's position, or None for the whole field
    value: object

    def apply(self) -> "_Replacement":
        """Change the tree, and return the replacement that undoes this."""
        place: Any = vars(self.parent) if self.at is None else getattr(self.parent, self.field)
        key = self.field if self.at is None else self.at
        before, place[key] = place[key], self.value
        return self._replace(value=before)


class _Change(NamedTuple):
    """An edit that is planned on the tree, and not yet written out."""

    rank: int
    line: int
    replacements: list[_Replacement]
    # Its question, or else the old node and the new one, from which to find the question later.
    about: EditHint | tuple[ast.AST, ast.AST]


def edits_of(
    source: str, only: Container[int] | None = None, after: Edit | None = None
) -> Iterator[Edit]:
    """Yield the distinct edits of one function, on every line or `only` on the lines given.

    With `after`, yield edits of the function as that first edit leaves it.
    """
    function, changes = _plan_once(source)
    seen = {ast.unparse(function)}
    if after:
        function, changes = _plan(source)  # a tree of its own, since this change is not undone
        for replacement in changes[after.number].replacements:
            replacement.apply()
        changes = _all_changes(ast.fix_missing_locations(function))
    for number, (rank, line, replacements, about) in enumerate(changes):
        if only is not None and line not in only:
            continue
        edited = _source_with(function, replacements)
        if edited not in seen:
            seen.add(edited)
            question = about if isinstance(about, EditHint) else question_about(*about)
            yield Edit(rank, line, edited, question, number)


def _plan(source: str) -> tuple[ast.FunctionDef, list[_Change]]:
    """Return the function's tree, and every change of that tree that is worth a try."""
    function = ast.parse(source).body[0]
    assert isinstance(function, ast.FunctionDef)
    return function, _all_changes(function)


_plan_once = lru_cache(maxsize=8)(_plan)


def _source_with(function: ast.FunctionDef, replacements: list[_Replacement]) -> str:
    """Return the function's source with the replacements made, and leave its tree as it was."""
    undoing = [replacement.apply() for replacement in replacements]
    source = ast.unparse(function)
    for replacement in reversed(undoing):
        replacement.apply()
    return source


def _all_changes(function: ast.FunctionDef) -> list[_Change]:
    """Return the changes in the order in which to try them."""
    single = list(_single_changes(function))
    changes = [*_repeated_changes(single), *single, *_renamings(function)]
    return sorted(changes, key=lambda change: (change.rank, not _is_first_in_its_rank(change)))


def _is_first_in_its_rank(change: _Change) -> bool:
    """Return whether it is made in several places at once, or removes a step.

    Removals go first because another edit may only make a needless step harmless.
    """
    if isinstance(change.about, EditHint):
        return change.about is EditHint.REPEATED_CHANGE
    old, new = change.about
    return isinstance(new, ast.Pass) or new in ast.iter_child_nodes(old)


def _single_changes(function: ast.FunctionDef) -> Iterator[_Change]:
    """Yield each change of one expression, of one statement, or of the order in one block."""
    arguments = [argument.arg for argument in function.args.args]
    names = _local_names(function)
    type_tests = _parts_of_type_tests(function)  # an edit that only avoids a branch mends nothing
    for parent, field, content in _editable_fields(function):
        children = enumerate(content) if isinstance(content, list) else [(None, content)]
        for at, old in children:
            if isinstance(old, ast.stmt):
                options: list[tuple[int, ast.AST]] = [(LIKELY, s) for s in other_statements(old)]
            elif isinstance(old, ast.expr) and old not in type_tests:
                is_value = field != "func" and not _is_module_or_text(old, parent, names)
                options = list(other_expressions(old, names, is_value))
                if is_value and (isinstance(old, ast.Constant) or isinstance(parent, ast.Return)):
                    options += edits_with_sizes(old, arguments)
            else:
                continue
            for rank, new in options:
                yield _Change(rank, old.lineno, [_Replacement(parent, field, at, new)], (old, new))
        if field in ("body", "orelse") and isinstance(content, list):
            for line, block, question in other_orders(content):
                yield _Change(LIKELY, line, [_Replacement(parent, field, None, block)], question)


def _editable_fields(function: ast.FunctionDef) -> Iterator[tuple[ast.AST, str, Any]]:
    """Yield each node of the function with the name and content of each field to edit."""
    for node in ast.walk(function):
        if isinstance(node, ast.Raise):
            continue
        for field, content in ast.iter_fields(node):
            if field not in _UNEDITED_FIELDS:
                yield node, field, content


def _local_names(function: ast.FunctionDef) -> list[str]:
    """Return the function's parameters and then the names that it sets, each once."""
    nodes = list(ast.walk(function))
    names = [node.arg for node in nodes if isinstance(node, ast.arg)]
    names += [n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)]
    return list(dict.fromkeys(names))


def _parts_of_type_tests(function: ast.FunctionDef) -> set[ast.AST]:
    """Return every node in the test of an `if` that asks for a type or a number of dimensions."""
    parts: set[ast.AST] = set()
    for node in ast.walk(function):
        if isinstance(node, ast.If) and _TYPE_TEST.search(ast.unparse(node.test)):
            parts.update(ast.walk(node.test))
    return parts


def _renamings(function: ast.FunctionDef) -> Iterator[_Change]:
    """Yield changes that replace a name from outside the function by an argument, everywhere."""
    names = [node for node in ast.walk(function) if isinstance(node, ast.Name)]
    arguments = [argument.arg for argument in function.args.args]
    local = {*arguments, *(name.id for name in names if isinstance(name.ctx, ast.Store))}
    called = {ast.unparse(node.func) for node in ast.walk(function) if isinstance(node, ast.Call)}
    left_alone = local | called | {"np"}
    for outside in dict.fromkeys(name.id for name in names if name.id not in left_alone):
        line = min(name.lineno for name in names if name.id == outside)
        for argument in arguments:
            body = copy.deepcopy(function.body)
            for node in (node for statement in body for node in ast.walk(statement)):
                if isinstance(node, ast.Name) and node.id == outside:
                    node.id = argument
            yield _Change(LIKELY, line, [_Replacement(function, "body", None, body)], EditHint.NAME)


def _repeated_changes(single: list[_Change]) -> Iterator[_Change]:
    """Yield changes that each mend one slip in all the places where it was made."""
    groups = defaultdict[tuple[object, ...], list[_Change]](list)
    for change in single:
        if change.rank == LIKELY and not isinstance(change.about, EditHint):
            for key in _slip_keys(*change.about):
                groups[key].append(change)
    for group in groups.values():
        if len(group) > 1:
            replacements = [replacement for change in group for replacement in change.replacements]
            first_line = min(change.line for change in group)
            yield _Change(LESS_LIKELY, first_line, replacements, EditHint.REPEATED_CHANGE)


def _slip_keys(old: ast.AST, new: ast.AST) -> Iterator[tuple[object, ...]]:
    """Yield keys for the change from `old` to `new`. Changes that share one mend the same slip."""
    match old, new:
        case ast.Attribute(_, name), ast.Attribute(_, other):
            yield name, other
        case ast.BinOp(left, operator), ast.BinOp(same, other) if left is same:
            yield type(operator), type(other), old.right is new.right
        case ast.Compare(_, [operator]), ast.Compare(_, [other]):
            yield type(operator), type(other)
        case ast.Assign([target], value), ast.AugAssign() if not isinstance(value, ast.Constant):
            yield ast.unparse(target), "="
        case ast.AugAssign(target, operator), ast.AugAssign(_, other):
            yield ast.unparse(target), type(operator), type(other)
        case ast.BinOp(left, _, right), _ if new is left:  # such as `+ eps`, twice
            yield "without", ast.unparse(right)
    if isinstance(old, ast.Constant | ast.UnaryOp | ast.Compare | ast.Subscript | ast.Name):
        yield ast.unparse(old), ast.unparse(new)


def _is_module_or_text(node: ast.expr, parent: ast.AST, names: list[str]) -> bool:
    """Return whether the node is a string, or a module such as the `np` of `np.exp`."""
    if isinstance(node, ast.Constant):
        return isinstance(node.value, str)
    while isinstance(node, ast.Attribute):
        node = node.value
    return isinstance(parent, ast.Attribute) and isinstance(node, ast.Name) and node.id not in names
