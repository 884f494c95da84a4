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
class AnswerTry:
    """One attempt's answer to one question."""

    attempt: Attempt
    score: float | None  # as a fraction; None while it has none
    marking: Marking | None = None  # of a written answer


def attempts_by_key(state: ClassState, records: Mapping[str, StoredResult]) -> dict[str, Attempt]:
    """Return each hand-in's result and the written answers in it that need a mark, by key.

    A revision's answer needs a mark only if it is new and not blank.
    """
    attempts: dict[str, Attempt] = {}
    seen: set[tuple[str, str, str]] = set()
    firsts_then_revisions = sorted(state.handins.items(), key=lambda item: bool(item[1].revises))
    for key, handin in firsts_then_revisions:
        record = records.get(key)
        if record and record.upload == handin.counting_digest:
            result = record.result
        else:  # the result of any other upload is never used
            result = Result(state.assignment, MISSING)
        answers = {}
        for question, answer in answers_to_mark(result).items():
            answer_id = handin.revises or key, question, answer_digest(answer)
            is_left_blank = handin.revises and result.written[question] == ""
            if answer_id not in seen and not is_left_blank:
                answers[question] = answer
                seen.add(answer_id)
        attempts[key] = Attempt(key, handin.student.name, result, answers)
    return attempts


def tries_by_question(
    attempts: Sequence[Attempt], bank: Bank, marks: MarkRecord
) -> dict[str, list[AnswerTry]]:
    """Return for each graded question the first attempt's try, and then the revisions'.

    Once a try has earned everything, later ones do not matter, and are left out.
    """
    tries: dict[str, list[AnswerTry]] = {}
    for at, attempt in enumerate(attempts):
        is_revision = at > 0
        if is_revision and attempt.result.status != "graded":
            continue
        new_tries = {e.name: AnswerTry(attempt, e.fraction) for e in attempt.result.exercises}
        for name, answer in attempt.answers.items():
            marking = marks.marking(name, attempt.key, answer)
            new_tries[name] = AnswerTry(attempt, marking.fraction, marking)
        for name in bank.points.keys() & new_tries.keys():
            can_improve = name in tries and all(earlier.score != 1 for earlier in tries[name])
            if not is_revision or can_improve:
                tries.setdefault(name, []).append(new_tries[name])
    return {name: tries[name] for name in bank.points if name in tries}


def best_try(tries: Sequence[AnswerTry]) -> AnswerTry:
    """Return the try that earns most, or the first while that has no score.

    Of equal tries it is the latest, on which feedback is of most use.
    """
    if tries[0].score is None:
        return tries[0]
    return max(reversed(tries), key=lambda one: -1 if one.score is None else one.score)


def best_result(first: Result, tries: Mapping[str, Sequence[AnswerTry]]) -> Result:
    """Return the first attempt's result, with each question's part taken from its best try."""
    revised = {name: best_try(own).attempt.result for name, own in tries.items() if len(own) > 1}
    if not revised:
        return first
    exercises = []
    for original in first.exercises:
        source = revised.get(original.name, first)
        exercises.append(next(e for e in source.exercises if e.name == original.name))
    written, answers = {}, {}
    for name in first.written:
        source = revised.get(name, first)
        written[name] = source.written[name]
        if answer := source.answers.get(name):
            answers[name] = answer
    return replace(first, exercises=exercises, written=written, answers=answers, syntax_errors=[])
