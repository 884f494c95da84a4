"""Drills in self-study: their problems are drawn afresh, and the workspace keeps the record."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from logitlab.assignment import paths
from logitlab.kit.drills import terminal, wording
from logitlab.kit.drills.practice import Practice, Skill
from logitlab.kit.drills.record import CannotPractise, Record
from logitlab.kit.plain_data.printing import printable
from logitlab.study.workspace import Workspace
from logitlab.support.errors import UserError


def drill(typed: str | None, own: Path, *, only_mastery: bool) -> None:
    """Run `logitlab drill` on "LESSON" or "LESSON/DRILL", or only show what is mastered.

    `own` is the folder that holds any assignments of an instructor's own.
    """
    workspace = Workspace.around(Path())
    lesson, _, only = (typed or "").partition("/")
    with _as_user_error():
        names = [lesson] if lesson else _default_lessons(workspace, own)
        practice = open_practice([paths.assignment_folder(name, own) for name in names], workspace)
        if workspace is None:
            terminal.say("! Outside a workspace nothing is recorded. `logitlab start` makes one.")
        if only_mastery:
            terminal.say(wording.mastery(practice))
        else:
            terminal.practise(practice, only)


def open_practice(folders: Sequence[Path], workspace: Workspace | None) -> Practice:
    """Return a `Practice` of these assignments' drills. Only a workspace keeps its record."""
    from logitlab.authoring.drills import load_drills  # loads Hypothesis

    skills = [
        Skill(drill.name, drill.title, partial(drill.problem, side="practice"))
        for folder in folders
        for drill in load_drills(folder)
    ]
    if not skills:
        raise CannotPractise(f"{', '.join(folder.name for folder in folders)} has no drills.")
    return Practice(skills, workspace.drills_file if workspace else None)


def mastery_of(assignment: str, record: Record) -> str:
    """Return words such as "drills mastered: 2/5", or "" if none of them has been tried."""
    drills = _drills_of(assignment)
    if not any(map(record.tried, drills)):
        return ""
    return f"drills mastered: {sum(map(record.is_mastered, drills))}/{len(drills)}"


def has_drills_to_master(assignment: str, record: Record) -> bool:
    """Return whether any of the lesson's drills is not yet mastered."""
    return not all(map(record.is_mastered, _drills_of(assignment)))


def _drills_of(assignment: str) -> list[str]:
    return [f"{assignment}/{name}" for name in paths.drills_in(paths.SOLUTIONS / assignment)]


def _default_lessons(workspace: Workspace | None, own: Path) -> list[str]:
    """Return the lesson whose folder this is, or else those practised so far, or the first."""
    with_drills = [
        name for name, folder in paths.assignments(own).items() if paths.drills_in(folder)
    ]
    if workspace is None:
        return with_drills[:1]
    if (here := workspace.assignment_at(Path())) in with_drills:
        return [str(here)]
    begun = {a.drill.partition("/")[0] for a in workspace.read_drills().attempts}
    return [name for name in with_drills if name in begun] or with_drills[:1]


@contextmanager
def _as_user_error() -> Iterator[None]:
    try:
        yield
    except CannotPractise as error:
        raise UserError(printable(str(error))) from error
