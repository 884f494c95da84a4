"""The one place that decides whether a grade waits for a person."""

from collections.abc import Iterator, Mapping, Sequence

from msgspec.structs import replace

from logitlab.assignment.bank import Bank
from logitlab.assignment.digests import digest
from logitlab.classroom.grades.attempts import MISSING
from logitlab.classroom.grades.override_targets import changed_occasions, old_entry
from logitlab.classroom.grades.question_holds import question_holds, revision_gains
from logitlab.classroom.grades.returned import unasked_falls
from logitlab.classroom.grades.standings import NOT_SUBMITTED, Standing
from logitlab.classroom.marking.written_answers import Attempt
from logitlab.classroom.storage.folder import StoredResult
from logitlab.classroom.storage.state import NOT_KEPT, Doubt, Handin
from logitlab.classroom.students.accounts import Account, Accounts
from logitlab.classroom.students.course import GradedClass
from logitlab.classroom.students.data_ids import DataIds
from logitlab.course.people import Person
from logitlab.policy.entries import TOTAL, Entry
from logitlab.policy.holds import Code, Hold
from logitlab.support.files import quoted

_DOUBTS = {
    Doubt.OLDER: (
        Code.OLDER_UPLOAD,
        "This upload seems older than the one that it replaces. Was an old download graded?",
        "Grade the latest download again.",
    ),
    Doubt.ORDER_UNKNOWN: (
        Code.OLDER_UPLOAD,
        "This upload earns less than the one that it replaces, and nothing shows that it is newer. "
        "Was an old download graded?",
        "Grade the latest download again.",
    ),
    Doubt.OLDER_ROW: (
        Code.OLDER_UPLOAD,
        "These answers had been corrected, and are now as before. Was an old file graded?",
        "Grade the latest file again.",
    ),
    Doubt.SUPPLIED_FIRST: (
        Code.SUPPLIED_FIRST,
        "This upload came after the file that you supplied, and has taken its place.",
        "To have your file count, grade it again alone.",
    ),
    Doubt.LATER_UNUSABLE: (
        Code.SUPPLIED_FILE,
        "A later upload cannot be graded, so the file that you supplied still counts.",
        "",
    ),
    Doubt.MAY_BE_LATER: (
        Code.SUPPLIED_FILE,
        "The file that you supplied still counts. It is from before uploads were kept.",
        "Check that the student has not handed in again since.",
    ),
    Doubt.MAY_BE_REVISION: (
        Code.REVISION,
        "New work came after grades had gone out, and is taken for a revision.",
        "To have it replace the first attempt in full, grade the download with --student KEY.",
    ),
    Doubt.NOTHING_TO_REVISE: (
        Code.REVISION,
        "This came as a revision, but no earlier work could be graded, so it counts in full.",
        "To give less, override the total.",
    ),
}
ABOUT_THE_HANDIN = {code for code, _, _ in _DOUBTS.values()}


class Holding:
    """Knows what holds depend on beyond one standing: the class's state, and all its results."""

    def __init__(
        self,
        graded: GradedClass,
        accounts: Accounts,
        bank: Bank,
        records: Mapping[str, StoredResult],
    ) -> None:
        self.graded, self.bank, self.records = graded, bank, records
        self.confirmed = set(graded.state.confirmed)
        on_time = [entry for entry in accounts.unplaced if not entry.matters_only_if_late]
        self._unplaced = {False: _of_unplaced(on_time), True: _of_unplaced(accounts.unplaced)}
        people = accounts.people
        self._unmatched: dict[Person | None, str] = {  # an upload, by each student it may be from
            person: key
            for key, match in people.matches.items()
            if match.problem and key in accounts.by_key and key not in accounts.owners.group_named
            if not people.uploader(key).is_enrolled
            for person in match.people or people.roster.named(accounts.by_key[key].name)
        }
        self._refused = [(row, people.resolve(row.row.student)) for row in graded.state.refused]
        self.data_ids = DataIds(accounts, records)
        kinds = bank.automatic().items()
        self._on_own_data = [name for name, kind in kinds if kind.identity_variable]

    def holds_of(self, standing: Standing) -> tuple[Hold, ...]:
        """All that stands between this grade and the gradebook, and all that is worth a look."""
        if standing.account.is_absent:
            return tuple(self._of_absence(standing.account))
        found = list(self._of_missing_results(standing))
        if standing.is_excused:
            found += self._of_excusal(standing)
        else:
            found += [*self._of_settings(standing), *self._of_gradebook(standing)]
            if TOTAL not in standing.grade.overridden:  # which settles all doubts about the work
                found += [*self._of_work(standing), *self._of_lateness(standing)]
            found += self._of_fall(standing)
        return tuple(
            _with_way_to_confirm(hold, standing)
            for hold in dict.fromkeys(found)
            if hold.subject is None or hold.confirmation not in self.confirmed
        )

    def _of_absence(self, account: Account) -> Iterator[Hold]:
        """Why it may be wrong that the term counts a zero for somebody who has no work here."""
        assert account.row
        row, name = account.row.row, self.bank.assignment
        if key := self._unmatched.get(account.person):
            why = f"The upload {key} of {name} may be theirs."
            yield Hold(Code.NOT_SUBMITTED, why, "If it is, say so with `same_as`.")
        elif not account.row.export:
            why = f"An earlier logitlab did not store whether they are excused from {name}."
            yield Hold(Code.GRADEBOOK_CELL, why, "Give `gradebook` its export again.")
        elif cell := row.words or (f"{row.points:g}" if row.points else ""):
            why = f"The gradebook says {cell!r} for {name}."
            yield Hold(Code.GRADEBOOK_CELL, why, "Override the total, or excuse them.")
        elif row.alias and not (row.lacks_work or row.draft_status):
            why = f"Moodle has work of theirs for {name}, which no download has brought."
            yield Hold(Code.NOT_SUBMITTED, why, "Grade a new download.")

    def _of_missing_results(self, standing: Standing) -> Iterator[Hold]:
        """Even a total that needs no result waits, since the feedback would lack it."""
        needs_none = standing.is_excused or TOTAL in standing.grade.overridden
        for attempt in standing.attempts:
            if attempt.result.status == MISSING:
                why = f"Its result is missing from {self.graded.folder.student(attempt.key)}."
                how = "Restore that folder, or run `grade`, with the download if no copy is kept."
                yield Hold(Code.UNREADABLE, why, how, subject=attempt.key if needs_none else None)

    def _of_excusal(self, standing: Standing) -> Iterator[Hold]:
        terms = standing.account.terms
        if terms.get("excused") and (entry := terms.overrides.get(TOTAL)):
            why = f"They are excused, but {entry.name!r} in {entry.place} gives them a total."
            yield Hold(Code.BAD_ENTRY, why, "Keep one.")

    def _of_settings(self, standing: Standing) -> Iterator[Hold]:
        account, rules = standing.account, standing.rules
        yield from (hold for hold in account.terms.conflicts if hold.code is Code.BAD_ENTRY)
        yield from rules.bad_overrides(account.terms, self.bank.points)
        for entry, then, now in changed_occasions(self.graded, account):
            if (then.upload, then.lateness) != (now.upload, now.lateness):
                if entry.table == "overrides" or rules.counts_days:
                    yield old_entry(entry, now)
            elif revision_gains(standing, entry.question):
                why = f"{entry.name!r} in {entry.place} hides the gain of a later revision."
                subject = f"{entry.name} {now.value} {now.upload} {now.revisions}"
                yield Hold(Code.OLD_ENTRY, why, "Change it.", subject=subject)
        if account.other_uploads:
            why = f"{', '.join(account.other_uploads)} is the same student's upload."
            yield Hold(Code.SEVERAL_UPLOADS, why, "Grade with --drop and the key that should go.")
        if _may_be_anybody(account):
            yield from self._unplaced[bool(standing.grade.days_late)]
        if account.is_regrouped:
            why = "The groups have changed since this class was graded, which changes these grades."
            how = "If the change is for another assignment, undo it, and give that its own list."
            yield Hold(Code.NEW_GROUPS, why, how, subject="")

    def _of_gradebook(self, standing: Standing) -> Iterator[Hold]:
        if (kept := standing.account.row) is None:
            return
        row = kept.row
        if kept.was_left_out:
            why = (
                "The last upload left this student out, and an earlier logitlab did not store why."
            )
            yield Hold(Code.GRADEBOOK_CELL, why, "Give `gradebook` the export again.")
        elif row.words:
            how = "Excuse the student in course.toml, or clear the cell and give `gradebook` that."
            yield Hold(Code.GRADEBOOK_CELL, f"The gradebook says {row.words!r}.", how)
        elif row.locked and (row.points is None or abs(row.points - standing.grade.total) > 0.011):
            how = "Unlock it and give `gradebook` a new worksheet, or override the total to agree."
            yield Hold(Code.GRADEBOOK_CELL, "The grade is locked in the gradebook.", how)

    def _of_work(self, standing: Standing) -> Iterator[Hold]:
        account = standing.account
        if account.group and (keys := account.group.differing):
            why = f"{account.group.name} has handed in different work: {', '.join(keys)}."
            if account.handin is None or (standing.is_group and not account.group.is_agreed):
                yield Hold(
                    Code.GROUP_DIFFERS, why, "Keep one: grade with --drop and each other key."
                )
                return
            if account.key in keys:
                yield Hold(Code.LOOK, why, subject=_upload(account.handin))
        if (handin := account.handin) is None:
            gone_out = (
                f" A grade of {account.returned.total:g} has gone out." if account.returned else ""
            )
            if not account.is_regrouped:
                yield Hold(
                    Code.NOT_SUBMITTED, f"Nothing was handed in.{gone_out}", "Override the total."
                )
            return
        yield from self._of_choice(standing, handin)
        yield from self._of_refused_rows(account, handin)
        for attempt, own in zip(standing.attempts, account.handins, strict=True):
            for hold in self._of_attempt(standing, attempt, own):
                yield replace(hold, why=f"In {own.key}: {hold.why}") if own.revises else hold
        if account.revisions and standing.rules.settings.recover is None:
            why = f"There is a revision, but {standing.rules.table()} has no `recover`."
            yield Hold(Code.BAD_ENTRY, why, "Put it back.")

    def _of_choice(self, standing: Standing, handin: Handin) -> Iterator[Hold]:
        """Doubts whether this is the upload that should count."""
        is_worse = handin.earns_less(standing.attempts[0].result)
        if handin.doubt and (handin.doubt is not Doubt.ORDER_UNKNOWN or is_worse):
            yield Hold(*_DOUBTS[handin.doubt], subject=handin.key)
        for revision in standing.account.revisions:
            if revision.doubt:
                yield Hold(*_DOUBTS[revision.doubt], subject=revision.key)
        for kept in standing.account.rows:
            if kept.is_from_other_term and kept.upload == handin.own:
                why = "This upload is from an earlier download, of a class that the export lacks."
                how = f"If it is from another term, grade with --drop {_word(handin.key)}."
                yield Hold(Code.EARLIER_TERM, why, how, subject=_upload(handin))
            if kept.row.draft_status and not standing.account.terms.has_time:
                why = f"The worksheet says {kept.row.draft_status!r}."
                how = "Give its time in `handed_in`, or override the total."
                yield Hold(Code.DRAFT, why, how, subject=_upload(handin))

    def _of_refused_rows(self, account: Account, handin: Handin) -> Iterator[Hold]:
        """Of a quiz: rows that have this student or their sheet, and may be the right one."""
        sheet = handin.typed.sheet_number if handin.typed else None
        for refused, people in self._refused:
            if account.person in people or refused.row.sheet_number == sheet:
                why = f"{refused.row.place} has this student or their sheet, and was refused."
                how = "Mend or delete that row, and grade its file again."
                subject = f"{_upload(handin)} {digest(repr(refused.row))}"
                yield Hold(Code.REFUSED_ROW, why, how, subject=subject)

    def _of_attempt(self, standing: Standing, attempt: Attempt, handin: Handin) -> Iterator[Hold]:
        result, subject = attempt.result, _upload(handin)
        if result.status == MISSING:
            return
        if result.status != "graded":
            why = f"{result.status.capitalize()}: {result.reason}"
            how = "Grade a better file, or override the total."
            yield Hold(Code.UNREADABLE, why, how, subject=subject if handin.revises else None)
            return
        yield from self._of_conditions(handin)
        yield from question_holds(standing, attempt, subject)
        is_blank = all(e.state == "not started" for e in result.exercises)
        if is_blank and not standing.grade.overridden and not handin.typed:
            why = "Nothing is started. Was the notebook saved before it was handed in?"
            yield Hold(Code.BLANK, why, subject=subject)
        if result.remarks:  # other work in the upload, or a damaged file
            has_lost = any(map(standing.lost_on, standing.grade.points))
            has_lost = has_lost or any(e.earned < e.possible for e in result.exercises)
            hold = Hold(Code.OTHER_FILE, " ".join(result.remarks), subject=subject)
            if hold.confirmation not in self.confirmed:
                yield hold if has_lost else replace(hold, code=Code.LOOK)
        if questions := list(filter(standing.is_open, self._on_own_data)):
            yield from self.data_ids.holds(standing.account, result.identity, questions, subject)

    def _of_conditions(self, handin: Handin) -> Iterator[Hold]:
        """Identical work must not get two grades, because one upload could not be graded again."""
        record, conditions = self.records[handin.key], self.graded.state.conditions
        is_of_format_1 = record.upload == NOT_KEPT
        which = "this upload" if handin.replacement is None else "the file that you supplied"
        how = f"Give {which} to `grade` again."
        if is_of_format_1 and not self.bank.judge_digest:  # the cases are still the same
            if conditions:
                yield Hold(
                    Code.LOOK, "Graded by an earlier logitlab.", how, subject=_upload(handin)
                )
        elif is_of_format_1 or conditions not in ("", record.conditions):
            why = "Graded on other cases, limits or versions than the rest of the class."
            yield Hold(Code.EARLIER_CASES, why, how, subject=f"{_upload(handin)} {conditions}")

    def _of_lateness(self, standing: Standing) -> Iterator[Hold]:
        doubt = standing.lateness.doubt
        if doubt and standing.rules.counts_days and self.graded.is_for_credit:
            yield doubt

    def _of_fall(self, standing: Standing) -> Iterator[Hold]:
        before, grade = standing.account.returned, standing.grade
        has_total = TOTAL in grade.overridden or (
            standing.result.status not in (NOT_SUBMITTED, MISSING) and not standing.unscored
        )
        if before and has_total and (parts := unasked_falls(standing)):
            now = f"{grade.total:g} / {grade.max_total:g}"
            why = (
                f"It went out as {before.total:g} / {before.out_of:g}, and would now be {now} "
                f"({', '.join(parts)})."
            )
            subject = f"{before.key} {before.version} {now}"
            yield Hold(Code.LOWERED, why, "Undo the change, or override.", subject=subject)


def _may_be_anybody(account: Account) -> bool:
    """Whether this work's student may have ids that no export has shown yet."""
    person, handin = account.person, account.handin
    if person is None or handin is None or not handin.student.lacks_logins:
        return False
    return person.is_anonymous or not person.is_enrolled


def _of_unplaced(entries: Sequence[Entry]) -> list[Hold]:
    """One hold for all the entries whose students have not been found."""
    if not entries:
        return []
    names = sorted({entry.name for entry in entries})
    more = f" and {len(names) - 3} more" if len(names) > 3 else ""
    listed = ", ".join(map(repr, names[:3])) + more
    why = f"course.toml names {listed}, and no export has shown whose upload that is."
    how = (
        "Give `gradebook` the export of each section, or correct the entry. Under anonymous "
        "marking, give the student's key in `same_as`."
    )
    return [Hold(Code.UNKNOWN_ID, why, how, subject=digest(*names))]


def _with_way_to_confirm(hold: Hold, standing: Standing) -> Hold:
    if hold.subject is None:
        return hold
    # A doubt about an upload is settled for the whole group that shares it.
    key = standing.key if hold.is_personal else standing.work
    name = str(hold.code) if hold.is_of_class else _word(key or standing.key)
    return replace(hold, confirm_with=name)


def _upload(handin: Handin) -> str:
    return f"{handin.key} {handin.current}"


def _word(key: str) -> str:
    """The key in quotes, as one word of a command."""
    return f"'{key}'" if quoted(key) == key else quoted(key)
