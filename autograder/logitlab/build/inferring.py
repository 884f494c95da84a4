"""Work out a question's exercise from the lesson, where it has no checks file."""

import ast
from contextlib import suppress
from typing import Annotated

from msgspec import Meta, Struct, ValidationError, convert

from logitlab.authoring import Choice, Value, Written
from logitlab.build.asked import wrong_name_message
from logitlab.build.lesson import Lesson
from logitlab.kit.kinds.base import Exercise
from logitlab.kit.kinds.choice import options_in
from logitlab.kit.source.program import Program
from logitlab.kit.source.statements import Code
from logitlab.support.errors import UserError

_Amount = Annotated[float, Meta(ge=0, le=1e12)]


class _Settings(Struct):
    """What a question's first cell may say."""

    points: _Amount | None = None
    manual: bool = False
    hints: list[str] = []
    rubric: dict[str, _Amount] = {}
    names: list[Annotated[str, Meta(pattern=r"^[^\W\d]\w*$")]] = []  # names for Python
    tolerance: _Amount | None = None
    ordered: bool | None = None
    private: bool = False
    seconds: _Amount = 3


def infer_exercise(lesson: Lesson, name: str) -> Exercise:
    """Return the exercise of a question that has no checks file.

    By what the question holds, that is otter's tests, a written answer, a choice or a value.
    """
    if lesson.tests[name]:
        from logitlab.build.otter_tests import tested_by_otter

        return tested_by_otter(lesson, name)
    try:
        # YAML reads 1e-3 as text, so text that spells a number counts as one.
        settings = convert(lesson.settings[name], _Settings, strict=False)
    except ValidationError as error:
        raise UserError(f"A setting of the question {name} is wrong: {error}.") from error
    points = 1 if settings.points is None else settings.points
    if settings.manual or settings.rubric or name not in lesson.answer_cells:
        return _written_exercise(name, settings, points)
    solution = Program([Code("", lesson.answer(name))])
    if any(statement.is_definition for statement in solution.bindings(name)):
        raise UserError(f"{name} is a function, which needs cases. Write checks/{name}.py.")
    if not (settings.names or any(name in s.binds | s.changes for s in solution.statements)):
        raise UserError(wrong_name_message(name, lesson.answer(name)))
    if key := _choice_key(solution, name, lesson.prompts[name]):
        return Choice(key=key, points=points, hints=settings.hints)
    return Value(
        names=settings.names,
        tolerance=settings.tolerance,
        ordered=settings.ordered,
        private=settings.private,
        points=points,
        hints=settings.hints,
        seconds=settings.seconds,
    )


def _written_exercise(name: str, settings: _Settings, points: float) -> Written:
    rubric = [(worth, criterion) for criterion, worth in settings.rubric.items()]
    total = sum(settings.rubric.values())
    if rubric and settings.points not in (None, total):
        raise UserError(f"{name} has {points:g} points, but its rubric adds up to {total:g}.")
    return Written(rubric=rubric or [(points, "Answers the question.")], hints=settings.hints)


def _choice_key(solution: Program, name: str, prompt: str) -> str | list[str]:
    """Return the letter or letters that the solution sets, if all are options, or else []."""
    bindings = solution.bindings(name)
    if not bindings:
        return []
    with suppress(ValueError, SyntaxError):  # the solution is no literal
        key = ast.literal_eval(bindings[-1].code.source.partition("=")[2].strip())
        options = options_in(prompt)
        if isinstance(key, str) and key.lower() in options:
            return key
        if isinstance(key, list | set) and all(str(letter).lower() in options for letter in key):
            return sorted(key)
    return []
