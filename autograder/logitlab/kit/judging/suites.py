"""Judge one function by its suite, and keep the best of the moments at which it is looked at."""

import hashlib
from collections.abc import Callable, Iterable, Sequence
from itertools import chain

from msgspec.structs import replace

from ..causes.forms import SHARE, ReformedRunner, reform_of
from ..plain_data.printing import show
from ..plain_data.values import Raised
from ..suites.suite import Suite
from ..suites.trial import Attempt, Runner, Trial, observe
from ..suites.verdict import Failure, conclude, guarded_example
from .results import CheckResult, ExerciseResult
from .work import Key

# A function at one point of a notebook. Each runner that it gives has the exercise's whole time.
Moment = Callable[[], Runner]

CASES_IN_A_BEHAVIOUR = 40

_USED_TOO_WIDELY = (
    "It passes with the model answer in place of your {}, which is right on all that its own "
    "exercise promises. What does yours assume about its arguments, and does that hold here?"
)


class SuiteJudge:
    """Runs the hidden cases, and holds the best look so far."""

    def __init__(self, suite: Suite, key: Key, public_trial: Trial) -> None:
        self.suite, self.key, self.public_trial = suite, key, public_trial
        self.trial: Trial
        self.failure: Failure | None
        self.shares: list[float]
        self.followed_through: Sequence[str] = ()
        self.is_as_at_end = True  # the look that counts can be repeated at the notebook's end
        self.own_code: Sequence[str] = ()

    def look(self, moment: Moment, begun: Trial | None = None) -> None:
        """The first look. `begun` has tried the public cases at that moment already."""
        self.trial = begun or Trial(self.suite, moment())
        self.trial.run_hidden()
        self.shares = self._shares(self.trial, moment)
        self.failure = self._failure_to_show(self.trial, moment)

    def look_again(self, moments: Iterable[Moment], replaced: Sequence[str] = ()) -> None:
        """Keeps the best look. At these moments, model answers stand in for the `replaced`."""
        if not self.failure:
            return
        for moment in moments:
            # With right prerequisites, even a look that gains nothing shows this function's fault.
            is_first_with_models = replaced and not self.followed_through
            if not is_first_with_models and not self._could_do_better(moment):
                continue
            trial = Trial(self.suite, moment())
            trial.run_hidden()
            shares = self._shares(trial, moment)
            gain = self._points(shares) - self._points(self.shares)
            is_clearer = is_first_with_models and behaviour_of(trial) != behaviour_of(self.trial)
            if gain > 0 or (gain == 0 and is_clearer):
                self.trial, self.shares, self.followed_through = trial, shares, replaced
                self.failure = self._failure_to_show(trial, None if replaced else moment)
                self.is_as_at_end = bool(replaced)
            if not self.failure:
                return

    def look_for_reuse(self, moments: Iterable[Moment], right: Sequence[str]) -> None:
        """Gives most of the points if the answer passes with model answers in place of `right`.

        Those are earlier functions that passed, but may fail on what this answer gives them.
        """
        for moment in moments:
            if (seen := self.failure) and self._could_do_better(moment):
                trial = Trial(self.suite, moment())
                trial.run_hidden()
                if all(trial.passed):
                    advice = _USED_TOO_WIDELY.format(" and ".join(right))
                    self.failure = Failure(seen.claim, seen.example, advice, cause="reuse")
                    self.shares = [max(share, SHARE) for share in self.shares]
                    return

    def _shares(self, trial: Trial, moment: Moment) -> list[float]:
        """Of each check's points. Right values in the wrong form keep most of them."""
        passed = self._passed(trial)
        if (reform := reform_of(trial)) is None:
            return list(map(float, passed))
        reformed = Trial(self.suite, ReformedRunner(moment(), self.suite, reform))
        reformed.run_hidden()
        return [a or SHARE * b for a, b in zip(passed, self._passed(reformed), strict=True)]

    def _could_do_better(self, moment: Moment) -> bool:
        """To gain points it must pass a check that is lost, so one case of each is tried first."""
        if list(map(float, self.trial.passed)) != self.shares:
            return True
        lost = [
            replace(check, public=[next(a.case for a in attempts if not a.passed)])
            for check, attempts in zip(self.suite.checks, self.trial.attempts, strict=True)
            if not all(attempt.passed for attempt in attempts)
        ]
        probe = Trial(replace(self.suite, checks=lost), moment())
        was_cut_short = len(lost) > 1 and probe.stopped and self.trial.has_returned
        return any(probe.passed) or bool(was_cut_short)

    def _passed(self, trial: Trial) -> list[bool]:
        """Which checks count as passed. None does if a wrong answer always returns one value."""
        is_constant = not all(trial.passed) and trial.is_constant
        return [passed and not is_constant for passed in trial.passed]

    def _failure_to_show(self, trial: Trial, moment: Moment | None) -> Failure | None:
        """No `moment` means that the child held a model answer, so its output is mostly hidden."""
        failure = conclude(trial, self._shrinker(moment) if moment else None).failure
        if failure and not moment:
            attempt = trial.first_failed_attempt(trial.first_failed or 0)
            example = guarded_example(trial, attempt, self.own_code) if failure.example else ()
            failure = replace(failure, example=example, others=())
        return failure

    def _points(self, shares: list[float]) -> float:
        return round(sum(c.points * s for c, s in zip(self.suite.checks, shares, strict=True)), 6)

    def _shrinker(self, moment: Moment) -> Callable[[int, Attempt], Attempt]:
        return lambda check, attempt: self.key.shrunk(self.suite, check, attempt, moment())

    def result(self, public_failure: Failure | None) -> ExerciseResult:
        checks = zip(self.suite.checks, self.shares, strict=True)
        return ExerciseResult(
            self.suite.name,
            "failed" if self.failure else "passed",
            self.key.points(self.suite.name),
            [CheckResult(c.title, c.points, share == 1, share % 1) for c, share in checks],
            self.failure,
            public_failure,
            followed_through=list(self.followed_through),
            behaviour="" if self.followed_through else behaviour_of(self.trial),
            hit_time_limit=self.trial.time_outs > 0,
            concern=self._concern(),
        )

    def _concern(self) -> str:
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
    """A short text that is equal for answers that fail in the same way."""
    if (failed := trial.first_failed) is None:
        return ""
    observed = [observe(attempt) for attempt in trial.attempts[failed][:CASES_IN_A_BEHAVIOUR]]
    words = [value.error if isinstance(value, Raised) else show(value, 4) for value in observed]
    return hashlib.sha256(ascii([failed, words]).encode()).hexdigest()[:12]
