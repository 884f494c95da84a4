"""Share the unmarked written answers among markers, and write each marker's page."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from markupsafe import Markup
from msgspec.structs import replace

from logitlab import sheets
from logitlab.assignment.digests import digest
from logitlab.classroom.marking.assigning import (
    Allocation,
    AnswerId,
    AssignedMarker,
    read_allocation,
    save_allocation,
    split_among_markers,
)
from logitlab.classroom.marking.sheets import written_questions
from logitlab.classroom.marking.written_answers import Attempt, answer_html
from logitlab.classroom.reports.publish import Published
from logitlab.classroom.storage.opening import OpenClass
from logitlab.intake.uploads import safe_key
from logitlab.kit.kinds.written import Rubric
from logitlab.render.pages import render_page
from logitlab.sheets.marks.ticks import item_text
from logitlab.sheets.marks.writing import AnswerMarks, look_up_marks
from logitlab.support.errors import UserError


@dataclass(frozen=True)
class MarkingPage:
    """One marker's page, with counts of its answers."""

    path: Path
    total: int
    waiting: int  # for a mark
    new: int  # assigned by this command, or with marks that disagree
    moved_away: int  # to other markers, by this command

    @property
    def summary(self) -> str:
        """A line for the instructor, with the page's path and its counts."""
        parts = ["1 answer" if self.total == 1 else f"{self.total} answers"]
        if 0 < self.new < self.total:
            parts.append(f"{self.new} new")
        if self.waiting < self.total:
            parts.append(f"{self.waiting} to mark")
        if self.moved_away:
            parts.append(f"{self.moved_away} moved to others")
        return f"{self.path}: {', '.join(parts)}"


@dataclass(frozen=True)
class _Answer:
    """One written answer, with what the record of marks says of it."""

    question: sheets.WrittenQuestion
    attempt: Attempt
    recorded: AnswerMarks
    is_waiting: bool  # False if it is marked, or if an override has settled it

    @property
    def text(self) -> str:
        """The text that the answer's mark is tied to."""
        return self.attempt.answers[self.question.name]


def write_marking_pages(
    classroom: OpenClass,
    published: Published,
    markers: Sequence[str],
    take_from: Sequence[str],
    *,
    by_student: bool,
) -> list[MarkingPage]:
    """Share the unassigned answers among `markers`, and write a page for all who have answers.

    The unmarked answers of the markers in `take_from` are shared out again too.
    """
    allocation = read_allocation(classroom.folder)
    answers = _written_answers(classroom, published)
    markers, take_from = _checked_marker_names(markers, take_from, allocation)
    before = {id_: holder for id_ in answers if (holder := allocation.holder(*id_))}
    to_share = [
        id_
        for id_, answer in answers.items()
        if answer.is_waiting and not _stays_with_marker(before.get(id_), answer, markers, take_from)
    ]
    staying = {id_: before[id_].marker for id_ in before.keys() - set(to_share)}
    held = {marker: [id_ for id_ in staying if staying[id_] == marker] for marker in markers}
    marker_of = staying | split_among_markers(to_share, held, by_student)
    for id_, marker in marker_of.items():
        allocation.assign(*id_, AssignedMarker(marker, answers[id_].recorded.id.digest))
    save_allocation(classroom.folder, allocation)

    pages = []
    for marker in dict.fromkeys([*markers, *allocation.markers]):
        own = {
            id_: answer
            for id_, answer in answers.items()
            if marker_of.get(id_) == marker and (answer.is_waiting or answer.recorded.mark)
        }
        if not own:
            continue
        path = classroom.folder.marking / f"{safe_key(marker)}.html"
        classroom.outputs.write(
            path,
            _render_marking_page(classroom, published, allocation, marker, list(own.values())),
        )
        waiting = [id_ for id_ in own if own[id_].is_waiting]
        new = sum(
            before.get(id_) != allocation.holder(*id_) or own[id_].recorded.is_disputed
            for id_ in waiting
        )
        had_before = [id_ for id_, holder in before.items() if holder.marker == marker]
        moved_away = sum(marker_of[id_] != marker for id_ in had_before)
        pages.append(MarkingPage(path, len(own), len(waiting), new, moved_away))
    _remove_other_pages(classroom, pages)
    return pages


def _remove_other_pages(classroom: OpenClass, pages: Sequence[MarkingPage]) -> None:
    """Delete every marking page but these, unless somebody has edited it."""
    for path in set(classroom.folder.marking.glob("*.html")) - {page.path for page in pages}:
        if classroom.outputs.is_untouched(path):
            classroom.outputs.remove(path)


def _checked_marker_names(
    markers: Sequence[str], take_from: Sequence[str], allocation: Allocation
) -> tuple[list[str], list[str]]:
    """Check both lists of markers, and return them with each name spelled as it first was.

    A browser keeps a marker's progress under that spelling.
    """

    def file_name(marker: str) -> str:
        return safe_key(marker).casefold()

    if not markers or len(set(map(file_name, markers))) < len(markers):
        raise UserError("Give each marker a name of their own, as in: logitlab share DIR ta1 ta2")
    known = {file_name(marker): marker for marker in allocation.markers}
    if strangers := [name for name in take_from if file_name(name) not in known]:
        holders = ", ".join(allocation.markers) or "nobody"
        raise UserError(f"{strangers[0]!r} holds no answers. They were dealt to {holders}.")
    return (
        [known.get(file_name(name), name) for name in markers],
        [known[file_name(name)] for name in take_from],
    )


def _written_answers(classroom: OpenClass, published: Published) -> dict[AnswerId, _Answer]:
    """Return all the class's written answers that take a mark, question by question."""
    answers, unmarked = {}, published.unmarked
    for question in written_questions(classroom.bank, published.points):
        for key in sorted(published.attempts, key=str.casefold):
            attempt = published.attempts[key]
            if (text := attempt.answers.get(question.name)) is not None:
                recorded = look_up_marks(question, key, text, published.marks)
                is_waiting = (key, question.name) in unmarked
                answers[AnswerId(question.name, key)] = _Answer(
                    question, attempt, recorded, is_waiting
                )
    return answers


def _stays_with_marker(
    holder: AssignedMarker | None, answer: _Answer, markers: Sequence[str], take_from: Sequence[str]
) -> bool:
    """Return whether an unmarked answer stays with its present marker.

    A marker who is not named this time keeps only what they may be marking at this moment: an
    answer that is unchanged and undisputed.
    """
    if holder is None or holder.marker in take_from:
        return False
    is_unchanged = holder.digest == answer.recorded.id.digest and not answer.recorded.is_disputed
    return holder.marker in markers or is_unchanged


def _render_marking_page(
    classroom: OpenClass,
    published: Published,
    allocation: Allocation,
    marker: str,
    answers: list[_Answer],
) -> bytes:
    """Return one marker's page, as HTML."""
    names = list(dict.fromkeys(answer.question.name for answer in answers))
    # Equal answers come together, and the order tells nothing of whose they are.
    answers.sort(key=lambda a: (names.index(a.question.name), digest(a.text, "order")))
    questions = [question for question in classroom.bank.questions if question.name in names]
    desk = {  # the data of the page's scripts, which know it by this name
        "assignment": classroom.bank.assignment,
        "classId": allocation.class_id,
        "marker": marker,
        "rubrics": {
            question.name: [(points, item_text(text)) for points, text in rubric.criteria]
            for question in questions
            if isinstance(rubric := question.judged_by, Rubric)
        },
        "answers": [_script_data(answer, published.marks) for answer in answers],
    }
    shown = [
        Markup(answer_html(classroom.folder, a.attempt.result, a.question.name)) for a in answers
    ]
    return render_page("marking", bank=classroom.bank, questions=questions, desk=desk, shown=shown)


def _script_data(answer: _Answer, record: sheets.MarkRecord) -> dict[str, Any]:
    """Return one answer's data for the page's scripts.

    Its "recorded" is a row such as the page itself writes, on the question's present scale.
    """
    found, out_of = answer.recorded, answer.question.out_of
    id_, mark, notes = found.id, found.mark, [*found.notes]
    if id_.points is not None:
        id_ = replace(id_, out_of=out_of, points=round(id_.points / id_.out_of * out_of, 4))
    elif found.comment:
        notes.append("A comment was left without a mark. Untick it if it is not for the student.")
    return {
        "question": id_.question,
        "name": answer.attempt.name or id_.student,
        "text": answer.text,
        "outOf": out_of,
        "note": " ".join(notes),
        "markedBy": mark.marker if mark else "",
        "received": record.history(id_.question, id_.student, id_.digest),
        "recorded": {
            "id": str(id_),
            "mark": "" if id_.points is None else f"{id_.points:.15g}",
            "comment": found.comment,
            "met": mark.met if mark else "",
            "follows_ticks": "yes" if mark and mark.follows_ticks else "no",
        },
    }
