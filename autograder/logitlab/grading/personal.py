"""Work out the hidden cases for an answer about one student's own data."""

from msgspec.structs import replace

from logitlab.authoring.exercises import Personal, load_exercise
from logitlab.authoring.traces import with_mistakes
from logitlab.kit.suite import Suite
from logitlab.kit.values import Numbers, Text, Value
from logitlab.kit.verdict import Failure

LARGEST_NUMERIC_ID = 10**15  # a number arrives as a float, which would lose a longer one's digits


def identity_in(value: Value) -> str:
    """The id as every student's data are picked by it, or "" if the value is none."""
    match value:
        case Text(text):
            return text.strip().casefold()
        case Numbers((), [number], "int") if abs(number) < LARGEST_NUMERIC_ID:
            return f"{number:.0f}"
    return ""


def with_own_cases(assignment: str, suite: Suite, student_id: str) -> Suite:
    exercise = _personal(assignment, suite.name)
    answer = exercise.answer_of(student_id)
    cases = {
        spec.name: spec.work_out(answer, {"student_id": student_id}) for spec in exercise.checks
    }
    form, *scored = suite.checks
    return replace(suite, checks=[form, *(replace(c, hidden=cases[c.name]) for c in scored)])


def with_own_mistakes(assignment: str, suite: Suite, student_id: str) -> Suite:
    mistakes = _personal(assignment, suite.name).mistakes
    return with_mistakes(suite, mistakes, lambda spec: {suite.name: spec.function(student_id)})


def without_the_answer(failure: Failure) -> Failure:
    """Here the expected value is the whole answer, which could be typed in and handed in again."""
    kept = tuple(line for line in failure.example if not line.startswith("expected "))
    return replace(failure, example=kept)


def _personal(assignment: str, name: str) -> Personal:
    exercise = load_exercise(assignment, name)
    assert isinstance(exercise, Personal)
    return exercise
