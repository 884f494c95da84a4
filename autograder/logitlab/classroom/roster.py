"""Read an LMS's gradebook export for a class, and list the totals to fill in."""

from pathlib import Path

from logitlab import sheets
from logitlab.classroom.folder import Enrolment
from logitlab.classroom.publish import Published
from logitlab.classroom.setup import OpenClass
from logitlab.classroom.standings import Standing
from logitlab.errors import UserError
from logitlab.policy import Rules
from logitlab.policy.settings import names_of
from logitlab.sheets.matching import match_students


def refuse_out(room: OpenClass, out: Path, export: Path) -> None:
    """The file to upload must not take the place of one that has another job."""
    if out.exists() and export.exists() and out.samefile(export):
        raise UserError(f"{out} is the export itself. Choose another name for the file to upload.")
    room.refuse_target(out, ".csv")


def learn_roster(room: OpenClass, path: Path) -> sheets.Export:
    """Read the export, and remember its ids and groups for every later command."""
    students = [handin.student for handin in room.state.handins.values()]
    export = sheets.read_export(path, [student.name for student in students])
    matches = match_students(students, export.people, export.system)
    uploaders = {
        match.people[0].row: student.key
        for student, match in zip(students, matches, strict=True)
        if not match.problem
    }
    room.state.roster = [
        Enrolment(
            person.name,
            person.ids,
            person.group,
            uploaders.get(person.row, ""),
            bool(person.late_status),
        )
        for person in export.people
    ]
    room.state.roster_system = export.system
    return export


def gradebook_entries(published: Published, rules: Rules) -> list[sheets.GradebookEntry]:
    return [
        sheets.GradebookEntry(
            s.student,
            None if s.withheld_because else s.grade.total,
            s.withheld_because,
            _accepts_draft(s, rules),
        )
        for s in published.standings
        if not s.member.is_group
    ]


def _accepts_draft(standing: Standing, rules: Rules) -> bool:
    sharing = standing.member.sharing
    names = names_of(standing.student) | sharing.group | sharing.uploader
    is_timed = any(rules.entries(table, names) for table in ("handed_in", "days_late"))
    return is_timed or "total" in standing.grade.overridden
