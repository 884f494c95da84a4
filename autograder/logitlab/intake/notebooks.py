"""The cells of a notebook, whichever editor saved it."""

import json
import re
from typing import Any, NamedTuple

import msgspec
from msgspec import Raw, Struct

from logitlab.intake import limits
from logitlab.intake.limits import Rejected, enforce

_ERROR = re.compile(rb'"ename"\s*:')
_TRIM = "Clear its outputs, delete what the assignment does not need, and hand it in again."


class Cell(NamedTuple):
    is_code: bool
    source: str
    shows_error: bool = False


class _StoredCell(Struct):
    cell_type: str
    source: Raw = Raw(b"null")  # measured before it is decoded
    outputs: Raw = Raw(b"null")  # only searched


class _Notebook(Struct):
    """Metadata are not named here, so they are skipped and never built."""

    cells: list[_StoredCell]


def ordinary_cells(name: str, data: bytes) -> list[Cell] | None:
    """The cells of format 4 in strict JSON, as nearly every notebook is; else None."""
    _enforce_cells(name, data.count(b'"cell_type"'))
    try:
        cells = msgspec.json.decode(data, type=_Notebook).cells
        _enforce_cells(name, len(cells))
        lines = sum(bytes(cell.source).count(b'"') for cell in cells) // 2
        enforce(lines, limits.JSON_VALUES, name, "JSON values", _TRIM)
        return [
            Cell(cell.cell_type == "code", _source(cell), bool(_ERROR.search(cell.outputs)))
            for cell in cells
        ]
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
        return None


def unusual_cells(name: str, text: str) -> list[Cell]:
    """The cells of an old format, or of the looser JSON that Python writes (NaN, for one)."""
    if (cells := ordinary_cells(name, text.encode("utf-8", "replace"))) is not None:
        return cells
    if re.search(r"^<{7} ", text, re.M):
        raise _unreadable(name, "holds Git's merge-conflict markers (<<<<<<<). Resolve them")
    if text[text.rfind("}") + 1 :].strip():
        raise _unreadable(name, "is cut short. Save the notebook")
    enforce(sum(map(text.count, ",[{")), limits.JSON_VALUES, name, "JSON values", _TRIM)
    try:
        stored = json.loads(text, strict=False, parse_constant=str)
        if "worksheets" in stored:
            stored = _upgrade(stored)
        cells = ordinary_cells(
            name, json.dumps(stored, ensure_ascii=False).encode(errors="replace")
        )
    except json.JSONDecodeError as error:
        problem = f"is damaged or cut short at line {error.lineno}. Save the notebook"
        raise _unreadable(name, problem) from error
    except RecursionError as error:
        raise Rejected("refused", f"{name} is nested too deeply. {_TRIM}") from error
    except ValueError:
        cells = None
    if cells is None:
        raise _unreadable(name, "is JSON, but not a notebook. Save your work as .ipynb")
    return cells


def _upgrade(stored: dict[str, Any]) -> Any:
    import nbformat

    try:
        # Without outputs and metadata, there is little left for nbformat's validation to reject.
        cells = [cell for sheet in stored["worksheets"] for cell in sheet["cells"]]
        for cell in cells:
            cell["metadata"] = {}
            if cell["cell_type"] == "code":
                cell.update(outputs=[], language="python")
        old = {"nbformat": 3, "nbformat_minor": 0, "metadata": {}, "worksheets": [{"cells": cells}]}
        return nbformat.convert(nbformat.v3.to_notebook_json(old), 4)
    except Exception as error:  # nbformat lets through whatever a malformed notebook causes
        raise ValueError("not a notebook") from error


def _source(cell: _StoredCell) -> str:
    source = msgspec.json.decode(cell.source, type=str | list[str] | None)
    return "".join(source) if isinstance(source, list) else source or ""


def _enforce_cells(name: str, count: int) -> None:
    enforce(count, limits.NOTEBOOK_CELLS, name, "cells", _TRIM)


def _unreadable(name: str, problem: str) -> Rejected:
    return Rejected("unreadable", f"{name} {problem} and hand it in again.")
