"""Zip a student's notebook for handing in, and say what the saved file lacks."""

import sys
import time
from contextlib import chdir
from datetime import datetime
from pathlib import Path

from .display import Feedback
from .namespace import Namespace
from .public import PublicCases
from .saved import SavedNotebook, shortcomings

SECONDS_TO_SAVE = 3
_ON_COLAB = "Choose File > Download > Download .ipynb, and hand in that file."


def export(cases: PublicCases, namespace: Namespace, folder: Path, name: str | None) -> Feedback:
    if "google.colab" in sys.modules:  # its notebooks are not files that the kernel can rely on
        return Feedback("form only", cases.assignment, "on Colab", paragraphs=[_ON_COLAB])
    started = time.time()
    if saved := _find(cases, folder, name):
        _ask_editor_to_save(saved.path)
        saved = _find(cases, folder, name)
    if saved is None:
        advice = (
            f"No saved notebook {name or f'of {cases.assignment}'} can be read in {folder}. "
            "Save this one there, and run this cell again."
        )
        return Feedback("failed", cases.assignment, "not exported", paragraphs=[advice])

    # Named as otter names them, by which the grader tells the later of two exports.
    archive = f"{cases.assignment}_{datetime.now():%Y_%m_%dT%H_%M_%S_%f}.zip"
    try:
        _zip(saved.path, folder / archive)
    except (OSError, ValueError) as error:
        advice = f"Hand in {saved.path.name} itself, for it cannot be zipped: {error}"
        return Feedback("failed", cases.assignment, "not exported", paragraphs=[advice])
    problems = shortcomings(saved, cases, namespace)
    notes = list(problems) or ["Hand in this zip. If you change anything, run this cell again."]
    if (age := started - saved.path.stat().st_mtime) > 0:
        notes.append(
            f"The notebook was last saved {_duration(age)} ago, and text typed since then is not "
            "in it. If in doubt, save and run this cell again."
        )
    if problems:
        return Feedback("warning", saved.path.name, "is zipped, but", (), notes, b"", archive)
    return Feedback("passed", saved.path.name, "is zipped", (), notes, b"", archive)


def _find(cases: PublicCases, folder: Path, name: str | None) -> SavedNotebook | None:
    """This assignment's notebook that was saved last, so that saving always makes it this one.

    A kernel is told its notebook's name only when it starts, which a rename makes wrong.
    """
    if name:
        return SavedNotebook.read(folder / name)
    paths = [path for path in folder.glob("[!.]*.ipynb") if path.is_file()]
    notebooks = map(SavedNotebook.read, sorted(paths, key=_saved_at, reverse=True))
    return next((saved for saved in notebooks if saved and saved.is_of(cases)), None)


def _saved_at(path: Path) -> float:
    # Unzipping in another time zone can date an untouched handout hours ahead.
    modified = path.stat().st_mtime
    return modified if modified < time.time() + 600 else 0


def _ask_editor_to_save(notebook: Path) -> None:
    """JupyterLab obliges. Other editors ignore the request."""
    from otter.check.utils import save_notebook

    if save_notebook(str(notebook), timeout=SECONDS_TO_SAVE):
        time.sleep(0.3)  # it returns when the writing has begun


def _zip(notebook: Path, archive: Path) -> None:
    import otter

    with chdir(notebook.parent):  # otter stores the path as it is given
        otter.Notebook(notebook.name).export(
            export_path=str(archive), pdf=False, display_link=False, ignore_log=True
        )


def _duration(seconds: float) -> str:
    return f"{seconds:.0f} s" if seconds < 120 else f"{seconds / 60:.0f} minutes"
