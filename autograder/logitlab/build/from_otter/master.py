"""Turn a master notebook of `otter assign` into the files of an assignment."""

import copy
import re
import warnings
from collections.abc import Iterator
from contextlib import chdir
from pathlib import Path
from typing import Any

import nbformat
from otter.assign import Assignment
from otter.assign.notebook_transformer import NotebookTransformer
from otter.assign.tests_manager import AssignmentTestsManager

from logitlab.assignment import paths
from logitlab.build.from_otter.cells import lesson_cells, lesson_text
from logitlab.build.from_otter.libraries import requirements_for
from logitlab.support.errors import UserError
from logitlab.support.files import files_in

# otter's settings that are carried, or whose work the handout does in its own way.
_CARRIED = re.compile(
    r"(name|config_file|requirements|overwrite_requirements|files|autograder_files|run_tests"
    r"|init_cell|check_all_cell|show_question_points|strip_solutions_from_all_cells|export_cell"
    r"|export_cell\.(run_tests|force_save|ignore_log|instructions)|seed\..*|tests\.(files|ok_format)"
    r"|generate|generate\.(seed|seed_variable|show_hidden|zips)|suppress_no_tests_warning)"
)
_CHANGES_SCORES = {  # settings whose loss can change scores, with what to say of each
    "generate.points_possible": "The total is the sum of the questions' points.",
    "generate.score_threshold": "Each question earns its own points.",
    "generate.grade_from_log": "The notebook is run again.",
    "generate.plugins": "No plugin runs.",
    "plugins": "No plugin runs.",
    "environment": f"List the libraries that it installs in {paths.REQUIREMENTS}.",
}
_FILE_OF_THE_HANDOUT = re.compile(r"requirements\.txt|pyproject\.toml|labkit/.*|tests/\w+\.py")


def read_master(master: Path, name: str) -> tuple[dict[str, bytes], list[str]]:
    """Return the files of the assignment `name`, and a note on each difference from otter."""
    notebook, settings = _read_with_otter(master)
    notes: list[str] = []
    cells, pictures = lesson_cells(notebook.cells, settings, name, notes)
    given = _listed_files(master.parent, settings.files, notes) | pictures
    private = _listed_files(master.parent, settings.autograder_files, notes)
    if own := [path for path in given if _FILE_OF_THE_HANDOUT.fullmatch(path)]:
        notes.append(f"The handout has its own {', '.join(own)}, so the master's is left out.")
    files = {f"{paths.FILES}/{path}": data for path, data in given.items() if path not in own}
    files |= {f"{paths.GRADERS_FILES}/{path}": data for path, data in private.items()}
    code = [cell.source for cell in cells if cell.cell_type == "code"]
    listed = _listed_requirements(master.parent, settings.requirements, notes)
    files[paths.REQUIREMENTS] = requirements_for(code, given | private, listed, notes).encode()
    files[paths.LESSON] = lesson_text(cells, master).encode()
    notes += _notes_on_unlisted_files(
        master, "\n".join(c.source for c in cells), [*given, *private]
    )
    return files, [*notes, *_notes_on_lost_settings(settings.get_user_config())]


def _read_with_otter(master: Path) -> tuple[Any, Any]:
    """Return the notebook and its assignment config. Raise `UserError` if otter refuses it."""
    if master.suffix.lower() != ".ipynb":
        raise UserError(f"--from takes an assignment's name or a master .ipynb, not {master}.")
    try:
        text = master.read_text("utf-8-sig")
    except (OSError, UnicodeDecodeError) as error:
        raise UserError(f"Cannot read {master}: {getattr(error, 'strerror', error)}.") from error
    settings = Assignment()
    settings.master, settings.lang = master.resolve(), "python"
    try:
        with chdir(master.parent), warnings.catch_warnings(action="ignore"):
            notebook = nbformat.reads(text, as_version=4)
            language = notebook.metadata.get("kernelspec", {}).get("language", "python")
            if language.lower() != "python":
                raise UserError(f"{master} is a notebook in {language}. Only Python can be graded.")
            transformer = NotebookTransformer(settings, AssignmentTestsManager(settings))
            transformer.transform_notebook(copy.deepcopy(notebook))
    except UserError:
        raise
    except Exception as error:  # otter has no error type of its own for a malformed master
        raise UserError(f"otter cannot read {master}: {error}") from error
    return notebook, settings


def _listed_files(folder: Path, listed: list[str], notes: list[str]) -> dict[str, bytes]:
    """Return the files that a master lists, by the paths that they get beside the notebook."""
    files: dict[str, bytes] = {}
    for entry in listed:
        path = (folder / entry).resolve()
        if path.is_dir():
            files |= files_in(path, path.name)
        elif not path.is_file():
            notes.append(f"{entry} is listed in the master, but there is no such file.")
        elif not path.is_relative_to(folder.resolve()) or path.name.startswith("."):
            notes.append(f"{entry} is hidden, or outside the master's folder, so it is left out.")
        else:
            files[path.relative_to(folder.resolve()).as_posix()] = path.read_bytes()
    return files


def _listed_requirements(
    folder: Path, listed: str | list[str] | None, notes: list[str]
) -> list[str]:
    """Return the lines of a master's `requirements`, which is a list or a file's name."""
    if not isinstance(listed, str):
        return listed or []
    if not (folder / listed).is_file():
        notes.append(f"{listed} is listed in the master, but there is no such file.")
        return []
    return (folder / listed).read_text("utf-8-sig", errors="replace").splitlines()


def _notes_on_unlisted_files(master: Path, text: str, carried: list[str]) -> Iterator[str]:
    """Yield a note on each file beside the master that its text names, but `files` does not.

    They are not copied unasked, since one may hold answers.
    """
    known = {master.name, paths.REQUIREMENTS, *(path.partition("/")[0] for path in carried)}
    for path in sorted(master.parent.glob("[!.]*")):
        as_path = re.escape(path.name) + ("/" if path.is_dir() else r"\b")
        as_module = rf"(?m:^\s*(?:from|import) +{re.escape(path.name.removesuffix('.py'))}\b)"
        if path.name not in known and re.search(rf"\b{as_path}|{as_module}", text):
            yield (
                f"The notebook names {path.name}, which is not in the master's `files`. If "
                f"students need it, copy it into {paths.FILES}/."
            )


def _notes_on_lost_settings(config: dict[str, Any]) -> Iterator[str]:
    """Yield notes on the master's settings that the assignment does not carry."""
    flat: dict[str, Any] = {}
    for key, value in config.items():
        if type(value) is dict:
            flat |= {f"{key}.{inner_key}": inner for inner_key, inner in value.items()}
        else:
            flat[key] = value
    left = [key for key, value in flat.items() if value and not _CARRIED.fullmatch(key)]
    for key in left:
        if key in _CHANGES_SCORES:
            yield f"`{key}` is not carried, which can change scores. {_CHANGES_SCORES[key]}"
    if rest := [f"`{key}`" for key in left if key not in _CHANGES_SCORES]:
        yield f"These settings are not carried: {', '.join(rest)}."
