"""Take a gradebook's export into a class. One that is refused changes nothing."""

from collections import Counter
from collections.abc import Collection, Sequence

from msgspec.structs import replace

from logitlab.classroom.accounts import Account, Accounts
from logitlab.classroom.book import accounts_of
from logitlab.classroom.course import GradedClass
from logitlab.classroom.state import FROM_LMS, Grouping, KeptRow
from logitlab.digests import digest
from logitlab.errors import UserError
from logitlab.people import MOODLE, fold_id
from logitlab.sheets import Export, ExportRow


def take_export(
    graded: GradedClass, export: Export, rows: Sequence[ExportRow], *, afresh: bool
) -> str:
    """Add the rows to those of earlier exports, unless `afresh`. Returns the export's digest."""
    state, source = graded.state, digest(repr(export.table.rows))
    before = state.rows, state.grouping
    if afresh:
        state.rows, state.grouping = [], Grouping(state.grouping.listed)
    old = {name: kept for kept in state.rows for name in _names(kept.row)}
    new, replaced, renumbered = [], set(), 0
    for row in rows:
        earlier = [old[name] for name in _names(row) if name in old]
        replaced |= {kept.row.id for kept in earlier}
        renumbered += any(kept.row.id != row.id for kept in earlier)
        # The very same file cannot speak of an upload that came since it was last read.
        uploads = (kept.upload for kept in earlier if kept.export == source)
        status = earlier[0].first_status if earlier else ("", "")
        new.append(KeptRow(row, source, next(uploads, None), first_status=status))
    state.rows = [*(kept for kept in state.rows if kept.row.id not in replaced), *new]
    try:
        accounts = accounts_of(graded)
        listed = [a for a in accounts.by_key.values() if a.row and a.row.export == source]
        _refuse_unless_it_fits(export, accounts, listed, renumbered)
    except UserError:
        state.rows, state.grouping = before
        raise
    tie_rows_to_uploads(graded, listed, _from_other_term(graded, listed))
    return source


def tie_rows_to_uploads(
    graded: GradedClass, accounts: Sequence[Account], from_other_term: Collection[str] = ()
) -> None:
    """Note which upload each account's row speaks of, unless that is known."""
    tied = {}
    for account in accounts:
        if (kept := account.row) and account.handin:
            upload = account.handin.own if kept.upload is None else kept.upload
            is_first = kept.first_status[0] != upload
            tied[kept.row.id] = replace(
                kept,
                upload=upload,
                is_from_other_term=account.work in from_other_term,
                first_status=(upload, kept.row.late_status) if is_first else kept.first_status,
            )
    graded.state.rows = [tied.get(kept.row.id, kept) for kept in graded.state.rows]


def _names(row: ExportRow) -> list[str]:
    """What makes two rows the same student's. Moodle's numbers alone would not."""
    first, *others = row.person.ids
    emails = [id_.text for id_ in others if "@" in id_.text and first.issuer == MOODLE]
    return [first.text.casefold(), *map(fold_id, emails)]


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
