"""Turn IPython's syntax into plain Python, keeping every line at its number."""

import ast
import re
import textwrap
import tokenize
import warnings
from collections.abc import Iterator

from logitlab.intake.lexing import statements_matching, with_plain_spaces
from logitlab.submission import Code

# These cell magics only watch the Python in their cell. The bodies of all others are dropped.
_WRAPPERS = r"(?:time|timeit|capture|prun)\b"

_CELL_MAGIC = re.compile(r"(?:[ \t]*+(?:#.*)?\n)*+[ \t]*+%%(?=\w)(.*)\n?")
_CELL_MARKER = re.compile(r"^# ?(?:%%(?!\w)|In\[)", re.M)
_COLAB_CELL = re.compile(
    r"^(# Commented out IPython magic to ensure Python compatibility\.\n(?:# #.*\n|# ?\n)*+"
    rf"# %%{_WRAPPERS}.*\n)((?:#(?: .*)?(?:\n|\Z))*+)",
    re.M,
)
_STRING = r"""u?(?:'(?:[^'\\\n]++|\\.)*+'|"(?:[^"\\\n]++|\\.)*+")"""
_EXPORTED_CELL = re.compile(
    rf"get_ipython\(\)\.run_cell_magic\(u?['\"](?P<name>{_WRAPPERS})['\"],\s*{_STRING},"
    rf"\s*(?P<body>{_STRING}),?\s*\) *$",
    re.M,
)
_TIMED_STATEMENT = re.compile(rf"get_ipython\(\)\.run_line_magic\('time', ({_STRING})\)")
# Only a first sieve, which spares most cells the cost of importing and running IPython.
_SUSPECT_LINE = re.compile(
    r"^(?P<indent>[ \t]*+)(?P<statement>"
    r"(?:[%!?]|[\w.*]++\?|(?:pip|conda) install |(?:[\w .,*\[\]()]++= *+)?"
    r"(?:[%!]|get_ipython\(\)\.run_line_magic\('time'))(?:.*\\\n){0,100}+.*)",
    re.M,
)


def cell_code(place: str, source: str) -> Iterator[Code]:
    """The Python in a notebook cell."""
    source = with_plain_spaces(source)
    start = 0
    while magic := _CELL_MAGIC.match(source, start):
        if not re.match(_WRAPPERS, magic[1]):
            return
        start = magic.end()
    body = textwrap.dedent(source[start:])  # as IPython does
    if body.lstrip().startswith((">>> ", "In [")):
        body = _without_prompts(body)
    if body.strip():
        yield Code(place, _plain_python(body), 1 + source.count("\n", 0, start))


def script_code(name: str, source: str) -> Iterator[Code]:
    """The Python in a script: one piece, unless nbconvert packed a cell into a string."""
    source = _COLAB_CELL.sub(lambda m: m[1] + re.sub(r"(?m)^# ?", "", m[2]), source)
    source = _plain_python(with_plain_spaces(source))
    start, line = 0, 1
    for call in statements_matching(_EXPORTED_CELL, source) if "run_cell_magic" in source else ():
        if (body := _string_value(call["body"])) is None:
            continue
        yield Code(name, source[start : call.start()], line)
        line += source.count("\n", start, call.start())
        place = f"the %%{call['name']} cell on line {line} of {name}"
        yield from cell_code(place, f"%%{call['name']}\n{body}")
        line += call[0].count("\n")
        start = call.end()
    yield Code(name, source[start:], line)


def _plain_python(source: str) -> str:
    if not _SUSPECT_LINE.search(source):
        return source
    # In a script without cell markers, an empty line is the only sign that a cell has ended.
    cell_end = _CELL_MARKER if _CELL_MARKER.search(source) else re.compile(r"\n\n")
    pieces, done = [], 0
    for line in statements_matching(_SUSPECT_LINE, source):
        if line.start() < done:
            continue
        statement, end = line["statement"], line.end()
        if not statement.startswith("%%"):
            python = line["indent"] + _transform(statement)
        else:
            python = ""
            if not re.match(_WRAPPERS, statement[2:]):
                marker = cell_end.search(source, end)
                end = marker.start() if marker else len(source)
        lost_lines = source.count("\n", line.start(), end) - python.count("\n")
        pieces += [source[done : line.start()], python, "\n" * lost_lines]
        done = end
    return "".join(pieces) + source[done:]


def _transform(statement: str) -> str:
    """One statement at a time, so that a syntax error elsewhere cannot get in the way."""
    from IPython.core.inputtransformer2 import TransformerManager

    if statement.startswith(("pip install ", "conda install ")):  # Jupyter supplies the % itself
        statement = "%" + statement
    try:
        python: str = TransformerManager().transform_cell(statement).rstrip("\n")
    except (SyntaxError, tokenize.TokenError, ValueError, IndexError, RuntimeError):
        return statement
    # Later code may need what `%time beta = fit(X, y)` assigns.
    python = _TIMED_STATEMENT.sub(_timed_python, python)
    return python if python.count("\n") <= statement.count("\n") else statement


def _timed_python(call: re.Match[str]) -> str:
    statement = (_string_value(call[1]) or "").strip()
    return statement if re.match(r"[\w(\[]", statement) else call[0]


def _without_prompts(source: str) -> str:
    from IPython.core.inputtransformer2 import classic_prompt, ipython_prompt

    return "".join(ipython_prompt(classic_prompt(source.splitlines(keepends=True))))


def _string_value(literal: str) -> str | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            return str(ast.literal_eval(literal)).encode("utf-8", "replace").decode("utf-8")
    except (SyntaxError, ValueError):
        return None
