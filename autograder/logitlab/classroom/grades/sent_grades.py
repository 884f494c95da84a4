"""Record the grades that have gone out, and tell whether a later, lower grade was asked for.

A grade may fall because of a new fact about that student: new work, a new override or hand-in time,
or a new mark. Each fact accounts only for the part of the grade that it affects. So an override of
one question cannot hide what an upgrade did to another.
"""

from collections.abc import Iterable

from msgspec.structs import replace

from logitlab.assignment.digests import digest
from logitlab.classroom.grades.standings import Standing
from logitlab.classroom.storage.state import ClassState, Scores, SentGrade
from logitlab.course.people import KEY
from logitlab.policy.entries import TOTAL

_LATENESS = "lateness"  # the name of the part of a grade that is its late penalty
_ROUNDING = 0.004  # a fall of so few points is only rounding
_ROUNDING_OF_PERCENT = 0.1  # likewise, for a rise of the penalty
_ROUNDING_WHEN_SCALED = 0.05  # likewise, for a total that is scaled to another maximum


def record_sent_grades(
    state: ClassState, standings: Iterable[Standing], *, is_upload: bool
) -> None:
    """Record that these grades went out: to the gradebook if `is_upload`, else as feedback."""
    records = {record.key: record for record in state.returned}
    for standing in standings:
        if standing.is_excused:
            continue
        before, record = standing.account.sent_grade, _as_sent_grade(standing)
        if before:
            records.pop(before.key, None)
            version = before.version if before.total == record.total else before.version + 1
            record = replace(record, uploaded=before.uploaded, version=version)
        records[record.key] = replace(record, uploaded=record.total) if is_upload else record
    state.returned = [records[key] for key in sorted(records)]


def refresh_sent_grades(state: ClassState, standings: Iterable[Standing]) -> None:
    """Update each sent grade's parts and facts to those of the present grade, if that is final.

    The total that went out stays. The present overrides, marks and times are put on record, so
    that none of them can excuse a later fall of the grade.
    """
    records = {record.key: record for record in state.returned}
    for standing in standings:
        if (
            (before := standing.account.sent_grade)
            and standing.is_final
            and not standing.is_excused
        ):
            records[before.key] = replace(
                _as_sent_grade(standing),
                key=before.key,
                total=before.total,
                out_of=before.out_of,
                uploaded=before.uploaded,
                version=before.version,
            )
    state.returned = list(records.values())


def sent_grade_from_scores(standing: Standing, scores: Scores) -> SentGrade:
    """Build a sent grade from the scores last shown, which are all that earlier formats stored."""
    record = _as_sent_grade(standing)
    points = {name: scores.get(name) for name in record.points}
    total, raw_total = scores[TOTAL] or 0, sum(filter(None, points.values()))
    percent = 100 * (1 - total / raw_total) if raw_total else 0
    return replace(record, total=total, points=points, percent_off=percent, uploaded=total)


def unexplained_falls(standing: Standing) -> list[str]:
    """Return the parts of the grade that have fallen with no new fact to account for it.

    A part is a question's name, "lateness" or a phrase for the message. There are none unless the
    total is below the one that went out.
    """
    before, grade = standing.account.sent_grade, standing.grade
    if before is None or not _is_lower(grade.total, grade.max_total, before.total, before.out_of):
        return []
    # The parts that have a new fact, and so may fall.
    asked = {part for part, _ in set(_facts(standing)) - set(before.facts)}
    percent_limit = before.percent_off + _ROUNDING_OF_PERCENT
    is_penalty_raised = standing.rules.late.percent_for(before.days_charged) > percent_limit
    # Only "lateness in ASSIGNMENT" has an empty fact. A new time there may raise the penalty,
    # provided that the assignment already counted and the rate per day has not risen too.
    if any((part, "") in before.facts for part in asked) and not is_penalty_raised:
        asked.add(_LATENESS)
    handin = standing.account.handin
    # A quiz's row is not new work when it changes. A spreadsheet may have rounded it.
    if TOTAL in asked or (handin and handin.counting_digest != before.upload and not handin.typed):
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
    """Return whether a total is below an earlier one, in points or as a share of the maximum."""
    scaled = earlier * out_of / earlier_out_of if earlier_out_of else earlier
    return total < earlier - _ROUNDING or total < scaled - _ROUNDING_WHEN_SCALED


def _as_sent_grade(standing: Standing) -> SentGrade:
    """Return the standing's grade in the form that is stored when it goes out."""
    account, grade = standing.account, standing.grade
    assert account.person
    ids = [*(account.row.row.person.ids if account.row else ()), *account.person.ids]
    lasting = list(dict.fromkeys(id_ for id_ in ids if not id_.scope and id_.issuer != KEY))
    return SentGrade(
        standing.key,
        lasting,
        standing.upload_key,
        account.handin.counting_digest if account.handin else "",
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
    """Return each override, mark and hand-in time of the student, as (part of the grade, fact)."""
    account = standing.account
    facts = [(name, f"override {e.value}") for name, e in account.terms.overrides.items()]
    facts += [
        (name, f"mark {digest(*one.marking.as_given)}")
        for name, tries in standing.tries.items()
        for one in tries
        if one.marking
    ]
    # The empty fact records that the assignment counted, even if the student had no work in it.
    for assignment, own in standing.lateness.facts.items():
        facts += [(f"{_LATENESS} in {assignment}", fact) for fact in ("", *own)]
    return facts
