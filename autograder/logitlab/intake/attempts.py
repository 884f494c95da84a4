"""Tell from a document's text alone which assignment it is, and what it has attempted.

Nothing is run, so this is rough. It only has to be good enough to choose between files.
"""

import re
from collections.abc import Collection, Mapping
from typing import NamedTuple

from logitlab.assignment import editions
from logitlab.intake.scripts import strings_and_comments
from logitlab.intake.submission import Document
from logitlab.kit.source.statements import python_name, split

QuestionNames = Mapping[str, Collection[str]]  # by assignment: its questions' and answers' names

_MAGIC = re.compile(r"^\s*[%!]|get_ipython\(\)")
_CHECK = re.compile(r"""grader\.check\(["']([^"']{1,100})["']""")
_ANSWER = re.compile(r"(?s)<!--\s*answer\b(.*?)(?=<!--|\Z)")  # a written answer, with its name


class Definitions(NamedTuple):
    """The global names that a document defines."""

    named: set[str]  # all of them, with the handout's stubs and the names in its check cells
    attempted: set[str]  # those that are more than a stub
    functions: set[str]  # of those attempted; a variable such as `aic` may be a coincidence


def find_definitions(document: Document) -> Definitions:
    """Return the names that the document's code defines. An import alone defines no exercise."""
    found = Definitions(set(), set(), set())
    for code in document.code:
        for statement in split(code):
            has_function = statement.holds_function
            only_imports = statement.imports and not has_function
            names = statement.variables if only_imports else statement.binds
            found.named.update(names, map(python_name, _CHECK.findall(statement.code.source)))
            if not statement.is_stub:
                found.attempted.update(names)
                if has_function:
                    found.functions.update(names - statement.variables)
    return found


def assignment_of(
    document: Document, names: QuestionNames, expected: str | None = None
) -> str | None:
    """Return the assignment that the document is work on, or None if none fits.

    As a rule, it is the one that has the largest share of its names in the document. But a student
    may paste earlier functions into later work. So a tie goes to the later assignment, and the
    `expected` one beats any earlier one if the document attempts a function that only it has. It
    also wins if this is its handout, unless a function that only the best fit has is attempted.

    Without `expected`, the last assignment in the file's name is expected, or else the last that
    has two functions of its own in the document.
    """
    defined = find_definitions(document)
    if expected:
        names = _without_variants_of(expected, names)
    position = list(names).index

    def share(assignment: str) -> float:
        return len(defined.named.intersection(names[assignment])) / max(len(names[assignment]), 1)

    def own_functions(assignment: str) -> set[str]:
        """Return the attempted functions that belong to this assignment and to no other."""
        of_others = (names[other] for other in names if other != assignment)
        return defined.functions.intersection(names[assignment]).difference(*of_others)

    if not expected:
        in_file_name = [name for name in names if name in document.file_name.lower()]
        begun = [name for name in names if len(own_functions(name)) > 1]
        expected = max(in_file_name or begun, key=position, default=None)
    best = max(names, key=lambda name: (share(name), position(name)))
    if expected is not None:
        is_expected_handout = editions.comment_start(expected) in document.text
        if is_expected_handout and not own_functions(best):
            return expected
        can_outweigh_best = position(best) < position(expected) or share(expected) == share(best)
        if own_functions(expected) and can_outweigh_best:
            return expected
    return best if share(best) else None


def _without_variants_of(expected: str, names: QuestionNames) -> QuestionNames:
    """Leave out copies and variants of an assignment, which names cannot tell from it.

    Two are variants if they share over half the names of the smaller one.
    """
    ours = set(names[expected])
    return {
        name: theirs
        for name, theirs in names.items()
        if name == expected or 2 * len(ours.intersection(theirs)) <= min(len(ours), len(theirs))
    }


def comparable_content(document: Document) -> tuple[tuple[str, ...], ...]:
    """Return the document's lines of code, and the words of its written answers.

    Comments, docstrings and magics are left out. So the result is equal for copies of the same
    work, such as a notebook and the script that was exported from it.
    """
    lines = (line for code in document.code for line in _without_prose(code.source).split("\n"))
    code = (line.rstrip() for line in lines if line.strip() and not _MAGIC.search(line))
    return tuple(code), tuple(" ".join(_ANSWER.findall(document.text)).split())


def _without_prose(source: str) -> str:
    """Return the source without its comments and triple-quoted strings."""
    characters = list(source)
    for span in strings_and_comments(source):
        if source[span].startswith("#") or source[span].endswith(('"""', "'''")):
            characters[span] = [""] * len(source[span])
    return "".join(characters)
