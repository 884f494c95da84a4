"""Build results.json, in Gradescope's schema."""

from collections.abc import Mapping
from typing import Any

from logitlab.grading.results import Result
from logitlab.kit.judging.results import ExerciseResult
from logitlab.kit.suites.headlines import headline
from logitlab.kit.suites.verdict import failure_lines
from logitlab.render.text import details, heading

FORMAT = 1
_DISPUTED = "Your notebook shows a tick for this answer, so the course staff are asked to look."
_NOT_A_ZERO = "That is no fault of yours, and it is not a zero. Please tell your instructor."


def gradescope_results(
    result: Result, points: Mapping[str, float | None], possible: Mapping[str, float]
) -> dict[str, Any]:
    """Return the contents of results.json for one submission.

    Each exercise has an entry without a score that is visible at once, and a scored one that waits
    until grades are published. `points` and `possible` are after the instructor's policy, and
    points of None mean that the exercise is not graded yet.
    """
    tests = [_public_entry(exercise) for exercise in result.exercises]
    tests += [_written_entry(name, result) for name in result.written]
    tests += [_scored_entry(e, points[e.name], possible[e.name]) for e in result.exercises]
    summary = [result.reason or f"Graded {result.file_name}.", *result.syntax_errors]
    for exercise in result.exercises:
        if exercise.state == "grader fault" and points[exercise.name] is None:
            summary.append(f"The total lacks {exercise.name}: the grader failed. {_NOT_A_ZERO}")
            entry = _fault_entry(f"why {exercise.name} has no score", exercise.fault)
            entry["extra_data"]["exercise"] = exercise.name
            tests.append(entry)
        elif exercise.state == "other edition" and points[exercise.name] is None:
            summary.append(f"The total lacks {exercise.name}: your handout is another edition.")
    return _results(result.status, summary, tests)


def not_graded(cause: str) -> dict[str, Any]:
    """Return the results.json of a submission on which the grader itself failed.

    No score appears anywhere. An entry that waits for publishing keeps a total off the page.
    """
    notice = {"name": "Not graded", "status": "failed", "output": _NOT_A_ZERO, "extra_data": {}}
    tests = [
        notice | {"visibility": "visible"},
        notice | {"name": "No score was given", "visibility": "after_published"},
        _fault_entry("why nothing was graded", cause),
    ]
    return _results("grader fault", [f"The grader failed. {_NOT_A_ZERO}"], tests)


def _fault_entry(title: str, text: str) -> dict[str, Any]:
    """Return an entry that only staff see.

    Gradescope shows a student no total while an entry is hidden, so only a fault gets one.
    """
    return {
        "name": f"For staff: {title}",
        "status": "failed",
        "output": text,
        "visibility": "hidden",
        "extra_data": {"fault": True},
    }


def _results(status: str, summary: list[str], tests: list[dict[str, Any]]) -> dict[str, Any]:
    return {
        "output": "\n".join(summary),
        "output_format": "text",
        "test_output_format": "text",
        "test_name_format": "text",
        "stdout_visibility": "hidden",
        "extra_data": {"format": FORMAT, "status": status},
        "tests": tests,
    }


def _public_entry(exercise: ExerciseResult) -> dict[str, Any]:
    """Return the entry, visible at once, on how the exercise fared on the public cases."""
    passed = False
    if exercise.state == "not started":
        lines = ["Not started."]
    elif exercise.state == "grader fault":
        lines = [f"The grader failed here. {_NOT_A_ZERO}"]
    elif failure := exercise.public_failure:
        lines = [f"✗ {exercise.name}  {headline(failure.claim)}", *failure_lines(failure)]
    else:
        passed, lines = True, ["Nothing is wrong so far. Hidden checks decide the points."]
    return _visible_entry(exercise.name, "public checks", passed, [*lines, *exercise.notes])


def _written_entry(name: str, result: Result) -> dict[str, Any]:
    """Return the entry, visible at once, on whether a written answer was found."""
    text, answer = result.written[name], result.answers.get(name)
    if not text and answer and answer.counted_asides:
        places = ", ".join(aside.place for aside in answer.counted_asides)
        line = f"Nothing is in its place. The course staff are shown what you wrote in {places}."
    elif text is None:
        line = "The comments around the answer are gone. The course staff must find it in the file."
    else:
        line = "Found. The course staff will mark it." if text else "Not started."
    return _visible_entry(name, "written answer", bool(text), [line])


def _visible_entry(name: str, kind: str, passed: bool, lines: list[str]) -> dict[str, Any]:
    return {
        "name": f"{name}: {kind}",
        "status": "passed" if passed else "failed",
        "output": "\n".join(lines),
        "visibility": "visible",
        "extra_data": {"exercise": name},
    }


def _scored_entry(
    exercise: ExerciseResult, points: float | None, possible: float
) -> dict[str, Any]:
    """Return the entry with the score and the full feedback, visible once grades are published."""
    lines = [heading(exercise, possible), *details(exercise)]
    from_checks = round((exercise.fraction or 0) * possible, 2)
    if points is not None and points != from_checks:
        lines.append(f"  Your instructor has set the score to {points:g}.")
    elif exercise.dispute:
        lines.append(f"  {_DISPUTED}")
    entry: dict[str, Any] = {
        "name": exercise.name,
        "max_score": possible,
        "output": "\n".join(lines),
        "visibility": "after_published",
        "extra_data": {"exercise": exercise.name},
    }
    if points is not None:
        entry["score"] = points
    if exercise.concern:
        entry["tags"] = ["needs a human"]
    if failure := exercise.failure:
        findings = {"mistake": failure.mistake, "cause": failure.cause, "line": failure.line}
        entry["extra_data"] |= {key: value for key, value in findings.items() if value}
    return entry
