"""Text and a student's cells as plain Markdown cells with TeX, which every viewer renders."""

import base64
import re
from collections.abc import Mapping
from typing import Any

from logitlab.grading.parts import Part
from logitlab.kit.pictures import ATTACHED, is_svg
from logitlab.render.cells import PictureSource, why_unshown
from logitlab.render.markdown import LANGUAGES, blocks_of
from logitlab.render.pictures import data_uri, media_type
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
    text: str, sources: Mapping[str, str] | None = None, *, keeps_lines: bool = False
) -> str:
    """Markdown that Jupyter shows as our pages do. `sources` has the pictures to show, by name."""
    lifted, names = Lifted(text), sources or {}
    if (tokens := blocks_of(lifted)) is None:
        return fenced(text)

    def restored(word: re.Match[str]) -> str:
        piece = lifted.piece(word)
        if piece.kind == "picture" and piece.content in names:
            return f"![{escaped(piece.words)}]({names[piece.content]})"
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
            return portable(part.text, sources)
        case "html":
            return portable(re.sub(r"\s*\n\s*", " ", part.text), sources)
        case "note":
            return f"*{escaped(part.text)}*"
        case "plot":
            return ""
    return fenced(part.text, "python" if part.kind == "code" else "")
