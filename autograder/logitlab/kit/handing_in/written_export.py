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
    """The state of each answer, and the files that the answers name."""
    packer = _Packer(saved)
    states = [
        _state(name, cells, packer) for name, cells in answer_cells(saved.cells, names).items()
    ]
    return states, packer.packed


class _Packer:
    def __init__(self, saved: SavedNotebook) -> None:
        self.beside = files_beside(saved.path)
        self.packed: dict[str, bytes] = {}
        self.room = MAX_PACKED_BYTES - len(saved.data)

    def troubles(self, cell: NotebookCell) -> Iterator[str]:
        """Packs the cell's picture files, and yields "" or a warning for each of its pictures."""
        for uri in pictures.INLINE.finditer(cell.source):
            yield _if_not_shown("A pasted picture", pictures.inline_picture(uri))
        for name, file in pictures.pictures_named(cell.source, self.beside).items():
            if file:
                yield self._pack(file) or _if_not_shown(f"`{file}`", self.packed[file])
            elif (data := pictures.attached(name, cell.attachments())) is not None:
                yield _if_not_shown(f"`{name}`", data)
            elif pictures.is_on_the_web(name):
                yield f"`{name}` is on the web, and the marker's page fetches nothing. {_PASTE}"
            else:
                yield f"The picture `{name}` cannot be found. {_PASTE}"

    def documents(self, text: str) -> Iterator[str]:
        """Packs the documents that the text names, and yields a warning for each."""
        for file in pictures.documents_named(text, self.beside):
            yield self._pack(file) or (
                f"`{file}` is in the zip, but the marker's page cannot show it, and only links to "
                "your upload. If you can, type your answer in its cell, or paste a picture of it."
            )

    def _pack(self, file: str) -> str:
        """Gives a warning if the file does not fit."""
        if file not in self.packed:
            if (size := self.beside[file].stat().st_size) > self.room:
                return f"`{file}` does not fit in the zip. Save a smaller copy in its place."
            self.room -= size
            self.packed[file] = self.beside[file].read_bytes()
        return ""


def _if_not_shown(subject: str, data: bytes) -> str:
    reason = pictures.why_not_shown(data)
    return reason and f"{subject} {reason}, so the marker's page cannot show it."


def _state(name: str, cells: list[NotebookCell] | None, packer: _Packer) -> Feedback:
    if cells is None:
        advice = "The cells around it are gone. Copy your work into a new copy of the handout."
        return Feedback("failed", name, "cannot be found", (), [advice])
    if not cells:
        return Feedback("not started", name, "is still blank")
    prose = [cell for cell in cells if cell.kind != "code"]
    code = [cell for cell in cells if cell.kind == "code"]
    troubles = [trouble for cell in prose for trouble in packer.troubles(cell)]
    outputs = [output for cell in code for output in cell.outputs() or ()]
    plots = [output for output in outputs if pictures.picture_in(output.get("data", {}))]
    words = pictures.PICTURE.sub("", pictures.INLINE.sub("data:", text_of(prose))).split()
    counts = {"picture": troubles.count(""), "code cell": len(code), "plot": len(plots)}
    contents = [_counted(count, thing) for thing, count in counts.items() if count]
    if words or not contents:
        ending = f", ending “{' '.join(words[-5:])}”" if words else ""
        contents.append(_counted(len(words), "word") + ending)
    warnings = [*filter(None, troubles), *packer.documents(text_of(prose))]
    if code and not outputs:
        warnings.append("Its code has no saved output. Run it, so that the marker sees its result.")
    return Feedback("warning" if warnings else "form only", name, ", ".join(contents), (), warnings)


def _counted(count: int, thing: str) -> str:
    return f"1 {thing}" if count == 1 else f"{count} {thing}s"
