"""What the class's results say about what to teach again."""

import statistics
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from logitlab.bank import Bank
from logitlab.classroom.similarity import Likeness, similar_pairs
from logitlab.classroom.standings import Standing
from logitlab.grading.results import ExerciseResult

BINS = 10
MIN_FOR_DISCRIMINATION = 5


@dataclass(frozen=True)
class Item:
    name: str
    mean: float  # share of its points that the class earned: low is difficult
    discrimination: float | None  # correlation with the score on the other exercises
    not_started: int


@dataclass(frozen=True)
class Group:
    """Students whose answers to one exercise fail in the same way."""

    example: ExerciseResult
    students: list[str]


@dataclass(frozen=True)
class Findings:
    graded: int
    median: float
    out_of: float  # of the automatically graded points
    histogram: list[int]
    items: list[Item]
    misconceptions: list[Group]
    unrecognised: list[Group]
    similar: list[Likeness]


def findings(bank: Bank, everyone: Sequence[Standing]) -> Findings:
    """Statistics are of the automatic points, before lateness, in uploads that could be graded."""
    names = [question.name for question in bank.questions if question.is_automatic]
    graded = [
        standing
        for standing in everyone
        if standing.status == "graded"
        and [e.name for e in standing.result.exercises if e.fraction is not None] == names
    ]
    totals = [sum(standing.grade.points[name] or 0 for name in names) for standing in graded]
    out_of = sum(everyone[0].grade.max_points[name] for name in names) if everyone else 0
    histogram = [0] * BINS
    for total in totals:
        histogram[min(int(round(BINS * total / (out_of or 1), 6)), BINS - 1)] += 1
    counted = [at for at, name in enumerate(names) if graded and graded[0].grade.max_points[name]]
    items = [_item(at, graded, totals) for at in counted]
    groups = _groups(graded)
    return Findings(
        len(graded),
        statistics.median(totals or [0]),
        out_of,
        histogram,
        sorted(items, key=lambda item: item.mean),
        [group for group in groups if not _is_unrecognised(group)],
        [group for group in groups if _is_unrecognised(group)],
        similar_pairs(
            {s.student.key: [e.code for e in s.result.exercises] for s in graded},
            [question.model_answer for question in bank.questions if question.model_code],
        ),
    )


def _item(at: int, graded: Sequence[Standing], totals: Sequence[float]) -> Item:
    results = [standing.result.exercises[at] for standing in graded]
    name = results[0].name
    shares = [result.fraction or 0 for result in results]
    rest = [
        round(total - (standing.grade.points[name] or 0), 6)
        for total, standing in zip(totals, graded, strict=True)
    ]
    is_defined = len(graded) >= MIN_FOR_DISCRIMINATION and len(set(shares)) > 1 < len(set(rest))
    return Item(
        name,
        statistics.fmean(shares),
        statistics.correlation(shares, rest) if is_defined else None,
        sum(result.state == "not started" for result in results),
    )


def _groups(graded: Sequence[Standing]) -> list[Group]:
    members: defaultdict[tuple[str, str], list[tuple[str, ExerciseResult]]] = defaultdict(list)
    for standing in graded:
        for result in standing.result.exercises:
            if failure := result.failure:
                # A line or a crash differs from student to student. Other causes are shared.
                cause = failure.cause not in ("", "line", "crash") and failure.cause
                shared = cause and (failure.advice.partition("\n")[0] or cause)
                kind = failure.mistake or shared or result.behaviour or failure.claim
                members[result.name, kind].append((standing.student.key, result))
    groups = [
        Group(min((r for _, r in pairs), key=_plainness), [key for key, _ in pairs])
        for pairs in members.values()
    ]
    return sorted(groups, key=lambda group: -len(group.students))


def _plainness(result: ExerciseResult) -> tuple[bool, int]:
    return bool(result.followed_through), len(result.code)


def _is_unrecognised(group: Group) -> bool:
    return not (group.example.failure and group.example.failure.mistake)
