"""What the judges may ask of the course's side: points, smaller cases and right values."""

from contextlib import closing
from functools import cached_property, lru_cache

from logitlab.assignment import paths
from logitlab.assignment.bank import Bank
from logitlab.authoring.functions import Function
from logitlab.authoring.loading import checks_file, load_exercise
from logitlab.authoring.values import Value
from logitlab.grading.shrinking import shrink
from logitlab.grading.solved import SolvedLesson
from logitlab.kit.judging.work import RightValue
from logitlab.kit.kinds.value import Variable
from logitlab.kit.running.processes import ChildSource
from logitlab.kit.suites.suite import Suite
from logitlab.kit.suites.trial import Attempt, Runner
from logitlab.support.files import files_in

MAX_SHRINKING_CALLS = 60


class BankKey:
    """The `Key` of a bank. `source` runs the solved lesson, where that gives an id's answer."""

    def __init__(self, bank: Bank, source: ChildSource, *, is_shown_early: bool = True) -> None:
        self.bank, self.source, self.is_shown_early = bank, source, is_shown_early
        # An answer that is the same for the whole class is worked out once.
        self.right_value = lru_cache(maxsize=len(bank.questions))(self._right_value)

    @cached_property
    def graders_files(self) -> dict[str, bytes]:
        """The files that lie beside the notebook while hidden tests run. No upload replaces one."""
        return self.bank.data_files | files_in(self.bank.folder / paths.GRADERS_FILES)

    def points(self, question: str) -> float:
        """Return what a question is worth, before course.toml changes that."""
        return self.bank.question(question).points

    def prompt(self, question: str) -> str:
        """Return a question's text, in Markdown."""
        return self.bank.question(question).prompt

    def shrink_case(self, suite: Suite, check: int, attempt: Attempt, runner: Runner) -> Attempt:
        """Return an attempt on a smaller case that still fails that check, or else `attempt`."""
        # A bank of format 1 was kept without its checks, and today's may make other cases.
        if not attempt.case.inputs or not self.bank.judge_digest:
            return attempt
        exercise = load_exercise(self.bank.folder, suite.name)
        assert isinstance(exercise, Function)
        # No more calls than the check itself made, so the time limit is no issue.
        calls = min(MAX_SHRINKING_CALLS, len(suite.checks[check].hidden))
        return shrink(exercise, exercise.checks[check], attempt, runner, calls)

    def _right_value(self, question: str, student_id: str) -> RightValue:
        """Return the right value of a variable for the student with this id."""
        bank, kind = self.bank, self.bank.question(question).judged_by
        assert isinstance(kind, Variable)
        has_checks = checks_file(bank.folder, question).is_file()
        exercise = load_exercise(bank.folder, question) if has_checks else None
        exercise = exercise or Value(names=kind.names, tolerance=kind.tolerance)
        assert isinstance(exercise, Value)
        value = kind.hidden
        if kind.lesson:
            with closing(SolvedLesson(self.source, bank.folder, bank.libraries)) as solved:
                names = kind.answer_names(question)
                value = solved.values(kind.lesson, len(kind.lesson), names, student_id)
        return exercise.right_value(student_id, value)
