"""Deal the unmarked written answers among markers, and write each marker's page."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from markupsafe import Markup
from msgspec.structs import replace

from logitlab import sheets
from logitlab.assignment.digests import digest
from logitlab.classroom.marking.assigning import (
    Deal,
    Holder,
    Place,
    read_deal,
    save_deal,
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
from logitlab.sheets.marks.writing import OnRecord, on_record
from logitlab.support.errors import UserError


@dataclass(frozen=True)
class MarkingPage:
    """One marker's page, with counts of its answers."""

    path: Path
    total: int
    waiting: int  # for a mark
    new: int  # dealt by this command
    moved_away: int  # to other markers, by this command

    @property
    def summary(self) -> str:
        """A line for the instructor."""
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
    question: sheets.WrittenQuestion
    attempt: Attempt
    recorded: OnRecord
    is_waiting: bool  # False if it is marked, or if an override has settled it

    @property
    def text(self) -> str:
        return self.attempt.answers[self.question.name]


def write_marking_pages(
    room: OpenClass,
    published: Published,
    markers: Sequence[str],
    take_from: Sequence[str],
    *,
    by_student: bool,
) -> list[MarkingPage]:
    """Deal what nobody holds to `markers`, and write a page for everybody who holds an answer."""
    deal, answers = read_deal(room.folder), _answers(room, published)
    markers, take_from = _known_names(markers, take_from, deal)
    before = {place: holder for place in answers if (holder := deal.holder(*place))}
    loose = [
        place
        for place, answer in answers.items()
        if answer.is_waiting and not _stays(before.get(place), answer, markers, take_from)
    ]
    kept = {place: before[place].marker for place in before.keys() - set(loose)}
    held = {marker: [place for place in kept if kept[place] == marker] for marker in markers}
    marker_of = kept | split_among_markers(loose, held, by_student)
    for place, marker in marker_of.items():
        deal.give(*place, Holder(marker, answers[place].recorded.id.digest))
    save_deal(room.folder, deal)

    pages = []
    for marker in dict.fromkeys([*markers, *deal.markers]):
        own = {
            place: answer
            for place, answer in answers.items()
            if marker_of.get(place) == marker and (answer.is_waiting or answer.recorded.mark)
        }
        if not own:
            continue
        path = room.folder.marking / f"{safe_key(marker)}.html"
        room.outputs.write(path, _page(room, published, deal, marker, list(own.values())))
        waiting = [place for place in own if own[place].is_waiting]
        new = sum(before.get(p) != deal.holder(*p) or own[p].recorded.is_disputed for p in waiting)
        moved = sum(h.marker == marker != marker_of[place] for place, h in before.items())
        pages.append(MarkingPage(path, len(own), len(waiting), new, moved))
    for path in set(room.folder.marking.glob("*.html")) - {page.path for page in pages}:
        if room.outputs.is_untouched(path):
            room.outputs.remove(path)
    return pages


def _known_names(
    markers: Sequence[str], take_from: Sequence[str], deal: Deal
) -> tuple[list[str], list[str]]:
    """Both lists, spelled as in the first deal: a browser keeps progress under that spelling."""

    def file_name(marker: str) -> str:
        return safe_key(marker).casefold()

    if not markers or len(set(map(file_name, markers))) < len(markers):
        raise UserError("Give each marker a name of their own, as in: logitlab share DIR ta1 ta2")
    known = {file_name(marker): marker for marker in deal.markers}
    if strangers := [name for name in take_from if file_name(name) not in known]:
        holders = ", ".join(deal.markers) or "nobody"
        raise UserError(f"{strangers[0]!r} holds no answers. They were dealt to {holders}.")
    return (
        [known.get(file_name(name), name) for name in markers],
        [known[file_name(name)] for name in take_from],
    )


def _answers(room: OpenClass, published: Published) -> dict[Place, _Answer]:
    """Question by question."""
    answers, unmarked = {}, published.unmarked
    for question in written_questions(room.bank, published.points):
        for key in sorted(published.attempts, key=str.casefold):
            attempt = published.attempts[key]
            if (text := attempt.answers.get(question.name)) is not None:
                recorded = on_record(question, key, text, published.marks)
                is_waiting = (key, question.name) in unmarked
                answers[Place(question.name, key)] = _Answer(
                    question, attempt, recorded, is_waiting
                )
    return answers


def _stays(
    holder: Holder | None, answer: _Answer, markers: Sequence[str], take_from: Sequence[str]
) -> bool:
    """A marker who is not named this time keeps only what they may be marking at this moment."""
    if holder is None or holder.marker in take_from:
        return False
    is_as_dealt = holder.digest == answer.recorded.id.digest and not answer.recorded.is_disputed
    return holder.marker in markers or is_as_dealt


def _page(
    room: OpenClass, published: Published, deal: Deal, marker: str, answers: list[_Answer]
) -> bytes:
    names = list(dict.fromkeys(answer.question.name for answer in answers))
    # Equal answers come together, and the order tells nothing of whose they are.
    answers.sort(key=lambda a: (names.index(a.question.name), digest(a.text, "order")))
    questions = [question for question in room.bank.questions if question.name in names]
    desk = {
        "assignment": room.bank.assignment,
        "classId": deal.class_id,
        "marker": marker,
        "rubrics": {
            question.name: [(points, item_text(text)) for points, text in rubric.criteria]
            for question in questions
            if isinstance(rubric := question.judged_by, Rubric)
        },
        "answers": [_for_script(answer, published.marks) for answer in answers],
    }
    shown = [Markup(answer_html(room.folder, a.attempt.result, a.question.name)) for a in answers]
    return render_page("marking", bank=room.bank, questions=questions, desk=desk, shown=shown)


def _for_script(answer: _Answer, record: sheets.MarkRecord) -> dict[str, Any]:
    """`recorded` is a row such as the page itself writes, on the question's present scale."""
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
