"""One question of a lesson, as an exercise sees it while its bank is built."""

from collections.abc import Sequence
from dataclasses import dataclass

from msgspec.msgpack import encode

from logitlab.authoring.functions import Function
from logitlab.build.cases import draw_suite, with_current_wording
from logitlab.build.chance import may_rest_on_chance, with_other_luck
from logitlab.build.lesson import Lesson
from logitlab.grading.solved import SolvedLesson
from logitlab.kit.kinds.base import SAMPLE_ID
from logitlab.kit.plain_data.values import Value
from logitlab.kit.source.program import Program
from logitlab.kit.source.statements import Code
from logitlab.kit.suites.suite import Suite
from logitlab.support.errors import UserError


@dataclass(frozen=True)
class LessonQuestion:
    """What an exercise may ask about its question in the lesson. It implements `LessonView`."""

    name: str
    lesson: Lesson
    solved_lesson: SolvedLesson
    second_run: SolvedLesson  # for `solved_with_other_luck`
    seed: int
    earlier_cases: Suite | None = None  # from an earlier bank, if the checks are the same
    earlier_seed: int = 0

    @property
    def prompt(self) -> str:
        """The question's text."""
        return self.lesson.prompts[self.name]

    @property
    def model_answer(self) -> str:
        """The question's solution cells, without otter's markers."""
        return self.lesson.answer(self.name)

    @property
    def code(self) -> list[Code]:
        """The solved lesson's cells, as far as the end of this question."""
        return self.lesson.code_through(self.name)

    def solved(self, names: Sequence[str], student_id: str) -> Value:
        """Return what `code` sets these names to for that student. Several give a `Record`."""
        return self.solved_lesson.values(self.lesson.code, len(self.code), names, student_id)

    def solved_with_other_luck(self, names: Sequence[str]) -> Value | None:
        """Return what `solved` would with other unseeded draws, and ties broken the other way.

        Return None if the code neither draws nor ranks anything.
        """
        if not may_rest_on_chance(self.code):
            return None
        cells, count = with_other_luck(self.lesson.code), len(with_other_luck(self.code))
        return self.second_run.values(cells, count, names, SAMPLE_ID)

    def is_set_again(self, names: Sequence[str]) -> bool:
        """Return whether the solved lesson ends with other values under these names."""
        cells = self.lesson.code
        later = Program(cells[len(self.code) :]).statements
        if not any(name in s.binds | s.changes for s in later for name in names):
            return False
        here = self.solved(names, SAMPLE_ID)
        at_end = self.solved_lesson.values(cells, len(cells), names, SAMPLE_ID)
        return encode(here) != encode(at_end)  # as bytes, so that nan equals nan

    def draw_cases(self, exercise: Function) -> Suite:
        """Return a function's cases, and draw only those that `earlier_cases` cannot supply.

        Under the same seed it supplies all, and under another only the public ones.
        """
        if not Program(self.code).bindings(self.name):
            raise UserError(wrong_name_message(self.name, self.model_answer))
        if self.earlier_cases is None:
            return draw_suite(self.name, exercise, self.seed)
        if self.earlier_seed != self.seed:
            return draw_suite(self.name, exercise, self.seed, handout=self.earlier_cases)
        return with_current_wording(self.earlier_cases, exercise)


def wrong_name_message(question: str, solution: str) -> str:
    """Return what to tell an author whose solution does not set its question's name."""
    statements = Program([Code("", solution)]).statements
    functions = [name for s in statements if s.is_definition for name in s.binds]
    variables = sorted({name for s in statements if not s.imports for name in s.binds})
    start = f"The solution of the question {question} does not set {question}."
    if functions:
        return (
            f"{start} It defines {functions[-1]}, so write `name: {functions[-1]}` in the "
            f"question's first cell, and put its checks in checks/{functions[-1]}.py."
        )
    names = f"give it `names: [{', '.join(variables)}]`, or " if variables else ""
    return f"{start} Name the question for its answer, or {names}set `manual: true` to mark it."
