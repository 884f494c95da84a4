"""Read one file as a notebook or a script. Its content decides which, not its name."""

import codecs
import re

from logitlab.intake import limits
from logitlab.intake.limits import Rejected, enforce
from logitlab.intake.notebooks import Cell, ordinary_cells, unusual_cells
from logitlab.intake.scripts import script_cells, with_plain_spaces
from logitlab.kit.saved_verdicts import verdicts_in
from logitlab.kit.statements import Code
from logitlab.submission import Document, Unreadable

WHAT_TO_HAND_IN = "Hand in the notebook itself (.ipynb), or a Python script (.py)."

_OTHER_FORMATS = {
    rb"%PDF": "a PDF",
    rb"(?i)\s*<(?:!doctype|html|head|body|meta|div|p>|\?xml)": "a web page",
    rb"\x89PNG|\xff\xd8\xff|GIF8": "a picture",
    rb"\{\\rtf|\xd0\xcf\x11\xe0": "a word processor's document",
    rb"PK\x03\x04": "a zip or an Office document",
    rb"Rar!|7z\xbc\xaf|\x1f\x8b|\xfd7zXZ": "an archive of another kind than zip",
    rb"version \S+git-lfs": "a Git LFS pointer to a file",
}


def read_document(file_name: str, data: bytes) -> Document | Unreadable:
    """The code and text of one notebook or script, or why it has none."""
    try:
        return _read(file_name, data)
    except Rejected as rejection:
        return rejection.result


def decode(data: bytes) -> str:
    from bs4.dammit import UnicodeDammit

    return UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"]).unicode_markup or ""


def _read(name: str, data: bytes) -> Document:
    limits.enforce_file_size(name, len(data))
    data = data.removeprefix(codecs.BOM_UTF8)
    if (cells := ordinary_cells(name, data)) is not None:
        return _notebook(name, cells, data)
    for signature, kind in _OTHER_FORMATS.items():
        if re.match(signature, data):
            raise Rejected("unreadable", f"{name} is {kind}. {WHAT_TO_HAND_IN}")
    text = decode(data)
    if not text or text.isspace():
        raise Rejected("empty", f"{name} is empty. Save your work and hand it in again.")
    if re.match(r"\s*(?:<{7} .*\s*)?\{", text):
        return _notebook(name, unusual_cells(name, text), text.encode(errors="replace"))
    is_binary = text.count("\0") > 10
    if is_binary or (name.lower().endswith(".ipynb") and not re.search(r"(?m)^def ", text)):
        reason = f"{name} is neither a notebook nor a script. {WHAT_TO_HAND_IN}"
        raise Rejected("unreadable", reason)
    _enforce_code_size(name, [text])
    text = _tidy(text)
    code = script_cells(Code(name, with_plain_spaces(text)))
    return Document(name, tuple(code), _script_text(text))


def _notebook(name: str, cells: list[Cell], data: bytes) -> Document:
    _enforce_code_size(name, [cell.source for cell in cells if cell.is_code])
    cells = [cell._replace(source=_tidy(cell.source)) for cell in cells]
    text = "\n\n".join(cell.source for cell in cells)
    if not text or text.isspace():
        raise Rejected("empty", f"{name} has nothing in it. Save your work and hand it in again.")
    code = (
        Code(f"cell {number}", with_plain_spaces(cell.source), shows_error=cell.shows_error)
        for number, cell in enumerate(cells, start=1)
        if cell.is_code and cell.source.strip()
    )
    return Document(name, tuple(code), text, verdicts_in(data))


def _script_text(script: str) -> str:
    """The script with its Markdown cells un-commented, if they can hold written answers."""
    if not re.search(r"(?m)^#.*<!--\s*answer", script):
        return script
    import jupytext

    style = "percent" if re.search(r"(?m)^# ?%%.*\[(?:markdown|md)\]", script) else "light"
    try:
        # A first line of our own keeps jupytext from reading a header's YAML, which has no limits.
        cells = jupytext.reads(f"pass\n\n{script}", fmt=f"py:{style}").cells
    except Exception:  # malformed cell options must not cost the student their code
        return script
    return "\n\n".join(cell.source for cell in cells).removeprefix("pass").lstrip("\n")


def _tidy(text: str) -> str:
    """One kind of line end, and no stray NUL, for which Python would reject the whole text."""
    return text.replace("\r\n", "\n").replace("\r", "\n").replace("\0", " ")


def _enforce_code_size(name: str, sources: list[str]) -> None:
    subject, advice = f"The code in {name}", "Delete pasted data and hand it in again."
    enforce(sum(map(len, sources)), limits.CODE_CHARACTERS, subject, "characters", advice)
    lines = sum(max(source.count("\n"), source.count("\r")) for source in sources)
    enforce(lines, limits.CODE_LINES, subject, "lines", advice)
