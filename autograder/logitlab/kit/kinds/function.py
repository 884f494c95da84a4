"""A question whose answer is a function. Its `Exercise` is `logitlab.authoring.Function`."""

import math
from collections.abc import Iterator, Sequence
from contextlib import closing
from functools import partial
from typing import Self

from msgspec.structs import replace

from ..calling.caller import LocalRunner
from ..causes.explaining import explain_failure, suite_for_explaining
from ..judging.judge import Judge
from ..judging.results import ExerciseResult
from ..judging.suites import RunnerMaker, SuiteJudge
from ..judging.work import Key, Place, Prerequisites, SecondLooks, Work
from ..kernel.display import Feedback, draw_comparison
from ..kernel.saved_verdicts import SavedVerdict
from ..plain_data.values import NOT_STARTED, Numbers
from ..source.statements import Statement
from ..suites.comparing import first_difference
from ..suites.suite import Suite
from ..suites.trial import Trial
from ..suites.verdict import Failure, find_failure
from .base import Automatic

_VISIBLE_DIFFERENCE = 0.01  # between two curves, as a share of the expected one's height
_LARGEST_DRAWN = 1e100  # larger values are left out of a plot


class FunctionCases(Suite, Automatic, tag="Suite", frozen=True):
    """A function question as a bank stores it: the suite of checks with their cases."""

    hidden_count: int = 0  # in a handout, how many cases the server has besides

    def public(self) -> Self:
        """Return a copy with only the public cases, and the number of hidden ones."""
        hidden = sum(len(check.hidden) for check in self.checks)
        return replace(super().public(), hidden_count=hidden)

    def judge(self, question: str, work: Work) -> "FunctionJudge":
        """Return a new judge for one student's function."""
        return FunctionJudge(self, work)

    def terms(self) -> str:
        """Return the time limit, in words."""
        return f"{self.seconds:g} s of computing for all its cases together"

    @property
    def function_suite(self) -> Suite:
        """The suite that the function is called with, which is this object itself."""
        return self


class FunctionJudge(Judge):
    """Judges a function as it is at the notebook's end or at a check cell, whichever is better."""

    def __init__(self, suite: FunctionCases, work: Work) -> None:
        super().__init__(suite.name, [suite.name], work)
        self.suite = suite
        self._trial: Trial | None = None  # the public cases, as they went at the last look
        self._failures: list[Failure | None] = []  # one for each look that found an answer
        self._has_hung = False  # at some look it ran out of time, and never returned
        self._is_tried_at_end = False

    def look_at_check_cell(self) -> bool:
        """Try the public cases, unless it hung before. Return whether it is there and not hung."""
        if self._has_hung:
            return False
        is_started = self._try_public_cases()
        return is_started and not self._has_hung

    def look_at_end(self) -> None:
        """Try the public cases, unless they passed at a check cell and nothing has changed since.

        Skipping them misses nothing, because the hidden cases are always tried at the end.
        """
        has_passed = self._trial is not None and all(self._trial.passed)
        if not (has_passed and self.work.is_unchanged_since_check(self.question)):
            self._is_tried_at_end = True
            self._try_public_cases()

    def _try_public_cases(self) -> bool:
        """Try the public cases on the function as it is now, and return whether it is started."""
        place = self.work.place
        is_started = place.read(self.question) != NOT_STARTED
        self._trial = trial = Trial(self.suite, place.runner(self.suite))
        if is_started:
            self._failures.append(find_failure(trial))
        self._has_hung |= bool(trial.time_outs) and not trial.has_returned
        return is_started

    @property
    def is_started(self) -> bool:
        """Whether the function was written at any look."""
        return bool(self._failures)

    @property
    def public_failure(self) -> Failure | None:
        """The last look's failure, or None if the public cases passed at any look."""
        return self._failures[-1] if self._failures and all(self._failures) else None

    def deprecation_warnings(self) -> Sequence[str]:
        """Return the deprecation warnings of the last look. Only a kernel collects them."""
        runner = self._trial and self._trial.runner
        return runner.caller.outdated if isinstance(runner, LocalRunner) else ()

    def feedback(self, earlier_faults: Sequence[str]) -> Feedback:
        """Return the pass, or the failure with its cause if one can be found."""
        trial, failure = self._trial, self.public_failure
        if not (trial and failure):
            return self._feedback_on_passing()
        if not earlier_faults:  # otherwise the fault may not be in this function at all
            sources = self.work.own_functions(self.question)
            bench = self.work.place.runner(suite_for_explaining(trial))
            failure = explain_failure(failure, trial, sources, bench)
        return Feedback.of_failure(self.question, failure, earlier_faults)

    @property
    def has_run_out_of_time(self) -> bool:
        """Whether a call reached the time limit at the last look."""
        return bool(self._trial and self._trial.time_outs)

    def picture(self) -> bytes:
        """Return a PNG of the function beside the expected curve, or b"" if a call was stopped."""
        is_stopped = self._trial is None or self._trial.stopped
        return b"" if is_stopped else _picture_of(self.suite, self.work.place)

    def _feedback_on_passing(self) -> Feedback:
        """Return the feedback on passing the public cases, which says what is still unchecked."""
        suite, hidden = self.suite, self.suite.hidden_count
        public = sum(len(check.public) for check in suite.checks)
        to_come = "There are no hidden cases."
        if hidden:
            to_come = "This is not yet full marks: "
            to_come += f"{hidden} hidden cases are tried after you hand in."
        if unseen := [check.title for check in suite.checks if not check.public]:
            to_come += f" Only they check that it {'; and that it '.join(unseen)}."
        headline = f"passes {public} public {'case' if public == 1 else 'cases'}"
        return Feedback("passed", self.question, headline, paragraphs=[to_come])

    def export_summary(self, shown: Sequence[SavedVerdict]) -> Feedback:
        """Return the export's line for a function that passes the public cases."""
        return Feedback("passed", self.question, "passes the public cases")

    def try_hidden(self, key: Key) -> None:
        """Try the hidden cases on the function as it is at the notebook's end."""
        if self._trial and self.is_started:
            self.suite_judge = judge = SuiteJudge(self.suite, key, self._trial.copy_so_far())
            judge.own_code = self.work.own_functions(self.question)
            judge.grade_at_end(partial(self.work.place.runner, self.suite), self._trial)

    def result(self, key: Key, again: SecondLooks, earlier: Prerequisites) -> ExerciseResult | None:
        """Return the best result of all looks, or None if the function is not started.

        A function that lost points is tried again at its check cells, and then with model answers
        in place of the earlier answers that it uses.
        """
        if (judge := self.suite_judge) is None:
            return None
        passes_at_end = judge.trial.passes_public_cases and self._is_tried_at_end
        passed_there = not self.public_failure and not passes_at_end
        with closing(again.at_check_cells(self.question, passed_there)) as places:
            judge.look_again(self._runner_makers(places))
        if earlier.wrong:
            with closing(again.with_models(self.question, earlier.wrong)) as places:
                judge.look_again(self._runner_makers(places), earlier.wrong)
        elif earlier.right and judge.failure:
            with closing(again.with_models(self.question, earlier.right)) as places:
                judge.look_for_reuse(self._runner_makers(places), earlier.right)
        return judge.result(self.public_failure)

    def _runner_makers(self, places: Iterator[Place]) -> Iterator[RunnerMaker]:
        """Yield for each place a function that makes a runner there."""
        return (partial(place.runner, self.suite) for place in places)

    def may_need_skipped_cells(
        self, skipped: Sequence[Statement], verdicts: Sequence[SavedVerdict]
    ) -> bool:
        """Return whether it reads global variables, and a skipped statement may affect it."""
        program = self.work.program
        if not program.reads_variables(self.question):
            return False
        return any(program.may_affect(statement, self.question) for statement in skipped)


def _picture_of(suite: Suite, place: Place) -> bytes:
    """Return a PNG of the function beside the expected curve, or b"" if they look the same."""
    if suite.picture is None:
        return b""
    target = suite.picture.target
    yours = [
        output.values[0] if isinstance(output, Numbers) and output.shape == () else math.nan
        for output in place.runner(suite).run(suite.picture.calls)
    ]
    visible = _VISIBLE_DIFFERENCE * (max(target) - min(target))
    drawable = [y if abs(y) < _LARGEST_DRAWN else math.nan for y in yours]
    if len(yours) < len(target) or all(map(math.isnan, drawable)):
        return b""
    if first_difference(yours, target, [0], [visible]) is None:
        return b""
    return draw_comparison(suite.name, suite.picture, drawable)
