"""Turn cells into the parts that a page shows: prose, code, what it printed, and pictures."""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, Literal

from msgspec import Struct

from logitlab.assignment.digests import digest
from logitlab.kit.written import pictures
from logitlab.kit.written.cells import NotebookCell, join_lines

MAX_PART = 50_000  # characters
PART_OVERHEAD = 20  # characters that each part counts for beside its text, to limit empty ones

Kind = Literal["markdown", "code", "raw", "printed", "html", "plot", "note"]

_PLOT = "plot"
_STYLE_OR_SCRIPT = re.compile(r"(?is)<(style|script)\b.*?(?:</\1\s*>|\Z)")
_COLOURS = re.compile(r"\x1b\[[\d;]*m")  # a terminal's colour codes
_ONLY_A_TYPE = re.compile(r"<[\w.]+ (?:object|at 0x)[^<>]*>")  # Python's default `repr`
_VISIBLE_HTML = re.compile(r"<img|<svg|(?:^|>)\s*[^\s<]")  # a picture, or text outside the tags


class Part(Struct, frozen=True, omit_defaults=True):
    """A cell's source or one of its outputs. A "note" is the grader's, for whoever reads them."""

    kind: Kind
    text: str = ""
    pictures: dict[str, str] = {}  # digests by the names in `text`; "" for one that is missing


class PartReader:
    """Reads cells up to a limit, and gathers their pictures. `files` lie beside the notebook."""

    def __init__(self, files: Mapping[str, bytes], max_characters: int, max_pictures: int) -> None:
        self.files, self.max_characters, self.max_pictures = files, max_characters, max_pictures
        self.pictures: dict[str, bytes] = {}  # by digest
        self.is_cut_short = False
        self._characters = self._pictures = 0

    @property
    def is_full(self) -> bool:
        """Whether it has read all the characters that it may."""
        return self._characters > self.max_characters

    def parts(self, cells: Iterable[NotebookCell]) -> list[Part]:
        """Return the cells' parts as far as the limits allow, with a note wherever one cuts in."""
        found: list[Part] = []
        for part in (part for cell in cells for part in self._parts_of_cell(cell)):
            text = part.text[:MAX_PART]
            self._characters += len(text) + PART_OVERHEAD
            room = max(self.max_pictures - self._pictures, 0)
            shown = dict(list(part.pictures.items())[:room])
            self._pictures += len(shown)
            if self.is_full:
                self.is_cut_short = True
                limit = f"{self.max_characters:,} characters"
                return [*found, Part("note", f"The rest is over the limit of {limit}.")]
            found.append(Part(part.kind, text, shown))
            if text != part.text:
                self.is_cut_short = True
                found.append(Part("note", f"That is cut short at {MAX_PART:,} characters."))
            if shown != part.pictures:
                self.is_cut_short = True
                found.append(Part("note", f"Only {self.max_pictures} pictures are shown."))
        return found

    def _parts_of_cell(self, cell: NotebookCell) -> Iterator[Part]:
        """Yield a part for the cell's source, and then one for each output that shows anything."""
        if cell.kind == "markdown":
            yield self._with_pictures("markdown", cell.source, cell.attachments())
        elif cell.kind != "code":
            yield Part("raw", cell.source)
        else:
            yield Part("code", cell.source)
            if (outputs := cell.outputs()) is None:
                self.is_cut_short = True
                yield Part("note", "This cell's output is damaged, or too large to show.")
            yield from filter(None, map(self._part_of_output, outputs or ()))

    def _part_of_output(self, output: Mapping[str, Any]) -> Part | None:
        """Return the best form of one saved output that a page can show, or None if it is empty."""
        if "ename" in output:
            error = f"{output['ename']}: {output.get('evalue', '')}"
            return Part("printed", _COLOURS.sub("", error))
        bundle = output.get("data")
        if not isinstance(bundle, dict):
            return Part("printed", text) if (text := _printed_text(output.get("text"))) else None
        if (picture := pictures.picture_in(bundle)) is not None:
            return Part("plot", pictures={_PLOT: self._keep_picture(picture)})
        if prose := join_lines(bundle.get("text/markdown") or bundle.get("text/latex")):
            return self._with_pictures("markdown", prose, {})
        plain = _printed_text(bundle.get("text/plain"))
        html = _STYLE_OR_SCRIPT.sub("", join_lines(bundle.get("text/html"))).strip()
        says_nothing = not plain or _ONLY_A_TYPE.fullmatch(plain)
        if "<table" in html or (says_nothing and _VISIBLE_HTML.search(html)):
            return self._with_pictures("html", html, {})
        if set(bundle) - {"text/plain"} and (says_nothing or "widget" in " ".join(bundle)):
            self.is_cut_short = True
            return Part("note", "An interactive output is left out, since it would have to run.")
        return Part("printed", plain) if plain else None

    def _with_pictures(
        self, kind: Kind, text: str, attachments: Mapping[str, Mapping[str, Any]]
    ) -> Part:
        """Return a part with this text, and keep the pictures that the text names.

        A picture that is pasted in as a `data:` address is taken out of the text, and named there
        as an attachment would be.
        """
        found: dict[str, str] = {}

        def as_attachment(uri: re.Match[str]) -> str:
            key = self._keep_picture(pictures.inline_picture(uri))
            found[pictures.ATTACHED + key] = key
            return pictures.ATTACHED + key

        text = pictures.INLINE.sub(as_attachment, text)
        for name, file in pictures.pictures_named(text[:MAX_PART], self.files).items():
            data = self.files[file] if file else pictures.attached_picture(name, attachments)
            found.setdefault(name, "" if data is None else self._keep_picture(data))
        return Part(kind, text, found)

    def _keep_picture(self, picture: bytes) -> str:
        """Add a picture to `pictures`, and return its digest."""
        key = digest(picture)
        self.pictures[key] = picture
        return key


def _printed_text(lines: object) -> str:
    """Return saved output as one text, without colour codes."""
    return _COLOURS.sub("", join_lines(lines)).strip("\n")
