"""A student's first attempt and its revisions, and what each question earns from them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from logitlab.assignment.bank import Bank
from logitlab.classroom.marking.written_answers import Attempt, answers_to_mark
from logitlab.classroom.storage.folder import StoredResult
from logitlab.classroom.storage.state import ClassState
from logitlab.grading.results import Result
from logitlab.sheets import Marking, MarkRecord
from logitlab.sheets.marks.record import answer_digest

MISSING = "missing"  # the status of an upload whose result is not in the class folder


@dataclass(frozen=True)
class Try:
    """One attempt's answer to one question."""

    attempt: Attempt
    score: float | None  # as a fraction; None while it has none
    marking: Marking | None = None  # of a written answer


def attempts_in(state: ClassState, records: Mapping[str, StoredResult]) -> dict[str, Attempt]:
    """By key. A revision's answer needs a mark only if it is a new one."""
    attempts: dict[str, Attempt] = {}
    seen: set[tuple[str, str, str]] = set()
    for key, handin in sorted(state.handins.items(), key=lambda item: bool(item[1].revises)):
        record = records.get(key)
        # The result of any other upload is never used.
        is_current = record is not None and record.upload == handin.current
        result = record.result if record and is_current else Result(state.assignment, MISSING)
        answers = {}
        for question, answer in answers_to_mark(result).items():
            which = handin.revises or key, question, answer_digest(answer)
            is_left_blank = handin.revises and result.written[question] == ""
            if which not in seen and not is_left_blank:
                answers[question] = answer
                seen.add(which)
        attempts[key] = Attempt(key, handin.student.name, result, answers)
    return attempts


def tries_of(attempts: Sequence[Attempt], bank: Bank, marks: MarkRecord) -> dict[str, list[Try]]:
    """For each question that was graded, the first try and then those of the revisions.

    Once a try has earned everything, later ones do not matter, and are left out.
    """
    tries: dict[str, list[Try]] = {}
    for at, attempt in enumerate(attempts):
        if at and attempt.result.status != "graded":
            continue
        own = {e.name: Try(attempt, e.fraction) for e in attempt.result.exercises}
        for name, answer in attempt.answers.items():
            marking = marks.marking(name, attempt.key, answer)
            own[name] = Try(attempt, marking.fraction, marking)
        for name in bank.points.keys() & own.keys():
            is_open = name in tries and all(earlier.score != 1 for earlier in tries[name])
            if at == 0 or is_open:
                tries.setdefault(name, []).append(own[name])
    return {name: tries[name] for name in bank.points if name in tries}


def best(tries: Sequence[Try]) -> Try:
    """The try that earns most. Of equal ones it is the latest, on which feedback is most use."""
    if tries[0].score is None:
        return tries[0]
    return max(reversed(tries), key=lambda one: -1 if one.score is None else one.score)


def best_result(first: Result, tries: Mapping[str, Sequence[Try]]) -> Result:
    """One result that has the best try of each question."""
    later = {name: best(own).attempt.result for name, own in tries.items() if len(own) > 1}
    if not later:
        return first
    exercises = [
        next(e for e in later.get(own.name, first).exercises if e.name == own.name)
        for own in first.exercises
    ]
    written = {name: later.get(name, first).written[name] for name in first.written}
    answers = {name: later.get(name, first).answers.get(name) for name in first.written}
    whole = {name: answer for name, answer in answers.items() if answer}
    return replace(first, exercises=exercises, written=written, answers=whole, syntax_errors=[])
