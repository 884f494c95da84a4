"""`Value`: a question that asks for a number, list or table, as its author writes it."""

import ast
import base64
import inspect
import math
import pickle
import re
import zlib
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from typing import Any, ClassVar

import numpy as np

from logitlab.authoring.checks import CheckedExercise, CheckFunction
from logitlab.authoring.claims import Returned, is_comparable
from logitlab.authoring.mistakes import with_mistakes
from logitlab.authoring.order import inferred_order, order_in_words
from logitlab.authoring.sources import standalone_source
from logitlab.kit.judging.work import KnownValue, RightValue
from logitlab.kit.kinds.base import IDENTITY_VARIABLE, SAMPLE_ID, LessonView
from logitlab.kit.kinds.value import Variable
from logitlab.kit.plain_data import values
from logitlab.kit.plain_data.values import MAX_ENTRIES, MAX_ENTRIES_OF_A_VARIABLE, as_python, plain
from logitlab.kit.source.program import Program
from logitlab.kit.source.statements import Code
from logitlab.kit.suites.suite import Call, Case, Check, Known, Suite
from logitlab.kit.variables.arranging import Arrangement
from logitlab.kit.variables.differences import (
    LARGEST_COUNT,
    NEARLY_ZERO,
    USUAL_SHARE,
    has_labels,
    is_near,
)
from logitlab.kit.variables.outlines import columns_in, count_entries, in_brief, keys_in, outline
from logitlab.kit.variables.scoring import split_into_variables
from logitlab.support.errors import UserError

ROOM_FOR_WRONG_ANSWERS = 4  # a student's value may be this many times as large as the right one

_FROM_THE_LESSON: Any = object()  # the default `answer`, since None could be a real one
_OTHER_SAMPLE_IDS = [f"student-0{n}" for n in range(4)]  # to see whether sizes differ by id


class Value(CheckedExercise):
    """An exercise in which the student sets a variable, or several `names`, to a value.

    The value is a number, list or table. `answer` is the right one, a function without arguments,
    or a function of the student's id. For several names it is a dict. Without it, the answer is
    what the solved lesson sets. docs/values.md describes the other settings.
    """

    fewest_right_answers: ClassVar[int] = 0

    def __init__(
        self,
        *,
        answer: object = _FROM_THE_LESSON,
        names: Sequence[str] = (),
        tolerance: float | None = None,
        ordered: bool | None = None,
        private: bool = False,
        points: float = 1,
        hints: Sequence[str] = (),
        seconds: float = 3,
        form_fault: Callable[[Any, str, Path], str] | None = None,
        debrief: Callable[[str], str] | None = None,
    ) -> None:
        """`form_fault` goes into the handout, so it must not give the answer away."""
        super().__init__(hints=hints, seconds=seconds)
        self.answer, self.names, self.points = answer, list(names), points
        self.reference: Callable[..., object] = answer if callable(answer) else lambda: answer
        self.tolerance, self.ordered, self.private = tolerance, ordered, private
        self.form_fault, self.debrief = form_fault, debrief

    @property
    def worth(self) -> float:
        """The sum of its checks' points or, if it has no checks, its `points`."""
        return super().worth if self.checks else self.points

    @property
    def takes_answer_from_lesson(self) -> bool:
        """Whether the author gave no `answer`, so that the solved lesson's value counts."""
        return self.answer is _FROM_THE_LESSON

    def check(self, *, points: float = 1) -> Callable[[CheckFunction], CheckFunction]:
        """Return a decorator that adds a check, in place of comparing the value as a whole."""
        return self._check_decorator(points=points)

    def value_of(self, function: Callable[..., object], student_id: str) -> object:
        """Return what the reference, a mistake or another right answer gives for that student."""
        return function(student_id) if inspect.signature(function).parameters else function()

    def right_value(self, student_id: str, from_lesson: values.Value | None) -> RightValue:
        """Return all that is needed to judge that student's answer.

        `from_lesson` is the value that the solved lesson sets, if the answer is taken from there.
        """
        expected: object = None
        if from_lesson is None:
            expected = self.value_of(self.reference, student_id)
        elif self.checks:
            expected = as_python(from_lesson)
        checks = []
        for spec in self.checks:
            takes_id = len(inspect.signature(spec.function).parameters) > 1
            inputs = {"student_id": student_id} if takes_id else {}
            cases = spec.make_cases(Returned(None, expected), inputs)
            checks.append(Check(spec.name, spec.title, spec.advice, float(spec.points), [], cases))

        @cache
        def mistakes() -> list[KnownValue]:
            known = []
            for mistake in self.mistakes:
                value = self._to_plain(self.value_of(mistake.function, student_id))
                known.append(KnownValue(mistake.id, mistake.hint, value))
            return known

        def with_known_mistakes(suite: Suite, known: Mapping[str, values.Value]) -> Suite:
            specs = [mistake for mistake in self.mistakes if mistake.id in known]
            return with_mistakes(suite, specs, lambda spec: {suite.name: as_python(known[spec.id])})

        debrief = self.debrief(student_id) if self.debrief else ""
        right = from_lesson or self._to_plain(expected)
        return RightValue(right, self.tolerance, checks, mistakes, with_known_mistakes, debrief)

    def _to_plain(self, given: Any) -> values.Value:
        """Return an author's value as plain data. For several names, it must be a dict."""
        if len(self.names) > 1 and not (isinstance(given, dict) and set(given) == set(self.names)):
            raise UserError(f"An answer for several names is a dict with the keys {self.names}.")
        return plain(given, MAX_ENTRIES_OF_A_VARIABLE, with_labels=True)

    def stored(self, asked: LessonView) -> Variable:
        """Return the question as a bank holds it. Raise `UserError` if it cannot be judged."""
        names, is_personal = self.names or [asked.name], self._is_personal(asked)
        from_lesson = self.takes_answer_from_lesson
        right = self._right_answer_for(asked, SAMPLE_ID)
        ordered = self.ordered
        if ordered is None and not self.checks:
            ordered = inferred_order(asked, right, is_set=isinstance(self.answer, set | frozenset))
        for name, part in zip(names, split_into_variables(right, names), strict=True):
            self._require_judgeable(name, part)
        if from_lesson and not self.checks:
            self._require_no_chance(asked, right, ordered)
        room = min(ROOM_FOR_WRONG_ANSWERS * count_entries(right), MAX_ENTRIES_OF_A_VARIABLE)
        checks = self._stored_checks(self._outlines(asked, right))
        return Variable(
            Suite(asked.name, [], checks, mistakes=[], seconds=float(self.seconds)),
            identity=IDENTITY_VARIABLE if is_personal else "",
            form=standalone_source(self.form_fault, "form_fault") if self.form_fault else "",
            names=tuple(self.names),
            tolerance=None if self.tolerance is None else float(self.tolerance),
            ordered=ordered,
            is_private=self.private,
            max_entries=max(MAX_ENTRIES, room),
            rules=self._comparison_rules(right, ordered),
            is_set_again=asked.is_set_again(names),
            hidden=right if from_lesson and not is_personal else None,
            lesson=tuple(asked.code) if from_lesson and is_personal else (),
        )

    def _is_personal(self, asked: LessonView) -> bool:
        """Return whether the right answer depends on the student's id."""
        if self.takes_answer_from_lesson:
            return IDENTITY_VARIABLE in Program(asked.code).needs(self.names or [asked.name]).names
        return bool(inspect.signature(self.reference).parameters)

    def _right_answer_for(self, asked: LessonView, student_id: str) -> values.Value:
        if self.takes_answer_from_lesson:
            return asked.solved(self.names or [asked.name], student_id)
        return self._to_plain(self.value_of(self.reference, student_id))

    def _outlines(self, asked: LessonView, right: values.Value) -> list[str]:
        """Return a public description of the form that each name's value must have.

        It leaves out sizes that differ by id, and dict keys that the student has to work out.
        """
        names, outlines = self.names or [asked.name], []
        for at, part in enumerate(split_into_variables(right, names)):
            keys = keys_in(part)
            prompt_has_keys = all(re.search(rf"\b{re.escape(k)}\b", asked.prompt) for k in keys)
            with_keys = bool(self.checks or self.form_fault) or prompt_has_keys
            describe = partial(outline, with_keys=with_keys)
            with_sizes, without_sizes = describe(part), describe(part, with_sizes=False)
            sizes_differ = False
            if self._is_personal(asked) and with_sizes != without_sizes:
                others = (self._right_answer_for(asked, other) for other in _OTHER_SAMPLE_IDS)
                sizes_differ = any(
                    describe(split_into_variables(o, names)[at]) != with_sizes for o in others
                )
            outlines.append(without_sizes if sizes_differ else with_sizes)
        return outlines

    def _require_judgeable(self, name: str, value: values.Value) -> None:
        """Raise `UserError` unless students' answers can be fairly compared with this value."""
        if value == values.NOT_STARTED:
            raise UserError(f"The solved lesson does not set {name}.")
        if isinstance(value, values.Raised | values.Stopped) or not is_comparable(value):
            raise UserError(
                f"{name} is {in_brief(value)}, which cannot be compared. It must be a number (if "
                f"whole, under 2**53), a date, a text under {values.MAX_TEXT} characters, or a "
                f"list, dict or table of up to {MAX_ENTRIES_OF_A_VARIABLE:,} of those. For a "
                "plot, set `manual: true`."
            )
        if self.takes_answer_from_lesson and _is_none_or_nan(value):
            raise UserError(f"The solved lesson sets {name} to {in_brief(value)}. Is that meant?")
        if not self.checks:
            for table in _tables_in(value):
                self._require_judgeable_cells(name, table)
        if self.tolerance is None and not self.checks:
            for column in columns_in(value):
                numbers = (cell for cell in column if not isinstance(cell, str))
                largest = max((abs(x) for x in numbers if not math.isnan(x)), default=0)
                if 0 < largest < NEARLY_ZERO:
                    raise UserError(
                        f"{name} holds {largest:.1g}, which may be only what rounding left of a "
                        f"zero. Give it a `tolerance`: 1e-6 if so, or else {largest / 100:.0e}."
                    )

    def _require_judgeable_cells(self, name: str, table: values.Frame) -> None:
        """Raise `UserError` if the table's cells would be compared more loosely than is stated."""
        labels = table.labels if has_labels(table) else []
        meant_exactly = [*labels, *table.cells] if self.tolerance is None else labels
        for column in meant_exactly:
            sizes = (abs(cell) for cell in column if not isinstance(cell, str))
            if any(LARGEST_COUNT <= size < math.inf for size in sizes):
                raise UserError(
                    f"{name} holds numbers of 16 digits or more, which a table does not compare "
                    "exactly. If they are ids or labels, make them text. Otherwise scale them "
                    "down, or give a `tolerance`."
                )
        texts = (cell for column in table.cells for cell in column if isinstance(cell, str))
        if self.tolerance is not None and any(map(_is_list_of_decimals, texts)):
            raise UserError(
                f"{name} holds a list of numbers in a cell. Those are compared to four digits, "
                "whatever the `tolerance`. Give each number a cell of its own."
            )

    def _require_no_chance(
        self, asked: LessonView, right: values.Value, ordered: bool | None
    ) -> None:
        """Raise `UserError` if other ties or unseeded draws give the lesson another answer."""
        names = self.names or [asked.name]
        if (other := asked.solved_with_other_luck(names)) is None:
            return
        arranged = Arrangement(other, right, self.tolerance, ordered)
        if arranged.faults or not is_near(arranged.value, right, self.tolerance):
            raise UserError(
                f"A right answer to {asked.name} could also be {in_brief(other)}: it rests on how "
                "ties are broken, or on random numbers without a seed. Say in the question how to "
                "break ties, as by sorting on a second column, or give students the seed."
            )

    def _stored_checks(self, outlines: list[str]) -> list[Check]:
        """Return the checks for the bank: one that holds the outlines, then those with points.

        The latter have no cases, which are worked out while grading.
        """
        names = [check.name for check in self.checks]
        if repeated := [name for name in names if names.count(name) > 1]:
            raise UserError(f"Two checks are named {repeated[0]}. Give each a name of its own.")
        zero = Known(plain(0))  # such a case claims nothing: it only carries the outline
        forms = [Case([Call(b"", text)], zero, "equal to", zero, [0.0], [0.0]) for text in outlines]
        if self.checks:
            scored = [
                Check(c.name, c.title, c.advice, float(c.points), [], []) for c in self.checks
            ]
        elif len(self.names) > 1:
            each = self.points / len(self.names)
            scored = [Check(n, f"has the right {n}", "", each, [], []) for n in self.names]
        else:
            scored = [Check("value", "has the right value", "", float(self.points), [], [])]
        return [Check("form", "has the form asked for", "", 0.0, forms, []), *scored]

    def _comparison_rules(self, right: values.Value, ordered: bool | None) -> str:
        """Return how answers are compared, for the handout, since the question may not say."""
        rules = []
        if not self.checks and self.tolerance:
            rules.append(f"numbers count to within {self.tolerance:g}")
        elif not self.checks and self.tolerance is None and _holds_numbers(right):
            rules.append(f"numbers count to within {USUAL_SHARE:.1%}, and whole ones exactly")
        if order := order_in_words(right, ordered, has_checks=bool(self.checks)):
            rules.append(order)
        return "; ".join(rules)

    def model_code(
        self, asked: LessonView, lesson: Sequence[Code], given: Sequence[str]
    ) -> list[Code]:
        """Return the statements that compute the model answer, with any seeds and options.

        An answer that depends on the student's id has none.
        """
        program = Program(asked.code, given)
        needs = program.needs(self.names or [asked.name])
        if IDENTITY_VARIABLE in needs.names:
            return []
        settings = [statement for statement in program.statements if statement.is_setting]
        wanted = {*needs.statements, *settings}
        wanted.update(program.needs({name for s in settings for name in s.uses}).statements)
        return [statement.code for statement in program.statements if statement in wanted]

    def source_of(self, function: Callable[..., object], question: str, student_id: str) -> str:
        """Return code that sets the answer's names to what the function gives that student."""
        given: Any = self.value_of(function, student_id)
        self._to_plain(given)  # only to refuse a dict with the wrong keys
        names = self.names or [question]
        parts = given if len(names) > 1 else {names[0]: given}
        lines = [f"{name} = {_as_expression(value)}" for name, value in parts.items()]
        if self.takes_answer_from_lesson or not inspect.signature(self.reference).parameters:
            return "\n".join(lines)
        return "\n".join([f"{IDENTITY_VARIABLE} = {student_id!r}", *lines])


class Number(Value):
    """One number, within `tolerance` of `answer`. Feedback never shows the right one."""

    def __init__(
        self,
        *,
        answer: float | Callable[..., float],
        tolerance: float,
        points: float = 1,
        hints: Sequence[str] = (),
        seconds: float = 3,
    ) -> None:
        super().__init__(
            answer=answer,
            tolerance=tolerance,
            private=True,
            points=points,
            hints=hints,
            seconds=seconds,
        )

    def value_of(self, function: Callable[..., Any], student_id: str) -> float:
        """Return what the function gives for that student, as a float."""
        given: Any = super().value_of(function, student_id)
        return float(given)

    def _comparison_rules(self, right: values.Value, ordered: bool | None) -> str:
        return ""  # the question states the tolerance


class Personal(Value):
    """A value from the student's own data. The reference, checks and mistakes take the id."""

    fewest_right_answers: ClassVar[int] = 2

    def __init__(
        self,
        *,
        reference: Callable[[str], object],
        hints: Sequence[str] = (),
        seconds: float = 3,
        form_fault: Callable[[Any, str, Path], str] | None = None,
        debrief: Callable[[str], str] | None = None,
    ) -> None:
        super().__init__(
            answer=reference,
            private=True,
            hints=hints,
            seconds=seconds,
            form_fault=form_fault,
            debrief=debrief,
        )


def _tables_in(value: values.Value) -> list[values.Frame]:
    """Return every table or Series that the value is or holds."""
    match value:
        case values.Record(fields):
            return [table for field in fields.values() for table in _tables_in(field)]
        case values.Items(items):
            return [table for item in items for table in _tables_in(item)]
    return [value] if isinstance(value, values.Frame) else []


def _is_list_of_decimals(cell: str) -> bool:
    """Return whether a cell's text spells a list of numbers, such as "[2, 0.25]", not all whole."""
    return bool(re.match(r"\[(-?\d+, |nan, )*-?\d+[.e][-+\de]+[,\]]", cell))


def _is_none_or_nan(value: values.Value) -> bool:
    if isinstance(value, values.Numbers):
        return not value.shape and math.isnan(value.values[0])
    return value == plain(None)


def _holds_numbers(value: values.Value) -> bool:
    """Return whether the value is or holds a number, an array, or a column without text."""
    match value:
        case values.Frame(is_series=True):
            return _holds_numbers(values.without_labels(value))
        case values.Frame(cells=columns):
            return any(all(not isinstance(cell, str) for cell in column) for column in columns)
        case values.Record(fields):
            return any(map(_holds_numbers, fields.values()))
        case values.Items(items):
            return any(map(_holds_numbers, items))
    return isinstance(value, values.Numbers)


def _as_expression(value: object) -> str:
    """Return code that gives the value: a literal if it has one, or else an unpickling."""
    text = repr(value.item() if isinstance(value, np.generic) else value)
    with suppress(ValueError, SyntaxError):
        if type(ast.literal_eval(text)) is type(value) or isinstance(value, np.generic):
            return text
    packed = base64.b64encode(zlib.compress(pickle.dumps(value)))
    unpacked = f"__import__('zlib').decompress(__import__('base64').b64decode({packed!r}))"
    return f"__import__('pickle').loads({unpacked})"
