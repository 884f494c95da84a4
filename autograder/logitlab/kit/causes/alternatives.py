"""Propose what a student may have meant in place of one expression, statement or block."""

import ast
import copy
from collections.abc import Callable, Iterator
from typing import Any

from .questions import EditHint

# The ranks of an edit. The likely ones are tried first, and mostly change what is there. The less
# likely ones mostly add a step, or bring in another name.
LIKELY, LESS_LIKELY = 0, 1
MAX_LINES_ABOVE_LOOP = 3  # how far above a loop a statement may stand that belongs inside it

# Each operator may have been meant for another of its group.
_OPERATOR_GROUPS: list[list[Any]] = [
    [ast.Add, ast.Sub, ast.Mult, ast.Div, ast.MatMult, ast.FloorDiv, ast.Pow],
    [ast.Lt, ast.LtE, ast.Gt, ast.GtE, ast.Eq, ast.NotEq],
    [ast.And, ast.Or],
    [ast.BitAnd, ast.BitOr],
    [ast.In, ast.NotIn],
    [ast.Is, ast.IsNot],
]
# So may each name. Commas part the groups.
_CONFUSED_NAMES = """
    sum mean prod, min max, argmin argmax, minimum maximum, any all, log log10 log2 log1p exp sqrt,
    cdf sf pdf, std var, zeros ones, zeros_like ones_like, floor ceil round, append extend,
    int float round, dot outer multiply, solve dot, inv transpose, diag sum, size ndim, values keys,
    lgamma gamma, gammaln gamma, sorted list, math np, head tail, isna notna, uniform normal,
    loc iloc, ppf isf cdf, sort argsort, permutation shuffle, combinations permutations, int ceil
"""
# Steps that may be missing. X stands for the expression.
_WRAPPERS = ["X + 1", "X - 1"]
_WRAPPERS += ["-X", "abs(X)", "X.copy()", "X.T", "1 - X", "X ** 2", "X.sum()", "X.mean()", "2 * X"]
_WRAPPERS += ["X / 2", "X ** 0.5", "np.exp(X)", "np.log(X)", "len(X)", "X[1:]", "X[:, None]"]
_WRAPPERS += ["X.ravel()", "sorted(X)", "np.asarray(X, dtype=float)", "X[0]", "range(len(X))"]
_WRAPPERS += ["round(X)", "np.diag(X)", "1 / X", "1 / (1 + np.exp(-X))"]


def _copy_with(node: Any, **fields: object) -> Any:
    """Return a shallow copy of the syntax node, with these fields replaced."""
    changed = copy.copy(node)
    vars(changed).update(fields)
    return changed


def _fill_in(templates: list[str], node: ast.expr) -> list[ast.expr]:
    """Return each template as an expression, with the node in place of each X."""
    code = f"({ast.unparse(node)})"
    return [_parse_at(node, template.replace("X", code)) for template in templates]


def _parse_at(node: ast.expr, code: str) -> ast.expr:
    """Parse an expression, and give it the line number of the node that it will replace."""
    blank_lines = "\n" * (node.lineno - 1)
    return ast.parse(blank_lines + code, mode="eval").body


def _similar_operators(operator: ast.AST) -> list[Any]:
    """Return the operators of this one's group, itself included."""
    return [other() for group in _OPERATOR_GROUPS if type(operator) in group for other in group]


def _confused_with(word: str) -> list[str]:
    """Return the names of each group that holds this one, itself included."""
    groups = (group.split() for group in _CONFUSED_NAMES.split(","))
    return [other for group in groups if word in group for other in group]


def other_expressions(
    node: ast.expr, names: list[str], is_value: bool
) -> Iterator[tuple[int, ast.expr]]:
    """Yield expressions to put in the node's place, each after its rank.

    `names` are the function's local names. `is_value` is false for a string, a module and what is
    called: no variable replaces those, and no step is added to them.
    """
    is_target = not isinstance(getattr(node, "ctx", ast.Load()), ast.Load)
    if is_target:
        if isinstance(node, ast.Name):
            yield from ((LESS_LIKELY, _copy_with(node, id=name)) for name in names)
        return
    for other in _likely_expressions(node, names if is_value else []):
        yield LIKELY, other
    if isinstance(node, ast.Call):  # replace it by a name from anywhere inside it
        for part in ast.walk(node):
            if isinstance(part, ast.Name) and part.id in names:
                yield LESS_LIKELY, part
    if not is_value or isinstance(node, ast.Slice | ast.Starred | ast.FormattedValue | ast.Tuple):
        return
    if isinstance(node, ast.Compare | ast.BoolOp):
        yield from ((LIKELY, negated) for negated in _fill_in(["not X"], node))
    elif isinstance(node, ast.Constant):
        yield from ((LESS_LIKELY, ast.Name(name, ast.Load())) for name in names)
    else:
        yield from ((LESS_LIKELY, wrapped) for wrapped in _fill_in(_WRAPPERS, node))


def edits_with_sizes(node: ast.expr, arguments: list[str]) -> Iterator[tuple[int, ast.expr]]:
    """Yield ranked edits that put an argument's size for a whole number, or scale a value by it."""
    lengths = [f"len({name})" for name in arguments]
    if not isinstance(node, ast.Constant):
        code = ast.unparse(node)
        for length in lengths:
            yield LESS_LIKELY, _parse_at(node, f"({code}) / {length}")
            yield LESS_LIKELY, _parse_at(node, f"({code}) * {length}")
    elif type(node.value) is int and node.value > 1:
        widths = [f"{name}.shape[1]" for name in arguments]
        yield from ((LIKELY, _parse_at(node, size)) for size in lengths + widths)


def _likely_expressions(node: ast.expr, names: list[str]) -> Iterator[ast.expr]:
    """Yield the node with one name, number or operator changed, or with one step left out."""
    match node:
        case ast.Name(word):
            yield from (ast.Name(other, ast.Load()) for other in [*_confused_with(word), *names])
        case ast.Attribute(owner, word):
            yield from (_copy_with(node, attr=other) for other in _confused_with(word))
            yield owner
        case ast.Constant(bool(truth)):
            yield ast.Constant(not truth)
        case ast.Constant(int(n) | float(n)):
            for other in (n + 1, n - 1, -n, 0, 1, 2, 0.5, n * 100, n / 1e6):
                yield _parse_at(node, repr(other))
            yield from (_parse_at(node, f"{sign}float('inf')") for sign in ("", "-"))
        case ast.UnaryOp(_, operand):
            yield operand
            if isinstance(operand, ast.Constant):
                yield ast.Constant(0)
        case ast.BoolOp(operator, values):
            yield from (_copy_with(node, op=other) for other in _similar_operators(operator))
            yield from values
        case ast.Compare(_, [operator], _):
            yield from (_copy_with(node, ops=[other]) for other in _similar_operators(operator))
        case ast.BinOp():
            yield from _other_arithmetic(node)
        case ast.Call():
            yield from _other_calls(node)
        case ast.Subscript(whole):
            yield whole
        case ast.Slice(lower, upper):
            yield from (_copy_with(node, lower=upper, upper=lower), _copy_with(node, lower=None))
            yield _copy_with(node, upper=None)
        case ast.IfExp(_, body, orelse):
            yield _copy_with(node, body=orelse, orelse=body)


def _other_arithmetic(node: ast.BinOp) -> Iterator[ast.expr]:
    """Yield each operand alone, and the node with another operator, order or bracket."""
    left, right = node.left, node.right
    yield from (left, right)
    for other in _similar_operators(node.op):
        # A large power of whole numbers could not be interrupted.
        if not isinstance(other, ast.Pow) or getattr(right, "value", None) in (2, 3, 0.5):
            yield _copy_with(node, op=other)
    if isinstance(node.op, ast.BitXor):
        yield _copy_with(node, op=ast.Pow())
    if not isinstance(node.op, ast.Pow):
        yield _copy_with(node, left=right, right=left)
    if isinstance(left, ast.BinOp):  # (a + b) * c becomes a + b * c
        yield _copy_with(left, right=_copy_with(node, left=left.right))
    if isinstance(right, ast.BinOp):  # a + b * c becomes (a + b) * c
        yield _copy_with(right, left=_copy_with(node, right=right.left))
    if isinstance(left, ast.BinOp) and isinstance(right, ast.BinOp):
        # a + b - c * d becomes a + (b - c) * d
        middle = _copy_with(node, left=left.right, right=right.left)
        yield _copy_with(left, right=_copy_with(right, left=middle))
    for side, call in (("left", left), ("right", right)):  # a call's bracket closes too soon
        if isinstance(call, ast.Call) and len(call.args) == 1:
            inside = _copy_with(node, **{side: call.args[0]})  # log(a) + b becomes log(a + b)
            yield _copy_with(call, args=[inside])
        elif isinstance(call, ast.Call) and isinstance(call.func, ast.Attribute) and not call.args:
            inside = _copy_with(node, **{side: call.func.value})  # a.sum() * b to (a * b).sum()
            yield _copy_with(call, func=_copy_with(call.func, value=inside))


def _other_calls(node: ast.Call) -> Iterator[ast.expr]:
    """Yield the call left out, or with other arguments, another bracket or another axis."""
    arguments, keywords = node.args, node.keywords
    if arguments and not isinstance(arguments[0], ast.Starred):
        yield arguments[0]  # f(a) becomes a
    if isinstance(node.func, ast.Attribute) and node.func.attr != "copy":
        yield node.func.value  # a.f() becomes a
    for at in range(len(arguments) - 1):
        swapped = list(arguments)
        swapped[at], swapped[at + 1] = swapped[at + 1], swapped[at]
        yield _copy_with(node, args=swapped)
    for dropped in keywords:
        yield _copy_with(node, keywords=[k for k in keywords if k is not dropped])
    yield _copy_with(node, args=arguments[1:])
    for at, argument in enumerate(arguments):  # a step is inside the call, but belongs after it
        for operand, apply_step in _split_last_step(argument):
            call = _copy_with(node, args=[*arguments[:at], operand, *arguments[at + 1 :]])
            yield apply_step(call)
    if getattr(node.func, "attr", "") in ("sum", "mean", "var", "std", "max", "min"):
        others = [keyword for keyword in keywords if keyword.arg != "axis"]
        for axis in (0, 1):
            yield _copy_with(node, keywords=[*others, ast.keyword("axis", ast.Constant(axis))])


def _split_last_step(node: ast.expr) -> Iterator[tuple[ast.expr, Callable[[ast.expr], ast.expr]]]:
    """Yield each operand of the expression's last step, with a function that applies that step.

    For `a * 2`, one pair is `a` and a function that makes `x * 2` of any `x`.
    """
    match node:
        case ast.BinOp(left, _, right):
            yield left, lambda other: _copy_with(node, left=other)
            yield right, lambda other: _copy_with(node, right=other)
            if isinstance(node.op, ast.Sub):  # 1 - z is 1 + (-z)
                yield (
                    ast.UnaryOp(ast.USub(), right),
                    lambda other: ast.BinOp(left, ast.Add(), other),
                )
        case ast.Call(_, [only]) if not isinstance(only, ast.Starred):
            yield only, lambda other: _copy_with(node, args=[other])
        case ast.Call(ast.Attribute(owner) as method, []):
            yield owner, lambda other: _copy_with(node, func=_copy_with(method, value=other))


def other_statements(node: ast.stmt) -> Iterator[ast.stmt]:
    """Yield statements to put in the node's place. The last is `pass`, which removes it."""
    others: list[ast.stmt] = []
    match node:
        case ast.AugAssign(target, operator, value):
            commonest = _similar_operators(operator)[:4]  # in arithmetic: + - * /
            others = [_copy_with(node, op=other) for other in commonest]
            others += [ast.Assign([target], ast.BinOp(target, operator, value))]
            others += [ast.Assign([target], value)]
        case ast.Assign([ast.Name() | ast.Subscript() as target], value):
            others = [ast.AugAssign(target, ast.Add(), value)]
        case ast.Expr(ast.Constant()):  # a docstring
            return
        case ast.Expr(value):  # its value is thrown away
            others = [ast.Return(value)]
            if isinstance(value, ast.Call):
                others += [ast.Return(argument) for argument in value.args[:1]]
                # Only a name is set, since `np.random = ...` would outlast the call.
                targets = [getattr(value.func, "value", None), *value.args[:1]]
                others += [ast.Assign([t], value) for t in targets if isinstance(t, ast.Name)]
        case ast.If(ast.Compare(ast.Name() as one, _, [ast.Name() as other]), body):
            # As in `if score < best:` without `best = score`.
            updates = ast.Assign([one], other), ast.Assign([other], one)
            others = [_copy_with(node, body=[*body, update]) for update in updates]
        case ast.For(ast.Name(counter), steps):  # it may hide the counter of an outer loop
            others = [_copy_with(copy.deepcopy(node), iter=steps)]
            for part in set(ast.walk(others[0])).difference(ast.walk(steps)):
                if isinstance(part, ast.Name) and part.id == counter:
                    part.id = f"inner_{counter}"
        case ast.Break() | ast.Continue():
            others = [ast.Break(), ast.Continue()]
    if not isinstance(node, ast.Import | ast.ImportFrom):
        others.append(ast.Pass())
    for new in others:
        yield ast.fix_missing_locations(ast.copy_location(new, node))


def other_orders(block: list[ast.stmt]) -> Iterator[tuple[int, list[ast.stmt], EditHint]]:
    """Yield the block with a statement moved past its neighbour, or in or out of a loop or `if`.

    Each new block comes between the number of the moved line and the question to ask about it.
    """
    for at, node in enumerate(block):
        above, below = block[:at], block[at + 1 :]
        is_movable = not isinstance(node, ast.Expr | ast.Import | ast.ImportFrom)
        if below and is_movable and not isinstance(below[0], ast.Return):
            yield below[0].lineno, [*above, below[0], node, *below[1:]], EditHint.MOVED_LINE
        if isinstance(node, ast.For | ast.While | ast.If):
            for moved, statements in _other_indents(node, below):
                yield moved.lineno, [*above, *statements], EditHint.MOVED_LINE
        if isinstance(node, ast.For | ast.While):
            for moved, statements, question in _moves_into_loop(node, above):
                yield moved.lineno, [*statements, *below], question


def _other_indents(
    node: ast.For | ast.While | ast.If, below: list[ast.stmt]
) -> Iterator[tuple[ast.stmt, list[ast.stmt]]]:
    """Move the body's last or first statement out, or the next one in.

    Yield the moved statement, and what then takes the place of the node and all `below` it.
    """
    first, last = node.body[0], node.body[-1]
    if len(node.body) > 1:
        yield last, [_copy_with(node, body=node.body[:-1]), last, *below]
        yield first, [first, _copy_with(node, body=node.body[1:]), *below]
    if below:
        yield below[0], [_copy_with(node, body=[*node.body, below[0]]), *below[1:]]


def _moves_into_loop(
    loop: ast.For | ast.While, above: list[ast.stmt]
) -> Iterator[tuple[ast.stmt, list[ast.stmt], EditHint]]:
    """Move one statement from above the loop to the start of its body, or two together.

    Yield the first moved statement, what takes the place of the loop and all `above` it, and the
    question to ask.
    """
    for start in range(max(len(above) - MAX_LINES_ABOVE_LOOP, 0), len(above)):
        for count, question in ((1, EditHint.MOVED_LINE), (2, EditHint.MOVED_TWO_LINES)):
            if (end := start + count) <= len(above):
                longer_loop = _copy_with(loop, body=[*above[start:end], *loop.body])
                yield above[start], [*above[:start], *above[end:], longer_loop], question
