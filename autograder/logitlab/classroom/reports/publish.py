"""Work out a class's standings, and write grades.csv, the report and each student's feedback."""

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
from logitlab.classroom.grades.changes import describe_changes, scores_by_key
from logitlab.classroom.grades.notices import ineffective_settings, untimed_work_notice
from logitlab.classroom.grades.sent_grades import refresh_sent_grades
from logitlab.classroom.grades.standings import Standing
from logitlab.classroom.marking.sheets import update_marks
from logitlab.classroom.marking.written_answers import Attempt
from logitlab.classroom.quiz.findings import quiz_findings
from logitlab.classroom.quiz.rows import HOW_TO_MEND
from logitlab.classroom.reports.feedback_files import feedback_file
from logitlab.classroom.reports.findings import class_findings
from logitlab.classroom.similarity.comparing import find_similar_work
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
    """All that `publish` worked out, for the rest of the command to print or pack."""

    assignment: str
    points: dict[str, float]  # what each question is worth
    standings: list[Standing]
    absent: list[Standing]  # of the students whom only an export lists
    accounts: Accounts
    attempts: dict[str, Attempt]
    marks: sheets.MarkRecord
    ineffective_settings: list[str]  # a message for each setting with no effect
    notices: list[str]  # those messages, and any other about course.toml
    new_notices: list[str]  # those that no command has printed yet
    changes: list[str]  # a line for each grade that has changed since the last command
    refused: list[RefusedRow]  # of a quiz's answers

    @property
    def out_of(self) -> float:
        """What the whole assignment is worth."""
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
    classroom: OpenClass, more_sheets: Sequence[Path] = (), confirm: Collection[str] = ()
) -> Published:
    """Read the marks, settle the holds named in `confirm`, and write the class's files.

    Every command that shows or sends grades calls this first.
    """
    state, bank, book = classroom.state, classroom.bank, Book(classroom, classroom.bank)
    marks = update_marks(classroom, book.attempts, more_sheets)
    classroom.notes += book.confirm(confirm, marks)
    standings, accounts = book.standings(marks), book.accounts
    refresh_sent_grades(state, standings)
    ineffective = ineffective_settings(classroom, accounts, bank.points)
    notices = list(ineffective)
    if untimed := untimed_work_notice(classroom, accounts):
        notices.append(untimed)
    published = Published(
        assignment=bank.assignment,
        points=classroom.rules.max_points(bank.points),
        standings=standings,
        absent=book.standings(marks, for_absent=True),
        accounts=accounts,
        attempts=book.attempts,
        marks=marks,
        ineffective_settings=ineffective,
        notices=notices,
        new_notices=[notice for notice in notices if digest(notice) not in state.told],
        changes=list(describe_changes(state.scores, scores_by_key(standings, state.scores))),
        refused=state.refused,
    )
    _write_feedback(classroom, standings)
    classroom.outputs.write(
        classroom.folder.grades, sheets.encode_csv(_grade_rows(bank, standings))
    )
    _write_report(classroom, published)
    return published


def mark_as_shown(
    classroom: OpenClass, published: Published, fresh_upload: Path | None = None
) -> None:
    """Remember the scores and notices that were printed, and set aside an outdated upload.csv.

    Call this only after printing them, so that a failed command loses no notice. `fresh_upload` is
    the file that this command has just written, if any.
    """
    scores = scores_by_key(published.standings, classroom.state.scores)
    upload = classroom.folder.gradebook_upload
    is_fresh = fresh_upload is not None and fresh_upload.resolve() == upload.resolve()
    if scores != classroom.state.scores and upload.exists() and not is_fresh:
        moved = classroom.outputs.set_aside(upload)
        classroom.notes.append(
            f"{upload} was out of date, and is now {moved}. Run `gradebook` again."
        )
    classroom.state.scores = scores
    classroom.state.told = [digest(text) for text in published.notices]


def class_wide_holds(standings: Iterable[Standing]) -> dict[str, list[str]]:
    """Return the text of each class-wide hold, with the keys of the students who wait on it."""
    found: dict[str, list[str]] = {}
    for standing in standings:
        for hold in standing.holds:
            if hold.is_class_wide and not standing.is_group:
                found.setdefault(describe([hold]), []).append(standing.key)
    return found


def _write_report(classroom: OpenClass, published: Published) -> None:
    """Write report.html and, for homework, similar.html."""
    folder, bank, everyone = classroom.folder, classroom.bank, published.standings
    quiz = (
        quiz_findings(classroom, published.accounts, everyone) if classroom.state.is_quiz else None
    )
    common = {  # what both pages need
        "bank": bank,
        "similar": None
        if quiz
        else find_similar_work(bank, [s for s in everyone if s.upload_key == s.key]),
        "work": {  # for each student, the keys of their attempts that have a work page
            s.key: [one.key for one in s.attempts if folder.work_page(one.key).exists()]
            for s in everyone
        },
    }
    report = render_page(
        "report",
        everyone=everyone,
        found=class_findings(bank, [standing for standing in everyone if not standing.is_excused]),
        describe=describe,
        notices=published.notices,
        class_holds=class_wide_holds(everyone),
        unmarked=len(published.unmarked),
        quiz=quiz,
        refused=published.refused,
        how_to_mend=HOW_TO_MEND,
        **common,
    )
    classroom.outputs.write(folder.report, report)
    if not quiz:  # a quiz's sheets all differ, so there is nothing to compare
        classroom.outputs.write(folder.similar, render_page("similar", **common))


def _write_feedback(classroom: OpenClass, everyone: list[Standing]) -> None:
    """Write each student's feedback and results.json, and remove those of former students."""
    folder, outputs = classroom.folder, classroom.outputs
    for standing in everyone:
        student_folder = folder.student(standing.key)
        # A student's folder that has been moved away is not made again, since it may come back.
        if standing.result.status != MISSING or student_folder.exists():
            page = feedback_file("feedback.html", folder, classroom.bank, standing)
            outputs.write(
                student_folder / "results.json", json.format(json.encode(_results_json(standing)))
            )
            outputs.write(student_folder / "feedback.html", page)
    keys = {standing.key for standing in everyone}
    for name in list(outputs.written):
        path = folder.root / name
        if name.startswith("students/") and path.parent.name not in keys:
            outputs.remove(path)
            with suppress(OSError):
                path.parent.rmdir()


def _results_json(standing: Standing) -> dict[str, Any]:
    """Return the content of a student's results.json, in Gradescope's format."""
    grade = standing.grade
    # A record may be older than the cases, and hold an exercise that has since been removed.
    current = [e for e in standing.result.exercises if e.name in grade.points]
    results = gradescope_results(
        replace(standing.result, exercises=current), grade.points, grade.max_points
    )
    results["output"] = "\n".join([results["output"], *standing.notes_on_total])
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
    """Return the header and rows of grades.csv."""
    last = ["total", "out_of", "raw_total", "days_late", "penalty", "complete", "name", "remarks"]
    rows: list[list[Cell]] = [["student", "status", *bank.points, *last]]
    for standing in everyone:
        grade = standing.grade
        is_excused = standing.is_excused
        rows.append(
            [
                standing.key,
                standing.status,
                *(grade.points[name] for name in bank.points),
                None if is_excused else grade.total,
                0 if is_excused else grade.max_total,
                grade.raw_total,
                grade.days_late,
                None if is_excused else grade.penalty,
                "yes" if standing.is_final else "no",
                standing.name,
                " ".join(_remarks(standing)),
            ]
        )
    return rows


def _remarks(standing: Standing) -> list[str]:
    """Return the sentences of a student's `remarks` in grades.csv."""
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
    if account.handin and account.upload_key != account.key:
        remarks.append(f"In {standing.group}, graded on the upload {account.upload_key}.")
    elif account.handin:
        remarks += account.handin.student.remarks
        if account.handin.replacement is not None:
            remarks.append(_REPLACED)
    return remarks
