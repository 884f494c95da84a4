"""Who marks which written answer. An answer stays with its marker, who may have unsent marks."""

import re
import secrets
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from msgspec import DecodeError, Struct, field, json

from logitlab.classroom.storage.folder import ClassFolder
from logitlab.sheets.marks.row_ids import parse_row_id
from logitlab.support.files import write_atomically
from logitlab.support.versioned_json import read_stored

FORMAT = 1

_DESK_OF_OLD_PAGE = re.compile(rb"^const desk = (.*);$", re.MULTILINE)


class Holder(Struct, frozen=True):
    """The marker of a student's answer to a question."""

    marker: str
    digest: str  # of the answer that they were dealt


class Deal(Struct):
    """What state/deal.json holds."""

    format: int = FORMAT
    # Keeps this class's marks apart from another's in a marker's browser.
    class_id: str = field(default_factory=lambda: secrets.token_hex(4))
    holders: dict[str, dict[str, Holder]] = field(default_factory=dict)  # by question, then student

    def holder(self, question: str, student: str) -> Holder | None:
        """None if the answer was never dealt."""
        return self.holders.get(question, {}).get(student)

    def give(self, question: str, student: str, holder: Holder) -> None:
        """Put an answer into a marker's hands, and out of anybody else's."""
        self.holders.setdefault(question, {})[student] = holder

    @property
    def markers(self) -> list[str]:
        """All who hold an answer."""
        return sorted({holder.marker for own in self.holders.values() for holder in own.values()})


class Place(NamedTuple):
    """One student's answer to one question."""

    question: str
    student: str


def read_deal(folder: ClassFolder) -> Deal:
    """The class's deal. Where none is stored, pages of version 0.2.0 may tell it."""
    if not folder.deal.exists():
        return _from_old_pages(folder)
    if_damaged = (
        "Restore it from a backup. Or read all the markers' sheets and delete it, and the unmarked "
        "answers are dealt afresh."
    )
    return read_stored(folder.deal, Deal, FORMAT, if_damaged)


def save_deal(folder: ClassFolder, deal: Deal) -> None:
    """Store the deal in the class's folder."""
    write_atomically(folder.deal, json.encode(deal))


def split_among_markers(
    places: Sequence[Place], held: dict[str, list[Place]], by_student: bool
) -> dict[Place, str]:
    """A marker for each place. `held` has what each of the markers keeps from earlier deals.

    Their loads are made as even as can be. A question, or a student, has as few markers as can be.
    """
    return _by_student(places, held) if by_student else _by_question(places, held)


def _by_student(places: Sequence[Place], held: dict[str, list[Place]]) -> dict[Place, str]:
    marker_of = {place.student: marker for marker, own in held.items() for place in own}
    new = list(dict.fromkeys(place.student for place in places if place.student not in marker_of))
    loads = {marker: len({place.student for place in own}) for marker, own in held.items()}
    marker_of.update(zip(new, _even_shares(loads, len(new)).elements(), strict=True))
    return {place: marker_of[place.student] for place in places}


def _by_question(places: Sequence[Place], held: dict[str, list[Place]]) -> dict[Place, str]:
    questions = {marker: {place.question for place in own} for marker, own in held.items()}
    shares = _even_shares({marker: len(own) for marker, own in held.items()}, len(places))
    dealt = {}
    for place in places:
        free = [marker for marker in held if shares[marker]]
        marker = next((marker for marker in free if place.question in questions[marker]), free[0])
        shares[marker] -= 1
        questions[marker].add(place.question)
        dealt[place] = marker
    return dealt


def _even_shares(loads: dict[str, int], count: int) -> Counter[str]:
    """How many of `count` more each marker takes."""
    shares: Counter[str] = Counter()
    for _ in range(count):
        shares[min(loads, key=lambda marker: loads[marker] + shares[marker])] += 1
    return shares


class _OldAnswer(Struct):
    id: str


class _OldDesk(Struct):
    marker: str
    answers: list[_OldAnswer]


def _from_old_pages(folder: ClassFolder) -> Deal:
    deal = Deal()
    for path in sorted(folder.marking.glob("*.html")):
        if found := _DESK_OF_OLD_PAGE.search(path.read_bytes()):
            try:
                desk = json.decode(found[1], type=_OldDesk)
            except DecodeError:
                continue  # somebody else's page
            for id_ in (parse_row_id(answer.id) for answer in desk.answers):
                deal.give(id_.question, id_.student, Holder(desk.marker, id_.digest))
    return deal
