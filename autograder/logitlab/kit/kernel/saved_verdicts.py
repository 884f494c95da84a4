"""The verdict that a check cell leaves in its output, and so in the saved notebook.

Anyone can forge one, so it earns nothing. It only tells the grader when to ask a human.
"""

import base64
import re
from collections.abc import Iterable
from contextlib import suppress

from msgspec import DecodeError, Struct, json
from msgspec.structs import replace

from ..source.program import Program

MAX_CODE = 20_000  # characters in one verdict
MAX_VERDICTS = 200
_STORED = re.compile(rb"labkit-verdict-1-([\w-]{1,200000})")


class SavedVerdict(Struct, frozen=True):
    question: str
    passed: bool
    code: dict[str, str]  # the statement behind the answer, and behind each name that it uses
    versions: dict[str, str]
    chosen: list[str] = []  # the options of a concept question
    value: bytes = b""  # a computed answer, as kinds/value.py packs it
    identity: str = ""  # the id that the notebook held
    time: float = 0.0  # which tells the latest check, wherever its cell stands

    def is_about(self, program: Program) -> bool:
        """Whether the notebook still has that code. A helper that is merely gone is no change."""
        for name, source in self.code.items():
            present = [_lines(statement.code.source) for statement in program.bindings(name)]
            is_unchanged = any(_holds(lines, _lines(source)) for lines in present)
            if not is_unchanged and (present or name == self.question):
                return False
        return True

    def is_withdrawn(self, names: Iterable[str], program: Program) -> bool:
        """Whether the student has since rewritten a statement that set one of these names."""
        rewritten = (
            not replace(self, code={name: self.code[name]}).is_about(program)
            for name in names
            if name in self.code and program.bindings(name)
        )
        return any(rewritten)


def _lines(source: str) -> str:
    """Without comments and empty lines. A # in a string is cut too, but alike on both sides."""
    lines = (line.partition("#")[0].rstrip() for line in source.splitlines())
    return "".join(f"\n{line}" for line in lines if line)


def _holds(statement: str, source: str) -> bool:
    """Whether the statement contains the source. It may be a whole cell that has a syntax error."""
    return any(
        not rest.startswith((" ", "\t")) for rest in f"{statement}\n".split(f"{source}\n")[1:]
    )


def stored(verdict: SavedVerdict) -> str:
    """The verdict as text, in characters that no editor escapes."""
    return "labkit-verdict-1-" + base64.urlsafe_b64encode(json.encode(verdict)).decode().rstrip("=")


def verdicts_in(notebook: bytes) -> tuple[SavedVerdict, ...]:
    found = []
    for match, _ in zip(_STORED.finditer(notebook), range(MAX_VERDICTS), strict=False):
        with suppress(ValueError, DecodeError, RecursionError):
            found.append(json.decode(base64.urlsafe_b64decode(match[1] + b"=="), type=SavedVerdict))
    return tuple(found)
