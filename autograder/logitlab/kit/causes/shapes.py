"""Trace a wrong shape back to the line that made it."""

import ast
from collections.abc import Sequence

from ..calling.caller import Variation, Workbench
from ..calling.watching import SEEN
from ..plain_data.printing import printable
from ..plain_data.values import Items, Numbers, Value
from ..suites.comparing import misfit
from ..suites.trial import Attempt
from .reasons import Reason

MAX_STEPS = 200_000
_WATCHED = ast.Name | ast.Call | ast.BinOp | ast.UnaryOp | ast.Subscript | ast.Attribute


def shape_reason(attempt: Attempt, functions: Sequence[str], bench: Workbench) -> Reason | None:
    """The line on which a column meets a row, or else that which gives the result a wrong shape."""
    marker, wrong = _Marker(), misfit(attempt.case, attempt.outputs)
    source = "\n".join(map(marker.marked, functions))
    bench.variation = Variation(source, MAX_STEPS, watch="shapes")
    [report] = bench.run([attempt.case.calls[wrong or 0].arguments])
    bench.variation = Variation()
    match report:
        case Items([Items(spread), Items(origin)]):
            if found := marker.expression(spread):
                _, line, (made, *operands) = found
                words = f"Shapes {' and '.join(operands)} meet here, and are stretched to {made}:"
                question = "Should both have the same shape?"
                return Reason("spread", f"{words}\n  `{line}`", question=question, line=line)
            found = marker.expression(origin) if wrong is not None and not attempt.crash else None
            if found and _is_to_blame(found[0], found[2], attempt.case.calls[wrong or 0].form):
                node, line, (made, *_) = found
                words = (
                    f"Its result gets the shape {made} from `{ast.unparse(node)}`, on this line:"
                )
                return Reason("origin", f"{printable(words)}\n  `{line}`", line=line, subject=made)
    return None


def _is_to_blame(node: ast.expr, shapes: list[str], wanted: str) -> bool:
    """An argument's own shape, or an array that is never summed, is a missing step and no line."""
    return not isinstance(node, ast.Name) and "shape" in wanted and shapes[0] not in wanted


class _Marker(ast.NodeTransformer):
    """Makes each expression of a function report its value."""

    def __init__(self) -> None:
        self.expressions: list[tuple[ast.expr, str]] = []  # each with its line
        self._lines: list[str] = []
        self._operands: list[int] = []

    def marked(self, source: str) -> str:
        self._lines = source.split("\n")
        return ast.unparse(self.visit(ast.parse(source)))

    def expression(self, told: list[Value]) -> tuple[ast.expr, str, list[str]] | None:
        """The expression that the child names, its line, and its own and its operands' shapes."""
        numbers = [part.values for part in told if isinstance(part, Numbers)]
        if len(numbers) < 2 or numbers[0] not in [[n] for n in range(len(self.expressions))]:
            return None
        shapes = [
            str(tuple(f"{n:g}" for n in sizes[:4])).replace("'", "") for sizes in numbers[1:5]
        ]
        return *self.expressions[int(numbers[0][0])], shapes

    def visit(self, node: ast.AST) -> ast.AST:
        if isinstance(node, ast.JoinedStr | ast.pattern):
            return node
        if not isinstance(node, _WATCHED) or isinstance(
            getattr(node, "ctx", None), ast.Store | ast.Del
        ):
            return self.generic_visit(node)
        number, outer = len(self.expressions), self._operands
        line = printable(self._lines[node.lineno - 1].strip())
        self.expressions.append((ast.parse(f"({ast.unparse(node)})", mode="eval").body, line))
        # Whoever adds an axis on the spot means the two to be stretched.
        is_arithmetic = isinstance(node, ast.BinOp) and not any(
            word in ast.unparse(node) for word in ("None", "newaxis")
        )
        self._operands = []
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute):
            method, node.func = node.func, node.func.value  # a method's operand is its owner
            self.generic_visit(node)
            method.value, node.func = node.func, method
        else:
            self.generic_visit(node)
        operands, self._operands = self._operands, [*outer, number]
        told = [ast.parse(repr(x), mode="eval").body for x in (number, operands, is_arithmetic)]
        return ast.Call(ast.Name(SEEN), [*told, node], [])
