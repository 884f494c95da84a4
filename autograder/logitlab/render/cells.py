"""A student's cells in a page. The marker, the work page and the feedback all show them by this."""

from collections.abc import Callable, Iterable
from functools import lru_cache

from markupsafe import Markup

from logitlab.grading.parts import Part
from logitlab.kit.written.pictures import ATTACHED, is_on_the_web
from logitlab.render.markdown import rendered_answer, rendered_html
from logitlab.render.pictures import Unshown, data_uri
from logitlab.render.pieces import Piece

PictureSource = Callable[[str], bytes | Unshown]  # gives a light picture by its digest

_TEXT = {
    "code": Markup("<pre>{}</pre>"),
    "raw": Markup('<p class="as-typed">{}</p>'),
    "printed": Markup('<pre class="output">{}</pre>'),
    "note": Markup('<p class="note">{}</p>'),
    "plot": Markup(""),
}
_IMAGE = Markup('<img class="picture" loading="lazy" alt="{}" src="{}">')


def parts_html(parts: Iterable[Part], source: PictureSource) -> Markup:
    """Safe to put into any page whose policy allows `data:` pictures."""
    return Markup("\n").join(_part_html(part, source) for part in parts)


def why_unshown(name: str, picture: Unshown | None) -> str:
    """A sentence on a picture that a part names. `picture` is None if it is missing."""
    subject = f"The picture “{name.removeprefix(ATTACHED)}”"
    if picture:
        return f"{subject} is not shown: it {picture.reason}."
    if is_on_the_web(name):
        return f"{subject} is on the web, and is not fetched."
    return f"{subject} is not in the upload."


def _part_html(part: Part, source: PictureSource) -> Markup:
    waiting = {name: source(key) if key else None for name, key in part.pictures.items()}

    def in_place(piece: Piece) -> str | None:
        if not isinstance(picture := waiting.get(piece.content), bytes):
            return None
        del waiting[piece.content]
        shown = _IMAGE.format(piece.words, data_uri(picture))
        if piece.words in piece.content:  # an editor describes a picture by its file's name
            return shown
        return shown + Markup('<small class="soft">{}</small> ').format(piece.words)

    if part.kind == "html":
        body = Markup('<div class="output">{}</div>').format(rendered_html(part.text, in_place))
    elif part.kind == "markdown":
        body = rendered_answer(part.text, in_place) if waiting else _without_pictures(part.text)
    else:
        body = _TEXT[part.kind].format(part.text)
    for name, picture in waiting.items():  # a plot, or a file that the text only mentions
        if isinstance(picture, bytes):
            body += _IMAGE.format(name, data_uri(picture))
        else:
            body += _TEXT["note"].format(why_unshown(name, picture))
    return body


@lru_cache(maxsize=256)
def _without_pictures(text: str) -> Markup:
    """Most cells of a work page are the lesson's, and the same for the whole class."""
    return rendered_answer(text)
