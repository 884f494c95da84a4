"""Tell the instructor whose totals have changed since the last command, and why."""

from collections.abc import Iterable, Iterator, Mapping

from logitlab.classroom.grades.attempts import MISSING
from logitlab.classroom.grades.standings import Standing
from logitlab.classroom.storage.state import Scores
from logitlab.policy.entries import TOTAL

# Extra entries in a student's `Scores`. Each has a space, which no question's name has.
HELD = "held back"
_DAYS, _SLIP_DAYS, _OVERRIDE, _EXCUSED = "days late", "slip days", "total override", "is excused"


def scores_by_key(standings: Iterable[Standing], before: Mapping[str, Scores]) -> dict[str, Scores]:
    """Return each student's scores by key, in the form that the next command compares with.

    A student whose result is missing for the moment keeps their scores from `before`.
    """
    scores = {}
    for standing in standings:
        if standing.result.status == MISSING and standing.key in before:
            scores[standing.key] = before[standing.key]
        else:
            scores[standing.key] = _scores(standing)
    return scores


def describe_changes(before: Mapping[str, Scores], after: Mapping[str, Scores]) -> Iterator[str]:
    """Yield a line for each student whose grade has changed, other than by a first mark."""
    for key, new in after.items():
        if (old := before.get(key)) is not None and (causes := _causes(old, new)):
            yield f"{key}: {_total_in_words(old)} to {_total_in_words(new)} ({', '.join(causes)})"


def _scores(standing: Standing) -> Scores:
    """Return the points of each question and the total, with the extra entries that apply."""
    grade = standing.grade
    days = None if grade.days_late is None else float(grade.days_late)
    scores: Scores = {**grade.points, _DAYS: days, TOTAL: grade.total}
    if used := standing.lateness.slip_days_used:
        scores[_SLIP_DAYS] = float(used)
    flags = {
        _OVERRIDE: TOTAL in grade.overridden,
        _EXCUSED: standing.is_excused,
        HELD: not standing.is_final,
    }
    return scores | {name: 1.0 for name, is_set in flags.items() if is_set}


def _causes(old: Scores, new: Scores) -> list[str]:
    """Return the names of what has changed a grade, or none if the change is not worth telling."""
    is_same_total = old[TOTAL] == new[TOTAL]
    if (_EXCUSED in old) != (_EXCUSED in new):
        return ["excused"]
    if _OVERRIDE in old or _OVERRIDE in new:
        return [] if is_same_total else ["override of the total"]
    changed_questions = [
        name for name in new if " " not in name and name != TOTAL and old.get(name) != new[name]
    ]
    changed_lateness = [
        name for name in (_DAYS, _SLIP_DAYS) if (old.get(name) or 0) != (new.get(name) or 0)
    ]
    has_fallen = (new[TOTAL] or 0) < (old[TOTAL] or 0)
    is_only_marking = (
        all(old.get(name) is None for name in changed_questions)
        and not changed_lateness
        and not has_fallen
    )
    if is_only_marking and (changed_questions or is_same_total):
        return []
    return [*changed_questions, *changed_lateness] or ["course.toml"]


def _total_in_words(scores: Scores) -> str:
    return "excused" if _EXCUSED in scores else f"{scores[TOTAL]:g}"
