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
from logitlab.support.files import explaining_failure, quote_for_shell


@dataclass
class OpenClass(GradedClass):
    """A class that one command has locked, and so may change."""

    notes: list[str] = field(default_factory=list)  # printed for the instructor at the end

    @cached_property
    def bank(self) -> Bank:
        """The class's stored bank, with course.toml's `leave_out` and `any_edition` applied."""
        return self.folder.stored_bank().with_settings(*self.question_settings)

    @property
    def question_settings(self) -> tuple[tuple[str, ...], tuple[str, ...]]:
        """The values of `leave_out` and `any_edition` in course.toml."""
        return self.rules.settings.leave_out, self.rules.settings.any_edition

    @property
    def own_solutions(self) -> Path:
        """The folder of the instructor's own assignments."""
        return paths.own_solutions(self.config)

    @cached_property
    def outputs(self) -> Outputs:
        """The writer of the files that people open."""
        return Outputs(self.folder, self.state.written)

    def forget_bank(self) -> None:
        """Drop what is cached about the bank. Call this when the class gets another snapshot."""
        for name in "bank", "is_for_credit":
            vars(self).pop(name, None)

    def save(self) -> None:
        """Write the class's state to its folder."""
        save_state(self.folder, self.state)

    def add_to_roster(self) -> None:
        """List this class and its people in roster.json, for the course's other classes."""
        if note := add_to_roster(self):
            self.notes.append(note)

    def check_output_path(self, out: Path, suffix: str) -> None:
        """Refuse an output path with the wrong suffix, or one that the class needs for itself."""
        if out.suffix.lower() != suffix:
            kind = "CSV" if suffix == ".csv" else suffix[1:]
            raise UserError(f"{out} will be a {kind} file, so its name must end in {suffix}.")
        folder, settings = self.folder, self.rules.settings
        instructors_lists = map(Path, filter(None, [settings.adjustments, settings.groups]))
        class_files = [folder.marks, folder.grades, *instructors_lists]
        is_class_file = any(
            path.exists() and out.exists() and out.samefile(path) for path in class_files
        )
        class_folders = [folder.copies, folder.uploads, folder.state_file.parent]
        if is_class_file or any(
            out.resolve().is_relative_to(path.resolve()) for path in class_folders
        ):
            raise UserError(f"{out} belongs to the class. Choose another name for the new file.")

    def check_quiz_settings(self, bank: Bank) -> None:
        """Refuse a quiz's settings if they name anything but its places and their drills."""
        places = [q.judged_by for q in bank.questions if isinstance(q.judged_by, Place)]
        drills = [drill for place in places for drill in place.drills]
        self.rules.refuse_stray_names([*bank.points], self.config, drills)

    def require_bank(self) -> None:
        """Refuse to go on if the class has been graded but its bank is missing.

        It would otherwise get other checks, only because a file is away.
        """
        if self.state.scores and not self.folder.bank.exists():
            raise UserError(
                f"{self.folder.bank} is missing. Restore it, or grade with --new-cases."
            )

    def require_finished_grading(self) -> None:
        """Refuse to use stored results unless the last `grade` ended, under today's settings."""
        state = self.state
        finish = f"logitlab grade {state.assignment} --out {quote_for_shell(self.folder.root)}"
        if state.unread:
            raise UserError(f"The grading of {state.unread[0]} did not finish. Grade it again.")
        if not state.is_finished:
            raise UserError(f"The last grading did not finish. Run it again, or run: {finish}")
        self.require_bank()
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
    """Lock and load a class folder, and save its state when the block ends, even on an error.

    The course.toml is the one `given` by --config, else the one used last time, else the one
    `nearby` in the current folder. With an `assignment`, the folder may be new.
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
        classroom = _load(folder, assignment, given, nearby)
        if classroom.state.format < FORMAT and folder.bank.exists():
            complete_migration(classroom, classroom.bank)
        try:
            if classroom.state.handins:
                classroom.add_to_roster()
            yield classroom
        finally:
            if classroom.state.serial or folder.state_file.exists():
                classroom.save()


def _load(
    folder: ClassFolder, assignment: str | None, given: Path | None, nearby: Path | None
) -> OpenClass:
    """Read the class's state, or start a new one, and check the settings against it."""
    state, note = load_state(folder)
    if state is None:
        if assignment is None:
            raise UserError(f"{folder.root} is not a folder that `logitlab grade` wrote.")
        if taken := [path for path in (folder.grades, folder.report) if path.exists()]:
            raise UserError(f"{taken[0]} was not written by logitlab. Choose another --out.")
        state = ClassState(assignment)
    if assignment not in (None, state.assignment):
        raise UserError(f"{folder.root} holds the grades of {state.assignment}. Use another --out.")
    classroom = OpenClass(
        folder, state, _choose_config(folder, state, given, nearby), [note] if note else []
    )
    if not (state.serial or folder.bank.exists()):
        state.is_quiz = names_a_quiz(state.assignment, classroom.config)
    if not state.is_quiz:
        _check_question_names(folder, classroom.rules, classroom.config)
    elif folder.bank.exists():
        classroom.check_quiz_settings(folder.stored_bank())
    classroom.listed_groups  # noqa: B018 (a faulty list is refused before anything is written)
    return classroom


def names_a_quiz(name: str, config: Path | None) -> bool:
    """Return whether the course has a quiz of that name, and no assignment of it."""
    assignments = paths.assignments(paths.own_solutions(config))
    return name in paths.quizzes(config) and name not in assignments


def _choose_config(
    folder: ClassFolder, state: ClassState, given: Path | None, nearby: Path | None
) -> Path | None:
    """Return the course.toml in force (see `open_class`), and record it in the state.

    The state holds a relative path, so that a copy of the course uses its own course.toml.
    """
    root = folder.root.resolve()
    remembered = Path(os.path.normpath(root / state.config)) if state.config else None
    if given:
        config = given
    elif remembered and remembered.exists():
        config = remembered
    elif nearby:
        config = nearby
    elif remembered:
        raise UserError(f"This class's settings, {remembered}, are gone. Give --config.")
    else:
        return None
    config = config.parent.resolve() / config.name
    state.config = Path(os.path.relpath(config, root)).as_posix()
    return config


def _check_question_names(folder: ClassFolder, rules: Rules, config: Path | None) -> None:
    """Refuse an unknown assignment, or settings that name a question which it lacks.

    A class with a snapshot does not need the assignment's folder, and its snapshot may have
    questions that the folder lacks.
    """
    own, settings = paths.own_solutions(config), rules.settings
    if not folder.bank.exists():
        paths.assignment_folder(rules.assignment, own)  # raises if there is no such assignment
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
