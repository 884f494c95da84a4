"""The record of marks for written answers. Marks are added to it, and never changed or removed.

A mark names the marks that its sheet showed, and replaces only those. So sheets can be read in any
order and any number of times, and the marks of two markers who worked apart both stay on record.
"""

import hashlib
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from msgspec import DecodeError, Struct, json
from msgspec.structs import replace

from logitlab.sheets.marks.ticks import Criteria, share_of, ticks_in
from logitlab.support.errors import UserError
from logitlab.support.files import write_atomically

FORMAT = 3
ROUNDING = 0.0002  # two shares of a question's points that differ by less are the same
_FIRST_LINE = b'{"format":%d}\n' % FORMAT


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
    met: str = ""  # a line for each rubric item: see ticks.py
    edited: str = ""  # on a marking page: "browser/time/points". Its later sheets correct it
    edited_after: str = ""  # "browser/time" of the edits in other browsers that this one corrects
    follows_ticks: bool | None = None  # False if it was typed. None if its sheet did not say

    @property
    def id(self) -> str:
        """The same whoever sends the sheet, and whenever it is read."""
        points = None if self.points is None else float(self.points)
        facts = [*answer_key(self.question, self.student), self.digest, points, float(self.out_of)]
        from_page = [self.met.split(), self.edited] if self.met or self.edited else []
        return answer_digest(
            repr([*facts, self.comment.split(), sorted(self.replaces), *from_page])
        )

    @property
    def history(self) -> dict[str, int]:
        """The latest edit in each browser that went into this mark, as a time."""
        edits = (edit.split("/") for edit in [*self.edited_after.split(), self.edited])
        return {edit[0]: int(edit[1]) for edit in edits if edit[1:] and edit[1].isdecimal()}

    def is_draft_of(self, other: "Mark") -> bool:
        """Whether the other is a correction of this mark, made on a marking page."""
        if self.digest != other.digest or not (self.edited and other.edited):
            return False
        (browser, _, time), (same, _, later) = (m.edited.partition("/") for m in (self, other))
        if browser == same:
            return time < later
        return other.history.get(browser, -1) >= self.history.get(browser, 0)

    @property
    def label(self) -> str:
        """The points and who gave them."""
        given = "no mark" if self.points is None else f"{self.points:g} of {self.out_of:g}"
        return f"{given} from {self.marker}"


class Marking(Struct, frozen=True):
    """What the record says of a student's present answer."""

    fraction: float | None = None  # of the question's points; None until one mark stands
    comment: str = ""  # for the student, so empty until then
    changed: bool = False  # only an earlier answer was marked
    conflict: str = ""  # the marks that disagree
    met: str = ""
    is_set_by_hand: bool = False  # the mark is not what its ticks add up to
    as_given: tuple[str, ...] = ()  # changes only if a marker gives another mark

    @property
    def items(self) -> list[tuple[str, bool]]:
        """The rubric's items and whether each was met, if the marker said."""
        return ticks_in(self.met)


class MarkRecord:
    """A file with a line for its format, and then a line of JSON for each mark."""

    def __init__(self, path: Path) -> None:
        self.path = path
        # By question: its present rubric, and then any that the class had before.
        self.rubrics: Mapping[str, Sequence[Criteria]] = {}
        self.by_id: dict[str, Mark] = {}
        self._by_answer: dict[tuple[str, str], dict[str, Mark]] = defaultdict(dict)
        self._replaced: set[str] = set()
        self._stored = path.read_bytes() if path.exists() else _FIRST_LINE
        for mark in self._decode():
            self._index(mark)

    def add(self, marks: Iterable[Mark]) -> list[Mark]:
        """Store those of the marks that are new, and return them."""
        new = list({mark.id: mark for mark in marks if mark.id not in self.by_id}.values())
        if new:
            lines = b"".join(json.encode(mark) + b"\n" for mark in new)
            old_lines = self._stored.partition(b"\n")[2]
            self._stored = (_FIRST_LINE + old_lines).rstrip() + b"\n" + lines
            write_atomically(self.path, self._stored)
        for mark in new:
            self._index(mark)
        return new

    def is_replaced(self, mark: Mark) -> bool:
        """Whether a later mark has taken this one's place."""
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

    def history(self, question: str, student: str, digest: str) -> dict[str, int]:
        """The time of each browser's latest edit to this answer that has been read."""
        marks = self._by_answer.get(answer_key(question, student), {}).values()
        return dict(sorted(e for m in marks if m.digest == digest for e in m.history.items()))

    def marking(self, question: str, student: str, answer: str) -> Marking:
        """What counts for this answer."""
        digest = answer_digest(answer)
        marks = self.current(question, student, digest)
        if (mark := self.counting(marks)) and mark.points is not None:
            as_given = tuple(sorted(set(map(self._as_given, given(marks)))))
            fraction, rubrics = mark.points / mark.out_of, self.rubrics.get(mark.question)
            share = share_of(mark.met, rubrics[0]) if rubrics and mark.met else None
            is_set_by_hand = share is not None and abs(share - fraction) > ROUNDING
            return Marking(
                fraction,
                mark.comment,
                met=mark.met,
                is_set_by_hand=is_set_by_hand,
                as_given=as_given,
            )
        if given(marks):
            return Marking(conflict=", ".join(self.weighed(mark).label for mark in given(marks)))
        return Marking(changed=self.earlier(question, student, digest) is not None)

    def _as_given(self, mark: Mark) -> str:
        """What the marker decided: the items that were met, or else a number of points."""
        if self.weighed(mark).follows_ticks:
            return "\n".join(sorted(item for item, is_met in ticks_in(mark.met) if is_met))
        return f"{mark.points:g}"

    def counting(self, marks: Sequence[Mark]) -> Mark | None:
        """The one mark that these amount to now. None if they disagree, or lack points."""
        weighed = [self.weighed(mark) for mark in marks]
        return combined(weighed) if agree(weighed) else None

    def weighed(self, mark: Mark) -> Mark:
        """A mark that came from ticks, with the points that they earn under the present rubric."""
        rubrics = self.rubrics.get(mark.question)
        if not rubrics or mark.points is None or not mark.met or mark.follows_ticks is False:
            return mark
        shares = [share_of(mark.met, rubric) for rubric in rubrics]
        as_given = mark.points / mark.out_of
        fits = [share is not None and abs(share - as_given) < ROUNDING for share in shares]
        if not mark.follows_ticks and not any(fits):
            return replace(mark, follows_ticks=False)
        if shares[0] is None or fits[0]:
            return replace(mark, follows_ticks=True)
        return replace(mark, points=round(shares[0] * mark.out_of, 4), follows_ticks=True)

    def is_of_other_rubric(self, mark: Mark) -> bool:
        """Whether a mark came from ticks, but the rubric has an item that its marker never saw."""
        rubrics = self.rubrics.get(mark.question)
        return bool(rubrics and mark.follows_ticks and share_of(mark.met, rubrics[0]) is None)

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


def agree(marks: Sequence[Mark]) -> bool:
    """Whether some of the marks have points, and all of those give the same share."""
    shares = [mark.points / mark.out_of for mark in marks if mark.points is not None]
    return bool(shares) and max(shares) - min(shares) < ROUNDING


def combined(marks: Sequence[Mark]) -> Mark:
    """Marks that agree, as one. It has all their comments, and their ticks unless those differ."""
    marks = given(marks)
    ticks = {(mark.met, mark.follows_ticks) for mark in marks if mark.met}
    met, follows_ticks = ticks.pop() if len(ticks) == 1 else ("", False)
    return replace(marks[0], comment=_comments(marks), met=met, follows_ticks=follows_ticks)


def waiting_comment(marks: Sequence[Mark]) -> str:
    """What has been said about an answer that nobody has given points."""
    return "" if given(marks) else _comments(marks)


def _comments(marks: Sequence[Mark]) -> str:
    return "\n".join(sorted({mark.comment for mark in marks if mark.comment}))


def answer_key(question: str, student: str) -> tuple[str, str]:
    """Letter case does not make another question or student."""
    return question.casefold(), unicodedata.normalize("NFC", student).casefold()


def answer_digest(answer: str) -> str:
    """Spacing and line ends do not make another answer."""
    words = " ".join(unicodedata.normalize("NFC", answer).split())
    return hashlib.sha256(words.encode("utf-8", errors="replace")).hexdigest()[:12]
