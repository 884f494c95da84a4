"""Text and a student's cells as plain Markdown cells with TeX, which every viewer renders."""

import base64
import re
from collections.abc import Mapping
from typing import Any

from logitlab.grading.parts import Part
from logitlab.kit.pictures import ATTACHED
from logitlab.render.cells import PictureSource, why_unshown
from logitlab.render.markdown import LANGUAGES, blocks_of
from logitlab.render.pictures import media_type
from logitlab.render.pieces import TAG, Lifted

Cell = dict[str, Any]

_SPECIAL = re.compile(r"[\\`*_#|~\[\]<>&$]|(?m:^[-+=])|(?<=\d)[.)](?= )")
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
    text: str, attachments: Mapping[str, str] | None = None, *, keeps_lines: bool = False
) -> str:
    """Markdown that Jupyter shows as our pages do. `attachments` renames the pictures to show."""
    lifted, names = Lifted(text), attachments or {}
    if (tokens := blocks_of(lifted)) is None:
        return fenced(text)

    def restored(word: re.Match[str]) -> str:
        piece = lifted.piece(word)
        if piece.kind == "picture" and piece.content in names:
            return f"![{escaped(piece.words)}]({ATTACHED}{names[piece.content]})"
        if piece.kind in ("formula", "block formula"):
            return piece.typed
        return escaped(piece.content if piece.kind == "literal" else piece.typed)

    def in_prose(line: str) -> str:
        parts = re.split(r"(`+[^`]+`+)", line)
        parts[::2] = [TAG.sub(r"<\g<tag>>", part).replace("![", "!&#91;") for part in parts[::2]]
        return lifted.word.sub(restored, "".join(parts))

    lines = lifted.text.split("\n")
    code = [token for token in tokens if token.type in ("fence", "code_block")]
    in_code = {at for token in code for at in range(*token.map or (0, 0))}
    for token in code:
        if token.map and token.info.strip().lower() not in LANGUAGES:
            indent = lines[token.map[0]].partition(token.markup)[0]
            lines[token.map[0]] = f"{indent}{token.markup}\n{indent}{token.info.strip()}"
    return ("<br>" if keeps_lines and not code else "\n").join(
        lifted.as_typed(line) if at in in_code else in_prose(line) for at, line in enumerate(lines)
    )


def part_cell(part: Part, source: PictureSource) -> Cell:
    """One part of an answer, with its pictures attached."""
    pictures = {name: source(key) if key else None for name, key in part.pictures.items()}
    shown = {name: part.pictures[name] for name, p in pictures.items() if isinstance(p, bytes)}
    if part.kind in ("markdown", "html"):
        text = re.sub(r"\s*\n\s*", " ", part.text) if part.kind == "html" else part.text
        blocks = [portable(text, shown)]
    elif part.kind == "note":
        blocks = [f"*{escaped(part.text)}*"]
    else:
        blocks = [fenced(part.text, "python" if part.kind == "code" else "")] if part.text else []
    attachments = {}
    for name, picture in pictures.items():
        if isinstance(picture, bytes):
            attachments[shown[name]] = {media_type(picture): base64.b64encode(picture).decode()}
            if not any(f"]({ATTACHED}{shown[name]})" in block for block in blocks):
                blocks.append(f"![{escaped(name)}]({ATTACHED}{shown[name]})")
        else:
            blocks.append(f"*{escaped(why_unshown(name, picture))}*")
    cell = markdown_cell("\n\n".join(blocks))
    return cell | {"attachments": attachments} if attachments else cell
