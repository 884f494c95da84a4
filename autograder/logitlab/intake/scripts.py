"""Python source as students leave it: pasted from the web, or a script with faults in it."""

import ast
import io
import re
import tokenize
import warnings
from collections.abc import Iterator
from contextlib import suppress
from itertools import accumulate, pairwise

from logitlab.kit.source.statements import UNPARSABLE, Code, parse

_BLOCK_START = re.compile(
    r"(def|class|import|from|if|for|while|with|try|print|pip|conda)\b|[@%!]|# ?%%|# In\[|\w+ *="
)
_CELL_MARKER = re.compile(r"# ?%%(?!\w)|# ?In\[")
_MAX_JOINED_BLOCKS = 30
_MAX_FAULTS = 50
_LITERALS = ("STRING", "FSTRING_MIDDLE", "COMMENT")
# Colab's export comments out a whole cell that starts with a magic.
_COLAB_CELL = re.compile(
    r"(?m)^# Commented out IPython magic to ensure Python compatibility\.\n(?:# #.*\n|# ?\n)*"
    r"(# %%\w.*\n(?:#(?: .*)?(?:\n|\Z))*)"
)


def with_plain_spaces(source: str) -> str:
    """Code from a web page is often indented with no-break spaces. Strings keep theirs."""
    plain = re.sub("[\u00a0\u2007\u202f\u3000]", " ", source)
    if plain == source:
        return source
    characters = list(plain)
    for span in strings_and_comments(plain):
        characters[span] = source[span]
    return "".join(characters)


def strings_and_comments(source: str) -> Iterator[slice]:
    """Where they lie, as far as Python can follow the source."""
    starts = [0, *accumulate(map(len, io.StringIO(source)))]
    with suppress(tokenize.TokenError, *UNPARSABLE):
        for token in tokenize.generate_tokens(io.StringIO(source).readline):
            if token.type == tokenize.ERRORTOKEN and len(token.line) > 200:
                return  # the rest of the line is scanned again after each error
            if tokenize.tok_name[token.type] in _LITERALS:
                yield slice(*(starts[row - 1] + column for row, column in (token.start, token.end)))


def script_cells(script: Code) -> Iterator[Code]:
    """Each statement as a cell, so that a fault in one leaves the others standing."""
    source, start, line = script.source, 0, script.first_line
    for cell in _COLAB_CELL.finditer(source):
        yield from _statements(Code(script.place, source[start : cell.start(1)], line))
        line += source.count("\n", start, cell.start(1))
        yield Code(script.place, re.sub(r"(?m)^# ?", "", cell[1]), line)
        line, start = line + cell[1].count("\n"), cell.end()
    yield from _statements(Code(script.place, source[start:], line))


def _statements(script: Code) -> Iterator[Code]:
    try:
        with warnings.catch_warnings(action="ignore"):
            ast.parse(script.source)
        pieces = [statement.code for statement in parse(script)]
    except UNPARSABLE:
        pieces = list(_salvaged(script))
    return map(_unpacked, pieces)


def _unpacked(code: Code) -> Code:
    """nbconvert packs a cell magic's body into a string."""
    if code.source.startswith("get_ipython().run_cell_magic("):
        with suppress(*UNPARSABLE, TypeError), warnings.catch_warnings(action="ignore"):
            call = code.source.removeprefix("get_ipython().run_cell_magic")
            name, options, body = ast.literal_eval(call)
            heading = f"%%{name} {options}".rstrip()
            place = f"the %%{name} cell on line {code.first_line} of {code.place}"
            return Code(place, f"{heading}\n{body}".encode(errors="replace").decode())
    return code


def _salvaged(script: Code) -> Iterator[Code]:
    """Cuts where a line looks like the start of a statement, and keeps the pieces that parse."""
    lines = script.source.split("\n")
    has_markers = any(map(_CELL_MARKER.match, lines))

    def piece(start: int, end: int) -> Code:
        return Code(script.place, "\n".join(lines[start:end]), script.first_line + start)

    cuts = [
        number
        for number, (above, line) in enumerate(pairwise(lines), start=1)
        if (_BLOCK_START.match(line) and not above.startswith("@"))
        or (not above and line[:1].isalpha() and not re.match(r"el(se|if)\b|except|finally", line))
    ]
    cuts = [0, *cuts, len(lines)]
    block = faults = 0
    while block < len(cuts) - 1:
        start = cuts[block]
        if lines[start].startswith("%%"):
            # In a script without cell markers, an empty line is the only sign that a cell ends.
            block += 1
            while block < len(cuts) - 1 and not (
                _CELL_MARKER.match(lines[cuts[block]])
                if has_markers
                else not lines[cuts[block] - 1]
            ):
                block += 1
            yield piece(start, cuts[block])
            continue
        # A cut may have fallen inside a long string or bracket, so longer pieces are tried too.
        reach = _MAX_JOINED_BLOCKS if faults < _MAX_FAULTS else 1
        for joined, end in enumerate(cuts[block + 1 : block + 1 + reach], start=1):
            try:
                yield from (statement.code for statement in parse(piece(start, end)))
            except UNPARSABLE:
                continue
            block += joined
            break
        else:
            faults, block = faults + 1, block + 1
            yield piece(start, cuts[block])
