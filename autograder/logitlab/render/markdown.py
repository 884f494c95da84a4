"""Markdown with formulas, as HTML that needs no script, font or network.

It has no raw HTML, no link and no image. In a student's text, only formulas and code are set apart.
"""

import html
import re
from functools import cache, lru_cache
from xml.etree.ElementTree import Element

from latex2mathml.converter import convert_to_element
from markdown_it import MarkdownIt
from markupsafe import Markup, escape
from mdit_py_plugins.dollarmath import dollarmath_plugin

MAX_FORMULA = 1_000  # characters

# Macros can be made to grow without end, and so can repeated columns.
_REFUSED = re.compile(r"\\(?:(?:re)?new|def|Declare)|\*\s*\{")
_TAG = re.compile(r"m(?:ath|[ino]|text|space|row|frac|sqrt|root|su[bp]|subsup|under|over|underover"
                  r"|table|t[rd]|style|padded|phantom)")  # fmt: skip
_ATTRIBUTES = {"display", "mathvariant", "stretchy", "fence", "form", "accent", "linethickness"}
_WIDTH = re.compile(r"\d(?:\.\d+)?em")


@lru_cache(maxsize=256)
def rendered(text: str) -> Markup:
    return Markup(_parser(False).render(text))


@lru_cache(maxsize=256)
def rendered_line(text: str) -> Markup:
    return Markup(_parser(False).renderInline(text))


def rendered_answer(text: str) -> Markup:
    """In p*p*p, the stars are no emphasis."""
    return Markup(_parser(True).render(text))


@cache
def _parser(is_students: bool) -> MarkdownIt:
    parser = MarkdownIt("zero").enable(["backticks", "fence"])
    if not is_students:
        parser.enable(["heading", "list", "table", "blockquote", "code", "emphasis", "escape"])
    return parser.use(
        dollarmath_plugin,
        allow_labels=False,
        allow_digits=False,  # "$5 or $6" is no formula
        double_inline=True,
        renderer=lambda latex, options: _formula(latex, options["display_mode"]),
    )


def _formula(latex: str, is_block: bool) -> str:
    """As MathML, or as it was typed if it cannot be converted."""
    try:
        if len(latex) <= MAX_FORMULA and not _REFUSED.search(latex):
            return _mathml(convert_to_element(latex, display="block" if is_block else "inline"))
    except Exception:  # the converter's errors share no other base
        pass
    return f"<code>{escape(latex)}</code>"


def _mathml(element: Element) -> str:
    """The converter's own writer leaves the text of a formula unescaped."""
    tag = element.tag if _TAG.fullmatch(element.tag) else "mrow"
    attributes = "".join(
        f' {name}="{escape(value)}"'
        for name, value in element.attrib.items()
        if name in _ATTRIBUTES or (name == "width" and _WIDTH.fullmatch(value))
    )
    text = escape(html.unescape(element.text or ""))
    return f"<{tag}{attributes}>{text}{''.join(map(_mathml, element))}</{tag}>"
