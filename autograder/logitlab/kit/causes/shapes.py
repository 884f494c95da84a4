"""Trace a wrong shape back to the line that made it.

The answer is rewritten so that each expression reports its value to a `ShapeLog`
(calling/watching.py), and is then called once more.
"""

import ast
from collections.abc import Sequence
from typing import NamedTuple

from ..calling.caller import Variation, Workbench
from ..calling.watching import SHAPE_HOOK
from ..plain_data.printing import printable
from ..plain_data.values import Items, Numbers, Value, is_form_of_another_shape
from ..suites.comparing import first_wrong_form
from ..suites.trial import Attempt
from .reasons import Reason
from .varying import varying

MAX_STEPS = 200_000
_MAX_SHAPES_SHOWN = _MAX_AXES_SHOWN = 4
_WATCHED = ast.Name | ast.Call | ast.BinOp | ast.UnaryOp | ast.Subscript | ast.Attribute


class _Culprit(NamedTuple):
    """An expression that the log names, with shapes written as Python writes them."""

    node: ast.expr
    line: str
    shape: str
    operand_shapes: list[str]


def shape_reason(attempt: Attempt, functions: Sequence[str], bench: Workbench) -> Reason | None:
    """Return the line where a column meets a row, or else where the result gets a wrong shape."""
    misfitting_call = first_wrong_form(attempt.case, attempt.outputs)
    call = attempt.case.calls[misfitting_call or 0]
    instrumenter = _Instrumenter()
    source = "\n".join(map(instrumenter.rewrite, functions))
    with varying(bench, Variation(source, MAX_STEPS, watch="shapes")):
        [report] = bench.run([call.arguments])
    match report:
        case Items([Items(spread), Items(origin)]):
            if culprit := instrumenter.culprit_in(spread):
                return _spread_reason(culprit)
            if misfitting_call is not None and not attempt.crash:
                culprit = instrumenter.culprit_in(origin)
                if culprit and _is_to_blame(culprit, call.form):
                    return _origin_reason(culprit)
    return None


def _spread_reason(culprit: _Culprit) -> Reason:
    _, line, shape, operand_shapes = culprit
    words = f"Shapes {' and '.join(operand_shapes)} meet here, and are stretched to {shape}:"
    question = "Should both have the same shape?"
    return Reason("spread", words, question=question, line=line, quoted=f"`{line}`")


def _origin_reason(culprit: _Culprit) -> Reason:
    node, line, shape, _ = culprit
    words = f"Its result gets the shape {shape} from `{ast.unparse(node)}`, on this line:"
    return Reason("origin", printable(words), line=line, subject=shape, quoted=f"`{line}`")


def _is_to_blame(culprit: _Culprit, wanted_form: str) -> bool:
    """Return whether this expression made an array where one of another shape is wanted.

    If the shape is an argument's own, or one number is wanted, then a step is missing and no line
    is at fault.
    """
    wants_another_shape = is_form_of_another_shape(wanted_form, culprit.shape)
    return wants_another_shape and not isinstance(culprit.node, ast.Name)


def _show_shape(sizes: list[float]) -> str:
    texts = [f"{size:g}" for size in sizes[:_MAX_AXES_SHOWN]]
    return f"({texts[0]},)" if len(texts) == 1 else f"({', '.join(texts)})"


class _Instrumenter(ast.NodeTransformer):
    """Numbers the expressions of functions, and wraps each in a call of `ShapeLog.record`."""

    def __init__(self) -> None:
        self._expressions: list[tuple[ast.expr, str]] = []  # by number, each with its line
        self._lines: list[str] = []  # of the function that is being rewritten
        self._operands: list[int] = []  # the numbers of the current expression's operands so far

    def rewrite(self, source: str) -> str:
        """Return the source with each of its expressions wrapped."""
        self._lines = source.split("\n")
        return ast.unparse(self.visit(ast.parse(source)))

    def culprit_in(self, entry: list[Value]) -> _Culprit | None:
        """Read one half of `ShapeLog.report`. Return None if it is empty or malformed."""
        parts = [part.values for part in entry if isinstance(part, Numbers)]
        if len(parts) < 2:
            return None
        number, *shapes = parts
        if len(number) != 1 or number[0] not in range(len(self._expressions)):
            return None
        node, line = self._expressions[int(number[0])]
        shape, *operand_shapes = map(_show_shape, shapes[:_MAX_SHAPES_SHOWN])
        return _Culprit(node, line, shape, operand_shapes)

    def visit(self, node: ast.AST) -> ast.AST:
        """Return the node with its parts wrapped, and wrapped itself if its value is read."""
        if isinstance(node, ast.JoinedStr | ast.pattern):
            return node
        is_target = isinstance(getattr(node, "ctx", None), ast.Store | ast.Del)
        if is_target or not isinstance(node, _WATCHED):
            return self.generic_visit(node)
        number, earlier_operands, code = len(self._expressions), self._operands, ast.unparse(node)
        line = printable(self._lines[node.lineno - 1].strip())
        self._expressions.append((ast.parse(f"({code})", mode="eval").body, line))
        # Whoever adds an axis on the spot means the two to be stretched.
        adds_an_axis = "None" in code or "newaxis" in code
        is_arithmetic = isinstance(node, ast.BinOp) and not adds_an_axis
        self._operands = []
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute):
            method, node.func = node.func, node.func.value  # a method's operand is its owner
            self.generic_visit(node)
            method.value, node.func = node.func, method
        else:
            self.generic_visit(node)
        operands, self._operands = self._operands, [*earlier_operands, number]
        facts = [ast.parse(repr(x), mode="eval").body for x in (number, operands, is_arithmetic)]
        return ast.Call(ast.Name(SHAPE_HOOK), [*facts, node], [])
