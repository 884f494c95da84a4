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
IS_WHEEL = (PACKAGE / "bundled").is_dir()
_BUNDLED = PACKAGE / "bundled" if IS_WHEEL else PACKAGE.parents[1]
SOLUTIONS, HANDOUTS = _BUNDLED / "solutions", _BUNDLED / "assignments"

LESSON, BANK, REQUIREMENTS = "lesson.py", "cases.bank", "requirements.txt"
DRILLS = "drills"  # no homework grade rests on what it holds
FILES = "files"  # what it holds lies beside the notebook
GRADERS_FILES = "checks/files"  # the same, but only while otter's hidden tests run
CUT_CELLS = "cut-cells.txt"  # what earlier handouts held and the lesson no longer does
NO_CREDIT = "no-credit.txt"  # an assignment that has this file is practice by default
# The checks and data that a bank of format 1 goes with, where a bundled assignment's have changed.
# Its classes and releases kept none. A copy of the assignment does not get it.
FORMAT_1 = "format-1"
QUIZZES, QUIZ = "quizzes", "problems.json"  # each quiz has a folder in the one, with the other


def own_solutions(config: Path | None) -> Path:
    """Beside course.toml or, without one, in the current folder."""
    return (config.parent if config else Path()).resolve() / "solutions"


def quiz_folder(config: Path | None, name: str) -> Path:
    """Beside course.toml or, without one, in the current folder."""
    return own_solutions(config).with_name(QUIZZES) / name


def quizzes(config: Path | None) -> list[str]:
    """The names of the course's quizzes."""
    stored = quiz_folder(config, "").glob(f"*/{QUIZ}")
    return sorted((file.parent.name for file in stored), key=course_order)


def assignments(own: Path | None = None) -> dict[str, Path]:
    """Each one's folder, in the course's order. One in `own` replaces its bundled namesake."""
    lessons = [*SOLUTIONS.glob(f"*/{LESSON}"), *(own.glob(f"[!.]*/{LESSON}") if own else ())]
    found = {lesson.parent.name.lower(): lesson.parent for lesson in lessons}
    return {name: found[name] for name in sorted(found, key=course_order)}


def course_order(assignment: str) -> str:
    """A key to sort assignments by, which puts hw10 after hw9."""
    return re.sub(r"\d+", lambda number: number[0].zfill(9), assignment)


def assignment_folder(typed: str, own: Path | None = None) -> Path:
    known = assignments(own)
    if own and (own / typed).is_dir() and not (own / typed / LESSON).is_file():
        raise UserError(f"{own / typed} has no {LESSON}. Add one, or move that folder away.")
    if typed.lower() not in known:
        raise UserError(f"There is no assignment {typed!r}. Choose from {', '.join(known)}.")
    return known[typed.lower()]


def questions_in(folder: Path) -> list[str]:
    """The names of the questions in the assignment's lesson."""
    return sorted(read_outline(folder / LESSON).questions)


def checked_in(folder: Path) -> list[str]:
    """The names that have a checks file."""
    return sorted(file.stem for file in folder.glob("checks/[!_.]*.py"))


def drills_in(folder: Path) -> list[str]:
    """The names of the assignment's drills."""
    return sorted(file.stem for file in folder.glob(f"{DRILLS}/[!_.]*.py"))


def course_questions(own: Path | None = None) -> dict[str, list[str]]:
    """Each assignment, with the names of its questions."""
    return {name: questions_in(folder) for name, folder in assignments(own).items()}


def course_names(own: Path | None = None) -> dict[str, list[str]]:
    """Each assignment, with the names of its questions and answers, by which uploads are known."""
    outlines = {name: read_outline(folder / LESSON) for name, folder in assignments(own).items()}
    return {name: sorted(outline.names()) for name, outline in outlines.items()}


def source_files(folder: Path) -> dict[str, bytes]:
    """All that an assignment's author wrote but the drills, by its path from their folder."""
    names = (CUT_CELLS, NO_CREDIT, REQUIREMENTS, LESSON)
    files = {name: (folder / name).read_bytes() for name in names if (folder / name).is_file()}
    for part in ("checks", "data", FILES):
        files |= files_in(folder / part, part)
    return files


def given_files(folder: Path) -> dict[str, bytes]:
    """What students get beside the notebook, by the paths that they read it under."""
    return files_in(folder / "data", "data") | files_in(folder / FILES)


def reference_folder() -> Path:
    reference = find_spec("logitref")
    assert reference
    assert reference.origin
    return Path(reference.origin).parent


def answer_folders() -> list[Path]:
    """What comes with logitlab, and student code must not read."""
    return [PACKAGE, SOLUTIONS, reference_folder()]
