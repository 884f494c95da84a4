"""A lesson's text and outputs as HTML, with each picture as a file that has alternative text."""

import html
import io
import re
from collections.abc import Mapping
from typing import Any

from markupsafe import Markup
from msgspec import Raw, json
from PIL import Image

from logitlab.grading.parts import Part, PartReader
from logitlab.kit.written.cells import NotebookCell
from logitlab.kit.written.pictures import ATTACHED, is_on_the_web
from logitlab.render.cells import parts_html
from logitlab.render.markdown import rendered_answer, rendered_html
from logitlab.render.pictures import Unshown, data_uri, lightened, media_type
from logitlab.render.pieces import Piece

MAX_CHARACTERS, MAX_PICTURES = 5_000_000, 1_000  # of one page

_PLOT_COMMENT = re.compile(r"(?m)^[ \t]*# Plot:(.*(?:\n[ \t]*#(?! Plot:).*)*)")
_ALT = re.compile(r"""(?i)\salt\s*=\s*(?:"([^"]*)"|'([^']*)')""")
_DRAWING = Markup('<img class="picture" alt="{}" src="{}">')
_ENLARGEABLE = Markup(
    '<a class="enlarge" href="{file}"><img class="picture" src="{file}" alt="{words}" '
    'width="{width}" height="{height}" loading="lazy"></a>'
)


class CellWriter:
    """Writes the cells of one page. `given` are the files that lie beside the notebook."""

    def __init__(self, given: Mapping[str, bytes]) -> None:
        self._reader = PartReader(given, MAX_CHARACTERS, MAX_PICTURES)
        self.files: dict[str, bytes] = {}  # the pictures, which go beside the page
        self.undescribed = 0  # pictures for which the author wrote no description
        self.unshown: list[str] = []  # the names of those that are missing or unfit

    def text(self, cell: Any) -> Markup:
        """A Markdown cell."""
        attachments = Raw(json.encode(cell.get("attachments", {})))
        read = NotebookCell("", "markdown", cell.source, stored_attachments=attachments)
        return Markup("").join(map(self._part, self._reader.parts([read])))

    def outputs(self, cell: Any) -> list[Markup]:
        """A code cell's outputs. Its `# Plot:` comments describe its figures, in order."""
        comments = _PLOT_COMMENT.findall(cell.source)
        described = (" ".join(re.sub(r"\n[ \t]*#", " ", text).split()) for text in comments)
        shown = []
        for output in cell.outputs:
            labels = output.get("data", {}).get("text/x-labels")  # only a figure has them
            read = NotebookCell("", "code", "", stored_outputs=Raw(json.encode([output])))
            for part in self._reader.parts([read])[1:]:  # the first is the source
                if part.kind != "plot":
                    shown.append(self._part(part))
                    continue
                fallback = f"Plot: {labels}" if labels else "A plot without a title or labels"
                is_sharp = labels is not None and "width" in output.metadata.get("image/png", {})
                for name, key in part.pictures.items():
                    words = next(described, "")
                    shown.append(self._picture(name, key, words, fallback, 2 if is_sharp else 1))
        return shown

    def _part(self, part: Part) -> Markup:
        def in_place(piece: Piece) -> str | None:
            if piece.content not in part.pictures:
                return None
            alt = _ALT.search(piece.typed)
            words = piece.words or (html.unescape(alt[1] or alt[2] or "") if alt else "")
            name = piece.content.removeprefix(ATTACHED)
            return self._picture(name, part.pictures[piece.content], words, f"Picture: {name}")

        if part.kind == "markdown":
            return rendered_answer(part.text, in_place)
        if part.kind == "html":
            return rendered_html(part.text, in_place)
        return parts_html([part], self._reader.pictures.__getitem__)

    def _picture(self, name: str, key: str, words: str, fallback: str, density: int = 1) -> Markup:
        """`density` is the number of its pixels to one of the page's."""
        data = self._reader.pictures.get(key)
        missing = Unshown("is on the web" if is_on_the_web(name) else "is missing")
        picture = missing if data is None else data if density > 1 else lightened(data)
        if isinstance(picture, Unshown):
            self.unshown.append(name)
            note = Markup('<span class="note">The picture “{}” is not shown: it {}.</span>')
            return note.format(words or name, picture.reason)
        if not words.strip():
            self.undescribed += 1
            words = fallback
        if (ending := media_type(picture).removeprefix("image/")) == "svg+xml":
            return _DRAWING.format(words, data_uri(picture))  # as a file, it could run a script
        file = f"picture-{len(self.files) + 1}.{ending}"
        self.files[file] = picture
        width, height = (side // density for side in Image.open(io.BytesIO(picture)).size)
        return _ENLARGEABLE.format(file=file, words=words, width=width, height=height)
