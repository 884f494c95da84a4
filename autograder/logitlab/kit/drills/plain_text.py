"""Turn Markdown with TeX into plain text for a terminal."""

import re
import unicodedata
from textwrap import fill

# $$...$$ or $...$, unless the dollar is escaped.
FORMULA = re.compile(r"(?s)((?<!\\)\$\$.+?\$\$|(?<!\\)\$.+?(?<!\\)\$)")

_TOKEN = re.compile(r"\\[A-Za-z]+|\\.|\s+|.", re.DOTALL)  # a command, spaces or one character
_BEFORE_LIST_ITEM = re.compile(r"\n(?=\s*(?:[-*]|\d+\.) )")
_EMPHASIS = re.compile(r"(?<![\w*\\])(\*\*?)(?=\S)(?P<words>.+?)(?<=\S)\1(?![\w*])")  # *a* or **a**
_ESCAPED_SIGN = re.compile(r"\\([$*_%#])")
_SIGN_BETWEEN_NUMBERS = re.compile(r"(?<=[\d)²]) ([-+])(?=\d)")  # in 3 -2, which TeX sets as 3 - 2
# A number, one letter or an abbreviation, perhaps squared, or something that has brackets already.
_NEEDS_NO_BRACKETS = re.compile(r"([\d.]+|[^\W\d](-hat)?[₀-₉]*|[A-Z]+)²?|\([^()]*\)")
_SHORT_FORMULA = 30  # characters. A shorter one is never broken across lines

# What stands for each TeX command.
_SIGNS = {"times": " × ", "cdot": " · ", "div": " ÷ ", "pm": " ± ", "approx": " ≈ ", "sim": " ~ "}
_SIGNS |= {"le": " ≤ ", "leq": " ≤ ", "ge": " ≥ ", "geq": " ≥ ", "ne": " ≠ ", "neq": " ≠ "}
_SIGNS |= {"lt": " < ", "gt": " > ", "to": " → ", "rightarrow": " → ", "mid": " | ", "|": "||"}
_SIGNS |= {"infty": "∞", "sum": "Σ", "prod": "Π", "partial": "∂", "top": "T"}
_SIGNS |= {"ell": "\N{SCRIPT SMALL L}"}
_SIGNS |= {"lambda": "λ", "Lambda": "Λ", "varepsilon": "ε"}  # other Greek is looked up by its name
_SIGNS |= dict.fromkeys(["dots", "ldots", "cdots"], "...")
_SIGNS |= dict.fromkeys(["lvert", "rvert", "vert"], "|")
_SIGNS |= dict.fromkeys([",", ";", ":", " ", "quad", "qquad", "\\"], " ")
_SIGNS |= dict.fromkeys(["!", "left", "right", "big", "Big", "bigl", "bigr", "displaystyle"], "")
_FONTS = {"text", "textrm", "textbf", "textit", "mathrm", "mathbf", "mathit", "operatorname"}
_FONTS |= {"mathbb", "mathcal", "boldsymbol"}
_ACCENTS = {"hat": "-hat", "widehat": "-hat", "bar": "-bar", "overline": "-bar", "tilde": "~"}
_SUPERSCRIPTS = {"2": "²", "*": "*"}
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_IN_ASCII = {"✓": "ok", "✗": "X", "−": "-", "–": "-", "×": "*", "·": "*", "÷": "/", "±": "+/-"}
_IN_ASCII |= {"≈": "~", "≤": "<=", "≥": ">=", "≠": "!=", "→": "->", "√": "sqrt", "²": "^2"}
_IN_ASCII |= {"’": "'", "Σ": "sum", "Π": "product", "─": "-", "\N{SCRIPT SMALL L}": "ell"}
_IN_ASCII |= {chr(0x2080 + digit): f"_{digit}" for digit in range(10)}
_KEEPS_TOGETHER = "\N{NO-BREAK SPACE}"


def plain_text(markdown: str, width: int = 80) -> str:
    """Return the text with paragraphs wrapped, tables aligned, and formulas written in a line."""
    blocks = []
    for block in re.split(r"\n\s*\n", markdown.strip()):
        if block.startswith("|"):
            blocks.append(_aligned_table(block))
            continue
        items = _BEFORE_LIST_ITEM.split(block)
        blocks.append("\n".join(_wrap(_plain_line(item), width) for item in items))
    return "\n\n".join(blocks).replace(_KEEPS_TOGETHER, " ")


def encodable(text: str, encoding: str | None) -> str:
    """Spell out each character that the encoding lacks, since a lost sign changes a problem."""

    def spell(character: str) -> str:
        if character.encode(encoding or "utf-8", "ignore"):
            return character
        # The last word of a Unicode name is mostly enough, as in GREEK SMALL LETTER BETA.
        return _IN_ASCII.get(character) or unicodedata.name(character, "?").split()[-1].lower()

    return "".join(map(spell, text))


def _wrap(line: str, width: int) -> str:
    """Break the line at `width`, with later lines indented past any bullet, number or tick."""
    marker = re.match(r"([-*✓✗!]|\d+\.) ", line)
    indent = " " * len(marker[0]) if marker else ""
    return fill(
        line, width, subsequent_indent=indent, break_long_words=False, break_on_hyphens=False
    )


def _aligned_table(block: str) -> str:
    heading, rule, *body = (line.strip()[1:-1].split("|") for line in block.splitlines())
    rows = [[_plain_line(cell) for cell in row] for row in (heading, *body)]
    widths = [max(map(len, column)) for column in zip(*rows, strict=False)]
    rows.insert(1, ["─" * width for width in widths])
    alignments = [">" if dashes.strip().endswith(":") else "<" for dashes in rule]
    lines = []
    for row in rows:
        cells = zip(row, alignments, widths, strict=False)
        lines.append("  ".join(f"{cell:{side}{width}}" for cell, side, width in cells).rstrip())
    return "\n".join(lines)


def _plain_line(markdown: str) -> str:
    """Return the text on one line, without TeX, Markdown's marks or control characters."""
    pieces = FORMULA.split(markdown)
    for at in range(1, len(pieces), 2):  # every second piece is a formula
        formula = " ".join(_TexReader(pieces[at].strip("$")).read_group().split())
        formula = _SIGN_BETWEEN_NUMBERS.sub(r" \1 ", formula)
        if len(formula) < _SHORT_FORMULA:
            formula = formula.replace(" ", _KEEPS_TOGETHER)
        pieces[at] = formula
    text = _EMPHASIS.sub(r"\g<words>", "".join(pieces))
    text = _ESCAPED_SIGN.sub(r"\1", text.replace("`", ""))
    text = "".join(c if c.isprintable() or c == _KEEPS_TOGETHER else " " for c in text)
    return re.sub(" +", " ", text).strip()


class _TexReader:
    """Reads TeX from left to right. A command that it does not know is shown by its name."""

    def __init__(self, tex: str) -> None:
        self._tokens = _TOKEN.findall(tex)[::-1]  # reversed, so that `pop` gives the next

    def read_group(self) -> str:
        """Return the plain text up to the end of the formula, or of the open pair of braces."""
        text = ""
        while self._tokens and (token := self._tokens.pop()) != "}":
            text = self._append(text, token)
        return text

    def _append(self, text: str, token: str) -> str:
        """Return `text` followed by this token in plain text. Its arguments are read too."""
        name = token[1:] if token.startswith("\\") else ""
        if token == "^":
            power = self._read_argument()
            return text + (_SUPERSCRIPTS.get(power) or self._space_after(f"^{_bracket(power)}"))
        if token == "_":
            index = self._read_argument()
            if index.isdecimal():
                return text + index.translate(_SUBSCRIPTS)
            return text + self._space_after(f"_{index}" if index.isalnum() else f"_({index})")
        if name in ("frac", "dfrac", "tfrac"):
            fraction = f"{_bracket(self._read_argument())} / {_bracket(self._read_argument())}"
            follows_a_term = re.search(r"[\w)/²]\s*$", text)
            precedes_a_term = re.match(r"[\w(^]|\\left", self._peek())
            return text + (f"({fraction})" if follows_a_term or precedes_a_term else fraction)
        if name == "binom":
            return f"{text}C({self._read_argument()}, {self._read_argument()})"
        if name == "sqrt":
            return f"{text}√{self._space_after(_bracket(self._read_argument()))}"
        if name in _ACCENTS:
            return text + self._space_after(self._read_argument() + _ACCENTS[name])
        if name in _FONTS:
            return text + self._read_argument()
        if name:
            return text + self._symbol_for(name, text)
        if token == "{":
            return text + self.read_group()
        return text + (" " if token == "~" else token)

    def _symbol_for(self, name: str, text: str) -> str:
        """Return the sign, Greek letter or word for a command that comes after `text`."""
        if name in _SIGNS or not name.isalpha():
            return _SIGNS.get(name, name)
        try:
            size = "CAPITAL" if name[0].isupper() else "SMALL"
            return unicodedata.lookup(f"GREEK {size} LETTER {name.upper()}")
        except KeyError:  # such as \ln
            return self._space_after(f" {name}" if text[-1:].isalnum() else name)

    def _read_argument(self) -> str:
        while self._tokens and self._tokens[-1].isspace():
            self._tokens.pop()
        return self._append("", self._tokens.pop()).strip() if self._tokens else ""

    def _space_after(self, text: str) -> str:
        """Add a space if what follows, such as a letter, would seem a part of the text."""
        follows = self._tokens[-1] if self._tokens else ""
        is_joined = follows.lstrip("\\").isalnum() and follows != "\\right"
        return f"{text} " if is_joined or (follows == "(" and text[0] == "^") else text

    def _peek(self) -> str:
        """Return the next token that is not a space, without consuming it."""
        return next((token for token in reversed(self._tokens) if not token.isspace()), "")


def _bracket(text: str) -> str:
    """Return the text in round brackets, unless it reads as one thing without them."""
    return text if _NEEDS_NO_BRACKETS.fullmatch(text) else f"({text})"
