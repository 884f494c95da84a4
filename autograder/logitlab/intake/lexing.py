"""Tell code from strings and comments. Unlike `tokenize`, this carries on past a syntax error."""

import re

_LONG_STRING = r"'''(?:[^'\\]++|\\.|'(?!''))*+'''" + r'|"""(?:[^"\\]++|\\.|"(?!""))*+"""'
_SHORT_STRING = r"'(?:[^'\\\n]++|\\.)*+'?" + r'|"(?:[^"\\\n]++|\\.)*+"?'
_LITERAL = rf"(?P<prose>#[^\n]*|{_LONG_STRING})|{_SHORT_STRING}|\\."
_ODD_SPACES = "[\u00a0\u2007\u202f\u3000]"

_LITERALS = re.compile(_LITERAL, re.S)
_LITERAL_OR_ODD_SPACE = re.compile(rf"{_LITERAL}|(?P<space>{_ODD_SPACES})", re.S)


def with_plain_spaces(source: str) -> str:
    """Code pasted from a web page is often indented with non-breaking spaces."""
    if not re.search(_ODD_SPACES, source):
        return source
    return _LITERAL_OR_ODD_SPACE.sub(lambda m: " " if m["space"] else m[0], source)


def without_prose(source: str) -> str:
    """The code without its comments and triple-quoted strings."""
    return _LITERALS.sub(lambda m: "" if m["prose"] else m[0], source)
