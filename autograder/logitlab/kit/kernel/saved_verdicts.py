"""The verdict that a check cell leaves in its output, and so in the saved notebook.

Anyone can forge one, so it earns nothing. It only tells the grader when to ask a human.
"""

import base64
import re
from collections.abc import Iterable
from contextlib import suppress
from itertools import islice

from msgspec import DecodeError, Struct, json

from ..source.program import Program
from ..source.statements import Statement

MAX_CODE = 20_000  # characters in one verdict
MAX_VERDICTS = 200  # that are read from one notebook
_STORED = re.compile(rb"labkit-verdict-1-([\w-]{1,200000})")


class SavedVerdict(Struct, frozen=True):
    """The outcome of one public check in the student's kernel, and the code that it ran on."""

    question: str
    passed: bool
    code: dict[str, str]  # the statement that set the answer, and each name that it uses
    versions: dict[str, str]  # of Python and the libraries in that kernel
    chosen: list[str] = []  # the options of a concept question
    value: bytes = b""  # a computed answer, as kinds/value.py packs it
    identity: str = ""  # the id that the notebook held
    time: float = 0.0  # of the check, since cells may be run in any order

    def matches_code_in(self, program: Program) -> bool:
        """Return whether the notebook still has the code that was checked.

        A helper that has been deleted does not count as a change, but a deleted answer does.
        """
        for name, source in self.code.items():
            bindings = program.bindings(name)
            is_deleted_helper = not bindings and name != self.question
            if not is_deleted_helper and not _is_among(source, bindings):
                return False
        return True

    def is_rewritten_in(self, names: Iterable[str], program: Program) -> bool:
        """Return whether the student has since rewritten a statement that set one of the names."""
        for name in names:
            bindings = program.bindings(name)
            if name in self.code and bindings and not _is_among(self.code[name], bindings):
                return True
        return False


def _is_among(source: str, statements: Iterable[Statement]) -> bool:
    """Return whether one of the statements has this source, comments aside."""
    sought = _without_comments(source)
    return any(_contains_whole(_without_comments(s.code.source), sought) for s in statements)


def _without_comments(source: str) -> str:
    """Return the source without comments and empty lines, and with a newline before each line.

    A # within a string is cut too. That does no harm, since both sides of a comparison lose it.
    """
    lines = (line.partition("#")[0].rstrip() for line in source.splitlines())
    return "".join(f"\n{line}" for line in lines if line)


def _contains_whole(statement: str, source: str) -> bool:
    """Return whether `statement` has all the lines of `source`, with no indented line added.

    It may have other lines, because a cell with a syntax error counts as one statement.
    """
    after_each_match = f"{statement}\n".split(f"{source}\n")[1:]
    return any(not rest.startswith((" ", "\t")) for rest in after_each_match)


def encode_verdict(verdict: SavedVerdict) -> str:
    """Encode the verdict as text, in characters that no editor escapes."""
    return "labkit-verdict-1-" + base64.urlsafe_b64encode(json.encode(verdict)).decode().rstrip("=")


def verdicts_in(notebook: bytes) -> tuple[SavedVerdict, ...]:
    """Return the verdicts that a notebook file holds, and skip any that are damaged."""
    found = []
    for match in islice(_STORED.finditer(notebook), MAX_VERDICTS):
        with suppress(ValueError, DecodeError, RecursionError):
            found.append(json.decode(base64.urlsafe_b64decode(match[1] + b"=="), type=SavedVerdict))
    return tuple(found)
