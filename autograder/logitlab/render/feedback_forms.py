"""The feedback as text and as a notebook. Both are made from its page, so all three say the same.

The page comes from `render_page_as_typed`, so its formulas are still TeX.
"""

import json
import re
import textwrap
from collections.abc import Iterator, Mapping, Sequence

from bs4 import BeautifulSoup, Tag
from bs4.element import PageElement

from logitlab.grading.parts import Part
from logitlab.render.cells import PictureSource
from logitlab.render.notebook_cells import (
    Cell,
    escaped,
    fenced,
    markdown_cell,
    part_cell,
    portable,
    portable_line,
)

_BLOCKS = ["h1", "h3", "p", "pre", "ul", "summary", "markdown"]
_DETAILS = re.compile(r"</?(?:details|summary)>")
_KERNEL = {
    "name": "python3",
    "display_name": "Python 3",
    "language": "python",
}  # or it asks for one


def as_text(page: str, answers: Mapping[str, Sequence[Part]]) -> str:
    """`answers` has the parts of each written answer."""
    texts = []
    for block in _blocks(_body(page)):
        if question := block.get("data-answer"):
            texts += [textwrap.indent(_part_text(part), "    ") for part in answers[str(question)]]
        elif block.name == "ul":
            texts.append("\n".join(_plain(item) for item in block.find_all("li")))
        elif block.name == "markdown":
            texts.append(_DETAILS.sub("", _plain(block)).strip())
        else:
            texts.append(_plain(block) + (":" if block.name == "summary" else ""))
    return "\n\n".join(texts) + "\n"


def as_notebook(
    page: str, answers: Mapping[str, Sequence[Part]], pictures: Mapping[str, PictureSource]
) -> bytes:
    """It has only Markdown cells, which a viewer shows untrusted, and running cannot erase."""
    cells: list[Cell] = []
    texts: list[str] = []

    def close_cell() -> None:
        if texts:
            cells.append(markdown_cell("\n\n".join(texts)))
            texts.clear()

    for block in _blocks(_body(page)):
        if name := str(block.get("data-answer", "")):
            close_cell()
            cells += [part_cell(part, pictures[name]) for part in answers[name]]
            continue
        if block.name == "h3":
            close_cell()
        texts.append(_markdown(block))
    close_cell()
    notebook = {"cells": cells, "metadata": {"kernelspec": _KERNEL}}
    return json.dumps(notebook | {"nbformat": 4, "nbformat_minor": 4}, indent=1).encode()


def _body(page: str) -> Tag:
    body = BeautifulSoup(page, "html.parser").select("body")[0]
    for part in body.select("h3 > span:not(:last-child), li > span:not(:last-child)"):
        part.insert_after("\N{EN SPACE}")
    return body


def _blocks(parent: Tag) -> Iterator[Tag]:
    for child in parent.find_all(True, recursive=False):
        if child.name in _BLOCKS or child.has_attr("data-answer"):
            yield child
        else:
            yield from _blocks(child)


def _plain(block: Tag) -> str:
    return block.get_text().replace("\N{EN SPACE}", "  ").strip("\n")


def _part_text(part: Part) -> str:
    text = f"[{part.text}]" if part.kind == "note" else part.text
    return f"{text}\n[a picture, which this file cannot show]".strip() if part.pictures else text


def _markdown(block: Tag) -> str:
    match block.name:
        case "markdown":
            return portable(block.get_text())
        case "pre":
            return fenced(block.get_text())
        case "ul":
            return "\n".join(f"- {_line(item)}" for item in block.find_all("li"))
        case "h1":
            return f"# {_line(block)}"
        case "h3":
            return f"---\n\n## {_line(block)}"
        case "summary":
            return f"**{_line(block)}**"
    return _line(block)


def _line(block: Tag) -> str:
    return "".join(map(_inline, block.children)).strip()


def _inline(element: PageElement) -> str:
    if not isinstance(element, Tag):
        return escaped(element.get_text()).replace("\n", "<br>")
    if element.name == "markdown":
        return portable_line(element.get_text())
    inner = "".join(map(_inline, element.children))
    marks = {"em": "*{}*", "strong": "**{}**", "code": "<code>{}</code>"}
    return marks.get(element.name, "{}").format(inner)
