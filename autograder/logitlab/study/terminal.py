"""Print in colour, whatever the text holds and whatever the terminal can show."""

import os
import shlex
import subprocess
import sys
from pathlib import Path

from rich.console import Console
from rich.text import Text

_COLOURS = {"✓": "green", "✗": "red", "○": "dim", "?": "yellow", "!": "yellow"}
_IN_ASCII = {"✓": "ok", "✗": "X ", "○": "- ", "█": "#", "░": ".", "−": "-", "–": "-", "×": "x"}
_IN_ASCII |= {"’": "'", "α": "alpha", "σ": "sigma"}


def say(text: str = "", style: str = "") -> None:
    """Without a style, a line that starts with a mark takes the mark's colour."""
    style = style or _COLOURS.get(text[:1], "")
    # A `Text` is never read as markup, and a soft wrap keeps an example whole, to be pasted.
    _console().print(Text(_encodable(text), style), soft_wrap=True)


def clear() -> None:
    console = _console()
    if console.is_terminal:
        console.clear()
    else:
        say()


def _console() -> Console:
    return Console(highlight=False, force_jupyter=False)


def _encodable(text: str) -> str:
    encoding = getattr(sys.stdout, "encoding", None) or "utf-8"
    if not "✓".encode(encoding, "ignore"):
        text = text.translate({ord(mark): plain for mark, plain in _IN_ASCII.items()})
    return text.encode(encoding, "replace").decode(encoding)


def nearby(path: Path) -> str:
    """As the learner would type it from here."""
    here, path = Path.cwd(), path.absolute()
    is_near = any(path.is_relative_to(up) for up in (here, here.parent) if up.name)
    return os.path.relpath(path) if is_near else str(path)


def quoted(word: str) -> str:
    return subprocess.list2cmdline([word]) if os.name == "nt" else shlex.quote(word)
