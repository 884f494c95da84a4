"""The pictures and documents that a cell names: pasted into it, or files beside the notebook."""

import base64
import posixpath
import re
import unicodedata
from collections.abc import Collection, Mapping
from itertools import islice
from typing import Any
from urllib.parse import unquote, unquote_to_bytes

from .cells import join_lines

MAX_BYTES = 30_000_000  # of one picture. A phone's photo has 2 to 15 MB
FORMATS = "PNG, JPEG, GIF, WebP, BMP or SVG"
ATTACHED = "attachment:"  # starts the name of a picture that was pasted into a cell

# ![words](name "title"), in which the name may hold one level of brackets, and <img src="name">.
PICTURE = re.compile(
    r"!\[(?P<words>[^\[\]\n]{0,500})\]\((?P<target>(?:[^()\n]|\([^()\n]{0,99}\)){1,500})\)"
    r"""|(?i:<img\s(?:[^<>]{0,500}?\s)?src\s*=\s*)(?P<src>"[^"<>]*"|'[^'<>]*'|[^\s"'<>]+)"""
    r"[^<>]{0,500}>"
)
# A picture whose bytes are in the text itself, as a data URI: in base64, or a URL-encoded SVG.
INLINE = re.compile(
    r"data:image/[\w.+-]+(?:;charset=[\w-]+)?;base64,(?P<base64>[\w+/=%]+)"
    r"|data:image/svg\+xml(?:;[\w=-]+)?,(?P<svg>%3[Cc][^\s\"<>)]+)"
)
_MAX_NAMES = 1_000  # of pictures in one text
_TITLE = re.compile(r"""\s("[^"]*"|'[^']*')$""")  # the quoted title after a picture's name
_CODE = re.compile(r"(?s)```.*?```|`[^`\n]+`")  # code in Markdown, as a block or within a line
_PICTURE_FILE = re.compile(r"(?i)\.(?:png|jpe?g|gif|webp|bmp|svg|hei[cf]|tiff?)$")
_DOCUMENT = re.compile(r"(?i)\.(?:pdf|docx?|odt|rtf|pages|pptx?|xlsx?|tex)$")
# A handout or an editor makes such files too, so they count only if an answer names them.
_PLAIN_DOCUMENT = re.compile(r"(?i)\.(?:txt|md|html?)$")
# The first bytes of a PNG, JPEG, GIF, WebP or BMP file.
_SIGNATURE = re.compile(rb"(?s)\x89PNG|\xff\xd8\xff|GIF8|RIFF....WEBP|BM")


def name_in(picture: re.Match[str]) -> str:
    """Return the picture's file name or address, from a match of `PICTURE`."""
    written = _TITLE.sub("", picture["target"].strip()) if picture["target"] else picture["src"]
    return unquote(written.strip().strip("<>\"'"))


def pictures_named(markdown: str, files: Collection[str]) -> dict[str, str | None]:
    """Map each picture that the text shows or mentions to the one of `files` it means, or None.

    `files` are paths from the notebook's folder. A picture tag within code counts only if its file
    exists.
    """
    markdown = INLINE.sub("data:", markdown)
    in_prose = set(map(name_in, PICTURE.finditer(_CODE.sub("", markdown))))
    found = {}
    for name in islice(map(name_in, PICTURE.finditer(markdown)), _MAX_NAMES):
        if (meant := _file_meant(name, files)) or (name in in_prose and name != "data:"):
            found[name] = meant
    rest = _folded(PICTURE.sub("", markdown))
    for file in filter(_PICTURE_FILE.search, files):
        if file not in found.values() and _is_mentioned(file, rest):
            found[file] = file
    return found


def documents_named(text: str, files: Collection[str]) -> list[str]:
    """Return those of `files` that are documents, such as a PDF, and that the text names."""
    folded = _folded(unquote(INLINE.sub("data:", text)))
    documents = (file for file in files if _DOCUMENT.search(file) or _PLAIN_DOCUMENT.search(file))
    return [file for file in documents if _is_mentioned(file, folded)]


def may_hold_answer(file: str) -> bool:
    """Return whether a marker should hear of this file even if no answer names it."""
    return bool(_PICTURE_FILE.search(file) or _DOCUMENT.search(file))


def attached_picture(name: str, attachments: Mapping[str, Mapping[str, Any]]) -> bytes | None:
    """Return the pasted picture with a name such as "attachment:scan.png", or None."""
    by_name = {ATTACHED + unquote(key): bundle for key, bundle in attachments.items()}
    return picture_in(by_name.get(name, {}))


def picture_in(bundle: Mapping[str, Any]) -> bytes | None:
    """Return the picture in an attachment or an output, whose keys are media types, or None."""
    for media_type in sorted(bundle):
        if media_type.startswith("image/"):
            stored = join_lines(bundle[media_type])
            return stored.encode() if "<svg" in stored else _from_base64(stored)
    return None


def inline_picture(uri: re.Match[str]) -> bytes:
    """Return the picture's bytes, from a match of `INLINE`."""
    return unquote_to_bytes(uri["svg"]) if uri["svg"] else _from_base64(unquote(uri["base64"]))


def is_svg(data: bytes) -> bool:
    """Return whether the file is an SVG drawing, which is text and has no pixels to scale."""
    return not _SIGNATURE.match(data) and b"<svg" in data[:2000]


def why_not_shown(data: bytes) -> str:
    """Return why the marker's page cannot show a picture, by its size and first bytes, or ""."""
    if len(data) > MAX_BYTES:
        return f"is over the limit of {MAX_BYTES // 1_000_000} MB"
    return "" if _SIGNATURE.match(data) or is_svg(data) else f"is not a {FORMATS} picture"


def is_on_the_web(name: str) -> bool:
    """Return whether a picture's name is a web address. Such a picture is never fetched."""
    return bool(re.match(r"(?i)(?:https?:)?//", name))


def _file_meant(name: str, files: Collection[str]) -> str | None:
    """Return the one of `files` that a picture's name means, or None if none or several fit.

    Without an exact match, letter case is ignored, as Windows and macOS do. Then folders are
    ignored too, since an LMS drops those of an upload.
    """
    if name.startswith(ATTACHED) or is_on_the_web(name):
        return None
    path = posixpath.normpath(name.replace("\\", "/"))
    if path in files:
        return path
    alike = [file for file in files if _folded(file) == _folded(path)]
    base = _folded(posixpath.basename(path))
    alike = alike or [file for file in files if _folded(posixpath.basename(file)) == base]
    return alike[0] if len(alike) == 1 else None


def _is_mentioned(file: str, folded_text: str) -> bool:
    """Return whether the text has the file's name, and not just as the end of a longer name."""
    name = re.escape(_folded(posixpath.basename(file)))
    return bool(re.search(rf"(?<![\w-]){name}", folded_text))


def _folded(text: str) -> str:
    """Return the text in a form that ignores letter case, and how accents are encoded."""
    return unicodedata.normalize("NFC", text).casefold()


def _from_base64(text: str) -> bytes:
    try:
        return base64.b64decode(text + "==")
    except ValueError:
        return b""
