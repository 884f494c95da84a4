"""A lesson may be older than logitlab. An answer to a question since rewritten is not judged."""

from pathlib import Path

from msgspec.structs import replace

from logitlab.assignment.bank import Bank, Question
from logitlab.assignment.editions import (
    REWRITTEN_SINCE_0_1_0,
    listed_in,
    may_be_of_0_1_0,
    of_other_edition,
)
from logitlab.grading.concerns import from_other_edition
from logitlab.intake import read_document
from logitlab.intake.submission import Document
from logitlab.kit.judging.results import ExerciseResult

_UNKNOWN = "00000000-00000000"
_ADVICE = (
    "Your copy of the lesson asks this differently, so it is not judged. For the present lesson, "
    "move yours away and run `logitlab start`."
)


def for_any_lesson(bank: Bank) -> Bank:
    """The course's functions keep their names and signatures, so they are always judged."""
    return replace(bank, any_edition=tuple(q.name for q in bank.questions if q.is_function))


def with_editions(bank: Bank, document: Document) -> Document:
    """Lists the editions that a lesson of 0.1.0 lacks, so that its unchanged questions count."""
    text, rewritten = document.text, REWRITTEN_SINCE_0_1_0.get(bank.assignment, ())
    if listed_in(text) or not all(may_be_of_0_1_0(bank, q, text) for q in bank.questions):
        return document
    listed = (f"{q.name} {_UNKNOWN if q.name in rewritten else q.edition}" for q in bank.questions)
    return replace(document, text="\n".join([text, *listed]))


def in_learners_terms(result: ExerciseResult) -> ExerciseResult:
    if result.state != "other edition" or not result.public_failure:
        return result
    return replace(result, public_failure=replace(result.public_failure, advice=_ADVICE))


def if_rewritten(bank: Bank, question: Question, lesson: Path) -> ExerciseResult | None:
    """The result, if that saved lesson asks the question differently."""
    if question.is_function or not lesson.is_file():
        return None
    document = read_document(lesson.name, lesson.read_bytes())
    if not isinstance(document, Document):
        return None
    if question.name in of_other_edition(bank, with_editions(bank, document).text):
        return in_learners_terms(from_other_edition(question))
    return None
