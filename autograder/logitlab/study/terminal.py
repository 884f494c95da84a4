"""Print in colour, whatever the text holds and whatever the terminal can show."""

import os
import sys
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from textwrap import TextWrapper

from rich.console import Console
from rich.text import Text

from logitlab.kit.kernel.display import State

STYLES: dict[State, str] = {
    "passed": "green",
    "failed": "red",
    "not started": "dim",
    "form only": "",
    "warning": "yellow",
    "not graded": "yellow",
}
# Stand-ins, for a terminal whose encoding lacks these characters.
_IN_ASCII = {"✓": "ok", "✗": "X ", "○": "- ", "█": "#", "░": ".", "−": "-", "–": "-", "×": "x"}
_IN_ASCII |= {"’": "'", "α": "alpha", "σ": "sigma"}


def say(text: str = "", style: str = "", *, verbatim: bool = False) -> None:
    """Print text in a style of rich's, wrapped to the terminal's width.

    `STYLES` has the style for each state of an answer. Code is never wrapped, so that it can be
    pasted: pass it as `verbatim`, or indent it by four spaces.
    """
    console = _console()
    text = _encodable(text)
    if console.is_terminal and not verbatim and not text.startswith("    "):
        wrapper = TextWrapper(console.width, subsequent_indent="  ", break_long_words=False)
        wrapper.break_on_hyphens = False
        text = "\n".join(map(wrapper.fill, text.split("\n")))
    console.print(Text(text, style), soft_wrap=True)  # a `Text` is never read as markup


def busy() -> AbstractContextManager[object]:
    """Return a context that shows a spinner, since an endless loop takes seconds to stop."""
    console = _console()
    return console.status("Checking", spinner="line") if console.is_terminal else nullcontext()


def clear() -> None:
    """Clear the screen, or print an empty line if the output is not a terminal."""
    console = _console()
    if not console.is_terminal:
        say()
    elif console.legacy_windows:
        os.system("cls")  # there, rich would only move the cursor to the top
    else:
        console.clear()


def _console() -> Console:
    return Console(highlight=False, force_jupyter=False)


def _encodable(text: str) -> str:
    """Return the text with only characters that standard output can encode."""
    encoding = getattr(sys.stdout, "encoding", None) or "utf-8"
    if not "✓".encode(encoding, "ignore"):
        text = text.translate({ord(mark): plain for mark, plain in _IN_ASCII.items()})
    return text.encode(encoding, "replace").decode(encoding)


def short_path(path: Path) -> str:
    """Return a path to show: relative if it is within this folder or its parent, else absolute."""
    here, path = Path.cwd(), path.absolute()
    is_near = any(path.is_relative_to(up) for up in (here, here.parent) if up.name)
    return os.path.relpath(path) if is_near else str(path)
