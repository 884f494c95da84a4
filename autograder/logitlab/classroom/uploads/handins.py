"""Take a download into the class: keep its uploads, and decide which work counts for each student.

An upload that an LMS named is the student's own. So is a file in the plain folder that the student
first came from. Any other file with a student's name was supplied by the instructor, and replaces
the student's own upload until they hand in other work.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from msgspec.structs import replace

from logitlab.assignment import paths
from logitlab.assignment.digests import digest as digest_of
from logitlab.classroom.storage.kept_uploads import fingerprint, keep, kept
from logitlab.classroom.storage.opening import OpenClass
from logitlab.classroom.storage.state import (
    FROM_LMS,
    NOT_KEPT,
    ClassState,
    Doubt,
    Handin,
    Replaced,
    Returned,
)
from logitlab.classroom.uploads.revisions import Revisions
from logitlab.intake import Upload, read_upload
from logitlab.intake.entries import walk
from logitlab.intake.submission import Unreadable

SAMPLE_SIZE = 20  # of a plain folder's files, to recognise the folder after it was moved
_ENDED = "The student has handed in again, so the file that you supplied no longer counts."


@dataclass
class Arrival:
    """One download on its way into the class."""

    room: OpenClass
    source: Path
    is_single_file: bool
    is_forced: bool  # by --student: the file counts, whatever is known of it
    is_revision: bool
    shared: Mapping[str, str]  # see Revisions
    notes: list[str] = field(default_factory=list)

    @property
    def state(self) -> ClassState:
        return self.room.state

    @property
    def place(self) -> str:
        """The path of the folder that the files lie in, or of their zip."""
        return str(self.source.resolve().parent if self.is_single_file else self.source.resolve())

    def take(self, uploads: Sequence[Upload]) -> dict[str, Upload]:
        """Update the state in one step. Returns the uploads that count now, by key."""
        former = self.state.sources.get(self.place)
        number = self._source_number([upload for upload in uploads if upload.student.is_loose])
        contents = {upload.student.key: fingerprint(upload) for upload in uploads}
        self._read_age({key: digest for key, (digest, _) in contents.items()})
        handins, counting = dict(self.state.handins), {}
        self.revisions = Revisions(
            self.room,
            handins,
            self.shared,
            self._number,
            is_asked=self.is_revision,
            is_forced=self.is_forced,
        )
        for upload in uploads:
            key = upload.student.key
            digest, files = contents[key]
            source = number if upload.student.is_loose else FROM_LMS
            if revision := self.revisions.take(upload.student, digest, source):
                key = revision
            else:
                handins[key] = self._with_upload(handins.get(key), upload, digest, source, former)
            if source == FROM_LMS:
                first = handins[handins[key].revises or key]
                handins[first.key] = replace(first, download=max(first.download, self._number))
            upload = replace(upload, student=replace(upload.student, key=key))
            keep(self.room.folder, upload.student, digest, files)
            if handins[key].current == digest:
                counting[key] = upload
        self.state.returned = [self._with_digest(record, handins) for record in self.state.returned]
        self.state.handins = dict(sorted(handins.items()))
        self.state.downloads = self._downloads
        return counting

    def _with_digest(self, record: Returned, handins: dict[str, Handin]) -> Returned:
        """Format 1 kept no digests, so the first file to come again is taken for the same work."""
        old, new = self.state.handins.get(record.work), handins.get(record.work)
        if record.upload != NOT_KEPT or not (old and new):
            return record
        is_same_kind = (old.replacement is None) == (new.replacement is None)
        return replace(record, upload=new.current) if is_same_kind else record

    def _read_age(self, digests: dict[str, str]) -> None:
        """What the download as a whole says of its age, beside those that came before it."""
        handins, own = self.state.handins, digest_of(*digests, *digests.values())
        self._downloads = list(dict.fromkeys([*self.state.downloads, own]))
        self._number = self._downloads.index(own) + 1
        known = [(handins[key], digest) for key, digest in digests.items() if key in handins]
        last = max((handin.download for handin, _ in known), default=0)
        before = {key for key, h in handins.items() if h.download == last and not h.revises}
        self._adds_students = before <= digests.keys() and len(known) < len(digests)
        self._goes_back = any(
            digest in h.earlier and digest != h.own and not self._seems_older(h)
            for h, digest in known
        )

    def _with_upload(
        self, old: Handin | None, upload: Upload, digest: str, source: int, former: int | None
    ) -> Handin:
        if old is None:
            new = Handin(upload.student, digest, source)
        elif source not in (FROM_LMS, old.source):
            new = self._with_supplied(old, upload, digest, source)
        else:
            if source != FROM_LMS and old.replacement_source == former:
                # It was this folder's own file, graded alone.
                old = replace(old, replacement=None, earlier=_with_earlier(old, old.own))
            new = self._with_own(old, upload, digest, source)
        if self.is_revision and (old is None or new.current != old.current):
            new = replace(new, doubt=Doubt.NOTHING_TO_REVISE)
        if source == FROM_LMS and new.own == digest and (old is None or old.own != digest):
            new = replace(new, file_time=_file_time(upload))
        if old and new.current != old.current:
            new = replace(new, replaced=self._as_replaced(old))
        return new

    def _as_replaced(self, old: Handin) -> Replaced:
        record = self.room.folder.record(old.key)
        earned = record.result.earned if record and record.result.status == "graded" else None
        by = 0 if self.is_forced else self._number
        return Replaced(old.student, old.own, old.replacement, earned, by)

    def _with_own(self, old: Handin, upload: Upload, digest: str, source: int) -> Handin:
        key, new = old.key, replace(old, student=upload.student, own=digest, source=source)
        ended = replace(new, replacement=None, earlier=_with_earlier(old, digest), doubt=None)
        if self.is_forced:
            return ended
        if upload.student.is_before(old.student) and not self._is_other_assignment(old):
            self.notes.append(
                f"{key}: this download is older than the upload that counts. "
                "To go back to it, add --student."
            )
            return old
        if digest == old.own:
            if self.revisions.are_open:  # the LMS now measures lateness against another date
                time, flag = old.student.submitted_at, old.student.flagged_late
                new = replace(
                    new, student=replace(new.student, submitted_at=time, flagged_late=flag)
                )
            return replace(new, doubt=None) if old.doubt is Doubt.LATER_UNUSABLE else new
        if source == FROM_LMS != old.source and self._status(upload):
            return replace(old, doubt=Doubt.LATER_UNUSABLE)
        if old.replacement is None:
            return replace(ended, doubt=self._doubt(old, upload, digest, source))
        status = self._status(upload)
        may_be_same = old.own == NOT_KEPT and upload.student.lateness == old.student.lateness
        if may_be_same and status != "wrong assignment":
            return replace(new, doubt=Doubt.MAY_BE_LATER)
        if status:
            return replace(old, doubt=Doubt.LATER_UNUSABLE)
        self.notes.append(f"{key}: {_ENDED}")
        return ended

    def _doubt(self, old: Handin, upload: Upload, digest: str, source: int) -> Doubt | None:
        """Why a student's other upload should perhaps not take the place of the `old` one."""
        new, was = upload.student, old.student
        if source == FROM_LMS != old.source:
            return Doubt.SUPPLIED_FIRST
        if old.own == NOT_KEPT or self._is_other_assignment(old):
            return None
        is_return = old.earlier[-1:] == (digest,) and new.file_number >= was.file_number
        if is_return and self._seems_older(old):
            return None  # it counted until an older download replaced it
        has_no_order = source == FROM_LMS and not (new.submitted_at or new.file_number)
        is_saved_earlier = "" < _file_time(upload) < old.file_time
        if source == FROM_LMS and (
            digest in old.earlier
            or 0 < new.file_number < was.file_number
            or (has_no_order and (is_saved_earlier or self._goes_back))
        ):
            return Doubt.OLDER
        is_unordered = (has_no_order and not self._adds_students) or digest in old.earlier
        return Doubt.ORDER_UNKNOWN if is_unordered else None

    def _seems_older(self, handin: Handin) -> bool:
        record = handin.doubt is Doubt.ORDER_UNKNOWN and self.room.folder.record(handin.key)
        return handin.doubt is Doubt.OLDER or bool(record and handin.earns_less(record.result))

    def _with_supplied(self, old: Handin, upload: Upload, digest: str, source: int) -> Handin:
        is_explicit = self.is_single_file or self.is_forced
        if digest == old.current or (digest == old.own and not is_explicit):
            return old
        is_edit = old.replacement is not None and source == old.replacement_source
        if digest in old.earlier and not (is_explicit or is_edit):
            self.notes.append(
                f"{old.key}: this file was replaced or withdrawn, so it does not count. "
                "To have it count again, grade it alone."
            )
            return old
        if not self.is_forced and (status := self._status(upload)):
            self.notes.append(
                f"{old.key}: this file cannot be graded ({status}), so the earlier work "
                "still counts."
            )
            return old
        return replace(
            old,
            replacement=None if digest == old.own else digest,
            replacement_source=source,
            earlier=tuple(d for d in _with_earlier(old, digest) if d != old.own),
            doubt=None,
        )

    def _source_number(self, loose: Sequence[Upload]) -> int:
        if not loose:
            return FROM_LMS
        sources, owned = self.state.sources, {h.source for h in self.state.handins.values()}
        if sources.get(self.place) not in owned:
            known = None if self.is_single_file else self._recognised(loose)
            new = max([*sources.values(), *owned], default=FROM_LMS) + 1
            sources[self.place] = known or sources.get(self.place, new)
        return sources[self.place]

    def _recognised(self, loose: Sequence[Upload]) -> int | None:
        """The number of a folder that was moved, or whose files format 1 did not keep."""
        handins = self.state.handins
        pairs = [(u, handins[u.student.key]) for u in loose if u.student.key in handins]
        unknown = [h for h in handins.values() if h.own == NOT_KEPT and h.source != FROM_LMS]
        here = [h.source for _, h in pairs if h.own == NOT_KEPT and h.source != FROM_LMS]
        if 2 * len(here) > len(unknown):
            return here[0]
        sample = pairs[:SAMPLE_SIZE]
        same = Counter(h.source for upload, h in sample if fingerprint(upload)[0] == h.own)
        return next((number for number, n in same.most_common(1) if 2 * n >= len(sample)), None)

    def _status(self, upload: Upload) -> str:
        """Why the upload cannot be graded, or "" if it can."""
        found = read_upload(upload, self.state.assignment, self._questions)
        return found.status if isinstance(found, Unreadable) else ""

    @cached_property
    def _questions(self) -> dict[str, list[str]]:
        """The question names of each assignment. This class's come from its snapshot, if any."""
        names = paths.course_names(self.room.own_solutions)
        if self.room.folder.bank.exists():
            names[self.state.assignment] = [*self.room.folder.stored_bank().answer_names]
        return names

    def _is_other_assignment(self, handin: Handin) -> bool:
        upload = kept(self.room.folder, handin.student, handin.own)
        return upload is not None and self._status(upload) == "wrong assignment"


def _with_earlier(old: Handin, counting: str) -> tuple[str, ...]:
    digests = dict.fromkeys([*old.earlier, old.own, old.current])
    return tuple(digest for digest in digests if digest not in (counting, NOT_KEPT))


def _file_time(upload: Upload) -> str:
    """When the upload's newest file was saved, if it comes in a zip. Later times sort later."""
    times = [entry.info.date_time for entry in walk(upload.entries) if entry.info]
    return "{:04}-{:02}-{:02} {:02}:{:02}:{:02}".format(*max(times)) if times else ""
