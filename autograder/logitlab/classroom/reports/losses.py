"""The ways in which a class lost points on a question that is graded automatically."""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

from logitlab.assignment.bank import Question
from logitlab.classroom.grades.standings import Standing
from logitlab.kit.judging.results import ExerciseResult
from logitlab.kit.kinds import Automatic
from logitlab.kit.kinds.choice import Options, option_as_markdown
from logitlab.kit.suites.verdict import Failure

Member = TypeVar("Member")

# For the causes whose words are about one student's lines, and so cannot name a shared fault.
_TITLES = {
    "crash": "raises an error",
    "line": "a slip that a small change mends",
    "syntax": "a syntax error",
}
# A wrong choice's `mistake` is an id such as "chose_A_C" or "left_out_B"; see kit/kinds/choice.py.
_CHOSE, _LEFT_OUT = "chose_", "left_out_"


class FaultSummary(NamedTuple):
    """What is wrong, at a glance: a sentence, or a few lines of code or of a failed case."""

    words: str = ""
    lines: tuple[str, ...] = ()


@dataclass(frozen=True)
class FailureGroup:
    """Students whose answers fail alike."""

    title: str
    gist: FaultSummary
    example: ExerciseResult | None
    students: list[str]  # their keys
    points: float  # that they lost together


@dataclass(frozen=True)
class Loss:
    """A row of the report: one way to fail, or the rare ways that have the same title."""

    ways: list[FailureGroup]  # the costliest first

    @property
    def students(self) -> list[str]:
        """The keys of its students."""
        return [key for way in self.ways for key in way.students]

    @property
    def points(self) -> float:
        """The points that they lost together."""
        return sum(way.points for way in self.ways)


@dataclass(frozen=True)
class OptionLoss:
    """Students who chose a wrong option, or who lost only by leaving out right ones like this."""

    letter: str
    text: str  # in Markdown, as is the explanation
    explanation: str
    is_right: bool
    students: list[str]


def loss_rows(question: Question, losers: Sequence[Standing]) -> list[Loss]:
    """Return the report's rows for those who lost points on a question, the costliest first.

    Students who picked the wrong options are left to `option_losses`.
    """
    others = [standing for standing in losers if not _wrong_options(question, standing)]
    ways = [
        _failure_group(question, alike)
        for alike in _grouped(others, lambda s: _failure_key(question, s))
    ]
    ways.sort(key=lambda way: -way.points)
    common = [way for way in ways if len(way.students) > 1]
    rare = [way for way in ways if len(way.students) == 1]
    rows = [
        *map(Loss, _grouped(common, lambda way: (way.title, way.gist))),
        *map(Loss, _grouped(rare, lambda way: way.title)),
    ]
    return sorted(rows, key=lambda loss: -loss.points)


def option_losses(question: Question, losers: Sequence[Standing]) -> list[OptionLoss]:
    """Return a row for each option of a choice that cost anyone points, the commonest first."""
    if not isinstance(kind := question.judged_by, Options):
        return []
    rows = []
    for letter, explanation in kind.explanations.items():
        if keys := [s.key for s in losers if letter in _wrong_options(question, s)]:
            text = option_as_markdown(question.prompt, letter)
            rows.append(OptionLoss(letter, text, explanation, letter in kind.key, keys))
    return sorted(rows, key=lambda row: -len(row.students))


def _wrong_options(question: Question, standing: Standing) -> list[str]:
    """Return the wrong options that the student chose, or else the right ones left out."""
    result = standing.exercise(question.name)
    if not (isinstance(question.judged_by, Options) and result and result.failure):
        return []
    letters = result.failure.mistake.removeprefix(_CHOSE).removeprefix(_LEFT_OUT).split("_")
    return [letter for letter in letters if letter in question.judged_by.explanations]


def _grouped(members: Iterable[Member], key: Callable[[Member], Hashable]) -> list[list[Member]]:
    groups: defaultdict[Hashable, list[Member]] = defaultdict(list)
    for member in members:
        groups[key(member)].append(member)
    return list(groups.values())


def _failure_key(question: Question, standing: Standing) -> Hashable:
    """Return a value that is equal for answers that fail in the same way."""
    result = standing.exercise(question.name)
    if result and (failure := result.failure):
        if failure.mistake:
            return failure.mistake
        if _has_general_cause(failure):
            return failure.cause, _summary(result).words
        if result.behaviour:
            return result.behaviour
    return _title(question, standing), _summary(result)


def _failure_group(question: Question, students: list[Standing]) -> FailureGroup:
    """Describe students whose answers fail alike, with one answer as the example.

    That is the shortest answer, preferably one that was graded without a model answer's help.
    """

    def example_rank(standing: Standing) -> tuple[bool, int]:
        result = standing.exercise(question.name)
        return (bool(result.followed_through), len(result.code)) if result else (False, 0)

    best_example = min(students, key=example_rank)
    example = best_example.exercise(question.name)
    keys = [standing.key for standing in students]
    lost = sum(standing.lost_on(question.name) for standing in students)
    return FailureGroup(_title(question, best_example), _summary(example), example, keys, lost)


def _title(question: Question, standing: Standing) -> str:
    """Return a few words that name the way in which the student's answer fails."""
    result, kind = standing.exercise(question.name), question.judged_by
    if result and result.state == "not started":
        return "not started"
    if not (result and (failure := result.failure)):
        return "lowered by an override"
    assert isinstance(kind, Automatic)
    named = failure.mistake.replace("_", " ") or _TITLES.get(failure.cause)
    return named or kind.headline(failure, standing.result.identity)


def _summary(result: ExerciseResult | None) -> FaultSummary:
    """Return the part of a student's feedback that best shows what is wrong."""
    if not (result and (failure := result.failure)):
        return FaultSummary()
    blamed = (failure.line,) if failure.line else ()
    if failure.mistake:
        return FaultSummary(_statements_in(failure.hint or failure.advice))
    if _has_general_cause(failure):
        return FaultSummary(failure.reasons[0].words if failure.reasons else failure.advice, blamed)
    if failure.cause == "crash":  # the error and its place, without the call
        return FaultSummary(lines=failure.example[-2:] or blamed)
    if lines := blamed or failure.example[-3:]:
        return FaultSummary(lines=lines)
    return FaultSummary(result.notes[0] if result.notes else failure.advice)


def _has_general_cause(failure: Failure) -> bool:
    return bool(failure.cause) and failure.cause not in _TITLES


def _statements_in(hint: str) -> str:
    """Return a hint without the questions that it asks the student, unless it has nothing else."""
    # A sentence ends at a full stop or a question mark that a capital letter follows.
    sentences = re.split(r"(?<=[.?])\s+(?=[A-Z])", " ".join(hint.split()))
    return " ".join([s for s in sentences if not s.endswith("?")] or sentences)
