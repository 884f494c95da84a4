"""Take a gradebook's export into a class. One that is refused changes nothing."""

from collections import Counter
from collections.abc import Sequence

from msgspec.structs import replace

from logitlab.assignment.digests import digest
from logitlab.classroom.grades.book import load_accounts
from logitlab.classroom.storage.state import FROM_LMS, ClassState, Grouping, StoredRow
from logitlab.classroom.students.accounts import Account, Accounts
from logitlab.classroom.students.course import GradedClass, remove_from_roster, restore_to_roster
from logitlab.course.people import MOODLE, Person, Roster
from logitlab.sheets import Export, ExportRow
from logitlab.support.errors import UserError


def take_export(
    graded_class: GradedClass, export: Export, rows: Sequence[ExportRow], *, afresh: bool
) -> str:
    """Add an export's rows to the class, and return the export's digest.

    A student's new row replaces their earlier one. `afresh` first forgets all earlier exports.
    """
    state, export_digest = graded_class.state, digest(repr(export.table.rows))
    before = state.rows, state.grouping
    removed = []
    if afresh:
        exported_ids = [id_ for stored in state.rows for id_ in stored.row.person.ids]
        removed = remove_from_roster(graded_class, exported_ids)
        state.rows, state.grouping = [], Grouping(state.grouping.listed)
    earlier = _earlier_rows(state.rows, rows)
    replaced = {stored.row.id for stored in earlier.values()}
    others = [stored for stored in state.rows if stored.row.id not in replaced]
    state.rows = [*others, *(StoredRow(row, export_digest) for row in rows)]
    try:
        accounts = load_accounts(graded_class)
        listed = [a for a in accounts.by_key.values() if a.row and a.row.export == export_digest]
        renumbered = sum(stored.row.id != id_ for id_, stored in earlier.items())
        if not _lists_a_refused_row(state, accounts, export_digest):
            _refuse_unless_it_fits(export, accounts, listed, renumbered)
    except UserError:
        state.rows, state.grouping = before
        restore_to_roster(graded_class, removed)
        raise
    is_read_before = export_digest in state.exports and not afresh
    from_other_term = _from_other_term(graded_class, listed)
    # Tie each new row to the upload that the student has now.
    updated = {}
    for account in listed:
        if (stored := account.row) and account.handin:
            stored = replace(stored, upload=account.handin.own)
            old = earlier.get(stored.row.id)
            if old and _old_row_tells_lateness(graded_class, account, old, is_read_before):
                row = replace(
                    stored.row, late_status=old.row.late_status, lacks_work=old.row.lacks_work
                )
                stored = replace(stored, row=row, upload=old.upload)
            updated[stored.row.id] = replace(
                stored, is_from_other_term=account.upload_key in from_other_term
            )
    state.rows = [updated.get(stored.row.id, stored) for stored in state.rows]
    state.exports = list(dict.fromkeys([*state.exports, export_digest]))
    return export_digest


def _earlier_rows(old: Sequence[StoredRow], rows: Sequence[ExportRow]) -> dict[str, StoredRow]:
    """Return the row that each student had so far, by the id of their new row."""
    roster = Roster()
    stored_of = {roster.add_new(stored.row.person): stored for stored in old}
    found: dict[Person, str] = {}
    for row in rows:
        # Moodle's worksheet for another assignment has the same students under other numbers.
        lasting = [id_ for id_ in row.person.ids if id_.issuer != MOODLE]
        person = roster.find(row.person, found) or roster.find(
            Person(row.person.name, lasting), found
        )
        if person:
            found[person] = row.id
    return {id_: stored_of[person] for person, id_ in found.items()}


def _old_row_tells_lateness(
    graded_class: GradedClass, account: Account, old: StoredRow, is_read_before: bool
) -> bool:
    """Return whether the `old` row, and not the new one, tells how late the first attempt was.

    The new row cannot if its export was read before, if it shows no work, or if it may be about a
    revision.
    """
    assert account.row
    assert account.handin
    if old.upload is None or is_read_before:
        return old.upload is not None
    takes_revisions = (
        graded_class.rules.settings.recover is not None and account.sent_grade is not None
    )
    is_unfit = bool(account.revisions) or takes_revisions or account.row.row.lacks_work
    return is_unfit and old.upload == account.handin.own and not old.row.lacks_work


def _lists_a_refused_row(state: ClassState, accounts: Accounts, source: str) -> bool:
    """Return whether this export lists the student of a quiz's refused row.

    A row is refused until its student is known, which may take this very export.
    """
    named = (p for refused in state.refused for p in accounts.people.resolve(refused.row.student))
    return any((stored := accounts.people.row_of(p)) and stored.export == source for p in named)


def _refuse_unless_it_fits(
    export: Export, accounts: Accounts, listed: Sequence[Account], renumbered: int
) -> None:
    """Refuse an export that seems to be for another assignment or course.

    `listed` are the accounts that it has rows for. `renumbered` counts the students to whom an
    earlier export gave another id.
    """
    path, matches = export.table.path, accounts.people.matches
    fitting = sum(bool(a.handin or a.terms.entries) for a in listed)
    if not fitting:
        examples = [f"{key}: {match.problem}" for key, match in matches.items() if match.problem]
        raise UserError(
            f"{path} has no row for anybody who handed in, so nothing was changed. Is it for "
            f"another assignment or course? {' '.join(examples[:3])}"
        )
    conflicts = sum(match.is_conflict for match in matches.values())
    if export.system == MOODLE and (conflicts >= fitting or 2 * renumbered > len(export.students)):
        raise UserError(
            f"{path} gives these students other numbers than this class has for them, so nothing "
            "was changed. Moodle numbers each assignment afresh: is it another one's worksheet? "
            "If an earlier worksheet was the wrong one, add --afresh."
        )


def _from_other_term(graded_class: GradedClass, listed: Sequence[Account]) -> set[str]:
    """Return the keys of the uploads whose download seems to be of another term's class.

    That is so if the export lacks at least half of that download's uploads, and at least half of
    the uploads that it lists came in later downloads.
    """
    handins = {k: h for k, h in graded_class.state.first_attempts.items() if h.source == FROM_LMS}
    listed_keys = {account.upload_key for account in listed} & handins.keys()
    in_export = Counter(handins[key].download for key in listed_keys)
    in_class = Counter(handin.download for handin in handins.values())
    doubtful = {
        number
        for number, count in in_export.items()
        if 2 * count <= in_class[number]
        and 2 * sum(n for later, n in in_export.items() if later > number) >= len(listed_keys)
    }
    return {key for key in listed_keys if handins[key].download in doubtful}
