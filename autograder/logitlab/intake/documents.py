"""Read one file as a notebook or a script. Its content decides which, not its name."""

import codecs
import json
import re

import msgspec
from msgspec import Struct

from logitlab.intake import limits
from logitlab.intake.limits import Advice, Rejected, advice_to_retry, enforce
from logitlab.intake.scripts import restore_colab_lines, script_cells, with_plain_spaces
from logitlab.intake.submission import Document, Unreadable
from logitlab.kit.kernel.saved_verdicts import verdicts_in
from logitlab.kit.source.statements import Code
from logitlab.kit.written.cells import NotebookCell, StoredCell, code_of, notebook_cell

_FORMATS = "the notebook itself (.ipynb), or a Python script (.py)"
WHAT_TO_HAND_IN = f"Hand in {_FORMATS}."
_FORMAT_ADVICE = Advice(WHAT_TO_HAND_IN, f"Check {_FORMATS}.")
_TRIM_ADVICE = advice_to_retry("Clear its outputs, delete what the assignment does not need,")
_SAVE_ADVICE = advice_to_retry("Save your work")

_MAX_STRAY_NULS = 10  # a file with more is binary
_MAX_REMARKS = 3
_MAX_QUOTED = 100  # characters of a line that a remark quotes

# How files of other kinds start, and what a message calls them.
_OTHER_FORMATS = {
    rb"%PDF": "a PDF",
    rb"(?i)\s*<(?:!doctype|html|head|body|meta|div|p>|\?xml)": "a web page",
    rb"\x89PNG|\xff\xd8\xff|GIF8": "a picture",
    rb"\{\\rtf|\xd0\xcf\x11\xe0": "a word processor's document",
    rb"PK\x03\x04": "a zip or an Office document",
    rb"Rar!|7z\xbc\xaf|\x1f\x8b|\xfd7zXZ": "an archive of another kind than zip",
    rb"version \S+git-lfs": "a Git LFS pointer to a file",
}
# A brace comes first, perhaps after a mark of UTF-16 or of a merge conflict.
_JSON_START = re.compile(rb"[\xff\xfe\0\s]*+(?:<{7} .*+\s*+)?\{")


class _Notebook(Struct):
    """The part of a notebook's JSON that we decode. Other keys are skipped, at little cost."""

    cells: list[StoredCell] | None = None
    worksheets: "tuple[_Notebook] | None" = None  # format 3 keeps its cells here


def read_document(
    file_name: str, data: bytes, *, for_learner: bool = False
) -> Document | Unreadable:
    """Return the code and text of one notebook or script, or why the file is neither.

    With `for_learner`, the advice is worded for somebody who studies alone and hands nothing in.
    """
    try:
        return _read_or_reject(file_name, data)
    except Rejected as rejection:
        return rejection.result_for_learner if for_learner else rejection.result


def decode_text(data: bytes) -> str:
    """Decode a text file by its byte-order mark, or else as UTF-8 or Windows-1252 if it fits."""
    from bs4.dammit import UnicodeDammit  # slow to import

    return UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"]).unicode_markup or ""


def _read_or_reject(name: str, data: bytes) -> Document:
    limits.enforce_file_size(name, len(data))
    data = data.removeprefix(codecs.BOM_UTF8)
    for signature, kind in _OTHER_FORMATS.items():
        if re.match(signature, data):
            raise Rejected("unreadable", f"{name} is {kind}.", _FORMAT_ADVICE)
    if _JSON_START.match(data):
        return _read_notebook(name, data)
    return _read_script(name, decode_text(data))


def _read_script(name: str, text: str) -> Document:
    if not text or text.isspace():
        raise Rejected("empty", f"{name} is empty.", _SAVE_ADVICE)
    is_binary = text.count("\0") > _MAX_STRAY_NULS
    if is_binary or (name.lower().endswith(".ipynb") and not re.search(r"(?m)^def ", text)):
        raise Rejected("unreadable", f"{name} is neither a notebook nor a script.", _FORMAT_ADVICE)
    _enforce_code_size(name, [text])
    text, doubtful = restore_colab_lines(_tidy(text))
    remarks = tuple(
        f"In {name}, `{line[:_MAX_QUOTED]}` was not run. It is a comment, but may have become one "
        "only in Colab's export."
        for line in doubtful[:_MAX_REMARKS]
    )
    code = script_cells(Code(name, with_plain_spaces(text)))
    cells = _cells_with_written_answers(text) or (NotebookCell(name, "code", text),)
    text = "\n\n".join(cell.source for cell in cells)
    return Document(name, tuple(code), text, remarks=remarks, cells=cells)


def _read_notebook(name: str, data: bytes) -> Document:
    try:
        try:
            stored, sources = _decode_cells(name, data)
        except (msgspec.DecodeError, UnicodeDecodeError):  # try again, slowly but leniently
            data = _to_strict_json(name, decode_text(data))
            stored, sources = _decode_cells(name, data)
    except RecursionError as error:
        raise Rejected("refused", f"{name} is nested too deeply.", _TRIM_ADVICE) from error
    except (msgspec.DecodeError, ValueError) as error:
        problem = "is JSON, but not a notebook"
        raise _unreadable(name, problem, "Save your work as .ipynb") from error
    with_sources = list(zip(stored, sources, strict=True))
    _enforce_code_size(name, [source for cell, source in with_sources if cell.cell_type == "code"])
    cells = [
        notebook_cell(number, cell, _tidy(source))
        for number, (cell, source) in enumerate(with_sources, start=1)
    ]
    text = "\n\n".join(cell.source for cell in cells)
    if not text or text.isspace():
        raise Rejected("empty", f"{name} has nothing in it.", _SAVE_ADVICE)
    code = []
    for cell, as_stored in zip(cells, stored, strict=True):
        shows_error = bool(re.search(rb'"ename"\s*:', as_stored.outputs))  # an exception's name
        for source in code_of(cell, as_stored):
            code.append(Code(cell.place, with_plain_spaces(source), shows_error=shows_error))
    return Document(name, tuple(code), text, verdicts_in(data), cells=tuple(cells))


def _decode_cells(name: str, data: bytes) -> tuple[list[StoredCell], list[str]]:
    """Return a notebook's cells as they are stored, and the source of each as one text.

    Each limit is first checked on the raw bytes, before decoding can use up memory.
    """
    enforce(data.count(b'"cell_type"'), limits.NOTEBOOK_CELLS, name, "cells", _TRIM_ADVICE)
    notebook = msgspec.json.decode(data, type=_Notebook)
    if (cells := (notebook.worksheets or [notebook])[0].cells) is None:
        raise ValueError("no cells")
    enforce(len(cells), limits.NOTEBOOK_CELLS, name, "cells", _TRIM_ADVICE)
    stored = [bytes(cell.source or cell.input) for cell in cells]
    enforce(
        sum(s.count(b'"') for s in stored) // 2,
        limits.JSON_VALUES,
        name,
        "JSON values",
        _TRIM_ADVICE,
    )
    sources = (msgspec.json.decode(source, type=str | list[str] | None) for source in stored)
    return cells, [lines if isinstance(lines, str) else "".join(lines or ()) for lines in sources]


def _to_strict_json(name: str, text: str) -> bytes:
    """Rewrite JSON as msgspec needs it: in UTF-8, without what only Python allows, such as NaN.

    If even Python cannot read it, this raises `Rejected` with the likely cause.
    """
    if re.search(r"^<{7} ", text, re.M):
        raise _unreadable(name, "holds Git's merge-conflict markers (<<<<<<<)", "Resolve them")
    if text[text.rfind("}") + 1 :].strip():
        raise _unreadable(name, "is cut short", "Save the notebook")
    enforce(sum(map(text.count, ",[{")), limits.JSON_VALUES, name, "JSON values", _TRIM_ADVICE)
    try:
        stored = json.loads(text, strict=False, parse_constant=str)
    except json.JSONDecodeError as error:
        problem = f"is damaged or cut short at line {error.lineno}"
        raise _unreadable(name, problem, "Save the notebook") from error
    return json.dumps(stored, ensure_ascii=False).encode(errors="replace")


def _unreadable(name: str, problem: str, step: str) -> Rejected:
    return Rejected("unreadable", f"{name} {problem}.", advice_to_retry(step))


def _cells_with_written_answers(script: str) -> tuple[NotebookCell, ...]:
    """Split a script that was exported from a notebook into cells, un-commenting its Markdown.

    Return no cells if the script has no written answers, or cannot be split.
    """
    if not re.search(r"(?m)^#.*<!--\s*answer", script):
        return ()
    import jupytext

    style = "percent" if re.search(r"(?m)^# ?%%.*\[(?:markdown|md)\]", script) else "light"
    try:
        # A first line of our own keeps jupytext from reading a header's YAML, which has no limits.
        cells = jupytext.reads(f"pass\n\n{script}", fmt=f"py:{style}").cells
    except Exception:  # malformed cell options must not cost the student their code
        return ()
    cells[0].source = cells[0].source.removeprefix("pass").lstrip("\n")
    own = enumerate(cells if cells[0].source else cells[1:], start=1)
    return tuple(NotebookCell(f"cell {n}", cell.cell_type, cell.source) for n, cell in own)


def _tidy(text: str) -> str:
    """Make all line ends alike, and blank out NULs, for which Python would reject the text."""
    return text.replace("\r\n", "\n").replace("\r", "\n").replace("\0", " ")


def _enforce_code_size(name: str, sources: list[str]) -> None:
    subject, advice = f"The code in {name}", advice_to_retry("Delete pasted data")
    enforce(sum(map(len, sources)), limits.CODE_CHARACTERS, subject, "characters", advice)
    lines = sum(max(source.count("\n"), source.count("\r")) for source in sources)
    enforce(lines, limits.CODE_LINES, subject, "lines", advice)
