"""Open a class's folder: which assignment, which course.toml and which cases it is graded on."""

import os
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from filelock import FileLock, Timeout

from logitlab import sheets
from logitlab.bank import Bank, default_bank, encode_bank, is_fresh, read_bank
from logitlab.build.seeds import course_bank
from logitlab.classroom.folder import ClassFolder, ClassState, Handin
from logitlab.classroom.members import Membership
from logitlab.classroom.migration import from_format_1
from logitlab.classroom.occasions import outdated_entries
from logitlab.classroom.outputs import Outputs
from logitlab.course_settings import policy_for
from logitlab.errors import UserError
from logitlab.files import explaining_failure, write_atomically
from logitlab.intake import Upload
from logitlab.policy import Policy, Rules


@dataclass
class OpenClass:
    """A class folder that one command has to itself."""

    folder: ClassFolder
    state: ClassState
    config: Path | None
    policy: Policy
    groups: dict[str, list[str]]
    notes: list[str] = field(default_factory=list)  # for the instructor, about this command

    @cached_property
    def rules(self) -> Rules:
        return self.policy.for_assignment(self.state.assignment)

    @cached_property
    def bank(self) -> Bank:
        return read_bank(self.folder.bank)

    @cached_property
    def outputs(self) -> Outputs:
        return Outputs(self.folder, self.state.written)

    def save(self) -> None:
        self.folder.save_state(self.state)

    def refuse_unfinished(self) -> None:
        """Stored results are used only if the last `grade` ended, under the present settings."""
        state = self.state
        finish = f"logitlab grade {state.assignment} --out {self.folder.root}"
        if state.unread:
            raise UserError(f"The grading of {state.unread[0]} did not finish. Grade it again.")
        if not state.is_finished:
            raise UserError(f"The last grading did not finish. Run it again, or run: {finish}")
        if self.bank.seed != self.policy.seed or state.limits not in (None, self.policy.limits):
            raise UserError(f"The seed or the limits have changed since grading. Run: {finish}")


@contextmanager
def open_class(
    folder: ClassFolder, assignment: str | None, given: Path | None, nearby: Path | None
) -> Iterator[OpenClass]:
    """The course.toml is the one `given`, else the one used last time, else the one `nearby`.

    With an `assignment`, the folder may be new.
    """
    if not folder.state_file.exists():
        _load(folder, assignment, given, nearby)  # a mistake should leave no folder behind
    with explaining_failure(folder.lock):
        folder.lock.parent.mkdir(parents=True, exist_ok=True)
        try:
            lock = FileLock(folder.lock, blocking=False).acquire()
        except Timeout as error:
            raise UserError(f"Another command is using {folder.root}. Let it end first.") from error
    with lock:
        room = _load(folder, assignment, given, nearby)
        try:
            yield room
        finally:
            if folder.state_file.exists():
                room.save()


def _load(
    folder: ClassFolder, assignment: str | None, given: Path | None, nearby: Path | None
) -> OpenClass:
    state = folder.state()
    if state is None:
        if assignment is None:
            raise UserError(f"{folder.root} is not a folder that `logitlab grade` wrote.")
        if taken := [path for path in (folder.grades, folder.report) if path.exists()]:
            raise UserError(f"{taken[0]} was not written by logitlab. Choose another --out.")
        state = ClassState(assignment)
    if assignment not in (None, state.assignment):
        raise UserError(f"{folder.root} holds the grades of {state.assignment}. Use another --out.")
    if is_old := state.format == 1:
        state = from_format_1(folder, state)
    # To drop a student, the instructor deletes their folder.
    state.handins = {key: h for key, h in state.handins.items() if folder.student(key).is_dir()}

    config = _config(folder, state, given, nearby)
    policy = policy_for(state.assignment, config)
    settings = policy.for_assignment(state.assignment).settings
    groups = sheets.read_groups(Path(settings.groups)) if settings.groups else {}
    _refuse_stray_points(folder, state.assignment, policy, config)
    room = OpenClass(folder, state, config, policy, groups)
    if is_old:  # its entries are for the uploads that it has now
        students = [handin.student for handin in state.handins.values()]
        members = Membership(students, dict.fromkeys(state.handins), groups, [], room.rules).members
        outdated_entries(state, room.rules, members)
    return room


def _config(
    folder: ClassFolder, state: ClassState, given: Path | None, nearby: Path | None
) -> Path | None:
    """The state holds a relative path, so that a copy of the course uses its own course.toml."""
    root = folder.root.resolve()
    remembered = Path(os.path.normpath(root / state.config)) if state.config else None
    config = given or (remembered if remembered and remembered.exists() else nearby)
    if config is None:
        if remembered:
            raise UserError(f"This class's settings, {remembered}, are gone. Give --config.")
        return None
    config = config.parent.resolve() / config.name
    state.config = Path(os.path.relpath(config, root)).as_posix()
    return config


def _refuse_stray_points(
    folder: ClassFolder, assignment: str, policy: Policy, config: Path | None
) -> None:
    rules = policy.for_assignment(assignment)
    if not (points := rules.settings.points):
        return
    known = list(default_bank(assignment).points)
    if points.keys() - known and folder.bank.exists():  # stored cases may have other exercises
        known += read_bank(folder.bank).points
    rules.refuse_stray_points(known, config)


def refuse_nameless_file(assignment: str, upload: Upload, handins: Mapping[str, Handin]) -> None:
    """A file that still has the handout's name, or that of otter's export, would be a student."""
    key = upload.student.key
    nameless = rf"{re.escape(assignment)}(_\d{{4}}_\d\d_\d\dT[\d_]*)?( ?\(\d+\))?"
    if re.fullmatch(nameless, key, re.IGNORECASE) and handins.keys() - {key}:
        raise UserError(
            f"The file's name does not say whose it is, so it would add a student called {key!r}. "
            "Rename it after the student's key in grades.csv, or a new student's login."
        )


def pin_cases(room: OpenClass, *, renew: bool) -> None:
    """A class keeps the cases that it was first graded on. Says so if newer ones exist."""
    path, assignment = room.folder.bank, room.state.assignment
    pinned = room.bank if path.exists() and not renew else None
    if pinned is None or pinned.seed != room.policy.seed:
        room.bank = course_bank(assignment, room.policy, room.config)
        write_atomically(path, encode_bank(room.bank))
    elif not is_fresh(pinned):
        room.notes.append(
            f"{assignment} has changed since this class was first graded. The class keeps its "
            "stored cases; --new-cases regrades everyone on the present ones."
        )
