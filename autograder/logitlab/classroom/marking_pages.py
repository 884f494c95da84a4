"""Deal the unmarked written answers among markers, and write each marker's page."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from logitlab import sheets
from logitlab.classroom.marking import written_questions
from logitlab.classroom.publish import Published
from logitlab.classroom.setup import OpenClass
from logitlab.digests import digest
from logitlab.errors import UserError
from logitlab.intake.uploads import safe_key
from logitlab.kit.kinds import Rubric
from logitlab.render.pages import render_page

Row = dict[str, Any]  # of marks.csv, by column


def write_marking_pages(
    room: OpenClass, published: Published, markers: Sequence[str], *, by_student: bool
) -> dict[Path, int]:
    """Returns the number of answers on each page. Unchanged pages of an earlier run are deleted."""
    if not markers or len({marker.casefold() for marker in markers}) < len(markers):
        raise UserError("Give each marker a name of their own, as in: logitlab share DIR ta1 ta2")
    rows, pages = _unmarked_rows(room, published), {}
    order = {question.name: at for at, question in enumerate(room.bank.questions)}
    for marker, own in zip(markers, dealt(rows, len(markers), by_student), strict=True):
        if own:
            # Equal answers come together, and the order tells nothing of whose they are.
            own.sort(key=lambda row: (order[row["question"]], digest(row["answer"], "order")))
            path = room.folder.marking / f"{safe_key(marker)}.html"
            room.outputs.write(path, _page(room, marker, own))
            pages[path] = len(own)
    for path in room.folder.marking.glob("*.html"):
        if path not in pages and room.outputs.is_untouched(path):
            room.outputs.remove(path)
    return pages


def _unmarked_rows(room: OpenClass, published: Published) -> list[Row]:
    """Question by question. An answer that an override has settled needs no mark."""
    header, *rows = sheets.mark_sheet_rows(
        written_questions(room.bank, published.points),
        {key: attempt.answers for key, attempt in published.attempts.items()},
        published.marks,
        sheets.MarkSheet(),
    )
    found: list[Row] = [dict(zip(map(str, header), row, strict=True)) for row in rows]
    return [
        row | {"name": published.attempts[row["student"]].name}
        for row in found
        if (row["student"], row["question"]) in published.unmarked
    ]


def dealt(rows: list[Row], hands: int, by_student: bool) -> list[list[Row]]:
    """Splits the rows evenly among `hands` markers, keeping each question or student together."""
    column = "student" if by_student else "id"
    units = list(dict.fromkeys(row[column] for row in rows))
    hand_of = {unit: at * hands // len(units) for at, unit in enumerate(units)}
    return [[row for row in rows if hand_of[row[column]] == hand] for hand in range(hands)]


def _page(room: OpenClass, marker: str, rows: list[Row]) -> bytes:
    names = {row["question"] for row in rows}
    questions = [question for question in room.bank.questions if question.name in names]
    columns = ("question", "student", "name", "answer", "out_of", "note", "id")
    desk = {
        "assignment": room.bank.assignment,
        "marker": marker,
        "rubrics": {q.name: q.judged_by.criteria for q in questions if type(q.judged_by) is Rubric},
        "answers": [{column: row[column] for column in columns} for row in rows],
    }
    return render_page("marking", bank=room.bank, questions=questions, desk=desk)
