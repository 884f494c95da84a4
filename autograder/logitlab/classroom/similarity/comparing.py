"""Run the similarity check on a class's standings, and prepare its leads for the pages."""

from collections.abc import Sequence
from typing import NamedTuple

from logitlab.assignment.bank import Bank
from logitlab.classroom.grades.standings import Standing
from logitlab.classroom.similarity.leads import (
    PUBLISHED,
    Lead,
    Version,
    find_leads,
    side_by_side,
    tasks_of,
)
from logitlab.grading.parts import Part

MAX_SHOWN = 100  # leads
MAX_VERSIONS = 10  # students' answers that are shown for one lead


class Comparison(NamedTuple):
    """A lead, with its students' answers side by side."""

    lead: Lead
    versions: dict[str, list[Version]]  # by question


class SimilarWork(NamedTuple):
    """What the report and similar.html show of the similarity check."""

    found: int  # how many leads there are, shown or not
    shown: list[Comparison]
    foreign_ids: list[Standing]  # those who picked their data with an id that is not theirs
    compared: int  # uploads that could be read
    like_published: int  # how many of them are in a lead with the published answers


def find_similar_work(bank: Bank, uploads: Sequence[Standing]) -> SimilarWork:
    """Find the leads among the uploads, and lay out the answers of the strongest."""
    tasks, work = tasks_of(bank), {s.key: _answers(s) for s in uploads}
    groups = {s.key: s.group for s in uploads if s.group}

    def are_partners(one: str, other: str) -> bool:
        return one in groups and groups[one] == groups.get(other)

    found = find_leads(tasks.values(), work, are_partners)

    def versions(lead: Lead, name: str) -> list[Version]:
        model = {PUBLISHED: tasks[name].published} if lead.is_published else {}
        own = {key: work[key].get(name, "") for key in lead.students[:MAX_VERSIONS]}
        return side_by_side(tasks[name], model | own)

    shown = [
        Comparison(lead, {name: versions(lead, name) for name in lead.questions})
        for lead in found[:MAX_SHOWN]
    ]
    compared = sum(standing.result.status == "graded" for standing in uploads)
    like_published = sum(len(lead.students) for lead in found if lead.is_published)
    foreign_ids = [standing for standing in uploads if standing.has_foreign_id]
    return SimilarWork(len(found), shown, foreign_ids, compared, like_published)


def _answers(standing: Standing) -> dict[str, str]:
    """Return the student's code or written text for each question."""
    result = standing.result
    written = {name: answer or "" for name, answer in result.written.items()}
    # A result of 0.2.0 has only `written`. Later ones have each answer's parts too.
    written |= {name: _as_markdown(answer.parts) for name, answer in result.answers.items()}
    return {exercise.name: exercise.code for exercise in result.exercises} | written


def _as_markdown(parts: Sequence[Part]) -> str:
    """Return what the student typed, with code cells fenced.

    Outputs are left out, since right code prints alike.
    """
    forms = {"markdown": "{}", "raw": "{}", "code": "```\n{}\n```"}
    return "\n\n".join(forms[part.kind].format(part.text) for part in parts if part.kind in forms)
