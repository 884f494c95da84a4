"""Handle a lesson that is older than logitlab: an answer to a rewritten question is not judged."""

from pathlib import Path

from msgspec.structs import replace

from logitlab.assignment.bank import Bank, Question
from logitlab.assignment.editions import (
    REWRITTEN_SINCE_0_1_0,
    editions_listed_in,
    may_be_of_0_1_0,
    questions_of_other_edition,
)
from logitlab.grading.concerns import result_for_other_edition
from logitlab.intake import read_document
from logitlab.intake.submission import Document
from logitlab.kit.judging.results import ExerciseResult

_UNKNOWN = "00000000-00000000"  # an edition that no question has
_ADVICE = (
    "Your copy of the lesson asks this differently, so it is not judged. For the present lesson, "
    "move yours away and run `logitlab start`."
)


def with_functions_of_any_edition(bank: Bank) -> Bank:
    """Return the bank with its functions marked to be judged in a lesson of any edition.

    That is safe because the course's functions keep their names and signatures.
    """
    return replace(bank, any_edition=tuple(q.name for q in bank.questions if q.is_function))


def with_editions(bank: Bank, document: Document) -> Document:
    """Add a list of editions to a lesson of version 0.1.0, which had none. Return others as is.

    Its unchanged questions are then judged, and those that have been rewritten are not.
    """
    text, rewritten = document.text, REWRITTEN_SINCE_0_1_0.get(bank.assignment, ())
    if editions_listed_in(text) or not all(may_be_of_0_1_0(bank, q, text) for q in bank.questions):
        return document
    listed = (f"{q.name} {_UNKNOWN if q.name in rewritten else q.edition}" for q in bank.questions)
    return replace(document, text="\n".join([text, *listed]))


def in_learners_terms(result: ExerciseResult) -> ExerciseResult:
    """Return the result, with advice for a learner if its question is of another edition."""
    if result.state != "other edition" or not result.public_failure:
        return result
    return replace(result, public_failure=replace(result.public_failure, advice=_ADVICE))


def result_if_rewritten(bank: Bank, question: Question, lesson: Path) -> ExerciseResult | None:
    """Return an "other edition" result if the saved lesson asks this differently, or else None."""
    if question.is_function or not lesson.is_file():
        return None
    document = read_document(lesson.name, lesson.read_bytes())
    if not isinstance(document, Document):
        return None
    if question.name in questions_of_other_edition(bank, with_editions(bank, document).text):
        return in_learners_terms(result_for_other_edition(question))
    return None
