"""Fill a column of the gradebook's export with a class's totals, for the LMS to import."""

from dataclasses import dataclass, field
from pathlib import Path

from logitlab import sheets
from logitlab.classroom.grades.standings import Standing
from logitlab.classroom.lms.gradebook_export import take_export
from logitlab.classroom.reports.publish import Published
from logitlab.classroom.storage.opening import OpenClass
from logitlab.course.people import CANVAS, MOODLE
from logitlab.sheets.exports import Column
from logitlab.sheets.gradebook import EXCUSED, column_scale, encode_upload, find_column, students_in
from logitlab.support.errors import UserError


@dataclass(frozen=True)
class TargetColumn:
    """The column of an export that takes this class's totals."""

    export: sheets.Export
    column: Column
    scale: float  # multiplies our totals to give the column's points
    source: str  # the export's digest


@dataclass
class GradebookUpload:
    """The file to upload, and what became of each student. Every dict is by student's key."""

    target: TargetColumn
    data: bytes = b""  # the CSV file
    filled: list[Standing] = field(default_factory=list)
    # The export's grade and ours, as "7 to 8".
    replaced: dict[str, str] = field(default_factory=dict)
    # Who was matched by name alone, and to whom.
    by_name: dict[str, str] = field(default_factory=dict)
    held: list[Standing] = field(default_factory=list)
    unmatched: dict[str, str] = field(default_factory=dict)  # the reason
    excused: dict[str, str] = field(default_factory=dict)  # what is done about it
    elsewhere: int = 0  # students whom only another export lists
    # Labels of the rows that have no work.
    not_submitted: list[str] = field(default_factory=list)
    # Keys whose rows Moodle's import may skip.
    may_be_skipped: list[str] = field(default_factory=list)

    @property
    def is_empty(self) -> bool:
        """Whether the file would change nothing in the gradebook."""
        return not (self.filled or (self.excused and self.target.export.system == CANVAS))


def read_target(
    classroom: OpenClass, path: Path, title: str | None, *, rescale: bool, afresh: bool
) -> TargetColumn | None:
    """Take the export into the class, and return its column for this assignment.

    An assignment that is not for credit has no column, and gives None.
    """
    export = sheets.read_export(path, [h.student.name for h in classroom.state.handins.values()])
    if not classroom.is_for_credit:
        take_export(classroom, export, export.students, afresh=afresh)
        return None
    column = find_column(export, classroom.state.assignment, title)
    scale = column_scale(
        export, column, sum(classroom.rules.max_points(classroom.bank.points).values()), rescale
    )
    source = take_export(classroom, export, students_in(export, column, scale), afresh=afresh)
    return TargetColumn(export, column, scale, source)


def check_upload_path(classroom: OpenClass, out: Path, export: Path) -> None:
    """Refuse a name for the upload file that is the export's, or that the class needs."""
    if out.exists() and export.exists() and out.samefile(export):
        raise UserError(f"{out} is the export itself. Choose another name for the file to upload.")
    classroom.check_output_path(out, ".csv")


def fill_export(target: TargetColumn, published: Published) -> GradebookUpload:
    """Put each final total into its row of the export, and note what became of the others."""
    upload_file, matches = GradebookUpload(target), published.accounts.people.matches
    cells: dict[int, float | str] = {}  # by row number
    for standing in published.standings:
        if standing.is_group:
            continue
        key, stored, person = standing.key, standing.account.row, standing.account.person
        assert person
        match = matches.get(key)  # None for a student with no upload of their own
        if stored is None or stored.export != target.source:
            problem = match.problem if match else ""
            if stored or (person.is_enrolled and not problem):
                upload_file.elsewhere += 1
            else:
                upload_file.unmatched[key] = problem or f"No row has the id {key!r}."
            continue
        if match and match.is_by_name:
            upload_file.by_name[key] = person.label
        if not standing.is_final:
            upload_file.held.append(standing)
        elif standing.is_excused and stored.row.is_excused:
            upload_file.excused[key] = "As in the gradebook."
        elif standing.is_excused and target.export.system == CANVAS:
            cells[stored.row.number] = EXCUSED
            upload_file.excused[key] = f"The upload has {EXCUSED}."
        elif standing.is_excused:
            upload_file.excused[key] = f"Excuse them in {target.export.system} yourself."
        else:
            cells[stored.row.number] = round(standing.grade.total * target.scale, 2)
            _note_filled(upload_file, standing, stored.row)
    # An unmatched upload may be from one of these, so they are not said to have no work.
    in_doubt = {p for key in upload_file.unmatched if key in matches for p in matches[key].people}
    upload_file.not_submitted = [
        account.row.row.person.label
        for account in published.accounts.absent
        if account.row and account.row.export == target.source and account.person not in in_doubt
    ]
    upload_file.data = encode_upload(target.export, target.column, cells)
    return upload_file


def _note_filled(upload_file: GradebookUpload, standing: Standing, row: sheets.ExportRow) -> None:
    """List the student as filled, and note if that replaces a grade or Moodle may skip the row."""
    total = standing.grade.total
    scale = upload_file.target.scale
    before = standing.account.sent_grade
    upload_file.filled.append(standing)
    if row.points is not None and _differ(row.points, total):
        upload_file.replaced[standing.key] = (
            f"{row.points * scale:g} to {round(total * scale, 2):g}"
        )
    if upload_file.target.export.system == MOODLE and before and before.uploaded is not None:
        # The worksheet shows neither the last upload nor this total, so it is older than both.
        is_stale = row.points is None or all(
            _differ(row.points, p) for p in (before.uploaded, total)
        )
        has_changed = before.version > 1 or _differ(before.uploaded, total)
        if is_stale and has_changed:
            upload_file.may_be_skipped.append(standing.key)


def _differ(one: float, other: float) -> bool:
    """Return whether two totals differ by a hundredth of a point or more."""
    return abs(one - other) > 0.009
