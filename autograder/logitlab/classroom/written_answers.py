"""A student's written answers, as the markers and the student see them."""

from dataclasses import dataclass

from logitlab.classroom.folder import ClassFolder
from logitlab.grading.results import Result
from logitlab.render.markdown import rendered_answer

_NO_ANSWER = "[no answer]"
_NOT_FOUND = "[the place for this answer was deleted: look for it in the submission]"


@dataclass(frozen=True)
class Attempt:
    """One graded upload: a student's or a group's first hand-in, or its revision."""

    key: str  # names its folders, and stands in the `student` column of a mark sheet
    name: str
    result: Result
    answers: dict[str, str]  # those that need a mark of their own, by question


def answers_to_mark(result: Result) -> dict[str, str]:
    """A blank answer is marked like any other, since it may have been typed somewhere else."""
    if result.status != "graded":
        return {}
    return {
        name: _NOT_FOUND if answer is None else answer or _NO_ANSWER
        for name, answer in result.written.items()
    }


def answer_html(folder: ClassFolder, result: Result, question: str) -> str:
    """One answer, safe to put into a page."""
    return rendered_answer(answers_to_mark(result)[question])
