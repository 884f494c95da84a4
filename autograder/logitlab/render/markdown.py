"""Markdown as Jupyter shows it, in HTML that runs nothing and fetches nothing.

All else is shown as it was typed: links, most HTML, and formulas that do not convert.
"""

import html
import re
from collections import Counter
from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from typing import Any

import nh3
from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup, escape

from logitlab.render.formulas import mathml
from logitlab.render.pieces import ATTRIBUTES, TAG, TAGS, Lifted, Piece, is_attribute_kept

# These are dropped after an opening ```. Any other word is shown, since it may begin a sentence.
LANGUAGES = {"", "python", "python3", "py", "ipython", "r", "text", "bash", "sh", "latex", "math"}

ShowPicture = Callable[[Piece], str | None]  # gives its HTML, or None to have it shown as typed

_CLEANER = nh3.Cleaner(
    tags=TAGS,
    attributes={"*": set(ATTRIBUTES)},
    attribute_filter=lambda _, name, value: value if is_attribute_kept(name, value) else None,
)
_CODE = re.compile(r"(?s)(<(?:pre|code)>.*?</(?:pre|code)>)")


@lru_cache(maxsize=512)
def render_markdown(text: str) -> Markup:
    """Return an author's Markdown as HTML. Its HTML comments stay hidden."""
    return _render(text, _parser().render, shows_comments=False)


@lru_cache(maxsize=512)
def render_markdown_line(text: str) -> Markup:
    """Return a rubric's item or a marker's comment as HTML, with no paragraph, list or table."""
    return _render(text, _parser().renderInline)


def render_answer(text: str, show_picture: ShowPicture | None = None) -> Markup:
    """Return a student's Markdown cell as HTML. Its HTML comments are shown as typed."""
    return _render(text, _parser().render, show_picture)


def render_html_output(text: str, show_picture: ShowPicture) -> Markup:
    """Return a cell's HTML output, such as a table, made safe to show."""
    return _render(text, str, show_picture)


def tokens_of(lifted: Lifted, *, is_line: bool = False) -> list[Token] | None:
    """Return the parser's tokens, or None if the text would lose a word on being rendered."""
    parse = _parser().renderInline if is_line else _parser().render
    if _html_if_lossless(lifted, parse) is None:
        return None
    return _parser().parse(lifted.text)


def _render(
    text: str,
    parse: Callable[[str], str],
    show_picture: ShowPicture | None = None,
    *,
    shows_comments: bool = True,
) -> Markup:
    """Lift the pieces out, `parse` and clean the rest, and put the pieces back as HTML."""
    lifted = Lifted(text)
    if (cleaned := _html_if_lossless(lifted, parse)) is None:
        return Markup('<span class="as-typed">{}</span>').format(text)

    def in_code(word: re.Match[str]) -> str:
        return escape(lifted.piece(word).typed)

    def in_prose(word: re.Match[str]) -> str:
        piece = lifted.piece(word)
        if piece.kind == "literal":
            return escape(piece.content)
        if piece.kind == "comment" and not shows_comments:
            return ""
        return (
            _formula_or_picture(piece, show_picture)
            or f'<code class="as-typed">{in_code(word)}</code>'
        )

    # The pieces go back in after cleaning, since the cleaner would take formulas and pictures out.
    parts = _CODE.split(cleaned)  # prose and code by turns
    for at, part in enumerate(parts):
        parts[at] = lifted.stand_in.sub(in_code if at % 2 else in_prose, part)
    return Markup("".join(parts))


def _formula_or_picture(piece: Piece, show_picture: ShowPicture | None) -> str | None:
    """Return the piece's HTML, or None if it must be shown as it was typed."""
    if piece.kind in ("formula", "block formula"):
        return mathml(piece.content, piece.kind == "block formula")
    return show_picture(piece) if piece.kind == "picture" and show_picture else None


def _html_if_lossless(lifted: Lifted, parse: Callable[[str], str]) -> str | None:
    """Return the cleaned HTML, or None if it lacks a word, as from a table row that is too long."""
    cleaned = _CLEANER.clean(parse(lifted.text))
    lost = _count_words(TAG.sub(" ", lifted.text)) - _count_words(cleaned)
    return cleaned if all(word.lower() in LANGUAGES for word in lost) else None


def _count_words(text: str) -> Counter[str]:
    return Counter(re.findall(r"[^\W_]+", html.unescape(text)))


@cache
def _parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    parser.disable(["link", "autolink", "image", "reference"])
    parser.add_render_rule("fence", _render_fence)
    parser.add_render_rule("list_item_open", _render_list_item)
    return parser


def _render_fence(_: Any, tokens: Sequence[Token], at: int, *__: Any) -> str:
    """Render a fenced block, with any words after its opening fence as its first line."""
    words = tokens[at].info.strip()
    first_line = "" if words.lower() in LANGUAGES else f"{words}\n"
    return f"<pre><code>{escape(first_line + tokens[at].content)}</code></pre>\n"


def _render_list_item(_: Any, tokens: Sequence[Token], at: int, *__: Any) -> str:
    """Open a list item with the number that was typed, which may be the end of a sentence."""
    return f'<li value="{tokens[at].info}">' if tokens[at].info else "<li>"
