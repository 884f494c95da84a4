"""Notice entries of course.toml that were written for an upload which has since been replaced."""

from collections.abc import Iterable, Iterator

from logitlab.classroom.storage.state import NOT_KEPT, Occasion
from logitlab.classroom.students.accounts import Account
from logitlab.classroom.students.course import GradedClass
from logitlab.course.people import fold_id
from logitlab.policy import Entry
from logitlab.policy.entries import TOTAL
from logitlab.policy.holds import Code, Hold

_ABSENT = "absent"
_NOT_FOUND = "not found"  # so far, no export has said whether this is anybody's id


def note_occasions(graded: GradedClass, accounts: Iterable[Account]) -> None:
    """Store which upload each new or changed entry is for."""
    occasions = graded.state.occasions
    for account in accounts:
        for entry, now in _present(graded, account):
            if _is_first_seen(entry, occasions.get(_name(entry)), now, account):
                occasions[_name(entry)] = now
    # An entry whose student is missing for now keeps its occasion.
    live = set(map(_name, graded.rules.entries()))
    graded.state.occasions = {name: occasions[name] for name in sorted(live & occasions.keys())}


def changed_occasions(
    graded: GradedClass, account: Account
) -> Iterator[tuple[Entry, Occasion, Occasion]]:
    """Each of the account's entries that was written for other work: with that, and the present."""
    for entry, now in _present(graded, account) if account.handin else ():
        then = graded.state.occasions.get(_name(entry))
        if then and then != now and not _is_first_seen(entry, then, now, account):
            yield entry, then, now


def _is_first_seen(entry: Entry, then: Occasion | None, now: Occasion, account: Account) -> bool:
    if then is None or then.value != now.value:
        return True
    upload = account.handin.student if account.handin else None
    is_uploads_name = upload and fold_id(entry.name) in map(fold_id, (upload.key, *upload.ids))
    is_kept_at_last = (then.upload, then.lateness) == (NOT_KEPT, now.lateness)
    return is_kept_at_last or (then.upload == _NOT_FOUND and not is_uploads_name)


def _name(entry: Entry) -> str:
    return f"{entry.table}/{fold_id(entry.name)}"


def _present(graded: GradedClass, account: Account) -> Iterator[tuple[Entry, Occasion]]:
    """A time is tied to the student's own upload, and an override to the work that is graded."""
    handin, overrides = account.handin, account.terms.overrides
    # On Moodle, only this assignment's worksheet can say that somebody has no work.
    is_enrolled = account.person and account.person.is_enrolled
    is_known = handin or account.row or (is_enrolled and not graded.is_moodle)
    upload = handin.current if handin else _ABSENT if is_known else _NOT_FOUND
    for entry in overrides.values():
        value = repr(sorted(graded.rules.settings.overrides[entry.name].items()))
        yield entry, Occasion(value, upload, revisions=len(account.revisions))
    if handin and TOTAL not in overrides:
        for table in "handed_in", "days_late":
            if time := account.terms.entries.get((table, "")):
                yield time, Occasion(str(time.value), handin.own, handin.student.lateness)


def old_entry(entry: Entry, now: Occasion) -> Hold:
    """The hold for an entry that was written for an earlier upload."""
    why = f"{entry.name!r} in {entry.place} was set before the present upload came."
    subject = f"{_name(entry)} {now.value} {now.upload} {now.lateness}"
    return Hold(Code.OLD_ENTRY, why, "Change it.", subject=subject)
