"""Small edits of a function, such as another operator, name or indent, the likeliest first."""

import ast
import copy
import re
from collections import defaultdict
from collections.abc import Container, Iterator
from functools import lru_cache
from typing import Any, NamedTuple

from .questions import OF_NAMES, OF_PLACE, OF_PLACES, OF_REPEATS, OF_STEPS, question_about

_OPERATORS: list[list[Any]] = [
    [ast.Add, ast.Sub, ast.Mult, ast.Div, ast.MatMult, ast.FloorDiv, ast.Pow],
    [ast.Lt, ast.LtE, ast.Gt, ast.GtE, ast.Eq, ast.NotEq],
    [ast.And, ast.Or],
    [ast.BitAnd, ast.BitOr],
    [ast.In, ast.NotIn],
    [ast.Is, ast.IsNot],
]
_CONFUSED = """
    sum mean prod, min max, argmin argmax, minimum maximum, any all, log log10 log2 log1p exp sqrt,
    cdf sf pdf, std var, zeros ones, zeros_like ones_like, floor ceil round, append extend,
    int float round, dot outer multiply, solve dot, inv transpose, diag sum, size ndim, values keys,
    lgamma gamma, gammaln gamma, sorted list, math np, head tail, isna notna, uniform normal
"""
_WRAPPERS = ["-X", "abs(X)", "X.copy()", "X.T", "1 - X", "X ** 2", "X.sum()", "X.mean()", "2 * X"]
_WRAPPERS += ["X / 2", "X ** 0.5", "np.exp(X)", "np.log(X)", "len(X)", "X[1:]", "X[:, None]"]
_WRAPPERS += ["X.ravel()", "sorted(X)", "np.asarray(X, dtype=float)", "X[0]", "range(len(X))"]
_TYPE_TEST = re.compile(r"ndim|isscalar|isinstance")


class Edit(NamedTuple):
    rank: int  # 0 if it changes something that is there, 1 if it adds to it
    line: int
    source: str  # of the whole function
    question: str  # says what kind of edit it is, but not which
    number: int  # among all the edits of its function

    @property
    def is_removal(self) -> bool:
        return self.question == OF_STEPS


class _Change(NamedTuple):
    rank: int
    line: int
    holder: ast.AST
    field: str
    value: object  # for that field
    about: str | tuple[ast.AST, ast.AST]  # its question, or the old node and the new one


def edits_of(
    source: str, only: Container[int] | None = None, after: Edit | None = None
) -> Iterator[Edit]:
    """Of every line of one function, or `only` of some. `after` is an edit to make first."""
    function, changes = _parsed(source)
    seen = {ast.unparse(function)}
    if after:
        function, changes = _parsed.__wrapped__(source)  # a tree of its own, to change for good
        first = changes[after.number]
        setattr(first.holder, first.field, first.value)
        changes = _all_changes(ast.fix_missing_locations(function))
    for number, (rank, line, holder, field, value, about) in enumerate(changes):
        if only is not None and line not in only:
            continue
        before = getattr(holder, field)
        setattr(holder, field, value)
        edited = ast.unparse(ast.fix_missing_locations(function))
        setattr(holder, field, before)
        if edited not in seen:
            seen.add(edited)
            question = about if isinstance(about, str) else question_about(*about)
            yield Edit(rank, line, edited, question, number)


@lru_cache(maxsize=8)
def _parsed(source: str) -> tuple[ast.FunctionDef, list[_Change]]:
    function = ast.parse(source).body[0]
    assert isinstance(function, ast.FunctionDef)
    return function, _all_changes(function)


def _all_changes(function: ast.FunctionDef) -> list[_Change]:
    changes = [*_changes(function), *_renamings(function), *_repeated(function)]
    return sorted(changes, key=lambda change: change.rank)


def _changes(function: ast.FunctionDef) -> Iterator[_Change]:
    nodes = list(ast.walk(function))
    names = [node.arg for node in nodes if isinstance(node, ast.arg)]
    names += [n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)]
    tests = [
        n.test for n in nodes if isinstance(n, ast.If) and _TYPE_TEST.search(ast.unparse(n.test))
    ]
    spared = {part for test in tests for part in ast.walk(test)}  # to avoid a branch mends nothing
    for holder in nodes:
        for field, content in ast.iter_fields(holder):
            if field in ("annotation", "returns", "decorator_list") or isinstance(
                holder, ast.Raise
            ):
                continue
            items = content if isinstance(content, list) else [content]
            for at, item in enumerate(items):
                options: Any = ()
                if isinstance(item, ast.expr) and item not in spared:
                    is_value = field != "func" and not _is_module_or_text(item, holder, names)
                    options = _expressions(item, list(dict.fromkeys(names)), is_value)
                    options = ((rank, item.lineno, [new]) for rank, new in options)
                elif isinstance(item, ast.stmt):
                    options = _statements(item)
                for rank, line, new in options:
                    value = [*items[:at], *new, *items[at + 1 :]] if items is content else new[0]
                    yield _Change(rank, line, holder, field, value, (item, new[0]))
            if field in ("body", "orelse") and isinstance(content, list):
                for line, block, question in _moved(content):
                    yield _Change(0, line, holder, field, block, question)


def _renamings(function: ast.FunctionDef) -> Iterator[_Change]:
    """A name from outside gives way to an argument, wherever it stands."""
    names = [node for node in ast.walk(function) if isinstance(node, ast.Name)]
    arguments = [argument.arg for argument in function.args.args]
    own = {*arguments, *(name.id for name in names if isinstance(name.ctx, ast.Store))}
    called = {ast.unparse(node.func) for node in ast.walk(function) if isinstance(node, ast.Call)}
    for word in dict.fromkeys(name.id for name in names if name.id not in own | called | {"np"}):
        line = min(name.lineno for name in names if name.id == word)
        for argument in arguments:
            body = copy.deepcopy(function.body)
            for node in (node for statement in body for node in ast.walk(statement)):
                if isinstance(node, ast.Name) and node.id == word:
                    node.id = argument
            yield _Change(0, line, function, "body", body, OF_NAMES)


def _repeated(function: ast.FunctionDef) -> Iterator[_Change]:
    """A routine, a number or an operator gives way to another, everywhere that it stands."""
    places = defaultdict[tuple[str, Any], list[int]](list)
    for node in ast.walk(function):
        if word := _word(node):
            places[word].append(getattr(node, "lineno", 1))
    for (field, old), lines in places.items():
        rivals: Any = {"attr": _confused_with(old), "value": [0, 1, 2], "op": [ast.Pow()]}[field]
        for new in rivals if len(lines) > 1 else ():
            body = copy.deepcopy(function.body)
            for node in (node for statement in body for node in ast.walk(statement)):
                if _word(node) == (field, old):
                    setattr(node, field, new)
            yield _Change(1, min(lines), function, "body", body, OF_REPEATS)


def _word(node: ast.AST) -> tuple[str, Any] | None:
    """The field of a node that may hold a repeated slip, and what it holds."""
    match node:
        case ast.Attribute(_, name):
            return "attr", name
        case ast.Constant(int(number)):
            return "value", number
        case ast.BinOp(_, ast.BitXor()):
            return "op", "^"
    return None


def _is_module_or_text(node: ast.expr, holder: ast.AST, names: list[str]) -> bool:
    if isinstance(node, ast.Constant):
        return isinstance(node.value, str)
    while isinstance(node, ast.Attribute):
        node = node.value
    return isinstance(holder, ast.Attribute) and isinstance(node, ast.Name) and node.id not in names


def _with(node: Any, **fields: object) -> Any:
    changed = copy.copy(node)
    vars(changed).update(fields)
    return changed


def _filled(template: str, node: ast.expr) -> ast.expr:
    filled = ast.parse(template.replace("X", f"({ast.unparse(node)})"), mode="eval").body
    return ast.increment_lineno(filled, node.lineno - 1)


def _rivals(operator: ast.AST) -> list[Any]:
    return [other() for group in _OPERATORS if type(operator) in group for other in group]


def _confused_with(word: str) -> list[str]:
    groups = (group.split() for group in _CONFUSED.split(","))
    return [other for group in groups if word in group for other in group]


def _expressions(
    node: ast.expr, names: list[str], is_value: bool
) -> Iterator[tuple[int, ast.expr]]:
    if not isinstance(getattr(node, "ctx", ast.Load()), ast.Load):
        if isinstance(node, ast.Name):
            yield from ((1, _with(node, id=name)) for name in names)
        return
    yield from ((0, other) for other in _replacements(node, names if is_value else []))
    if isinstance(node, ast.Call):  # it gives way to a name from deep inside it
        yield from ((1, n) for n in ast.walk(node) if isinstance(n, ast.Name) and n.id in names)
    if is_value and not isinstance(node, ast.Slice | ast.Starred | ast.FormattedValue | ast.Tuple):
        if isinstance(node, ast.Compare | ast.BoolOp):
            yield 0, _filled("not X", node)
        elif not isinstance(node, ast.Constant):
            yield from ((1, _filled(wrapper, node)) for wrapper in ["X + 1", "X - 1", *_WRAPPERS])
        else:
            yield from ((1, ast.Name(name, ast.Load())) for name in names)


def _replacements(node: ast.expr, names: list[str]) -> Iterator[ast.expr]:
    match node:
        case ast.Name(word):
            yield from (ast.Name(other, ast.Load()) for other in [*_confused_with(word), *names])
        case ast.Attribute(owner, word):
            yield from (_with(node, attr=other) for other in _confused_with(word))
            yield owner
        case ast.Constant(bool(truth)):
            yield ast.Constant(not truth)
        case ast.Constant(int(n) | float(n)):
            for other in (n + 1, n - 1, -n, 0, 1, 2, 0.5, n * 100, n / 1e6):
                yield _filled(repr(other), node)
            yield from (_filled(f"{sign}float('inf')", node) for sign in ("", "-"))
        case ast.UnaryOp(_, operand):
            yield operand
        case ast.BoolOp(operator, values):
            yield from (_with(node, op=other) for other in _rivals(operator))
            yield from values
        case ast.Compare(_, [operator], _):
            yield from (_with(node, ops=[other]) for other in _rivals(operator))
        case ast.BinOp():
            yield from _of_arithmetic(node)
        case ast.Call():
            yield from _of_call(node)
        case ast.Subscript(whole):
            yield whole
        case ast.Slice(lower, upper):
            yield from (_with(node, lower=upper, upper=lower), _with(node, lower=None))
            yield _with(node, upper=None)
        case ast.IfExp(_, body, orelse):
            yield _with(node, body=orelse, orelse=body)


def _of_arithmetic(node: ast.BinOp) -> Iterator[ast.expr]:
    left, right = node.left, node.right
    for other in _rivals(node.op):
        # A large power of whole numbers could not be interrupted.
        if not isinstance(other, ast.Pow) or getattr(right, "value", None) in (2, 3, 0.5):
            yield _with(node, op=other)
    if isinstance(node.op, ast.BitXor):
        yield _with(node, op=ast.Pow())
    if not isinstance(node.op, ast.Pow):
        yield _with(node, left=right, right=left)
    yield from (left, right)
    if isinstance(left, ast.BinOp):
        yield _with(left, right=_with(node, left=left.right))
    if isinstance(right, ast.BinOp):
        yield _with(right, left=_with(node, right=right.left))


def _of_call(node: ast.Call) -> Iterator[ast.expr]:
    arguments, keywords = node.args, node.keywords
    yield from (argument for argument in arguments[:1] if not isinstance(argument, ast.Starred))
    if isinstance(node.func, ast.Attribute) and node.func.attr != "copy":
        yield node.func.value
    for at in range(len(arguments) - 1):
        yield _with(
            node, args=[*arguments[:at], *arguments[at : at + 2][::-1], *arguments[at + 2 :]]
        )
    yield from (_with(node, keywords=[k for k in keywords if k is not drop]) for drop in keywords)
    yield _with(node, args=arguments[1:])
    if getattr(node.func, "attr", "") in ("sum", "mean", "var", "std", "max", "min"):
        for axis in (0, 1):
            yield _with(node, keywords=[*keywords, ast.keyword("axis", ast.Constant(axis))])


def _statements(node: ast.stmt) -> Iterator[tuple[int, int, list[ast.stmt]]]:
    """Each with its rank and line, and the statements to put in the node's place."""
    others: list[ast.stmt] = []
    match node:
        case ast.AugAssign(target, operator, value):
            others = [_with(node, op=other) for other in _rivals(operator)[:4]]
            others += [ast.Assign([target], ast.BinOp(target, operator, value))]
            others += [ast.Assign([target], value)]
        case ast.Assign([ast.Name() | ast.Subscript() as target], value):
            others = [ast.AugAssign(target, ast.Add(), value)]
        case ast.Expr(ast.Constant()):
            return
        case ast.Expr(value):
            others = [ast.Return(value)]
            if isinstance(value, ast.Call) and isinstance(value.func, ast.Attribute):
                others += [ast.Assign([value.func.value], value)]
            if isinstance(value, ast.Call) and value.args:
                others += [ast.Return(value.args[0]), ast.Assign([value.args[0]], value)]
        case ast.If(ast.Compare(ast.Name() as one, _, [ast.Name() as other]), body):
            # The best so far is compared with, but never brought up to date.
            updates = ast.Assign([one], other), ast.Assign([other], one)
            others = [_with(node, body=[*body, update]) for update in updates]
        case ast.For(ast.Name(counter), steps):  # it may hide the counter of an outer loop
            others = [_with(copy.deepcopy(node), iter=steps)]
            for part in set(ast.walk(others[0])).difference(ast.walk(steps)):
                if isinstance(part, ast.Name) and part.id == counter:
                    part.id = f"inner_{counter}"
        case ast.Break() | ast.Continue():
            others = [ast.Break(), ast.Continue()]
    if not isinstance(node, ast.Import | ast.ImportFrom):
        others.append(ast.Pass())
    yield from ((0, node.lineno, [other]) for other in others)


def _moved(block: list[ast.stmt]) -> Iterator[tuple[int, list[ast.stmt], str]]:
    """One statement taken into a loop or an `if`, out of one, or past its neighbour."""
    for at, node in enumerate(block):
        above, below = block[:at], block[at + 1 :]
        is_movable = not isinstance(node, ast.Expr | ast.Import | ast.ImportFrom)
        if below and is_movable and not isinstance(below[0], ast.Return):
            yield below[0].lineno, [*above, below[0], node, *below[1:]], OF_PLACE
        if not isinstance(node, ast.For | ast.While | ast.If):
            continue
        first, last = node.body[0], node.body[-1]
        if len(node.body) > 1:
            yield last.lineno, [*above, _with(node, body=node.body[:-1]), last, *below], OF_PLACE
            yield first.lineno, [*above, first, _with(node, body=node.body[1:]), *below], OF_PLACE
        if below:
            longer = _with(node, body=[*node.body, below[0]])
            yield below[0].lineno, [*above, longer, *below[1:]], OF_PLACE
        for back in range(max(at - 3, 0), at) if not isinstance(node, ast.If) else ():
            for end in range(back + 1, min(back + 2, at) + 1):  # one statement, or two together
                inside = _with(node, body=[*above[back:end], *node.body])
                question = OF_PLACE if end == back + 1 else OF_PLACES
                yield above[back].lineno, [*above[:back], *above[end:], inside, *below], question
