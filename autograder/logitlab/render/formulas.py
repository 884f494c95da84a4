"""TeX as MathML, which a browser shows with no script, font or network."""

import re
from functools import cache, lru_cache

from math_core import LatexError, LatexToMathML

MAX_FORMULA = 3_000  # characters
MAX_DEPTH = 30  # of braces

# A macro can be made to grow without end, and the converter would drop what follows a %.
_AS_TYPED = re.compile(
    r"\\(?:(?:re)?new|provide|[egx]?def|let|Declare)|(?<!\\)(?:\\\\)*%|\{\s*\*\s*\{"
)
_TOKEN = re.compile(r"\\(?:begin|end|left|right)\b|\\.|[{}]", re.DOTALL)
_ENVIRONMENT = re.compile(r"(?<=\\begin\{)[a-z]+\*?(?=\})|(?<=\\end\{)[a-z]+\*?(?=\})")
# Jupyter numbers no equation, and knows some names that the converter does not.
_SAME_AS = {
    **{name: f"{name}*" for name in ("align", "equation", "gather", "multline")},
    "split": "aligned",
}
_TEXT = re.compile(r"\\(?:text|mbox)\{[^{}$]*\}")
_MACROS = {"mbox": r"\text{#1}", "substack": r"\begin{matrix}#1\end{matrix}"}
_FOR_BROWSERS = {
    "color:#000000": "color:var(--ink)",  # the page may be dark
    # With some fonts, Chromium draws a combining accent over the symbol before.
    ">\N{COMBINING LOW LINE}</mo>": ' class="line"></mo>',  # page.html draws it
    ">\N{COMBINING CIRCUMFLEX ACCENT}</mo>": ">\N{MODIFIER LETTER CIRCUMFLEX ACCENT}</mo>",
    ">\N{COMBINING TILDE}</mo>": ">\N{SMALL TILDE}</mo>",
    ">\N{COMBINING RIGHT ARROW ABOVE}</mo>": ">\N{RIGHTWARDS ARROW}</mo>",
}


@lru_cache(maxsize=2048)
def mathml(tex: str, is_block: bool) -> str | None:
    """None if any of the formula could be lost or changed on the way."""
    if len(tex) > MAX_FORMULA or _AS_TYPED.search(tex):
        return None
    tex = _ENVIRONMENT.sub(lambda name: _SAME_AS.get(name[0], name[0]), tex)
    tex = _TEXT.sub(_with_spaces_kept, tex)
    if (rows := with_rows(tex)) is None:
        return None
    try:
        converted = _converter().convert_with_local_state(rows, displaystyle=is_block)
    except LatexError:
        return None
    for old, new in _FOR_BROWSERS.items():
        converted = converted.replace(old, new)
    return converted


def _with_spaces_kept(text: re.Match[str]) -> str:
    r"""The converter drops the space after an escaped sign, as in \text{93\% of}."""
    return re.sub(r"\\[#_%&]", r"\g<0>{}", text[0])


def with_rows(tex: str) -> str | None:
    r"""Converters ignore a \\ outside a table, so it is put in one. None if that cannot be done."""
    opened: list[str] = []
    has_rows = False
    for token in _TOKEN.finditer(tex):
        if token[0] in ("{", r"\begin", r"\left"):
            is_stack = tex.endswith(r"\substack", 0, token.start())
            is_one_row = tex.startswith("{equation", token.end())
            opened.append(r"\begin" if is_stack else "{" if is_one_row else token[0])
        elif token[0] in ("}", r"\end", r"\right"):
            del opened[-1:]
        elif token[0] == r"\\" and opened and opened[-1] != r"\begin":
            return None
        has_rows = has_rows or (token[0] == r"\\" and not opened)
        if len(opened) > MAX_DEPTH:
            return None
    return rf"\begin{{gathered}}{tex}\end{{gathered}}" if has_rows else tex


@cache
def _converter() -> LatexToMathML:
    return LatexToMathML(macros=_MACROS, allow_unreliable_rendering=True, fancy_error=False)
