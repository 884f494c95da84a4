"""Score one reading of a computed answer against the right one, and say why it lost."""

import hashlib
from collections.abc import Callable, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from ..causes.forms import SHARE
from ..judging.results import CheckResult
from ..judging.suites import behaviour_of
from ..judging.work import RightValue
from ..plain_data.printing import printable, show
from ..plain_data.values import NOT_STARTED, Record, Value, form, without_labels
from ..suites.suite import Suite
from ..suites.trial import Trial, ValueRunner
from ..suites.verdict import Failure, conclude, named_mistake
from .arranging import Arrangement
from .differences import differences, is_near
from .outlines import in_brief, outline


class Score(NamedTuple):
    """The checks of one reading. The first is about its form, and has no points."""

    as_given: Value
    value: Value  # as it was arranged for comparing
    checks: list[CheckResult]
    faults: list[str]  # of its form
    behaviour: str

    @property
    def earned(self) -> float:
        """In the course's own points."""
        return round(sum(check.earned for check in self.checks), 6)

    @property
    def is_full(self) -> bool:
        """Whether it passes every check."""
        return all(check.passed for check in self.checks)


class Scorer:
    """Without checks of the author's own, each name has one: that it is near its right value."""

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

    def can_be_arranged(self, value: Value) -> bool:
        """Whether it has the right form, or can be brought into it."""
        arranged = self._whole(self._arrangements(value))
        return form(arranged) == form(self.right.value)

    def score(self, value: Value) -> Score:
        """Right values in another form keep most of the points."""
        parts = self._arrangements(value)
        arranged, faults = self._whole(parts), [fault for part in parts for fault in part.faults]
        if self.right.checks:
            trial = self._trial(arranged, self._own_suite)
            passed, behaviour = trial.passed, behaviour_of(trial)
            is_misformed = [bool(faults)] * len(passed)
        else:
            passed = self._are_near(arranged, self.right.value, self.right.tolerance)
            is_misformed = [bool(part.faults) for part in parts]
            seen = f"{show(without_labels(arranged), 4)} {in_brief(arranged)}"
            behaviour = "" if all(passed) else hashlib.sha256(seen.encode()).hexdigest()[:12]
        of_form, *scored = self.suite.checks
        has_form = not faults and (all(passed) or outline(arranged) == outline(self.right.value))
        checks = [CheckResult(of_form.title, of_form.points, has_form)]
        for check, holds, is_amiss in zip(scored, passed, is_misformed, strict=True):
            share = SHARE if holds and is_amiss else 0.0
            checks.append(CheckResult(check.title, check.points, holds and not is_amiss, share))
        return Score(value, arranged, checks, faults, behaviour)

    def failure(self, score: Score, may_match: Callable[[Value], bool]) -> Failure:
        """Why it lost points. Only a known mistake whose value `may_match` can be named."""
        of_form, *scored = score.checks
        wrong = [at for at, check in enumerate(scored) if not (check.passed or check.share)]
        if not wrong:
            advice = f"The values are right, but not the form: {score.faults[0]}."
            return Failure(of_form.title, advice=advice, cause="form")
        mistakes = self.right.mistakes()
        values = {known.id: self._whole(self._arrangements(known.value)) for known in mistakes}
        values = {mistake: value for mistake, value in values.items() if may_match(value)}
        if self.right.checks:
            trial = self._trial(score.value, self.right.with_mistakes(self._own_suite, values))
            failure = conclude(trial, shows_expected=not self.is_private).failure
            assert failure
            return failure
        failure = Failure(scored[wrong[0]].title, self._example(score, wrong[0]))
        # Each of the two may be a whole tolerance away from the value that they share.
        margin = self.right.tolerance and 2 * self.right.tolerance
        alike = [m for m in values if all(self._are_near(score.value, values[m], margin))]
        if len(alike) != 1:
            return failure
        [known] = (known for known in mistakes if known.id == alike[0])
        return named_mistake(failure, known.id, known.hint)

    def _example(self, score: Score, at: int) -> tuple[str, ...]:
        if self.is_private:  # its arrangement would show the right labels
            return self.names[at], f"yours     {in_brief(self._parts(score.as_given)[at])}"
        yours, right = self._parts(score.value)[at], self._parts(self.right.value)[at]
        return self.names[at], *map(printable, differences(yours, right, self.right.tolerance))

    @property
    def _own_suite(self) -> Suite:
        return replace(self.suite, checks=self.right.checks)

    def _trial(self, value: Value, suite: Suite) -> Trial:
        trial = Trial(suite, ValueRunner(without_labels(value)))
        trial.run_hidden()
        return trial

    def _are_near(self, value: Value, other: Value, tolerance: float | None) -> list[bool]:
        pairs = zip(self._parts(value), self._parts(other), strict=True)
        return [is_near(*pair, tolerance) for pair in pairs]

    def _arrangements(self, value: Value) -> list[Arrangement]:
        pairs = zip(self._parts(value), self._parts(self.right.value), strict=True)
        return [Arrangement(*pair, self.right.tolerance, self.ordered) for pair in pairs]

    def _parts(self, value: Value) -> list[Value]:
        return parts_of(value, self.names)

    def _whole(self, parts: list[Arrangement]) -> Value:
        return whole_of({name: part.value for name, part in zip(self.names, parts, strict=True)})


def whole_of(parts: dict[str, Value]) -> Value:
    """The answer that these variables hold together."""
    return Record(parts) if len(parts) > 1 else next(iter(parts.values()))


def parts_of(value: Value, names: Sequence[str]) -> list[Value]:
    """What each of the variables holds of an answer."""
    if len(names) == 1 or not isinstance(value, Record):
        return [value] * len(names)
    return [value.fields.get(name, NOT_STARTED) for name in names]
