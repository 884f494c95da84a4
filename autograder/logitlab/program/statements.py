"""Split code into top-level statements, so that a fault in one leaves the others standing."""

import ast
import re
import symtable
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

from logitlab.submission import Code

# With these, a statement can define a name without spelling it out.
_DYNAMIC = {"exec", "globals", "locals"}
# These change how later code runs, though they define nothing.
_SETTERS = {"seterr", "filterwarnings", "simplefilter", "setrecursionlimit"}
_BLOCK_START = re.compile(r"(def|class|import|from|if|for|while|with|try|print)\b|@|# ?%%|\w+ *=")
_DEFINED_NAME = re.compile(r"^[ \t]*def\s+(\w+)|\A(\w+) *=", re.MULTILINE)
_MAX_JOINED_BLOCKS = 30
_MAX_FAULTS = 50
_UNPARSABLE = (SyntaxError, ValueError, RecursionError, MemoryError)


@dataclass(frozen=True, eq=False)
class Statement:
    code: Code
    binds: frozenset[str] = frozenset()
    variables: frozenset[str] = frozenset()  # bound to something that other code could change
    uses: frozenset[str] = frozenset()
    stores_into: frozenset[str] = frozenset()  # table[key] = ..., thing.field = ...
    calls_methods_of: frozenset[str] = frozenset()  # rows.append(...)
    imports: frozenset[str] = frozenset()
    is_definition: bool = False
    is_dynamic: bool = False
    is_setting: bool = False
    is_stub: bool = False
    syntax_error: str = ""


@lru_cache(maxsize=512)  # most cells of a notebook are the handout's, and alike for everyone
def split(code: Code) -> tuple[Statement, ...]:
    lines = re.split(r"\r\n|\r|\n", code.source)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            return tuple(_parse(code.place, lines, code.first_line))
        except _UNPARSABLE:
            return tuple(_salvage(code.place, lines, code.first_line))


def _parse(place: str, lines: list[str], first_line: int) -> list[Statement]:
    groups: list[list[ast.stmt]] = []
    for node in ast.parse("\n".join(lines)).body:
        if groups and groups[-1][-1].end_lineno == node.lineno:  # joined by a semicolon
            groups[-1].append(node)
        else:
            groups.append([node])
    statements = []
    for nodes in groups:
        start = min(part.lineno for part in [nodes[0], *getattr(nodes[0], "decorator_list", [])])
        if isinstance(nodes[0], ast.Return):
            raise SyntaxError("'return' outside function", (place, start, 1, ""))
        source = "\n".join(lines[start - 1 : nodes[-1].end_lineno])
        statements.append(_analyse(Code(place, source, first_line + start - 1), nodes))
    return statements


def _salvage(place: str, lines: list[str], first_line: int) -> Iterator[Statement]:
    """Cuts where a line looks like the start of a statement, and keeps the pieces that parse."""
    cuts = [
        number
        for number, (above, line) in enumerate(pairwise(lines), start=1)
        if _BLOCK_START.match(line) and not above.startswith("@")
    ]
    cuts = [0, *cuts, len(lines)]
    block = faults = 0
    while block < len(cuts) - 1:
        start = cuts[block]
        errors = []
        # A cut may have fallen inside a long string or bracket, so longer pieces are tried too.
        reach = _MAX_JOINED_BLOCKS if faults < _MAX_FAULTS else 1
        for end in cuts[block + 1 : block + 1 + reach]:
            try:
                yield from _parse(place, lines[start:end], first_line + start)
            except _UNPARSABLE as error:
                errors.append(error)
            else:
                block += len(errors)
                break
        else:
            faults += 1
            yield _broken(place, lines[start : cuts[block + 1]], first_line + start, errors[0])
        block += 1


def _broken(place: str, lines: list[str], first_line: int, error: Exception) -> Statement:
    source = "\n".join(lines)
    offset = min(getattr(error, "lineno", None) or 1, len(lines)) - 1
    reason = error.msg if isinstance(error, SyntaxError) else "Python cannot read this code"
    reason = re.sub(r"line (\d+)", lambda at: f"line {int(at[1]) + first_line - 1}", reason)
    return Statement(
        Code(place, source, first_line),
        binds=frozenset(function or name for function, name in _DEFINED_NAME.findall(source)),
        syntax_error=f"{place}, line {first_line + offset}: SyntaxError: {reason}: "
        + lines[offset].strip(),
    )


def _analyse(code: Code, nodes: list[ast.stmt]) -> Statement:
    scope = symtable.symtable(code.source, code.place, "exec")
    symbols = scope.get_symbols()
    assigned = {symbol.get_name() for symbol in symbols if symbol.is_assigned()}
    imported = {symbol.get_name() for symbol in symbols if symbol.is_imported()}
    uses = {symbol.get_name() for symbol in symbols if symbol.is_referenced()}
    set_by_functions = set()
    for symbol in _inner_globals(scope):
        uses.add(symbol.get_name())
        if symbol.is_assigned() or symbol.is_imported():
            set_by_functions.add(symbol.get_name())

    is_definition = all(isinstance(node, ast.FunctionDef) for node in nodes)
    everything = [part for node in nodes for part in ast.walk(node)]
    actions = [] if is_definition else everything
    imports = {module for part in everything for module in _imported_modules(part)}
    fixed = is_definition or all(map(_assigns_fixed_value, nodes))
    return Statement(
        code,
        binds=frozenset(assigned | imported),
        variables=frozenset(set_by_functions | (set() if fixed else assigned - imported)),
        uses=frozenset(uses),
        stores_into=frozenset(
            _root_name(part)
            for part in actions
            if isinstance(part, ast.Attribute | ast.Subscript)
            and not isinstance(part.ctx, ast.Load)
        ),
        calls_methods_of=frozenset(
            _root_name(part.value.func)
            for part in actions
            if isinstance(part, ast.Expr) and isinstance(part.value, ast.Call)
        ),
        imports=frozenset(imports),
        is_definition=is_definition,
        is_dynamic=any(module.endswith(".*") for module in imports)
        or (not is_definition and bool(uses & _DYNAMIC)),
        is_setting=any(isinstance(p, ast.Attribute) and p.attr in _SETTERS for p in actions),
        is_stub=len(nodes) == 1 and _is_stub(nodes[0]),
    )


def _inner_globals(scope: symtable.SymbolTable) -> Iterator[symtable.Symbol]:
    for inner in scope.get_children():
        yield from (symbol for symbol in inner.get_symbols() if symbol.is_global())
        yield from _inner_globals(inner)


def _imported_modules(node: ast.AST) -> list[str]:
    if isinstance(node, ast.Import):
        return [alias.name for alias in node.names]
    if isinstance(node, ast.ImportFrom):
        return [f"{node.module}.{alias.name}" for alias in node.names]
    return []


def _root_name(node: ast.expr) -> str:
    while isinstance(node, ast.Attribute | ast.Subscript):
        node = node.value
    return node.id if isinstance(node, ast.Name) else ""


def _assigns_fixed_value(node: ast.stmt) -> bool:
    if not isinstance(node, ast.Assign | ast.AnnAssign):
        return False
    value = node.value.operand if isinstance(node.value, ast.UnaryOp) else node.value
    return isinstance(value, ast.Constant | ast.Lambda)


def _is_stub(node: ast.stmt) -> bool:
    """`answer = ...`, or a function with nothing in it but a docstring, `...` or `pass`."""
    if isinstance(node, ast.Assign):
        return isinstance(node.value, ast.Constant) and node.value.value is Ellipsis
    return isinstance(node, ast.FunctionDef) and all(
        isinstance(part, ast.Pass)
        or (isinstance(part, ast.Expr) and isinstance(part.value, ast.Constant))
        for part in node.body
    )
