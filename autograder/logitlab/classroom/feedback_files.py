"""One student's feedback as a page, a notebook, a script, text or a zip."""

import io
import json
import re
import zipfile
from collections.abc import Callable, Mapping
from pathlib import PurePosixPath

from logitlab.bank import Bank
from logitlab.classroom.folder import ClassFolder
from logitlab.classroom.standings import Standing
from logitlab.render.pages import render_page


def has_form(name: str) -> bool:
    """Whether feedback can be written as a file of that name's type."""
    return PurePosixPath(name).suffix.lower() in _FORMS


def feedback_file(name: str, folder: ClassFolder, bank: Bank, standing: Standing) -> bytes:
    """The feedback, in the form that the file's name asks for."""
    page = render_page("feedback", bank=bank, s=standing)
    return _FORMS[PurePosixPath(name).suffix.lower()](page)


def zipped(files: Mapping[str, bytes]) -> bytes:
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return data.getvalue()


def _as_text(page: bytes) -> str:
    from bs4 import BeautifulSoup

    body = BeautifulSoup(page, "html.parser", from_encoding="utf-8").select("body")[0]
    for part in body.select("h3 > span, li > span"):
        part.insert_after(" ")
    for block in body.select("p, pre, summary, section"):
        block.insert_after("\n")
    return re.sub(r"\n{3,}", "\n\n", body.get_text()).strip() + "\n"


def _as_script(page: bytes) -> bytes:
    return "".join(f"# {line}\n" for line in _as_text(page).splitlines()).encode()


def _as_notebook(page: bytes) -> bytes:
    """The page is a cell's output, which no Markdown parser gets to see."""
    body = page.decode().partition("<body>")[2].rpartition("</body>")[0]
    data = {"text/html": body, "text/plain": _as_text(page)}
    cell = {
        "cell_type": "code",
        "execution_count": None,
        "metadata": {"editable": False},
        "source": "# Your feedback is below. There is nothing to run.",
        "outputs": [{"output_type": "display_data", "metadata": {}, "data": data}],
    }
    notebook = {"cells": [cell], "metadata": {}, "nbformat": 4, "nbformat_minor": 4}
    return json.dumps(notebook, indent=1).encode()


# Canvas shows feedback under the name of the student's own file, so it must be of that type.
_FORMS: dict[str, Callable[[bytes], bytes]] = {
    ".html": lambda page: page,
    ".zip": lambda page: zipped({"feedback.html": page}),
    ".ipynb": _as_notebook,
    ".py": _as_script,
    ".txt": lambda page: _as_text(page).encode(),
}
