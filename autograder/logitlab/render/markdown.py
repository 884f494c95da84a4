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
from logitlab.render.pieces import ATTRIBUTES, TAG, TAGS, Lifted, Piece, is_kept

# Any other word after an opening fence is shown, since it may begin a sentence.
LANGUAGES = {"", "python", "python3", "py", "ipython", "r", "text", "bash", "sh", "latex", "math"}

ShowPicture = Callable[[Piece], str | None]  # gives its HTML, or None to have it shown as typed

_CLEANER = nh3.Cleaner(
    tags=TAGS,
    attributes={"*": set(ATTRIBUTES)},
    attribute_filter=lambda _, name, value: value if is_kept(name, value) else None,
)
_CODE = re.compile(r"(?s)(<(?:pre|code)>.*?</(?:pre|code)>)")


@lru_cache(maxsize=512)
def rendered(text: str) -> Markup:
    """An author's text, whose comments stay hidden."""
    return _rendered(text, _parser().render, shows_comments=False)


@lru_cache(maxsize=512)
def rendered_line(text: str) -> Markup:
    """A rubric's item or a marker's comment: without paragraphs, lists or tables."""
    return _rendered(text, _parser().renderInline)


def rendered_answer(text: str, show_picture: ShowPicture | None = None) -> Markup:
    """A student's Markdown cell."""
    return _rendered(text, _parser().render, show_picture)


def rendered_html(text: str, show_picture: ShowPicture) -> Markup:
    """A cell's output in HTML, such as a table."""
    return _rendered(text, str, show_picture)


def blocks_of(lifted: Lifted, *, is_line: bool = False) -> list[Token] | None:
    """The parser's tokens, or None if the text would lose a word and must be shown as typed."""
    is_whole = _whole(lifted, _parser().renderInline if is_line else _parser().render) is not None
    return _parser().parse(lifted.text) if is_whole else None


def _rendered(
    text: str,
    parse: Callable[[str], str],
    show_picture: ShowPicture | None = None,
    *,
    shows_comments: bool = True,
) -> Markup:
    lifted = Lifted(text)
    if (cleaned := _whole(lifted, parse)) is None:
        return Markup('<span class="as-typed">{}</span>').format(text)

    def in_code(word: re.Match[str]) -> str:
        return escape(lifted.piece(word).typed)

    def in_prose(word: re.Match[str]) -> str:
        piece = lifted.piece(word)
        if piece.kind == "literal":
            return escape(piece.content)
        if piece.kind == "comment" and not shows_comments:
            return ""
        return _shown(piece, show_picture) or f'<code class="as-typed">{in_code(word)}</code>'

    # Only now, since the cleaner would take formulas and pictures out.
    parts = enumerate(_CODE.split(cleaned))
    return Markup("".join(lifted.word.sub(in_code if at % 2 else in_prose, p) for at, p in parts))


def _shown(piece: Piece, show_picture: ShowPicture | None) -> str | None:
    if piece.kind in ("formula", "block formula"):
        return mathml(piece.content, piece.kind == "block formula")
    return show_picture(piece) if piece.kind == "picture" and show_picture else None


def _whole(lifted: Lifted, parse: Callable[[str], str]) -> str | None:
    """The cleaned HTML, or None if it lacks a word, as when a table's row has a cell too many."""
    cleaned = _CLEANER.clean(parse(lifted.text))
    lost = _words(TAG.sub(" ", lifted.text)) - _words(cleaned)
    return cleaned if all(word.lower() in LANGUAGES for word in lost) else None


def _words(text: str) -> Counter[str]:
    return Counter(re.findall(r"[^\W_]+", html.unescape(text)))


@cache
def _parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    parser.disable(["link", "autolink", "image", "reference"])
    parser.add_render_rule("fence", _fence)
    parser.add_render_rule("list_item_open", _list_item)
    return parser


def _fence(_: Any, tokens: Sequence[Token], at: int, *__: Any) -> str:
    words = tokens[at].info.strip()
    first_line = "" if words.lower() in LANGUAGES else f"{words}\n"
    return f"<pre><code>{escape(first_line + tokens[at].content)}</code></pre>\n"


def _list_item(_: Any, tokens: Sequence[Token], at: int, *__: Any) -> str:
    """An item keeps the number that was typed, which may be the end of a sentence."""
    return f'<li value="{tokens[at].info}">' if tokens[at].info else "<li>"
