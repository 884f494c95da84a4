"""Who marks which written answer.

An answer stays with its marker, who may have marks for it that they have not sent yet.
"""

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

# The line of JSON in which a marking page of version 0.2.0 lists its answers.
_DATA_OF_OLD_PAGE = re.compile(rb"^const desk = (.*);$", re.MULTILINE)


class AssignedMarker(Struct, frozen=True):
    """The marker of a student's answer to a question."""

    marker: str
    digest: str  # of the answer, when it was assigned to them


class Allocation(Struct):
    """The marker of each written answer. It is the content of state/deal.json."""

    format: int = FORMAT
    # Keeps this class's marks apart from another's in a marker's browser.
    class_id: str = field(default_factory=lambda: secrets.token_hex(4))
    # By question, and then by student's key.
    holders: dict[str, dict[str, AssignedMarker]] = field(default_factory=dict)

    def holder(self, question: str, student: str) -> AssignedMarker | None:
        """Return the answer's marker, or None if it was never assigned."""
        return self.holders.get(question, {}).get(student)

    def assign(self, question: str, student: str, holder: AssignedMarker) -> None:
        """Assign an answer to a marker, in place of any earlier one."""
        self.holders.setdefault(question, {})[student] = holder

    @property
    def markers(self) -> list[str]:
        """The names of all who have an answer assigned, sorted."""
        return sorted({holder.marker for own in self.holders.values() for holder in own.values()})


class AnswerId(NamedTuple):
    """One student's answer to one question."""

    question: str
    student: str


def read_allocation(folder: ClassFolder) -> Allocation:
    """Read who marks what. Without deal.json, that is taken from any pages of version 0.2.0."""
    if not folder.allocation_file.exists():
        return _from_old_pages(folder)
    if_damaged = (
        "Restore it from a backup. Or read all the markers' sheets and delete it, and the unmarked "
        "answers are dealt afresh."
    )
    return read_stored(folder.allocation_file, Allocation, FORMAT, if_damaged)


def save_allocation(folder: ClassFolder, allocation: Allocation) -> None:
    """Write state/deal.json."""
    write_atomically(folder.allocation_file, json.encode(allocation))


def split_among_markers(
    answers: Sequence[AnswerId], held: dict[str, list[AnswerId]], by_student: bool
) -> dict[AnswerId, str]:
    """Return a marker for each of the new `answers`.

    `held` has every marker, with the answers that they keep from before. The loads are made as even
    as possible. Each question, or with `by_student` each student, goes to as few markers as
    possible.
    """
    return _split_by_student(answers, held) if by_student else _split_by_question(answers, held)


def _split_by_student(
    answers: Sequence[AnswerId], held: dict[str, list[AnswerId]]
) -> dict[AnswerId, str]:
    """Give a student's answers to the marker who has their others, and share out new students."""
    marker_of = {answer.student: marker for marker, own in held.items() for answer in own}
    new = list(
        dict.fromkeys(answer.student for answer in answers if answer.student not in marker_of)
    )
    loads = {marker: len({answer.student for answer in own}) for marker, own in held.items()}
    marker_of.update(zip(new, _even_shares(loads, len(new)).elements(), strict=True))
    return {answer: marker_of[answer.student] for answer in answers}


def _split_by_question(
    answers: Sequence[AnswerId], held: dict[str, list[AnswerId]]
) -> dict[AnswerId, str]:
    """Give each answer to a marker with room left, preferring one who has its question."""
    questions = {marker: {answer.question for answer in own} for marker, own in held.items()}
    shares = _even_shares({marker: len(own) for marker, own in held.items()}, len(answers))
    marker_of = {}
    for answer in answers:
        free = [marker for marker in held if shares[marker]]
        with_question = (marker for marker in free if answer.question in questions[marker])
        marker = next(with_question, free[0])
        shares[marker] -= 1
        questions[marker].add(answer.question)
        marker_of[answer] = marker
    return marker_of


def _even_shares(loads: dict[str, int], count: int) -> Counter[str]:
    """Return how many of `count` new items each marker takes, to even out their loads."""
    shares: Counter[str] = Counter()
    for _ in range(count):
        shares[min(loads, key=lambda marker: loads[marker] + shares[marker])] += 1
    return shares


class _OldAnswer(Struct):
    id: str


class _OldPageData(Struct):
    marker: str
    answers: list[_OldAnswer]


def _from_old_pages(folder: ClassFolder) -> Allocation:
    """Rebuild the allocation from the marking pages of version 0.2.0, which stored none."""
    allocation = Allocation()
    for path in sorted(folder.marking.glob("*.html")):
        if found := _DATA_OF_OLD_PAGE.search(path.read_bytes()):
            try:
                page_data = json.decode(found[1], type=_OldPageData)
            except DecodeError:
                continue  # somebody else's page
            for id_ in (parse_row_id(answer.id) for answer in page_data.answers):
                allocation.assign(
                    id_.question, id_.student, AssignedMarker(page_data.marker, id_.digest)
                )
    return allocation
