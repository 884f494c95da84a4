"""A question whose answer is a number, list or table in a variable.

Its `Exercise` is in `logitlab.authoring.values`. The public check sees only the answer's outline:
its type and shape. A value that is too large for a check cell to save is saved as a sketch, which
is a few sums that nearly always tell it from another value. A sketch never earns a point.
"""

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
    as_python,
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
from ..variables.scoring import Score, Scorer, split_into_variables
from .base import Automatic

MAX_SAVED_BYTES = 30_000  # of a value in a check cell's verdict. A larger one is saved as a sketch

_SKETCH = "\0sketch"  # the one key of a saved value that is only a sketch
_AS_ASKED = "meets the question's demands"
_NO_PROOF = "It passes what can be checked here. Its points are decided after you hand in."
_TYPED_IN = (
    "It is typed in, so it does not follow `{}`. If you have changed your id since you worked it "
    "out, work it out again."
)


class Variable(Automatic, tag="PersonalSuite", frozen=True, omit_defaults=True):
    """A value question as a bank stores it. The right answer is worked out while grading."""

    suite: Suite  # its first check holds each name's outline, and the others have the points
    identity: str  # the variable that holds the student's id; "" if all share one answer
    form: str = ""  # the source of an author's public check, `form_fault(answer, id, folder)`
    names: tuple[str, ...] = ()  # the answer's variables, if not just the question's name
    tolerance: float | None = None
    ordered: bool | None = None  # whether the order of the entries matters, if the author says
    is_private: bool = True  # feedback shows nothing of the right answer
    max_entries: int = MAX_ENTRIES
    rules: str = ""  # how it is compared, for the handout
    is_set_again: bool = False  # the lesson changes it later, so its check cell's value counts
    # These two are for a right answer that is whatever the solved lesson gives.
    hidden: Value | None = None  # that answer, if it is the same for all
    lesson: tuple[Code, ...] = ()  # the solved cells, if it differs by id
    is_read_only: ClassVar[bool] = True

    def public(self) -> Self:
        """Return a copy without the right answer and the solved cells."""
        return replace(self, suite=self.suite.public(), hidden=None, lesson=())

    def slower(self, time_factor: float) -> Self:
        """Return a copy whose time limit is multiplied by `time_factor`."""
        return replace(self, suite=self.suite.slower(time_factor))

    def judge(self, question: str, work: Work) -> "ValueJudge":
        """Return a new judge for one student's value."""
        return ValueJudge(self, question, work)

    def answer_names(self, question: str) -> Sequence[str]:
        """Return the variables that the author named, or else the question's own name."""
        return self.names or [question]

    def terms(self) -> str:
        """Return the rules by which the value is compared, in words."""
        return self.rules

    @property
    def identity_variable(self) -> str:
        """The variable that holds the student's id, or "" if all have the same right answer."""
        return self.identity

    @property
    def statement_seconds(self) -> float:
        """The question's time limit, which applies to each statement of the notebook."""
        return self.suite.seconds

    def headline(self, failure: Failure, student_id: str) -> str:
        """Return the failure's headline, or "needs your id" if the id is missing."""
        needs_id = self.identity and not student_id
        return "needs your id" if needs_id else super().headline(failure, student_id)


class ValueJudge(VariableJudge):
    """Judges a value: in public by its outline, and with a key against the right value."""

    def __init__(self, kind: Variable, question: str, work: Work) -> None:
        super().__init__(question, kind.answer_names(question), work)
        self.kind, self.identity_variable = kind, kind.identity
        self.max_entries = kind.max_entries
        self._form_failures: list[tuple[Reading, Failure | None]] = []  # the outcomes so far
        self._scorers: dict[str, Scorer] = {}  # by student id

    def look_at_end(self) -> None:
        """Read the variables, unless the lesson may have overwritten an answer that was read."""
        may_be_overwritten = (
            self.kind.is_set_again
            and self.is_started
            and self.work.has_run_past_check(self.question)
        )
        if not may_be_overwritten:
            super().look_at_end()

    def form_failure(self, reading: Reading) -> Failure | None:
        """Run the public check, only once for each reading, since an author's may be slow."""
        for known, failure in self._form_failures:
            if known == reading:
                return failure
        failure = self._check_form(reading.value, reading.identity)
        self._form_failures.append((reading, failure))
        return failure

    def _check_form(self, value: Value, student_id: str) -> Failure | None:
        """Check the id, each variable's outline, and then any public check of the author's."""
        if self.identity_variable and not student_id:
            advice = f"Set {self.identity_variable} to your own id, in quotes. It picks your data."
            return Failure(OWN_DATA, advice=advice)
        check = self.kind.suite.checks[0]
        parts = split_into_variables(value, self.names)
        for name, part, case in zip(self.names, parts, check.public, strict=True):
            wanted = case.calls[0].form
            if wanted not in outlines(part):
                return Failure(
                    check.title, (name, *map(printable, self._describe_wrong_form(part, wanted)))
                )
        if not self.kind.form:
            return None
        answer = as_python(without_labels(value))
        with warnings.catch_warnings(action="ignore"):
            fault = _authors_check(self.kind.form)(answer, student_id, self.work.folder)
        return Failure(_AS_ASKED, advice=printable(fault)) if fault else None

    def _describe_wrong_form(self, value: Value, wanted: str) -> list[str]:
        """Return the lines that show how a value differs from the outline that is `wanted`."""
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
        """Return the failure's headline, or "needs your id" if the id is missing."""
        return self.kind.headline(failure, self.reading.identity)

    def in_words(self, reading: Reading) -> str:
        """Return the value in brief, or each of several by its name, with any id."""
        value, student_id = reading
        if _is_sketch(value):
            words = "another large value"
        elif len(self.names) > 1:
            parts = zip(self.names, split_into_variables(value, self.names), strict=True)
            *others, last = (f"{name} ({in_brief(part)})" for name, part in parts)
            words = printable(f"{', '.join(others)} and {last}")
        else:
            words = in_brief(value)
        return f"{words}, with the id {student_id!r}" if student_id else words

    def acknowledge(self, reading: Reading) -> str:
        """Return a headline that confirms the form, and shows the value in brief."""
        return f"has the form asked for: {self.in_words(reading)}"

    def note_on_passing(self) -> str:
        """Return what a pass leaves open. An author's public check may test more than the form."""
        return _NO_PROOF if self.kind.form else super().note_on_passing()

    def cautions(self) -> list[str]:
        """Return a warning if the answer should follow from the id, but does not use it."""
        if self.identity_variable and self.identity_variable not in self.work.uses(self.names):
            return [_TYPED_IN.format(self.identity_variable)]
        return []

    def are_alike(self, first: Reading, second: Reading) -> bool:
        """Return whether two readings have one id and near values. `first` may be a sketch."""
        if first.identity != second.identity:
            return False
        if _is_sketch(first.value):
            return agree(first.value, Record({_SKETCH: sketch(second.value)}), [1e-9], [1e-6])
        tolerance = self.kind.tolerance
        arranged = Arrangement(second.value, first.value, tolerance, self.kind.ordered)
        return not arranged.faults and is_near(arranged.value, first.value, tolerance)

    def with_answer_saved(self, verdict: SavedVerdict) -> SavedVerdict:
        """Return the check cell's verdict with the value added, or a sketch of a large one."""
        value = self.reading.value
        if len(packed := msgpack.encode(value)) > MAX_SAVED_BYTES:
            packed = msgpack.encode(Record({_SKETCH: sketch(value)}))
        return replace(super().with_answer_saved(verdict), value=packed)

    def saved_reading(self, saved_pass: SavedVerdict) -> Reading | None:
        """Return the reading that a check cell saved, or None if it is unreadable or malformed."""
        if (value := read_value(saved_pass.value)) is None:
            return None
        student_id = printable(saved_pass.identity) if self.identity_variable else ""
        reading = Reading(value, student_id)
        return reading if _is_sketch(value) or not self.form_failure(reading) else None

    def would_earn(self, reading: Reading, key: Key) -> float | None:
        """Return the points for a reading, or None if it is only a sketch."""
        if _is_sketch(reading.value):
            return None
        return self._scorer(reading.identity, key).score(reading.value).earned

    def may_need_skipped_cells(
        self, skipped: Sequence[Statement], verdicts: Sequence[SavedVerdict]
    ) -> bool:
        """Return True unless the value is typed in, or the student's kernel gave the same one."""
        saved_pass = self.current_pass(verdicts)
        seen = self.saved_reading(saved_pass) if saved_pass else None
        if seen and self.are_alike(seen, self.reading):
            return False
        return any(statement.uses for statement in self.work.program.needs(self.names).statements)

    def _scorer(self, student_id: str, key: Key) -> Scorer:
        """Return the scorer that holds this student's right value, which is worked out once."""
        if student_id not in self._scorers:
            right, kind = key.right_value(self.question, student_id), self.kind
            self._scorers[student_id] = Scorer(
                kind.suite, self.names, right, kind.ordered, kind.is_private
            )
        return self._scorers[student_id]

    def result(self, key: Key, again: SecondLooks, earlier: Prerequisites) -> ExerciseResult | None:
        """Score the value, and return None if it is not started or lacks the id that it needs.

        If it loses points and uses wrong earlier answers, it is computed again with model answers
        in their place, and the better score counts.
        """
        student_id = self.reading.identity
        if self.identity_variable and not student_id:
            return None
        scorer = self._scorer(student_id, key)
        replaced: list[str] = []  # the earlier answers that model answers stood in for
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
        failure = (
            None if score.is_full else self._failure(scorer, score, has_model_answer=bool(replaced))
        )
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
        """Return the value of the reading that counts, if that has the right form.

        Otherwise return the last value that can be brought into that form, or else the very last.
        """
        if not self.form_failure(self.reading):
            return self.reading.value
        values = [reading.value for reading in self.started_readings()]
        return next(filter(scorer.can_be_arranged, reversed(values)), values[-1])

    def _failure(self, scorer: Scorer, score: Score, *, has_model_answer: bool) -> Failure:
        """Return the failure to show for lost points: that of the values, or that of the form.

        `has_model_answer` says that the run held a model answer. No example is then shown, since
        the value could spell that answer out.
        """
        student_id = self.reading.identity
        wrong_form = self.form_failure(Reading(score.as_given, student_id))
        if score.faults and not self.form_failure(Reading(score.value, student_id)):
            wrong_form = None  # it could be rearranged, so the form is not why it lost the rest

        def may_match(known_mistake: Value) -> bool:
            # Part of a malformed value can match a mistake by chance. So that mistake must also
            # be malformed in the same way.
            if not wrong_form:
                return True
            return wrong_form == self.form_failure(Reading(known_mistake, student_id))

        failure = scorer.failure(score, may_match)
        if has_model_answer:
            return replace(failure, example=())
        if failure.mistake or failure.cause or not wrong_form:
            return failure
        return wrong_form if wrong_form.advice or self.kind.is_private else failure


def _is_sketch(value: Value) -> bool:
    return isinstance(value, Record) and list(value.fields) == [_SKETCH]


@cache
def _authors_check(source: str) -> Any:
    """Return the author's public check as a function, given its source."""
    return define("form_fault", [source])
