"""Grade one function on its hidden cases, and keep the best of several looks at it."""

import hashlib
from collections.abc import Callable, Iterable, Sequence
from itertools import chain

from msgspec.structs import replace

from ..causes.forms import WRONG_FORM_SHARE, ShapeFixingRunner, find_shape_fix
from ..plain_data.printing import show
from ..plain_data.values import Raised
from ..suites.suite import Suite
from ..suites.trial import Attempt, Runner, Trial, observe
from ..suites.verdict import Failure, find_failure, guarded_example
from .results import CheckResult, ExerciseResult
from .work import Key

# Makes a runner for the function as it is at one point of a notebook, with a fresh time limit.
RunnerMaker = Callable[[], Runner]

CASES_IN_A_BEHAVIOUR = 40  # how many cases' outputs go into `behaviour_of`

_USED_TOO_WIDELY = (
    "It passes with the model answer in place of your {}, which is right on all that its own "
    "exercise promises. What does yours assume about its arguments, and does that hold here?"
)


class SuiteJudge:
    """Runs a function's hidden cases, and holds the best look so far.

    The first look is at the notebook's end. `look_again` and `look_for_reuse` may then raise the
    score, and `result` reports it. `public_trial` has the public cases alone.
    """

    def __init__(self, suite: Suite, key: Key, public_trial: Trial) -> None:
        self.suite, self.key, self.public_trial = suite, key, public_trial
        self.own_code: Sequence[str] = ()  # the source of the function and of its helpers
        # The rest describe the best look so far.
        self.trial: Trial
        self.failure: Failure | None
        self.shares: list[float]  # of each check's points, from 0 to 1
        self.followed_through: Sequence[str] = ()  # the answers that model answers stood in for
        self.can_repeat_at_end = True  # whether that look can be repeated at the notebook's end

    def grade_at_end(self, make_runner: RunnerMaker, trial: Trial) -> None:
        """Grade the function as it is at the notebook's end.

        `trial` has already tried the public cases, and goes on here to the hidden ones.
        """
        self.trial = trial
        self.trial.run_hidden()
        self.shares = self._shares(self.trial, make_runner)
        self.failure = self._failure_to_show(self.trial, make_runner)

    def look_again(
        self, runner_makers: Iterable[RunnerMaker], replaced: Sequence[str] = ()
    ) -> None:
        """Grade a failing function at other points of the notebook, and keep the best look.

        `replaced` names any earlier answers that model answers stand in for at those points.
        """
        if not self.failure:
            return
        for make_runner in runner_makers:
            # A look with model answers is worth keeping even for no more points: it shows this
            # function's own fault, and not that of the wrong answers that it uses.
            is_first_with_models = replaced and not self.followed_through
            if not is_first_with_models and not self._could_do_better(make_runner):
                continue
            trial = Trial(self.suite, make_runner())
            trial.run_hidden()
            shares = self._shares(trial, make_runner)
            gain = self._points(shares) - self._points(self.shares)
            is_clearer = is_first_with_models and behaviour_of(trial) != behaviour_of(self.trial)
            if gain > 0 or (gain == 0 and is_clearer):
                self.trial, self.shares, self.followed_through = trial, shares, replaced
                self.failure = self._failure_to_show(trial, None if replaced else make_runner)
                self.can_repeat_at_end = bool(replaced)
            if not self.failure:
                return

    def look_for_reuse(self, runner_makers: Iterable[RunnerMaker], right: Sequence[str]) -> None:
        """Give most of the points if the function passes with model answers in place of `right`.

        Those are earlier functions that passed their own checks, but may fail on the arguments that
        this function gives them.
        """
        for make_runner in runner_makers:
            if (seen := self.failure) and self._could_do_better(make_runner):
                trial = Trial(self.suite, make_runner())
                trial.run_hidden()
                if all(trial.passed):
                    advice = _USED_TOO_WIDELY.format(" and ".join(right))
                    self.failure = Failure(seen.claim, seen.example, advice, cause="reuse")
                    self.shares = [max(share, WRONG_FORM_SHARE) for share in self.shares]
                    return

    def _shares(self, trial: Trial, make_runner: RunnerMaker) -> list[float]:
        """Return the share of each check's points. Right values in the wrong form keep most."""
        passed = self._passed(trial)
        if (reform := find_shape_fix(trial)) is None:
            return list(map(float, passed))
        reformed = Trial(self.suite, ShapeFixingRunner(make_runner(), self.suite, reform))
        reformed.run_hidden()
        shares = []
        for passes_as_it_is, passes_reformed in zip(passed, self._passed(reformed), strict=True):
            if passes_as_it_is:
                shares.append(1.0)
            else:
                shares.append(WRONG_FORM_SHARE if passes_reformed else 0.0)
        return shares

    def _could_do_better(self, make_runner: RunnerMaker) -> bool:
        """Return whether a full trial at this point might earn more points.

        To earn more it must pass a check that is lost, so one failed case of each is tried.
        """
        if list(map(float, self.trial.passed)) != self.shares:
            return True  # the shares are not plain passes and failures, so this test cannot tell
        lost = [
            replace(check, public=[next(a.case for a in attempts if not a.passed)])
            for check, attempts in zip(self.suite.checks, self.trial.attempts, strict=True)
            if not all(attempt.passed for attempt in attempts)
        ]
        probe = Trial(replace(self.suite, checks=lost), make_runner())
        # A case that was stopped may have kept the other checks' cases from being tried.
        was_cut_short = len(lost) > 1 and probe.stopped and self.trial.has_returned
        return any(probe.passed) or bool(was_cut_short)

    def _passed(self, trial: Trial) -> list[bool]:
        """Return which checks count as passed. None do for a wrong function with one output."""
        is_constant = not all(trial.passed) and trial.is_constant
        return [passed and not is_constant for passed in trial.passed]

    def _failure_to_show(self, trial: Trial, make_runner: RunnerMaker | None) -> Failure | None:
        """Return why the trial failed, with its example shrunk, or None if it passed.

        `make_runner` is None if the run held a model answer. The function's output could spell that
        out, so the example is then mostly hidden.
        """
        failure = find_failure(trial, self._shrinker(make_runner) if make_runner else None)
        if failure and not make_runner:
            attempt = trial.first_failed_attempt(trial.first_failed or 0)
            example = guarded_example(trial, attempt, self.own_code) if failure.example else ()
            failure = replace(failure, example=example, others=())
        return failure

    def _points(self, shares: list[float]) -> float:
        """Return the points that these shares of the checks add up to."""
        return round(sum(c.points * s for c, s in zip(self.suite.checks, shares, strict=True)), 6)

    def _shrinker(self, make_runner: RunnerMaker) -> Callable[[int, Attempt], Attempt]:
        """Return a function that makes a failed case smaller, given the index of its check."""
        return lambda check, attempt: self.key.shrink_case(
            self.suite, check, attempt, make_runner()
        )

    def result(self, public_failure: Failure | None) -> ExerciseResult:
        """Return the result of the best look."""
        checks = [
            CheckResult(check.title, check.points, True)
            if share == 1
            else CheckResult(check.title, check.points, False, share)
            for check, share in zip(self.suite.checks, self.shares, strict=True)
        ]
        return ExerciseResult(
            self.suite.name,
            "failed" if self.failure else "passed",
            self.key.points(self.suite.name),
            checks,
            self.failure,
            public_failure,
            followed_through=list(self.followed_through),
            behaviour="" if self.followed_through else behaviour_of(self.trial),
            hit_time_limit=self.trial.time_outs > 0,
            concern=self._concern(),
        )

    def _concern(self) -> str:
        """Return a note for staff if a limit or a lack of the grader's may have cost points."""
        name, attempts = self.suite.name, chain.from_iterable(self.trial.attempts)
        if self.trial.time_outs:
            return f"{name} reached the time limit. Is it endless, or only slow?"
        if any(stop.cause == "memory" for stop in self.trial.stopped.values()):
            return (
                f"{name} reached the memory limit. Does it grow without end, or is it only large?"
            )
        if any(stop.cause == "crash" for stop in self.trial.stopped.values()):
            return f"{name} ended Python itself, as compiled code may do at the memory limit."
        for output in (output for attempt in attempts for output in attempt.outputs):
            if isinstance(output, Raised) and output.is_lack:
                detail = "." if self.followed_through else f": {output.error}"
                return f"{name} needs something that the grader lacks or refuses{detail}"
        return ""


def behaviour_of(trial: Trial) -> str:
    """Return a short digest that is equal for answers that fail alike, or "" for a pass."""
    if (failed := trial.first_failed) is None:
        return ""
    observed = [observe(attempt) for attempt in trial.attempts[failed][:CASES_IN_A_BEHAVIOUR]]
    words = [value.error if isinstance(value, Raised) else show(value, 4) for value in observed]
    return hashlib.sha256(ascii([failed, words]).encode()).hexdigest()[:12]
