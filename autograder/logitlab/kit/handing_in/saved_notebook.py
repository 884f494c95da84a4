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
MAX_OPENING = 40  # characters of a cell's first line that a message quotes
_CLOCK_SLACK_SECONDS = 600  # by which a file's time may differ from this machine's clock


@dataclass(frozen=True)
class SavedNotebook:
    """A notebook as its file has it, which may be older than what the editor shows."""

    path: Path
    data: bytes
    code: list[Code]  # what a grader would run
    cells: list[NotebookCell]  # all cells, of any kind

    @classmethod
    def read(cls, path: Path) -> Self | None:
        """Read the file, or return None if it is missing or is no notebook."""
        try:
            data = path.read_bytes()
            in_json = json.loads(data, parse_constant=str)["cells"]
            sources = ["".join(cell["source"]) for cell in in_json]
            shows_error = [
                any("ename" in output for output in cell.get("outputs", [])) for cell in in_json
            ]
            stored = [msgspec.json.decode(json.dumps(cell), type=StoredCell) for cell in in_json]
        except (OSError, ValueError, KeyError, TypeError, msgspec.DecodeError):
            return None
        cells = [notebook_cell(at + 1, stored[at], source) for at, source in enumerate(sources)]
        code = [
            Code(place, source, shows_error=shows_error[at])
            for at, place in _places_of_code(cells).items()
            for source in code_of(cells[at], stored[at])
        ]
        return cls(path, data, code, cells)

    def is_of(self, cases: PublicCases) -> bool:
        """Return whether it is of this assignment, which any of its check cells shows."""
        checks = [f'grader.check("{name}")' for name in cases.questions]
        return any(check in cell.source for cell in self.code for check in checks)


def _places_of_code(cells: list[NotebookCell]) -> dict[int, str]:
    """Return, by each code cell's index, the words by which a student can find it on the screen.

    An example is: the second cell “x = 1” under “A heading”.
    """
    places = {}
    section = ""  # names the latest heading
    seen: Counter[str] = Counter()  # how many cells so far have each opening and section
    for at, cell in enumerate(cells):
        if cell.kind == "code":
            description = f"{opening_of(cell.source)}{section}"
            seen[description] += 1
            places[at] = f"{_nth_cell(seen[description])} {description}"
        elif headings := re.findall(r"(?m)^#+ (.+)", cell.source):
            section = f" under “{headings[-1].replace('`', '')}”"
    return places


def opening_of(source: str) -> str:
    """Return the start of a cell's code, in quotes. The screen shows that, but no cell number."""
    line = source.strip().partition("\n")[0].replace("`", "'")
    return f"“{line[:MAX_OPENING]}…”" if len(line) > MAX_OPENING else f"“{line}”"


def _nth_cell(number: int) -> str:
    """Return words such as "the second cell", to tell apart cells that start alike."""
    words = {1: "the cell", 2: "the second cell", 3: "the third cell"}
    return words.get(number, f"number {number} of the cells")


def save_this_notebook(folder: Path) -> SavedNotebook | None:
    """Ask the editor to save, and return the running notebook. None if it is not saved in time.

    A kernel's own idea of its notebook is wrong after a rename, and the student may have moved to
    another tab. So the cell shows a random mark, every open file is saved, and the notebook that
    has the mark is the one.
    """
    from IPython.display import HTML, clear_output, display

    mark, started = f"labkit-export-{secrets.token_hex(8)}", time.time()
    display(HTML(f'<span data-labkit="{mark}">Saving, and checking the saved file…</span>'))
    with suppress(ImportError):
        import ipylab

        ipylab.JupyterFrontEnd().commands.execute("docmanager:save-all")
    clear_output(wait=True)
    earliest = started - _CLOCK_SLACK_SECONDS
    while time.time() < started + SECONDS_TO_SAVE:
        time.sleep(0.2)
        written = [path for path in _notebooks_in(folder) if _saved_at(path) > earliest]
        for saved in map(SavedNotebook.read, written):
            if saved and mark.encode() in saved.data:
                return saved
    return None


def latest_saved_notebook(cases: PublicCases, folder: Path) -> SavedNotebook | None:
    """Return this assignment's most recently saved notebook in the folder, or None."""
    notebooks = map(SavedNotebook.read, _notebooks_in(folder))
    return next((saved for saved in notebooks if saved and saved.is_of(cases)), None)


def _notebooks_in(folder: Path) -> list[Path]:
    """Return the folder's notebooks, with the most recently saved first."""
    return sorted(folder.glob("[!.]*.ipynb"), key=_saved_at, reverse=True)


def _saved_at(path: Path) -> float:
    """Return when the file was last changed, or 0 if that is unknown or far in the future."""
    with suppress(OSError):
        # Unzipping in another time zone can date an untouched handout hours ahead.
        if (modified := path.stat().st_mtime) < time.time() + _CLOCK_SLACK_SECONDS:
            return modified
    return 0
