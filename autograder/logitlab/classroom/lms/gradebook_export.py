"""Take a gradebook's export into a class. One that is refused changes nothing."""

from collections import Counter
from collections.abc import Sequence

from msgspec.structs import replace

from logitlab.assignment.digests import digest
from logitlab.classroom.grades.book import accounts_of
from logitlab.classroom.storage.state import FROM_LMS, ClassState, Grouping, KeptRow
from logitlab.classroom.students.accounts import Account, Accounts
from logitlab.classroom.students.course import GradedClass, remove_from_roster
from logitlab.course.people import MOODLE, Person, Roster
from logitlab.sheets import Export, ExportRow
from logitlab.support.errors import UserError


def take_export(
    graded: GradedClass, export: Export, rows: Sequence[ExportRow], *, afresh: bool
) -> str:
    """Add the rows to those of earlier exports, unless `afresh`. Returns the export's digest."""
    state, source = graded.state, digest(repr(export.table.rows))
    before = state.rows, state.grouping
    if afresh:
        remove_from_roster(graded, [id_ for kept in state.rows for id_ in kept.row.person.ids])
        state.rows, state.grouping = [], Grouping(state.grouping.listed)
    earlier = _earlier_rows(state.rows, rows)
    replaced = {kept.row.id for kept in earlier.values()}
    others = [kept for kept in state.rows if kept.row.id not in replaced]
    state.rows = [*others, *(KeptRow(row, source) for row in rows)]
    try:
        accounts = accounts_of(graded)
        listed = [a for a in accounts.by_key.values() if a.row and a.row.export == source]
        renumbered = sum(kept.row.id != id_ for id_, kept in earlier.items())
        if not _lists_a_refused_row(state, accounts, source):
            _refuse_unless_it_fits(export, accounts, listed, renumbered)
    except UserError:
        state.rows, state.grouping = before
        raise
    is_read_before = source in state.exports and not afresh
    from_other_term = _from_other_term(graded, listed)
    tied = {}
    for account in listed:
        if (kept := account.row) and account.handin:
            kept = replace(kept, upload=account.handin.own)
            old = earlier.get(kept.row.id)
            if old and _knows_better(graded, account, old, is_read_before):
                row = replace(
                    kept.row, late_status=old.row.late_status, lacks_work=old.row.lacks_work
                )
                kept = replace(kept, row=row, upload=old.upload)
            tied[kept.row.id] = replace(kept, is_from_other_term=account.work in from_other_term)
    state.rows = [tied.get(kept.row.id, kept) for kept in state.rows]
    state.exports = list(dict.fromkeys([*state.exports, source]))
    return source


def _earlier_rows(old: Sequence[KeptRow], rows: Sequence[ExportRow]) -> dict[str, KeptRow]:
    """The row that each student had so far, by the id of their new one."""
    roster = Roster()
    kept_of = {roster.add_new(kept.row.person): kept for kept in old}
    found: dict[Person, str] = {}
    for row in rows:
        # Moodle's worksheet for another assignment has the same students under other numbers.
        lasting = [id_ for id_ in row.person.ids if id_.issuer != MOODLE]
        person = roster.find(row.person, found) or roster.find(
            Person(row.person.name, lasting), found
        )
        if person:
            found[person] = row.id
    return {id_: kept_of[person] for person, id_ in found.items()}


def _knows_better(
    graded: GradedClass, account: Account, old: KeptRow, is_read_before: bool
) -> bool:
    """Whether the earlier row, and not the new one, tells how late the first attempt was.

    The new one cannot if it is older, or if it may speak of a revision.
    """
    assert account.row
    assert account.handin
    if old.upload is None or is_read_before:
        return old.upload is not None
    takes_revisions = graded.rules.settings.recover is not None and account.returned is not None
    is_unfit = bool(account.revisions) or takes_revisions or account.row.row.lacks_work
    return is_unfit and old.upload == account.handin.own and not old.row.lacks_work


def _lists_a_refused_row(state: ClassState, accounts: Accounts, source: str) -> bool:
    """A quiz's row is refused until its student is known, which may take this very export."""
    named = (p for refused in state.refused for p in accounts.people.resolve(refused.row.student))
    return any((kept := accounts.people.row_of(p)) and kept.export == source for p in named)


def _refuse_unless_it_fits(
    export: Export, accounts: Accounts, listed: Sequence[Account], renumbered: int
) -> None:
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


def _from_other_term(graded: GradedClass, listed: Sequence[Account]) -> set[str]:
    """The uploads that came in a download of other students than the export's.

    That is so if most of the export's uploads came later, and it lacks most of that download's.
    """
    handins = {k: h for k, h in graded.state.first_attempts.items() if h.source == FROM_LMS}
    here = {account.work for account in listed} & handins.keys()
    in_export = Counter(handins[key].download for key in here)
    in_class = Counter(handin.download for handin in handins.values())
    doubtful = {
        number
        for number, count in in_export.items()
        if 2 * count <= in_class[number]
        and 2 * sum(n for later, n in in_export.items() if later > number) >= len(here)
    }
    return {key for key in here if handins[key].download in doubtful}
