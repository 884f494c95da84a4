"""Who gets a grade in a class, on which upload, and on which terms of course.toml."""

from collections import defaultdict
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain

from logitlab.classroom.storage.state import Handin, KeptRow, Returned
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
    row: KeptRow | None = None  # theirs in the gradebook's export
    uploader_row: KeptRow | None = None  # that of the partner who handed in
    group: Group | None = None
    terms: Terms = NO_TERMS
    other_uploads: list[str] = field(default_factory=list)  # the keys of more that are theirs
    is_regrouped: bool = False  # other groups than the class's own would change their grade
    returned: Returned | None = None
    is_absent: bool = False  # only an export has them, so they get no row

    @property
    def work(self) -> str:
        """The key of the upload that counts, or ""."""
        return self.handin.key if self.handin else ""

    @property
    def handins(self) -> list[Handin]:
        """The first attempt, and then its revisions."""
        return [self.handin, *self.revisions] if self.handin else []

    @property
    def rows(self) -> list[KeptRow]:
        """The rows of the export that speak of this work."""
        return [row for row in (self.row, self.uploader_row) if row]

    @property
    def is_excused(self) -> bool:
        return bool(self.terms.get("excused") or (self.row and self.row.row.is_excused))


class Accounts:
    """All of a class's accounts. Make it once all downloads and exports are in the roster."""

    def __init__(self, graded: GradedClass, people: ClassPeople) -> None:
        self.people, self._state = people, graded.state
        self._returned = {self._recipient(record): record for record in graded.state.returned}
        self.owners = Owners(graded, people)
        self.by_key: dict[str, Account] = {}
        # Those in an export who have no work, and no entry that gives them a grade:
        self.absent: list[Account] = []
        self._by_person: dict[Person, list[Account]] = {}
        self._revisions: defaultdict[str, list[Handin]] = defaultdict(list)
        for handin in graded.state.handins.values():
            self._revisions[handin.revises].append(handin)
        self._is_from_lms = any(h.student.lacks_logins for h in graded.state.handins.values())
        self._open_for_uploads()
        with_work = [*self._by_person, *self.owners.group_of]
        # Somebody who seems to have handed in nothing may then be behind one of the uploads.
        self.has_anonymous_work = any(map(self.is_anonymous, with_work))
        self._open_for_others()
        self._finish()

    @cached_property
    def unplaced(self) -> list[Entry]:
        """Entries whose student is not found here, but may be behind one of the uploads."""
        elsewhere = [
            entry
            for owner, entries in self.owners.entries.items()
            if isinstance(owner, Person) and self.has_anonymous_work
            if owner not in self._by_person and not self.people.row_of(owner)
            for entry in entries
            if entry.table != "dropped"
        ]
        return list(dict.fromkeys([*self.owners.unknown, *elsewhere]))

    def of(self, person: Person) -> list[Account]:
        """A person has one account at most, unless several uploads are theirs."""
        return self._by_person.get(person, [])

    def named(self, typed: str) -> list[Account]:
        """The accounts that an instructor may mean by a key, an id or a group's name."""
        if typed in self.by_key:
            return [self.by_key[typed]]
        owners = self.owners.named(typed)
        return [
            account
            for account in self.by_key.values()
            if account.person in owners or (account.group and account.group.name in owners)
        ]

    def has_upload(self, typed: str) -> bool:
        """Whether a key, an id or a group's name is that of one of the class's uploads."""
        return typed in self._state.handins or any(a.work == a.key for a in self.named(typed))

    def is_anonymous(self, person: Person) -> bool:
        """Whether nothing ties this student to their work on other assignments."""
        return person.is_anonymous or (self._is_from_lms and person in self.people.roster.assumed)

    def _open_for_uploads(self) -> None:
        for key, handin in self._state.first_attempts.items():
            if group := self.owners.group_named.get(key):
                self._add(self._account(key, None, group, handin))
            else:
                person = self.people.uploader(key)
                self._add(self._account(key, person, self.owners.group_of.get(person), handin))

    def _open_for_others(self) -> None:
        """Partners, and those who handed in nothing."""
        owners = self.owners
        named = [owner for owner in owners.entries if isinstance(owner, Person)]
        must_be_shown = dict.fromkeys([*self._returned, *owners.regrouped])
        listed = [person for person, _ in self.people.listed()]
        for person in dict.fromkeys([*owners.group_of, *named, *must_be_shown, *listed]):
            if person not in self._by_person:
                group = owners.group_of.get(person)
                shared = self._state.handins.get(group.work) if group else None
                account = self._account(self._key(person), person, group, shared)
                if person in must_be_shown or self._has_a_grade(account, person):
                    self._add(account)
                elif account.row and not account.row.row.is_test_student:
                    account.is_absent = True
                    self.absent.append(account)

    def _finish(self) -> None:
        regrouped = set(self.owners.regrouped)
        for person, accounts in self._by_person.items():
            for account in accounts:
                account.other_uploads = [other.key for other in accounts if other is not account]
                account.returned = self._returned.get(person)
                account.is_regrouped = person in regrouped
        self.absent = [account for account in self.absent if not account.terms.get("dropped")]
        self.by_key = {k: a for k, a in sorted(self.by_key.items()) if not a.terms.get("dropped")}

    def _has_a_grade(self, account: Account, person: Person) -> bool:
        """Whether somebody with no upload of their own gets a row in grades.csv."""
        if account.handin or (account.group and account.group.differing):
            return True
        if account.row is None and person.is_enrolled and self.has_anonymous_work:
            return False
        overrides = account.terms.overrides
        return account.is_excused or TOTAL in overrides or (person.is_enrolled and bool(overrides))

    def _account(
        self, key: str, person: Person | None, group: Group | None, handin: Handin | None
    ) -> Account:
        uploader = self.people.uploader(handin.key) if handin else None
        partner = uploader if uploader is not person else None
        account = Account(key, _name(key, person, handin), person, handin, group=group)
        account.revisions = self._revisions[handin.key] if handin else []
        account.row = self.people.row_of(person) if person else None
        account.uploader_row = self.people.row_of(partner) if partner else None
        if person is None and group and not account.uploader_row:
            account.uploader_row = next(filter(None, map(self.people.row_of, group.members)), None)
        owners = person, group.name if group else None, partner
        account.terms = terms_for(*(self.owners.entries.get(o, []) if o else [] for o in owners))
        return account

    def _add(self, account: Account) -> None:
        self.by_key[account.key] = account
        if account.person:
            self._by_person.setdefault(account.person, []).append(account)

    def _key(self, person: Person) -> str:
        """For somebody with no upload of their own. It stays once their grade has gone out."""
        row = self.people.row_of(person)
        if person in self._returned:
            key = self._returned[person].key
        elif person in self.owners.typed:
            key = safe_key(self.owners.typed[person])
        else:
            key = row_key(row.row) if row else safe_key(person.ids[0].text)
        is_taken = key in self.by_key or key in self._state.handins
        return f"{key} (member)" if is_taken else key

    def _recipient(self, record: Returned) -> Person:
        """The student to whom a grade went out."""
        if record.key in self._state.handins:
            return self.people.uploader(record.key)
        by_id = (person for id_ in record.ids for person in self.people.having(id_))
        typed = record.ids[0].text if record.ids else record.key
        found = next(chain(by_id, self.people.resolve(typed)), None)
        person = found or self.people.roster.assume(typed)
        self.people.roster.give(person, Id(KEY, record.key, self.people.scope))
        return person


def _name(key: str, person: Person | None, handin: Handin | None) -> str:
    """The export's name for them, which is the newer and the fuller, or else the upload's."""
    upload = handin.student if handin and handin.key == key else None
    if person and person.is_enrolled and person.name and not (upload and upload.is_loose):
        return person.name
    if upload:
        return upload.name
    return person.name if person and person.name else key
