"""marks.csv, where an instructor marks the written answers.

Spreadsheets rewrite whatever looks like a number or a date, so a row is known only by its `id`
cell, which looks like neither: v1/question/student/digest of the answer/out of. Once the answer
has changed, the earlier digest, mark and scale follow.
"""

import hashlib
import re
import unicodedata
from collections.abc import Mapping, Sequence
from pathlib import Path
from urllib.parse import quote, unquote

from msgspec import Struct, field
from msgspec.structs import replace

from logitlab.errors import UserError
from logitlab.sheets.table import Cell, Table, fold, parse_number, read_table, unguard, write_table

FORMAT = 1
COLUMNS = ("question", "student", "rubric", "answer", "out_of", "mark", "comment", "note", "id")
MAX_ANSWER_LENGTH = 30_000  # a cell of Excel holds 32,767 characters
NUMBER = r"(\d+(?:\.\d+)?(?:e-\d+)?)"
DIGEST = r"([0-9a-f]{12})"
ROW_ID = re.compile(
    rf"v{FORMAT}/([^/]+)/([^/]+)/{DIGEST}/{NUMBER}(?:/{DIGEST}/{NUMBER}/{NUMBER})?/", re.IGNORECASE
)


class Question(Struct, frozen=True):
    name: str
    points: float
    rubric: str


class Marking(Struct, frozen=True):
    """What the sheet says of a student's present answer."""

    fraction: float | None = None  # of the question's points; None while unmarked or changed
    comment: str = ""
    changed: bool = False  # the answer has changed since it was marked


class Mark(Struct, frozen=True):
    digest: str  # of the answer that it was given to
    points: float
    out_of: float


class Row(Struct, frozen=True):
    question: str
    student: str
    answer: str
    digest: str  # of the answer that the row shows
    out_of: float
    mark: Mark | None = None  # to this answer or to an earlier one
    comment: str = ""
    typed: str = ""  # the mark as spelled in the sheet: "1.5" is a date to a German spreadsheet
    extras: dict[str, str] = field(default_factory=dict)  # columns that the instructor added


class MarkSheet(Struct, frozen=True):
    rows: dict[tuple[str, str], Row] = field(default_factory=dict)
    delimiter: str = ","
    extra_columns: tuple[str, ...] = ()

    def marking(self, question: str, student: str, answer: str) -> Marking:
        """`student` is a key. The result is the same before and after `write_marks`."""
        row = self.rows.get(_key(question, student))
        if row is None:
            return Marking()
        if row.mark is None:
            return Marking(comment=row.comment if row.digest == _digest(answer) else "")
        if row.mark.digest != _digest(answer):
            return Marking(changed=True)
        return Marking(row.mark.points / row.mark.out_of if row.mark.out_of else None, row.comment)


def read_marks(path: Path) -> MarkSheet:
    """An empty sheet if there is no file yet. Names every row that cannot be read."""
    if not path.exists():
        return MarkSheet()
    table = read_table(
        path,
        lambda header, _: {"mark", "comment", "id"} <= set(map(fold, header)),
        "a mark sheet. Restore the columns mark, comment and id, or move the file away to start "
        "again with no marks.",
    )
    positions = {name: table.column(name) for name in COLUMNS}
    extras = _extra_columns(table)
    rows: dict[tuple[str, str], Row] = {}
    shown = []
    problems = []
    for number, cells in table.rows.items():
        cell = {name: "" if i is None else unguard(cells[i]) for name, i in positions.items()}
        if not (cell["id"] or cell["mark"] or cell["comment"]):
            continue
        try:
            row = _read_row(cell, {name: unguard(cells[i]) for name, i in extras.items()})
            if rows.setdefault(_key(row.question, row.student), row) != row:
                raise UserError(f"a second row for {row.question!r} of {row.student!r}. Keep one.")
            shown.append((number, cell, row))
        except UserError as error:
            problems.append(f"{path}, row {number}: {error}")
    problems += [
        f"{path}, row {number}: its id belongs to {row.question!r} of {row.student!r}. "
        "Were only some columns sorted? Undo that, and sort whole rows."
        for number, cell, row in shown
        if _shows_another_row(cell, row, rows)
    ]
    if problems:
        more = [f"... and {len(problems) - 20} more."] if len(problems) > 20 else []
        raise UserError("\n".join([*problems[:20], *more]))
    return MarkSheet(rows, table.delimiter, tuple(extras))


def write_marks(
    path: Path,
    questions: Sequence[Question],
    answers: Mapping[str, Mapping[str, str]],
    existing: MarkSheet,
) -> None:
    """`answers` maps a student's key to their answer to each question.

    Read `existing` just before, so that marks saved during a long run are kept.
    """
    rows = {
        key: row
        for key, row in existing.rows.items()
        if row.mark or row.comment or any(row.extras.values())
    }
    present = set()
    for question in questions:
        for student, texts in answers.items():
            if question.name in texts:
                key = _key(question.name, student)
                rows[key] = _updated(rows.get(key), question, student, texts[question.name])
                present.add(key)
    by_name = {question.name: question for question in questions}
    order = {name.casefold(): place for place, name in enumerate(by_name)}
    table: list[Sequence[Cell]] = [[*COLUMNS, *existing.extra_columns]]
    for key in sorted(rows, key=lambda key: (order.get(key[0], len(order)), key)):
        row = rows[key]
        extras = [row.extras.get(name) for name in existing.extra_columns]
        table.append([*_cells(row, by_name.get(row.question), key in present), *extras])
    write_table(path, table, existing.delimiter)


def _key(question: str, student: str) -> tuple[str, str]:
    return question.casefold(), unicodedata.normalize("NFC", student).casefold()


def _digest(answer: str) -> str:
    """Spacing and line ends do not make another answer."""
    words = " ".join(unicodedata.normalize("NFC", answer).split())
    return hashlib.sha256(words.encode("utf-8", errors="replace")).hexdigest()[:12]


def _extra_columns(table: Table) -> dict[str, int]:
    extras: dict[str, int] = {}
    ours = table.columns(*COLUMNS)
    for i, title in enumerate(table.header):
        if i not in ours and (title or any(cells[i] for cells in table.rows.values())):
            title = unguard(title)
            extras[title if title and title not in extras else f"column {i + 1}"] = i
    return extras


def _read_row(cell: Mapping[str, str], extras: dict[str, str]) -> Row:
    parts = ROW_ID.fullmatch(cell["id"])
    if parts is None:
        version = re.match(r"v(\d{1,9})/", cell["id"])
        if version and int(version[1]) > FORMAT:
            raise UserError(f"it has format {version[1]}; upgrade logitlab, which reads {FORMAT}.")
        raise UserError("its id is missing or damaged. Undo that change, or delete the row.")
    question, student = unquote(parts[1]), unquote(parts[2])
    digest, out_of = parts[3].lower(), float(parts[4])
    mark = Mark(parts[5].lower(), float(parts[6]), float(parts[7])) if parts[5] else None
    if cell["mark"]:
        points = parse_number(cell["mark"])
        if points is None or not 0 <= points <= out_of:
            raise UserError(
                f"the mark {cell['mark']!r} for {question!r} of {student!r} is not a number "
                f"from 0 to {out_of:g}. If it became a date, format the column as numbers."
            )
        mark = Mark(digest, points, out_of)
    typed = cell["mark"].lstrip("'+-−")
    return Row(
        question, student, cell["answer"], digest, out_of, mark, cell["comment"], typed, extras
    )


def _shows_another_row(
    cell: Mapping[str, str], row: Row, rows: Mapping[tuple[str, str], Row]
) -> bool:
    student = cell["student"]
    if student.lstrip("0") == row.student.lstrip("0"):  # a spreadsheet's doing
        student = row.student
    shown = _key(cell["question"], student)
    return shown != _key(row.question, row.student) and shown in rows


def _updated(old: Row | None, question: Question, student: str, answer: str) -> Row:
    text = answer.strip()
    if len(text) > MAX_ANSWER_LENGTH:
        text = text[:MAX_ANSWER_LENGTH] + " [cut short here: see the submission]"
    row = Row(question.name, student, text, _digest(answer), question.points)
    if old is None:
        return row
    mark = old.mark if old.mark and (old.mark.out_of or not question.points) else None
    row = replace(row, mark=mark, comment=old.comment, typed=old.typed, extras=old.extras)
    # A mark keeps the scale that it was given on, whatever the question is worth now.
    return replace(row, out_of=mark.out_of) if mark and mark.digest == row.digest else row


def _cells(row: Row, question: Question | None, present: bool) -> list[Cell]:
    names = [quote(row.question, safe=""), quote(row.student, safe="")]
    id_parts = [f"v{FORMAT}", *names, row.digest, f"{row.out_of:.15g}"]
    notes = [] if present else ["Not in the latest download."]
    mark: Cell = None
    if row.mark and row.mark.digest == row.digest:
        mark = row.typed or row.mark.points
    elif row.mark:
        id_parts += [row.mark.digest, f"{row.mark.points:.15g}", f"{row.mark.out_of:.15g}"]
        notes.append(
            f"The answer has changed since it was marked {row.mark.points:g} out of "
            f"{row.mark.out_of:g}. Enter that mark again or a new one, and check the comment."
        )
    if question and question.points != row.out_of:
        notes.append(f"Marked out of {row.out_of:g}; scaled to {question.points:g} points.")
    rubric = question.rubric if question else ""
    # The closing slash shows up an id that was cut short.
    last = [row.comment, " ".join(notes), "/".join(id_parts) + "/"]
    return [row.question, row.student, rubric, row.answer, row.out_of, mark, *last]
