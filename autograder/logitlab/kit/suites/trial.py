"""Run an answer through a suite, and keep what comes back."""

import copy
from collections.abc import Iterable, Sequence
from itertools import chain
from typing import NamedTuple, Protocol, runtime_checkable

from ..plain_data.arguments import decode_as_written, is_special
from ..plain_data.values import Crash, Names, Numbers, Other, Raised, Stopped, Value, form
from .comparing import claim_holds, evaluate, first_wrong_form
from .suite import Case, Measured, Suite

MAX_TIME_OUTS = 2
MAX_STOPS = 3  # of any cause, since each new start brings a new allowance of time


class Runner(Protocol):
    """Calls one answer, wherever that lives: in a child, or in this process."""

    def run(self, batch: Sequence[bytes]) -> list[Value]:
        """Return one value for each call's encoded arguments, or fewer if the last is `Stopped`."""


@runtime_checkable
class RunsAhead(Protocol):
    """A runner that is quicker if it knows its next batches."""

    def announce(self, batches: list[list[bytes]]) -> None:
        """Note that exactly these are run next, in order, until a call is `Stopped`."""


class ValueRunner(NamedTuple):
    """A `Runner` for a variable that has been read already."""

    value: Value

    def run(self, batch: Sequence[bytes]) -> list[Value]:
        """Return the variable's value for each call, or just once if it is `Stopped`."""
        return [self.value] * (1 if isinstance(self.value, Stopped) else len(batch))


class Attempt(NamedTuple):
    """One case, with what an answer gave on it and whether that passes."""

    case: Case
    outputs: list[Value]
    passed: bool

    @property
    def crash(self) -> Crash | None:
        """The first error that its calls raised, if any did."""
        return next((output for output in self.outputs if isinstance(output, Crash)), None)

    @property
    def changed(self) -> list[str]:
        """The arguments that the call changed, if the case forbids that."""
        call, output = self.case.calls[0].arguments, self.outputs[0]
        if not isinstance(output, Names) or not is_special(call):
            return []
        return [name for name in decode_as_written(call).watched if name in output.names]


def _batch_of(cases: Sequence[Case]) -> list[bytes]:
    return [call.arguments for case in cases for call in case.calls]


def attempt_each(cases: Sequence[Case], runner: Runner) -> list[Attempt]:
    """Try the cases in one batch, as far as the first call that never came back."""
    outputs = runner.run(_batch_of(cases))
    attempts: list[Attempt] = []
    start = 0
    for case in cases:
        own = outputs[start : start + len(case.calls)]
        start += len(case.calls)
        if isinstance(own[-1], Stopped):
            return [*attempts, Attempt(case, own, False)]
        attempts.append(Attempt(case, own, claim_holds(case, own)))
    return attempts


class Trial:
    """One answer's attempts at a suite so far, check by check.

    Making a trial runs the public cases, and only those, so that nothing shown about them depends
    on a hidden one.
    """

    def __init__(self, suite: Suite, runner: Runner) -> None:
        self.suite, self.runner = suite, runner
        self.attempts: list[list[Attempt]] = [[] for _ in suite.checks]
        self.passed = [True] * len(suite.checks)
        self.ran_hidden = self._ran_the_rest = False
        self.shown: Attempt | None = None  # the example of its message, which may have been shrunk
        self.time_outs = 0
        self.stopped: dict[int, Stopped] = {}  # by the number of the check
        self._announce(check.public for check in suite.checks)
        for number, check in enumerate(suite.checks):
            self._run(number, check.public)

    def run_hidden(self) -> None:
        """Try the hidden cases of each check that still passes, and of the first that fails."""
        if all(self.passed):
            self._announce(check.hidden for check in self.suite.checks)
        for number, check in enumerate(self.suite.checks):
            # A check that is lost already runs on only if a mistake is to be recognised from it.
            if self.passed[number] or number == self.first_failed:
                self._run(number, check.hidden)
        self.ran_hidden = True

    def run_remaining_cases(self) -> None:
        """Try the hidden cases that the score did not need, so that a reason can be tested."""
        if not self.ran_hidden or self._ran_the_rest or self.stopped:
            return
        self._ran_the_rest = True
        for check, attempts in zip(self.suite.checks, self.attempts, strict=True):
            if check.hidden and len(attempts) == len(check.public):
                more = attempt_each(check.hidden, self.runner)
                if isinstance(more[-1].outputs[-1], Stopped):
                    return
                attempts += more

    @property
    def every_attempt(self) -> list[Attempt]:
        """The attempts of all checks."""
        return list(chain.from_iterable(self.attempts))

    def _announce(self, cases_by_check: Iterable[Sequence[Case]]) -> None:
        if isinstance(self.runner, RunsAhead):
            self.runner.announce([_batch_of(cases) for cases in cases_by_check if cases])

    def _run(self, number: int, cases: Sequence[Case]) -> None:
        """Try some cases of the check with that number, and record the attempts."""
        if not cases or number in self.stopped:
            return
        if self._has_given_up:
            latest_stop = next(reversed(self.stopped.values()))
            attempts = [Attempt(cases[0], [Stopped(latest_stop.cause)], False)]
        else:
            attempts = attempt_each(cases, self.runner)
        self.attempts[number] += attempts
        self.passed[number] &= all(attempt.passed for attempt in attempts)
        if isinstance(last := attempts[-1].outputs[-1], Stopped):
            self.stopped[number] = last
            if last.cause == "time":
                self.time_outs += 1

    @property
    def _has_given_up(self) -> bool:
        """Whether the answer was stopped so often that its other checks fail untried."""
        # One hard case may hang where the others work, so a function that has returned at all
        # gets a second allowance.
        allowed = MAX_TIME_OUTS if self.has_returned else 1
        return self.time_outs >= allowed or len(self.stopped) >= MAX_STOPS

    @property
    def has_returned(self) -> bool:
        """Whether any case's first call came back, with a value or an error."""
        return any(not isinstance(a.outputs[0], Stopped) for a in self.every_attempt)

    @property
    def passes_public_cases(self) -> bool:
        """Whether every public case that was tried passed."""
        pairs = zip(self.suite.checks, self.attempts, strict=True)
        return all(a.passed for check, attempts in pairs for a in attempts[: len(check.public)])

    @property
    def first_failed(self) -> int | None:
        """The number of the first check that has failed, or None."""
        return None if all(self.passed) else self.passed.index(False)

    def first_failed_attempt(self, check: int) -> Attempt:
        """Return the first failing attempt of a check that has failed."""
        return next(attempt for attempt in self.attempts[check] if not attempt.passed)

    def copy_so_far(self) -> "Trial":
        """Return a copy that later attempts do not change."""
        other = copy.copy(self)
        other.attempts, other.passed = [[*own] for own in self.attempts], [*self.passed]
        other.stopped = dict(self.stopped)
        return other

    @property
    def is_constant(self) -> bool:
        """Whether every hidden case got the same answer, as from a look-up of the examples."""
        public = {
            call for check in self.suite.checks for case in check.public for call in case.calls
        }
        seen: set[str] = set()
        fitting = []
        for case, outputs, _ in self.every_attempt:
            for call, output in zip(case.calls, outputs, strict=False):
                if call in public or is_special(call.arguments):
                    continue
                fitting.append(form(output) == call.form)
                if fitting[-1]:
                    # An array that repeats one number counts as that number, whatever its shape.
                    entries = set(map(repr, output.values)) if isinstance(output, Numbers) else ()
                    seen.update(entries if len(entries) == 1 else [repr(output)])
            if len(seen) > 1:
                return False
        mostly_fits = 2 * sum(fitting) > len(fitting)  # a few values among errors prove nothing
        return len(seen) == 1 and mostly_fits


def observe(attempt: Attempt) -> Value:
    """Return the one value that says how an answer behaved on a case.

    Banks store these for known mistakes, so it leaves out where an error arose.
    """
    case, outputs, _ = attempt
    if isinstance(outputs[-1], Stopped):
        return Stopped(outputs[-1].cause)
    wrong = first_wrong_form(case, outputs)
    if wrong is None:
        return evaluate(case.left, outputs)
    output = outputs[wrong]
    if isinstance(output, Raised):
        return Raised(output.error)
    # What is only ever measured may be random, so its entries would never match.
    return Other(form(output)) if isinstance(case.left, Measured) else output
