"""Convert a lesson's notebook with nbconvert, and fill the site's templates."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from bs4 import BeautifulSoup, Tag
from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup
from nbconvert.exporters import TemplateExporter
from nbconvert.filters import Highlight2HTML
from nbconvert.preprocessors import CoalesceStreamsPreprocessor

from logitlab.render.pages import render_page
from logitlab.site.cells import CellWriter
from logitlab.site.notebook import public_notebook

PAGE = "index.html"
LONG_FORMULA = 22  # symbols. A longer one may not fit into a line on a phone
LONG_CELL = 24  # characters. A longer one would be squeezed into a tower of single words

_TEMPLATES = Path(__file__).with_name("templates")
_ADDRESS = r"https?://(?:[^\s()<>]|\([^\s()<>]*\))+"  # it may hold pairs of parentheses
# `[words](address)` in groups 1 and 2, or in group 3 a bare address, less any punctuation after it.
_LINK = re.compile(rf"\[([^\[\]]+)\]\(({_ADDRESS})\)|({_ADDRESS}(?<![.,;:!?\"']))")


@dataclass(frozen=True)
class Heading:
    """An entry in a page's table of contents."""

    level: str  # "h2" or "h3"
    anchor: str
    text: Markup


@dataclass(frozen=True)
class Page:
    """One lesson, without the frame that all pages share."""

    name: str
    title: str
    opening: Markup  # its first paragraph
    headings: list[Heading]
    body: Markup
    pictures: dict[str, bytes]  # the files that go beside the page
    undescribed: int  # how many pictures have no description by the author
    unshown: list[str]  # the names of pictures that are missing or unfit


def lesson_page(assignment: str, config: Path | None) -> Page:
    """Run an assignment's lesson, and return its page."""
    bank, notebook = public_notebook(assignment, config)
    writer = CellWriter(bank.data_files)
    soup = BeautifulSoup(_notebook_html(notebook, writer), "html.parser")
    _let_wide_things_scroll(soup)
    _make_links(soup)
    return Page(
        assignment,
        bank.title or assignment,
        _first_paragraph(soup),
        _add_heading_anchors(soup),
        Markup(soup.decode()),
        writer.files,
        writer.undescribed,
        writer.unshown,
    )


def site_files(pages: list[Page], title: str) -> dict[str, bytes]:
    """Return all the site's files, by their paths in it."""
    templates = Environment(
        loader=FileSystemLoader(_TEMPLATES),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    # Reuse the style sheet of the engine's other pages, for its colours and its rules for formulas.
    shared = BeautifulSoup(render_page("page"), "html.parser").select("style")[0].decode_contents()
    texts = {
        "site.css": shared + (_TEMPLATES / "site.css").read_text("utf-8"),
        PAGE: templates.get_template("index.html").render(site=title, root="", pages=pages),
    }
    pictures: dict[str, bytes] = {}
    for before, page, after in zip([None, *pages[:-1]], pages, [*pages[1:], None], strict=True):
        texts[f"{page.name}/{PAGE}"] = templates.get_template("lesson.html").render(
            site=title, root="../", page=page, before=before, after=after
        )
        pictures |= {f"{page.name}/{name}": data for name, data in page.pictures.items()}
    return pictures | {name: text.encode(errors="replace") for name, text in texts.items()}


def _notebook_html(notebook: Any, writer: CellWriter) -> str:
    exporter = TemplateExporter(
        template_file=str(_TEMPLATES / "cells.html.j2"),
        preprocessors=[CoalesceStreamsPreprocessor],
        filters={
            "text_of": writer.markdown_html,
            "outputs_of": writer.outputs_html,
            "highlighted": Highlight2HTML(),
        },
    )
    return str(exporter.from_notebook_node(notebook)[0])


def _let_wide_things_scroll(soup: BeautifulSoup) -> None:
    """Mark tables, long cells and long formulas, so that site.css can fit them to a phone."""
    for table in soup.select("table"):
        table.wrap(soup.new_tag("div", attrs={"class": "wide"}))
    for cell in soup.select(".markdown :is(th, td)"):
        if len(cell.get_text()) > LONG_CELL:
            cell["class"] = "wordy"
    for formula in soup.select("math:not([display=block])"):
        if len(formula.get_text()) > LONG_FORMULA:
            formula.wrap(soup.new_tag("span", attrs={"class": "wide"}))


def _make_links(soup: BeautifulSoup) -> None:
    """Turn web addresses in the text into links. The engine's Markdown leaves them as typed."""
    for cell in soup.select(".markdown"):
        for text in cell.find_all(string=_LINK):
            if not text.find_parent(["code", "pre", "math"]):
                text.replace_with(*_split_into_links(str(text), soup))


def _split_into_links(text: str, soup: BeautifulSoup) -> Iterator[str | Tag]:
    """Yield the text in pieces, with an `<a>` tag for each link."""
    at = 0
    for found in _LINK.finditer(text):
        yield text[at : found.start()]
        yield soup.new_tag("a", href=found[2] or found[3], string=found[1] or found[3])
        at = found.end()
    yield text[at:]


def _first_paragraph(soup: BeautifulSoup) -> Markup:
    """Return the first paragraph, less any last words that only lead into a list."""
    first = soup.select_one(".markdown > p:not(:has(img))")
    text = first.decode_contents() if first else ""
    return Markup(re.sub(r"(?<=[.?!])\s[^.?!<>]+\Z", "", text))


def _add_heading_anchors(soup: BeautifulSoup) -> list[Heading]:
    """Give each section's heading an id that is made of its words, and return the headings."""
    headings: dict[str, Heading] = {}
    for heading in soup.select(".markdown > h2, .markdown > h3"):
        anchor = re.sub(r"\W+", "-", heading.get_text().lower()).strip("-") or "section"
        while anchor in headings:
            anchor += "-again"
        heading["id"] = anchor
        headings[anchor] = Heading(heading.name, anchor, _without_links(heading))
    return list(headings.values())


def _without_links(heading: Tag) -> Markup:
    """Return a heading's HTML without link tags and pictures, for use inside a link."""
    return Markup(re.sub(r"</?a\b[^>]*>|<img\b[^>]*>", "", heading.decode_contents()))
