"""Finish converting a class of an earlier format: the steps that need its grades worked out."""

import re

from msgspec.structs import replace

from logitlab.assignment.bank import Bank
from logitlab.classroom.grades.book import Book
from logitlab.classroom.grades.changes import HELD, scores_by_key
from logitlab.classroom.grades.sent_grades import sent_grade_from_scores
from logitlab.classroom.grades.standings import Standing
from logitlab.classroom.students.course import GradedClass
from logitlab.policy.entries import TOTAL
from logitlab.sheets import MarkRecord


def complete_migration(graded_class: GradedClass, bank: Bank) -> None:
    """Tie an earlier format's export rows and scores to the uploads that the class has."""
    state = graded_class.state
    accounts = Book(graded_class, bank).accounts.by_key.values()
    uploads = {a.row.row.id: a.handin.own for a in accounts if a.row and a.handin}
    state.rows = [replace(stored, upload=uploads.get(stored.row.id)) for stored in state.rows]
    standings = Book(graded_class, bank).standings(MarkRecord(graded_class.folder.mark_record))
    has_zip = any(name.endswith(".zip") for name in state.written)
    if state.rows or has_zip or graded_class.folder.gradebook_upload.exists():
        _record_as_gone_out(graded_class, standings)
    # Add the entries that old scores lack, so that these are not reported as changes.
    for key, scores in scores_by_key(standings, {}).items():
        if key in state.scores and scores[TOTAL] == state.scores[key][TOTAL]:
            present = {name: value for name, value in scores.items() if name != HELD}
            state.scores[key] = present | state.scores[key]


def _record_as_gone_out(graded_class: GradedClass, standings: list[Standing]) -> None:
    """Record each final grade as having gone out, unless upload.csv lacks that student.

    Earlier formats did not store which grades had gone out.
    """
    state, path, left_out = graded_class.state, graded_class.folder.gradebook_upload, set()
    upload = path.read_text("utf-8", "replace") if path.exists() else ""
    cells = set(re.findall(r'[^\s,"#]+', upload))
    # A translated worksheet may join its word for "Participant" to the number that starts a row.
    cells.update(re.findall(r"(?m)^[^\d,]+(\d+),", upload))
    for standing in standings:
        scores, stored = state.scores.get(standing.key, {HELD: 1}), standing.account.row
        has_total = TOTAL in standing.grade.overridden or None not in scores.values()
        if not has_total or HELD in scores or standing.is_group:
            continue
        if upload and stored and stored.row.id not in cells:
            left_out.add(stored.row.id)  # excused, a draft, or locked
        else:
            state.returned.append(sent_grade_from_scores(standing, scores))
    state.rows = [replace(stored, was_left_out=stored.row.id in left_out) for stored in state.rows]
