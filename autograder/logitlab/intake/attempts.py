"""What a document has attempted, judged from its text alone: enough to choose between files."""

import re
from collections.abc import Collection, Mapping
from typing import NamedTuple

from logitlab.assignment import editions
from logitlab.intake.scripts import strings_and_comments
from logitlab.intake.submission import Document
from logitlab.kit.source.statements import python_name, split

QuestionNames = Mapping[str, Collection[str]]  # of each assignment's questions and answers

_MAGIC = re.compile(r"^\s*[%!]|get_ipython\(\)")
_CHECK = re.compile(r"""grader\.check\(["']([^"']{1,100})["']""")
_ANSWER = re.compile(r"(?s)<!--\s*answer\b(.*?)(?=<!--|\Z)")


class Definitions(NamedTuple):
    named: set[str]  # the handout's stubs and check cells included
    attempted: set[str]
    functions: set[str]  # of those attempted; a variable such as `aic` may be a coincidence


def definitions(document: Document) -> Definitions:
    found = Definitions(set(), set(), set())
    for statement in (statement for code in document.code for statement in split(code)):
        only_imports = statement.imports and not statement.defers  # which defines no exercise
        names = statement.variables if only_imports else statement.binds
        found.named.update(names, map(python_name, _CHECK.findall(statement.code.source)))
        if not statement.is_stub:
            found.attempted.update(names)
            found.functions.update(names - statement.variables if statement.defers else ())
    return found


def assignment_of(
    document: Document, names: QuestionNames, expected: str | None = None
) -> str | None:
    """The one whose exercises the document defines, or None.

    Later work may carry earlier functions along, so a tie goes to the later assignment, and one
    function that belongs to the `expected` one alone outweighs any number of earlier ones. If
    none is expected, it is the one in the file's name, or the last with two such functions.
    """
    defined = definitions(document)
    if expected:  # a copy or variant of it cannot be told from it by names
        ours = set(names[expected])
        names = {
            name: theirs
            for name, theirs in names.items()
            if name == expected or 2 * len(ours.intersection(theirs)) <= min(len(ours), len(theirs))
        }

    def share(of: str) -> float:
        return len(defined.named.intersection(names[of])) / max(len(names[of]), 1)

    def own_functions(of: str) -> set[str]:
        return defined.functions.intersection(names[of]).difference(
            *(names[other] for other in names if other != of)
        )

    order = list(names).index
    named = [name for name in names if name in document.file_name.lower()]
    begun = [name for name in names if len(own_functions(name)) > 1]
    expected = expected or max(named or begun, key=order, default=None)
    best = max(names, key=lambda name: (share(name), order(name)))
    if expected is None:
        return best if share(best) else None
    is_ahead = order(best) < order(expected) or share(expected) == share(best)
    is_its_handout = editions.comment_start(expected) in document.text and not own_functions(best)
    if is_its_handout or (own_functions(expected) and is_ahead):
        return expected
    return best if share(best) else None


def substance(document: Document) -> tuple[tuple[str, ...], ...]:
    """Equal for copies of the same work, such as a notebook and the script exported from it."""
    lines = (line for code in document.code for line in _without_prose(code.source).split("\n"))
    code = (line.rstrip() for line in lines if line.strip() and not _MAGIC.search(line))
    return tuple(code), tuple(" ".join(_ANSWER.findall(document.text)).split())


def _without_prose(source: str) -> str:
    characters = list(source)
    for span in strings_and_comments(source):
        if source[span].startswith("#") or source[span].endswith(('"""', "'''")):
            characters[span] = [""] * len(source[span])
    return "".join(characters)
