"""Tell the instructor whose totals have changed since the last command, and why."""

from collections.abc import Iterable, Iterator, Mapping

from logitlab.classroom.grades.attempts import MISSING
from logitlab.classroom.grades.standings import Standing
from logitlab.classroom.storage.state import Scores
from logitlab.policy.entries import TOTAL

# What is stored beside each question's points. No question's name has a space.
HELD = "held back"
_DAYS, _SLIP_DAYS, _OVERRIDE, _EXCUSED = "days late", "slip days", "total override", "is excused"


def shown_scores(standings: Iterable[Standing], before: Mapping[str, Scores]) -> dict[str, Scores]:
    """By key. A student whose result is away for the moment keeps what was shown before."""
    return {
        s.key: before[s.key] if s.result.status == MISSING and s.key in before else _scores(s)
        for s in standings
    }


def changes(before: Mapping[str, Scores], after: Mapping[str, Scores]) -> Iterator[str]:
    """A line for each student whose grade changed, other than by a first mark."""
    for key, new in after.items():
        if (old := before.get(key)) is not None and (causes := _causes(old, new)):
            yield f"{key}: {_total(old)} to {_total(new)} ({', '.join(causes)})"


def _scores(standing: Standing) -> Scores:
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
    is_same = old[TOTAL] == new[TOTAL]
    if (_EXCUSED in old) != (_EXCUSED in new):
        return ["excused"]
    if _OVERRIDE in old or _OVERRIDE in new:
        return [] if is_same else ["override of the total"]
    moved = [
        name for name in new if " " not in name and name != TOTAL and old.get(name) != new[name]
    ]
    late = [name for name in (_DAYS, _SLIP_DAYS) if (old.get(name) or 0) != (new.get(name) or 0)]
    has_fallen = (new[TOTAL] or 0) < (old[TOTAL] or 0)
    is_only_marking = all(old.get(name) is None for name in moved) and not late and not has_fallen
    if is_only_marking and (moved or is_same):
        return []
    return [*moved, *late] or ["course.toml"]


def _total(scores: Scores) -> str:
    return "excused" if _EXCUSED in scores else f"{scores[TOTAL]:g}"
