"""What belongs to the whole course: the roster beside course.toml, and its other classes."""

import os
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from filelock import FileLock
from msgspec import Struct, json
from msgspec.structs import replace

from logitlab import paths, sheets
from logitlab.classroom.folder import ClassFolder
from logitlab.classroom.identifying import ClassPeople
from logitlab.classroom.state import ClassState
from logitlab.classroom.state_file import load_state
from logitlab.course_settings import policy_for
from logitlab.files import explaining_failure, write_atomically
from logitlab.people import Person, Roster
from logitlab.policy import Policy, Rules
from logitlab.stored import read_stored

ROSTER_NAME = "roster.json"
ROSTER_FORMAT = 1


class _StoredRoster(Struct):
    format: int = ROSTER_FORMAT
    classes: dict[str, str] = {}  # the assignment of each class folder, by its path from here
    people: list[Person] = []


@dataclass
class GradedClass:
    """A class folder with the settings that are in force for it."""

    folder: ClassFolder
    state: ClassState
    config: Path | None

    @cached_property
    def policy(self) -> Policy:
        return policy_for(self.state.assignment, self.config)

    @cached_property
    def rules(self) -> Rules:
        return self.policy.for_assignment(self.state.assignment)

    @cached_property
    def listed_groups(self) -> dict[str, list[str]]:
        """The members of each group in the instructor's list, as that file is now."""
        path = self.rules.settings.groups
        return sheets.read_groups(Path(path)) if path else {}

    @cached_property
    def is_for_credit(self) -> bool:
        if (stated := self.rules.settings.for_credit) is not None:
            return stated
        return not (self.folder.snapshot(self.folder.bank.read_bytes()) / paths.NO_CREDIT).exists()

    def people_in(self, roster: Roster, *, uses_names: bool = True) -> ClassPeople:
        """Add this class's exports and uploads to the roster."""
        uploads = [handin.student for handin in self.state.first_attempts.values()]
        scope = str(self.folder.root.resolve())
        return ClassPeople(roster, scope, self.state.rows, uploads, uses_names=uses_names)


def load_roster(config: Path | None) -> Roster:
    """Without a course.toml there is no course, and each class knows only its own people."""
    return Roster(_stored(config).people if config else ())


def add_to_roster(graded: GradedClass) -> str:
    """Store the class's people and its folder with the course. Returns a note, or ""."""
    if graded.config is None:
        return ""
    course, assignment = graded.config.parent, graded.state.assignment
    here = Path(os.path.relpath(graded.folder.root.resolve(), course)).as_posix()
    with explaining_failure(course / ROSTER_NAME), FileLock(course / f".{ROSTER_NAME}.lock"):
        stored = _stored(graded.config)
        roster, classes = Roster(stored.people), stored.classes
        if here not in classes:  # a folder of the same assignment that is gone has been renamed
            kept = {p: a for p, a in classes.items() if a != assignment or (course / p).exists()}
            classes = kept
        graded.people_in(roster, uses_names=False)
        people = [
            replace(person, ids=[id_ for id_ in person.ids if not id_.scope])
            for person in roster.people
            if not person.is_anonymous
        ]
        new = _StoredRoster(
            ROSTER_FORMAT, dict(sorted((classes | {here: assignment}).items())), people
        )
        write_atomically(course / ROSTER_NAME, json.encode(new))
    was_listed, graded.state.is_in_roster = graded.state.is_in_roster, True
    if was_listed and not stored.classes:
        return (
            f"{course / ROSTER_NAME} was missing, and now has only this class. Restore it, or run "
            "`logitlab term` on all the classes, which puts their students back."
        )
    return ""


def other_classes(graded: GradedClass) -> dict[str, list[GradedClass | None]]:
    """The course's classes of other assignments, only to read. None is a folder that is gone."""
    found: dict[str, list[GradedClass | None]] = {}
    if graded.config is None:
        return found
    for path, assignment in _stored(graded.config).classes.items():
        if assignment == graded.state.assignment:
            continue
        folder = ClassFolder(graded.config.parent / path)
        state, _ = load_state(folder)
        if state is None or state.assignment != assignment or not folder.bank.exists():
            found.setdefault(assignment, []).append(None)
        elif (folder.root / state.config).resolve() == graded.config.resolve():
            found.setdefault(assignment, []).append(GradedClass(folder, state, graded.config))
    return found


def _stored(config: Path) -> _StoredRoster:
    if not (path := config.parent / ROSTER_NAME).is_file():
        return _StoredRoster()
    if_damaged = "Delete it, and run `logitlab term` on all the classes to make it again."
    return read_stored(path, _StoredRoster, ROSTER_FORMAT, if_damaged)
