"""Lines that look like a common slip. They are only tried first, and blamed if an edit passes."""

import ast
from collections.abc import Iterable, Iterator

from .alternatives import MAX_LINES_ABOVE_LOOP

_Loop = ast.For | ast.While
_IN_PLACE = {"append", "extend", "remove", "pop", "insert", "sort", "add", "update", "shuffle"}


def suspect_lines(source: str) -> set[int]:
    """Return the numbers of the lines of this function that look like a common slip."""
    function = ast.parse(source).body[0]
    return {node.lineno for node in _suspects(function)}


def _suspects(function: ast.stmt) -> Iterator[ast.stmt | ast.expr]:
    changed_in_place = _changed_names([function], in_place_only=True)
    for node in ast.walk(function):
        match node:
            case ast.Assign([ast.Name(one)], ast.Name(other)) if {one, other} & changed_in_place:
                yield node  # a second name, where a copy may be meant
            case ast.Expr(ast.Call(ast.Attribute(owner, method))) if (
                method not in _IN_PLACE or ast.unparse(owner) == "np"
            ):
                yield node  # a result that is thrown away
            case ast.Call(ast.Attribute(_, "zeros" | "ones" | "empty" | "eye"), [ast.Constant()]):
                yield node  # one size for every input
        for field in ("body", "orelse"):
            block = getattr(node, field, None)
            if not isinstance(block, list):
                continue
            for at, statement in enumerate(block):
                if isinstance(statement, _Loop):
                    yield from _suspects_around_loop(statement, block[:at], block[at + 1 :])


def _suspects_around_loop(
    loop: _Loop, above: list[ast.stmt], below: list[ast.stmt]
) -> Iterator[ast.stmt | ast.expr]:
    """Yield the suspects in a loop, and in the statements of its block above and below it."""
    counters = _changed_names([loop.target] if isinstance(loop, ast.For) else [])
    changed_inside = _changed_names(loop.body)
    stale_counters = counters - _changed_names(below)
    for node in _walk_all(below):
        if isinstance(node, ast.Name) and node.id in stale_counters:
            yield node  # the counter is read after the loop has ended
    for node in _walk_all(loop.body):
        match node:
            case ast.If(ast.Compare(ast.Name(one), _, [ast.Name(other)])):
                if not {one, other} <= changed_inside | counters:
                    yield node  # a best value so far that never changes
            case ast.For(target) if _changed_names([target]) & counters:
                yield node  # an inner loop with the same counter
    bounds = loop.test if isinstance(loop, ast.While) else loop.iter
    if any(ast.unparse(part) == "1" for part in ast.walk(bounds)):
        yield loop  # it may be off by one
    if isinstance(loop.body[-1], ast.Return):
        yield loop.body[-1]  # it ends the loop in its first round
    for node in above[-MAX_LINES_ABOVE_LOOP:]:
        match node:
            case ast.Assign([ast.Name(name)], ast.Constant() | ast.List([])):
                if name in changed_inside:
                    yield node  # a starting value that may belong inside the loop


def _walk_all(nodes: Iterable[ast.AST]) -> Iterator[ast.AST]:
    return (part for node in nodes for part in ast.walk(node))


def _changed_names(nodes: Iterable[ast.AST], *, in_place_only: bool = False) -> set[str]:
    """Return the names that this code visibly sets, or whose objects it changes in place."""
    found = set()
    for part in _walk_all(nodes):
        match part:
            case ast.Name(name, ast.Store()) if not in_place_only:
                found.add(name)
            case ast.Subscript(ast.Name(name), _, ast.Store()) | ast.AugAssign(ast.Name(name)):
                found.add(name)
            case ast.Attribute(ast.Name(name), method) if method in _IN_PLACE:
                found.add(name)
    return found
