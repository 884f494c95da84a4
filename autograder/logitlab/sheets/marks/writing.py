"""Write a mark sheet: every written answer beside its rubric, with the marks that it has."""

from collections.abc import Iterator, Sequence

from msgspec import Struct

from logitlab.sheets.marks.reading import COLUMNS, MarkSheet, WrittenAnswers
from logitlab.sheets.marks.record import (
    Mark,
    MarkRecord,
    answer_digest,
    answer_key,
    comment_without_points,
    marks_with_points,
)
from logitlab.sheets.marks.row_ids import RowId
from logitlab.sheets.table import Cell, shorten_for_cell


class WrittenQuestion(Struct, frozen=True):
    """A question as a mark sheet shows it."""

    name: str
    out_of: float  # the scale for new marks; above zero
    worth: float  # its points in the assignment's total
    rubric: str


class AnswerMarks(Struct, frozen=True):
    """What a sheet or a marking page shows of one answer's marks."""

    id: RowId
    mark: Mark | None  # the one that counts
    comment: str
    notes: list[str]  # sentences for the marker, which the student does not see
    is_disputed: bool  # it has marks, and they disagree


def look_up_marks(
    question: WrittenQuestion, student: str, answer: str, record: MarkRecord
) -> AnswerMarks:
    """Look up one answer's marks, and return what a sheet or a marking page shows of them."""
    digest = answer_digest(answer)
    marks = record.current(question.name, student, digest)
    mark = record.mark_that_counts(marks)
    earlier = record.mark_for_earlier_answer(question.name, student, digest)
    notes = list(_notes_for_marker(marks, earlier, record))
    # A mark keeps the scale that it was given on, whatever the question is worth now.
    out_of, points = (mark.out_of, mark.points) if mark else (question.out_of, None)
    id_ = RowId(question.name, student, digest, out_of, tuple(m.id for m in marks), points)
    comment = mark.comment if mark else comment_without_points(marks)
    return AnswerMarks(
        id_, mark, comment, notes, is_disputed=not mark and bool(marks_with_points(marks))
    )


def mark_sheet_rows(
    questions: Sequence[WrittenQuestion],
    answers: WrittenAnswers,
    record: MarkRecord,
    style: MarkSheet,
) -> list[list[Cell]]:
    """Return a mark sheet's header and rows, question by question.

    `style` is the sheet that these replace. Its decimal mark and added columns are kept.
    """
    rows: list[list[Cell]] = [[*COLUMNS, *style.extra_columns]]
    for question in questions:
        for student in sorted(answers, key=str.casefold):
            if (answer := answers[student].get(question.name)) is not None:
                extras = style.extras.get(answer_key(question.name, student), {})
                cells = _row_cells(question, student, answer, record, style.decimal_comma)
                rows.append([*cells, *map(extras.get, style.extra_columns)])
    return rows


def _row_cells(
    question: WrittenQuestion, student: str, answer: str, record: MarkRecord, decimal_comma: bool
) -> list[Cell]:
    """Return the cells of one answer's row, in the order of `COLUMNS`."""
    found = look_up_marks(question, student, answer, record)
    out_of, notes = found.id.out_of, [*found.notes]
    points: Cell = found.id.points
    if points and decimal_comma:  # "1.5" is a date to a German spreadsheet
        points = f"{points:.15g}".replace(".", ",")
    if out_of != question.worth:
        notes.append(f"Marked out of {out_of:g}; scaled to {question.worth:g} points.")
    return [
        question.name,
        student,
        question.rubric,
        shorten_for_cell(answer.strip()),
        out_of,
        points,
        shorten_for_cell(found.comment),
        shorten_for_cell(" ".join(notes)),
        str(found.id),
    ]


def _notes_for_marker(
    marks: Sequence[Mark], earlier: Mark | None, record: MarkRecord
) -> Iterator[str]:
    """Yield the sentences of the `note` cell. `earlier` is a mark for an earlier answer."""
    if counting := record.mark_that_counts(marks):
        for mark in marks:
            if mark.points is None and mark.comment:
                yield f"Not shown to the student: {_label_with_comment(mark)}."
        if record.is_of_other_rubric(counting):
            yield "The rubric has other items than the marker saw, so the mark stays as given."
    elif marks_with_points(marks):
        disputed = ", ".join(
            _label_with_comment(record.under_present_rubric(mark)) for mark in marks
        )
        yield f"Conflict: {disputed}. Enter the mark that should count."
    elif earlier:
        yield (
            f"The answer has changed since it was marked {_label_with_comment(earlier)}. "
            "Enter that mark again or a new one."
        )


def _label_with_comment(mark: Mark) -> str:
    return f"{mark.label} (“{mark.comment}”)" if mark.comment else mark.label
