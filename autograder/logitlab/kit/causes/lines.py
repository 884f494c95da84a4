"""Find the line on which one small edit would make an answer pass, or two lines for two slips.

The budget is counted in steps of Python and not in seconds, so a busy machine says the same.
"""

import ast
import difflib
import heapq
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from ..calling.caller import Variation, Workbench
from ..plain_data.values import Numbers, Stopped, Value, is_finite
from ..suites.comparing import agree
from ..suites.suite import Case
from ..suites.trial import Attempt, Trial, attempt_each, observe
from .edits import Edit, edits_of
from .forms import right_of
from .relations import is_in_proportion
from .suspects import suspect_lines

STEPS_PER_TRY = 300  # what making and compiling an edit costs, beside running it
MAX_STEPS_PER_CALL = 400_000
MAX_FULL_TRIALS = 8
STEPS_FOR_OTHER_LINES = 200_000  # once one line is found that mends everything
STEPS_IF_ENDLESS = 4_000
MAX_LINES = 3
MAX_HALF_WAYS = 3
SAMPLE = 4  # failed cases that an edit must pass before it gets a full trial


class Repair(NamedTuple):
    function: str
    number: int  # of the line, within that function
    line: str
    edit: str  # the lines that change, as they would then read
    question: str
    source: str  # of the function, once it is mended
    is_whole: bool  # every check passes, and not only the first that failed


class Repairs(NamedTuple):
    lines: list[Repair]
    needs_all: bool = False  # they are for two slips. Otherwise any one of them will do


class _OutOfBudget(Exception):
    pass


def repairs(
    trial: Trial, functions: Sequence[str], bench: Workbench, steps: int, named: Sequence[str]
) -> Repairs:
    """The lines on which a small edit mends the answer. Those `named` by a reason are tried first.

    `functions` holds the source of the answer and of its own helpers.
    """
    stop = trial.first_failed_attempt(trial.first_failed or 0).outputs[-1]
    has_while = "while" in "".join(functions)
    if isinstance(stop, Stopped) and (stop.cause != "time" or not has_while):
        return Repairs([])
    search = _Search(trial, bench, steps, has_while)
    try:
        found = _single(search, functions, named)
        is_done = found and found[0].is_whole
        if not is_done and (pair := _pair(search, steps // 2, may_be_part=not found)):
            return Repairs(pair, needs_all=True)
        return Repairs(found)
    finally:
        bench.variation = Variation()


def passes_everything(trial: Trial, bench: Workbench) -> bool:
    """Whether the answer, as the bench varies it, passes all the cases that the trial has."""
    again = Trial(trial.suite, bench)
    if trial.ran_hidden and all(again.passed):
        again.run_hidden()
    return all(again.passed)


def _single(search: "_Search", functions: Sequence[str], named: Sequence[str]) -> list[Repair]:
    """The lines that one edit mends. Suspect and named lines are tried before others."""
    found: dict[tuple[str, int], tuple[int, Repair]] = {}
    first = {source: suspect_lines(source) | _numbers(source, named) for source in functions}
    with suppress(_OutOfBudget):
        for is_first in (True, False):
            edits = (_edits(source, first[source], is_first) for source in functions)
            for source, edit in heapq.merge(*edits, key=lambda pair: pair[1].rank):
                whole = [rank for rank, repair in found.values() if repair.is_whole]
                if whole and (edit.rank > min(whole) or len(whole) > MAX_LINES):
                    break
                known = found.get((source, edit.line))
                if not (known and known[1].is_whole):
                    is_whole = search.passes(source, edit)
                    if is_whole or (is_whole is not None and not known):
                        found[source, edit.line] = edit.rank, _repair(source, edit, is_whole)
            if any(repair.is_whole for _, repair in found.values()):
                break
    best = min(((not repair.is_whole, rank) for rank, repair in found.values()), default=None)
    lines = [repair for rank, repair in found.values() if (not repair.is_whole, rank) == best]
    return sorted(lines) if len(lines) <= MAX_LINES else []


def _pair(search: "_Search", steps: int, may_be_part: bool) -> list[Repair]:
    """Two edits that pass together. The first mends one check, or leaves just one simple fault.

    With `may_be_part`, it is enough that they mend the first failed check.
    """
    search.renew(steps)
    with suppress(_OutOfBudget):
        for source, first in search.half_ways[:MAX_HALF_WAYS]:
            for second in edits_of(source, after=first):
                if (is_whole := search.passes(source, second)) or (
                    may_be_part and is_whole is False
                ):
                    both = (_repair(source, edit, bool(is_whole)) for edit in (first, second))
                    return sorted(repair._replace(source=second.source) for repair in both)
    return []


def _numbers(source: str, lines: Sequence[str]) -> set[int]:
    return {n for n, own in enumerate(source.split("\n"), 1) if own.strip() in filter(None, lines)}


def _edits(source: str, lines: set[int], is_among: bool) -> Iterator[tuple[str, Edit]]:
    wanted = lines if is_among else set(range(source.count("\n") + 2)) - lines
    return ((source, edit) for edit in edits_of(source, wanted))


def _repair(source: str, edit: Edit, is_whole: bool) -> Repair:
    function = ast.parse(source).body[0]
    before, after = ast.unparse(function).split("\n"), edit.source.split("\n")
    changed = (line for line in difflib.unified_diff(before, after, n=0) if line[1:2] == " ")
    line, name = source.split("\n")[edit.line - 1].strip(), getattr(function, "name", "")
    return Repair(name, edit.line, line, "\n".join(changed), edit.question, edit.source, is_whole)


def _is_simple_multiple(yours: Numbers, right: Value | None) -> bool:
    """A quick first test: one is a whole multiple of the other, as a sum is of a mean."""
    if not isinstance(right, Numbers) or right.shape != yours.shape or not right.values:
        return False
    low, high = sorted([abs(yours.values[-1]), abs(right.values[-1])])
    return low > 0 and high / low < 1e4 and abs(high / low - round(high / low)) < 1e-9


class _Search:
    def __init__(self, trial: Trial, bench: Workbench, steps: int, has_while: bool) -> None:
        self.has_while = has_while
        self.trial, self.bench, self.failed = trial, bench, trial.first_failed or 0
        self.attempts = trial.attempts[self.failed]
        self.cases = [attempt.case for attempt in self.attempts]
        self.still_failing: list[Case] = []
        self.order = sorted(range(len(self.attempts)), key=lambda at: self.attempts[at].passed)
        self.sample = self.order[1:][:SAMPLE] + self.order[1:][SAMPLE:][-2:]
        self.steps_per_call = STEPS_IF_ENDLESS * (self.failed in trial.stopped)
        self.half_ways: list[tuple[str, Edit]] = []
        traces = (m.hidden if trial.ran_hidden else m.public for m in trial.suite.mistakes)
        self.known = [
            trace.observed
            for trace in traces
            if trace and (trace.check, len(trace.observed)) == (self.failed, len(self.attempts))
        ]
        sample = [self.attempts[at] for at in [self.order[0], *self.sample]]
        self.was_in_proportion = is_in_proportion(sample, trial.suite.parameters)
        self.renew(steps)

    def renew(self, steps: int) -> None:
        self.last_step, self.full_trials = self.bench.steps + steps, 0

    def passes(self, source: str, edit: Edit) -> bool | None:
        """True if all checks pass, False if the first failed one does and none is lost, or None."""
        if not self.steps_per_call:  # an edit may take some more steps than the answer as it is
            self.steps_per_call, before = MAX_STEPS_PER_CALL // 20, self.bench.steps
            self._attempt("", self.cases[self.order[0]], MAX_STEPS_PER_CALL)
            taken = self.bench.steps - before
            if taken < MAX_STEPS_PER_CALL:
                self.steps_per_call = min(self.steps_per_call + 5 * taken, MAX_STEPS_PER_CALL)
        attempt = self._attempt(edit.source, self.cases[self.order[0]], self.steps_per_call)
        if not attempt.passed:
            if len(self.half_ways) < MAX_HALF_WAYS and self._is_half_way(edit, attempt):
                self.half_ways.append((source, edit))
            return None
        if not all(self._attempt(edit.source, self.cases[at]).passed for at in self.sample):
            return None
        # Once a line is found that mends one check, only an edit that mends more is of interest.
        if not all(self._attempt(edit.source, case).passed for case in self.still_failing):
            return None
        is_whole = self._passes_in_full(edit)
        if is_whole:
            self.last_step = min(self.last_step, self.bench.steps + STEPS_FOR_OTHER_LINES)
        elif is_whole is False:
            self.half_ways.insert(0, (source, edit))
        return is_whole

    def _is_half_way(self, edit: Edit, first: Attempt) -> bool:
        """Whether what the edit leaves is a known mistake, or only a factor or the like."""
        before, seen = observe(self.attempts[self.order[0]]), observe(first)
        if not isinstance(seen, Numbers) or not is_finite(seen) or seen == before:
            return False
        if self._is_known(edit, first):
            return True
        if self.was_in_proportion or not _is_simple_multiple(seen, right_of(first.case)):
            return False
        others = [self._attempt(edit.source, self.cases[at]) for at in self.sample]
        return is_in_proportion([first, *others], self.trial.suite.parameters)

    def _is_known(self, edit: Edit, first: Attempt) -> bool:
        """Whether the edited answer gives the numbers of a known mistake on the sample."""
        known = self.known
        for at in [self.order[0], *self.sample]:
            attempt = first if at == self.order[0] else self._attempt(edit.source, self.cases[at])
            seen, case = observe(attempt), attempt.case
            is_telling = isinstance(seen, Numbers) and is_finite(seen)
            known = [own for own in known if agree(seen, own[at], case.rtol, case.atol)]
            if not (is_telling and known):
                return False
        return not edit.is_removal

    def _passes_in_full(self, edit: Edit) -> bool | None:
        if self.full_trials == MAX_FULL_TRIALS:
            raise _OutOfBudget
        self.full_trials += 1
        # Counting steps doubles the time, and here serves only to stop a loop that never ends.
        self.bench.variation = Variation(edit.source, 10 * MAX_STEPS_PER_CALL * self.has_while)
        before, edited = self.bench.steps, Trial(self.trial.suite, self.bench)
        if self.trial.ran_hidden and edited.passed[self.failed]:
            edited.run_hidden()
        self.last_step += self.bench.steps - before  # full trials have a budget of their own
        if edited.stopped:
            raise _OutOfBudget
        loses = any(
            old and not new for old, new in zip(self.trial.passed, edited.passed, strict=True)
        )
        if all(edited.passed):
            return True
        is_telling = len(edited.attempts[self.failed]) > 2 * SAMPLE
        if not (edited.passed[self.failed] and is_telling and not loses):
            return None
        self.still_failing = [edited.first_failed_attempt(edited.first_failed or 0).case]
        return False

    def _attempt(self, source: str, case: Case, steps: int = MAX_STEPS_PER_CALL) -> Attempt:
        self.bench.steps += STEPS_PER_TRY
        if self.bench.steps > self.last_step:
            raise _OutOfBudget
        self.bench.variation = Variation(source, steps)
        [attempt] = attempt_each([case], self.bench)
        if isinstance(attempt.outputs[-1], Stopped):
            raise _OutOfBudget
        return attempt
