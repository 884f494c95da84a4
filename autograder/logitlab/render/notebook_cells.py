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
from logitlab.render.formulas import mathml, with_rows
from logitlab.render.markdown import LANGUAGES, blocks_of
from logitlab.render.pictures import data_uri, media_type
from logitlab.render.pieces import TAG, Lifted, Piece, is_kept

Cell = dict[str, Any]

_SPECIAL = re.compile(r"[\\`*_#|~\[\]<>&$]|(?<!\S)[-+=]|(?<=\d)[.)](?!\S)")
# Where a line's first sign would start a list, a quotation, a heading, a rule or a block of code.
_BLOCK_SIGN = re.compile(r"^(\d+(?=[.)](?:\s|$))|(?=[-+>#]|\*\s|[*_ ]+$|```[^`]*$|~~~))")
# Our pages show these as typed. Jupyter would make a link of one, and strike text between two ~.
_ONLY_JUPYTERS = re.compile(r"\[|(?<![~\\])~(?!~)")
_LINE_END = re.compile(r"\r\n?")
_ATTRIBUTE = re.compile(r"""\s(\w+)\s*=\s*["']?([\w-]+)""")
# Viewers differ on how a dollar is escaped, but none looks for a formula in code.
_ESCAPES = {"$": "<code>&#36;</code>", "<": "&lt;", ">": "&gt;", "&": "&amp;"}
_ESCAPES |= {"\\": "&#92;", "[": "&#91;", "]": "&#93;"}


def markdown_cell(source: str) -> Cell:
    """A cell of a notebook of format 4.4."""
    return {"cell_type": "markdown", "metadata": {}, "source": source}


def escaped(text: str) -> str:
    """Markdown that shows this very text."""
    return _SPECIAL.sub(lambda found: _ESCAPES.get(found[0], f"\\{found[0]}"), text)


def fenced(text: str, language: str = "") -> str:
    """A block that shows the text with all its spaces."""
    fence = "`" * max([3, *(len(ticks) + 1 for ticks in re.findall("`+", text))])
    return f"{fence}{language}\n{text}\n{fence}"


def portable(
    text: str, sources: Mapping[str, str] | None = None, *, keeps_lines: bool = False
) -> str:
    """Markdown that Jupyter shows as our pages do. `sources` has the pictures to show, by name."""
    lifted = Lifted(_LINE_END.sub("\n", text))
    if (tokens := blocks_of(lifted)) is None:
        return fenced(text)
    lines = lifted.text.split("\n")
    in_code = _keep_code(lines, [t for t in tokens if t.type in ("fence", "code_block")])
    broken = set[int]()  # the lines that end in a break
    for item in _misnumbered(tokens):  # it becomes a line of text
        at = _line_numbers(item)[0]
        broken.add(at - 1)
        lines[at] = lines[at].replace(item.info + item.markup, f"{item.info}\\{item.markup}", 1)
    for token in tokens:
        if keeps_lines and token.type == "paragraph_open":
            broken.update(_line_numbers(token)[:-1])
    for at in broken - in_code - {-1}:
        lines[at] += "  "
    return "\n".join(
        lifted.as_typed(line) if at in in_code else _in_prose(line, lifted, sources or {})
        for at, line in enumerate(lines)
    )


def portable_line(text: str) -> str:
    """The same for a comment or a rubric's item, in which no sign starts a list or a quotation."""
    lifted = Lifted(_LINE_END.sub("\n", text))
    if (tokens := blocks_of(lifted, is_line=True)) is None:
        return escaped(text).replace("\n", "<br>")
    lines = lifted.text.split("\n")
    in_code = _keep_code(lines, [t for t in tokens if t.type == "fence" and not t.level])
    blocks = []
    for is_code, run in groupby(enumerate(lines), key=lambda line: line[0] in in_code):
        texts = [line for _, line in run]
        if is_code:
            blocks.append(lifted.as_typed("\n".join(texts)))
        else:
            prose = "<br>".join(_in_prose(line, lifted, {}) for line in texts).lstrip()
            blocks.append(_BLOCK_SIGN.sub(r"\1\\", prose))
    return "\n\n".join(blocks)


def _keep_code(lines: list[str], code: Sequence[Token]) -> set[int]:
    """Moves the words after an opening fence into its block, and gives the lines of all blocks."""
    for token in code:
        if token.map and token.info.strip().lower() not in LANGUAGES:
            indent = lines[token.map[0]].partition(token.markup)[0]
            lines[token.map[0]] = f"{indent}{token.markup}\n{indent}{token.info.strip()}"
    return {at for token in code for at in _line_numbers(token)}


def _line_numbers(token: Token) -> range:
    return range(*token.map or (0, 0))


def _misnumbered(tokens: Sequence[Token]) -> Iterator[Token]:
    """The items of each list that a viewer, which counts on from the first, would renumber."""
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


def _in_prose(line: str, lifted: Lifted, sources: Mapping[str, str]) -> str:
    parts = re.split(r"(`+[^`]+`+)", line)
    for at in range(0, len(parts), 2):
        parts[at] = _ONLY_JUPYTERS.sub(
            lambda sign: f"&#{ord(sign[0])};", TAG.sub(_plain_tag, parts[at])
        )
    return lifted.word.sub(lambda word: _restored(lifted.piece(word), sources), "".join(parts))


def _plain_tag(tag: re.Match[str]) -> str:
    attributes = ((name.lower(), value) for name, value in _ATTRIBUTE.findall(tag[0]))
    kept = "".join(f' {name}="{value}"' for name, value in attributes if is_kept(name, value))
    return f"<{tag['tag']}{kept}>"


def _restored(piece: Piece, sources: Mapping[str, str]) -> str:
    if piece.kind == "picture" and piece.content in sources:
        return f"![{escaped(piece.words)}]({sources[piece.content]})"
    is_formula = piece.kind in ("formula", "block formula")
    if is_formula and mathml(piece.content, piece.kind == "block formula"):
        return piece.typed.replace(piece.content, with_rows(piece.content) or piece.content, 1)
    text = piece.content if piece.kind == "literal" else piece.typed
    shown = escaped(text).replace("\n", "<br>")
    # Outside code, a viewer would still take \begin{...} or \( for the start of a formula.
    return f"<code>{shown}</code>" if is_formula or text.startswith("\\") else shown


def part_cell(part: Part, source: PictureSource) -> Cell:
    """One part of an answer, with its pictures attached."""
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
    below = [f"![{escaped(name)}]({at})" for name, at in sources.items() if f"({at})" not in text]
    cell = markdown_cell("\n\n".join(filter(None, [text, *below, *notes])))
    return cell | {"attachments": attachments} if attachments else cell


def _part_markdown(part: Part, sources: Mapping[str, str]) -> str:
    match part.kind:
        case "markdown":
            return portable(part.text, sources, keeps_lines=True)
        case "html":
            return portable(re.sub(r"\s*\n\s*", " ", part.text), sources)
        case "note":
            return f"*{escaped(part.text)}*"
        case "plot":
            return ""
    return fenced(part.text, "python" if part.kind == "code" else "")
