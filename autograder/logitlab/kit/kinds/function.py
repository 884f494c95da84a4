"""A function that the student writes. The author's side is in authoring/functions.py."""

import math
from collections.abc import Iterator, Sequence
from contextlib import closing
from functools import partial
from typing import Self

from msgspec.structs import replace

from ..calling.caller import LocalRunner
from ..causes.explaining import explained, for_explaining
from ..judging.judge import Judge
from ..judging.results import ExerciseResult
from ..judging.suites import Moment, SuiteJudge
from ..judging.work import Key, Place, Prerequisites, SecondLooks, Work
from ..kernel.display import Feedback, draw
from ..kernel.saved_verdicts import SavedVerdict
from ..plain_data.values import NOT_STARTED, Numbers
from ..source.statements import Statement
from ..suites.comparing import first_difference
from ..suites.suite import Suite
from ..suites.trial import Trial
from ..suites.verdict import Failure, conclude
from .base import Automatic

_VISIBLE_DIFFERENCE = 0.01  # as a share of the target's height


class FunctionCases(Suite, Automatic, tag="Suite", frozen=True):
    """A suite that is a whole question."""

    hidden_count: int = 0  # in a handout, how many cases the server has besides

    def public(self) -> Self:
        hidden = sum(len(check.hidden) for check in self.checks)
        return replace(super().public(), hidden_count=hidden)

    def judge(self, question: str, work: Work) -> "FunctionJudge":
        return FunctionJudge(self, work)

    def terms(self) -> str:
        return f"{self.seconds:g} s of computing for all its cases together"

    @property
    def called(self) -> Suite:
        return self


class FunctionJudge(Judge):
    """A function counts as it is at the end or at a check cell, whichever is better."""

    def __init__(self, suite: FunctionCases, work: Work) -> None:
        super().__init__(suite.name, [suite.name], work)
        self.suite = suite
        self._trial: Trial | None = None  # of the last look
        self._failures: list[Failure | None] = []  # of each look that found an answer
        self._has_hung = self._is_tried_at_end = False

    def look_at_check_cell(self) -> bool:
        return not self._has_hung and self._look() and not self._has_hung

    def look_at_end(self) -> None:
        """Public cases that passed need not be tried again: the hidden ones show the end."""
        has_passed = self._trial is not None and all(self._trial.passed)
        if not (has_passed and self.work.is_unchanged_since_check(self.question)):
            self._is_tried_at_end = True
            self._look()

    def _look(self) -> bool:
        place = self.work.place
        is_started = place.read(self.question) != NOT_STARTED
        self._trial = trial = Trial(self.suite, place.runner(self.suite))
        if is_started:
            self._failures.append(conclude(trial).failure)
        self._has_hung |= bool(trial.time_outs) and not trial.has_returned
        return is_started

    @property
    def is_started(self) -> bool:
        return bool(self._failures)

    @property
    def public_failure(self) -> Failure | None:
        return self._failures[-1] if self._failures and all(self._failures) else None

    def outdated(self) -> Sequence[str]:
        runner = self._trial and self._trial.runner
        return runner.caller.outdated if isinstance(runner, LocalRunner) else ()

    def feedback(self, unsound: Sequence[str]) -> Feedback:
        trial, failure = self._trial, self.public_failure
        if not (trial and failure):
            return self._passed()
        if not unsound:  # or the fault may not be in this function at all
            sources = self.work.own_functions(self.question)
            bench = self.work.place.runner(for_explaining(trial))
            failure = explained(failure, trial, sources, bench)
        return Feedback.of_failure(self.question, failure, unsound)

    @property
    def has_run_out_of_time(self) -> bool:
        return bool(self._trial and self._trial.time_outs)

    def picture(self) -> bytes:
        is_stopped = self._trial is None or self._trial.stopped
        return b"" if is_stopped else _picture_of(self.suite, self.work.place)

    def _passed(self) -> Feedback:
        suite, hidden = self.suite, self.suite.hidden_count
        public = sum(len(check.public) for check in suite.checks)
        to_come = "There are no hidden cases."
        if hidden:
            to_come = "This is not yet full marks: "
            to_come += f"{hidden} hidden cases are tried after you hand in."
        if unseen := [check.title for check in suite.checks if not check.public]:
            to_come += f" Only they check that it {'; and that it '.join(unseen)}."
        headline = f"passes {public} public case{'s' * (public != 1)}"
        return Feedback("passed", self.question, headline, paragraphs=[to_come])

    def summary(self, shown: Sequence[SavedVerdict]) -> Feedback:
        return Feedback("passed", self.question, "passes the public cases")

    def try_hidden(self, key: Key) -> None:
        if self._trial and self.is_started:
            self.suite_judge = judge = SuiteJudge(self.suite, key, self._trial.so_far())
            judge.own_code = self.work.own_functions(self.question)
            judge.look(partial(self.work.place.runner, self.suite), self._trial)

    def result(self, key: Key, again: SecondLooks, earlier: Prerequisites) -> ExerciseResult | None:
        if (judge := self.suite_judge) is None:
            return None
        passes_at_end = judge.trial.passes_public_cases and self._is_tried_at_end
        passed_there = not self.public_failure and not passes_at_end
        with closing(again.at_check_cells(self.question, passed_there)) as places:
            judge.look_again(self._moments(places))
        if earlier.wrong:
            with closing(again.with_models(self.question, earlier.wrong)) as places:
                judge.look_again(self._moments(places), earlier.wrong)
        elif earlier.right and judge.failure:
            with closing(again.with_models(self.question, earlier.right)) as places:
                judge.look_for_reuse(self._moments(places), earlier.right)
        return judge.result(self.public_failure)

    def _moments(self, places: Iterator[Place]) -> Iterator[Moment]:
        return (partial(place.runner, self.suite) for place in places)

    def may_need_skipped_cells(
        self, skipped: Sequence[Statement], verdicts: Sequence[SavedVerdict]
    ) -> bool:
        program = self.work.program
        if not program.reads_variables(self.question):
            return False
        return any(program.may_affect(statement, self.question) for statement in skipped)


def _picture_of(suite: Suite, place: Place) -> bytes:
    """A PNG of the answer's curve beside the target. Empty if there is no visible difference."""
    if suite.picture is None:
        return b""
    target = suite.picture.target
    yours = [
        output.values[0] if isinstance(output, Numbers) and output.shape == () else math.nan
        for output in place.runner(suite).run(suite.picture.calls)
    ]
    visible = _VISIBLE_DIFFERENCE * (max(target) - min(target))
    drawable = [y if abs(y) < 1e100 else math.nan for y in yours]
    if len(yours) < len(target) or all(map(math.isnan, drawable)):
        return b""
    if first_difference(yours, target, [0], [visible]) is None:
        return b""
    return draw(suite.name, suite.picture, drawable)
