"""Remarks on the code round an answer, which read the same in a kernel and on the server."""

import difflib
from collections.abc import Collection, Iterable

from ..plain_data.printing import printable
from ..source.program import Program


def empty_helpers(program: Program, names: Iterable[str], asked_for: Collection[str]) -> list[str]:
    """A sentence for each stub that the answer uses, apart from those that are `asked_for`."""
    stubs = {name for s in program.needs(names).statements if s.is_stub for name in s.binds}
    empty = sorted(name for name in stubs if not program.bindings(name) and name not in asked_for)
    return [f"It uses {helper}, which is empty." for helper in empty]


def misnamed(program: Program, question: str, questions: Collection[str]) -> list[str]:
    """A sentence if one of the student's functions has nearly the name of a missing answer."""
    own = {
        defined.lower(): defined
        for statement in program.statements
        if statement.is_definition and program.is_own(statement)
        for defined in statement.binds
        if defined not in questions
    }
    return [
        printable(f"There is a function {own[similar]}. To count, it must be named {question}.")
        for similar in difflib.get_close_matches(question, own, n=1, cutoff=0.85)
    ]
