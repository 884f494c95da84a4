"""A student's written answers, as the markers and the student see them."""

from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

from markupsafe import Markup

from logitlab.classroom.storage.folder import ClassFolder
from logitlab.classroom.storage.stored_pictures import stored_picture
from logitlab.grading.parts import Part
from logitlab.grading.results import Result
from logitlab.grading.written import Answer
from logitlab.kit.written.pictures import INLINE, PICTURE
from logitlab.render.cells import PictureSource, parts_html
from logitlab.render.pictures import Unshown

_NO_ANSWER = "[no answer]"
_NOT_FOUND = "[the place for this answer was deleted: look for it in the submission]"
_ASIDES = Markup(
    '<details class="aside"><summary>More text, plots or output of the student\'s own, in {}'
    "</summary>{}</details>"
)
_GRADE_AGAIN = Markup(
    '<p class="note">Its pictures are shown once your instructor has graded the class again, '
    "and has shared a new page.</p>"
)
_OTHER_FILES = Markup(
    '<p class="note">The upload also has pictures or documents that are not shown here: {}.</p>'
)
_UPLOAD = Markup(
    '<p class="note">The whole work is in <a href="../{}">the upload</a>. If this page is not in '
    "the class's folder, ask your instructor for the file {}.</p>"
)


@dataclass(frozen=True)
class Attempt:
    """One graded upload: a student's or a group's first hand-in, or its revision."""

    key: str  # names its folders, and stands in the `student` column of a mark sheet
    name: str
    result: Result
    answers: dict[str, str]  # those that need a mark of their own, by question


def answers_to_mark(result: Result) -> dict[str, str]:
    """Return for each written question the text that its mark is tied to.

    It is the `text_to_mark`, unless another stood for the same answer under an earlier release.
    """
    if result.status != "graded":
        return {}
    texts = {}
    for name, typed in result.written.items():
        answer = result.answers.get(name)
        texts[name] = (answer and answer.marked_as) or text_to_mark(typed, answer)
    return texts


def text_to_mark(typed: str | None, answer: Answer | None) -> str:
    """Return a text that changes with the answer's words, outputs, pictures and files.

    A blank answer is marked like any other, since it may have been typed somewhere else.
    """
    text = (answer.text if answer else typed) or (_NOT_FOUND if typed is None else _NO_ANSWER)
    files = [f"[file {digest}]" for digest in answer.file_digests] if answer else []
    return "\n".join([text, *files])


def answer_html(folder: ClassFolder, result: Result, question: str) -> str:
    """Return one answer as safe HTML for its marker, with its pictures embedded.

    If the upload may have more than is shown, this links to it, from a folder below the class's.
    """
    answer = _answer(result, question)
    source = picture_source(folder, result, question)
    parts = answer_parts(result, question)
    html = parts_html(parts, source)
    if folded := [aside for aside in answer.asides if aside.is_scratch or not answer.is_few_words]:
        places = ", ".join(aside.place for aside in folded)
        others = [part for aside in folded for part in aside.parts]
        html += _ASIDES.format(places, parts_html(others, source))
    typed = result.written[question] or ""
    if question not in result.answers and (PICTURE.search(typed) or INLINE.search(typed)):
        html += _GRADE_AGAIN
    keys = [key for part in parts for key in part.pictures.values()]
    lacks_picture = any(not key or isinstance(source(key), Unshown) for key in keys)
    if answer.other_files:
        html += _OTHER_FILES.format(", ".join(answer.other_files))
    may_lack_more = answer.is_cut_short or answer.is_few_words or answer.other_files
    if answer.upload and (lacks_picture or may_lack_more):
        html += _UPLOAD.format(quote(answer.upload), Path(answer.upload).name)
    return html


def answer_parts(result: Result, question: str) -> list[Part]:
    """Return all that counts as the answer, with a note if its place is blank or deleted."""
    answer = _answer(result, question)
    parts = list(answer.parts)
    if not parts:
        state = "was deleted" if result.written[question] is None else "is blank"
        parts.append(Part("note", f"The place for this answer {state}."))
    for aside in answer.counted_asides:
        parts += [Part("note", f"From {aside.place}, outside the answer's place:"), *aside.parts]
    return parts


def picture_source(folder: ClassFolder, result: Result, question: str) -> PictureSource:
    """Return a function from a picture's digest to its bytes, or to why it cannot be shown."""
    unshown = _answer(result, question).unshown
    gone = "is no longer in the class's folder"
    return lambda key: stored_picture(folder, key) or Unshown(unshown.get(key, gone))


def _answer(result: Result, question: str) -> Answer:
    """Return the whole answer. A result that an earlier release stored has only its text."""
    typed = result.written[question]
    return result.answers.get(question) or Answer([Part("markdown", typed)] if typed else [])
