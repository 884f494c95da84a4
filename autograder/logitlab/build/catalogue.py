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
    """Return the known mistakes and other right answers of each question with a checks file."""
    names = [name for name in bank.points if name in paths.names_with_checks(bank.folder)]
    exercises = {name: load_exercise(bank.folder, name) for name in names}
    return [variant for name in names for variant in exercises[name].variants(name, student_id)]


@cache
def _read_lesson_cached(folder: Path, text: bytes) -> Lesson:
    """Read the lesson once for each `text` that its file has. `text` is only the cache's key."""
    return read_lesson(folder)


def _lesson_in(folder: Path) -> Lesson:
    return _read_lesson_cached(folder, (folder / paths.LESSON).read_bytes())


def solved_document(
    bank: Bank, answers: Mapping[str, str] | None = None, *, with_check_cells: bool = False
) -> Document:
    """Return the solved lesson as a student's document, with `answers` for the model's.

    `with_check_cells` puts a `grader.check` cell after each question, as a handout has.
    """
    lesson = _lesson_in(bank.folder)
    cells = list(lesson.code)
    for name, source in (answers or {}).items():
        at = lesson.answer_cells[name]
        cells[at] = Code(cells[at].place, source)
    if with_check_cells:
        for name in reversed(bank.automatic()):  # from the end, so that positions stay true
            check = Code(f"the check of {name}", f'grader.check("{name}")')
            cells.insert(len(lesson.code_through(name)), check)
    return Document(f"{bank.assignment}.ipynb", tuple(cells), "")


def one_answer_document(bank: Bank, name: str, source: str | None = None) -> Document:
    """Return a document with one answer, and only the lesson's code that it needs.

    That is quicker to run than all of the lesson. `source` replaces the model answer.
    """
    whole = solved_document(bank, None if source is None else {name: source})
    kind = bank.automatic()[name]
    names = [*kind.answer_names(name), kind.identity_variable]
    cells = whole.code
    if not kind.function_suite:
        # Cells below may use the names of a computed answer for something else.
        cells = cells[: len(_lesson_in(bank.folder).code_through(name))]
    needs = Program(cells, frozenset(bank.handout_code)).needs(names)
    return Document(whole.file_name, tuple(needs.code), "")


def helpers_of(bank: Bank, question: Question) -> list[str]:
    """Return the model code that an answer needs, is not given, and answers no question."""
    lesson = _lesson_in(bank.folder)
    cells = [Code(cell.place, without_markers(cell.source)) for cell in lesson.code]
    at = lesson.answer_cells[question.name]
    above = Program(cells[:at], bank.handout_code)
    asked_for = {*bank.answer_names, bank.identity_variable}
    helpers = Program(
        statement.code
        for statement in above.statements
        if above.is_own(statement) and not statement.binds & asked_for
    )
    return helpers.needs(name for statement in split(cells[at]) for name in statement.uses).sources


def ungraded_cells(bank: Bank) -> list[UngradedCell]:
    """Return the model code outside the answers, such as the analysis behind a report.

    Each cell goes with the next question, or else the last. A question whose answer is only a
    letter is passed over, unless all are such.
    """
    lesson, kinds = _lesson_in(bank.folder), bank.automatic()
    in_answers = {id(cell) for cells in lesson.solution_cells.values() for cell in cells}
    every = [question.name for question in bank.questions]
    with_code = [name for name in every if name not in kinds or kinds[name].has_code_to_show]
    owners = with_code or every
    found = []
    for at, cell in enumerate(lesson.cells):
        is_model_code = cell.cell_type == "code" and has_marked_solution(cell.source)
        if not is_model_code or id(cell) in in_answers:
            continue
        source = without_markers(cell.source)
        left_out = [s for s in split(Code("", source)) if s.code.source not in bank.handout_code]
        names = frozenset(name for statement in left_out for name in statement.binds)
        if names != {bank.identity_variable}:  # the learner's own id is no model code
            owner = next((name for name in owners if lesson.spans[name].stop > at), owners[-1])
            found.append(UngradedCell(source, names, owner))
    return found
