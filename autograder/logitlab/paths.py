"""Where the course lives: beside the package in a checkout, inside it in a wheel."""

from importlib.util import find_spec
from pathlib import Path

from logitlab.errors import UserError

PACKAGE = Path(__file__).parent
CHECKS = PACKAGE / "course"
BANKS = CHECKS / "banks"

_IS_WHEEL = (CHECKS / "masters").is_dir()
MASTERS = CHECKS / "masters" if _IS_WHEEL else PACKAGE.parents[1] / "solutions"
HANDOUTS = CHECKS / "handouts" if _IS_WHEEL else PACKAGE.parents[1] / "assignments"


def course_questions() -> dict[str, list[str]]:
    """Each assignment, with the names of its questions."""
    folders = sorted(CHECKS.glob("hw*"), key=lambda folder: (len(folder.name), folder.name))
    return {
        folder.name: sorted(file.stem for file in folder.glob("[!_]*.py"))
        for folder in folders
        if folder.is_dir()
    }


def assignment_named(typed: str) -> str:
    known = course_questions()
    if typed.lower() not in known:
        raise UserError(f"There is no assignment {typed!r}. Choose from {', '.join(known)}.")
    return typed.lower()


def reference_folder() -> Path:
    reference = find_spec("logitref")
    assert reference
    assert reference.origin
    return Path(reference.origin).parent


def answer_folders() -> list[Path]:
    """Everything that student code must not read."""
    return [PACKAGE, MASTERS, reference_folder()]
