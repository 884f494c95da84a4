"""Reading a mark sheet: what did the marker type, and do the cells of each row belong together?"""

from collections.abc import Iterator, Mapping, Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from msgspec import Struct, field
from msgspec.structs import replace

from logitlab.sheets.marks.record import (
    Mark,
    MarkRecord,
    agree,
    answer_digest,
    answer_key,
    combined,
    given,
    waiting_comment,
)
from logitlab.sheets.marks.row_ids import VERSION, RowId, parse_row_id
from logitlab.sheets.marks.sorted_columns import Entry, displaced_rows
from logitlab.sheets.table import (
    MAX_CELL_LENGTH,
    Spreadsheet,
    Uncalculated,
    fitted,
    fold,
    parse_number,
    read_table,
    refuse,
    unescape_formula,
    visible,
)
from logitlab.support.errors import UserError

COLUMNS = ("question", "student", "rubric", "answer", "out_of", "mark", "comment", "note", "id")
FROM_PAGE = ("met", "follows_ticks", "edited", "edited_after")  # only a marking page writes these
TAKE_BACK = "unmarked"
_SORTED = "Were only some columns sorted? Undo that, and sort whole rows."

WrittenAnswers = Mapping[str, Mapping[str, str]]  # by student's key, then by question


class MarkSheet(Struct, frozen=True):
    """What was typed into a sheet, and how to write the sheet again in the same style."""

    marks: list[Mark] = field(default_factory=list)
    emptied: int = 0  # rows whose mark was deleted, which changes nothing
    delimiter: str = ","
    decimal_comma: bool = False
    extra_columns: tuple[str, ...] = ()  # that the instructor added
    extras: dict[tuple[str, str], dict[str, str]] = field(default_factory=dict)
    behind: list[str] = field(default_factory=list)  # rows that show what their marker has changed


class _SheetRow(NamedTuple):
    number: int
    id: RowId
    cell: dict[str, str]
    points: float | None
    before: Mark  # what the row held when it was written

    @property
    def comment(self) -> str:
        """A comment that was too long for its cell is whole again, unless it was edited."""
        typed = visible(self.cell["comment"])
        is_untouched = _words(typed) == _words(fitted(self.before.comment))
        is_cut = fitted(self.before.comment) != self.before.comment
        return self.before.comment if is_cut and is_untouched else typed


def read_marks(path: Path, record: MarkRecord, answers: WrittenAnswers) -> MarkSheet:
    """Refuses the whole sheet if any row is in doubt, and names those rows. Changes nothing."""
    table = read_table(
        path,
        lambda header, _: is_mark_header(header),
        "a mark sheet. Restore the columns mark, comment and id, or move the file away. Marks "
        "that were read before are safe.",
    ).with_rows_above(lambda cells: any(map(VERSION.match, cells)))
    extras = _extra_columns(table)
    positions = {name: table.column(name) for name in (*COLUMNS, *FROM_PAGE)} | extras
    rows, problems = [], []
    for number, cells in table.rows.items():
        cell = {
            name: "" if i is None else unescape_formula(cells[i]) for name, i in positions.items()
        }
        if not any(map(VERSION.match, cells)) and not _is_meant_as_row(cell):
            continue
        try:
            _check_cells(table, cells, extras)
            rows.append(_read_row(number, cell, record))
        except UserError as error:
            problems.append(f"row {number}: {error}")
    refuse(path, [*problems, *_mixed_rows(rows, answers)] or list(_shuffled_columns(rows)))

    marker = next((name for name in extras if fold(name) == "marker"), "")
    now = datetime.now(UTC).isoformat(timespec="seconds")
    return MarkSheet(
        [m for row in rows for m in _typed(row, record, row.cell.get(marker) or path.name, now)],
        sum(_is_emptied(row) and not row.cell["edited"] for row in rows),
        table.delimiter,
        any("," in row.cell["mark"] for row in rows),
        tuple(extras),
        {
            answer_key(row.id.question, row.id.student): {name: row.cell[name] for name in extras}
            for row in rows
        },
        [
            _whose(row.id)
            for row in rows
            if _is_behind(row, record, row.cell.get(marker) or path.name)
        ],
    )


def is_mark_header(row: Sequence[str]) -> bool:
    """Whether this row is the header of a mark sheet."""
    return {"mark", "comment", "id"} <= set(map(fold, row))


def _is_behind(row: _SheetRow, record: MarkRecord, marker: str) -> bool:
    """A mark that was changed back in a sheet which stayed open looks like an untouched row."""
    if row.points is None or row.points != row.before.points or row.cell["edited"]:
        return False
    now = record.current(row.id.question, row.id.student, row.id.digest)
    newer = (mark for mark in now if mark.id not in row.id.shown)
    return any(mark.marker == marker and mark.points != row.points for mark in newer)


def _is_emptied(row: _SheetRow) -> bool:
    return _points_as_written(row) is not None and not row.cell["mark"]


def _is_meant_as_row(cell: Mapping[str, str]) -> bool:
    """False of a note, or of a total below the marks."""
    is_about_an_answer = cell["student"] or cell["answer"]
    return bool(cell["id"] or (is_about_an_answer and (cell["mark"] or cell["comment"])))


def _extra_columns(table: Spreadsheet) -> dict[str, int]:
    extras: dict[str, int] = {}
    ours = table.columns(*COLUMNS, *FROM_PAGE)
    for i, title in enumerate(table.header):
        if i not in ours and (title or any(cells[i] for cells in table.rows.values())):
            title = unescape_formula(title)
            extras[title if title and title not in extras else f"column {i + 1}"] = i
    return extras


def _check_cells(table: Spreadsheet, cells: list[str], extras: Mapping[str, int]) -> None:
    """Refuse a workbook's row that cannot be read, or cannot be written again whole."""
    for i in table.columns("mark", "comment"):
        if isinstance(cells[i], Uncalculated):
            raise UserError(
                f"its {table.header[i]} is the formula {cells[i]}, whose value was not saved. Open "
                "the file in a spreadsheet and save it, or type the value."
            )
    for name, i in extras.items():
        if table.path.suffix == ".xlsx" and len(cells[i]) > MAX_CELL_LENGTH:
            raise UserError(
                f"its {name!r} has {len(cells[i]):,} characters, and a workbook's cell holds "
                f"{MAX_CELL_LENGTH:,}. Shorten it."
            )


def _read_row(number: int, cell: dict[str, str], record: MarkRecord) -> _SheetRow:
    id_ = parse_row_id(cell["id"])
    points = None
    if cell["mark"] and fold(cell["mark"]) != TAKE_BACK:
        points = parse_number(cell["mark"])
        if points is None or not 0 <= points <= id_.out_of:
            raise UserError(
                f"the mark {cell['mark']!r} for {_whose(id_)} is not a number "
                f"from 0 to {id_.out_of:g}. If it became a date, format the column as numbers."
            )
        if abs((parse_number(cell["out_of"]) or id_.out_of) - id_.out_of) > 0.5:
            raise UserError(
                f"{_whose(id_)} is out of {id_.out_of:g}, but its out_of says {cell['out_of']}. "
                "Undo that change. Points are set in course.toml."
            )
    return _SheetRow(number, id_, cell, points, _as_written(id_, record))


def _as_written(id_: RowId, record: MarkRecord) -> Mark:
    """The mark and the comment that logitlab put into the row with this id."""
    blank = Mark(id_.question, id_.student, id_.digest, None, id_.out_of)
    # A sheet from a copy of the class folder may show marks that this record lacks.
    if not all(shown in record.by_id for shown in id_.shown):
        return blank
    shown = [record.by_id[shown] for shown in id_.shown]
    if id_.points is not None and given(shown):
        return replace(combined(shown), points=id_.points)
    if id_.format < 3 and agree(shown):
        return combined(shown)
    return replace(blank, comment=waiting_comment(shown))


def _mixed_rows(rows: Sequence[_SheetRow], answers: WrittenAnswers) -> Iterator[str]:
    """Rows that show another row's student or answer. A cell that was merely garbled is fine."""
    keys = {answer_key(row.id.question, row.id.student) for row in rows}
    keys |= {answer_key(question, key) for key, own in answers.items() for question in own}
    digests = {row.id.digest for row in rows}
    digests |= {answer_digest(text) for own in answers.values() for text in own.values()}
    for row in rows:
        student, answer = row.cell["student"], row.cell["answer"]
        if student.lstrip("0") == row.id.student.lstrip("0"):  # a spreadsheet drops zeros
            student = row.id.student
        key = answer_key(row.cell["question"] or row.id.question, student)
        digest = answer_digest(answer) if answer and parse_number(answer) is None else None
        if key in keys and key != answer_key(row.id.question, row.id.student):
            yield f"row {row.number}: its id belongs to {_whose(row.id)}. {_SORTED}"
        elif digest in digests and digest != row.id.digest:
            yield f"row {row.number}: it shows another answer than {_whose(row.id)}. {_SORTED}"


def _shuffled_columns(rows: Sequence[_SheetRow]) -> Iterator[str]:
    """Rows among which the marks or the comments have changed places."""
    marks, comments = [], []
    for row in rows:
        place = row.number, row.id.question, row.id.student
        marks.append(Entry(*place, _points_as_written(row), row.points))
        before, now = (_words(text).casefold() for text in (row.before.comment, row.comment))
        if not row.cell["edited"]:  # what comment a marking page wrote is not known
            comments.append(Entry(*place, before or None, now or None))
    name, displaced = "mark", set(displaced_rows(marks))
    if not displaced:
        name, displaced = "comment", set(displaced_rows(comments))
    for row in rows:
        if row.number in displaced:
            yield (
                f"row {row.number}: the {name} for {_whose(row.id)} seems to have changed places "
                f"with another. {_SORTED} If you meant it, enter these rows in several runs."
            )


def _points_as_written(row: _SheetRow) -> float | None:
    """What logitlab, or a marking page, put into the row's `mark` cell."""
    edited = row.cell["edited"]
    return parse_number(edited.rpartition("/")[2]) if edited else row.before.points


def _typed(row: _SheetRow, record: MarkRecord, marker: str, now: str) -> Iterator[Mark]:
    """The marks that the row adds to what it showed."""
    id_, cell, comment = row.id, row.cell, row.comment
    whose = id_.question, id_.student
    if id_.earlier and id_.earlier[2]:
        # In format 1, the comment stayed with the earlier mark until a new mark was typed.
        digest, earned, out_of = id_.earlier
        yield Mark(*whose, digest, earned, out_of, "" if cell["mark"] else comment, (), marker)
    if not _says_something(row):
        return
    replaces = id_.shown
    if not cell["mark"]:  # a comment alone replaces no points
        known = [record.by_id[shown] for shown in id_.shown if shown in record.by_id]
        replaces = tuple(mark.id for mark in known if mark.points is None)
    points = row.points if id_.out_of else None
    mark = Mark(*whose, id_.digest, points, id_.out_of, comment, replaces, marker, now)
    yield _with_ticks(replace(mark, answer=cell["answer"]), row)


def _says_something(row: _SheetRow) -> bool:
    """False of a row that is as logitlab wrote it, or whose mark was only deleted."""
    has_new_comment = _words(row.comment) != _words(row.before.comment)
    if row.cell["edited"]:
        return not _is_emptied(row)
    if not row.cell["mark"]:
        return bool(row.comment) and has_new_comment
    return row.points is None or row.points != row.before.points or has_new_comment


def _with_ticks(mark: Mark, row: _SheetRow) -> Mark:
    """The ticks stay with a mark, unless somebody has typed other points over it."""
    cell = row.cell
    mark = replace(mark, edited=cell["edited"], edited_after=cell["edited_after"])
    is_as_written = mark.points == _points_as_written(row)
    if cell["edited"] and not is_as_written:
        return replace(mark, edited=f"{mark.edited}/changed in the sheet")  # sorts as a later edit
    if cell["edited"] or cell["met"]:
        follows_ticks = {"yes": True, "no": False}.get(fold(cell["follows_ticks"]))
        return replace(mark, met=visible(cell["met"]), follows_ticks=follows_ticks)
    if is_as_written:
        return replace(mark, met=row.before.met, follows_ticks=row.before.follows_ticks)
    return mark


def _words(comment: str) -> str:
    return " ".join(visible(comment).split())


def _whose(id_: RowId) -> str:
    return f"{id_.question!r} of {id_.student!r}"
