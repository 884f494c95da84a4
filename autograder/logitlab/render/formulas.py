"""TeX as MathML, which a browser shows with no script, font or network."""

import re
from functools import cache, lru_cache

from math_core import LatexError, LatexToMathML

MAX_FORMULA = 3_000  # characters
MAX_DEPTH = 30  # of braces

# A macro's definition or a repeated column such as {*{9}{c}} can be made to grow without end, and
# the converter would drop what follows a %.
_UNSAFE_TO_CONVERT = re.compile(
    r"\\(?:(?:re)?new|provide|[egx]?def|let|Declare)|(?<!\\)(?:\\\\)*%|\{\s*\*\s*\{"
)
_NESTING_TOKEN = re.compile(r"\\(?:begin|end|left|right)\b|\\.|[{}]", re.DOTALL)
_ENVIRONMENT_NAME = re.compile(r"(?<=\\begin\{)[a-z]+\*?(?=\})|(?<=\\end\{)[a-z]+\*?(?=\})")
# Jupyter numbers no equation, and knows some names that the converter does not.
_SAME_AS = {
    **{name: f"{name}*" for name in ("align", "equation", "gather", "multline")},
    "split": "aligned",
}
_TEXT = re.compile(r"\\(?:text|mbox)\{[^{}$]*\}")
_MACROS = {"mbox": r"\text{#1}", "substack": r"\begin{matrix}#1\end{matrix}"}
_FOR_BROWSERS = {  # replacements in the converter's output
    "color:#000000": "color:var(--ink)",  # the page may be dark
    # With some fonts, Chromium draws a combining accent over the symbol before.
    ">\N{COMBINING LOW LINE}</mo>": ' class="line"></mo>',  # page.html draws it
    ">\N{COMBINING CIRCUMFLEX ACCENT}</mo>": ">\N{MODIFIER LETTER CIRCUMFLEX ACCENT}</mo>",
    ">\N{COMBINING TILDE}</mo>": ">\N{SMALL TILDE}</mo>",
    ">\N{COMBINING RIGHT ARROW ABOVE}</mo>": ">\N{RIGHTWARDS ARROW}</mo>",
}


@lru_cache(maxsize=2048)
def mathml(tex: str, is_block: bool) -> str | None:
    """Return the formula as MathML, or None if any of it could be lost or changed on the way."""
    if len(tex) > MAX_FORMULA or _UNSAFE_TO_CONVERT.search(tex):
        return None
    tex = _ENVIRONMENT_NAME.sub(lambda name: _SAME_AS.get(name[0], name[0]), tex)
    tex = _TEXT.sub(_keep_spaces, tex)
    if (rows := wrap_line_breaks(tex)) is None:
        return None
    try:
        converted = _converter().convert_with_local_state(rows, displaystyle=is_block)
    except LatexError:
        return None
    for old, new in _FOR_BROWSERS.items():
        converted = converted.replace(old, new)
    return converted


def _keep_spaces(text: re.Match[str]) -> str:
    r"""Put {} after each escaped sign, or the converter drops the space in \text{93\% of}."""
    return re.sub(r"\\[#_%&]", r"\g<0>{}", text[0])


def wrap_line_breaks(tex: str) -> str | None:
    r"""Wrap the formula in a table if it has a \\ outside any, which converters would ignore.

    Return None if a \\ stands in a group that cannot have rows, or groups are nested too deeply.
    """
    allows_breaks: list[bool] = []  # for each group that is open, the innermost last
    has_outer_break = False
    for token in _NESTING_TOKEN.finditer(tex):
        if token[0] in ("{", r"\begin", r"\left"):
            is_stack = tex.endswith(r"\substack", 0, token.start())
            is_table = token[0] == r"\begin" and not tex.startswith("{equation", token.end())
            allows_breaks.append(is_stack or is_table)
        elif token[0] in ("}", r"\end", r"\right"):
            del allows_breaks[-1:]
        elif token[0] == r"\\":
            if not allows_breaks:
                has_outer_break = True
            elif not allows_breaks[-1]:
                return None
        if len(allows_breaks) > MAX_DEPTH:
            return None
    return rf"\begin{{gathered}}{tex}\end{{gathered}}" if has_outer_break else tex


@cache
def _converter() -> LatexToMathML:
    return LatexToMathML(macros=_MACROS, allow_unreliable_rendering=True, fancy_error=False)
