"""Read a mark sheet: find what the marker typed, and check that no rows have got mixed up."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from msgspec import Struct, field
from msgspec.structs import replace

from logitlab.sheets.marks.record import (
    Mark,
    MarkRecord,
    answer_digest,
    answer_key,
    comment_without_points,
    marks_agree,
    marks_with_points,
    merge_marks,
)
from logitlab.sheets.marks.row_ids import VERSION, RowId, parse_row_id
from logitlab.sheets.marks.sorted_columns import ColumnCell, displaced_rows
from logitlab.sheets.table import (
    MAX_CELL_LENGTH,
    Spreadsheet,
    Uncalculated,
    cells_by_name,
    fold_title,
    parse_number,
    read_table,
    refuse_problems,
    replace_control_characters,
    shorten_for_cell,
    unescape_formula,
)
from logitlab.support.errors import UserError

COLUMNS = ("question", "student", "rubric", "answer", "out_of", "mark", "comment", "note", "id")
_MARKING_PAGE_COLUMNS = ("met", "follows_ticks", "edited", "edited_after")  # see `Mark`
TAKE_BACK = "unmarked"  # typed in the `mark` cell, this withdraws a mark
_SORTING_ADVICE = "Were only some columns sorted? Undo that, and sort whole rows."

WrittenAnswers = Mapping[str, Mapping[str, str]]  # by student's key, then by question


class MarkSheet(Struct, frozen=True):
    """What was typed into a sheet, and how to write the sheet again in the same style."""

    marks: list[Mark] = field(default_factory=list)
    emptied: int = 0  # rows whose mark was deleted, which changes nothing
    delimiter: str = ","
    decimal_comma: bool = False
    extra_columns: tuple[str, ...] = ()  # that the instructor added
    # The cells of those columns, by `answer_key` and then by title.
    extras: dict[tuple[str, str], dict[str, str]] = field(default_factory=dict)
    # The answers whose row shows a mark that the same marker has since changed.
    outdated_rows: list[str] = field(default_factory=list)


class _SheetRow(NamedTuple):
    """One row of a mark sheet, with its id and its points read."""

    number: int
    id: RowId
    cell: dict[str, str]  # by the column's name
    points: float | None  # what its `mark` cell holds
    before: Mark  # what the row held when it was written

    @property
    def comment(self) -> str:
        """Return the row's comment. One that was cut short, and not edited, is whole again."""
        typed = replace_control_characters(self.cell["comment"])
        is_untouched = _normalised_comment(typed) == _normalised_comment(
            shorten_for_cell(self.before.comment)
        )
        is_cut = shorten_for_cell(self.before.comment) != self.before.comment
        return self.before.comment if is_cut and is_untouched else typed


def read_marks(path: Path, record: MarkRecord, answers: WrittenAnswers) -> MarkSheet:
    """Read the marks that were typed into a sheet, without adding them to the record.

    If any row is in doubt, the whole sheet is refused with a `UserError` that names those rows.
    """
    table = read_table(
        path,
        lambda header, _: is_mark_header(header),
        "a mark sheet. Restore the columns mark, comment and id, or move the file away. Marks "
        "that were read before are safe.",
    ).with_rows_above(_has_row_id)
    extras = _extra_columns(table)
    rows, problems = _read_rows(table, extras, record)
    refuse_problems(path, [*problems, *_mixed_row_problems(rows, answers)])
    refuse_problems(path, list(_sorted_column_problems(rows)))

    marker_column = next((name for name in extras if fold_title(name) == "marker"), "")
    now = datetime.now(UTC).isoformat(timespec="seconds")
    marks: list[Mark] = []
    extra_cells, outdated = {}, []
    for row in rows:
        marker = row.cell.get(marker_column) or path.name
        marks += _new_marks(row, record, marker, now)
        key = answer_key(row.id.question, row.id.student)
        extra_cells[key] = {name: row.cell[name] for name in extras}
        if _shows_own_outdated_mark(row, record, marker):
            outdated.append(_answer_label(row.id))
    return MarkSheet(
        marks=marks,
        emptied=sum(_was_mark_deleted(row) and not row.cell["edited"] for row in rows),
        delimiter=table.delimiter,
        decimal_comma=any("," in row.cell["mark"] for row in rows),
        extra_columns=tuple(extras),
        extras=extra_cells,
        outdated_rows=outdated,
    )


def _read_rows(
    table: Spreadsheet, extras: dict[str, int], record: MarkRecord
) -> tuple[list[_SheetRow], list[str]]:
    """Return the rows that can be read, and a message for each that cannot."""
    positions = {name: table.column(name) for name in (*COLUMNS, *_MARKING_PAGE_COLUMNS)} | extras
    rows, problems = [], []
    for number, cells in table.rows.items():
        cell = cells_by_name(cells, positions)
        if not _has_row_id(cells) and not _is_meant_as_row(cell):
            continue
        try:
            _check_cells(table, cells, extras)
            rows.append(_read_row(number, cell, record))
        except UserError as error:
            problems.append(f"row {number}: {error}")
    return rows, problems


def _has_row_id(cells: list[str]) -> bool:
    return any(map(VERSION.match, cells))


def is_mark_header(row: Sequence[str]) -> bool:
    """Say whether this row is the header of a mark sheet."""
    return {"mark", "comment", "id"} <= set(map(fold_title, row))


def _shows_own_outdated_mark(row: _SheetRow, record: MarkRecord, marker: str) -> bool:
    """Say whether the row still shows its first mark, which this marker has since changed.

    The marker may have changed it back in a sheet that stayed open. That looks like an untouched
    row and adds no mark, so they have to be told.
    """
    if row.points is None or row.points != row.before.points or row.cell["edited"]:
        return False
    now = record.current(row.id.question, row.id.student, row.id.digest)
    newer = (mark for mark in now if mark.id not in row.id.shown)
    return any(mark.marker == marker and mark.points != row.points for mark in newer)


def _was_mark_deleted(row: _SheetRow) -> bool:
    return _points_as_written(row) is not None and not row.cell["mark"]


def _is_meant_as_row(cell: Mapping[str, str]) -> bool:
    """Tell a row about an answer from a note, or from a total below the marks."""
    is_about_an_answer = cell["student"] or cell["answer"]
    return bool(cell["id"] or (is_about_an_answer and (cell["mark"] or cell["comment"])))


def _extra_columns(table: Spreadsheet) -> dict[str, int]:
    """Return the positions of the columns that somebody has added, by title.

    One without a title of its own is called "column N".
    """
    extras: dict[str, int] = {}
    ours = table.columns(*COLUMNS, *_MARKING_PAGE_COLUMNS)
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
    """Read one row's id and points. Refuses points outside the scale, and a changed scale."""
    id_ = parse_row_id(cell["id"])
    points = None
    if cell["mark"] and fold_title(cell["mark"]) != TAKE_BACK:
        points = parse_number(cell["mark"])
        if points is None or not 0 <= points <= id_.out_of:
            raise UserError(
                f"the mark {cell['mark']!r} for {_answer_label(id_)} is not a number "
                f"from 0 to {id_.out_of:g}. If it became a date, format the column as numbers."
            )
        shown_out_of = parse_number(cell["out_of"]) or id_.out_of
        if abs(shown_out_of - id_.out_of) > 0.5:  # a spreadsheet may have rounded it
            raise UserError(
                f"{_answer_label(id_)} is out of {id_.out_of:g}, but its out_of says "
                f"{cell['out_of']}. Undo that change. Points are set in course.toml."
            )
    return _SheetRow(number, id_, cell, points, _mark_as_written(id_, record))


def _mark_as_written(id_: RowId, record: MarkRecord) -> Mark:
    """Return the mark and the comment that logitlab put into the row with this id."""
    blank = Mark(id_.question, id_.student, id_.digest, None, id_.out_of)
    # A sheet from a copy of the class folder may show marks that this record lacks.
    if not all(shown in record.by_id for shown in id_.shown):
        return blank
    shown = [record.by_id[shown] for shown in id_.shown]
    if id_.points is not None and marks_with_points(shown):
        return replace(merge_marks(shown), points=id_.points)
    if id_.format < 3 and marks_agree(shown):  # such an id does not hold the points
        return merge_marks(shown)
    return replace(blank, comment=comment_without_points(shown))


def _mixed_row_problems(rows: Sequence[_SheetRow], answers: WrittenAnswers) -> Iterator[str]:
    """Yield a message for each row that shows another row's student or answer.

    A cell that was merely garbled, and so matches no other row, is accepted.
    """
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
        label = _answer_label(row.id)
        if key in keys and key != answer_key(row.id.question, row.id.student):
            yield f"row {row.number}: its id belongs to {label}. {_SORTING_ADVICE}"
        elif digest in digests and digest != row.id.digest:
            yield f"row {row.number}: it shows another answer than {label}. {_SORTING_ADVICE}"


def _sorted_column_problems(rows: Sequence[_SheetRow]) -> Iterator[str]:
    """Yield a message for each row whose mark or comment has changed places with another's."""
    marks, comments = [], []
    for row in rows:
        place = row.number, row.id.question, row.id.student
        marks.append(ColumnCell(*place, _points_as_written(row), row.points))
        before, now = (
            _normalised_comment(text).casefold() for text in (row.before.comment, row.comment)
        )
        if not row.cell["edited"]:  # we do not know what comment a marking page wrote
            comments.append(ColumnCell(*place, before or None, now or None))
    name, displaced = "mark", set(displaced_rows(marks))
    if not displaced:
        name, displaced = "comment", set(displaced_rows(comments))
    for row in rows:
        if row.number in displaced:
            yield (
                f"row {row.number}: the {name} for {_answer_label(row.id)} seems to have changed "
                f"places with another. {_SORTING_ADVICE} If you meant it, enter these rows in "
                "several runs."
            )


def _points_as_written(row: _SheetRow) -> float | None:
    """Return what logitlab, or a marking page, put into the row's `mark` cell."""
    edited = row.cell["edited"]  # "browser/time/points"
    return parse_number(edited.rpartition("/")[2]) if edited else row.before.points


def _new_marks(row: _SheetRow, record: MarkRecord, marker: str, now: str) -> Iterator[Mark]:
    """Yield the marks that the row adds to those that it showed."""
    id_, cell, comment = row.id, row.cell, row.comment
    if id_.earlier:  # an id of format 1 may carry the mark for an earlier answer
        digest, earned, out_of = id_.earlier
        if out_of:
            # The comment belongs to that mark until a new mark is typed.
            its_comment = "" if cell["mark"] else comment
            yield Mark(id_.question, id_.student, digest, earned, out_of, its_comment, (), marker)
    if not _has_marker_input(row):
        return
    replaces = id_.shown
    if not cell["mark"]:  # a comment alone replaces no points
        known = [record.by_id[shown] for shown in id_.shown if shown in record.by_id]
        replaces = tuple(mark.id for mark in known if mark.points is None)
    mark = Mark(
        question=id_.question,
        student=id_.student,
        digest=id_.digest,
        points=row.points if id_.out_of else None,
        out_of=id_.out_of,
        comment=comment,
        replaces=replaces,
        marker=marker,
        read_at=now,
        answer=cell["answer"],
    )
    yield _with_ticks(mark, row)


def _has_marker_input(row: _SheetRow) -> bool:
    """Say whether a marker entered anything in the row. Deleting its mark does not count."""
    has_new_comment = _normalised_comment(row.comment) != _normalised_comment(row.before.comment)
    if row.cell["edited"]:
        return not _was_mark_deleted(row)
    if not row.cell["mark"]:
        return bool(row.comment) and has_new_comment
    return row.points is None or row.points != row.before.points or has_new_comment


def _with_ticks(mark: Mark, row: _SheetRow) -> Mark:
    """Return the mark with the row's ticks, and with its note of edits on a marking page.

    The ticks are dropped if somebody has typed other points over the mark that they belong to.
    """
    cell = row.cell
    mark = replace(mark, edited=cell["edited"], edited_after=cell["edited_after"])
    is_as_written = mark.points == _points_as_written(row)
    if cell["edited"] and not is_as_written:
        return replace(mark, edited=f"{mark.edited}/changed in the sheet")  # sorts as a later edit
    if cell["edited"] or cell["met"]:
        follows_ticks = {"yes": True, "no": False}.get(fold_title(cell["follows_ticks"]))
        return replace(
            mark, met=replace_control_characters(cell["met"]), follows_ticks=follows_ticks
        )
    if is_as_written:
        return replace(mark, met=row.before.met, follows_ticks=row.before.follows_ticks)
    return mark


def _normalised_comment(comment: str) -> str:
    return " ".join(replace_control_characters(comment).split())


def _answer_label(id_: RowId) -> str:
    return f"{id_.question!r} of {id_.student!r}"
