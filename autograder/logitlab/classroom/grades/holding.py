"""Decide which holds a grade has. Start at `HoldFinder.find_holds`.

The package's `__init__.py` says how to add a hold.
"""

from collections.abc import Iterator, Mapping, Sequence

from msgspec.structs import replace

from logitlab.assignment.bank import Bank
from logitlab.assignment.digests import digest
from logitlab.classroom.grades.attempts import MISSING
from logitlab.classroom.grades.override_targets import entries_for_other_uploads, old_entry_hold
from logitlab.classroom.grades.question_holds import override_hides_revision_gain, question_holds
from logitlab.classroom.grades.sent_grades import unexplained_falls
from logitlab.classroom.grades.standings import NOT_SUBMITTED, Standing
from logitlab.classroom.marking.written_answers import Attempt
from logitlab.classroom.storage.folder import StoredResult
from logitlab.classroom.storage.state import NOT_KEPT, Handin, UploadDoubt
from logitlab.classroom.students.accounts import Account, Accounts
from logitlab.classroom.students.course import GradedClass
from logitlab.classroom.students.data_ids import DataIds
from logitlab.course.people import Person
from logitlab.policy.entries import TOTAL, Entry
from logitlab.policy.holds import Code, Hold
from logitlab.support.files import quote_for_shell

# A locked grade may differ from ours by a hundredth, as the gradebook rounds it.
_LOCKED_GRADE_TOLERANCE = 0.011
_MAX_NAMES = 3  # in one message

# For each doubt about an upload: its hold's code, why the grade waits, and how to settle it.
_DOUBTS = {
    UploadDoubt.OLDER: (
        Code.OLDER_UPLOAD,
        "This upload seems older than the one that it replaces. Was an old download graded?",
        "Grade the latest download again.",
    ),
    UploadDoubt.ORDER_UNKNOWN: (
        Code.OLDER_UPLOAD,
        "This upload earns less than the one that it replaces, and nothing shows that it is newer. "
        "Was an old download graded?",
        "Grade the latest download again.",
    ),
    UploadDoubt.OLDER_ROW: (
        Code.OLDER_UPLOAD,
        "These answers had been corrected, and are now as before. Was an old file graded?",
        "Grade the latest file again.",
    ),
    UploadDoubt.SUPPLIED_FIRST: (
        Code.SUPPLIED_FIRST,
        "This upload came after the file that you supplied, and has taken its place.",
        "To have your file count, grade it again alone.",
    ),
    UploadDoubt.LATER_UNUSABLE: (
        Code.SUPPLIED_FILE,
        "A later upload cannot be graded, so the file that you supplied still counts.",
        "",
    ),
    UploadDoubt.MAY_BE_LATER: (
        Code.SUPPLIED_FILE,
        "The file that you supplied still counts. It is from before uploads were kept.",
        "Check that the student has not handed in again since.",
    ),
    UploadDoubt.MAY_BE_REVISION: (
        Code.REVISION,
        "New work came after grades had gone out, and is taken for a revision.",
        "To have it replace the first attempt in full, grade the download with --student KEY.",
    ),
    UploadDoubt.NOTHING_TO_REVISE: (
        Code.REVISION,
        "This came as a revision, but no earlier work could be graded, so it counts in full.",
        "To give less, override the total.",
    ),
}
# Confirming one of these clears `Handin.doubt`, and stores no confirmation.
CODES_OF_UPLOAD_DOUBTS = {code for code, _, _ in _DOUBTS.values()}


class HoldFinder:
    """Finds the holds of each standing in one class. Each `_..._holds` method covers a topic."""

    def __init__(
        self,
        graded_class: GradedClass,
        accounts: Accounts,
        bank: Bank,
        records: Mapping[str, StoredResult],
    ) -> None:
        self.graded_class, self.bank, self.records = graded_class, bank, records
        self.confirmed = set(graded_class.state.confirmed)
        # Entries of course.toml whose students are not found. An extension, say, could not
        # change the grade of work that is on time.
        always_matter = [
            entry for entry in accounts.unmatched_entries if not entry.matters_only_if_late
        ]
        self._unknown_id_if_on_time = _unknown_id_holds(always_matter)
        self._unknown_id_if_late = _unknown_id_holds(accounts.unmatched_entries)
        self._unmatched = _unmatched_uploads(accounts)
        people = accounts.people
        self._refused = [
            (row, people.resolve(row.row.student)) for row in graded_class.state.refused
        ]
        self.data_ids = DataIds(accounts, records)
        kinds = bank.automatic().items()
        self._questions_on_own_data = [name for name, kind in kinds if kind.identity_variable]

    def find_holds(self, standing: Standing) -> tuple[Hold, ...]:
        """Return all the holds of a standing, blocking or not, except those already confirmed."""
        if standing.account.is_absent:
            return tuple(self._absence_holds(standing.account))
        found = list(self._missing_result_holds(standing))
        if standing.is_excused:
            found += self._excusal_holds(standing)
        else:
            found += [*self._settings_holds(standing), *self._gradebook_holds(standing)]
            # An override of the total settles all doubts about the work and its lateness.
            if TOTAL not in standing.grade.overridden:
                found += [*self._work_holds(standing), *self._lateness_holds(standing)]
            found += self._lowered_grade_holds(standing)
        return tuple(
            _with_way_to_confirm(hold, standing)
            for hold in dict.fromkeys(found)
            if hold.subject is None or hold.confirmation not in self.confirmed
        )

    def _absence_holds(self, account: Account) -> Iterator[Hold]:
        """Yield a hold if it may be wrong to count a zero for a student with no work here."""
        assert account.row
        row, name = account.row.row, self.bank.assignment
        if key := self._unmatched.get(account.person):
            why = f"The upload {key} of {name} may be theirs."
            yield Hold(Code.NOT_SUBMITTED, why, "If it is, say so with `same_as`.")
        elif not account.row.export:
            why = f"An earlier logitlab did not store whether they are excused from {name}."
            yield Hold(Code.GRADEBOOK_CELL, why, "Give `gradebook` its export again.")
        elif row.words or row.points:
            cell = row.words or f"{row.points:g}"
            why = f"The gradebook says {cell!r} for {name}."
            yield Hold(Code.GRADEBOOK_CELL, why, "Override the total, or excuse them.")
        elif row.alias and not (row.lacks_work or row.draft_status):
            why = f"Moodle has work of theirs for {name}, which no download has brought."
            yield Hold(Code.NOT_SUBMITTED, why, "Grade a new download.")

    def _missing_result_holds(self, standing: Standing) -> Iterator[Hold]:
        """Yield a hold for each attempt whose record.json is missing, or is of another upload.

        Even a total that needs no result waits, since the feedback would lack it. Only such a hold
        can be confirmed.
        """
        needs_none = standing.is_excused or TOTAL in standing.grade.overridden
        for attempt in standing.attempts:
            if attempt.result.status == MISSING:
                why = f"Its result is missing from {self.graded_class.folder.student(attempt.key)}."
                how = "Restore that folder, or run `grade`, with the download if no copy is kept."
                yield Hold(Code.UNREADABLE, why, how, subject=attempt.key if needs_none else None)

    def _excusal_holds(self, standing: Standing) -> Iterator[Hold]:
        """Yield a hold if course.toml both excuses the student and gives them a total."""
        terms = standing.account.terms
        if terms.get("excused") and (entry := terms.overrides.get(TOTAL)):
            why = f"They are excused, but {entry.name!r} in {entry.place} gives them a total."
            yield Hold(Code.BAD_ENTRY, why, "Keep one.")

    def _settings_holds(self, standing: Standing) -> Iterator[Hold]:
        """Yield the holds about the student's entries in course.toml, their identity and group."""
        account, rules = standing.account, standing.rules
        yield from (hold for hold in account.terms.conflicts if hold.code is Code.BAD_ENTRY)
        yield from rules.bad_overrides(account.terms, self.bank.points)
        for entry, written_for, present in entries_for_other_uploads(self.graded_class, account):
            if (written_for.upload, written_for.lateness) != (present.upload, present.lateness):
                if entry.table == "overrides" or rules.penalises_lateness:
                    yield old_entry_hold(entry, present)
            elif override_hides_revision_gain(standing, entry.question):
                why = f"{entry.name!r} in {entry.place} hides the gain of a later revision."
                subject = f"{entry.name} {present.value} {present.upload} {present.revisions}"
                yield Hold(Code.OLD_ENTRY, why, "Change it.", subject=subject)
        if account.other_uploads:
            why = f"{', '.join(account.other_uploads)} is the same student's upload."
            yield Hold(Code.SEVERAL_UPLOADS, why, "Grade with --drop and the key that should go.")
        if _may_have_unknown_ids(account):
            is_late = bool(standing.grade.days_late)
            yield from self._unknown_id_if_late if is_late else self._unknown_id_if_on_time
        if account.is_regrouped:
            why = "The groups have changed since this class was graded, which changes these grades."
            how = "If the change is for another assignment, undo it, and give that its own list."
            yield Hold(Code.NEW_GROUPS, why, how, subject="")

    def _gradebook_holds(self, standing: Standing) -> Iterator[Hold]:
        """Yield a hold if the student's cell in the gradebook should not simply be overwritten."""
        if (stored := standing.account.row) is None:
            return
        row = stored.row
        if stored.was_left_out:
            why = (
                "The last upload left this student out, and an earlier logitlab did not store why."
            )
            yield Hold(Code.GRADEBOOK_CELL, why, "Give `gradebook` the export again.")
        elif row.words:
            how = "Excuse the student in course.toml, or clear the cell and give `gradebook` that."
            yield Hold(Code.GRADEBOOK_CELL, f"The gradebook says {row.words!r}.", how)
        elif row.locked and (
            row.points is None or abs(row.points - standing.grade.total) > _LOCKED_GRADE_TOLERANCE
        ):
            how = "Unlock it and give `gradebook` a new worksheet, or override the total to agree."
            yield Hold(Code.GRADEBOOK_CELL, "The grade is locked in the gradebook.", how)

    def _work_holds(self, standing: Standing) -> Iterator[Hold]:
        """Yield the holds about what was handed in: which upload counts, and what is in it."""
        account = standing.account
        if account.group and (keys := account.group.conflicting_uploads):
            why = f"{account.group.name} has handed in different work: {', '.join(keys)}."
            if account.handin is None or (standing.is_group and not account.group.uploads_agree):
                yield Hold(
                    Code.GROUP_DIFFERS, why, "Keep one: grade with --drop and each other key."
                )
                return
            if account.key in keys:
                yield Hold(Code.LOOK, why, subject=_upload_subject(account.handin))
        if (handin := account.handin) is None:
            why = "Nothing was handed in."
            if account.sent_grade:
                why += f" A grade of {account.sent_grade.total:g} has gone out."
            if not account.is_regrouped:
                yield Hold(Code.NOT_SUBMITTED, why, "Override the total.")
            return
        yield from self._which_upload_holds(standing, handin)
        yield from self._refused_row_holds(account, handin)
        for attempt, own in zip(standing.attempts, account.handins, strict=True):
            for hold in self._attempt_holds(standing, attempt, own):
                yield replace(hold, why=f"In {own.key}: {hold.why}") if own.revises else hold
        if account.revisions and standing.rules.settings.recover is None:
            why = f"There is a revision, but {standing.rules.table_name()} has no `recover`."
            yield Hold(Code.BAD_ENTRY, why, "Put it back.")

    def _which_upload_holds(self, standing: Standing, handin: Handin) -> Iterator[Hold]:
        """Yield a hold for each doubt about whether this upload is the one that should count."""
        is_worse = handin.earns_less_than_replaced(standing.attempts[0].result)
        if handin.doubt and (handin.doubt is not UploadDoubt.ORDER_UNKNOWN or is_worse):
            yield Hold(*_DOUBTS[handin.doubt], subject=handin.key)
        for revision in standing.account.revisions:
            if revision.doubt:
                yield Hold(*_DOUBTS[revision.doubt], subject=revision.key)
        for stored in standing.account.export_rows:
            if stored.is_from_other_term and stored.upload == handin.own:
                why = "This upload is from an earlier download, of a class that the export lacks."
                how = f"If it is from another term, grade with --drop {_quoted_key(handin.key)}."
                yield Hold(Code.EARLIER_TERM, why, how, subject=_upload_subject(handin))
            if stored.row.draft_status and not standing.account.terms.has_time:
                why = f"The worksheet says {stored.row.draft_status!r}."
                how = "Give its time in `handed_in`, or override the total."
                yield Hold(Code.DRAFT, why, how, subject=_upload_subject(handin))

    def _refused_row_holds(self, account: Account, handin: Handin) -> Iterator[Hold]:
        """Yield a hold for each refused row of a quiz that has this student or their sheet.

        That row may be the right one.
        """
        sheet = handin.typed.sheet_number if handin.typed else None
        for refused, people in self._refused:
            if account.person in people or refused.row.sheet_number == sheet:
                why = f"{refused.row.place} has this student or their sheet, and was refused."
                how = "Mend or delete that row, and grade its file again."
                subject = f"{_upload_subject(handin)} {digest(repr(refused.row))}"
                yield Hold(Code.REFUSED_ROW, why, how, subject=subject)

    def _attempt_holds(
        self, standing: Standing, attempt: Attempt, handin: Handin
    ) -> Iterator[Hold]:
        """Yield the holds about the result of one upload, be it a first attempt or a revision."""
        result, subject = attempt.result, _upload_subject(handin)
        if result.status == MISSING:
            return
        if result.status != "graded":
            why = f"{result.status.capitalize()}: {result.reason}"
            how = "Grade a better file, or override the total."
            yield Hold(Code.UNREADABLE, why, how, subject=subject if handin.revises else None)
            return
        yield from self._grading_conditions_holds(handin)
        yield from question_holds(standing, attempt, subject)
        is_blank = all(e.state == "not started" for e in result.exercises)
        if is_blank and not standing.grade.overridden and not handin.typed:
            why = "Nothing is started. Was the notebook saved before it was handed in?"
            yield Hold(Code.BLANK, why, subject=subject)
        if result.remarks:  # such as other work in the upload, or a damaged file
            has_lost = any(map(standing.lost_on, standing.grade.points))
            has_lost = has_lost or any(e.earned < e.possible for e in result.exercises)
            hold = Hold(Code.OTHER_FILE, " ".join(result.remarks), subject=subject)
            if hold.confirmation not in self.confirmed:
                yield hold if has_lost else replace(hold, code=Code.LOOK)
        if questions := list(filter(standing.score_counts, self._questions_on_own_data)):
            yield from self.data_ids.holds(standing.account, result.identity, questions, subject)

    def _grading_conditions_holds(self, handin: Handin) -> Iterator[Hold]:
        """Yield a hold if this upload could not be graded again when the rest of the class was.

        Identical work must not get two grades.
        """
        record, conditions = self.records[handin.key], self.graded_class.state.conditions
        is_of_format_1 = record.upload == NOT_KEPT
        which = "this upload" if handin.replacement is None else "the file that you supplied"
        how = f"Give {which} to `grade` again."
        if is_of_format_1 and not self.bank.judge_digest:  # the cases are still the same
            if conditions:
                yield Hold(
                    Code.LOOK,
                    "Graded by an earlier logitlab.",
                    how,
                    subject=_upload_subject(handin),
                )
        elif is_of_format_1 or conditions not in ("", record.conditions):
            why = "Graded on other cases, limits or versions than the rest of the class."
            yield Hold(
                Code.EARLIER_CASES, why, how, subject=f"{_upload_subject(handin)} {conditions}"
            )

    def _lateness_holds(self, standing: Standing) -> Iterator[Hold]:
        """Yield the hold that late_days.py found, if late days matter for this assignment."""
        doubt = standing.lateness.doubt
        if doubt and standing.rules.penalises_lateness and self.graded_class.is_for_credit:
            yield doubt

    def _lowered_grade_holds(self, standing: Standing) -> Iterator[Hold]:
        """Yield a hold if the total is below the one that went out, and nobody asked for that."""
        before, grade = standing.account.sent_grade, standing.grade
        has_total = TOTAL in grade.overridden or (
            standing.result.status not in (NOT_SUBMITTED, MISSING) and not standing.unscored
        )
        if before and has_total and (parts := unexplained_falls(standing)):
            now = f"{grade.total:g} / {grade.max_total:g}"
            why = (
                f"It went out as {before.total:g} / {before.out_of:g}, and would now be {now} "
                f"({', '.join(parts)})."
            )
            subject = f"{before.key} {before.version} {now}"
            yield Hold(Code.LOWERED, why, "Undo the change, or override.", subject=subject)


def _unmatched_uploads(accounts: Accounts) -> dict[Person | None, str]:
    """Return the key of each upload that is matched to nobody, by every student it may be from."""
    people = accounts.people
    found: dict[Person | None, str] = {}
    for key, match in people.matches.items():
        is_students = key in accounts.by_key and key not in accounts.owners.group_by_upload_key
        if match.problem and is_students and not people.uploader(key).is_enrolled:
            for person in match.people or people.roster.named(accounts.by_key[key].name):
                found[person] = key
    return found


def _may_have_unknown_ids(account: Account) -> bool:
    """Return whether this work's student may have ids that no export has shown yet.

    An entry of course.toml that matches nobody could then be theirs.
    """
    person, handin = account.person, account.handin
    if person is None or handin is None or not handin.student.may_have_more_ids:
        return False
    return person.is_anonymous or not person.is_enrolled


def _unknown_id_holds(entries: Sequence[Entry]) -> list[Hold]:
    """Return a single hold for the entries whose students are not found, if there are any."""
    if not entries:
        return []
    names = sorted({entry.name for entry in entries})
    listed = ", ".join(map(repr, names[:_MAX_NAMES]))
    if len(names) > _MAX_NAMES:
        listed += f" and {len(names) - _MAX_NAMES} more"
    why = f"course.toml names {listed}, and no export has shown whose upload that is."
    how = (
        "Give `gradebook` the export of each section, or correct the entry. Under anonymous "
        "marking, give the student's key in `same_as`."
    )
    return [Hold(Code.UNKNOWN_ID, why, how, subject=digest(*names))]


def _with_way_to_confirm(hold: Hold, standing: Standing) -> Hold:
    """Return the hold with the word that --confirm takes for it, if it can be confirmed."""
    if hold.subject is None:
        return hold
    # A doubt about an upload is settled for the whole group that shares it.
    key = standing.key if hold.is_confirmed_per_member else standing.upload_key
    name = str(hold.code) if hold.is_class_wide else _quoted_key(key or standing.key)
    return replace(hold, confirm_with=name)


def _upload_subject(handin: Handin) -> str:
    """Return a hold's `subject` for an upload, so that a new upload brings the hold back."""
    return f"{handin.key} {handin.counting_digest}"


def _quoted_key(key: str) -> str:
    """Return the key in quotes, as one word of a command."""
    return f"'{key}'" if quote_for_shell(key) == key else quote_for_shell(key)
