"""What a document has attempted, judged from its text alone: enough to choose between files."""

import re

from logitlab.intake.lexing import without_prose
from logitlab.submission import Document

_DEFINITION = re.compile(
    r"^(?:(?:def|class) +(?P<function>\w+)|(?P<value>\w+) *+(?::[^=\n]*+)?=(?!=))"
    r"(?P<rest>.*(?:\n(?:[ \t)].*)?$)*+)",
    re.M,
)
_SIGNATURE_END = re.compile(r"\)\s*+(?:->[^:()]*+)?:")
_PLACEHOLDER = re.compile(r"(?:(?:[\w, ]++= *|return +)?(?:\.\.\.|None)|pass|raise NotImpl.*|r?)")
_ANSWER = re.compile(r"<!--\s*answer\b((?:[^<]++|<(?!!--))*+)")


def definitions(document: Document) -> dict[str, bool]:
    """Each name defined at the top level, and whether it is ever more than the handout's stub."""
    found: dict[str, bool] = {}
    for code in document.code:
        for match in _DEFINITION.finditer(without_prose(code.source)):
            name, body = match["function"] or match["value"], match["rest"]
            if match["function"]:
                body = _SIGNATURE_END.split(body, maxsplit=1)[-1]
            is_stub = all(_PLACEHOLDER.fullmatch(line.strip()) for line in body.split("\n"))
            found[name] = found.get(name, False) or not is_stub
    return found


def substance(document: Document) -> tuple[tuple[str, ...], ...]:
    """Equal for copies of the same work, such as a notebook and the script exported from it."""
    lines = (line for code in document.code for line in without_prose(code.source).split("\n"))
    code = (line.rstrip() for line in lines if line.strip() and "get_ipython()" not in line)
    return tuple(code), tuple(" ".join(_ANSWER.findall(document.text)).split())
