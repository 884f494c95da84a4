"""Feedback as a notebook shows it: HTML where it can, and the same words as plain text."""

import base64
import re
from collections.abc import Sequence
from dataclasses import dataclass
from html import escape
from io import BytesIO
from typing import Literal, Self
from urllib.parse import quote

from ..suites.headlines import also_fails, headline
from ..suites.suite import Picture
from ..suites.verdict import Failure, failure_lines

State = Literal["passed", "failed", "not started", "form only", "warning", "not graded"]

# Each state's symbol and colour.
_MARKS: dict[State, tuple[str, str]] = {
    "passed": ("✓", "#1a8a4a"),
    "failed": ("✗", "#d1432b"),
    "not started": ("○", "#888888"),
    "form only": ("•", "#2b7bba"),
    "warning": ("!", "#c77700"),
    "not graded": ("?", "#c77700"),
}
_BOX = "margin:8px 0;padding:8px 12px;background-color:rgba(128,128,128,0.1)"


@dataclass(frozen=True, repr=False)
class Feedback:
    """What a check or the export shows. Jupyter renders it as HTML, and `repr` gives plain text."""

    state: State  # "form only" is neutral: no fault was found, but the answer may be wrong
    subject: str  # the name of the question, or of the file
    headline: str  # the words that follow the subject
    example: Sequence[str] = ()  # lines that are shown in a box, in a fixed-width font
    paragraphs: Sequence[str] = ()
    png: bytes = b""  # a plot of the student's function beside the expected one
    download: str = ""  # the name of a file beside the notebook, to link to
    saved_verdict: str = ""  # hidden in the HTML, for the grader to find in the saved notebook
    others: Sequence[Failure] = ()  # later checks that fail in another way
    listed: "Sequence[Feedback]" = ()  # shown by their headings, as the export lists the answers

    @classmethod
    def of_failure(cls, subject: str, failure: Failure, notes: Sequence[str] = ()) -> Self:
        """Return the feedback for a failure: its example, its advice, and then the notes."""
        paragraphs = [failure.advice, *notes] if failure.advice else list(notes)
        return cls(
            "failed",
            subject,
            headline(failure.claim),
            failure.example,
            paragraphs,
            others=failure.others,
        )

    @property
    def heading(self) -> str:
        """The first line, as plain text."""
        return f"{_MARKS[self.state][0]} {self.subject}  {self.headline}"

    def __repr__(self) -> str:
        lines = [self.heading]
        lines += [f"    {line}" for line in self.example]
        lines += [f"    {item.heading}" for item in self.listed]
        lines += [f"  {line}" for text in self.paragraphs for line in text.splitlines()]
        for other in self.others:
            lines += [f"  {also_fails(other.claim)}", *failure_lines(other)]
        return "\n".join([*lines, f"  {self.download}"] if self.download else lines)

    def _heading_html(self) -> str:
        mark, colour = _MARKS[self.state]
        subject = f'<b style="color:{colour}">{mark} {escape(self.subject)}</b>'
        return f'<div style="white-space:pre-wrap">{subject}&ensp;{escape(self.headline)}</div>'

    def _repr_html_(self) -> str:
        """Return the HTML form. Jupyter calls this by its name."""
        colour, parts = _MARKS[self.state][1], [self._heading_html()]
        if self.listed:
            items = "".join(item._heading_html() for item in self.listed)
            parts.append(f'<div style="{_BOX}">{items}</div>')
        parts += _html_blocks(self.example, self.paragraphs)
        for other in self.others:
            parts += _html_blocks((), [also_fails(other.claim)]) + _html_blocks(
                other.example, [other.advice]
            )
        if self.download:
            name = escape(self.download)
            link = f'<a href="{quote(self.download)}" download="{name}">Download {name}</a>'
            parts.append(f'<div style="margin-top:6px">{link}</div>')
        picture = ""
        if self.png:
            picture = (
                '<img alt="Your function beside the expected one" width="300" '
                f'src="data:image/png;base64,{base64.b64encode(self.png).decode()}">'
            )
        # The two classes keep MathJax from reading a student's dollar signs as a formula.
        return (
            f'<div class="labkit tex2jax_ignore mathjax_ignore" data-labkit="{self.saved_verdict}" '
            'style="display:flex;flex-wrap:wrap;'
            f'align-items:flex-start;gap:8px 20px;padding:6px 12px;border-left:4px solid {colour}">'
            f'<div style="flex:1 1 22em;min-width:0">{"".join(parts)}</div>{picture}</div>'
        )


def _html_blocks(example: Sequence[str], paragraphs: Sequence[str]) -> list[str]:
    """Return the HTML of an example's box, if there is an example, and of each paragraph."""
    lines = escape("\n".join(example))
    box = f'<pre style="{_BOX};white-space:pre-wrap">{lines}</pre>'
    prose = [
        f'<div style="margin-top:6px">{_paragraph_html(text)}</div>' for text in paragraphs if text
    ]
    return [box, *prose] if example else prose


def with_code_tags(html: str) -> str:
    """Put what stands between backticks into <code> tags. The text must be escaped already."""
    return re.sub(r"`([^`]+)`", r"<code>\1</code>", html)


def _paragraph_html(text: str) -> str:
    """Return a paragraph as HTML. A line that starts with two spaces becomes an indented block."""
    marked = with_code_tags(escape(text))
    return re.sub(r"(?m)^  (.*)", r'<div style="margin:4px 0 4px 1.5em">\1</div>', marked)


def draw_comparison(name: str, picture: Picture, yours: Sequence[float]) -> bytes:
    """Return a PNG of the student's values, `yours`, beside the picture's expected curve."""
    # Not pyplot, whose current figure is the student's.
    from matplotlib.figure import Figure

    figure = Figure(figsize=(3.6, 2.4), layout="constrained")
    axes = figure.subplots()
    axes.plot(picture.x, picture.target, "--", color="#555555", label="expected")
    axes.plot(picture.x, yours, color=_MARKS["failed"][1], linewidth=2, label="yours")
    axes.set(xlabel=picture.label, ylabel=name)
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(frameon=False)
    png = BytesIO()
    figure.savefig(png, format="png", dpi=170)
    return png.getvalue()
