"""The record of marks for written answers. Marks are added to it, and never changed or removed.

A mark names the marks that its sheet showed, and replaces only those. So sheets can be read in any
order and any number of times, and the marks of two markers who worked apart both stay on record.
"""

import hashlib
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path

from msgspec import DecodeError, Struct, json

from logitlab.errors import UserError
from logitlab.files import write_atomically

FORMAT = 2
MET, MISSED = "[x] ", "[ ] "


class Mark(Struct, frozen=True):
    """One line of the record."""

    question: str
    student: str
    digest: str  # of the answer that it was given for
    points: float | None  # None for a comment alone, or a mark that was taken back
    out_of: float
    comment: str = ""
    replaces: tuple[str, ...] = ()  # the ids of the marks that the sheet showed
    marker: str = ""
    read_at: str = ""
    answer: str = ""
    met: str = ""  # a line for each rubric item, which starts with MET or MISSED
    edited: str = ""  # on a marking page: "browser/time/points". Its later sheets correct it

    @property
    def id(self) -> str:
        """The same whoever sends the sheet, and whenever it is read."""
        points = None if self.points is None else float(self.points)
        facts = [*answer_key(self.question, self.student), self.digest, points, float(self.out_of)]
        from_page = [self.met.split(), self.edited] if self.met or self.edited else []
        return answer_digest(
            repr([*facts, self.comment.split(), sorted(self.replaces), *from_page])
        )

    def is_draft_of(self, other: "Mark") -> bool:
        """Whether the other is a later mark for the same answer, from the same marking page."""
        (browser, _, time), (same, _, later) = (m.edited.partition("/") for m in (self, other))
        return (browser, self.digest) == (same, other.digest) and time < later

    @property
    def label(self) -> str:
        given = "no mark" if self.points is None else f"{self.points:g} of {self.out_of:g}"
        return f"{given} from {self.marker}"


class Marking(Struct, frozen=True):
    """What the record says of a student's present answer."""

    fraction: float | None = None  # of the question's points; None until one mark stands
    comment: str = ""  # for the student, so empty until then
    changed: bool = False  # only an earlier answer was marked
    conflict: str = ""  # the marks that disagree
    met: str = ""

    @property
    def items(self) -> list[tuple[str, bool]]:
        """The rubric's items and whether each was met, if the marker said."""
        lines = [line for line in self.met.splitlines() if line.startswith((MET, MISSED))]
        return [(line[len(MET) :], line.startswith(MET)) for line in lines]


class MarkRecord:
    """A file with a line for its format, and then a line of JSON for each mark."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.by_id: dict[str, Mark] = {}
        self._by_answer: dict[tuple[str, str], dict[str, Mark]] = defaultdict(dict)
        self._replaced: set[str] = set()
        self._stored = path.read_bytes() if path.exists() else b'{"format":%d}\n' % FORMAT
        for mark in self._decode():
            self._index(mark)

    def add(self, marks: Iterable[Mark]) -> list[Mark]:
        """Store those of the marks that are new, and return them."""
        new = list({mark.id: mark for mark in marks if mark.id not in self.by_id}.values())
        if new:
            lines = b"".join(json.encode(mark) + b"\n" for mark in new)
            self._stored = self._stored.rstrip() + b"\n" + lines
            write_atomically(self.path, self._stored)
        for mark in new:
            self._index(mark)
        return new

    def is_replaced(self, mark: Mark) -> bool:
        rivals = self._by_answer.get(answer_key(mark.question, mark.student), {}).values()
        return mark.id in self._replaced or any(map(mark.is_draft_of, rivals))

    def current(self, question: str, student: str, digest: str) -> list[Mark]:
        """The marks for this answer that no other mark has replaced."""
        marks = self._unreplaced(question, student)
        return sorted((m for m in marks if m.digest == digest), key=lambda mark: mark.id)

    def earlier(self, question: str, student: str, digest: str) -> Mark | None:
        """The latest mark for any other answer of this student's to the question."""
        marks = given(self._unreplaced(question, student))
        return next((mark for mark in reversed(marks) if mark.digest != digest), None)

    def marking(self, question: str, student: str, answer: str) -> Marking:
        digest = answer_digest(answer)
        marks = self.current(question, student, digest)
        if (mark := agreed(marks)) and mark.points is not None:
            return Marking(mark.points / mark.out_of, shown_comment(marks), met=shown_items(marks))
        if given(marks):
            return Marking(conflict=", ".join(mark.label for mark in given(marks)))
        return Marking(changed=self.earlier(question, student, digest) is not None)

    def _unreplaced(self, question: str, student: str) -> list[Mark]:
        marks = self._by_answer.get(answer_key(question, student), {})
        unreplaced = (mark for id_, mark in marks.items() if id_ not in self._replaced)
        return [mark for mark in unreplaced if not any(map(mark.is_draft_of, marks.values()))]

    def _index(self, mark: Mark) -> None:
        id_ = mark.id
        self.by_id[id_] = self._by_answer[answer_key(mark.question, mark.student)][id_] = mark
        self._replaced.update(mark.replaces)

    def _decode(self) -> list[Mark]:
        first, _, rest = self._stored.partition(b"\n")
        try:
            version = json.decode(first, type=dict[str, int]).get("format", FORMAT)
            if version > FORMAT:
                raise UserError(
                    f"{self.path} has format {version}. Upgrade logitlab, which reads {FORMAT}."
                )
            return json.Decoder(Mark).decode_lines(rest)
        except (DecodeError, UnicodeDecodeError) as error:
            raise UserError(
                f"{self.path} is damaged ({error}). Restore it from a backup. Or move it away, "
                "and the marks that marks.csv shows are recorded again."
            ) from error


def given(marks: Iterable[Mark]) -> list[Mark]:
    """The marks that have points."""
    return [mark for mark in marks if mark.points is not None]


def agreed(marks: Sequence[Mark]) -> Mark | None:
    """One of the marks with points, if they all give the same share."""
    shares = {round(m.points / m.out_of, 6) for m in marks if m.points is not None}
    return given(marks)[0] if len(shares) == 1 else None


def shown_comment(marks: Sequence[Mark]) -> str:
    """What a sheet has in its `comment` cell. Markers who agree on the points are all heard."""
    if given(marks):
        marks = given(marks) if agreed(marks) else []
    return "\n".join(sorted({mark.comment for mark in marks if mark.comment}))


def shown_items(marks: Sequence[Mark]) -> str:
    """The rubric items that were met, unless markers who agree on the points differ about them."""
    said = {mark.met for mark in given(marks) if mark.met}
    return said.pop() if len(said) == 1 and agreed(marks) else ""


def answer_key(question: str, student: str) -> tuple[str, str]:
    return question.casefold(), unicodedata.normalize("NFC", student).casefold()


def answer_digest(answer: str) -> str:
    """Spacing and line ends do not make another answer."""
    words = " ".join(unicodedata.normalize("NFC", answer).split())
    return hashlib.sha256(words.encode("utf-8", errors="replace")).hexdigest()[:12]
