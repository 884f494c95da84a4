"""Tell code from strings and comments. Unlike `tokenize`, this carries on past a syntax error."""

import re
from collections.abc import Iterator

_LONG_STRING = r"'''(?:[^'\\]++|\\.|'(?!''))*+'''" + r'|"""(?:[^"\\]++|\\.|"(?!""))*+"""'
_SHORT_STRING = r"'(?:[^'\\\n]++|\\.)*+'?" + r'|"(?:[^"\\\n]++|\\.)*+"?'
_LITERAL = rf"(?P<prose>#[^\n]*|{_LONG_STRING})|{_SHORT_STRING}|\\."
_ODD_SPACES = "[\u00a0\u2007\u202f\u3000]"

_LITERALS = re.compile(_LITERAL, re.S)
_LITERAL_OR_ODD_SPACE = re.compile(rf"{_LITERAL}|(?P<space>{_ODD_SPACES})", re.S)
_TOKEN = re.compile(rf"{_LITERAL}|(?P<open>[(\[{{])|(?P<close>[)\]}}])|(?P<end>\n)", re.S)
_NEVER_IN_BRACKETS = re.compile(r"(?:def|class|import) |# ?%%|# In\[")


def with_plain_spaces(source: str) -> str:
    """Code pasted from a web page is often indented with non-breaking spaces."""
    if not re.search(_ODD_SPACES, source):
        return source
    return _LITERAL_OR_ODD_SPACE.sub(lambda m: " " if m["space"] else m[0], source)


def without_prose(source: str) -> str:
    """The code without its comments and triple-quoted strings."""
    return _LITERALS.sub(lambda m: "" if m["prose"] else m[0], source)


def statements_matching(pattern: re.Pattern[str], source: str) -> Iterator[re.Match[str]]:
    """Matches at the start of a statement, so never in a string or between brackets."""
    position = depth = 0
    in_brackets: list[re.Match[str]] = []  # statements after all, if the bracket is never closed
    while position < len(source):
        if depth and _NEVER_IN_BRACKETS.match(source, position):
            yield from in_brackets
            depth, in_brackets = 0, []
        if match := pattern.match(source, position):
            if not depth:
                yield match
                position = match.end() + 1
                continue
            in_brackets.append(match)
        start, position = position, len(source)
        for token in _TOKEN.finditer(source, start):
            if token.lastgroup == "open":
                depth += 1
            elif token.lastgroup == "close":
                depth = max(depth - 1, 0)
                if not depth:
                    in_brackets = []
            elif token.lastgroup == "end":
                position = token.end()
                break
    yield from in_brackets
