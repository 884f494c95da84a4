"""What the class's grades say about what to teach again. Every figure is taken from the grades."""

import statistics
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from logitlab.bank import Bank, Question
from logitlab.classroom.standings import Standing
from logitlab.grading.results import ExerciseResult

BINS = 10
MIN_FOR_DISCRIMINATION = 5

NOT_STARTED, OVERRIDDEN = "not started", "lowered by an override"


@dataclass(frozen=True)
class Loss:
    """Students who lost points on one question in the same way."""

    title: str
    example: ExerciseResult | None
    students: list[str]
    points: float


@dataclass(frozen=True)
class Item:
    """One question, over the students whose work could be read and has a score for it."""

    question: Question
    scored: int
    mean: float  # share of its points that they earned: low is difficult
    discrimination: float | None  # correlation with the score on the other questions
    lost: float
    losers: int
    losses: list[Loss]  # the costliest first
    missed: list[tuple[str, int]]  # rubric items, with how many answers did not meet each


@dataclass(frozen=True)
class Findings:
    counted: int  # students who have a total
    is_final: bool
    median: float
    histogram: list[int]
    items: list[Item]  # the costliest first


def findings(bank: Bank, everyone: Sequence[Standing]) -> Findings:
    """A group's own row is left out, since each of its members has one."""
    students = [standing for standing in everyone if not standing.is_group]
    counted = [s for s in students if s.result.status == "graded" or s.is_final]
    histogram = [0] * BINS
    for grade in (standing.grade for standing in counted):
        histogram[min(int(round(BINS * grade.total / (grade.max_total or 1), 6)), BINS - 1)] += 1
    graded = [standing for standing in students if standing.result.status == "graded"]
    items = filter(None, (_item(question, graded) for question in bank.questions))
    return Findings(
        len(counted),
        all(standing.is_final for standing in counted),
        statistics.median([standing.grade.total for standing in counted] or [0]),
        histogram,
        sorted(items, key=lambda item: -item.lost),
    )


def _item(question: Question, students: Sequence[Standing]) -> Item | None:
    name = question.name
    scored = [s for s in students if s.grade.points[name] is not None and s.grade.max_points[name]]
    if not scored:
        return None
    shares = [1 - s.lost_on(name) / s.grade.max_points[name] for s in scored]
    rest = [round(s.grade.raw_total - (s.grade.points[name] or 0), 6) for s in scored]
    both_vary = len(set(shares)) > 1 and len(set(rest)) > 1
    is_defined = len(scored) >= MIN_FOR_DISCRIMINATION and both_vary
    losers = [standing for standing in scored if standing.lost_on(name)]
    markings = [s.markings[name] for s in losers if name in s.markings]
    return Item(
        question,
        len(scored),
        statistics.fmean(shares),
        statistics.correlation(shares, rest) if is_defined else None,
        sum(standing.lost_on(name) for standing in losers),
        len(losers),
        _losses(name, losers) if question.is_automatic else [],
        Counter(text for m in markings for text, is_met in m.items if not is_met).most_common(),
    )


def _losses(name: str, losers: Sequence[Standing]) -> list[Loss]:
    alike: defaultdict[str, list[Standing]] = defaultdict(list)
    for standing in losers:
        alike[_kind(standing.exercise(name))].append(standing)
    losses = []
    for kind, own in alike.items():
        failed = [result for s in own if (result := s.exercise(name)) and result.failure]
        example = min(failed, key=lambda r: (bool(r.followed_through), len(r.code)), default=None)
        title = kind
        if example and (failure := example.failure):
            title = failure.mistake.replace("_", " ") or f"fails “{failure.claim}”"
        keys = [standing.key for standing in own]
        losses.append(Loss(title, example, keys, sum(s.lost_on(name) for s in own)))
    return sorted(losses, key=lambda loss: -loss.points)


def _kind(result: ExerciseResult | None) -> str:
    """The same for answers that fail in the same way."""
    if result is None or result.failure is None:
        return NOT_STARTED if result and result.state == "not started" else OVERRIDDEN
    failure = result.failure
    # A line or a crash differs from student to student. Other causes are shared.
    is_shared = failure.cause not in ("", "line", "crash")
    cause = (failure.advice.partition("\n")[0] or failure.cause) * is_shared
    return failure.mistake or cause or result.behaviour or failure.claim
