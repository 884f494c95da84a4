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
    line_for_jupyter,
    markdown_cell,
    markdown_for_jupyter,
    part_cell,
)

_BLOCKS = ["h1", "h3", "p", "pre", "ul", "summary", "markdown"]
_DETAILS = re.compile(r"</?(?:details|summary)>")
# Jupyter asks the reader to pick a kernel if a notebook names none.
_KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}


def as_text(page: str, answers: Mapping[str, Sequence[Part]]) -> str:
    """Return the feedback page as plain text. `answers` has the parts of each written answer."""
    texts = []
    for block in _blocks(_parse_body(page)):
        if question := block.get("data-answer"):
            texts += [textwrap.indent(_part_text(part), "    ") for part in answers[str(question)]]
        elif block.name == "ul":
            texts.append("\n".join(_plain_text(item) for item in block.find_all("li")))
        elif block.name == "markdown":
            texts.append(_DETAILS.sub("", _plain_text(block)).strip())
        elif block.name == "summary":
            texts.append(f"{_plain_text(block)}:")
        else:
            texts.append(_plain_text(block))
    return "\n\n".join(texts) + "\n"


def as_notebook(
    page: str, answers: Mapping[str, Sequence[Part]], pictures: Mapping[str, PictureSource]
) -> bytes:
    """Return the feedback page as a notebook, with each written answer's parts and pictures.

    It has only Markdown cells: a viewer shows those even in an untrusted notebook, and running it
    cannot erase them.
    """
    cells: list[Cell] = []
    texts: list[str] = []

    def close_cell() -> None:
        if texts:
            cells.append(markdown_cell("\n\n".join(texts)))
            texts.clear()

    for block in _blocks(_parse_body(page)):
        if name := str(block.get("data-answer", "")):
            close_cell()
            cells += [part_cell(part, pictures[name]) for part in answers[name]]
            continue
        if block.name == "h3":
            close_cell()
        texts.append(_block_markdown(block))
    close_cell()
    notebook = {"cells": cells, "metadata": {"kernelspec": _KERNEL}}
    return json.dumps(notebook | {"nbformat": 4, "nbformat_minor": 4}, indent=1).encode()


def _parse_body(page: str) -> Tag:
    """Return the page's <body>, with a space between spans that only its styles keep apart."""
    body = BeautifulSoup(page, "html.parser").select("body")[0]
    for part in body.select("h3 > span:not(:last-child), li > span:not(:last-child)"):
        part.insert_after("\N{EN SPACE}")
    return body


def _blocks(parent: Tag) -> Iterator[Tag]:
    """Yield the headings, paragraphs, lists and written answers under this element, in order."""
    for child in parent.find_all(True, recursive=False):
        if child.name in _BLOCKS or child.has_attr("data-answer"):
            yield child
        else:
            yield from _blocks(child)


def _plain_text(block: Tag) -> str:
    return block.get_text().replace("\N{EN SPACE}", "  ").strip("\n")


def _part_text(part: Part) -> str:
    text = f"[{part.text}]" if part.kind == "note" else part.text
    return f"{text}\n[a picture, which this file cannot show]".strip() if part.pictures else text


def _block_markdown(block: Tag) -> str:
    match block.name:
        case "markdown":
            return markdown_for_jupyter(block.get_text())
        case "pre":
            return fenced(block.get_text())
        case "ul":
            return "\n".join(f"- {_line_markdown(item)}" for item in block.find_all("li"))
        case "h1":
            return f"# {_line_markdown(block)}"
        case "h3":
            return f"---\n\n## {_line_markdown(block)}"
        case "summary":
            return f"**{_line_markdown(block)}**"
    return _line_markdown(block)


def _line_markdown(block: Tag) -> str:
    return "".join(map(_inline_markdown, block.children)).strip()


def _inline_markdown(element: PageElement) -> str:
    if not isinstance(element, Tag):
        return escaped(element.get_text()).replace("\n", "<br>")
    if element.name == "markdown":
        return line_for_jupyter(element.get_text())
    inner = "".join(map(_inline_markdown, element.children))
    marks = {"em": "*{}*", "strong": "**{}**", "code": "<code>{}</code>"}
    return marks.get(element.name, "{}").format(inner)
