"""An assignment's model answers, known mistakes and other right answers, as a student's code."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import NamedTuple

from logitlab.assignment import paths
from logitlab.assignment.bank import Bank, Question
from logitlab.authoring.loading import load_exercise
from logitlab.build.lesson import Lesson, has_marked_solution, read_lesson, without_markers
from logitlab.intake.submission import Document
from logitlab.kit.kinds.base import SAMPLE_ID, Variant
from logitlab.kit.source.program import Program
from logitlab.kit.source.statements import Code, split


class UngradedCell(NamedTuple):
    """A cell with model code that the handout leaves out, though it answers no question."""

    source: str
    names: frozenset[str]  # that the left-out code sets
    question: str  # whose model answer it is shown with


def variants(bank: Bank, student_id: str = SAMPLE_ID) -> list[Variant]:
    """The known mistakes and other right answers of every question that has a checks file."""
    names = [name for name in bank.points if name in paths.checked_in(bank.folder)]
    exercises = {name: load_exercise(bank.folder, name) for name in names}
    return [variant for name in names for variant in exercises[name].variants(name, student_id)]


@cache
def _lesson_of(folder: Path, text: bytes) -> Lesson:
    """`text` only tells the cache when the lesson has changed."""
    return read_lesson(folder)


def _lesson_in(folder: Path) -> Lesson:
    return _lesson_of(folder, (folder / paths.LESSON).read_bytes())


def solved(
    bank: Bank, answers: Mapping[str, str] | None = None, *, with_check_cells: bool = False
) -> Document:
    """The lesson's code, with these answers in place of the model's."""
    lesson = _lesson_in(bank.folder)
    cells = list(lesson.code)
    for name, source in (answers or {}).items():
        at = lesson.answer_cells[name]
        cells[at] = Code(cells[at].place, source)
    for name in reversed(bank.automatic()) if with_check_cells else ():
        check = Code(f"the check of {name}", f'grader.check("{name}")')
        cells.insert(len(lesson.code_through(name)), check)
    return Document(f"{bank.assignment}.ipynb", tuple(cells), "")


def one_answer(bank: Bank, name: str, source: str | None = None) -> Document:
    """Only what one answer needs of the lesson, which is quicker to run than all of it."""
    whole = solved(bank, None if source is None else {name: source})
    kind = bank.automatic()[name]
    names = [*kind.answer_names(name), kind.identity_variable]
    # Cells below may use the names of a computed answer for something else.
    above = whole.code[: None if kind.called else len(_lesson_in(bank.folder).code_through(name))]
    needs = Program(above, frozenset(bank.handout_code)).needs(names)
    return Document(whole.file_name, tuple(needs.code), "")


def helpers_of(bank: Bank, question: Question) -> list[str]:
    """The code that a model answer needs and the student also writes, apart from other answers."""
    lesson = _lesson_in(bank.folder)
    cells = [Code(cell.place, without_markers(cell.source)) for cell in lesson.code]
    at = lesson.answer_cells[question.name]
    above, asked_for = Program(cells[:at], bank.handout_code), bank.answer_names
    helpers = Program(
        statement.code
        for statement in above.statements
        if above.is_own(statement) and not statement.binds & {*asked_for, bank.identity_variable}
    )
    return helpers.needs(name for statement in split(cells[at]) for name in statement.uses).sources


def ungraded_cells(bank: Bank) -> list[UngradedCell]:
    """The model code outside the answers, such as a helper or the analysis behind a report.

    Each cell goes with the next question, or else the last. Concept questions are passed over.
    """
    lesson, kinds = _lesson_in(bank.folder), bank.automatic()
    answers = {id(cell) for cells in lesson.solution_cells.values() for cell in cells}
    every = [question.name for question in bank.questions]
    owners = [name for name in every if name not in kinds or kinds[name].has_code_to_show] or every
    found = []
    for at, cell in enumerate(lesson.cells):
        if cell.cell_type != "code" or id(cell) in answers or not has_marked_solution(cell.source):
            continue
        source = without_markers(cell.source)
        left_out = [s for s in split(Code("", source)) if s.code.source not in bank.handout_code]
        names = frozenset(name for statement in left_out for name in statement.binds)
        if names != {bank.identity_variable}:  # the learner's own id is no model code
            owner = next((name for name in owners if lesson.spans[name].stop > at), owners[-1])
            found.append(UngradedCell(source, names, owner))
    return found
