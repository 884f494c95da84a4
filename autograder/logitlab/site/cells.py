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
from logitlab.render.markdown import render_answer, render_html_output
from logitlab.render.pictures import Unshown, data_uri, media_type, shrink_for_page
from logitlab.render.pieces import Piece

MAX_CHARACTERS, MAX_PICTURES = 5_000_000, 1_000  # of one page

# The text after `# Plot:`, with the comment lines that continue it.
_PLOT_COMMENT = re.compile(r"(?m)^[ \t]*# Plot:(.*(?:\n[ \t]*#(?! Plot:).*)*)")
# The value of an `alt` attribute, in double or in single quotes.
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

    def markdown_html(self, cell: Any) -> Markup:
        """Return a Markdown cell as HTML."""
        attachments = Raw(json.encode(cell.get("attachments", {})))
        read = NotebookCell("", "markdown", cell.source, stored_attachments=attachments)
        return Markup("").join(map(self._part_html, self._reader.parts([read])))

    def outputs_html(self, cell: Any) -> list[Markup]:
        """Return a code cell's outputs as HTML. Its `# Plot:` comments describe its figures."""
        comments = _PLOT_COMMENT.findall(cell.source)
        descriptions = (" ".join(re.sub(r"\n[ \t]*#", " ", text).split()) for text in comments)
        blocks = []
        for output in cell.outputs:
            labels = output.get("data", {}).get("text/x-labels")  # in_kernel.py gives figures these
            read = NotebookCell("", "code", "", stored_outputs=Raw(json.encode([output])))
            for part in self._reader.parts([read])[1:]:  # the first is the source
                if part.kind != "plot":
                    blocks.append(self._part_html(part))
                    continue
                fallback = f"Plot: {labels}" if labels else "A plot without a title or labels"
                is_retina = labels is not None and "width" in output.metadata.get("image/png", {})
                density = 2 if is_retina else 1
                for name, key in part.pictures.items():
                    words = next(descriptions, "")
                    blocks.append(self._picture_html(name, key, words, fallback, density))
        return blocks

    def _part_html(self, part: Part) -> Markup:
        """Return one part of a cell as HTML, with each of its pictures where it was typed."""

        def picture_for(piece: Piece) -> str | None:
            if piece.content not in part.pictures:
                return None
            words = piece.words
            if not words and (alt := _ALT.search(piece.typed)):
                words = html.unescape(alt[1] or alt[2] or "")
            name = piece.content.removeprefix(ATTACHED)
            return self._picture_html(name, part.pictures[piece.content], words, f"Picture: {name}")

        if part.kind == "markdown":
            return render_answer(part.text, picture_for)
        if part.kind == "html":
            return render_html_output(part.text, picture_for)
        return parts_html([part], self._reader.pictures.__getitem__)

    def _picture_html(
        self, name: str, key: str, words: str, fallback: str, density: int = 1
    ) -> Markup:
        """Return the HTML for a picture, or a note on why it is not shown, and keep its file.

        `key` finds its data in the reader. Its alternative text is the author's `words`, or else
        `fallback`. `density` is the number of its pixels to one of the page's.
        """
        data = self._reader.pictures.get(key)
        picture: bytes | Unshown
        if data is None:
            picture = Unshown("is on the web" if is_on_the_web(name) else "is missing")
        elif density > 1:
            picture = data
        else:
            picture = shrink_for_page(data)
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
