"""Open a class's folder: which assignment it holds, and which course.toml is in force."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from filelock import FileLock, Timeout

from logitlab.assignment import paths
from logitlab.assignment.bank import Bank
from logitlab.classroom.storage.folder import ClassFolder
from logitlab.classroom.storage.migration_of_grades import complete_migration
from logitlab.classroom.storage.outputs import Outputs
from logitlab.classroom.storage.state import FORMAT, ClassState
from logitlab.classroom.storage.state_file import load_state, save_state
from logitlab.classroom.students.course import GradedClass, add_to_roster
from logitlab.kit.kinds.quiz import Place
from logitlab.policy import Rules
from logitlab.support.errors import UserError
from logitlab.support.files import explaining_failure, quoted


@dataclass
class OpenClass(GradedClass):
    """A class folder that one command has to itself."""

    notes: list[str] = field(default_factory=list)  # for the instructor, about this command

    @cached_property
    def bank(self) -> Bank:
        return self.folder.stored_bank().as_set(*self.question_settings)

    @property
    def question_settings(self) -> tuple[tuple[str, ...], tuple[str, ...]]:
        return self.rules.settings.leave_out, self.rules.settings.any_edition

    @property
    def own_solutions(self) -> Path:
        return paths.own_solutions(self.config)

    @cached_property
    def outputs(self) -> Outputs:
        return Outputs(self.folder, self.state.written)

    def forget_bank(self) -> None:
        """Call this when the class gets another snapshot."""
        for name in "bank", "is_for_credit":
            vars(self).pop(name, None)

    def save(self) -> None:
        save_state(self.folder, self.state)

    def add_to_roster(self) -> None:
        """Let the course's other classes know this one, and its people."""
        self.notes += filter(None, [add_to_roster(self)])

    def refuse_target(self, out: Path, suffix: str) -> None:
        """A file that a command writes must not take the place of one that has another job."""
        if out.suffix.lower() != suffix:
            kind = "CSV" if suffix == ".csv" else suffix[1:]
            raise UserError(f"{out} will be a {kind} file, so its name must end in {suffix}.")
        folder, settings = self.folder, self.rules.settings
        lists = map(Path, filter(None, [settings.adjustments, settings.groups]))
        ours = [folder.marks, folder.grades, *lists]
        is_ours = any(path.exists() and out.exists() and out.samefile(path) for path in ours)
        kept = [folder.copies, folder.uploads, folder.state_file.parent]
        if is_ours or any(out.resolve().is_relative_to(path.resolve()) for path in kept):
            raise UserError(f"{out} belongs to the class. Choose another name for the new file.")

    def refuse_stray_places(self, bank: Bank) -> None:
        """The settings of a quiz must name its places, or the drills that they draw from."""
        places = [q.judged_by for q in bank.questions if isinstance(q.judged_by, Place)]
        drills = [drill for place in places for drill in place.drills]
        self.rules.refuse_stray_names([*bank.points], self.config, drills)

    def refuse_without_bank(self) -> None:
        """A class that has been graded must not get other checks because a file is away."""
        if self.state.scores and not self.folder.bank.exists():
            raise UserError(
                f"{self.folder.bank} is missing. Restore it, or grade with --new-cases."
            )

    def refuse_unfinished(self) -> None:
        """Stored results are used only if the last `grade` ended, under the present settings."""
        state = self.state
        finish = f"logitlab grade {state.assignment} --out {quoted(self.folder.root)}"
        if state.unread:
            raise UserError(f"The grading of {state.unread[0]} did not finish. Grade it again.")
        if not state.is_finished:
            raise UserError(f"The last grading did not finish. Run it again, or run: {finish}")
        self.refuse_without_bank()
        # A class of format 1 keeps its cases under any seed.
        has_other_seed = self.bank.seed != self.policy.seed and self.bank.judge_digest
        if has_other_seed or state.limits not in (None, self.policy.limits):
            raise UserError(f"The seed or the limits have changed since grading. Run: {finish}")
        if state.choices != self.question_settings:
            raise UserError(f"`leave_out` or `any_edition` has changed. Run: {finish}")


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
        if room.state.format < FORMAT and folder.bank.exists():
            complete_migration(room, room.bank)
        try:
            if room.state.handins:
                room.add_to_roster()
            yield room
        finally:
            if room.state.serial or folder.state_file.exists():
                room.save()


def _load(
    folder: ClassFolder, assignment: str | None, given: Path | None, nearby: Path | None
) -> OpenClass:
    state, note = load_state(folder)
    if state is None:
        if assignment is None:
            raise UserError(f"{folder.root} is not a folder that `logitlab grade` wrote.")
        if taken := [path for path in (folder.grades, folder.report) if path.exists()]:
            raise UserError(f"{taken[0]} was not written by logitlab. Choose another --out.")
        state = ClassState(assignment)
    if assignment not in (None, state.assignment):
        raise UserError(f"{folder.root} holds the grades of {state.assignment}. Use another --out.")
    room = OpenClass(folder, state, _config(folder, state, given, nearby), [note] if note else [])
    if not (state.serial or folder.bank.exists()):
        state.is_quiz = names_a_quiz(state.assignment, room.config)
    if not state.is_quiz:
        _refuse_stray_names(folder, room.rules, room.config)
    elif folder.bank.exists():
        room.refuse_stray_places(folder.stored_bank())
    room.listed_groups  # noqa: B018 (a faulty list is refused before anything is written)
    return room


def names_a_quiz(name: str, config: Path | None) -> bool:
    """Whether the course has a quiz of that name, and no assignment."""
    assignments = paths.assignments(paths.own_solutions(config))
    return name in paths.quizzes(config) and name not in assignments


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


def _refuse_stray_names(folder: ClassFolder, rules: Rules, config: Path | None) -> None:
    """A class that has its snapshot needs the assignment no more, and may have other questions."""
    own, settings = paths.own_solutions(config), rules.settings
    if not folder.bank.exists():
        paths.assignment_folder(rules.assignment, own)
    if named := {
        *settings.points,
        *settings.leave_out,
        *settings.any_edition,
        *settings.full_credit,
    }:
        known = paths.course_questions(own).get(rules.assignment, [])
        if not named < set(known) and folder.bank.exists():
            known += folder.stored_bank().points
        rules.refuse_stray_names(known, config)
