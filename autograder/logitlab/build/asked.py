"""One question of a lesson, as an exercise sees it while its bank is built."""

from collections.abc import Sequence
from dataclasses import dataclass

from msgspec.msgpack import encode

from logitlab.authoring.functions import Function
from logitlab.build.cases import draw_suite, reworded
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
    """The `Asked` of a lesson. `kept` holds an earlier bank's cases for the same checks."""

    name: str
    lesson: Lesson
    solved_lesson: SolvedLesson
    second_run: SolvedLesson
    seed: int
    kept: Suite | None = None
    kept_seed: int = 0

    @property
    def prompt(self) -> str:
        """The question's text."""
        return self.lesson.prompts[self.name]

    @property
    def model_answer(self) -> str:
        """Its solution cells, without otter's markers."""
        return self.lesson.answer(self.name)

    @property
    def code(self) -> list[Code]:
        """The solved lesson's cells, as far as the end of this question."""
        return self.lesson.code_through(self.name)

    def solved(self, names: Sequence[str], student_id: str) -> Value:
        """What those cells set. Several names give a `Record`."""
        return self.solved_lesson.values(self.lesson.code, len(self.code), names, student_id)

    def solved_with_other_luck(self, names: Sequence[str]) -> Value | None:
        """The same with other unseeded draws and other ties. None if it has neither."""
        if not may_rest_on_chance(self.code):
            return None
        cells, count = with_other_luck(self.lesson.code), len(with_other_luck(self.code))
        return self.second_run.values(cells, count, names, SAMPLE_ID)

    def is_set_again(self, names: Sequence[str]) -> bool:
        """Whether the solved lesson ends with other values under these names."""
        cells = self.lesson.code
        later = Program(cells[len(self.code) :]).statements
        if not any(name in s.binds | s.changes for s in later for name in names):
            return False
        here = self.solved(names, SAMPLE_ID)
        return encode(here) != encode(
            self.solved_lesson.values(cells, len(cells), names, SAMPLE_ID)
        )

    def drawn(self, exercise: Function) -> Suite:
        """The cases of a function. Under another seed, only the public ones are kept."""
        if not Program(self.code).bindings(self.name):
            raise UserError(wrong_name(self.name, self.model_answer))
        if self.kept is None:
            return draw_suite(self.name, exercise, self.seed)
        if self.kept_seed != self.seed:
            return draw_suite(self.name, exercise, self.seed, handout=self.kept)
        return reworded(self.kept, exercise)


def wrong_name(question: str, solution: str) -> str:
    """What to tell an author whose solution sets other names than its question's."""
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
