"""Tell a revision, which is kept beside the first attempt, from work that replaces it."""

from collections.abc import Mapping
from itertools import count

from msgspec.structs import replace

from logitlab.classroom.storage.opening import OpenClass
from logitlab.classroom.storage.state import NOT_KEPT, Doubt, Handin
from logitlab.intake.submission import UploadLabel


class Revisions:
    """Takes the revisions of one download into `handins`."""

    def __init__(
        self,
        room: OpenClass,
        handins: dict[str, Handin],
        shared: Mapping[str, str],
        download: int,
        *,
        is_asked: bool,
        is_forced: bool,
    ) -> None:
        """`shared` has the key of the group's upload, for each upload from one of its partners."""
        self.room, self.handins, self.shared, self.download = room, handins, shared, download
        self.is_asked, self.is_forced = is_asked, is_forced
        self.known = {(h.revises, h.own): key for key, h in handins.items() if h.revises}
        has_begun = bool(self.known or room.state.returned)
        # From then on, new work is taken for a revision even without --revision, but waits.
        self.are_open = is_asked or (room.rules.settings.recover is not None and has_begun)

    def take(self, student: UploadLabel, digest: str, source: int) -> str | None:
        """The key under which the upload now stands, or None if it is no revision."""
        first = self.handins.get(self.shared.get(student.key, student.key))
        if first is None:
            return None
        if key := self.known.get((first.key, digest)):
            return self._take_again(key)
        if self.is_asked and digest == first.current and self._restore(first):
            return self._add(first.key, student, digest, source)
        if not self.are_open or (self.is_forced and not self.is_asked):
            return None
        if digest in (first.own, first.current):
            return first.key if first.key != student.key else None
        record = self.room.folder.record(first.key)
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
        names = (f"{first} (revision {n})" if n > 1 else f"{first} (revision)" for n in count(1))
        key = self.known[first, digest] = next(name for name in names if name not in self.handins)
        doubt = None if self.is_asked else Doubt.MAY_BE_REVISION
        self.handins[key] = Handin(
            replace(student, key=key), digest, source, doubt=doubt, revises=first
        )
        return key

    def _take_again(self, key: str) -> str | None:
        """--revision settles that it is one. While that is open, --student says that it is not."""
        if self.is_asked:
            self.handins[key] = replace(self.handins[key], doubt=None)
        elif self.is_forced and self.handins[key].doubt:
            del self.handins[key]
            self.room.folder.forget_result(key)
            return None
        return key

    def _restore(self, first: Handin) -> bool:
        """Bring back the first attempt, if this download replaced it for want of --revision."""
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
            earlier=(*earlier, first.current),
            doubt=None,
            replaced=None,
        )
        # That is no new work of the student's, so a grade that has gone out may not fall by it.
        self.room.state.returned = [
            replace(record, upload=counting) if record.work == first.key else record
            for record in self.room.state.returned
        ]
        self.room.notes.append(
            f"{first.key}: this had replaced the first attempt, and now revises it."
        )
        return True
