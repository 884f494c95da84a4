"""One exercise's result in words: for the terminal, for Gradescope and for a check cell."""

import dataclasses
from collections.abc import Sequence

from logitlab.kit.judging.results import ExerciseResult
from logitlab.kit.kernel.display import Feedback, State
from logitlab.kit.suites.headlines import headline
from logitlab.kit.suites.verdict import failure_lines


def _score_text(result: ExerciseResult, possible: float | None = None) -> str:
    """Return the score, such as "1.5 / 2", or why there is none."""
    if result.state == "not started":
        return "not started"
    if result.fraction is None:
        return "not graded"
    possible = result.possible if possible is None else possible
    return f"{round(result.fraction * possible, 2)} / {possible:g}"


def heading(result: ExerciseResult, possible: float | None = None) -> str:
    """Return one line with the tick or cross, the name, the score and what a right answer does.

    `possible` is what the instructor has made the exercise worth, if not its own points.
    """
    return _heading_feedback(result, possible).heading


def as_feedback(result: ExerciseResult, last_words: Sequence[str] = ()) -> Feedback:
    """Return the heading and the details for a check cell to show, with `last_words` below."""
    opening, notes = _heading_feedback(result, None), [*_remarks(result), *last_words]
    failure = result.public_failure if result.state == "other edition" else result.failure
    if failure is None:
        return dataclasses.replace(opening, paragraphs=notes)
    body = Feedback.of_failure(result.name, failure, notes)
    return dataclasses.replace(body, state=opening.state, headline=opening.headline)


def _heading_feedback(result: ExerciseResult, possible: float | None) -> Feedback:
    """Return a `Feedback` that holds only the heading."""
    words = _score_text(result, possible)
    state: State = "passed"
    if result.state == "not started":
        state = "not started"
    elif result.fraction is None:
        state = "not graded"
    elif result.failure:
        state, words = "failed", f"{words}   {headline(result.failure.claim)}"
    return Feedback(state, result.name, words)


def details(result: ExerciseResult) -> list[str]:
    """Return the lines under the `heading`: the failure, and any remarks."""
    if result.state == "other edition" and result.public_failure:
        return failure_lines(result.public_failure)
    lines = failure_lines(result.failure) if result.failure else []
    return lines + [f"  {remark}" for remark in _remarks(result)]


def _remarks(result: ExerciseResult) -> list[str]:
    """Return what there is to say besides the failure, such as notes and the debrief."""
    if result.state == "grader fault":
        return ["The grader failed here. That is no fault of yours, and it is not a zero."]
    lines = []
    if result.followed_through:
        names = " and ".join(result.followed_through)
        lines.append(f"Graded with a right {names} in place of yours: a mistake costs points once.")
    if result.state != "passed":
        lines += result.notes
    return lines + result.debrief.splitlines()
