"""Score the value of a student's variables against the right one, and say why it lost points."""

import hashlib
from collections.abc import Callable, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from ..causes.forms import WRONG_FORM_SHARE
from ..judging.results import CheckResult
from ..judging.suites import behaviour_of
from ..judging.work import RightValue
from ..plain_data.printing import printable
from ..plain_data.values import (
    NOT_STARTED,
    Record,
    Value,
    form,
    lacks_digest,
    without_digests,
    without_labels,
)
from ..suites.suite import Suite
from ..suites.trial import Trial, ValueRunner
from ..suites.verdict import Failure, find_failure, with_known_mistake
from .arranging import Arrangement
from .differences import differences, is_near, show_cell
from .outlines import columns_in, in_brief, outline


class Score(NamedTuple):
    """How one value of the answer fared on each check."""

    as_given: Value  # as the student's variables held it
    value: Value  # as it was arranged for comparing
    checks: list[CheckResult]  # the first is about the form, and has no points
    faults: list[str]  # what was wrong with its form, in words
    behaviour: str  # a digest that answers share if they are wrong in the same way

    @property
    def earned(self) -> float:
        """The points earned, before course.toml rescales them."""
        return round(sum(check.earned for check in self.checks), 6)

    @property
    def is_full(self) -> bool:
        """Whether it passes every check."""
        return all(check.passed for check in self.checks)


class Scorer:
    """Scores values of one exercise's variables, `names`, against one student's right value.

    If the author wrote no checks, each variable has one: that it is near its right value. `ordered`
    is as in `Arrangement`. With `is_private`, no message shows the right value.
    """

    def __init__(
        self,
        suite: Suite,
        names: Sequence[str],
        right: RightValue,
        ordered: bool | None,
        is_private: bool,
    ) -> None:
        self.suite, self.names, self.right = suite, names, right
        self.ordered, self.is_private = ordered, is_private
        self._right_lacks_digests = any(any(map(lacks_digest, c)) for c in columns_in(right.value))

    def can_be_arranged(self, value: Value) -> bool:
        """Return whether the value has the right form, or can be brought into it."""
        arranged = self._join_parts(self._arrange_parts(value))
        return form(arranged) == form(self.right.value)

    def score(self, value: Value) -> Score:
        """Arrange the value and run the checks. Right values in another form keep most points."""
        parts = self._arrange_parts(value)
        arranged = self._join_parts(parts)
        faults = [fault for part in parts for fault in part.faults]
        if self.right.checks:
            trial = self._run_checks(arranged, self._authors_suite)
            passed, behaviour = trial.passed, behaviour_of(trial)
            wrong_forms = [bool(faults)] * len(passed)
        else:
            passed = self._which_are_near(arranged, self.right.value, self.right.tolerance)
            wrong_forms = [bool(part.faults) for part in parts]
            behaviour = "" if all(passed) else _digest_of(arranged)
        form_check, *scored = self.suite.checks
        has_form = not faults and (all(passed) or outline(arranged) == outline(self.right.value))
        checks = [CheckResult(form_check.title, form_check.points, has_form)]
        for check, holds, has_wrong_form in zip(scored, passed, wrong_forms, strict=True):
            share = WRONG_FORM_SHARE if holds and has_wrong_form else 0.0
            checks.append(
                CheckResult(check.title, check.points, holds and not has_wrong_form, share)
            )
        return Score(value, arranged, checks, faults, behaviour)

    def failure(self, score: Score, may_match: Callable[[Value], bool]) -> Failure:
        """Return why it lost points. A known mistake is named only if its value `may_match`."""
        form_check, *scored = score.checks
        wrong = [at for at, check in enumerate(scored) if not (check.passed or check.share)]
        if not wrong:
            advice = f"The values are right, but not the form: {score.faults[0]}."
            return Failure(form_check.title, advice=advice, cause="form")
        mistakes = self.right.mistakes()
        values: dict[str, Value] = {}  # of the mistakes that may be named, by their ids
        for known in mistakes:
            if may_match(value := self._join_parts(self._arrange_parts(known.value))):
                values[known.id] = value
        if self.right.checks:
            trial = self._run_checks(
                score.value, self.right.with_mistakes(self._authors_suite, values)
            )
            failure = find_failure(trial, shows_expected=not self.is_private)
            assert failure
            return failure
        failure = Failure(scored[wrong[0]].title, self._example(score, wrong[0]))
        # Each of the two may be a whole tolerance away from the value that they share.
        margin = None if self.right.tolerance is None else 2 * self.right.tolerance
        alike = [m for m in values if all(self._which_are_near(score.value, values[m], margin))]
        if len(alike) != 1:
            return failure
        [known] = (known for known in mistakes if known.id == alike[0])
        return with_known_mistake(failure, known.id, known.hint)

    def _example(self, score: Score, at: int) -> tuple[str, ...]:
        """Return the lines that show how the variable at this position of `names` is wrong."""
        if self.is_private:  # its arrangement would show the right labels
            as_given = self._split_into_parts(score.as_given)[at]
            return self.names[at], f"yours     {in_brief(as_given)}"
        yours = self._split_into_parts(score.value)[at]
        right = self._split_into_parts(self.right.value)[at]
        return self.names[at], *map(printable, differences(yours, right, self.right.tolerance))

    @property
    def _authors_suite(self) -> Suite:
        return replace(self.suite, checks=self.right.checks)

    def _run_checks(self, value: Value, suite: Suite) -> Trial:
        trial = Trial(suite, ValueRunner(without_labels(value)))
        trial.run_hidden()
        return trial

    def _which_are_near(self, value: Value, other: Value, tolerance: float | None) -> list[bool]:
        """Return for each variable whether its parts of the two values are near each other."""
        pairs = zip(self._split_into_parts(value), self._split_into_parts(other), strict=True)
        return [is_near(*pair, tolerance) for pair in pairs]

    def _arrange_parts(self, value: Value) -> list[Arrangement]:
        if self._right_lacks_digests:  # so that rows are sorted and matched by the same texts
            value = without_digests(value)
        pairs = zip(
            self._split_into_parts(value), self._split_into_parts(self.right.value), strict=True
        )
        return [Arrangement(*pair, self.right.tolerance, self.ordered) for pair in pairs]

    def _split_into_parts(self, value: Value) -> list[Value]:
        return split_into_variables(value, self.names)

    def _join_parts(self, parts: list[Arrangement]) -> Value:
        return join_variables(
            {name: part.value for name, part in zip(self.names, parts, strict=True)}
        )


def _digest_of(value: Value) -> str:
    """Return a digest of the value's form and of all its entries, to four decimals."""
    entries = [[show_cell(cell, decimals=4) for cell in column] for column in columns_in(value)]
    return hashlib.sha256(ascii([form(value), entries]).encode()).hexdigest()[:12]


def join_variables(parts: dict[str, Value]) -> Value:
    """Return the variables' values as one answer: a `Record` of several, or the only one."""
    return Record(parts) if len(parts) > 1 else next(iter(parts.values()))


def split_into_variables(value: Value, names: Sequence[str]) -> list[Value]:
    """Return each named variable's part of an answer. This undoes `join_variables`."""
    if len(names) == 1 or not isinstance(value, Record):
        return [value] * len(names)
    return [value.fields.get(name, NOT_STARTED) for name in names]
