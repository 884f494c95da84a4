"""A notebook's cells as people read them, with their attachments and saved outputs."""

from typing import Any, TypeVar

import msgspec
from msgspec import Raw, Struct

IGNORED = "otter_ignore"  # the tag of a cell that no grader runs
_MAX_CHECKS = 10  # that otter's metadata may add after one cell
_MAX_VALUES = 1_000_000  # in one cell's outputs, past which they would take too much memory

_Shape = TypeVar("_Shape")


class StoredCell(Struct):
    """A cell as the file has it. Nothing large is decoded until it is needed."""

    cell_type: str
    source: Raw = Raw()
    input: Raw = Raw(b"null")  # format 3's name for the source of code
    outputs: Raw = Raw()
    attachments: Raw = Raw()
    metadata: Raw = Raw()


class _OttersNotes(Struct, frozen=True):
    """What otter keeps in a cell's metadata."""

    tests: list[str] = []  # the questions that are checked here, if they have no check cell
    ignore: bool = False


class _Metadata(Struct):
    tags: list[str] = []
    otter: _OttersNotes = _OttersNotes()


class NotebookCell(Struct, frozen=True):
    """One cell of a notebook. Its outputs and attachments are decoded only when asked for."""

    place: str  # "cell 7"
    kind: str  # "markdown", "code" or "raw"
    source: str
    is_for_answer: bool = False  # the handout tagged it as a place to answer in
    stored_outputs: Raw = Raw()
    stored_attachments: Raw = Raw()

    def outputs(self) -> list[dict[str, Any]] | None:
        """Return the cell's saved outputs, or None if they are damaged or too large to read."""
        return _decode(self.stored_outputs, list[dict[str, Any]], [])

    def attachments(self) -> dict[str, dict[str, Any]]:
        """Return what was pasted into the cell: by name, and then by media type."""
        return _decode(self.stored_attachments, dict[str, dict[str, Any]], {}) or {}


def notebook_cell(number: int, stored: StoredCell, source: str) -> NotebookCell:
    """Make a `NotebookCell` from a stored cell and its decoded source. `number` counts from 1."""
    return NotebookCell(
        f"cell {number}",
        stored.cell_type if stored.cell_type in ("markdown", "code") else "raw",
        source,
        b'"otter_answer_cell"' in bytes(stored.metadata),
        stored.outputs,
        stored.attachments,
    )


def code_of(cell: NotebookCell, stored: StoredCell) -> list[str]:
    """Return the code that a grader runs for the cell: its own, and any checks that otter noted."""
    notes = _Metadata()
    if b"otter" in bytes(stored.metadata):
        notes = _decode(stored.metadata, _Metadata, notes) or notes
    if IGNORED in notes.tags or notes.otter.ignore:
        return []
    checks = "\n".join(f"grader.check({name!r})" for name in notes.otter.tests[:_MAX_CHECKS])
    own_code = cell.source if cell.kind == "code" else ""
    return [code for code in (own_code, checks) if code.strip()]


def join_lines(lines: object) -> str:
    """Return a text that a notebook stores whole or as a list of lines, or "" if it is neither."""
    if isinstance(lines, list):
        return "".join(line for line in lines if isinstance(line, str))
    return lines if isinstance(lines, str) else ""


def _decode(stored: Raw, shape: type[_Shape], empty: _Shape) -> _Shape | None:
    """Decode JSON as that type. Return `empty` if there is none, and None if it is bad or huge."""
    data = bytes(stored)
    if data in (b"", b"null"):
        return empty
    try:
        return msgspec.json.decode(data, type=shape) if data.count(b",") < _MAX_VALUES else None
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
        return None
