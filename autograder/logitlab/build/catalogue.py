"""An assignment's model answers, known mistakes and other right answers, as a student's code."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

from logitlab import paths
from logitlab.authoring.exercises import SAMPLE_ID, Function, Personal
from logitlab.authoring.loading import errors_located_in, load_exercise
from logitlab.authoring.sources import standalone_source
from logitlab.bank import Bank, Question
from logitlab.build.lesson import Lesson, read_lesson, without_markers
from logitlab.kit.program import Program
from logitlab.kit.statements import Code
from logitlab.submission import Document


@dataclass(frozen=True)
class Variant:
    """A known mistake, or another right answer, to one question."""

    question: str
    id: str
    is_right: bool
    source: str  # defines the question's name
    is_nearly_right: bool = False


def variants(bank: Bank, student_id: str = SAMPLE_ID) -> list[Variant]:
    found = []
    for name in bank.points:
        exercise = load_exercise(bank.folder, name)
        if isinstance(exercise, Function | Personal):
            source = partial(_source, exercise, name=name, student_id=student_id)
            found += [Variant(name, f.__name__, True, source(f)) for f in exercise.right_answers]
            found += [
                Variant(name, m.id, False, source(m.function), m.is_nearly_right)
                for m in exercise.mistakes
            ]
    return found


def _source(
    exercise: Function | Personal, function: Callable[..., object], name: str, student_id: str
) -> str:
    with errors_located_in(function):
        if isinstance(exercise, Function):
            return standalone_source(function, name)
        source = f"{name} = {exercise.value_of(function, student_id)!r}"
    return f"{exercise.identity} = {student_id!r}\n{source}" if exercise.identity else source


@cache
def _lesson_of(folder: Path, text: bytes) -> Lesson:
    """`text` only tells the cache when the lesson has changed."""
    return read_lesson(folder)


def _lesson_in(folder: Path) -> Lesson:
    return _lesson_of(folder, (folder / paths.LESSON).read_bytes())


def solved(bank: Bank, answers: Mapping[str, str] | None = None) -> Document:
    """The lesson's code, with these answers in place of the model's."""
    lesson = _lesson_in(bank.folder)
    cells = list(lesson.code)
    for name, source in (answers or {}).items():
        at = lesson.answer_cells[name]
        cells[at] = Code(cells[at].place, source)
    return Document(f"{bank.assignment}.ipynb", tuple(cells), "")


def one_answer(bank: Bank, name: str, source: str | None = None) -> Document:
    """Only what one answer needs of the lesson, which is quicker to run than all of it."""
    whole = solved(bank, None if source is None else {name: source})
    is_function = any(question.name == name and question.model_code for question in bank.questions)
    names = [name] if is_function else [name, bank.identity_variable]
    needs = Program(whole.code, frozenset(bank.handout_code)).needs(names)
    return Document(whole.file_name, tuple(needs.code), "")


def helpers_of(bank: Bank, question: Question) -> list[str]:
    """The code that a model answer needs and the student also writes, apart from other answers."""
    lesson = _lesson_in(bank.folder)
    cells = [Code(cell.place, without_markers(cell.source)) for cell in lesson.code]
    program = Program(cells, bank.handout_code)
    answer = cells[lesson.answer_cells[question.name]]
    above = {cell.place for cell in cells[: cells.index(answer)]}
    seen = {*bank.points, bank.identity_variable}
    pending = [name for s in program.statements if s.code.place == answer.place for name in s.uses]
    needed = set()
    while pending:
        if (name := pending.pop()) in seen:
            continue
        seen.add(name)
        for statement in program.bindings(name):
            if program.is_own(statement) and statement.code.place in above:
                needed.add(statement)
                pending += statement.uses
    return [statement.code.source for statement in program.statements if statement in needed]
