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

from logitlab.sheets.marks.ticks import Criteria, share_earned, ticks_in
from logitlab.support.errors import UserError
from logitlab.support.files import write_atomically

FORMAT = 3
ROUNDING = 0.0002  # two shares of a question's points that differ by less are the same
_FIRST_LINE = b'{"format":%d}\n' % FORMAT


class Mark(Struct, frozen=True):
    """What one marker said of one answer. It is stored as a line of the record."""

    question: str
    student: str  # the key under which the work was graded
    digest: str  # of the answer that it was given for
    points: float | None  # None for a comment alone, or a mark that was taken back
    out_of: float
    comment: str = ""
    replaces: tuple[str, ...] = ()  # the ids of the marks that the sheet showed
    marker: str = ""
    read_at: str = ""  # when its sheet was read
    answer: str = ""  # the text that the sheet showed
    met: str = ""  # a line for each rubric item, ticked or not: see ticks.py
    # "browser/time/points", if it was given on a marking page. A later edit there corrects it.
    edited: str = ""
    edited_after: str = ""  # "browser/time" of the edits in other browsers that this one corrects
    # True if the points came from the ticks, False if they were typed, None if that is not known.
    follows_ticks: bool | None = None

    @property
    def id(self) -> str:
        """Return a digest that is the same whoever sends the sheet, and whenever it is read.

        Sheets and later marks store it, so the way in which it is worked out must not change.
        """
        points = None if self.points is None else float(self.points)
        facts: list[object] = [
            *answer_key(self.question, self.student),
            self.digest,
            points,
            float(self.out_of),
            self.comment.split(),
            sorted(self.replaces),
        ]
        if self.met or self.edited:
            facts += [self.met.split(), self.edited]
        return answer_digest(repr(facts))

    @property
    def history(self) -> dict[str, int]:
        """Return, for each browser, the time of its latest edit that went into this mark."""
        times = {}
        for edit in [*self.edited_after.split(), self.edited]:
            browser, *rest = edit.split("/")
            if rest and rest[0].isdecimal():
                times[browser] = int(rest[0])
        return times

    def is_corrected_by(self, other: "Mark") -> bool:
        """Say whether both marks are from marking pages, and `other` is a later edit of this."""
        if self.digest != other.digest or not (self.edited and other.edited):
            return False
        browser, _, time = self.edited.partition("/")
        other_browser, _, other_time = other.edited.partition("/")
        if browser == other_browser:
            return time < other_time
        # An edit in another browser corrects this one only if its marker had seen this one.
        return other.history.get(browser, -1) >= self.history.get(browser, 0)

    @property
    def label(self) -> str:
        """Return the points and who gave them, for a message."""
        points = "no mark" if self.points is None else f"{self.points:g} of {self.out_of:g}"
        return f"{points} from {self.marker}"


class Marking(Struct, frozen=True):
    """The outcome of all the marks for a student's present answer."""

    fraction: float | None = None  # of the question's points; None if unmarked or in conflict
    comment: str = ""  # for the student; empty while `fraction` is None
    changed: bool = False  # only an earlier answer was marked
    conflict: str = ""  # the marks that disagree, for a message
    met: str = ""  # the ticks: see ticks.py
    is_set_by_hand: bool = False  # the mark is not what its ticks add up to
    as_given: tuple[str, ...] = ()  # what the markers decided; new rubric weights leave it alone
    unseen_rubric: str = ""  # a digest of the present items, if the ticks lack one of them

    @property
    def items(self) -> list[tuple[str, bool]]:
        """Return the rubric's items, each with whether it was met. Empty without ticks."""
        return ticks_in(self.met)


class MarkRecord:
    """All of a class's marks. Its file has a line for the format, and a line of JSON for each."""

    def __init__(self, path: Path) -> None:
        self.path = path
        # By question: its present rubric, and then any that the class had before.
        self.rubrics: Mapping[str, Sequence[Criteria]] = {}
        self.by_id: dict[str, Mark] = {}
        self._by_answer: dict[tuple[str, str], dict[str, Mark]] = defaultdict(dict)
        self._replaced: set[str] = set()  # the ids that some mark names in `replaces`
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
        """Say whether a later mark has taken this one's place."""
        rivals = self._by_answer.get(answer_key(mark.question, mark.student), {}).values()
        return mark.id in self._replaced or any(map(mark.is_corrected_by, rivals))

    def current(self, question: str, student: str, digest: str) -> list[Mark]:
        """Return the marks for the answer with this digest that no other mark has replaced."""
        marks = self._unreplaced(question, student)
        return sorted((m for m in marks if m.digest == digest), key=lambda mark: mark.id)

    def mark_for_earlier_answer(self, question: str, student: str, digest: str) -> Mark | None:
        """Return the student's latest mark on this question for an answer with another digest."""
        marks = marks_with_points(self._unreplaced(question, student))
        return next((mark for mark in reversed(marks) if mark.digest != digest), None)

    def history(self, question: str, student: str, digest: str) -> dict[str, int]:
        """Return, for each browser, the time of its latest edit to this answer on record."""
        edits: list[tuple[str, int]] = []
        for mark in self._by_answer.get(answer_key(question, student), {}).values():
            if mark.digest == digest:
                edits += mark.history.items()
        return dict(sorted(edits))  # each browser's latest time comes last, and so is kept

    def marking(self, question: str, student: str, answer: str) -> Marking:
        """Return the outcome of the marks for this answer: a score, a conflict, or none yet."""
        digest = answer_digest(answer)
        marks = self.current(question, student, digest)
        if (mark := self.mark_that_counts(marks)) and mark.points is not None:
            as_given = tuple(sorted(set(map(self._marker_decision, marks_with_points(marks)))))
            fraction = mark.points / mark.out_of
            rubrics = self.rubrics.get(mark.question)
            share = share_earned(mark.met, rubrics[0]) if rubrics and mark.met else None
            is_set_by_hand = share is not None and abs(share - fraction) > ROUNDING
            unseen_rubric = ""
            if rubrics and self.is_of_other_rubric(mark):
                unseen_rubric = answer_digest(" ".join(text for _, text in rubrics[0]))
            return Marking(
                fraction,
                mark.comment,
                met=mark.met,
                is_set_by_hand=is_set_by_hand,
                as_given=as_given,
                unseen_rubric=unseen_rubric,
            )
        if marks_with_points(marks):
            return Marking(
                conflict=", ".join(
                    self.under_present_rubric(mark).label for mark in marks_with_points(marks)
                )
            )
        return Marking(changed=self.mark_for_earlier_answer(question, student, digest) is not None)

    def _marker_decision(self, mark: Mark) -> str:
        """Return what the marker decided, as text: the items that were met, or else the points."""
        if self.under_present_rubric(mark).follows_ticks:
            return "\n".join(sorted(item for item, is_met in ticks_in(mark.met) if is_met))
        return f"{mark.points:g}"

    def mark_that_counts(self, marks: Sequence[Mark]) -> Mark | None:
        """Return the one mark that these amount to under the present rubric.

        Return None if they disagree, or if none has points.
        """
        weighed = [self.under_present_rubric(mark) for mark in marks]
        return merge_marks(weighed) if marks_agree(weighed) else None

    def under_present_rubric(self, mark: Mark) -> Mark:
        """Return the mark with the points that its ticks earn under the present rubric.

        The points stay as given if they were typed, or if the rubric has an item that the marker
        did not see.
        """
        rubrics = self.rubrics.get(mark.question)
        if not rubrics or mark.points is None or not mark.met or mark.follows_ticks is False:
            return mark
        shares = [share_earned(mark.met, rubric) for rubric in rubrics]
        given_share = mark.points / mark.out_of
        fits = [share is not None and abs(share - given_share) < ROUNDING for share in shares]
        # If the sheet did not say, the points were typed unless some rubric gives exactly them.
        if mark.follows_ticks is None and not any(fits):
            return replace(mark, follows_ticks=False)
        present_share, fits_present_rubric = shares[0], fits[0]
        if present_share is None or fits_present_rubric:
            return replace(mark, follows_ticks=True)
        return replace(mark, points=round(present_share * mark.out_of, 4), follows_ticks=True)

    def is_of_other_rubric(self, mark: Mark) -> bool:
        """Say whether a mark came from ticks, and the rubric has an item that they lack."""
        rubrics = self.rubrics.get(mark.question)
        return bool(rubrics and mark.follows_ticks and share_earned(mark.met, rubrics[0]) is None)

    def _unreplaced(self, question: str, student: str) -> list[Mark]:
        """Return the marks that still stand, for any of the student's answers to the question."""
        marks = self._by_answer.get(answer_key(question, student), {})
        unreplaced = (mark for id_, mark in marks.items() if id_ not in self._replaced)
        return [mark for mark in unreplaced if not any(map(mark.is_corrected_by, marks.values()))]

    def _index(self, mark: Mark) -> None:
        id_ = mark.id
        self.by_id[id_] = mark
        self._by_answer[answer_key(mark.question, mark.student)][id_] = mark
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


def marks_with_points(marks: Iterable[Mark]) -> list[Mark]:
    """Return the marks that have points."""
    return [mark for mark in marks if mark.points is not None]


def marks_agree(marks: Sequence[Mark]) -> bool:
    """Say whether some of the marks have points, and all of those give the same share."""
    shares = [mark.points / mark.out_of for mark in marks if mark.points is not None]
    return bool(shares) and max(shares) - min(shares) < ROUNDING


def merge_marks(marks: Sequence[Mark]) -> Mark:
    """Merge marks that agree into one, with all their comments, and their ticks if equal."""
    marks = marks_with_points(marks)
    ticks = {(mark.met, mark.follows_ticks) for mark in marks if mark.met}
    met, follows_ticks = ticks.pop() if len(ticks) == 1 else ("", False)
    return replace(marks[0], comment=_joined_comments(marks), met=met, follows_ticks=follows_ticks)


def comment_without_points(marks: Sequence[Mark]) -> str:
    """Return the comments on an answer that has no points yet, or "" if a mark has points."""
    return "" if marks_with_points(marks) else _joined_comments(marks)


def _joined_comments(marks: Sequence[Mark]) -> str:
    return "\n".join(sorted({mark.comment for mark in marks if mark.comment}))


def answer_key(question: str, student: str) -> tuple[str, str]:
    """Return the pair under which an answer's marks are filed, whatever the letter case."""
    return question.casefold(), unicodedata.normalize("NFC", student).casefold()


def answer_digest(answer: str) -> str:
    """Return twelve characters that identify an answer's text, whatever its spacing."""
    words = " ".join(unicodedata.normalize("NFC", answer).split())
    return hashlib.sha256(words.encode("utf-8", errors="replace")).hexdigest()[:12]
