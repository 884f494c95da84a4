"""Make students' source runnable: mend pasted spaces, and cut a script into statements."""

import ast
import io
import re
import tokenize
import warnings
from collections.abc import Iterator
from contextlib import suppress
from itertools import accumulate, pairwise

from logitlab.kit.source.statements import UNPARSABLE, Code, parse

# The start of a line that probably begins a statement or a cell.
_BLOCK_START = re.compile(
    r"(def|class|import|from|if|for|while|with|try|print|pip|conda)\b|[@%!]|# ?%%|# In\[|\w+ *="
)
_CELL_MARKER = re.compile(r"# ?%%(?!\w)|# ?In\[")
_CONTINUES_STATEMENT = re.compile(r"el(se|if)\b|except|finally")
_MAX_JOINED_BLOCKS = 30  # that are tried together as one statement
_MAX_FAULTS = 50  # after so many, blocks are tried only one by one, to save time
_LITERALS = ("STRING", "FSTRING_MIDDLE", "COMMENT")
# Colab's export starts each cell that has a magic with this line. Nothing marks the cell's end.
_COLAB_HEADING = "# Commented out IPython magic to ensure Python compatibility.\n"
# It comments out a whole cell that starts with a cell magic, and otherwise each line with a magic.
_COLAB_CELL = re.compile(
    rf"(?m)^{re.escape(_COLAB_HEADING)}(?:# #.*\n|# ?\n)*(# %%\w.*\n(?:#(?: .*)?(?:\n|\Z))*)"
)
_COMMENTED_MAGIC = re.compile(r"(?m)^[ \t]*+# [ \t]*+%")
# A commented-out magic that may define names. The groups are its indent, in two parts, and itself.
_COMMENTED_CODE_MAGIC = re.compile(r"(?m)^([ \t]*+)# ([ \t]*+)(%(?:time|prun|run|pylab)\b.*)")


def with_plain_spaces(source: str) -> str:
    """Replace no-break and wide spaces with plain ones, except in strings and comments.

    Code that was pasted from a web page is often indented with them.
    """
    plain = re.sub("[\u00a0\u2007\u202f\u3000]", " ", source)
    if plain == source:
        return source
    characters = list(plain)
    for span in strings_and_comments(plain):
        characters[span] = source[span]
    return "".join(characters)


def strings_and_comments(source: str) -> Iterator[slice]:
    """Yield the slice of each string and comment, as far as Python can tokenize the source."""
    line_starts = [0, *accumulate(map(len, io.StringIO(source)))]
    with suppress(tokenize.TokenError, *UNPARSABLE):
        for token in tokenize.generate_tokens(io.StringIO(source).readline):
            if token.type == tokenize.ERRORTOKEN and len(token.line) > 200:
                return  # the rest of the line is scanned again after each error
            if tokenize.tok_name[token.type] in _LITERALS:
                (first_row, first_column), (last_row, last_column) = token.start, token.end
                start = line_starts[first_row - 1] + first_column
                yield slice(start, line_starts[last_row - 1] + last_column)


def restore_colab_lines(source: str) -> tuple[str, list[str]]:
    """Restore the lines such as `%time x = 1` that Colab's export has commented out.

    A line is surely Colab's doing only if it is the one magic below its heading. Return the source,
    and the lines that stay comments since the student may have commented them out.
    """
    start, *sections = source.split(_COLAB_HEADING)
    restored, doubtful = [start], []
    for section in (_COLAB_HEADING + text for text in sections):
        if len(_COMMENTED_MAGIC.findall(section)) == 1:
            restored.append(_COMMENTED_CODE_MAGIC.sub(r"\1\2\3", section))
        else:
            restored.append(section)
            outside_cell_magic = _COLAB_CELL.sub("", section)  # `script_cells` restores that
            doubtful += [line[3] for line in _COMMENTED_CODE_MAGIC.finditer(outside_cell_magic)]
    return "".join(restored), doubtful


def script_cells(script: Code) -> Iterator[Code]:
    """Yield each statement of a script as a cell, so that a fault in one spares the others.

    A cell that Colab's export has commented out is restored, and stays one cell.
    """
    source, start, line = script.source, 0, script.first_line
    for cell in _COLAB_CELL.finditer(source):
        yield from _split_statements(Code(script.place, source[start : cell.start(1)], line))
        line += source.count("\n", start, cell.start(1))
        yield Code(script.place, re.sub(r"(?m)^# ?", "", cell[1]), line)
        line, start = line + cell[1].count("\n"), cell.end()
    yield from _split_statements(Code(script.place, source[start:], line))


def _split_statements(script: Code) -> Iterator[Code]:
    """Yield the script's top-level statements, even if some of it is not valid Python."""
    try:
        with warnings.catch_warnings(action="ignore"):
            ast.parse(script.source)
        pieces = [statement.code for statement in parse(script)]
    except UNPARSABLE:
        pieces = list(_split_faulty_script(script))
    return map(_restore_cell_magic, pieces)


def _restore_cell_magic(code: Code) -> Code:
    """Turn nbconvert's call of `run_cell_magic` back into the %% cell that it came from.

    Any other code is returned as it is.
    """
    if code.source.startswith("get_ipython().run_cell_magic("):
        with suppress(*UNPARSABLE, TypeError), warnings.catch_warnings(action="ignore"):
            call = code.source.removeprefix("get_ipython().run_cell_magic")
            name, options, body = ast.literal_eval(call)
            heading = f"%%{name} {options}".rstrip()
            place = f"the %%{name} cell on line {code.first_line} of {code.place}"
            return Code(place, f"{heading}\n{body}".encode(errors="replace").decode())
    return code


def _split_faulty_script(script: Code) -> Iterator[Code]:
    """Split a script that Python cannot parse as a whole.

    It is cut into blocks wherever a line looks like the start of a statement. Blocks that parse
    give their statements. A block that does not is yielded as it is, to fail alone.
    """
    lines = script.source.split("\n")
    has_markers = any(map(_CELL_MARKER.match, lines))
    cuts = [0, *_likely_statement_starts(lines), len(lines)]  # block i is cuts[i]:cuts[i + 1]
    block_count = len(cuts) - 1

    def piece(start: int, end: int) -> Code:
        return Code(script.place, "\n".join(lines[start:end]), script.first_line + start)

    def starts_a_cell(line: int) -> bool:
        if has_markers:
            return bool(_CELL_MARKER.match(lines[line]))
        return not lines[line - 1]  # without markers, an empty line is the only sign

    block = faults = 0
    while block < block_count:
        start = cuts[block]
        if lines[start].startswith("%%"):  # a cell magic takes the rest of its cell
            block += 1
            while block < block_count and not starts_a_cell(cuts[block]):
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


def _likely_statement_starts(lines: list[str]) -> Iterator[int]:
    """Yield the index of each line after the first that seems to begin a top-level statement."""
    for index, (above, line) in enumerate(pairwise(lines), start=1):
        opens_block = _BLOCK_START.match(line) and not above.startswith("@")
        follows_gap = not above and line[:1].isalpha() and not _CONTINUES_STATEMENT.match(line)
        if opens_block or follows_gap:
            yield index
