"""Lift out of a Markdown text all that a Markdown parser would lose or misread.

Each such piece gives way to a word that stands for it, and is put back after parsing. Formulas are
told from prose as in Jupyter, except that the dollars of `df$p` and `$5` stay dollars.
"""

import re
from collections import defaultdict
from dataclasses import dataclass
from typing import Literal

from logitlab.assignment.digests import digest
from logitlab.kit.written.pictures import PICTURE, name_in

TAGS = {
    *("b", "i", "u", "s", "em", "strong", "del", "ins", "mark", "small", "sub", "sup", "kbd"),
    *("p", "div", "span", "font", "center", "br", "hr", "blockquote", "pre", "code"),
    *("h1", "h2", "h3", "h4", "h5", "h6", "ul", "ol", "li", "details", "summary"),
    *("table", "caption", "thead", "tbody", "tfoot", "tr", "th", "td"),
}
# Most attributes need a value, so that "a<b and c>d" is no tag.
TAG = re.compile(
    rf"(?i:<(?P<tag>/?(?:{'|'.join(sorted(TAGS))}))"
    r"""(?:\s+open|\s+hidden|\s+[\w-]+\s*=\s*(?:"[^"<>]*"|'[^'<>]*'|[^\s"'<>=`]+)){0,20}\s*/?>)"""
)

# The attributes that are kept, and their possible values. They number items and join cells.
ATTRIBUTES = {"type": "[1aAiI]"} | dict.fromkeys(
    ("colspan", "rowspan", "start", "value"), "-?[0-9]+"
)
# Without such a style an element would say something else, for it withdraws or renumbers words.
_TELLING_STYLE = re.compile(
    r"(?i)line-through|list-style|\shidden\b|display\s*:\s*none|visibility\s*:\s*(?:hidden|coll)"
    r"|(?:opacity|font-size)\s*:\s*0*\.?0+(?![.\d])"
    r"""|(?<!-)color\s*[:=][\s"']*(?:transparent|white|#fff(?:fff)?)\b"""
)

_IN_PARAGRAPH = r"(?:(?!\n[ \t]*\n)[\s\S]){1,5000}?"
_IN_BRACKETS = r"(?:(?!\n[ \t]*\n|\\\\\(|\\\\\[\D)[\s\S]){1,5000}?"  # which do not nest
_NO_DOLLAR = r"(?:\\[\s\S]|(?!\n[ \t]*\n)[^\\$]){1,5000}"
_KINDS = {
    "fenced": r"(?m:^[ >]*(?:[-*+] +|\d+\. +)?(?P<fence>`{3,}(?=[^`\n]*$)|~{3,})"
    r"[\s\S]*?(?:^[ >]*(?P=fence)[`~]* *$|\Z))",
    "code": rf"(?<!`)(?P<ticks>`+)(?!`){_IN_PARAGRAPH}(?<!`)(?P=ticks)(?!`)",
    "comment": r"<!--(?:(?!<!--)[\s\S]){0,5000}?-->",
    "picture": PICTURE.pattern,
    "allowed": TAG.pattern,
    "display": rf"\$\${_IN_PARAGRAPH}\$\$|\\\\\[{_IN_BRACKETS}\\\\\]",
    "environment": rf"\\begin\{{(?P<name>[a-zA-Z]+\*?)\}}{_IN_PARAGRAPH}\\end\{{(?P=name)\}}",
    "inline": rf"\${_NO_DOLLAR}\$|\\\\\({_IN_BRACKETS}\\\\\)",
    "dollar": r"\\?\\?\$",
    # Jupyter would drop these: the backslashes of TeX outside a formula, and the stars of p*p*p.
    "literal": r"\\[\\()\[\]]|<|(?<=[0-9A-Za-zα-ω)\]])\*\*?(?=[-.]?[0-9A-Za-zα-ω(\[])",
    "escaped": r"\\.",
}
_PIECE = re.compile("|".join(f"(?P<{kind}>{pattern})" for kind, pattern in _KINDS.items()))


@dataclass(frozen=True)
class Piece:
    kind: Literal["formula", "block formula", "picture", "comment", "literal"]
    typed: str
    content: str  # a formula's TeX, a picture's name, or the text to show
    words: str = ""  # that describe a picture


class Lifted:
    """A text in which `word` matches the stand-ins for its `pieces`."""

    def __init__(self, source: str) -> None:
        self._prefix = (
            f"x{digest(source.encode(errors='replace'))}n"  # no text holds its own digest
        )
        self.word = re.compile(rf"{self._prefix}(\d+)x")
        self.pieces: list[Piece] = []
        self._open: defaultdict[str, list[bool]] = defaultdict(list)  # by tag: is it as typed?
        kept, at = [], 0
        while found := _PIECE.search(source, at):
            piece = self._tag(found) if found.lastgroup == "allowed" else _piece(found)
            kept += [source[at : found.start()], self._word_for(piece) if piece else found[0]]
            at = found.start() + len(piece.typed if piece else found[0])
        self.text = "".join(kept) + source[at:]

    def piece(self, word: re.Match[str]) -> Piece:
        """The piece for a match of `self.word`."""
        return self.pieces[int(word[1])]

    def as_typed(self, text: str) -> str:
        """A part of `self.text`, with its pieces back as they were typed."""
        return self.word.sub(lambda word: self.piece(word).typed, text)

    def _tag(self, found: re.Match[str]) -> Piece | None:
        """An element whose style strikes or hides its text keeps both of its tags as typed."""
        opened = self._open[found["tag"].lower().removeprefix("/")]
        if found["tag"].startswith("/"):
            is_typed = opened.pop() if opened else False
        else:
            is_typed = bool(_TELLING_STYLE.search(found[0]))
            opened.append(is_typed)
        return Piece("literal", found[0], found[0]) if is_typed else None

    def _word_for(self, piece: Piece) -> str:
        self.pieces.append(piece)
        return f"{self._prefix}{len(self.pieces) - 1}x"


def is_kept(attribute: str, value: str) -> bool:
    """Whether a student's element keeps this attribute."""
    return attribute in ATTRIBUTES and bool(re.fullmatch(ATTRIBUTES[attribute], value))


def _piece(found: re.Match[str]) -> Piece | None:
    """None for what is left to the parser."""
    typed = found[0]
    inner = typed[3:-3] if typed.startswith("\\") else typed.removeprefix("$").removesuffix("$")
    match found.lastgroup:
        case "display":
            return Piece("block formula", typed, inner[1:-1] if typed[0] == "$" else inner)
        case "environment":
            return Piece("block formula", typed, typed)
        case "inline" if _are_plain_dollars(found, inner):
            return Piece("literal", "$", "$")
        case "inline":
            return Piece("formula", typed, inner)
        case "picture":
            return Piece("picture", typed, name_in(found), found["words"] or "")
        case "comment":
            return Piece("comment", typed, typed)
        case "dollar":
            return Piece("literal", typed, "$")
        case "literal":
            return Piece("literal", typed, typed)
    return None


def _are_plain_dollars(found: re.Match[str], inner: str) -> bool:
    r"""As in `df$p and df$lik`, `$5 and not $6` or `$5 at $p$`, but not `x$_1$` or `$\pm$5`."""
    text, (start, end) = found.string, found.span()
    if not found[0].startswith("$"):
        return False
    follows_word = bool(re.fullmatch("[0-9A-Za-z]", text[start - 1 : start]))
    opens_another = inner[-1] in " \n(" and bool(re.match(r"[\w\\$(]", text[end : end + 1]))
    if inner.isspace() or (opens_another and (follows_word or inner[0].isdigit())):
        return True
    is_tex = "\\" in inner or inner.startswith(("^", "_"))
    return not is_tex and (follows_word or text[end : end + 1].isdigit())
