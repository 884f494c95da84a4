"""Notes on empty helpers and misnamed functions, for both check cells and graded results."""

import difflib
from collections.abc import Collection, Iterable

from ..plain_data.printing import printable
from ..source.program import Program

_MIN_NAME_LIKENESS = 0.85  # difflib's ratio, from 0 to 1


def notes_on_empty_helpers(
    program: Program, names: Iterable[str], asked_for: Collection[str]
) -> list[str]:
    """Return a sentence for each unwritten stub that the answer with these `names` uses.

    Stubs that are `asked_for` are left out, since they are questions with notes of their own.
    """
    stubs = {name for s in program.needs(names).statements if s.is_stub for name in s.binds}
    empty = sorted(name for name in stubs if not program.bindings(name) and name not in asked_for)
    return [f"It uses {helper}, which is empty." for helper in empty]


def notes_on_misnamed(program: Program, question: str, questions: Collection[str]) -> list[str]:
    """Return a sentence if a function of the student's has nearly the missing answer's name."""
    own = {
        defined.lower(): defined
        for statement in program.statements
        if statement.is_definition and program.is_own(statement)
        for defined in statement.binds
        if defined not in questions
    }
    return [
        printable(f"There is a function {own[similar]}. To count, it must be named {question}.")
        for similar in difflib.get_close_matches(question, own, n=1, cutoff=_MIN_NAME_LIKENESS)
    ]
