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

TAGS = {  # the HTML elements that are rendered. Any other is shown as typed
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
# Styles that strike out, hide or renumber words. Dropping one would change what the text says.
_MEANINGFUL_STYLE = re.compile(
    r"(?i)line-through|list-style|\shidden\b|display\s*:\s*none|visibility\s*:\s*(?:hidden|coll)"
    r"|(?:opacity|font-size)\s*:\s*0*\.?0+(?![.\d])"
    r"""|(?<!-)color\s*[:=][\s"']*(?:transparent|white|#fff(?:fff)?)\b"""
)

# The inside of a formula or of code. Each stops at a blank line, and is limited in length, so
# that an opening sign without its closing one cannot make the search slow.
_IN_PARAGRAPH = r"(?:(?!\n[ \t]*\n)[\s\S]){1,5000}?"
_IN_BRACKETS = r"(?:(?!\n[ \t]*\n|\\\\\(|\\\\\[\D)[\s\S]){1,5000}?"  # of \\( or \\[, unnested
_NO_DOLLAR = r"(?:\\[\s\S]|(?!\n[ \t]*\n)[^\\$]){1,5000}"
# The earliest match in the text wins, and then the earlier kind. "fenced", "code" and "escaped" are
# left to the parser, and are matched only so that nothing inside them is lifted out.
_KINDS = {
    "fenced": r"(?m:^[ >]*(?:[-*+] +|\d+\. +)?(?P<fence>`{3,}(?=[^`\n]*$)|~{3,})"
    r"[\s\S]*?(?:^[ >]*(?P=fence)[`~]* *$|\Z))",
    "code": rf"(?<!`)(?P<ticks>`+)(?!`){_IN_PARAGRAPH}(?<!`)(?P=ticks)(?!`)",
    "comment": r"<!--(?:(?!<!--)[\s\S]){0,5000}?-->",
    "picture": PICTURE.pattern,
    "html_tag": TAG.pattern,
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
    """Something that was lifted out of a text, to be put back after parsing."""

    kind: Literal["formula", "block formula", "picture", "comment", "literal"]
    typed: str  # exactly as it stands in the text
    content: str  # a formula's TeX, a picture's name, or the text to show
    words: str = ""  # a picture's description


class Lifted:
    """A Markdown text with its pieces lifted out.

    `text` is what is left for the parser, with a made-up word in the place of each of the `pieces`.
    `stand_in` is the pattern that matches those stand-ins.
    """

    def __init__(self, source: str) -> None:
        # No text holds its own digest, so no word of the text can pass for a stand-in.
        self._prefix = f"x{digest(source.encode(errors='replace'))}n"
        self.stand_in = re.compile(rf"{self._prefix}(\d+)x")
        self.pieces: list[Piece] = []
        # By tag, for each element that is open: whether its tags are shown as typed.
        self._open_tags: defaultdict[str, list[bool]] = defaultdict(list)
        kept, at = [], 0
        while found := _PIECE.search(source, at):
            piece = (
                self._piece_for_tag(found) if found.lastgroup == "html_tag" else _piece_for(found)
            )
            kept += [source[at : found.start()], self._add_piece(piece) if piece else found[0]]
            at = found.start() + len(piece.typed if piece else found[0])
        self.text = "".join(kept) + source[at:]

    def piece(self, word: re.Match[str]) -> Piece:
        """Return the piece that a match of `self.stand_in` stands for."""
        return self.pieces[int(word[1])]

    def as_typed(self, text: str) -> str:
        """Return a part of `self.text` with its pieces put back as they were typed."""
        return self.stand_in.sub(lambda word: self.piece(word).typed, text)

    def _piece_for_tag(self, found: re.Match[str]) -> Piece | None:
        """Return a piece that shows the tag as typed, if its element has a meaningful style."""
        opened = self._open_tags[found["tag"].lower().removeprefix("/")]
        if found["tag"].startswith("/"):
            is_typed = opened.pop() if opened else False
        else:
            is_typed = bool(_MEANINGFUL_STYLE.search(found[0]))
            opened.append(is_typed)
        return Piece("literal", found[0], found[0]) if is_typed else None

    def _add_piece(self, piece: Piece) -> str:
        """Store the piece, and return the word that stands for it."""
        self.pieces.append(piece)
        return f"{self._prefix}{len(self.pieces) - 1}x"


def is_attribute_kept(attribute: str, value: str) -> bool:
    """Return whether a student's HTML element keeps this attribute with this value."""
    return attribute in ATTRIBUTES and bool(re.fullmatch(ATTRIBUTES[attribute], value))


def _piece_for(found: re.Match[str]) -> Piece | None:
    """Return the piece for a match of `_PIECE`, or None for what is left to the parser."""
    typed = found[0]
    # A formula without its \\( \\) or \\[ \\], or without its outermost pair of dollars.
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
    r"""Return whether two dollars around `inner` are just dollars, and enclose no formula.

    They are in `df$p and df$lik`, `$5 and not $6` and `$5 at $p$`, but not in `x$_1$` or `$\pm$5`.
    """
    text, (start, end) = found.string, found.span()
    if not found[0].startswith("$"):
        return False
    follows_word = bool(re.fullmatch("[0-9A-Za-z]", text[start - 1 : start]))
    # The second dollar has a space before it and none after, so it looks like an opening one.
    opens_another = inner[-1] in " \n(" and bool(re.match(r"[\w\\$(]", text[end : end + 1]))
    if inner.isspace() or (opens_another and (follows_word or inner[0].isdigit())):
        return True
    is_tex = "\\" in inner or inner.startswith(("^", "_"))
    return not is_tex and (follows_word or text[end : end + 1].isdigit())
