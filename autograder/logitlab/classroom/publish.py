"""Write everything that people read, from the stored records, the marks and the policy."""

from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from msgspec import json
from msgspec.structs import replace

from logitlab import paths, sheets
from logitlab.bank import Bank
from logitlab.classroom.comparing import similar
from logitlab.classroom.feedback_files import feedback_file
from logitlab.classroom.findings import findings
from logitlab.classroom.folder import Handin, Scores
from logitlab.classroom.marking import update_marks
from logitlab.classroom.members import Membership
from logitlab.classroom.setup import OpenClass
from logitlab.classroom.standings import Standing, record_of, standings
from logitlab.classroom.written_answers import Attempt, answers_to_mark
from logitlab.grading.results import Result
from logitlab.policy import lateness_notice, stray_entries
from logitlab.render.gradescope import gradescope_results
from logitlab.render.pages import render_page
from logitlab.submission import Submitter

_HELD = "held back"
_REPLACED = "A separate file replaces the download's upload. To undo that, grade with --student."


@dataclass(frozen=True)
class Published:
    assignment: str
    out_of: float
    points: dict[str, float]
    standings: list[Standing]
    attempts: dict[str, Attempt]
    notices: list[str]  # about course.toml
    unmarked: set[tuple[str, str]]  # the upload and the question
    marks: sheets.MarkRecord
    changes: list[str]
    unknown: list[str]  # names in course.toml that fit no student so far


def publish(
    room: OpenClass, more_sheets: Sequence[Path] = (), confirmed: Collection[str] = ()
) -> Published:
    """`confirmed` are the keys of students whose entries in course.toml stand as they are."""
    folder, state, rules, bank = room.folder, room.state, room.rules, room.bank
    records = {key: record_of(folder, bank, handin) for key, handin in state.handins.items()}
    uploaders = [handin.student for handin in state.handins.values()]
    outcomes = {key: _outcome(record.result) for key, record in records.items()}
    membership = Membership(uploaders, outcomes, room.groups, state.roster, rules)
    notices = _notices(room, membership)
    attempts = {
        key: Attempt(
            key, membership.members[key].student.name, record.result, answers_to_mark(record.result)
        )
        for key, record in records.items()
    }
    marks = update_marks(room, attempts, more_sheets)

    everyone = standings(room, membership.members, records, marks, confirmed)
    uploads = [s for s in everyone if s.student.key in records]
    unmarked = {(s.member.work, name) for s in everyone for name in s.unmarked}
    _write_feedback(room, everyone)
    room.outputs.write(folder.grades, sheets.encode_csv(_grade_rows(bank, everyone, state.handins)))
    work = {s.student.key: s.member.work for s in everyone if s.member.work}
    for_staff = {
        "bank": bank,
        "similar": similar(bank, uploads),
        "work": {key: upload for key, upload in work.items() if folder.work_page(upload).exists()},
    }
    found = {"found": findings(bank, everyone), "notices": notices, "unmarked": len(unmarked)}
    room.outputs.write(
        folder.report, render_page("report", everyone=everyone, **found, **for_staff)
    )
    room.outputs.write(folder.similar, render_page("similar", **for_staff))
    scores = {s.student.key: _scores(s) for s in everyone}
    changes = [change for key in scores if (change := _change(key, state.scores, scores))]
    worth = rules.max_points(bank.points)
    out_of = round(sum(worth.values()), 2)
    return Published(
        bank.assignment,
        out_of,
        worth,
        everyone,
        attempts,
        notices,
        unmarked,
        marks,
        changes,
        membership.unknown,
    )


def mark_as_shown(room: OpenClass, published: Published, fresh_upload: Path | None = None) -> None:
    """Call this once the changes have been printed, so that a failed command loses no notice."""
    scores = {s.student.key: _scores(s) for s in published.standings}
    upload = room.folder.upload
    is_fresh = fresh_upload is not None and fresh_upload.resolve() == upload.resolve()
    if scores != room.state.scores and upload.exists() and not is_fresh:
        moved = room.outputs.set_aside(upload)
        room.notes.append(f"{upload} was out of date, and is now {moved}. Run `gradebook` again.")
    room.state.scores = scores


def _outcome(result: Result) -> object:
    return result.status, [exercise.fraction for exercise in result.exercises], result.written


def _notices(room: OpenClass, membership: Membership) -> list[str]:
    bank, members = room.bank, membership.members.values()
    names = [member.student for member in members] + list(map(Submitter, membership.group_names))
    uploaders = [member.student for member in members if member.work == member.student.key]
    return [
        *room.policy.stray_assignments({*paths.assignments(room.own_solutions), bank.assignment}),
        *membership.notices,
        *stray_entries(room.rules, names, bank.points),
        *filter(None, [lateness_notice(room.rules, uploaders)]),
    ]


def _write_feedback(room: OpenClass, everyone: list[Standing]) -> None:
    folder, outputs, bank = room.folder, room.outputs, room.bank
    for standing in everyone:
        own = folder.student(standing.student.key)
        outputs.write(own / "results.json", json.format(json.encode(_results(standing))))
        outputs.write(own / "feedback.html", feedback_file("feedback.html", folder, bank, standing))
    keys = {standing.student.key for standing in everyone}
    for name in list(outputs.written):
        path = folder.root / name
        if name.startswith("students/") and path.parent.name not in keys:  # no longer in a group
            outputs.remove(path)
            with suppress(OSError):
                path.parent.rmdir()


def _scores(standing: Standing) -> Scores:
    grade = standing.grade
    days = None if grade.days_late is None else float(grade.days_late)
    held = {_HELD: 1.0} if standing.withheld_because else {}
    return {**grade.points, "days late": days, "total": grade.total, **held}


def _change(key: str, before: dict[str, Scores], after: dict[str, Scores]) -> str | None:
    """A line on how a student's total changed. None if it did not, or only by a first mark."""
    old, new = before.get(key), after[key]
    if old is None:
        return None
    moved = [name for name in new if name not in ("total", _HELD) and old.get(name) != new[name]]
    is_only_marking = moved and all(old.get(name) is None for name in moved)
    if is_only_marking or (not moved and old["total"] == new["total"]):
        return None
    causes = ", ".join(moved) or "course.toml"
    return f"{key}: {old['total']:g} to {new['total']:g} ({causes})"


def _results(standing: Standing) -> dict[str, Any]:
    grade = standing.grade
    # A record may be older than the cases, and hold an exercise that has since been removed.
    current = [e for e in standing.result.exercises if e.name in grade.points]
    results = gradescope_results(
        replace(standing.result, exercises=current), grade.points, grade.max_points
    )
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
    return {"score": grade.total, **results}


def _grade_rows(
    bank: Bank, everyone: list[Standing], handins: Mapping[str, Handin]
) -> list[list[str | float | None]]:
    names = [question.name for question in bank.questions]
    last = ["total", "out_of", "raw_total", "days_late", "penalty", "complete", "name", "remarks"]
    rows: list[list[str | float | None]] = [["student", "status", *names, *last]]
    for standing in everyone:
        student, grade = standing.student, standing.grade
        overridden = [f"Overridden: {', '.join(grade.overridden)}."] if grade.overridden else []
        handin = handins.get(student.key)
        replaced = [_REPLACED] if handin and handin.replacement is not None else []
        reasons = dict.fromkeys(grade.reasons.values())
        rows.append(
            [
                student.key,
                standing.status,
                *(grade.points[name] for name in names),
                *(grade.total, grade.max_total, grade.raw_total, grade.days_late, grade.penalty),
                "no" if standing.withheld_because else "yes",
                student.name,
                " ".join([*standing.concerns, *overridden, *reasons, *student.remarks, *replaced]),
            ]
        )
    return rows
