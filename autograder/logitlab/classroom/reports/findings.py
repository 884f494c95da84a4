"""What the class's grades say about what to teach again. Every figure is taken from the grades."""

import statistics
from collections.abc import Sequence
from dataclasses import dataclass

from logitlab.assignment.bank import Bank, Question
from logitlab.classroom.grades.standings import Standing
from logitlab.classroom.reports.losses import Loss, OptionLoss, loss_rows, option_losses
from logitlab.classroom.reports.marker_findings import MarkerFindings, marker_findings
from logitlab.kit.kinds.written import Rubric

BINS = 10  # of the histogram of totals
MIN_FOR_DISCRIMINATION = 5  # students


@dataclass(frozen=True)
class QuestionFindings:
    """How one question went, over the students whose work could be read and has a score for it."""

    question: Question
    scored: int  # how many such students there are
    mean: float  # share of its points that they earned: low is difficult
    discrimination: float | None  # correlation with the score on the other questions
    lost: float  # points, by all of them together
    losers: int  # how many lost any
    losses: list[Loss]  # the costliest first
    options: list[OptionLoss]  # of a choice
    marked: MarkerFindings | None  # of a written question


@dataclass(frozen=True)
class Findings:
    """The figures of the class report."""

    counted: int  # students who have a total
    is_final: bool  # whether all those totals are
    median: float
    histogram: list[int]  # how many totals are in each of the BINS
    items: list[QuestionFindings]  # the costliest first


def class_findings(bank: Bank, everyone: Sequence[Standing]) -> Findings:
    """Work out the report's figures. A group's own row is left out, since each member has one."""
    students = [standing for standing in everyone if not standing.is_group]
    counted = [s for s in students if s.result.status == "graded" or s.is_final]
    histogram = [0] * BINS
    for standing in counted:
        grade = standing.grade
        # Rounded first, so that a float just below a bin's edge does not fall into the bin below.
        position = round(BINS * grade.total / (grade.max_total or 1), 6)
        histogram[min(int(position), BINS - 1)] += 1
    graded = [standing for standing in students if standing.result.status == "graded"]
    items = filter(None, (_question_findings(question, graded) for question in bank.questions))
    return Findings(
        len(counted),
        all(standing.is_final for standing in counted),
        statistics.median([standing.grade.total for standing in counted] or [0]),
        histogram,
        sorted(items, key=lambda item: -item.lost),
    )


def _question_findings(question: Question, students: Sequence[Standing]) -> QuestionFindings | None:
    """Work out one question's figures, or return None if nobody has a score on it."""
    name = question.name
    scored = [s for s in students if s.grade.points[name] is not None and s.grade.max_points[name]]
    if not scored:
        return None
    shares = [1 - s.lost_on(name) / s.grade.max_points[name] for s in scored]
    rest = [round(s.grade.raw_total - (s.grade.points[name] or 0), 6) for s in scored]
    both_vary = len(set(shares)) > 1 and len(set(rest)) > 1
    is_defined = len(scored) >= MIN_FOR_DISCRIMINATION and both_vary
    losers = [standing for standing in scored if standing.lost_on(name)]
    kind = question.judged_by
    return QuestionFindings(
        question,
        len(scored),
        statistics.fmean(shares),
        statistics.correlation(shares, rest) if is_defined else None,
        sum(standing.lost_on(name) for standing in losers),
        len(losers),
        loss_rows(question, losers) if question.is_automatic else [],
        option_losses(question, losers),
        marker_findings(name, kind, scored) if isinstance(kind, Rubric) else None,
    )
