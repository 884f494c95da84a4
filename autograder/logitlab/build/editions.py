"""Work out a question's edition: a digest of its wording, and one of its checks.

Handouts that are out hold these, so neither may ever change for a question that has not.
"""

from collections.abc import Iterator
from pathlib import Path

from logitlab.assignment.bare_code import unparsed
from logitlab.assignment.digests import checks_files, data_digest, digest, text_of
from logitlab.build.lesson import Lesson
from logitlab.kit.source.statements import UNPARSABLE, Code, split

_PROSE = ("hints", "explanations", "advice")
_NOT_FOR_GRADING = (*_PROSE, "name", "check_cell", "export")


def edition(folder: Path, lesson: Lesson, name: str, checks: str, function: list[Code]) -> str:
    """The edition of a question with this digest of its `checks`.

    If it asks for a function, give the model `function` with all that it needs. Its wording then
    covers the given code that it calls. Any other question's covers all of that, and the data.
    """
    given = lesson.given_statements()
    if function:
        given = [code.source for code in function if code.source in given]
    else:
        given = [*given, data_digest(folder)]
    wording = " ".join([lesson.prompts[name], lesson.stub(name), *given])
    return f"{digest(' '.join(wording.replace('#', ' ').split()))[:8]}-{checks[:8]}"


def checks_digest(folder: Path, name: str, *, uses_data: bool) -> str:
    """Of a question that its checks file judges alone. Comments and hints do not count."""
    code = (unparsed(text_of(file), _PROSE) for file in checks_files(folder, name))
    return digest(data_digest(folder) if uses_data else "", *code)


def lesson_checks_digest(folder: Path, lesson: Lesson, name: str) -> str:
    """Of a question that takes its answer, its settings or its tests from the lesson.

    It covers any checks file too. An answer may rest on any code above it, such as a seed, so all
    code counts down to the question's end. Comments and hints do not, except in tests.
    """
    settings = [item for item in lesson.settings[name].items() if item[0] not in _NOT_FOR_GRADING]
    is_computed = name in lesson.answer_cells or bool(lesson.tests[name])
    return digest(
        checks_digest(folder, name, uses_data=is_computed),
        ascii(sorted(settings)),
        ascii([cell.source for cell in lesson.tests[name]]),
        *(_statements_down_to(lesson, name) if is_computed else ()),
    )


def _statements_down_to(lesson: Lesson, name: str) -> Iterator[str]:
    places = {f"cell {at + 1}" for at in range(lesson.spans[name].stop)}
    for statement in (s for cell in lesson.code if cell.place in places for s in split(cell)):
        try:
            yield unparsed(statement.code.source)
        except UNPARSABLE:  # such as a cell magic
            yield statement.code.source
