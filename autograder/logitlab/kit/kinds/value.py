"""A computed answer: a number, list or table in a variable. See also authoring/values.py."""

import warnings
from collections.abc import Sequence
from functools import cache
from typing import Any, ClassVar, Self

from msgspec import msgpack
from msgspec.structs import replace

from ..calling.caller import define
from ..judging.results import ExerciseResult
from ..judging.variables import Reading, VariableJudge
from ..judging.work import Key, Prerequisites, SecondLooks, Work
from ..kernel.saved_verdicts import SavedVerdict
from ..plain_data.printing import printable
from ..plain_data.values import (
    MAX_ENTRIES,
    NOT_STARTED,
    Raised,
    Record,
    Stopped,
    Value,
    natural,
    without_labels,
)
from ..running.wire import read_value
from ..source.statements import Code, Statement
from ..suites.comparing import agree
from ..suites.headlines import OWN_DATA
from ..suites.suite import Suite
from ..suites.verdict import Failure, describe_stop
from ..variables.arranging import Arrangement
from ..variables.differences import is_near
from ..variables.outlines import in_brief, outline, outlines, sketch
from ..variables.scoring import Score, Scorer, parts_of
from .base import Automatic

MAX_SAVED_BYTES = 30_000  # of a value in a check cell's verdict. Of a larger one, a sketch is saved

_SKETCH = "\0sketch"  # the one key of a saved value that is only a sketch
_AS_ASKED = "meets the question's demands"
_NO_PROOF = "It passes what can be checked here. Its points are decided after you hand in."
_TYPED_IN = (
    "It is typed in, so it does not follow `{}`. If you have changed your id since you worked it "
    "out, work it out again."
)


class Variable(Automatic, tag="PersonalSuite", frozen=True, omit_defaults=True):
    """Only its outline is public. Its cases are worked out while grading."""

    suite: Suite  # its first check holds each name's outline, and the others have the points
    identity: str  # the variable that holds the student's id; "" if all share one answer
    form: str = ""  # the source of `form_fault(answer, student_id, folder)`
    names: tuple[str, ...] = ()  # if they are not just the question's
    tolerance: float | None = None
    ordered: bool | None = None
    is_private: bool = True  # feedback shows nothing of the right answer
    max_entries: int = MAX_ENTRIES
    rules: str = ""  # how it is compared, for the handout
    is_set_again: bool = False  # by the lesson further down, so it counts as at its check cell
    # Where the lesson gives the answer: that answer or, if it differs by id, the solved cells.
    hidden: Value | None = None
    lesson: tuple[Code, ...] = ()
    is_read_only: ClassVar[bool] = True

    def public(self) -> Self:
        return replace(self, suite=self.suite.public(), hidden=None, lesson=())

    def slower(self, time_factor: float) -> Self:
        return replace(self, suite=self.suite.slower(time_factor))

    def judge(self, question: str, work: Work) -> "ValueJudge":
        return ValueJudge(self, question, work)

    def answer_names(self, question: str) -> Sequence[str]:
        return self.names or [question]

    def terms(self) -> str:
        return self.rules

    @property
    def identity_variable(self) -> str:
        return self.identity

    @property
    def statement_seconds(self) -> float:
        return self.suite.seconds

    def headline(self, failure: Failure, student_id: str) -> str:
        needs_id = self.identity and not student_id
        return "needs your id" if needs_id else super().headline(failure, student_id)


class ValueJudge(VariableJudge):
    """Checks the outline in public, and with a key compares the one reading that counts."""

    def __init__(self, kind: Variable, question: str, work: Work) -> None:
        super().__init__(question, kind.answer_names(question), work)
        self.kind, self.identity_variable = kind, kind.identity
        self.max_entries = kind.max_entries
        self._form_failures: list[tuple[Reading, Failure | None]] = []
        self._scorers: dict[str, Scorer] = {}

    def look_at_end(self) -> None:
        is_over = self.kind.is_set_again and self.is_started
        if not (is_over and self.work.has_moved_on(self.question)):
            super().look_at_end()

    def form_failure(self, reading: Reading) -> Failure | None:
        for known, failure in self._form_failures:  # an author's check may fit a model
            if known == reading:
                return failure
        self._form_failures.append((reading, failure := self._check_form(*reading)))
        return failure

    def _check_form(self, value: Value, student_id: str) -> Failure | None:
        if self.identity_variable and not student_id:
            advice = f"Set {self.identity_variable} to your own id, in quotes. It picks your data."
            return Failure(OWN_DATA, advice=advice)
        check = self.kind.suite.checks[0]
        parts = parts_of(value, self.names)
        for name, part, case in zip(self.names, parts, check.public, strict=True):
            wanted = case.calls[0].form
            if wanted not in outlines(part):
                return Failure(check.title, (name, *map(printable, self._misfit(part, wanted))))
        if not self.kind.form:
            return None
        answer = natural(without_labels(value))
        with warnings.catch_warnings(action="ignore"):
            fault = _form_fault(self.kind.form)(answer, student_id, self.work.folder)
        return Failure(_AS_ASKED, advice=printable(fault)) if fault else None

    def _misfit(self, value: Value, wanted: str) -> list[str]:
        if isinstance(value, Stopped):
            return [describe_stop(value, self.kind.suite.seconds)]
        if isinstance(value, Raised):
            return [f"raised  {value.error}"]
        yours, shown = outline(value).strip(), in_brief(value)
        if value == NOT_STARTED:
            yours = "not set"
        elif shown != yours and "DataFrame" not in yours and not isinstance(value, Record):
            yours += f": {shown}"
        return [f"yours     {yours}", f"expected  {wanted}"]

    def headline(self, failure: Failure) -> str:
        return self.kind.headline(failure, self.reading.identity)

    def in_words(self, reading: Reading) -> str:
        value, student_id = reading
        words = "another large value" if _is_sketch(value) else in_brief(value)
        return f"{words}, with the id {student_id!r}" if student_id else words

    def acknowledge(self, reading: Reading) -> str:
        return f"has the form asked for: {self.in_words(reading)}"

    def limit_of_a_tick(self) -> str:
        """An author's own public check may test more than the form."""
        return _NO_PROOF if self.kind.form else super().limit_of_a_tick()

    def cautions(self) -> list[str]:
        if self.identity_variable and self.identity_variable not in self.work.uses(self.names):
            return [_TYPED_IN.format(self.identity_variable)]
        return []

    def are_alike(self, first: Reading, second: Reading) -> bool:
        if first.identity != second.identity:
            return False
        if _is_sketch(first.value):
            return agree(first.value, Record({_SKETCH: sketch(second.value)}), [1e-9], [1e-6])
        tolerance = self.kind.tolerance
        arranged = Arrangement(second.value, first.value, tolerance, self.kind.ordered)
        return not arranged.faults and is_near(arranged.value, first.value, tolerance)

    def verdict(self, verdict: SavedVerdict) -> SavedVerdict:
        value = self.reading.value
        if len(packed := msgpack.encode(value)) > MAX_SAVED_BYTES:
            packed = msgpack.encode(Record({_SKETCH: sketch(value)}))
        return replace(super().verdict(verdict), value=packed)

    def reading_in(self, tick: SavedVerdict) -> Reading | None:
        if (value := read_value(tick.value)) is None:
            return None
        student_id = printable(tick.identity) if self.identity_variable else ""
        reading = Reading(value, student_id)
        return reading if _is_sketch(value) or not self.form_failure(reading) else None

    def would_earn(self, reading: Reading, key: Key) -> float | None:
        if _is_sketch(reading.value):
            return None
        return self._scorer(reading.identity, key).score(reading.value).earned

    def may_need_skipped_cells(
        self, skipped: Sequence[Statement], verdicts: Sequence[SavedVerdict]
    ) -> bool:
        """Not if it is typed in, or if the student's own kernel gave the same."""
        tick = self.standing_tick(verdicts)
        if (seen := tick and self.reading_in(tick)) and self.are_alike(seen, self.reading):
            return False
        return any(statement.uses for statement in self.work.program.needs(self.names).statements)

    def _scorer(self, student_id: str, key: Key) -> Scorer:
        if student_id not in self._scorers:
            right, kind = key.right_value(self.question, student_id), self.kind
            self._scorers[student_id] = Scorer(
                kind.suite, self.names, right, kind.ordered, kind.is_private
            )
        return self._scorers[student_id]

    def result(self, key: Key, again: SecondLooks, earlier: Prerequisites) -> ExerciseResult | None:
        student_id = self.reading.identity
        if self.identity_variable and not student_id:
            return None
        scorer, replaced = self._scorer(student_id, key), list[str]()
        value = self._value_to_score(scorer)
        score = scorer.score(value)
        if not score.is_full and earlier.wrong:
            other = again.judge_with_models(self.question, earlier.wrong)
            if isinstance(other, ValueJudge):
                better = scorer.score(other._value_to_score(scorer))
                if better.earned > score.earned:
                    score, replaced = better, earlier.wrong
        if not (self.is_started or replaced):
            return None
        failure = None if score.is_full else self._failure(scorer, score, is_guarded=bool(replaced))
        return ExerciseResult(
            self.question,
            "failed" if failure else "passed",
            key.points(self.question),
            score.checks,
            failure,
            self.public_failure,
            followed_through=replaced,
            behaviour="" if replaced else score.behaviour,
            hit_time_limit=isinstance(value, Stopped) and value.cause == "time",
            debrief=scorer.right.debrief,
        )

    def _value_to_score(self, scorer: Scorer) -> Value:
        """If no reading has the right form, the last that can be brought into it counts."""
        if not self.form_failure(self.reading):
            return self.reading.value
        values = [reading.value for reading in self.started_readings()]
        return next(filter(scorer.can_be_arranged, reversed(values)), values[-1])

    def _failure(self, scorer: Scorer, score: Score, *, is_guarded: bool) -> Failure:
        """`is_guarded` says that the run held a model answer, which the value could spell out."""
        student_id = self.reading.identity
        amiss = self.form_failure(Reading(score.as_given, student_id))
        if score.faults and not self.form_failure(Reading(score.value, student_id)):
            amiss = None  # its form costs only a share, and is not why it lost the rest
        # A part can match a mistake by chance, so the whole must also be amiss in the same way.
        failure = scorer.failure(
            score, lambda known: not amiss or amiss == self.form_failure(Reading(known, student_id))
        )
        if is_guarded:
            return replace(failure, example=())
        if failure.mistake or failure.cause or not amiss:
            return failure
        return amiss if amiss.advice or self.kind.is_private else failure


def _is_sketch(value: Value) -> bool:
    return isinstance(value, Record) and list(value.fields) == [_SKETCH]


@cache
def _form_fault(source: str) -> Any:
    return define("form_fault", [source])
