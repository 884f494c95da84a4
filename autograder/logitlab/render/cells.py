"""Show a student's cells as HTML, for the marking page, the work page and the feedback alike."""

from collections.abc import Callable, Iterable
from functools import lru_cache

from markupsafe import Markup

from logitlab.grading.parts import Part
from logitlab.kit.written.pictures import ATTACHED, is_on_the_web
from logitlab.render.markdown import render_answer, render_html_output
from logitlab.render.pictures import Unshown, data_uri
from logitlab.render.pieces import Piece

PictureSource = Callable[[str], bytes | Unshown]  # gives a `shrink_for_page` picture by its digest

_TEMPLATES = {  # by the kind of part
    "code": Markup("<pre>{}</pre>"),
    "raw": Markup('<p class="as-typed">{}</p>'),
    "printed": Markup('<pre class="output">{}</pre>'),
    "note": Markup('<p class="note">{}</p>'),
    "plot": Markup(""),
}
_IMAGE = Markup('<img class="picture" loading="lazy" alt="{}" src="{}">')


def parts_html(parts: Iterable[Part], source: PictureSource) -> Markup:
    """Return the parts as HTML that is safe in any page whose policy allows `data:` pictures."""
    return Markup("\n").join(_part_html(part, source) for part in parts)


def why_unshown(name: str, picture: Unshown | None) -> str:
    """Return a sentence on why this picture is not shown. `picture` is None if it is missing."""
    subject = f"The picture “{name.removeprefix(ATTACHED)}”"
    if picture:
        return f"{subject} is not shown: it {picture.reason}."
    if is_on_the_web(name):
        return f"{subject} is on the web, and is not fetched."
    return f"{subject} is not in the upload."


def _part_html(part: Part, source: PictureSource) -> Markup:
    """Return one part as HTML, with each picture where its text names it, or else below."""
    # By name, the pictures that the text has not shown yet. None stands for a missing one.
    unplaced = {name: source(key) if key else None for name, key in part.pictures.items()}

    def place_picture(piece: Piece) -> str | None:
        if not isinstance(picture := unplaced.get(piece.content), bytes):
            return None
        del unplaced[piece.content]
        image = _IMAGE.format(piece.words, data_uri(picture))
        if piece.words in piece.content:  # an editor describes a picture by its file's name
            return image
        return image + Markup('<small class="soft">{}</small> ').format(piece.words)

    if part.kind == "html":
        body = Markup('<div class="output">{}</div>').format(
            render_html_output(part.text, place_picture)
        )
    elif part.kind == "markdown":
        body = render_answer(part.text, place_picture) if unplaced else _cached_markdown(part.text)
    else:
        body = _TEMPLATES[part.kind].format(part.text)
    for name, picture in unplaced.items():  # a plot, or a file that the text only mentions
        if isinstance(picture, bytes):
            body += _IMAGE.format(name, data_uri(picture))
        else:
            body += _TEMPLATES["note"].format(why_unshown(name, picture))
    return body


@lru_cache(maxsize=256)
def _cached_markdown(text: str) -> Markup:
    """Render a cell that has no pictures. Most are the lesson's, and so the same for everyone."""
    return render_answer(text)
