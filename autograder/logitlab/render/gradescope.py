"""results.json, in Gradescope's schema."""

from collections.abc import Mapping
from typing import Any

from logitlab.grading.results import ExerciseResult, Result
from logitlab.kit.verdict import failure_lines
from logitlab.render.text import details, heading

FORMAT = 1


def gradescope_results(
    result: Result, points: Mapping[str, float | None], possible: Mapping[str, float]
) -> dict[str, Any]:
    """Each exercise has a public entry without a score, and a scored one that waits for publishing.

    `points` and `possible` are after the instructor's policy; None is not graded yet.
    """
    tests = [_public_entry(exercise) for exercise in result.exercises]
    tests += [_scored_entry(e, points[e.name], possible[e.name]) for e in result.exercises]
    summary = [result.reason or f"Graded {result.file_name}.", *result.syntax_errors]
    return {
        "output": "\n".join(summary),
        "output_format": "text",
        "test_output_format": "text",
        "test_name_format": "text",
        "stdout_visibility": "hidden",
        "extra_data": {"format": FORMAT, "status": result.status},
        "tests": tests,
    }


def _public_entry(exercise: ExerciseResult) -> dict[str, Any]:
    failure = exercise.public_failure
    if exercise.state == "not started":
        lines = ["Not started."]
    elif failure:
        lines = [f"✗ {failure.claim}", *failure_lines(failure)]
    else:
        lines = ["Nothing is wrong so far. Hidden checks decide the points."]
    passed = exercise.state != "not started" and not failure
    return {
        "name": f"{exercise.name}: public checks",
        "status": "passed" if passed else "failed",
        "output": "\n".join([*lines, *exercise.notes]),
        "visibility": "visible",
        "extra_data": {"exercise": exercise.name},
    }


def _scored_entry(
    exercise: ExerciseResult, points: float | None, possible: float
) -> dict[str, Any]:
    entry: dict[str, Any] = {
        "name": exercise.name,
        "max_score": possible,
        "output": "\n".join([heading(exercise, possible), *details(exercise)]),
        "visibility": "after_published",
        "extra_data": {"exercise": exercise.name},
    }
    if points is not None:
        entry["score"] = points
    if exercise.failure and exercise.failure.mistake:
        entry["extra_data"]["mistake"] = exercise.failure.mistake
    return entry
