"""Writing a mark sheet: every written answer beside its rubric, with what the record says of it."""

from collections.abc import Iterator, Sequence

from msgspec import Struct

from logitlab.sheets.marks import (
    Mark,
    MarkRecord,
    agreed,
    answer_digest,
    answer_key,
    given,
    shown_comment,
)
from logitlab.sheets.marks_in import COLUMNS, MarkSheet, WrittenAnswers
from logitlab.sheets.row_ids import RowId
from logitlab.sheets.table import Cell, fitted


class WrittenQuestion(Struct, frozen=True):
    name: str
    out_of: float  # the scale for new marks; above zero
    worth: float  # in the total
    rubric: str


def mark_sheet_rows(
    questions: Sequence[WrittenQuestion],
    answers: WrittenAnswers,
    record: MarkRecord,
    style: MarkSheet,
) -> list[list[Cell]]:
    """The header and the rows, question by question. `style` is the sheet that these replace."""
    rows: list[list[Cell]] = [[*COLUMNS, *style.extra_columns]]
    for question in questions:
        for student in sorted(answers, key=str.casefold):
            if (answer := answers[student].get(question.name)) is not None:
                extras = style.extras.get(answer_key(question.name, student), {})
                cells = _cells(question, student, answer, record, style.decimal_comma)
                rows.append([*cells, *map(extras.get, style.extra_columns)])
    return rows


def _cells(
    question: WrittenQuestion, student: str, answer: str, record: MarkRecord, decimal_comma: bool
) -> list[Cell]:
    digest = answer_digest(answer)
    marks = record.current(question.name, student, digest)
    mark = agreed(marks)
    # A mark keeps the scale that it was given on, whatever the question is worth now.
    out_of = mark.out_of if mark else question.out_of
    points: Cell = mark.points if mark else None
    if points and decimal_comma:  # "1.5" is a date to a German spreadsheet
        points = f"{points:.15g}".replace(".", ",")
    notes = [*_notes(marks, record.earlier(question.name, student, digest))]
    if out_of != question.worth:
        notes.append(f"Marked out of {out_of:g}; scaled to {question.worth:g} points.")
    id_ = RowId(question.name, student, digest, out_of, tuple(mark.id for mark in marks))
    shown = [question.name, student, question.rubric, fitted(answer.strip())]
    return [*shown, out_of, points, fitted(shown_comment(marks)), fitted(" ".join(notes)), str(id_)]


def _notes(marks: Sequence[Mark], earlier: Mark | None) -> Iterator[str]:
    if agreed(marks):
        for mark in marks:
            if mark.points is None and mark.comment:
                yield f"Not shown to the student: {_in_full(mark)}."
    elif given(marks):
        yield f"Conflict: {', '.join(map(_in_full, marks))}. Enter the mark that should count."
    elif earlier:
        yield (
            f"The answer has changed since it was marked {_in_full(earlier)}. "
            "Enter that mark again or a new one."
        )


def _in_full(mark: Mark) -> str:
    return f"{mark.label} (“{mark.comment}”)" if mark.comment else mark.label
