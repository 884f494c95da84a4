"""What can be said of an answer about the student's own data, without the hidden answer."""

import warnings
from functools import cache
from pathlib import Path
from typing import Any

from .calling import define
from .printing import printable
from .public import OwnData
from .trial import Trial, ValueRunner
from .values import Numbers, Text, Value, natural
from .verdict import Failure, conclude

LARGEST_NUMERIC_ID = 10**15  # a number arrives as a float, which would lose a longer one's digits


def identity_in(value: Value) -> str:
    """The id as every student's data are picked by it, or "" if the value is none."""
    match value:
        case Text(text):
            return text.strip().casefold()
        case Numbers((), [number], "int") if abs(number) < LARGEST_NUMERIC_ID:
            return f"{number:.0f}"
    return ""


def form_failure(question: OwnData, answer: Value, identity: str, folder: Path) -> Failure | None:
    """`folder` is the handout's."""
    if not identity:
        advice = f"Set {question.identity} to your own id, in quotes. It picks your data."
        return Failure("is about your own data", advice=advice)
    failure = conclude(Trial(question.suite, ValueRunner(answer))).failure
    if failure or not question.form:
        return failure
    with warnings.catch_warnings(action="ignore"):
        fault = _form_fault(question.form)(natural(answer), identity, folder)
    return Failure(question.suite.checks[0].title, advice=printable(fault)) if fault else None


@cache
def _form_fault(source: str) -> Any:
    return define("form_fault", [source])
