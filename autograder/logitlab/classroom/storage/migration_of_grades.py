"""Finish converting a class of an earlier format, with what only its book can tell."""

import re

from msgspec.structs import replace

from logitlab.assignment.bank import Bank
from logitlab.classroom.grades.book import Book
from logitlab.classroom.grades.changes import HELD, shown_scores
from logitlab.classroom.grades.returned import record_from_scores
from logitlab.classroom.grades.standings import Standing
from logitlab.classroom.students.course import GradedClass
from logitlab.policy.entries import TOTAL
from logitlab.sheets import MarkRecord


def complete_migration(graded: GradedClass, bank: Bank) -> None:
    """Tie all that an earlier format stored to the uploads that the class has now."""
    state = graded.state
    accounts = Book(graded, bank).accounts.by_key.values()
    uploads = {a.row.row.id: a.handin.own for a in accounts if a.row and a.handin}
    state.rows = [replace(kept, upload=uploads.get(kept.row.id)) for kept in state.rows]
    standings = Book(graded, bank).standings(MarkRecord(graded.folder.mark_record))
    has_zip = any(name.endswith(".zip") for name in state.written)
    if state.rows or has_zip or graded.folder.upload.exists():
        _record_as_gone_out(graded, standings)
    # What is shown has gained flags, which alone are no change.
    for key, scores in shown_scores(standings, {}).items():
        if key in state.scores and scores[TOTAL] == state.scores[key][TOTAL]:
            state.scores[key] = {n: p for n, p in scores.items() if n != HELD} | state.scores[key]


def _record_as_gone_out(graded: GradedClass, standings: list[Standing]) -> None:
    """Earlier formats had no such record, so final grades count, unless the upload lacks them."""
    state, path, left_out = graded.state, graded.folder.upload, set()
    upload = path.read_text("utf-8", "replace") if path.exists() else ""
    # A translated worksheet may join its word for "Participant" to the number.
    cells = {*re.findall(r'[^\s,"#]+', upload), *re.findall(r"(?m)^[^\d,]+(\d+),", upload)}
    for standing in standings:
        scores, kept = state.scores.get(standing.key, {HELD: 1}), standing.account.row
        is_whole = TOTAL in standing.grade.overridden or None not in scores.values()
        if not is_whole or HELD in scores or standing.is_group:
            continue
        if upload and kept and kept.row.id not in cells:
            left_out.add(kept.row.id)  # excused, a draft, or locked
        else:
            state.returned.append(record_from_scores(standing, scores))
    state.rows = [replace(kept, was_left_out=kept.row.id in left_out) for kept in state.rows]
