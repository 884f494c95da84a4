"""Write everything that people read, from the stored records, the marks and the policy."""

from dataclasses import dataclass
from typing import Any

from msgspec import json
from msgspec.structs import replace

from logitlab import paths, sheets
from logitlab.bank import Bank, Rubric, read_bank
from logitlab.classroom.findings import findings
from logitlab.classroom.folder import ClassFolder, Scores
from logitlab.classroom.run import conditions
from logitlab.classroom.standings import Standing, answers_to_mark, standings
from logitlab.files import write_atomically
from logitlab.policy import Policy
from logitlab.render.gradescope import gradescope_results
from logitlab.render.pages import render_page


@dataclass(frozen=True)
class Published:
    assignment: str
    out_of: float
    points: dict[str, float]
    standings: list[Standing]
    notices: list[str]  # about course.toml
    unmarked: int
    changes: list[str]


def publish(folder: ClassFolder, policy: Policy) -> Published:
    bank, records, state = read_bank(folder.bank), folder.records(), folder.state()
    assert state
    rules = policy.for_assignment(bank.assignment)
    students = [record.student for record in records]
    notices = [
        *policy.stray_assignments(paths.course_questions()),
        *rules.stray_entries(students, [question.name for question in bank.questions]),
        *filter(None, [rules.lateness_notice(students)]),
    ]
    marks = sheets.read_marks(folder.marks)
    worth = rules.max_points(bank.points)
    answers = {record.student.key: answers_to_mark(record.result) for record in records}
    sheets.write_marks(folder.marks, _written_questions(bank, worth), answers, marks)

    everyone = standings(bank, records, marks, rules, conditions(folder, policy.limits))
    unmarked = sum(s.grade.points[name] is None for s in everyone for name in s.markings)
    for standing in everyone:
        own = folder.student(standing.student.key)
        write_atomically(own / "results.json", json.format(json.encode(_results(standing))))
        write_atomically(own / "feedback.html", render_page("feedback", bank=bank, s=standing))
    sheets.write_table(folder.grades, _grade_rows(bank, everyone))
    report = render_page(
        "report",
        bank=bank,
        everyone=everyone,
        found=findings(bank, everyone),
        notices=notices,
        unmarked=unmarked,
    )
    write_atomically(folder.report, report)
    scores = {s.student.key: _scores(s) for s in everyone}
    changes = [change for key in scores if (change := _change(key, state.scores, scores))]
    folder.save_state(replace(state, scores=scores))
    out_of = round(sum(worth.values()), 2)
    return Published(bank.assignment, out_of, worth, everyone, notices, unmarked, changes)


def _scores(standing: Standing) -> Scores:
    grade = standing.grade
    return {**grade.points, "days late": grade.days_late, "total": grade.total}


def _change(key: str, before: dict[str, Scores], after: dict[str, Scores]) -> str | None:
    """A first mark for a written answer is no news to the one who entered it."""
    old, new = before.get(key), after[key]
    if old is None:
        return None
    moved = [name for name in new if name != "total" and old.get(name) != new[name]]
    is_only_marking = moved and all(old.get(name) is None for name in moved)
    if is_only_marking or (not moved and old["total"] == new["total"]):
        return None
    causes = ", ".join(moved) or "course.toml"
    return f"{key}: {old['total']:g} to {new['total']:g} ({causes})"


def _written_questions(bank: Bank, worth: dict[str, float]) -> list[sheets.Question]:
    return [
        sheets.Question(q.name, worth[q.name], "\n".join(q.judged_by.lines(worth[q.name])))
        for q in bank.questions
        if isinstance(q.judged_by, Rubric)
    ]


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


def _grade_rows(bank: Bank, everyone: list[Standing]) -> list[list[str | float | None]]:
    names = [question.name for question in bank.questions]
    last = ["total", "out_of", "raw_total", "days_late", "penalty", "complete", "name", "remarks"]
    rows: list[list[str | float | None]] = [["student", "status", *names, *last]]
    for standing in everyone:
        student, grade = standing.student, standing.grade
        overridden = [f"Overridden: {', '.join(grade.overridden)}."] if grade.overridden else []
        rows.append(
            [
                student.key,
                standing.status,
                *(grade.points[name] for name in names),
                *(grade.total, grade.max_total, grade.raw_total, grade.days_late, grade.penalty),
                "no" if standing.withheld_because else "yes",
                student.name,
                " ".join([*standing.concerns, *overridden, *student.remarks]),
            ]
        )
    return rows
