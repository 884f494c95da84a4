"""Who gets a grade in a class, on which upload, and with which entries of course.toml."""

from collections import defaultdict
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain

from logitlab.classroom.storage.state import Handin, SentGrade, StoredRow
from logitlab.classroom.students.course import GradedClass
from logitlab.classroom.students.groups import Group
from logitlab.classroom.students.identifying import ClassPeople, row_key
from logitlab.classroom.students.owners import Owners
from logitlab.course.people import KEY, Id, Person
from logitlab.intake.uploads import safe_key
from logitlab.policy import Entry, Terms, terms_for
from logitlab.policy.entries import NO_TERMS, TOTAL


@dataclass
class Account:
    """The facts behind one row of grades.csv."""

    key: str
    name: str
    person: Person | None  # None in the row of an upload that is named after a group
    handin: Handin | None = None  # the first attempt that counts
    revisions: list[Handin] = field(default_factory=list)
    row: StoredRow | None = None  # their row in the gradebook's export
    uploader_row: StoredRow | None = None  # the row of the partner who handed in the group's work
    group: Group | None = None
    terms: Terms = NO_TERMS  # the entries of course.toml that apply to them
    # Keys of the same student's other uploads.
    other_uploads: list[str] = field(default_factory=list)
    is_regrouped: bool = False  # the groups have changed, in a way that changes their grade
    sent_grade: SentGrade | None = None  # their grade as it last went out
    is_absent: bool = False  # they are only in an export, so grades.csv has no row for them

    @property
    def upload_key(self) -> str:
        """The key of the upload that counts, which may be a partner's. "" if there is none."""
        return self.handin.key if self.handin else ""

    @property
    def handins(self) -> list[Handin]:
        """The first attempt, and then its revisions."""
        return [self.handin, *self.revisions] if self.handin else []

    @property
    def export_rows(self) -> list[StoredRow]:
        """The export's rows that bear on this work: the student's and the uploader's."""
        return [row for row in (self.row, self.uploader_row) if row]

    @property
    def is_excused(self) -> bool:
        """Whether course.toml or the gradebook excuses them."""
        return bool(self.terms.get("excused") or (self.row and self.row.row.is_excused))


class Accounts:
    """All of a class's accounts. Build it once all downloads and exports are in the roster."""

    def __init__(self, graded_class: GradedClass, people: ClassPeople) -> None:
        self.people, self._state = people, graded_class.state
        self._sent_grades = {
            self._recipient(record): record for record in graded_class.state.returned
        }
        self.owners = Owners(graded_class, people)
        self.by_key: dict[str, Account] = {}  # one for each row of grades.csv
        # Those in an export who have no work, and no entry that gives them a grade:
        self.absent: list[Account] = []
        self._by_person: dict[Person, list[Account]] = {}
        # By the key of the first attempt.
        self._revisions: defaultdict[str, list[Handin]] = defaultdict(list)
        for handin in graded_class.state.handins.values():
            self._revisions[handin.revises].append(handin)
        self._is_from_lms = any(
            h.student.may_have_more_ids for h in graded_class.state.handins.values()
        )
        self._add_accounts_with_uploads()
        with_work = [*self._by_person, *self.owners.group_of]
        # Somebody who seems to have handed in nothing may then be behind one of the uploads.
        self.has_anonymous_work = any(map(self.is_anonymous, with_work))
        self._add_accounts_without_uploads()
        self._finish()

    @cached_property
    def unmatched_entries(self) -> list[Entry]:
        """Entries of course.toml whose student is not found, but may be behind an upload."""
        entries = list(self.owners.unknown)
        if self.has_anonymous_work:
            for owner, own_entries in self.owners.entries.items():
                if not isinstance(owner, Person):
                    continue
                is_in_class = owner in self._by_person or self.people.row_of(owner)
                if not is_in_class:
                    entries += [entry for entry in own_entries if entry.table != "dropped"]
        return list(dict.fromkeys(entries))

    def of_person(self, person: Person) -> list[Account]:
        """Return the person's accounts: one at most, unless several uploads are theirs."""
        return self._by_person.get(person, [])

    def named(self, typed: str) -> list[Account]:
        """Return the accounts that an instructor may mean by a key, an id or a group's name."""
        if typed in self.by_key:
            return [self.by_key[typed]]
        owners = self.owners.named(typed)
        return [
            account
            for account in self.by_key.values()
            if account.person in owners or (account.group and account.group.name in owners)
        ]

    def has_upload(self, typed: str) -> bool:
        """Return whether a key, an id or a group's name is that of one of the class's uploads."""
        return typed in self._state.handins or any(a.upload_key == a.key for a in self.named(typed))

    def is_anonymous(self, person: Person) -> bool:
        """Return whether no id ties this student to their work on other assignments."""
        return person.is_anonymous or (
            self._is_from_lms and person in self.people.roster.unconfirmed
        )

    def _add_accounts_with_uploads(self) -> None:
        """Add an account for each first attempt, be it a student's or a group's."""
        for key, handin in self._state.first_attempts.items():
            if group := self.owners.group_by_upload_key.get(key):
                self._add(self._new_account(key, None, group, handin))
            else:
                person = self.people.uploader(key)
                self._add(self._new_account(key, person, self.owners.group_of.get(person), handin))

    def _add_accounts_without_uploads(self) -> None:
        """Add accounts for those with no upload: partners, and students who handed in nothing.

        Those who get no row in grades.csv go into `absent` instead.
        """
        owners = self.owners
        named = [owner for owner in owners.entries if isinstance(owner, Person)]
        must_be_shown = dict.fromkeys([*self._sent_grades, *owners.regrouped])
        listed = [person for person, _ in self.people.listed()]
        for person in dict.fromkeys([*owners.group_of, *named, *must_be_shown, *listed]):
            if person not in self._by_person:
                group = owners.group_of.get(person)
                shared = self._state.handins.get(group.upload_key) if group else None
                account = self._new_account(self._key_without_upload(person), person, group, shared)
                if person in must_be_shown or self._has_a_grade(account, person):
                    self._add(account)
                elif account.row and not account.row.row.is_test_student:
                    account.is_absent = True
                    self.absent.append(account)

    def _finish(self) -> None:
        """Fill in the fields that need all accounts, and remove the dropped students."""
        regrouped = set(self.owners.regrouped)
        for person, accounts in self._by_person.items():
            for account in accounts:
                account.other_uploads = [other.key for other in accounts if other is not account]
                account.sent_grade = self._sent_grades.get(person)
                account.is_regrouped = person in regrouped
        self.absent = [account for account in self.absent if not account.terms.get("dropped")]
        self.by_key = {k: a for k, a in sorted(self.by_key.items()) if not a.terms.get("dropped")}

    def _has_a_grade(self, account: Account, person: Person) -> bool:
        """Return whether somebody with no upload of their own gets a row in grades.csv."""
        if account.handin or (account.group and account.group.conflicting_uploads):
            return True
        if account.row is None and person.is_enrolled and self.has_anonymous_work:
            return False  # one of the anonymous uploads may be theirs
        overrides = account.terms.overrides
        return account.is_excused or TOTAL in overrides or (person.is_enrolled and bool(overrides))

    def _new_account(
        self, key: str, person: Person | None, group: Group | None, handin: Handin | None
    ) -> Account:
        """Build an account, with its revisions, its export rows and its entries of course.toml."""
        uploader = self.people.uploader(handin.key) if handin else None
        partner = uploader if uploader is not person else None
        account = Account(key, _display_name(key, person, handin), person, handin, group=group)
        account.revisions = self._revisions[handin.key] if handin else []
        account.row = self.people.row_of(person) if person else None
        account.uploader_row = self.people.row_of(partner) if partner else None
        if person is None and group and not account.uploader_row:
            account.uploader_row = next(filter(None, map(self.people.row_of, group.members)), None)
        entries = self.owners.entries
        account.terms = terms_for(
            entries.get(person, []) if person else [],
            entries.get(group.name, []) if group and group.name else [],
            entries.get(partner, []) if partner else [],
        )
        return account

    def _add(self, account: Account) -> None:
        self.by_key[account.key] = account
        if account.person:
            self._by_person.setdefault(account.person, []).append(account)

    def _key_without_upload(self, person: Person) -> str:
        """Choose a key for somebody with no upload. It stays once their grade has gone out."""
        row = self.people.row_of(person)
        if person in self._sent_grades:
            key = self._sent_grades[person].key
        elif person in self.owners.typed_names:
            key = safe_key(self.owners.typed_names[person])
        else:
            key = row_key(row.row) if row else safe_key(person.ids[0].text)
        is_taken = key in self.by_key or key in self._state.handins
        return f"{key} (member)" if is_taken else key

    def _recipient(self, record: SentGrade) -> Person:
        """Return the student to whom a grade went out, adding them to the roster if need be."""
        if record.key in self._state.handins:
            return self.people.uploader(record.key)
        by_id = (person for id_ in record.ids for person in self.people.with_any_id(id_))
        typed = record.ids[0].text if record.ids else record.key
        found = next(chain(by_id, self.people.resolve(typed)), None)
        person = found or self.people.roster.add_unconfirmed(typed)
        self.people.roster.add_ids(person, Id(KEY, record.key, self.people.scope))
        return person


def _display_name(key: str, person: Person | None, handin: Handin | None) -> str:
    """Return the name to show for an account.

    The export's name is preferred to the upload's, since it is the newer and the fuller.
    """
    upload = handin.student if handin and handin.key == key else None
    if (
        person
        and person.is_enrolled
        and person.name
        and not (upload and upload.is_named_by_file_only)
    ):
        return person.name
    if upload:
        return upload.name
    return person.name if person and person.name else key
