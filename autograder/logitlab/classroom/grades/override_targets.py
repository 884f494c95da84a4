"""Notice entries of course.toml that were written for an upload which has since been replaced.

The first time that an override or a hand-in time is seen, the student's upload is recorded as its
target. If another upload counts later, the grade waits for the instructor.
"""

from collections.abc import Iterable, Iterator

from logitlab.classroom.storage.state import NOT_KEPT, OverrideTarget
from logitlab.classroom.students.accounts import Account
from logitlab.classroom.students.course import GradedClass
from logitlab.course.people import fold_id
from logitlab.policy import Entry
from logitlab.policy.entries import TOTAL
from logitlab.policy.holds import Code, Hold

# These stand for the upload of a student who has none.
_ABSENT = "absent"  # they are in the class, and handed in nothing
_NOT_FOUND = "not found"  # so far, no export has said whether this is anybody's id


def record_override_targets(graded_class: GradedClass, accounts: Iterable[Account]) -> None:
    """Record which upload each new or changed entry is for, and forget deleted entries."""
    targets = graded_class.state.occasions
    for account in accounts:
        for entry, present in _present_targets(graded_class, account):
            if _should_record(entry, targets.get(_entry_key(entry)), present, account):
                targets[_entry_key(entry)] = present
    # An entry whose student is missing for now keeps its target.
    in_course_toml = set(map(_entry_key, graded_class.rules.entries()))
    graded_class.state.occasions = {
        name: targets[name] for name in sorted(in_course_toml & targets.keys())
    }


def entries_for_other_uploads(
    graded_class: GradedClass, account: Account
) -> Iterator[tuple[Entry, OverrideTarget, OverrideTarget]]:
    """Yield each of the account's entries that was written for other work than counts now.

    Each comes with its recorded target, and the one that it would get now.
    """
    if account.handin is None:
        return
    for entry, present in _present_targets(graded_class, account):
        recorded = graded_class.state.occasions.get(_entry_key(entry))
        if (
            recorded
            and recorded != present
            and not _should_record(entry, recorded, present, account)
        ):
            yield entry, recorded, present


def _should_record(
    entry: Entry, recorded: OverrideTarget | None, present: OverrideTarget, account: Account
) -> bool:
    """Return whether the present upload should become the entry's target, without a hold.

    It should if the entry is new or changed, if format 1 had stored no digest, or if it has only
    now come out whose id the entry has.
    """
    if recorded is None or recorded.value != present.value:
        return True
    upload = account.handin.student if account.handin else None
    is_uploads_name = upload and fold_id(entry.name) in map(fold_id, (upload.key, *upload.ids))
    gains_its_digest = (recorded.upload, recorded.lateness) == (NOT_KEPT, present.lateness)
    return gains_its_digest or (recorded.upload == _NOT_FOUND and not is_uploads_name)


def _entry_key(entry: Entry) -> str:
    """Return the entry's key in `ClassState.occasions`."""
    return f"{entry.table}/{fold_id(entry.name)}"


def _present_targets(
    graded_class: GradedClass, account: Account
) -> Iterator[tuple[Entry, OverrideTarget]]:
    """Yield each of the account's overrides and times, with the target that it would get now.

    A time is tied to the student's own upload, and an override to the work that is graded.
    """
    handin, overrides = account.handin, account.terms.overrides
    # On Moodle, only this assignment's worksheet can say that somebody has no work.
    is_enrolled = account.person and account.person.is_enrolled
    is_known = handin or account.row or (is_enrolled and not graded_class.is_moodle)
    if handin:
        upload = handin.counting_digest
    elif is_known:
        upload = _ABSENT
    else:
        upload = _NOT_FOUND
    for entry in overrides.values():
        value = repr(sorted(graded_class.rules.settings.overrides[entry.name].items()))
        yield entry, OverrideTarget(value, upload, revisions=len(account.revisions))
    if handin and TOTAL not in overrides:
        for table in "handed_in", "days_late":
            if time := account.terms.entries.get((table, "")):
                yield time, OverrideTarget(str(time.value), handin.own, handin.student.lateness)


def old_entry_hold(entry: Entry, present: OverrideTarget) -> Hold:
    """Return the hold for an entry that was written for an earlier upload."""
    why = f"{entry.name!r} in {entry.place} was set before the present upload came."
    subject = f"{_entry_key(entry)} {present.value} {present.upload} {present.lateness}"
    return Hold(Code.OLD_ENTRY, why, "Change it.", subject=subject)
