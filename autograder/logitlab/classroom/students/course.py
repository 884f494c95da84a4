"""A class within its course: its settings, the course's roster.json, and the other classes."""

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
    """The content of roster.json."""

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
        """The whole of course.toml, or the defaults if there is none."""
        return policy_for(self.state.assignment, self.config)

    @cached_property
    def rules(self) -> Rules:
        """What course.toml says for this class's assignment."""
        return self.policy.for_assignment(self.state.assignment)

    @cached_property
    def listed_groups(self) -> dict[str, list[str]]:
        """The members of each group in the instructor's list, as that file is now."""
        path = self.rules.settings.groups
        return sheets.read_groups(Path(path)) if path else {}

    @cached_property
    def is_for_credit(self) -> bool:
        """Whether the assignment counts towards the term. course.toml overrules the snapshot."""
        if (stated := self.rules.settings.for_credit) is not None:
            return stated
        return not (self.folder.snapshot(self.folder.bank.read_bytes()) / paths.NO_CREDIT).exists()

    @property
    def is_moodle(self) -> bool:
        """Whether any upload came from Moodle."""
        return any(handin.student.system == MOODLE for handin in self.state.handins.values())

    def identify_people(self, roster: Roster, *, uses_names: bool = True) -> ClassPeople:
        """Add this class's export rows and uploads to the roster, and return who is who."""
        uploads = [handin.student for handin in self.state.first_attempts.values()]
        scope = str(self.folder.root.resolve())
        return ClassPeople(roster, scope, self.state.rows, uploads, uses_names=uses_names)


def load_roster(config: Path | None) -> Roster:
    """Read the course's roster. It is empty without a course.toml, as there is then no course."""
    return Roster(_read_roster_file(config).people if config else ())


def add_to_roster(graded_class: GradedClass) -> str:
    """Store the class's people and its folder in roster.json. Return a warning, or ""."""
    if graded_class.config is None:
        return ""
    course, assignment = graded_class.config.parent, graded_class.state.assignment
    here = Path(os.path.relpath(graded_class.folder.root.resolve(), course)).as_posix()
    with _locked(course / ROSTER_NAME):
        stored = _read_roster_file(graded_class.config)
        roster, classes = Roster(stored.people), stored.classes
        if here not in classes:  # a folder of the same assignment that is gone has been renamed
            classes = {
                path: name
                for path, name in classes.items()
                if name != assignment or (course / path).exists()
            }
        graded_class.identify_people(roster, uses_names=False)
        people = [  # ids that hold for one class only are not stored
            replace(person, ids=[id_ for id_ in person.ids if not id_.scope])
            for person in roster.people
            if not person.is_anonymous
        ]
        new = _StoredRoster(
            ROSTER_FORMAT, dict(sorted((classes | {here: assignment}).items())), people
        )
        write_atomically(course / ROSTER_NAME, json.encode(new))
    was_listed, graded_class.state.is_in_roster = graded_class.state.is_in_roster, True
    if was_listed and not stored.classes:
        return (
            f"{course / ROSTER_NAME} was missing, and now has only this class. Restore it, or run "
            "`logitlab term` on all the classes, which puts their students back."
        )
    return ""


def remove_from_roster(graded_class: GradedClass, ids: Collection[Id]) -> list[Person]:
    """Remove everyone with one of these ids from roster.json, after a wrong export.

    Returns those who were removed. Each class puts its own people back when it is next used.
    """
    if graded_class.config is None:
        return []
    path, wrong = graded_class.config.parent / ROSTER_NAME, set(ids)
    with _locked(path):
        stored = _read_roster_file(graded_class.config)
        removed = [person for person in stored.people if not wrong.isdisjoint(person.ids)]
        stored.people = [person for person in stored.people if wrong.isdisjoint(person.ids)]
        write_atomically(path, json.encode(stored))
    return removed


def restore_to_roster(graded_class: GradedClass, removed: list[Person]) -> None:
    """Put the people whom `remove_from_roster` returned back into roster.json."""
    if graded_class.config is None or not removed:
        return
    path = graded_class.config.parent / ROSTER_NAME
    with _locked(path):
        stored = _read_roster_file(graded_class.config)
        stored.people += removed
        write_atomically(path, json.encode(stored))


def find_other_classes(graded_class: GradedClass) -> dict[str, list[GradedClass | Path]]:
    """Return the course's classes of other assignments, by assignment. They are only to be read.

    A `Path` stands for a listed folder that is gone. Folders beside this class's are found even if
    roster.json lacks them.
    """
    found: dict[str, list[GradedClass | Path]] = {}
    if graded_class.config is None:
        return found
    course = graded_class.config.parent
    listed = {
        course / path: name for path, name in _read_roster_file(graded_class.config).classes.items()
    }
    state_files = sorted(graded_class.folder.root.resolve().parent.glob("*/state/class.json"))
    known = {path.resolve() for path in listed}
    unlisted = [file.parents[1] for file in state_files if file.parents[1] not in known]
    for root in [*listed, *unlisted]:
        folder = ClassFolder(root)
        state, _ = load_state(folder)
        if state is None or not folder.bank.exists():
            if root in listed:
                found.setdefault(listed[root], []).append(root)
            continue
        has_same_config = (root / state.config).resolve() == graded_class.config.resolve()
        if has_same_config and (root in listed or state.assignment not in listed.values()):
            found.setdefault(state.assignment, []).append(
                GradedClass(folder, state, graded_class.config)
            )
    found.pop(graded_class.state.assignment, None)
    return found


@contextmanager
def _locked(path: Path) -> Iterator[None]:
    """Wait for a lock on the file, since commands on two classes may run at once."""
    with explaining_failure(path), FileLock(path.with_name(f".{path.name}.lock")):
        yield


def _read_roster_file(config: Path) -> _StoredRoster:
    if not (path := config.parent / ROSTER_NAME).is_file():
        return _StoredRoster()
    if_damaged = "Delete it, and run `logitlab term` on all the classes to make it again."
    return read_stored(path, _StoredRoster, ROSTER_FORMAT, if_damaged)
