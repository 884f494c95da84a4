"""Work out a question's edition: a digest of its wording, and one of its checks.

Handouts that are out hold these, so neither may ever change for a question that has not.
"""

from collections.abc import Iterator
from pathlib import Path

from logitlab.assignment.bare_code import normalised_code
from logitlab.assignment.digests import checks_files, data_digest, digest, text_of
from logitlab.build.lesson import Lesson
from logitlab.kit.source.statements import UNPARSABLE, Code, split

_PROSE = ("hints", "explanations", "advice")  # arguments in a checks file that change no score
_NOT_FOR_GRADING = (*_PROSE, "name", "check_cell", "export")  # the same, for a lesson's settings


def edition(folder: Path, lesson: Lesson, name: str, checks: str, function: list[Code]) -> str:
    """Return a question's edition, "WORDING-CHECKS". `checks` is the digest of its checks.

    The wording covers the prompt, the stub, and code that students are given. For a function, pass
    the model `function` with all that it needs, and only the given code in that counts. For any
    other question pass [], and all the given code counts, with the data.
    """
    given = lesson.given_statements()
    if function:
        given = [code.source for code in function if code.source in given]
    else:
        given = [*given, data_digest(folder)]
    wording = " ".join([lesson.prompts[name], lesson.stub(name), *given])
    words = wording.replace("#", " ").split()  # so that spacing and heading levels do not count
    return f"{digest(' '.join(words))[:8]}-{checks[:8]}"


def checks_digest(folder: Path, name: str, *, uses_data: bool) -> str:
    """Return a digest of a question's checks files and, if it `uses_data`, of the data.

    Comments and hints do not count.
    """
    code = (normalised_code(text_of(file), _PROSE) for file in checks_files(folder, name))
    return digest(data_digest(folder) if uses_data else "", *code)


def lesson_checks_digest(folder: Path, lesson: Lesson, name: str) -> str:
    """Return the checks' digest for a question that the lesson judges, wholly or in part.

    It covers the question's settings and tests, and any checks file. An answer may rest on any code
    above it, such as a seed, so it also covers all code down to the question's end. Comments and
    hints are not covered, except in tests.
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
    """Yield each statement down to the question's end, without comments and in one layout."""
    for statement in (s for cell in lesson.code_through(name) for s in split(cell)):
        try:
            yield normalised_code(statement.code.source)
        except UNPARSABLE:  # such as a cell magic
            yield statement.code.source
