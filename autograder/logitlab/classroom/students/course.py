"""What belongs to the whole course: the roster beside course.toml, and its other classes."""

import os
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from filelock import FileLock
from msgspec import Struct, json
from msgspec.structs import replace

from logitlab import sheets
from logitlab.assignment import paths
from logitlab.classroom.storage.folder import ClassFolder
from logitlab.classroom.storage.state import ClassState
from logitlab.classroom.storage.state_file import load_state
from logitlab.classroom.students.identifying import ClassPeople
from logitlab.course.people import MOODLE, Id, Person, Roster
from logitlab.policy import Policy, Rules
from logitlab.sheets.course_settings import policy_for
from logitlab.support.files import explaining_failure, write_atomically
from logitlab.support.versioned_json import read_stored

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

    @property
    def is_moodle(self) -> bool:
        return any(handin.student.system == MOODLE for handin in self.state.handins.values())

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
    with _locked(course / ROSTER_NAME):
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


def remove_from_roster(graded: GradedClass, ids: Collection[Id]) -> None:
    """Forget whom a wrong export listed. Each class brings its own people back when it is used."""
    if graded.config is None:
        return
    path, wrong = graded.config.parent / ROSTER_NAME, set(ids)
    with _locked(path):
        stored = _stored(graded.config)
        stored.people = [person for person in stored.people if wrong.isdisjoint(person.ids)]
        write_atomically(path, json.encode(stored))


def other_classes(graded: GradedClass) -> dict[str, list[GradedClass | Path]]:
    """The course's classes of other assignments, only to read. A path is a folder that is gone.

    Those beside this one are found even if the roster lacks them.
    """
    found: dict[str, list[GradedClass | Path]] = {}
    if graded.config is None:
        return found
    listed = {graded.config.parent / p: a for p, a in _stored(graded.config).classes.items()}
    beside = sorted(graded.folder.root.resolve().parent.glob("*/state/class.json"))
    known = {path.resolve() for path in listed}
    for root in [*listed, *(file.parents[1] for file in beside if file.parents[1] not in known)]:
        folder = ClassFolder(root)
        state, _ = load_state(folder)
        if state is None or not folder.bank.exists():
            if root in listed:
                found.setdefault(listed[root], []).append(root)
            continue
        is_ours = (root / state.config).resolve() == graded.config.resolve()
        if is_ours and (root in listed or state.assignment not in listed.values()):
            found.setdefault(state.assignment, []).append(GradedClass(folder, state, graded.config))
    found.pop(graded.state.assignment, None)
    return found


@contextmanager
def _locked(path: Path) -> Iterator[None]:
    """Commands on two classes may run at once."""
    with explaining_failure(path), FileLock(path.with_name(f".{path.name}.lock")):
        yield


def _stored(config: Path) -> _StoredRoster:
    if not (path := config.parent / ROSTER_NAME).is_file():
        return _StoredRoster()
    if_damaged = "Delete it, and run `logitlab term` on all the classes to make it again."
    return read_stored(path, _StoredRoster, ROSTER_FORMAT, if_damaged)
