"""Take a download into the class: keep its uploads, and decide which work counts for each student.

An upload that an LMS named is the student's own. So is a file in the plain folder that the student
first came from. Any other file with a student's name was supplied by the instructor, and replaces
the student's own upload until they hand in other work.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from time import localtime

from msgspec.structs import replace

from logitlab.assignment import paths
from logitlab.assignment.digests import digest as digest_of
from logitlab.classroom.storage.kept_uploads import fingerprint, keep_upload, read_kept_upload
from logitlab.classroom.storage.opening import OpenClass
from logitlab.classroom.storage.state import (
    FROM_LMS,
    NOT_KEPT,
    ClassState,
    Handin,
    ReplacedUpload,
    SentGrade,
    UploadDoubt,
)
from logitlab.classroom.uploads.revisions import Revisions
from logitlab.intake import Upload, read_upload
from logitlab.intake.entries import walk
from logitlab.intake.submission import Unreadable

SAMPLE_SIZE = 20  # of a plain folder's files, to recognise the folder after it was moved
_SUPPLIED_FILE_ENDED = (
    "The student has handed in again, so the file that you supplied no longer counts."
)


@dataclass
class DownloadImport:
    """Takes one download into the class. Call `take` once."""

    classroom: OpenClass
    source: Path
    is_single_file: bool
    is_forced: bool  # by --student: the file counts, whatever is known of it
    is_revision: bool  # by --revision
    group_upload_of: Mapping[str, str]  # from `group_uploads_of_partners`
    notes: list[str] = field(default_factory=list)  # for the instructor

    @property
    def state(self) -> ClassState:
        """The class's state."""
        return self.classroom.state

    @property
    def folder_path(self) -> str:
        """The path of the folder that the files lie in, or of their zip."""
        return str(self.source.resolve().parent if self.is_single_file else self.source.resolve())

    def take(self, uploads: Sequence[Upload]) -> dict[str, Upload]:
        """Keep the uploads, update the hand-ins, and return the uploads that count now, by key.

        The state's hand-ins are replaced only at the end, so an interruption changes none.
        """
        former_source = self.state.sources.get(self.folder_path)
        loose = [upload for upload in uploads if upload.student.is_named_by_file_only]
        folder_number = self._source_number(loose)
        fingerprints = {upload.student.key: fingerprint(upload) for upload in uploads}
        self._number_download({key: digest for key, (digest, _) in fingerprints.items()})
        handins, counting = dict(self.state.handins), {}
        self.revisions = Revisions(
            self.classroom,
            handins,
            self.group_upload_of,
            self._download_number,
            is_asked=self.is_revision,
            is_forced=self.is_forced,
        )
        for upload in uploads:
            key = upload.student.key
            digest, files = fingerprints[key]
            source = folder_number if upload.student.is_named_by_file_only else FROM_LMS
            if revision_key := self.revisions.take(upload.student, digest, source):
                key = revision_key
            else:
                handins[key] = self._handin_after_upload(
                    handins.get(key), upload, digest, source, former_source
                )
            if source == FROM_LMS:
                first = handins[handins[key].revises or key]
                handins[first.key] = replace(
                    first, download=max(first.download, self._download_number)
                )
            upload = replace(upload, student=replace(upload.student, key=key))
            keep_upload(self.classroom.folder, upload.student, digest, files)
            if handins[key].counting_digest == digest:
                counting[key] = upload
        self.state.returned = [self._with_digest(record, handins) for record in self.state.returned]
        self.state.handins = dict(sorted(handins.items()))
        self.state.downloads = self._downloads
        return counting

    def _with_digest(self, record: SentGrade, handins: dict[str, Handin]) -> SentGrade:
        """Return a sent grade with its upload's digest filled in, if format 1 left that out.

        The first file to come again is taken to be the work that was graded.
        """
        old, new = self.state.handins.get(record.work), handins.get(record.work)
        if record.upload != NOT_KEPT or not (old and new):
            return record
        is_same_kind = (old.replacement is None) == (new.replacement is None)
        return replace(record, upload=new.counting_digest) if is_same_kind else record

    def _number_download(self, digests: dict[str, str]) -> None:
        """Number this download, and gather the signs of whether it is newer than the earlier ones.

        `digests` has each upload's, by key. A download that came before keeps its number.
        """
        handins = self.state.handins
        download_digest = digest_of(*digests, *digests.values())
        self._downloads = list(dict.fromkeys([*self.state.downloads, download_digest]))
        self._download_number = self._downloads.index(download_digest) + 1
        known = [(handins[key], digest) for key, digest in digests.items() if key in handins]
        last = max((handin.download for handin, _ in known), default=0)
        in_last = {key for key, h in handins.items() if h.download == last and not h.revises}
        # A sign that it is newer: it has everyone from the last download, and somebody new.
        self._adds_students = in_last <= digests.keys() and len(known) < len(digests)
        # A sign that it is older: it brings back an upload that had rightly been replaced.
        self._has_replaced_upload = any(
            digest in handin.earlier and digest != handin.own and not self._seems_older(handin)
            for handin, digest in known
        )

    def _handin_after_upload(
        self,
        old: Handin | None,
        upload: Upload,
        digest: str,
        source: int,
        former_source: int | None,
    ) -> Handin:
        """Return a student's hand-in as it stands after this upload, which is not a revision.

        `former_source` is the number that the download's folder had before this command.
        """
        if old is None:
            new = Handin(upload.student, digest, source)
        elif source not in (FROM_LMS, old.source):
            new = self._handin_after_supplied_file(old, upload, digest, source)
        else:
            if source != FROM_LMS and old.replacement_source == former_source:
                # The "replacement" was a file of this very folder, which had been graded alone.
                old = replace(old, replacement=None, earlier=_earlier_digests(old, old.own))
            new = self._handin_after_own_upload(old, upload, digest, source)
        if self.is_revision and (old is None or new.counting_digest != old.counting_digest):
            new = replace(new, doubt=UploadDoubt.NOTHING_TO_REVISE)
        if source == FROM_LMS and new.own == digest and (old is None or old.own != digest):
            new = replace(new, file_time=_file_time(upload))
        if old and new.counting_digest != old.counting_digest:
            new = replace(new, replaced=self._as_replaced(old))
        return new

    def _as_replaced(self, old: Handin) -> ReplacedUpload:
        """Return the record of a hand-in that is being replaced, with what it had earned."""
        record = self.classroom.folder.record(old.key)
        earned = record.result.earned if record and record.result.status == "graded" else None
        by = 0 if self.is_forced else self._download_number
        return ReplacedUpload(old.student, old.own, old.replacement, earned, by)

    def _handin_after_own_upload(
        self, old: Handin, upload: Upload, digest: str, source: int
    ) -> Handin:
        """Return the hand-in after an upload that is the student's own.

        As a rule the upload counts, and ends any file that the instructor supplied.
        """
        key = old.key
        # In `updated` a supplied file goes on counting. In `superseded` the upload counts.
        updated = replace(old, student=upload.student, own=digest, source=source)
        earlier = _earlier_digests(old, digest)
        superseded = replace(updated, replacement=None, earlier=earlier, doubt=None)
        if self.is_forced:
            return superseded
        if upload.student.is_before(old.student) and not self._is_other_assignment(old):
            self.notes.append(
                f"{key}: this download is older than the upload that counts. "
                "To go back to it, add --student."
            )
            return old
        if digest == old.own:
            if self.revisions.is_revision_period:
                # The LMS now measures lateness against another date, so the old lateness stays.
                time, flag = old.student.submitted_at, old.student.flagged_late
                label = replace(updated.student, submitted_at=time, flagged_late=flag)
                updated = replace(updated, student=label)
            if old.doubt is UploadDoubt.LATER_UNUSABLE:
                return replace(updated, doubt=None)
            return updated
        if source == FROM_LMS and old.source != FROM_LMS and self._why_unreadable(upload):
            return replace(old, doubt=UploadDoubt.LATER_UNUSABLE)
        if old.replacement is None:
            return replace(superseded, doubt=self._doubt_about_order(old, upload, digest, source))
        status = self._why_unreadable(upload)
        may_be_same = old.own == NOT_KEPT and upload.student.lateness == old.student.lateness
        if may_be_same and status != "wrong assignment":
            return replace(updated, doubt=UploadDoubt.MAY_BE_LATER)
        if status:
            return replace(old, doubt=UploadDoubt.LATER_UNUSABLE)
        self.notes.append(f"{key}: {_SUPPLIED_FILE_ENDED}")
        return superseded

    def _doubt_about_order(
        self, old: Handin, upload: Upload, digest: str, source: int
    ) -> UploadDoubt | None:
        """Return why a student's upload should perhaps not replace the `old` one, or None."""
        label, old_label = upload.student, old.student
        if source == FROM_LMS and old.source != FROM_LMS:
            return UploadDoubt.SUPPLIED_FIRST
        if old.own == NOT_KEPT or self._is_other_assignment(old):
            return None
        is_previous_upload = (
            old.earlier[-1:] == (digest,) and label.file_number >= old_label.file_number
        )
        if is_previous_upload and self._seems_older(old):
            return None  # it counted until an older download replaced it
        has_no_order = source == FROM_LMS and not (label.submitted_at or label.file_number)
        # An unknown time is "", and an unknown file number is 0.
        is_saved_earlier = "" < _file_time(upload) < old.file_time
        if source == FROM_LMS and (
            digest in old.earlier
            or 0 < label.file_number < old_label.file_number
            or (has_no_order and (is_saved_earlier or self._has_replaced_upload))
        ):
            return UploadDoubt.OLDER
        is_unordered = (has_no_order and not self._adds_students) or digest in old.earlier
        return UploadDoubt.ORDER_UNKNOWN if is_unordered else None

    def _seems_older(self, handin: Handin) -> bool:
        """Return whether the hand-in's upload is suspected of being older than the one before."""
        if handin.doubt is UploadDoubt.ORDER_UNKNOWN:
            record = self.classroom.folder.record(handin.key)
            return record is not None and handin.earns_less_than_replaced(record.result)
        return handin.doubt is UploadDoubt.OLDER

    def _handin_after_supplied_file(
        self, old: Handin, upload: Upload, digest: str, source: int
    ) -> Handin:
        """Return the hand-in after a file that the instructor supplied for this student.

        As a rule the file replaces the student's own upload.
        """
        is_explicit = self.is_single_file or self.is_forced
        if digest == old.counting_digest or (digest == old.own and not is_explicit):
            return old
        is_edit = old.replacement is not None and source == old.replacement_source
        if digest in old.earlier and not (is_explicit or is_edit):
            self.notes.append(
                f"{old.key}: this file was replaced or withdrawn, so it does not count. "
                "To have it count again, grade it alone."
            )
            return old
        if not self.is_forced and (status := self._why_unreadable(upload)):
            self.notes.append(
                f"{old.key}: this file cannot be graded ({status}), so the earlier work "
                "still counts."
            )
            return old
        return replace(
            old,
            replacement=None if digest == old.own else digest,
            replacement_source=source,
            earlier=tuple(d for d in _earlier_digests(old, digest) if d != old.own),
            doubt=None,
        )

    def _source_number(self, loose: Sequence[Upload]) -> int:
        """Return the number of the plain folder that these files are from. A new folder gets one.

        `loose` are the uploads that no LMS named. Without any, this returns FROM_LMS.
        """
        if not loose:
            return FROM_LMS
        sources, in_use = self.state.sources, {h.source for h in self.state.handins.values()}
        if sources.get(self.folder_path) not in in_use:
            known = None if self.is_single_file else self._number_of_moved_folder(loose)
            new = max([*sources.values(), *in_use], default=FROM_LMS) + 1
            sources[self.folder_path] = known or sources.get(self.folder_path, new)
        return sources[self.folder_path]

    def _number_of_moved_folder(self, loose: Sequence[Upload]) -> int | None:
        """Return the number of a known folder that has these files under another path, or None."""
        handins = self.state.handins
        pairs = [(u, handins[u.student.key]) for u in loose if u.student.key in handins]

        def lacks_digest(handin: Handin) -> bool:
            return handin.own == NOT_KEPT and handin.source != FROM_LMS

        # Format 1 stored no digests, so there the folder must have most of the same keys.
        old_sources = [handin.source for _, handin in pairs if lacks_digest(handin)]
        if 2 * len(old_sources) > sum(map(lacks_digest, handins.values())):
            return old_sources[0]
        # Otherwise half of a sample of the files must be the same as that folder's.
        sample = pairs[:SAMPLE_SIZE]
        same_files = Counter(
            handin.source for upload, handin in sample if fingerprint(upload)[0] == handin.own
        )
        for number, count in same_files.most_common(1):
            if 2 * count >= len(sample):
                return number
        return None

    def _why_unreadable(self, upload: Upload) -> str:
        """Return why the upload cannot be graded, as an `Unreadable.status`, or "" if it can."""
        found = read_upload(upload, self.state.assignment, self._questions)
        return found.status if isinstance(found, Unreadable) else ""

    @cached_property
    def _questions(self) -> dict[str, list[str]]:
        """The question names of each assignment. This class's come from its snapshot, if any."""
        names = paths.course_names(self.classroom.own_solutions)
        if self.classroom.folder.bank.exists():
            names[self.state.assignment] = [*self.classroom.folder.stored_bank().answer_names]
        return names

    def _is_other_assignment(self, handin: Handin) -> bool:
        """Return whether the student's own upload is work for another assignment."""
        upload = read_kept_upload(self.classroom.folder, handin.student, handin.own)
        return upload is not None and self._why_unreadable(upload) == "wrong assignment"


def _earlier_digests(old: Handin, counting: str) -> tuple[str, ...]:
    """Return the hand-in's digests that do not count, once the digest `counting` does."""
    digests = dict.fromkeys([*old.earlier, old.own, old.counting_digest])
    return tuple(digest for digest in digests if digest not in (counting, NOT_KEPT))


def _file_time(upload: Upload) -> str:
    """Return when the upload's newest file was saved, or "" if that is not known.

    Later times sort later. A zip has local times, and most programs keep them when they unpack it.
    """
    times = []
    with suppress(OSError):
        for entry in walk(upload.entries):
            if entry.info:
                times.append(entry.info.date_time)
            elif entry.kind == "file":
                times.append(localtime(Path(entry.location).stat().st_mtime)[:6])
    return "{:04}-{:02}-{:02} {:02}:{:02}:{:02}".format(*max(times)) if times else ""
