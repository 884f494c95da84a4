"""Write the views of a class's book: grades.csv, the report, and each student's feedback."""

from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from msgspec import json
from msgspec.structs import replace

from logitlab import sheets
from logitlab.assignment.bank import Bank
from logitlab.assignment.digests import digest
from logitlab.classroom.grades.attempts import MISSING
from logitlab.classroom.grades.book import Book
from logitlab.classroom.grades.changes import changes, shown_scores
from logitlab.classroom.grades.notices import idle_settings, untimed_work
from logitlab.classroom.grades.returned import note_accepted
from logitlab.classroom.grades.standings import Standing
from logitlab.classroom.marking.sheets import update_marks
from logitlab.classroom.marking.written_answers import Attempt
from logitlab.classroom.quiz.findings import quiz_findings
from logitlab.classroom.quiz.rows import HOW_TO_MEND
from logitlab.classroom.reports.feedback_files import feedback_file
from logitlab.classroom.reports.findings import findings
from logitlab.classroom.similarity.comparing import similar
from logitlab.classroom.storage.opening import OpenClass
from logitlab.classroom.storage.state import RefusedRow
from logitlab.classroom.students.accounts import Accounts
from logitlab.policy.holds import Code, describe
from logitlab.render.gradescope import gradescope_results
from logitlab.render.pages import render_page
from logitlab.sheets.table import Cell

_REPLACED = "A separate file replaces the download's upload. To undo that, grade with --student."


@dataclass(frozen=True)
class Published:
    assignment: str
    points: dict[str, float]
    standings: list[Standing]
    absent: list[Standing]  # of those whom only an export has
    accounts: Accounts
    attempts: dict[str, Attempt]
    marks: sheets.MarkRecord
    idle_settings: list[str]
    notices: list[str]  # those, and what else is worth knowing about course.toml
    new_notices: list[str]  # those that no command has printed yet
    changes: list[str]
    refused: list[RefusedRow]  # of a quiz's answers

    @property
    def out_of(self) -> float:
        return round(sum(self.points.values()), 2)

    @property
    def unmarked(self) -> set[tuple[str, str]]:
        """The attempt's key and the question, for each answer that a total waits for."""
        return {
            (one.attempt.key, name)
            for standing in self.standings
            for name, one in standing.unscored
            if one.marking
        }


def publish(
    room: OpenClass, more_sheets: Sequence[Path] = (), confirm: Collection[str] = ()
) -> Published:
    """Read the marks, settle the holds named in `confirm`, and write the class's files."""
    state, bank, book = room.state, room.bank, Book(room, room.bank)
    marks = update_marks(room, book.attempts, more_sheets)
    room.notes += book.confirm(confirm, marks)
    standings, accounts = book.standings(marks), book.accounts
    note_accepted(state, standings)
    idle = idle_settings(room, accounts, bank.points)
    notices = [*idle, *filter(None, [untimed_work(room, accounts)])]
    published = Published(
        bank.assignment,
        room.rules.max_points(bank.points),
        standings,
        book.standings(marks, of_absent=True),
        accounts,
        book.attempts,
        marks,
        idle,
        notices,
        [notice for notice in notices if digest(notice) not in state.told],
        list(changes(state.scores, shown_scores(standings, state.scores))),
        state.refused,
    )
    _write_feedback(room, standings)
    room.outputs.write(room.folder.grades, sheets.encode_csv(_grade_rows(bank, standings)))
    _write_report(room, published)
    return published


def mark_as_shown(room: OpenClass, published: Published, fresh_upload: Path | None = None) -> None:
    """Call this once the changes have been printed, so that a failed command loses no notice."""
    scores, upload = shown_scores(published.standings, room.state.scores), room.folder.upload
    is_fresh = fresh_upload is not None and fresh_upload.resolve() == upload.resolve()
    if scores != room.state.scores and upload.exists() and not is_fresh:
        moved = room.outputs.set_aside(upload)
        room.notes.append(f"{upload} was out of date, and is now {moved}. Run `gradebook` again.")
    room.state.scores, room.state.told = scores, [digest(text) for text in published.notices]


def holds_of_class(standings: Iterable[Standing]) -> dict[str, list[str]]:
    """Each hold that one step settles for everyone, with the keys of the students who wait."""
    found: dict[str, list[str]] = {}
    for standing in standings:
        for hold in standing.holds:
            if hold.is_of_class and not standing.is_group:
                found.setdefault(describe([hold]), []).append(standing.key)
    return found


def _write_report(room: OpenClass, published: Published) -> None:
    folder, bank, everyone = room.folder, room.bank, published.standings
    quiz = quiz_findings(room, published.accounts, everyone) if room.state.is_quiz else None
    for_staff = {
        "bank": bank,
        "similar": None if quiz else similar(bank, [s for s in everyone if s.work == s.key]),
        "work": {
            s.key: [one.key for one in s.attempts if folder.work_page(one.key).exists()]
            for s in everyone
        },
    }
    report = render_page(
        "report",
        everyone=everyone,
        found=findings(bank, [standing for standing in everyone if not standing.is_excused]),
        describe=describe,
        notices=published.notices,
        class_holds=holds_of_class(everyone),
        unmarked=len(published.unmarked),
        quiz=quiz,
        refused=published.refused,
        how_to_mend=HOW_TO_MEND,
        **for_staff,
    )
    room.outputs.write(folder.report, report)
    if not quiz:  # whose sheets all differ
        room.outputs.write(folder.similar, render_page("similar", **for_staff))


def _write_feedback(room: OpenClass, everyone: list[Standing]) -> None:
    folder, outputs = room.folder, room.outputs
    for standing in everyone:
        own = folder.student(standing.key)
        if standing.result.status != MISSING or own.exists():  # a folder that is away may come back
            page = feedback_file("feedback.html", folder, room.bank, standing)
            outputs.write(own / "results.json", json.format(json.encode(_results(standing))))
            outputs.write(own / "feedback.html", page)
    keys = {standing.key for standing in everyone}
    for name in list(outputs.written):
        path = folder.root / name
        if name.startswith("students/") and path.parent.name not in keys:
            outputs.remove(path)
            with suppress(OSError):
                path.parent.rmdir()


def _results(standing: Standing) -> dict[str, Any]:
    grade = standing.grade
    # A record may be older than the cases, and hold an exercise that has since been removed.
    current = [e for e in standing.result.exercises if e.name in grade.points]
    results = gradescope_results(
        replace(standing.result, exercises=current), grade.points, grade.max_points
    )
    results["output"] = "\n".join([results["output"], *standing.about_total])
    results["tests"] += [
        {
            "name": name,
            "score": grade.points[name],
            "max_score": grade.max_points[name],
            "output": marking.comment,
            "visibility": "after_published",
            "extra_data": {"exercise": name},
        }
        for name, marking in standing.markings.items()
        if grade.points[name] is not None
    ]
    return results if standing.is_excused else {"score": grade.total, **results}


def _grade_rows(bank: Bank, everyone: list[Standing]) -> list[list[Cell]]:
    last = ["total", "out_of", "raw_total", "days_late", "penalty", "complete", "name", "remarks"]
    rows: list[list[Cell]] = [["student", "status", *bank.points, *last]]
    for standing in everyone:
        grade = standing.grade
        total = [None, 0] if standing.is_excused else [grade.total, grade.max_total]
        rows.append(
            [
                standing.key,
                standing.status,
                *(grade.points[name] for name in bank.points),
                *total,
                *(grade.raw_total, grade.days_late, None if standing.is_excused else grade.penalty),
                "yes" if standing.is_final else "no",
                standing.name,
                " ".join(_remarks(standing)),
            ]
        )
    return rows


def _remarks(standing: Standing) -> list[str]:
    account, grade = standing.account, standing.grade
    holds = [hold for hold in standing.holds if hold.code is not Code.UNMARKED]
    remarks = [describe(holds)] if holds else []
    if grade.overridden:
        remarks += [
            f"Overridden: {', '.join(grade.overridden)}.",
            *dict.fromkeys(grade.reasons.values()),
        ]
    if used := standing.lateness.slip_days_used:
        remarks.append(f"Slip days used: {used}.")
    if account.revisions:
        remarks.append(f"Revised in {', '.join(handin.key for handin in account.revisions)}.")
    if account.handin and account.work != account.key:
        remarks.append(f"In {standing.group}, graded on the upload {account.work}.")
    elif account.handin:
        remarks += account.handin.student.remarks
        if account.handin.replacement is not None:
            remarks.append(_REPLACED)
    return remarks
