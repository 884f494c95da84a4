"""Take a file of typed answers into a quiz's class. Each row becomes a hand-in, or is refused.

A file that comes again corrects its own rows. It never overrules a row of another file, unless the
instructor names the student.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Hashable, Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from logitlab.assignment.digests import digest
from logitlab.classroom.storage.opening import OpenClass
from logitlab.classroom.storage.state import Handin, RefusedRow, UploadDoubt
from logitlab.classroom.students.accounts import Accounts
from logitlab.course.people import CANVAS, KEY, MOODLE, SCHOOL, Person, fold_id
from logitlab.intake.submission import UploadLabel
from logitlab.intake.uploads import safe_key, student_key
from logitlab.quizzes.scoring import row_digest, why_unusable
from logitlab.quizzes.stored import Quiz
from logitlab.sheets.quiz_answers import TypedRow
from logitlab.support.errors import UserError

HOW_TO_MEND = (
    "Mend or delete these rows, and grade their file again. If the roster lacks a student, first "
    "give `gradebook` an export that lists them."
)
_MANY_ROWS = 5  # an empty column of fewer rows may be chance
_ISSUERS = (SCHOOL, CANVAS, MOODLE)  # whose ids a hand-in can carry, the most lasting first


@dataclass(frozen=True)
class _Entry:
    """A row whose sheet and student are both known."""

    row: TypedRow
    person: Person


class RowsImport:
    """Takes one file's rows into the class. Call `take` once."""

    def __init__(self, classroom: OpenClass, quiz: Quiz, accounts: Accounts) -> None:
        self.classroom = classroom
        self.state = classroom.state
        self.quiz = quiz
        self.accounts = accounts
        self.people = accounts.people
        self._refused: list[RefusedRow] = []
        for typed in classroom.policy.students:  # a table in course.toml makes a student known
            if not self.people.resolve(typed):
                self.people.roster.add_unconfirmed(typed)

    def take(
        self, file: str, rows: Sequence[TypedRow], only: Sequence[str], dropped: Collection[str]
    ) -> set[str]:
        """Update the state, and return the keys of the students whose rows count.

        If `only` names students, just their rows are taken, whatever another file has said.
        """
        same_files = self._earlier_copies(rows) | {file}
        entries = self._without_repeats(list(filter(None, map(self._entry_or_refuse, rows))))
        entries = self._refuse_duplicates(entries, "sheet", lambda entry: entry.row.sheet_number)
        entries = self._refuse_duplicates(entries, "student", lambda entry: entry.person)
        entries = [entry for entry in entries if self._own_key(entry.person) not in dropped]
        self._note_empty_columns([entry.row for entry in entries])
        if only:
            entries = [self._entry_of_student(typed, entries) for typed in only]
        else:
            entries = [entry for entry in entries if self._may_count(entry, same_files)]
        new_entries = [entry for entry in entries if only or self._is_changed(entry)]
        keys = {self._store(entry, is_forced=bool(only)) for entry in entries}
        self._take_back_sheets(entries, keys)
        self._update_refused(new_entries, same_files, is_whole_file=not only)
        self.state.handins = dict(sorted(self.state.handins.items()))
        return keys

    def _update_refused(
        self, new_entries: Sequence[_Entry], same_files: Collection[str], *, is_whole_file: bool
    ) -> None:
        """Drop the refusals that a new entry settles. A whole file also replaces its own."""
        earlier, new = self.state.refused, []
        if is_whole_file:
            earlier = [refused for refused in earlier if refused.row.file not in same_files]
            new = sorted(self._refused, key=lambda refused: refused.row.number)
        unsettled = [
            refused
            for refused in earlier
            if not any(self._settles(entry, refused.row) for entry in new_entries)
        ]
        self.state.refused = unsettled + new

    def _earlier_copies(self, rows: Sequence[TypedRow]) -> set[str]:
        """Return the paths under which this file came before, if it was moved or renamed.

        Those are the files of which most rows are here again.
        """
        here = {(row.sheet_number, fold_id(row.student)) for row in rows}
        known = [handin.typed for handin in self.state.handins.values() if handin.typed]
        known += [refused.row for refused in self.state.refused]
        sizes = Counter(row.file for row in known)
        again = Counter(r.file for r in known if (r.sheet_number, fold_id(r.student)) in here)
        return {file for file, count in again.items() if 2 * count > sizes[file]}

    def _refuse(self, row: TypedRow, why: str) -> None:
        self._refused.append(RefusedRow(row, why))

    def _entry_or_refuse(self, row: TypedRow) -> _Entry | None:
        """Return the row with its student, or refuse the row and return None."""
        people = [p for p in self.people.resolve(row.student) if _issuer(p)] if row.student else []
        reasons = [why_unusable(self.quiz, row), _why_no_student(row.student, people)]
        if why := " ".join(filter(None, reasons)):
            self._refuse(row, why)
            return None
        return _Entry(row, people[0])

    def _without_repeats(self, entries: Sequence[_Entry]) -> list[_Entry]:
        """Leave out each row that exactly repeats an earlier one. That needs no refusal."""
        firsts: dict[tuple[Person, str], _Entry] = {}
        for entry in entries:
            first = firsts.setdefault((entry.person, row_digest(entry.row)), entry)
            if first is not entry:
                self.classroom.notes.append(
                    f"{entry.row.place} is left out, since it repeats row {first.row.number}."
                )
        return list(firsts.values())

    def _refuse_duplicates(
        self, entries: Sequence[_Entry], what: str, value: Callable[[_Entry], Hashable]
    ) -> list[_Entry]:
        """Refuse all entries that share a `value`, and return the rest.

        Nothing says which of two such rows is the right one. `what` names the value in the message.
        """
        alike: defaultdict[Hashable, list[_Entry]] = defaultdict(list)
        for entry in entries:
            alike[value(entry)].append(entry)
        for group in alike.values():
            if len(group) == 1:
                continue
            for entry in group:
                other = next(other for other in group if other is not entry)
                why = f"This {what} is also in row {other.row.number}. Look at the sheets."
                self._refuse(entry.row, why)
        return [group[0] for group in alike.values() if len(group) == 1]

    def _note_empty_columns(self, rows: Sequence[TypedRow]) -> None:
        """Warn of each column that is empty in every row, since it may have been cleared."""
        cells: defaultdict[int, list[str]] = defaultdict(list)
        for row in rows:
            assert row.sheet_number
            for at in range(len(self.quiz.sheets[row.sheet_number].boxes)):
                cells[at].append(row.answers[at])
        self.classroom.notes += [
            f"Column a{at + 1} is empty for all {len(column)} sheets that have that box, so it "
            "earns nothing. Was it typed in?"
            for at, column in cells.items()
            if len(column) >= _MANY_ROWS and not any(column)
        ]

    def _entry_of_student(self, typed: str, entries: Sequence[_Entry]) -> _Entry:
        """Return the one entry of the student whom --student names."""
        people = self.people.resolve(typed)
        if len(theirs := [entry for entry in entries if entry.person in people]) != 1:
            raise UserError(f"--student {typed}: no single usable row of this file is theirs.")
        return theirs[0]

    def _may_count(self, entry: _Entry, same_files: Collection[str]) -> bool:
        """Return False, and say why, if another file has already given this student or sheet."""
        own = self.state.handins.get(self._own_key(entry.person))
        for handin in self.state.handins.values():
            old = handin.typed
            if old is None or old.file in same_files:
                continue
            if handin is own and row_digest(entry.row) in (own.own, *own.earlier):
                self.classroom.notes.append(
                    f"{entry.row.place} is left out, since {old.place} counts."
                )
                return False
            if handin is own or old.sheet_number == entry.row.sheet_number:
                why = (
                    f"Sheet {old.sheet_number} is already entered for {handin.key}, in "
                    f"{old.place}. To have this row count in its place, grade this file with "
                    f"--student {entry.row.student}."
                )
                self._refuse(entry.row, why)
                return False
        return True

    def _own_key(self, person: Person) -> str:
        """Return the key of the person's hand-in, or "" if they have none yet."""
        return next(iter(self.people.uploads_of(person)), "")

    def _is_changed(self, entry: _Entry) -> bool:
        """Return whether the row differs from the student's present hand-in, if any."""
        own = self.state.handins.get(self._own_key(entry.person))
        return own is None or own.own != row_digest(entry.row)

    def _store(self, entry: _Entry, *, is_forced: bool) -> str:
        """Make the row its student's hand-in, and return that hand-in's key."""
        new_digest, old = row_digest(entry.row), self.state.handins.get(self._own_key(entry.person))
        if old is None:
            handin = Handin(self._new_label(entry.person), new_digest, typed=entry.row)
        elif old.own == new_digest:
            handin = replace(old, typed=entry.row, doubt=None if is_forced else old.doubt)
        else:
            undoes_correction = new_digest in old.earlier and old.doubt is None and not is_forced
            earlier = tuple(known for known in (*old.earlier, old.own) if known != new_digest)
            doubt = UploadDoubt.OLDER_ROW if undoes_correction else None
            handin = replace(old, own=new_digest, typed=entry.row, earlier=earlier, doubt=doubt)
        self.state.handins[handin.key] = handin
        return handin.key

    def _new_label(self, person: Person) -> UploadLabel:
        """Make the label of a student's first hand-in.

        They get the key that they have in the course's other classes, if it is free here.
        """
        issuer = _issuer(person)
        ids = tuple(id_.text for id_ in person.ids if id_.issuer == issuer)
        key = next((id_.text for id_ in person.ids if id_.issuer == KEY), safe_key(ids[0]))
        others = [a.key for a in self.accounts.by_key.values() if a.person is not person]
        if key.casefold() in map(str.casefold, [*self.state.handins, *others]):
            key = student_key(key, digest(*ids)[:8])
        system = "" if issuer == SCHOOL else issuer
        return UploadLabel(key, person.name or ids[0], ids, system=system)

    def _take_back_sheets(self, entries: Sequence[_Entry], keys: Collection[str]) -> None:
        """Remove the hand-in of each student whose sheet a new row gives to somebody else."""
        rows = {entry.row.sheet_number: entry.row for entry in entries}
        for key, handin in list(self.state.handins.items()):
            if key not in keys and handin.typed and (row := rows.get(handin.typed.sheet_number)):
                del self.state.handins[key]
                self.classroom.folder.forget_result(key)
                self.classroom.notes.append(
                    f"{key} has no sheet now, since {row.place} gives theirs to {row.student}."
                )

    def _settles(self, entry: _Entry, refused: TypedRow) -> bool:
        """Return whether the entry is that refused row of another file, typed again."""
        if refused.sheet_number in self.quiz.sheets:
            return refused.sheet_number == entry.row.sheet_number
        return entry.person in self.people.resolve(refused.student)


def _issuer(person: Person) -> str:
    """Return the first of `_ISSUERS` that gave the person an id, or ""."""
    issuers = {id_.issuer for id_ in person.ids}
    return next((issuer for issuer in _ISSUERS if issuer in issuers), "")


def _why_no_student(typed: str, people: Sequence[Person]) -> str:
    """Return why the typed text names no single student, or "" if it does."""
    if not typed:
        return "It names no student."
    if len(people) > 1:
        return f"{typed!r} fits {people[0].label} and {people[1].label}. Type another id."
    if not people:
        return f"No student on the roster has the id or name {typed!r}."
    return ""
