"""Find the line on which one small edit would make an answer pass, or two lines for two slips.

The budget is counted in steps of Python and not in seconds, so a busy machine finds the same lines.
"""

import ast
import difflib
import heapq
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Literal, NamedTuple

from ..calling.caller import Variation, Workbench
from ..plain_data.values import Numbers, Stopped, Value, is_finite
from ..suites.comparing import agree
from ..suites.suite import Case
from ..suites.trial import Attempt, Trial, attempt_each, observe
from .edits import Edit, edits_of
from .expected import expected_result
from .questions import EditHint
from .relations import follow_one_pattern
from .suspects import suspect_lines
from .varying import varying

STEPS_PER_TRY = 300  # what making and compiling an edit costs, beside running it
MAX_STEPS_PER_CALL = 400_000
MAX_FULL_TRIALS = 8  # edits that are run on every case
STEPS_FOR_OTHER_LINES = 200_000  # once one line is found that mends everything
STEPS_IF_ENDLESS = 4_000  # for an edit's first call, if the answer itself never returned
MAX_LINES = 3  # if edits on more lines than this would do, none is named
MAX_FIRST_EDITS = 3  # for which a second edit is looked for
SAMPLE = 4  # cases besides the first, failed ones first, that an edit must pass for a full trial

# What an edit makes the answer pass. The first failed check counts only if no other is lost.
Gain = Literal["all checks", "first failed check", "nothing"]


class Repair(NamedTuple):
    """A line of the student's, and an edit of it that makes the answer pass."""

    function: str
    number: int  # of the line, within that function
    line: str
    diff: str  # the old and new text of the lines that change, marked with - and +
    question: EditHint
    source: str  # of the function, once it is mended
    mends_all: bool  # every check passes, and not only the first that failed


class Repairs(NamedTuple):
    """What the search found."""

    lines: list[Repair]
    needs_both: bool = False  # they are for two slips. Otherwise any one of them will do


class _OutOfBudget(Exception):
    """The search must end: its steps or full trials are used up, or an edit was stopped."""


def find_repairs(
    trial: Trial, functions: Sequence[str], bench: Workbench, steps: int, named: Sequence[str]
) -> Repairs:
    """Return the lines on which a small edit mends the answer, as found within about `steps`.

    `functions` holds the source of the answer and of its own helpers. `named` holds the text of
    lines that other reasons point to, which are tried first.
    """
    output = trial.first_failed_attempt(trial.first_failed or 0).outputs[-1]
    may_loop = any("while" in source for source in functions)
    if isinstance(output, Stopped) and not (output.cause == "time" and may_loop):
        return Repairs([])
    tester = _EditTester(trial, bench, steps, may_loop)
    singles = _find_single_edits(tester, functions, named)
    if not (singles and singles[0].mends_all):
        tester.set_budget(steps // 2)
        if pair := _find_pair_of_edits(tester, must_mend_all=bool(singles)):
            return Repairs(pair, needs_both=True)
    return Repairs(singles)


def _find_single_edits(
    tester: "_EditTester", functions: Sequence[str], named: Sequence[str]
) -> list[Repair]:
    """Return the best repairs by one edit. Suspect and named lines are tried before the others."""
    found: dict[tuple[str, int], tuple[int, Repair]] = {}  # rank and repair, by source and line
    suspects = {code: suspect_lines(code) | _line_numbers(code, named) for code in functions}
    others = {code: set(range(code.count("\n") + 2)) - suspects[code] for code in functions}
    with suppress(_OutOfBudget):
        for lines in (suspects, others):
            edits = (_edits_on(source, lines[source]) for source in functions)
            for source, edit in heapq.merge(*edits, key=lambda pair: pair[1].rank):
                complete = [rank for rank, repair in found.values() if repair.mends_all]
                if complete and (edit.rank > min(complete) or len(complete) > MAX_LINES):
                    break
                _, earlier = found.get((source, edit.line), (0, None))
                if earlier and earlier.mends_all:
                    continue
                gain = tester.gain_of(source, edit)
                if gain == "all checks" or (gain == "first failed check" and not earlier):
                    found[source, edit.line] = edit.rank, _as_repair(source, edit, gain)
            if any(repair.mends_all for _, repair in found.values()):
                break
    return _best_repairs(list(found.values()))


def _best_repairs(ranked: list[tuple[int, Repair]]) -> list[Repair]:
    """Return the likeliest of the repairs that mend most, or none if they are too many to help."""
    complete = [(rank, repair) for rank, repair in ranked if repair.mends_all]
    candidates = complete or ranked
    best_rank = min((rank for rank, _ in candidates), default=None)
    best = [repair for rank, repair in candidates if rank == best_rank]
    return sorted(best) if len(best) <= MAX_LINES else []


def _find_pair_of_edits(tester: "_EditTester", must_mend_all: bool) -> list[Repair]:
    """Return two edits that pass together, of which the first looked promising by itself."""
    with suppress(_OutOfBudget):
        for source, first in tester.promising[:MAX_FIRST_EDITS]:
            for second in edits_of(source, after=first):
                gain = tester.gain_of(source, second)
                if gain == "all checks" or (gain == "first failed check" and not must_mend_all):
                    both = (_as_repair(source, edit, gain) for edit in (first, second))
                    return sorted(repair._replace(source=second.source) for repair in both)
    return []


def _line_numbers(source: str, texts: Sequence[str]) -> set[int]:
    """Return the numbers of the source's lines that hold one of these texts."""
    wanted = set(texts) - {""}
    return {number for number, line in enumerate(source.split("\n"), 1) if line.strip() in wanted}


def _edits_on(source: str, lines: set[int]) -> Iterator[tuple[str, Edit]]:
    return ((source, edit) for edit in edits_of(source, lines))


def _as_repair(source: str, edit: Edit, gain: Gain) -> Repair:
    function = ast.parse(source).body[0]
    before, after = ast.unparse(function).split("\n"), edit.source.split("\n")
    # A changed line is a sign and then an indent, which the diff's headings are not.
    changed = (line for line in difflib.unified_diff(before, after, n=0) if line[1:2] == " ")
    return Repair(
        function=getattr(function, "name", ""),
        number=edit.line,
        line=source.split("\n")[edit.line - 1].strip(),
        diff="\n".join(changed),
        question=edit.question,
        source=edit.source,
        mends_all=gain == "all checks",
    )


def _is_whole_multiple(yours: Numbers, right: Value | None) -> bool:
    """Return whether one's last entry is a whole multiple of the other's, as a sum is of a mean."""
    if not isinstance(right, Numbers) or right.shape != yours.shape or not right.values:
        return False
    low, high = sorted([abs(yours.values[-1]), abs(right.values[-1])])
    return low > 0 and high / low < 1e4 and abs(high / low - round(high / low)) < 1e-9


class _EditTester:
    """Runs edited versions of an answer within a budget of steps.

    Most edits are useless, so each is tried on one failed case, then on a sample, and only then on
    all cases. Cases are named by their position in the first failed check.
    """

    def __init__(self, trial: Trial, bench: Workbench, steps: int, may_loop: bool) -> None:
        self.trial, self.bench, self.may_loop = trial, bench, may_loop
        self.failed_check = trial.first_failed or 0
        self.attempts = trial.attempts[self.failed_check]
        self.cases = [attempt.case for attempt in self.attempts]
        # Failed cases come first. The sample also takes the last two, which may have passed.
        self.first, *rest = sorted(range(len(self.cases)), key=lambda at: self.attempts[at].passed)
        self.sample = rest[:SAMPLE] + rest[SAMPLE:][-2:]
        # A case that the last partial repair failed. Only an edit that mends more is of interest.
        self.still_failing: Case | None = None
        # Edits that leave less wrong than before, so a second edit may finish the job.
        self.promising: list[tuple[str, Edit]] = []
        self.first_call_steps = STEPS_IF_ENDLESS if self.failed_check in trial.stopped else None
        self.known_mistakes = self._results_of_known_mistakes()
        sampled = [self.attempts[at] for at in [self.first, *self.sample]]
        self.followed_a_pattern = follow_one_pattern(sampled, trial.suite.parameters)
        self.set_budget(steps)

    def set_budget(self, steps: int) -> None:
        """Allow this many steps from here on, and a fresh count of full trials."""
        self.last_step, self.full_trials = self.bench.steps + steps, 0

    def gain_of(self, source: str, edit: Edit) -> Gain:
        """Return what this edit of the function `source` mends, and note it if it is promising."""
        if self.first_call_steps is None:
            self.first_call_steps = self._measure_first_call_steps()
        attempt = self._attempt(edit.source, self.cases[self.first], self.first_call_steps)
        if not attempt.passed:
            if len(self.promising) < MAX_FIRST_EDITS and self._leaves_one_fault(edit, attempt):
                self.promising.append((source, edit))
            return "nothing"
        if not all(self._attempt(edit.source, self.cases[at]).passed for at in self.sample):
            return "nothing"
        if self.still_failing and not self._attempt(edit.source, self.still_failing).passed:
            return "nothing"
        gain = self._gain_in_full_trial(edit)
        if gain == "all checks":
            self.last_step = min(self.last_step, self.bench.steps + STEPS_FOR_OTHER_LINES)
        elif gain == "first failed check":
            self.promising.insert(0, (source, edit))
        return gain

    def _results_of_known_mistakes(self) -> list[list[Value]]:
        """Return what each known mistake that first fails the same check gives on its cases."""
        results = []
        for mistake in self.trial.suite.mistakes:
            trace = mistake.hidden if self.trial.ran_hidden else mistake.public
            if trace and (trace.check, len(trace.observed)) == (self.failed_check, len(self.cases)):
                results.append(trace.observed)
        return results

    def _measure_first_call_steps(self) -> int:
        """Return the steps that an edit may take on the first case: a few times the answer's."""
        least, before = MAX_STEPS_PER_CALL // 20, self.bench.steps
        self._attempt("", self.cases[self.first])
        taken = self.bench.steps - before
        if taken >= MAX_STEPS_PER_CALL:
            return least
        return min(least + 5 * taken, MAX_STEPS_PER_CALL)

    def _leaves_one_fault(self, edit: Edit, first: Attempt) -> bool:
        """Return whether the edit leaves just a known mistake, or just a factor or the like.

        `first` is the edited answer's failed attempt at the first case.
        """
        before, after = observe(self.attempts[self.first]), observe(first)
        if not isinstance(after, Numbers) or not is_finite(after) or after == before:
            return False
        if self._leaves_a_known_mistake(edit, first):
            return True
        if self.followed_a_pattern or not _is_whole_multiple(after, expected_result(first.case)):
            return False
        others = [self._attempt(edit.source, self.cases[at]) for at in self.sample]
        return follow_one_pattern([first, *others], self.trial.suite.parameters)

    def _leaves_a_known_mistake(self, edit: Edit, first: Attempt) -> bool:
        """Return whether the edited answer gives the numbers of a known mistake on the sample."""
        matching = self.known_mistakes
        for at in [self.first, *self.sample]:
            attempt = first if at == self.first else self._attempt(edit.source, self.cases[at])
            seen, case = observe(attempt), attempt.case
            matching = [known for known in matching if agree(seen, known[at], case.rtol, case.atol)]
            if not (matching and isinstance(seen, Numbers) and is_finite(seen)):
                return False
        return edit.question is not EditHint.REMOVED_STEP

    def _gain_in_full_trial(self, edit: Edit) -> Gain:
        if self.full_trials == MAX_FULL_TRIALS:
            raise _OutOfBudget
        self.full_trials += 1
        # Counting steps doubles the time, and here serves only to stop a loop that never ends.
        max_steps = 10 * MAX_STEPS_PER_CALL if self.may_loop else 0
        before = self.bench.steps
        with varying(self.bench, Variation(edit.source, max_steps)):
            edited = Trial(self.trial.suite, self.bench)
            if self.trial.ran_hidden and edited.passed[self.failed_check]:
                edited.run_hidden()
        self.last_step += self.bench.steps - before  # full trials have a budget of their own
        if edited.stopped:
            raise _OutOfBudget
        if all(edited.passed):
            return "all checks"
        old_and_new = zip(self.trial.passed, edited.passed, strict=True)
        loses_a_check = any(old and not new for old, new in old_and_new)
        may_be_chance = len(edited.attempts[self.failed_check]) <= 2 * SAMPLE
        if not edited.passed[self.failed_check] or loses_a_check or may_be_chance:
            return "nothing"
        self.still_failing = edited.first_failed_attempt(edited.first_failed or 0).case
        return "first failed check"

    def _attempt(self, source: str, case: Case, steps: int = MAX_STEPS_PER_CALL) -> Attempt:
        """Try one case with `source` in its namesake's place, and charge it to the budget."""
        self.bench.steps += STEPS_PER_TRY
        if self.bench.steps > self.last_step:
            raise _OutOfBudget
        with varying(self.bench, Variation(source, steps)):
            [attempt] = attempt_each([case], self.bench)
        if isinstance(attempt.outputs[-1], Stopped):
            raise _OutOfBudget
        return attempt
