"""Find the student's notebook on disk, after asking the editor to save it."""

import json
import os
import re
import secrets
import time
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import msgspec

from ..public import PublicCases
from ..source.statements import Code
from ..written.cells import NotebookCell, StoredCell, code_of, notebook_cell

# Jupyter's own editors save when asked, though a busy one takes its time. Others mostly do not.
IS_IN_JUPYTER = "JPY_SESSION_NAME" in os.environ
SECONDS_TO_SAVE = 30 if IS_IN_JUPYTER else 2
MAX_OPENING = 40  # characters


@dataclass(frozen=True)
class SavedNotebook:
    path: Path
    data: bytes
    code: list[Code]
    cells: list[NotebookCell]

    @classmethod
    def read(cls, path: Path) -> Self | None:
        try:
            data = path.read_bytes()
            cells = json.loads(data, parse_constant=str)["cells"]
            sources = ["".join(cell["source"]) for cell in cells]
            kinds = [cell["cell_type"] for cell in cells]
            errors = [any("ename" in output for output in c.get("outputs", [])) for c in cells]
            stored = [msgspec.json.decode(json.dumps(cell), type=StoredCell) for cell in cells]
        except (OSError, ValueError, KeyError, TypeError, msgspec.DecodeError):
            return None
        every = [notebook_cell(at + 1, stored[at], source) for at, source in enumerate(sources)]
        code, section, seen = list[Code](), "", Counter[str]()
        for at, source in enumerate(sources):
            if kinds[at] == "code":
                place = f"{opening_of(source)}{section}"
                seen[place] += 1
                place = f"{_nth_cell(seen[place])} {place}"
                code += [Code(place, run, 1, errors[at]) for run in code_of(every[at], stored[at])]
            elif headings := re.findall(r"(?m)^#+ (.+)", source):
                section = f" under “{headings[-1].replace('`', '')}”"
        return cls(path, data, code, every)

    def is_of(self, cases: PublicCases) -> bool:
        checks = [f'grader.check("{name}")' for name in cases.questions]
        return any(check in cell.source for cell in self.code for check in checks)


def opening_of(source: str) -> str:
    """The start of some code, in quotes. The screen shows that, but not a cell's number."""
    line = source.strip().partition("\n")[0].replace("`", "'")
    return f"“{line[:MAX_OPENING]}…”" if len(line) > MAX_OPENING else f"“{line}”"


def _nth_cell(number: int) -> str:
    """Tells apart the cells that start alike."""
    words = {1: "the cell", 2: "the second cell", 3: "the third cell"}
    return words.get(number, f"number {number} of the cells")


def save_this_notebook(folder: Path) -> SavedNotebook | None:
    """The notebook whose cell is running, as just saved. None if the editor does not oblige.

    A kernel's own idea of its notebook is wrong after a rename, and the student may have moved to
    another tab. So the cell shows a random mark, every open file is saved, and the mark is sought.
    """
    from IPython.display import HTML, clear_output, display

    mark, started = f"labkit-export-{secrets.token_hex(8)}", time.time()
    display(HTML(f'<span data-labkit="{mark}">Saving, and checking the saved file…</span>'))
    with suppress(ImportError):
        import ipylab

        ipylab.JupyterFrontEnd().commands.execute("docmanager:save-all")
    clear_output(wait=True)
    while time.time() < started + SECONDS_TO_SAVE:
        time.sleep(0.2)
        written = [path for path in _notebooks_in(folder) if _saved_at(path) > started - 600]
        for saved in map(SavedNotebook.read, written):
            if saved and mark.encode() in saved.data:
                return saved
    return None


def saved_last(cases: PublicCases, folder: Path) -> SavedNotebook | None:
    notebooks = map(SavedNotebook.read, _notebooks_in(folder))
    return next((saved for saved in notebooks if saved and saved.is_of(cases)), None)


def _notebooks_in(folder: Path) -> list[Path]:
    """The one that was saved last comes first."""
    return sorted(folder.glob("[!.]*.ipynb"), key=_saved_at, reverse=True)


def _saved_at(path: Path) -> float:
    with suppress(OSError):
        # Unzipping in another time zone can date an untouched handout hours ahead.
        if (modified := path.stat().st_mtime) < time.time() + 600:
            return modified
    return 0
