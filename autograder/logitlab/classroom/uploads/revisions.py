"""Tell a revision, which is kept beside the first attempt, from work that replaces it.

A revision is a hand-in with a key of its own, so it is kept, graded and marked like any other.
"""

from collections.abc import Mapping
from itertools import count

from msgspec.structs import replace

from logitlab.classroom.storage.opening import OpenClass
from logitlab.classroom.storage.state import NOT_KEPT, Handin, UploadDoubt
from logitlab.intake.submission import UploadLabel


class Revisions:
    """Takes the revisions of one download into `handins`."""

    def __init__(
        self,
        classroom: OpenClass,
        handins: dict[str, Handin],
        group_upload_of: Mapping[str, str],
        download: int,
        *,
        is_asked: bool,
        is_forced: bool,
    ) -> None:
        """Prepare for the download with the number `download`.

        `group_upload_of` is from `group_uploads_of_partners`. `is_asked` means that --revision was
        given, and `is_forced` that --student was.
        """
        self.classroom = classroom
        self.handins = handins
        self.group_upload_of = group_upload_of
        self.download = download
        self.is_asked, self.is_forced = is_asked, is_forced
        # The key of each revision, by its first attempt's key and its own digest.
        self.revision_keys = {(h.revises, h.own): key for key, h in handins.items() if h.revises}
        has_begun = bool(self.revision_keys or classroom.state.returned)
        # Once grades have gone out or a revision has come, new work is taken for a revision even
        # without --revision. Its grade then waits for the instructor.
        self.is_revision_period = is_asked or (
            classroom.rules.settings.recover is not None and has_begun
        )

    def take(self, student: UploadLabel, digest: str, source: int) -> str | None:
        """Record the upload if it is a revision, and return the key under which it stands.

        None means that the caller should treat it as a first attempt. A partner's copy of the
        group's first attempt gets that attempt's key.
        """
        first = self.handins.get(self.group_upload_of.get(student.key, student.key))
        if first is None:
            return None
        if key := self.revision_keys.get((first.key, digest)):
            return self._take_again(key)
        if self.is_asked and digest == first.counting_digest and self._restore_first_attempt(first):
            return self._add(first.key, student, digest, source)
        if not self.is_revision_period or (self.is_forced and not self.is_asked):
            return None
        if digest in (first.own, first.counting_digest):
            return first.key if first.key != student.key else None
        record = self.classroom.folder.record(first.key)
        has_nothing_to_revise = record is not None and record.result.status != "graded"
        is_older = digest in first.earlier or 0 < student.file_number < first.student.file_number
        if (
            has_nothing_to_revise
            or student.is_before(first.student)
            or (is_older and not self.is_asked)
        ):
            return None
        return self._add(first.key, student, digest, source)

    def _add(self, first: str, student: UploadLabel, digest: str, source: int) -> str:
        """Add a revision of the hand-in with the key `first`, and return its new key.

        `source` is the number of the plain folder that it came in, or `FROM_LMS`.
        """
        names = (f"{first} (revision {n})" if n > 1 else f"{first} (revision)" for n in count(1))
        key = self.revision_keys[first, digest] = next(
            name for name in names if name not in self.handins
        )
        doubt = None if self.is_asked else UploadDoubt.MAY_BE_REVISION
        self.handins[key] = Handin(
            replace(student, key=key), digest, source, doubt=doubt, revises=first
        )
        return key

    def _take_again(self, key: str) -> str | None:
        """Handle a known revision that comes again. Return its key, or None if it is removed.

        --revision confirms that it is a revision. While that is in doubt, --student says that it is
        not.
        """
        if self.is_asked:
            self.handins[key] = replace(self.handins[key], doubt=None)
        elif self.is_forced and self.handins[key].doubt:
            del self.handins[key]
            self.classroom.folder.forget_result(key)
            return None
        return key

    def _restore_first_attempt(self, first: Handin) -> bool:
        """Bring back a first attempt that this download replaced when graded without --revision.

        Returns whether there was one to bring back.
        """
        before = first.replaced
        if before is None or before.by != self.download or before.earned is None:
            return False
        counting = before.own if before.replacement is None else before.replacement
        if counting == NOT_KEPT:
            return False
        earlier = (digest for digest in first.earlier if digest not in (before.own, counting))
        self.handins[first.key] = replace(
            first,
            student=before.student,
            own=before.own,
            replacement=before.replacement,
            earlier=(*earlier, first.counting_digest),
            doubt=None,
            replaced=None,
        )
        # The restored upload is not new work, so it must not excuse a grade below the one sent.
        self.classroom.state.returned = [
            replace(record, upload=counting) if record.work == first.key else record
            for record in self.classroom.state.returned
        ]
        self.classroom.notes.append(
            f"{first.key}: this had replaced the first attempt, and now revises it."
        )
        return True
