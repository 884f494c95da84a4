"""What the export says of each written answer, and the files that it packs for them."""

from collections.abc import Iterator, Sequence

from ..kernel.display import Feedback
from ..written import pictures
from ..written.cells import NotebookCell
from ..written.finding import answer_cells, text_of
from .companions import files_beside
from .saved_notebook import SavedNotebook

MAX_PACKED_BYTES = 70_000_000  # so that the zip stays within the grader's limit for one file

_PASTE = "Paste the picture into the answer's cell, or put its file beside the notebook."


def written_states(
    saved: SavedNotebook, names: Sequence[str]
) -> tuple[list[Feedback], dict[str, bytes]]:
    """Return the export's line for each written answer, and the files that the answers name."""
    packer = _Packer(saved)
    states = [
        _answer_state(name, cells, packer)
        for name, cells in answer_cells(saved.cells, names).items()
    ]
    return states, packer.packed


class _Packer:
    """Collects the files that written answers name, for as long as the zip has room."""

    def __init__(self, saved: SavedNotebook) -> None:
        self.beside = files_beside(saved.path)
        self.packed: dict[str, bytes] = {}
        self.room = MAX_PACKED_BYTES - len(saved.data)

    def pack_pictures(self, cell: NotebookCell) -> Iterator[str | None]:
        """Pack the cell's picture files, and yield a warning or None for each of its pictures."""
        for uri in pictures.INLINE.finditer(cell.source):
            yield _warning_if_not_shown("A pasted picture", pictures.inline_picture(uri))
        for name, file in pictures.pictures_named(cell.source, self.beside).items():
            if file:
                yield self._pack(file) or _warning_if_not_shown(f"`{file}`", self.packed[file])
            elif (data := pictures.attached_picture(name, cell.attachments())) is not None:
                yield _warning_if_not_shown(f"`{name}`", data)
            elif pictures.is_on_the_web(name):
                yield f"`{name}` is on the web, and the marker's page fetches nothing. {_PASTE}"
            else:
                yield f"The picture `{name}` cannot be found. {_PASTE}"

    def pack_documents(self, text: str) -> Iterator[str]:
        """Pack the documents that the text names, and yield a warning for each."""
        for file in pictures.documents_named(text, self.beside):
            yield self._pack(file) or (
                f"`{file}` is in the zip, but the marker's page cannot show it, and only links to "
                "your upload. If you can, type your answer in its cell, or paste a picture of it."
            )

    def _pack(self, file: str) -> str | None:
        """Add the file to `packed`, or return a warning if it does not fit."""
        if file not in self.packed:
            if (size := self.beside[file].stat().st_size) > self.room:
                return f"`{file}` does not fit in the zip. Save a smaller copy in its place."
            self.room -= size
            self.packed[file] = self.beside[file].read_bytes()
        return None


def _warning_if_not_shown(subject: str, data: bytes) -> str | None:
    """Return a warning if the marker's page cannot show this picture."""
    if reason := pictures.why_not_shown(data):
        return f"{subject} {reason}, so the marker's page cannot show it."
    return None


def _answer_state(name: str, cells: list[NotebookCell] | None, packer: _Packer) -> Feedback:
    """Return the export's line for one answer: what it consists of, and any warnings."""
    if cells is None:
        advice = "The cells around it are gone. Copy your work into a new copy of the handout."
        return Feedback("failed", name, "cannot be found", (), [advice])
    if not cells:
        return Feedback("not started", name, "is still blank")
    prose = [cell for cell in cells if cell.kind != "code"]
    code = [cell for cell in cells if cell.kind == "code"]
    picture_warnings = [warning for cell in prose for warning in packer.pack_pictures(cell)]
    outputs = [output for cell in code for output in cell.outputs() or ()]
    plots = [output for output in outputs if pictures.picture_in(output.get("data", {}))]
    words = pictures.PICTURE.sub("", pictures.INLINE.sub("data:", text_of(prose))).split()
    counts = {"picture": picture_warnings.count(None), "code cell": len(code), "plot": len(plots)}
    contents = [_count_in_words(count, thing) for thing, count in counts.items() if count]
    if words or not contents:
        ending = f", ending “{' '.join(words[-5:])}”" if words else ""
        contents.append(_count_in_words(len(words), "word") + ending)
    warnings = [*filter(None, picture_warnings), *packer.pack_documents(text_of(prose))]
    if code and not outputs:
        warnings.append("Its code has no saved output. Run it, so that the marker sees its result.")
    return Feedback("warning" if warnings else "form only", name, ", ".join(contents), (), warnings)


def _count_in_words(count: int, thing: str) -> str:
    return f"1 {thing}" if count == 1 else f"{count} {thing}s"
