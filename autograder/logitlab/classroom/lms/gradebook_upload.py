"""The view of a class's book that goes into the LMS's gradebook."""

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
class Target:
    """The column of an export that takes this class's totals."""

    export: sheets.Export
    column: Column
    scale: float
    source: str  # the export's digest


@dataclass
class Filling:
    """What became of each student. Every dict is by key."""

    target: Target
    data: bytes = b""
    filled: list[Standing] = field(default_factory=list)
    replaced: dict[str, str] = field(default_factory=dict)  # the export's grade, and ours
    by_name: dict[str, str] = field(default_factory=dict)  # whom the name fits
    held: list[Standing] = field(default_factory=list)
    unmatched: dict[str, str] = field(default_factory=dict)  # the reason
    excused: dict[str, str] = field(default_factory=dict)  # what is done about it
    elsewhere: int = 0  # students whom only another export lists
    not_submitted: list[str] = field(default_factory=list)
    may_be_skipped: list[str] = field(default_factory=list)  # by Moodle's import

    @property
    def is_empty(self) -> bool:
        return not (self.filled or (self.excused and self.target.export.system == CANVAS))


def read_target(
    room: OpenClass, path: Path, title: str | None, *, rescale: bool, afresh: bool
) -> Target | None:
    """Take the export into the class. Practice has no column, and so no target."""
    export = sheets.read_export(path, [h.student.name for h in room.state.handins.values()])
    if not room.is_for_credit:
        take_export(room, export, export.students, afresh=afresh)
        return None
    column = find_column(export, room.state.assignment, title)
    scale = column_scale(
        export, column, sum(room.rules.max_points(room.bank.points).values()), rescale
    )
    source = take_export(room, export, students_in(export, column, scale), afresh=afresh)
    return Target(export, column, scale, source)


def refuse_out(room: OpenClass, out: Path, export: Path) -> None:
    """The file to upload must not take the place of one that has another job."""
    if out.exists() and export.exists() and out.samefile(export):
        raise UserError(f"{out} is the export itself. Choose another name for the file to upload.")
    room.refuse_target(out, ".csv")


def fill(target: Target, published: Published) -> Filling:
    """Put each final total into its row."""
    filling, matches = Filling(target), published.accounts.people.matches
    cells: dict[int, float | str] = {}
    for standing in (s for s in published.standings if not s.is_group):
        key, kept, person = standing.key, standing.account.row, standing.account.person
        assert person
        if kept is None or kept.export != target.source:
            if kept or (person.is_enrolled and not (key in matches and matches[key].problem)):
                filling.elsewhere += 1
            else:
                problem = matches[key].problem if key in matches else ""
                filling.unmatched[key] = problem or f"No row has the id {key!r}."
            continue
        if key in matches and matches[key].is_by_name:
            filling.by_name[key] = person.label
        if not standing.is_final:
            filling.held.append(standing)
        elif standing.is_excused and kept.row.is_excused:
            filling.excused[key] = "As in the gradebook."
        elif standing.is_excused and target.export.system == CANVAS:
            cells[kept.row.number], filling.excused[key] = EXCUSED, f"The upload has {EXCUSED}."
        elif standing.is_excused:
            filling.excused[key] = f"Excuse them in {target.export.system} yourself."
        else:
            cells[kept.row.number] = round(standing.grade.total * target.scale, 2)
            _note_filled(filling, standing, kept.row)
    in_doubt = {p for key in filling.unmatched if key in matches for p in matches[key].people}
    filling.not_submitted = [
        account.row.row.person.label
        for account in published.accounts.absent
        if account.row and account.row.export == target.source and account.person not in in_doubt
    ]
    filling.data = encode_upload(target.export, target.column, cells)
    return filling


def _note_filled(filling: Filling, standing: Standing, row: sheets.ExportRow) -> None:
    total, scale, before = standing.grade.total, filling.target.scale, standing.account.returned
    filling.filled.append(standing)
    if row.points is not None and _differ(row.points, total):
        filling.replaced[standing.key] = f"{row.points * scale:g} to {round(total * scale, 2):g}"
    if filling.target.export.system == MOODLE and before and before.uploaded is not None:
        # The worksheet shows neither the last upload nor this total, so it is older than both.
        is_stale = row.points is None or all(
            _differ(row.points, p) for p in (before.uploaded, total)
        )
        has_changed = before.version > 1 or _differ(before.uploaded, total)
        if is_stale and has_changed:
            filling.may_be_skipped.append(standing.key)


def _differ(one: float, other: float) -> bool:
    return abs(one - other) > 0.009
