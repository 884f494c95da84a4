"""The record of grades that have gone out, and whether a later, lower grade was asked for.

A grade may fall through something meant for that student: their new work, a new override or hand-in
time, or a new mark for their answer. Each of these accounts only for the part that it affects.
"""

from collections.abc import Iterable

from msgspec.structs import replace

from logitlab.assignment.digests import digest
from logitlab.classroom.grades.standings import Standing
from logitlab.classroom.storage.state import ClassState, Returned, Scores
from logitlab.course.people import KEY
from logitlab.policy.entries import TOTAL

_LATENESS = "lateness"
_ROUNDING = 0.004
_ROUNDING_OF_PERCENT = 0.1


def note_returned(state: ClassState, standings: Iterable[Standing], *, is_upload: bool) -> None:
    """Record these grades as having gone out, to the gradebook or else to the students."""
    records = {record.key: record for record in state.returned}
    for standing in standings:
        if standing.is_excused:
            continue
        before, record = standing.account.returned, _record(standing)
        if before:
            records.pop(before.key, None)
            version = before.version + (before.total != record.total)
            record = replace(record, uploaded=before.uploaded, version=version)
        records[record.key] = replace(record, uploaded=record.total) if is_upload else record
    state.returned = [records[key] for key in sorted(records)]


def note_accepted(state: ClassState, standings: Iterable[Standing]) -> None:
    """Bring the parts and facts of each record up to those of a final grade. Its total stays.

    So a fact that has lowered nothing cannot account for a later fall.
    """
    records = {record.key: record for record in state.returned}
    for standing in standings:
        if (before := standing.account.returned) and standing.is_final and not standing.is_excused:
            records[before.key] = replace(
                _record(standing),
                key=before.key,
                total=before.total,
                out_of=before.out_of,
                uploaded=before.uploaded,
                version=before.version,
            )
    state.returned = list(records.values())


def record_from_scores(standing: Standing, scores: Scores) -> Returned:
    """For a class of an earlier format, which stored only the scores that it last showed."""
    record = _record(standing)
    points = {name: scores.get(name) for name in record.points}
    total, raw_total = scores[TOTAL] or 0, sum(filter(None, points.values()))
    percent = 100 * (1 - total / raw_total) if raw_total else 0
    return replace(record, total=total, points=points, percent_off=percent, uploaded=total)


def unasked_falls(standing: Standing) -> list[str]:
    """If the total is below the one that went out: the parts that fell with nobody asking."""
    before, grade = standing.account.returned, standing.grade
    if before is None or not _is_lower(grade.total, grade.max_total, before.total, before.out_of):
        return []
    asked = {part for part, _ in set(_facts(standing)) - set(before.facts)}
    percent_limit = before.percent_off + _ROUNDING_OF_PERCENT
    is_penalty_raised = standing.rules.late.percent_for(before.days_charged) > percent_limit
    if any((part, "") in before.facts for part in asked) and not is_penalty_raised:
        asked.add(_LATENESS)
    handin = standing.account.handin
    # A quiz's row is not new work when it changes. A spreadsheet may have rounded it.
    if TOTAL in asked or (handin and handin.current != before.upload and not handin.typed):
        return []
    if before.is_total_overridden and TOTAL not in grade.overridden:
        return ["the override of the total is gone"]
    if grade.max_points != before.max_points:
        return ["the points have changed"]
    fallen = [
        name
        for name, points in grade.points.items()
        if (points or 0) < (before.points.get(name) or 0) - _ROUNDING
    ]
    if grade.percent_off > percent_limit:
        fallen.append(_LATENESS)
    return [part for part in fallen if part not in asked]


def _is_lower(total: float, out_of: float, earlier: float, earlier_out_of: float) -> bool:
    """In points, or as a share."""
    scaled = earlier * out_of / earlier_out_of if earlier_out_of else earlier
    return total < earlier - _ROUNDING or total < scaled - 0.05


def _record(standing: Standing) -> Returned:
    account, grade = standing.account, standing.grade
    assert account.person
    ids = [*(account.row.row.person.ids if account.row else ()), *account.person.ids]
    lasting = list(dict.fromkeys(id_ for id_ in ids if not id_.scope and id_.issuer != KEY))
    return Returned(
        standing.key,
        lasting,
        standing.work,
        account.handin.current if account.handin else "",
        grade.total,
        grade.max_total,
        grade.points,
        grade.max_points,
        standing.lateness.days_charged,
        grade.percent_off,
        TOTAL in grade.overridden,
        _facts(standing),
    )


def _facts(standing: Standing) -> list[tuple[str, str]]:
    """All that was meant for this student, each with the part of the grade that it affects."""
    account = standing.account
    facts = [(name, f"override {e.value}") for name, e in account.terms.overrides.items()]
    facts += [
        (name, f"mark {digest(*one.marking.as_given)}")
        for name, tries in standing.tries.items()
        for one in tries
        if one.marking
    ]
    # The empty fact notes that the assignment had a say, even if the student had no work in it.
    for assignment, own in standing.lateness.facts.items():
        facts += [(f"{_LATENESS} in {assignment}", fact) for fact in ("", *own)]
    return facts
