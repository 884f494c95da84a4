"""Text and a student's cells as plain Markdown cells with TeX, which every viewer renders."""

import base64
import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from typing import Any

from markdown_it.token import Token

from logitlab.grading.parts import Part
from logitlab.kit.written.pictures import ATTACHED, is_svg
from logitlab.render.cells import PictureSource, why_unshown
from logitlab.render.formulas import mathml, wrap_line_breaks
from logitlab.render.markdown import LANGUAGES, tokens_of
from logitlab.render.pictures import data_uri, media_type
from logitlab.render.pieces import TAG, Lifted, Piece, is_attribute_kept

Cell = dict[str, Any]

# Signs that Markdown may act on, with those that could open a list or a rule.
_SPECIAL = re.compile(r"[\\`*_#|~\[\]<>&$]|(?<!\S)[-+=]|(?<=\d)[.)](?!\S)")
# Where a line's first sign would start a list, a quotation, a heading, a rule or a block of code.
_BLOCK_SIGN = re.compile(r"^(\d+(?=[.)](?:\s|$))|(?=[-+>#]|\*\s|[*_ ]+$|```[^`]*$|~~~))")
# Our pages show these as typed. Jupyter would make a link of one, and strike text between two ~.
_SPECIAL_IN_JUPYTER = re.compile(r"\[|(?<![~\\])~(?!~)")
_LINE_END = re.compile(r"\r\n?")
_ATTRIBUTE = re.compile(r"""\s(\w+)\s*=\s*["']?([\w-]+)""")
# Viewers differ on how a dollar is escaped, but none looks for a formula in code.
_ESCAPES = {"$": "<code>&#36;</code>", "<": "&lt;", ">": "&gt;", "&": "&amp;"}
_ESCAPES |= {"\\": "&#92;", "[": "&#91;", "]": "&#93;"}


def markdown_cell(source: str) -> Cell:
    """Return a Markdown cell for a notebook of format 4.4."""
    return {"cell_type": "markdown", "metadata": {}, "source": source}


def escaped(text: str) -> str:
    """Return Markdown that shows exactly this text."""
    return _SPECIAL.sub(lambda found: _ESCAPES.get(found[0], f"\\{found[0]}"), text)


def fenced(text: str, language: str = "") -> str:
    """Return a block of code that shows the text with all its spaces."""
    longest_run = max(map(len, re.findall("`+", text)), default=0)
    fence = "`" * max(3, longest_run + 1)
    return f"{fence}{language}\n{text}\n{fence}"


def markdown_for_jupyter(
    text: str, sources: Mapping[str, str] | None = None, *, keeps_lines: bool = False
) -> str:
    """Rewrite Markdown so that Jupyter shows it as our own pages do.

    `sources` has the address of each picture to show, by name. With `keeps_lines`, the lines of a
    paragraph are not joined.
    """
    lifted = Lifted(_LINE_END.sub("\n", text))
    if (tokens := tokens_of(lifted)) is None:
        return fenced(text)
    lines = lifted.text.split("\n")
    code = [token for token in tokens if token.type in ("fence", "code_block")]
    code_lines = {at for token in code for at in _line_numbers(token)}
    _move_words_off_fences(lines, code)
    ends_in_break = set[int]()
    for item in _misnumbered_items(tokens):  # it becomes a line of text, which keeps its number
        at = _line_numbers(item)[0]
        ends_in_break.add(at - 1)
        lines[at] = lines[at].replace(item.info + item.markup, f"{item.info}\\{item.markup}", 1)
    for token in tokens:
        if keeps_lines and token.type == "paragraph_open":
            ends_in_break.update(_line_numbers(token)[:-1])
    for at in ends_in_break - code_lines - {-1}:
        lines[at] += "  "  # Markdown's line break
    return "\n".join(
        lifted.as_typed(line) if at in code_lines else _portable_prose(line, lifted, sources or {})
        for at, line in enumerate(lines)
    )


def line_for_jupyter(text: str) -> str:
    """Rewrite a comment or a rubric's item like `markdown_for_jupyter`, but start no list."""
    lifted = Lifted(_LINE_END.sub("\n", text))
    if (tokens := tokens_of(lifted, is_line=True)) is None:
        return escaped(text).replace("\n", "<br>")
    lines = lifted.text.split("\n")
    code = [token for token in tokens if token.type == "fence" and not token.level]
    code_lines = {at for token in code for at in _line_numbers(token)}
    _move_words_off_fences(lines, code)
    blocks = []
    for is_code, run in groupby(enumerate(lines), key=lambda line: line[0] in code_lines):
        texts = [line for _, line in run]
        if is_code:
            blocks.append(lifted.as_typed("\n".join(texts)))
        else:
            prose = "<br>".join(_portable_prose(line, lifted, {}) for line in texts).lstrip()
            blocks.append(_BLOCK_SIGN.sub(r"\1\\", prose))
    return "\n\n".join(blocks)


def _move_words_off_fences(lines: list[str], code: Sequence[Token]) -> None:
    """Change `lines` so that words after an opening fence, which Jupyter hides, start its block."""
    for token in code:
        if token.map and token.info.strip().lower() not in LANGUAGES:
            indent = lines[token.map[0]].partition(token.markup)[0]
            lines[token.map[0]] = f"{indent}{token.markup}\n{indent}{token.info.strip()}"


def _line_numbers(token: Token) -> range:
    return range(*token.map or (0, 0))


def _misnumbered_items(tokens: Sequence[Token]) -> Iterator[Token]:
    """Yield the items of each list that a viewer, counting on from the first, would renumber."""
    lists: list[list[Token]] = []
    for token in tokens:
        if token.type == "ordered_list_open":
            lists.append([])
        elif token.type == "list_item_open" and token.info:
            lists[-1].append(token)
        elif token.type == "ordered_list_close":
            items = lists.pop()
            if any(int(item.info) != int(items[0].info) + at for at, item in enumerate(items)):
                yield from items


def _portable_prose(line: str, lifted: Lifted, sources: Mapping[str, str]) -> str:
    """Return a line with its tags cleaned, Jupyter's own signs escaped, and its pieces put back."""
    parts = re.split(r"(`+[^`]+`+)", line)
    for at in range(0, len(parts), 2):  # every other part is `code`, and stays as it is
        prose = TAG.sub(_clean_tag, parts[at])
        parts[at] = _SPECIAL_IN_JUPYTER.sub(lambda sign: f"&#{ord(sign[0])};", prose)
    return lifted.stand_in.sub(
        lambda word: _piece_markdown(lifted.piece(word), sources), "".join(parts)
    )


def _clean_tag(tag: re.Match[str]) -> str:
    """Return the HTML tag with only the attributes that are kept."""
    attributes = ((name.lower(), value) for name, value in _ATTRIBUTE.findall(tag[0]))
    kept = "".join(
        f' {name}="{value}"' for name, value in attributes if is_attribute_kept(name, value)
    )
    return f"<{tag['tag']}{kept}>"


def _piece_markdown(piece: Piece, sources: Mapping[str, str]) -> str:
    """Return Markdown for a lifted piece: a picture, a formula, or else its text as typed."""
    if piece.kind == "picture" and piece.content in sources:
        return f"![{escaped(piece.words)}]({sources[piece.content]})"
    is_formula = piece.kind in ("formula", "block formula")
    if is_formula and mathml(piece.content, piece.kind == "block formula"):
        return piece.typed.replace(
            piece.content, wrap_line_breaks(piece.content) or piece.content, 1
        )
    text = piece.content if piece.kind == "literal" else piece.typed
    shown = escaped(text).replace("\n", "<br>")
    # Outside code, a viewer would still take \begin{...} or \( for the start of a formula.
    return f"<code>{shown}</code>" if is_formula or text.startswith("\\") else shown


def part_cell(part: Part, source: PictureSource) -> Cell:
    """Return one part of an answer as a Markdown cell, with its pictures attached."""
    attachments, sources, notes = {}, {}, []
    for name, key in part.pictures.items():
        picture = source(key) if key else None
        if not isinstance(picture, bytes):
            notes.append(f"*{escaped(why_unshown(name, picture))}*")
        elif is_svg(picture):  # JupyterLab shows no attachment of this type
            sources[name] = data_uri(picture)
        else:
            sources[name] = ATTACHED + key
            attachments[key] = {media_type(picture): base64.b64encode(picture).decode()}
    text = _part_markdown(part, sources)
    # A picture whose address the text does not hold is shown below it.
    below = [f"![{escaped(name)}]({at})" for name, at in sources.items() if f"({at})" not in text]
    cell = markdown_cell("\n\n".join(filter(None, [text, *below, *notes])))
    return cell | {"attachments": attachments} if attachments else cell


def _part_markdown(part: Part, sources: Mapping[str, str]) -> str:
    match part.kind:
        case "markdown":
            return markdown_for_jupyter(part.text, sources, keeps_lines=True)
        case "html":
            return markdown_for_jupyter(re.sub(r"\s*\n\s*", " ", part.text), sources)
        case "note":
            return f"*{escaped(part.text)}*"
        case "plot":
            return ""
    return fenced(part.text, "python" if part.kind == "code" else "")
