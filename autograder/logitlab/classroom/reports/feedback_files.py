"""One student's feedback as a page, a notebook, a script, text or a zip.

The other forms are made from the page, so they cannot disagree with it.
"""

import io
import re
import zipfile
from collections.abc import Callable, Mapping, Sequence
from pathlib import PurePosixPath

from logitlab.assignment.bank import Bank
from logitlab.classroom.grades.standings import Standing
from logitlab.classroom.marking.written_answers import answer_parts, picture_source
from logitlab.classroom.storage.folder import ClassFolder
from logitlab.grading.parts import Part
from logitlab.render.cells import parts_html
from logitlab.render.pages import render_page, render_page_as_typed

# A candidate name for Canvas ends in "_feedback on FILE", where FILE is the student's own file.
_UPLOADS_NAME = re.compile(r"(?<=_feedback) on (.*)")


def choose_feedback_name(candidates: Sequence[str], graded_file: str) -> str | None:
    """Choose the name under which the LMS gets the feedback on the file that was graded.

    `candidates` are the upload's `return_to`, and `graded_file` is that file's path in the upload.
    Returns None if no candidate has a type that feedback can be written in.
    """
    uploaded = graded_file.partition("/")[0]  # the file itself, or the zip that holds it

    def rank(name: str) -> tuple[bool, bool]:
        named = _UPLOADS_NAME.search(name)
        return bool(named and named[1] == uploaded), _suffix(name) == _suffix(uploaded)

    usable = [name for name in candidates if _suffix(name) in _FORMS]
    if not usable:
        return None
    # In the chosen name, " on FILE" gives way to that file's suffix.
    return _UPLOADS_NAME.sub(lambda named: _suffix(named[1]), max(usable, key=rank))


def feedback_file(name: str, folder: ClassFolder, bank: Bank, standing: Standing) -> bytes:
    """Return a student's feedback, in the form that the suffix of `name` asks for."""
    return _FORMS[_suffix(name)](_Feedback(folder, bank, standing))


def zip_bytes(files: Mapping[str, bytes]) -> bytes:
    """Return a zip of the files. It has no times, so the same files give the same bytes."""
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return data.getvalue()


class _Feedback:
    """One student's feedback, with a method that returns it in each form."""

    def __init__(self, folder: ClassFolder, bank: Bank, standing: Standing) -> None:
        self.bank, self.standing, result = bank, standing, standing.result
        self.answers: dict[str, list[Part]] = {
            name: answer_parts(result, name) for name in standing.markings
        }
        self.pictures = {name: picture_source(folder, result, name) for name in self.answers}

    def page(self) -> bytes:
        """Return it as a web page."""
        shown = {n: parts_html(parts, self.pictures[n]) for n, parts in self.answers.items()}
        return render_page("feedback", bank=self.bank, s=self.standing, answers=shown)

    def zip(self) -> bytes:
        """Return a zip that holds the page."""
        return zip_bytes({"feedback.html": self.page()})

    def notebook(self) -> bytes:
        """Return it as a Jupyter notebook."""
        from logitlab.render.feedback_forms import as_notebook

        return as_notebook(self._page_as_typed(), self.answers, self.pictures)

    def text(self) -> bytes:
        """Return it as plain text."""
        from logitlab.render.feedback_forms import as_text

        return as_text(self._page_as_typed(), self.answers).encode(errors="replace")

    def script(self) -> bytes:
        """Return the text as a script of comments."""
        lines = self.text().decode().splitlines()
        return "".join(f"# {line}".rstrip() + "\n" for line in lines).encode()

    def _page_as_typed(self) -> str:
        """Return the page from which the other forms are made, without the written answers."""
        blank = dict.fromkeys(self.answers, "")
        return render_page_as_typed("feedback", bank=self.bank, s=self.standing, answers=blank)


def _suffix(name: str) -> str:
    return PurePosixPath(name).suffix.lower()


# Canvas shows feedback under the name of the student's own file, so it must be of that type.
_FORMS: dict[str, Callable[[_Feedback], bytes]] = {
    ".html": _Feedback.page,
    ".zip": _Feedback.zip,
    ".ipynb": _Feedback.notebook,
    ".json": _Feedback.notebook,  # a browser may save a notebook as hw1.ipynb.json
    ".py": _Feedback.script,
    ".txt": _Feedback.text,
}
