"""Split a cell or a script into its top-level statements. Nothing here runs them."""

import ast
import io
import re
import symtable
import sys
import tokenize
import warnings
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from itertools import zip_longest

from msgspec import Struct

UNPARSABLE = (SyntaxError, ValueError, RecursionError, MemoryError)
MAX_MAGIC_LINES = 100  # of one cell: IPython reads the whole cell again for each

# IPython's own syntax: a line that starts with %, ! or ?, as well as `x = !ls` and `name?`.
_MAGIC_LINE = re.compile(r"(?m)^[ \t]*+[%!?]|=[ \t]*+[%!]|\?[ \t]*+$")
# In a cell of one line, IPython supplies the % of these itself.
_BARE_MAGIC = re.compile(r"(?:pip|conda|cd|ls|cat|mkdir|run|time|timeit|matplotlib|pylab) [^\n]*")
# `def name` or `name =`, for code that cannot be parsed.
_DEFINED_NAME = re.compile(r"(?m)^[ \t]*def\s+(\w+)|^(\w+) *=(?!=)")
# With these, a statement can reach a global without spelling out its name.
_REFLECTION = {"eval", "exec", "globals", "locals", "__main__"}
_OWN_MODULE = re.compile(r"(?:modules\[|import_module\()\W*__(?:name|main)__|import __main__")
_TAKES_CODE = re.compile(r"\b(eval|dmatrix)\(")  # as pandas and patsy do, in a string
_PLAIN_BINDINGS = (ast.Assign, ast.FunctionDef, ast.ClassDef, ast.Import, ast.ImportFrom)
# The magics that can set names, as IPython spells them once it has made them into Python.
_BINDING_MAGIC = re.compile(r"_magic\(['\"](time|prun|run|pylab|store)['\"]")
_SHARING_RUN = re.compile(r"_magic\(.run., .*(-i\b|\.ipy)")  # its code sees the notebook's names
# Code that changes a seed or an option of a library.
_SETTING = re.compile(
    r"\b(seed|set_state|seterr|set_option|setrecursionlimit|getcontext|chdir)\(|\.options\."
)
_EARLIER_OUTPUT = re.compile(r"_{1,3}|_\d+|Out")  # IPython's names for what cells gave


class Code(Struct, frozen=True):
    """A notebook cell, or a part of a cell or a script, as the student typed it."""

    place: str  # "cell 7", or the script's name
    source: str
    first_line: int = 1
    shows_error: bool = False  # a cell whose saved output ends in one


@dataclass(frozen=True, eq=False)
class Statement:
    """What the text of a statement says about the global names that it touches."""

    code: Code
    binds: frozenset[str] = frozenset()  # assigned, defined or imported
    variables: frozenset[str] = frozenset()  # bound to something that other code could change
    changes: frozenset[str] = frozenset()  # table[key] = ..., or rows.append(...)
    uses: frozenset[str] = frozenset()  # read, also within its functions
    imports: frozenset[str] = frozenset()  # such as "numpy" or "scipy.stats.norm"
    binds_unknown_names: bool = False  # as `exec`, `%run` and `import *` do
    uses_unknown_names: bool = False  # as `eval` and `_` do
    always_binds: bool = False  # so that what the names meant before no longer matters
    holds_function: bool = False  # a function looks its names up only when it is called
    is_definition: bool = False  # it is a `def`
    alias_of: str = ""  # `old`, in a statement such as `new = old`
    is_stub: bool = False  # it is still to be filled in, as `answer = ...` is
    is_setting: bool = False  # a seed or an option, which changes what a library does from then on
    syntax_error: str = ""  # the message, with its place, if Python cannot read it


@lru_cache(maxsize=1024)  # most cells of a notebook are the handout's, and alike for everyone
def split(cell: Code) -> tuple[Statement, ...]:
    """Return a cell's statements. A cell that Python cannot read is one, with a `syntax_error`."""
    try:
        return tuple(parse(cell))
    except UNPARSABLE as error:
        return (_unreadable_statement(cell, error),)


def parse(cell: Code) -> list[Statement]:
    """Return a cell's statements as plain Python, or raise one of `UNPARSABLE`.

    A cell magic stays whole, and as it was typed.
    """
    source = cell.source.lstrip("\n")
    cell = Code(cell.place, source, cell.first_line + len(cell.source) - len(source))
    with warnings.catch_warnings(action="ignore"):
        if source.lstrip().startswith("%%"):
            return [_cell_magic(cell)]
        try:
            tree = ast.parse(source)
        except SyntaxError:
            source = _without_magics(source)
            tree = ast.parse(source)
        return [
            _analyse(Code(cell.place, text, cell.first_line + line - 1), node)
            for node, line, text in _split_source(tree.body, source.encode().splitlines())
        ]


def _unreadable_statement(code: Code, error: Exception) -> Statement:
    """Return code that Python cannot read as one statement, with the names that it seems to set."""
    lines = code.source.lstrip("\n").split("\n")
    first_line = code.first_line + len(code.source) - len(code.source.lstrip("\n"))
    offset = min(getattr(error, "lineno", None) or 1, len(lines)) - 1
    reason = error.msg if isinstance(error, SyntaxError) else "Python cannot read this code"
    reason = re.sub(r"line (\d+)", lambda at: f"line {int(at[1]) + first_line - 1}", reason)
    return Statement(
        code,
        binds=frozenset(function or name for function, name in _DEFINED_NAME.findall(code.source)),
        syntax_error=f"{code.place}, line {first_line + offset}: SyntaxError: {reason}: "
        + lines[offset].strip(),
    )


def _without_magics(source: str) -> str:
    """Return the source with IPython's own syntax made into Python, or unchanged if that fails."""
    if _BARE_MAGIC.fullmatch(source.strip()):
        source = f"%{source.strip()}"
    magic_lines = len(_MAGIC_LINE.findall(source))
    if magic_lines > MAX_MAGIC_LINES:
        raise SyntaxError(f"over {MAX_MAGIC_LINES} lines of one cell use % or !")
    if not magic_lines and not source.startswith((" ", "\t", ">>>", "In [")):
        return source  # IPython would change nothing, and it is slow to import
    if _is_costly_to_read(source):
        return source
    from IPython.core.inputtransformer2 import TransformerManager

    try:
        return str(TransformerManager().transform_cell(source))
    except (tokenize.TokenError, IndexError, RuntimeError):
        return source


def _is_costly_to_read(source: str) -> bool:
    """Return whether IPython would take too long over this source.

    After each character that is no Python, `tokenize` scans the rest of its line again.
    """
    budget = 20_000 + 10 * len(source)
    with suppress(tokenize.TokenError, *UNPARSABLE):
        for token in tokenize.generate_tokens(io.StringIO(source).readline):
            if token.type == tokenize.ERRORTOKEN:
                budget -= len(token.line)
            if budget < 0:
                return True
    return False


def _cell_magic(cell: Code) -> Statement:
    """Return a cell that starts with %% as one statement, with the names that its body touches.

    The body is read as if it were Python, which it is under %%time and %%writefile.
    """
    heading, _, rest = cell.source.lstrip().partition("\n")
    body = Code(cell.place, rest, cell.first_line + 1)
    try:
        inner = parse(body)
    except UNPARSABLE as error:
        if re.match(r"%%(time|timeit|capture|prun)\b", heading):
            return _unreadable_statement(body, error)
        inner = []
    return Statement(
        cell,
        binds=frozenset(name for statement in inner for name in statement.binds),
        variables=frozenset(name for statement in inner for name in statement.variables),
        changes=frozenset(name for statement in inner for name in statement.changes),
        uses=frozenset(name for statement in inner for name in statement.uses),
        imports=frozenset(module for statement in inner for module in statement.imports),
        holds_function=any(statement.holds_function for statement in inner),
        binds_unknown_names=any(statement.binds_unknown_names for statement in inner),
        uses_unknown_names=any(statement.uses_unknown_names for statement in inner),
    )


def _split_source(nodes: list[ast.stmt], lines: list[bytes]) -> Iterator[tuple[ast.stmt, int, str]]:
    """Yield each node with the number of its first line, and its text.

    `lines` are bytes, since Python counts columns in those. `import a, b` becomes two statements.
    """
    for node, following in zip_longest(nodes, nodes[1:]):
        start = min(part.lineno for part in [node, *getattr(node, "decorator_list", [])])
        own = lines[start - 1 : node.end_lineno]
        end = node.end_col_offset if following and following.lineno == node.end_lineno else None
        if len(own) == 1:
            own = [own[0][node.col_offset : end]]
        else:
            own = [own[0][node.col_offset :], *own[1:-1], own[-1][:end]]
        if isinstance(node, ast.Import) and len(node.names) > 1:
            # Each is imported alone, so that a missing module costs no other.
            alone = [ast.Import([alias]) for alias in node.names]
            yield from ((part, start, ast.unparse(part)) for part in alone)
        else:
            yield node, start, b"\n".join(own).decode()


def _analyse(code: Code, node: ast.stmt) -> Statement:
    """Return the `Statement` for one top-level node, whose text is `code`."""
    if isinstance(node, ast.Return):
        return _unreadable_statement(code, SyntaxError("'return' outside function"))
    parts = list(ast.walk(node))
    assigned, imported, uses, set_by_functions = _global_names(code.source, parts)
    uses |= assigned.intersection(map(_name_that_must_exist, parts))
    if isinstance(node, ast.For):  # its own variable is not that of an earlier cell
        uses -= names_in(node.target) - names_in(node.iter)
    imports = {module for part in parts for module in _imported_modules(part)}
    is_definition = isinstance(node, ast.FunctionDef)
    reflects, is_magic = _uses_reflection(code.source, parts, uses), "get_ipython" in uses
    quotes_code = reflects or is_magic or bool(_TAKES_CODE.search(code.source))
    uses_output = any(map(_EARLIER_OUTPUT.fullmatch, uses - assigned))
    magic_sets_names = is_magic and bool(_BINDING_MAGIC.search(code.source))
    magic_reads_names = is_magic and bool(_SHARING_RUN.search(code.source))
    imports_star = any(module.endswith(".*") for module in imports)
    changeable = set() if _binds_constant(node) else assigned - imported
    return Statement(
        code,
        binds=frozenset(assigned | imported),
        variables=frozenset(set_by_functions | changeable),
        changes=frozenset(() if is_definition else map(_changed_name, parts)) - {""},
        uses=frozenset(uses | _names_in_strings(parts, everywhere=quotes_code)),
        imports=frozenset(imports),
        binds_unknown_names=reflects or magic_sets_names or imports_star,
        uses_unknown_names=reflects or magic_reads_names or uses_output,
        always_binds=isinstance(node, _PLAIN_BINDINGS) and not _is_stub(node),
        holds_function=any(isinstance(part, ast.FunctionDef | ast.Lambda) for part in parts),
        is_definition=is_definition,
        alias_of=_aliased_name(node),
        is_stub=_is_stub(node),
        is_setting=not is_definition and bool(_SETTING.search(code.source)),
    )


def _uses_reflection(source: str, parts: list[ast.AST], uses: set[str]) -> bool:
    """Return whether the code can reach globals without naming them, as by `eval` or `globals()`.

    `vars()` is `globals()`, but `vars(result)` shows only what that one object holds.
    """
    if "vars" in uses:
        of_objects = {part.func for part in parts if isinstance(part, ast.Call) and part.args}
        if any(isinstance(p, ast.Name) and p.id == "vars" for p in set(parts) - of_objects):
            return True
    return bool(uses & _REFLECTION or _OWN_MODULE.search(source))


def _global_names(source: str, parts: list[ast.AST]) -> tuple[set[str], ...]:
    """Return the globals that are assigned, imported, used, and assigned inside a function."""
    try:
        scope = symtable.symtable(_with_scopes_of_3_11(source, parts), "", "exec")
    except SyntaxError:  # such as an `await` outside a function, which IPython allows
        names = [part for part in parts if isinstance(part, ast.Name)]
        stored = {name.id for name in names if isinstance(name.ctx, ast.Store)}
        stored |= {part.name for part in parts if isinstance(part, ast.FunctionDef)}
        return stored, set(), {name.id for name in names}, set()
    outer = [s for s in scope.get_symbols() if s.get_name() != "__conditional_annotations__"]
    inner = [s for s in _inner_globals(scope) if s.get_name() != "__conditional_annotations__"]
    return (
        {symbol.get_name() for symbol in outer if symbol.is_assigned()},
        {symbol.get_name() for symbol in outer if symbol.is_imported()},
        {s.get_name() for s in outer if s.is_referenced()} | {s.get_name() for s in inner},
        {symbol.get_name() for symbol in inner if symbol.is_assigned() or symbol.is_imported()},
    )


def _with_scopes_of_3_11(source: str, parts: list[ast.AST]) -> str:
    """Return the source in a form whose names `symtable` reads as it does in Python 3.11.

    Since 3.12, a comprehension's variables pass for globals. A generator's do not.
    """
    if sys.version_info < (3, 12) or not any(isinstance(p, ast.comprehension) for p in parts):
        return source
    try:
        return ast.unparse(_AsGenerators().visit(ast.parse(source)))
    except RecursionError:
        return source


class _AsGenerators(ast.NodeTransformer):
    """Turns comprehensions into generators, whose variables `symtable` never takes for globals."""

    def generic_visit(self, node: ast.AST) -> ast.AST:
        """Return the node with each comprehension in it made into a generator expression."""
        match super().generic_visit(node):
            case ast.ListComp(element, loops) | ast.SetComp(element, loops):
                return ast.GeneratorExp(element, loops)
            case ast.DictComp(key, value, loops):
                return ast.GeneratorExp(ast.Tuple([key, value]), loops)
        return node


def _inner_globals(scope: symtable.SymbolTable) -> Iterator[symtable.Symbol]:
    """Yield the globals of every function and class within the scope."""
    for inner in scope.get_children():
        yield from (symbol for symbol in inner.get_symbols() if symbol.is_global())
        yield from _inner_globals(inner)


def names_in(node: ast.AST) -> set[str]:
    """Return every name that occurs within the node."""
    return {part.id for part in ast.walk(node) if isinstance(part, ast.Name)}


def _names_in_strings(parts: list[ast.AST], everywhere: bool) -> set[str]:
    """Return the words of the strings that may be code, or with `everywhere` of all strings.

    A formula such as "y ~ f(x)" and a query such as "p > @alpha" look names up too.
    """
    strings = (p.value for p in parts if isinstance(p, ast.Constant) and isinstance(p.value, str))
    code = (text for text in strings if everywhere or "~" in text or re.search(r"@\w", text))
    return {word for text in code for word in re.findall(r"\w+", text)}


def _imported_modules(node: ast.AST) -> list[str]:
    if isinstance(node, ast.Import):
        return [alias.name for alias in node.names]
    if isinstance(node, ast.ImportFrom):
        return [f"{node.module}.{alias.name}" for alias in node.names]
    return []


def _name_that_must_exist(node: ast.AST) -> str:
    """Return `x` for `x += 1` and `del x`, which `symtable` does not count as uses, or else ""."""
    match node:
        case ast.AugAssign(target=ast.Name(name)) | ast.Name(name, ast.Del()):
            return name
    return ""


def _changed_name(node: ast.AST) -> str:
    """Return `x` for a node that may change it, such as `x[0] = 1` or `x.sort()`, or else ""."""
    if isinstance(node, ast.Expr) and isinstance(node.value, ast.Call):
        node = node.value.func
    elif isinstance(getattr(node, "ctx", ast.Load()), ast.Load):
        return ""
    root = node
    while isinstance(root, ast.Attribute | ast.Subscript):
        root = root.value
    return root.id if isinstance(root, ast.Name) and root is not node else ""


def _binds_constant(node: ast.stmt) -> bool:
    """Return whether it binds a function or a constant, which nothing can change afterwards."""
    if not isinstance(node, ast.Assign | ast.AnnAssign):
        return isinstance(node, ast.FunctionDef)
    value = node.value.operand if isinstance(node.value, ast.UnaryOp) else node.value
    return isinstance(value, ast.Constant | ast.Lambda)


def _aliased_name(node: ast.stmt) -> str:
    """Return `old` for the statement `new = old`, and "" for any other."""
    match node:
        case ast.Assign(targets=[ast.Name()], value=ast.Name(old)):
            return old
    return ""


def _is_stub(node: ast.stmt) -> bool:
    """Return whether it is `answer = ...`, or a function with only a docstring, `...` or `pass`."""
    if isinstance(node, ast.Assign):
        return isinstance(node.value, ast.Constant) and node.value.value is Ellipsis
    return isinstance(node, ast.FunctionDef) and all(
        isinstance(part, ast.Pass)
        or (isinstance(part, ast.Expr) and isinstance(part.value, ast.Constant))
        for part in node.body
    )


def python_name(question: str) -> str:
    """Return a question's name that otter allows, such as "Question 1.2", as a Python name."""
    name = re.sub(r"\W+", "_", question).strip("_") if not question.isidentifier() else question
    return name if re.match(r"[A-Za-z]", name) else f"q{name}"
