"""Where assignments live: those that come with logitlab, and those in an instructor's folder.

An assignment is a folder with `lesson.py`. It may also hold `checks/`, `data/`, `drills/`, `files/`
and `requirements.txt`, and `build` adds `cases.bank`.
"""

import re
from importlib.util import find_spec
from pathlib import Path

from logitlab.assignment.outline import read_outline
from logitlab.support.errors import UserError
from logitlab.support.files import files_in

PACKAGE = Path(__file__).parents[1]
IS_WHEEL = (PACKAGE / "bundled").is_dir()  # otherwise logitlab runs from a clone
_BUNDLED = PACKAGE / "bundled" if IS_WHEEL else PACKAGE.parents[1]
SOLUTIONS, HANDOUTS = _BUNDLED / "solutions", _BUNDLED / "assignments"

LESSON, BANK, REQUIREMENTS = "lesson.py", "cases.bank", "requirements.txt"
DRILLS = "drills"  # a folder; no homework grade depends on it
FILES = "files"  # a folder whose files are put beside the student's notebook
GRADERS_FILES = "checks/files"  # the same, but only while otter's hidden tests run
CUT_CELLS = "cut-cells.txt"  # what earlier handouts held and the lesson no longer does
NO_CREDIT = "no-credit.txt"  # an assignment that has this file is practice by default
# The checks and data that a bank of format 1 goes with, where a bundled assignment's have changed.
# Classes and releases of that format kept no copy of them. `new --from` does not copy this folder.
FORMAT_1 = "format-1"
QUIZZES, QUIZ = "quizzes", "problems.json"  # a quiz is stored as quizzes/NAME/problems.json


def own_solutions(config: Path | None) -> Path:
    """Return the folder of an instructor's own assignments, which other functions call `own`.

    It is beside `config`, their course.toml, or without one in the current folder.
    """
    return (config.parent if config else Path()).resolve() / "solutions"


def quiz_folder(config: Path | None, name: str) -> Path:
    """Return a quiz's folder, beside course.toml or, without one, in the current folder."""
    return own_solutions(config).with_name(QUIZZES) / name


def quizzes(config: Path | None) -> list[str]:
    """Return the names of the course's quizzes, in the course's order."""
    stored = quiz_folder(config, "").glob(f"*/{QUIZ}")
    return sorted((file.parent.name for file in stored), key=course_order)


def assignments(own: Path | None = None) -> dict[str, Path]:
    """Return each assignment's folder by its name, in the course's order.

    An assignment in `own` replaces the bundled one of the same name.
    """
    lessons = list(SOLUTIONS.glob(f"*/{LESSON}"))
    if own:
        lessons += own.glob(f"[!.]*/{LESSON}")
    found = {lesson.parent.name.lower(): lesson.parent for lesson in lessons}
    return {name: found[name] for name in sorted(found, key=course_order)}


def course_order(assignment: str) -> str:
    """Return a key to sort assignments by, which puts hw10 after hw9."""
    return re.sub(r"\d+", lambda number: number[0].zfill(9), assignment)


def assignment_folder(typed: str, own: Path | None = None) -> Path:
    """Return the folder of the assignment whose name a user typed, or raise `UserError`."""
    known = assignments(own)
    if own and (own / typed).is_dir() and not (own / typed / LESSON).is_file():
        raise UserError(f"{own / typed} has no {LESSON}. Add one, or move that folder away.")
    if typed.lower() not in known:
        raise UserError(f"There is no assignment {typed!r}. Choose from {', '.join(known)}.")
    return known[typed.lower()]


def questions_in(folder: Path) -> list[str]:
    """Return the names of the questions in the assignment's lesson, sorted."""
    return sorted(read_outline(folder / LESSON).questions)


def names_with_checks(folder: Path) -> list[str]:
    """Return the names of the assignment's questions that have a checks file, sorted."""
    return sorted(file.stem for file in folder.glob("checks/[!_.]*.py"))


def drills_in(folder: Path) -> list[str]:
    """Return the names of the assignment's drills, sorted."""
    return sorted(file.stem for file in folder.glob(f"{DRILLS}/[!_.]*.py"))


def course_questions(own: Path | None = None) -> dict[str, list[str]]:
    """Return the names of the questions of each assignment."""
    return {name: questions_in(folder) for name, folder in assignments(own).items()}


def course_names(own: Path | None = None) -> dict[str, list[str]]:
    """Return the names of the questions and answers of each assignment.

    Intake tells by them which assignment an upload is for.
    """
    outlines = {name: read_outline(folder / LESSON) for name, folder in assignments(own).items()}
    return {name: sorted(outline.names()) for name, outline in outlines.items()}


def source_files(folder: Path) -> dict[str, bytes]:
    """Return the files that an assignment's author wrote, except drills, by their paths in it."""
    names = (CUT_CELLS, NO_CREDIT, REQUIREMENTS, LESSON)
    files = {name: (folder / name).read_bytes() for name in names if (folder / name).is_file()}
    for part in ("checks", "data", FILES):
        files |= files_in(folder / part, part)
    return files


def given_files(folder: Path) -> dict[str, bytes]:
    """Return the files that students get beside the notebook, by their paths from it."""
    return files_in(folder / "data", "data") | files_in(folder / FILES)


def reference_folder() -> Path:
    """Return the folder of the package `logitref`, without importing it."""
    reference = find_spec("logitref")
    assert reference
    assert reference.origin
    return Path(reference.origin).parent


def answer_folders() -> list[Path]:
    """Return the folders of logitlab that hold answers, which student code must not read."""
    return [PACKAGE, SOLUTIONS, reference_folder()]
