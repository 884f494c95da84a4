"""Who gets a grade in a class, on which upload, and on which terms of course.toml."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain

from logitlab.classroom.course import GradedClass
from logitlab.classroom.groups import Group, by_member, form_groups, named_after
from logitlab.classroom.identifying import ClassPeople, row_key, too_many
from logitlab.classroom.state import Grouping, Handin, KeptRow, Returned
from logitlab.errors import UserError
from logitlab.intake.uploads import safe_key
from logitlab.people import CANVAS, KEY, SCHOOL, Id, Person, fold_id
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

    @property
    def work(self) -> str:
        """The key of the upload that counts, or ""."""
        return self.handin.key if self.handin else ""

    @property
    def rows(self) -> list[KeptRow]:
        """The rows of the export that speak of this work."""
        return [row for row in (self.row, self.uploader_row) if row]

    @property
    def is_excused(self) -> bool:
        return bool(self.terms.get("excused") or (self.row and self.row.row.is_excused))


class Accounts:
    """All of a class's accounts. Make it once nothing more is added to the roster."""

    def __init__(self, graded: GradedClass, people: ClassPeople) -> None:
        self.people, self._graded = people, graded
        self._handins = graded.state.first_attempts
        self.unknown: list[Entry] = []  # entries for nobody who is known so far
        self._typed: dict[Person, str] = {}  # how the instructor first named each person
        self._invented: dict[str, Person] = {}  # those whom only the instructor has named
        self._returned = {self._recipient(record): record for record in graded.state.returned}
        regrouped = self._form_groups()
        self._entries = self._bind(list(graded.rules.entries()))
        self.by_key: dict[str, Account] = {}
        self.absent: list[
            Account
        ] = []  # in an export, with no work and no entry that gives a grade
        self._open_all(regrouped)

    @property
    def has_anonymous_uploads(self) -> bool:
        """Whether somebody who seems to have handed in nothing may yet be behind an upload."""
        return self._has_anonymous

    def of(self, person: Person) -> list[Account]:
        """A person has one account at most, unless several uploads are theirs."""
        return self._by_person.get(person, [])

    def named(self, typed: str) -> list[Account]:
        """The accounts that an instructor may mean by a key, an id or a group's name."""
        if typed in self.by_key:
            return [self.by_key[typed]]
        owners = self._owners(typed)
        return [
            account
            for account in self.by_key.values()
            if account.person in owners or (account.group and account.group.name in owners)
        ]

    def _form_groups(self) -> set[Person]:
        """The class keeps the groups that it had, if the present ones would change a grade.

        Returns the people whose grade they would change.
        """
        state, uploads = self._graded.state, [h.student for h in self._handins.values()]
        exported = {kept.row.id: kept.row.group for kept in state.rows if kept.row.group}
        present = Grouping(self._graded.listed_groups, exported)
        former = Grouping(
            state.grouping.listed or present.listed, exported | state.grouping.exported
        )
        formed = []
        for grouping in [present] if former == present else [present, former]:
            named = named_after(grouping, uploads)
            self._group_named = {key: name for name, keys in named.items() for key in keys}
            formed.append(form_groups(grouping, self.people, uploads, self._member, self._outcome))
        now, then = (self._shared_work(groups) for groups in (formed[0], formed[-1]))
        regrouped = {person for person in now | then if now.get(person) != then.get(person)}
        self.present_grouping = present
        self.grouping, self.groups = (former, formed[-1]) if regrouped else (present, formed[0])
        self._group_named = {key: group.name for group in self.groups for key in group.named}
        self._group_of = by_member(self.groups)
        self._groups_by_name = {fold_id(group.name): group for group in self.groups}
        return regrouped

    def _shared_work(self, groups: Sequence[Group]) -> dict[Person, str]:
        """The upload of each member who has none of their own."""
        own = {self.people.uploader(key) for group in groups for key in group.own}
        return {p: g.work for p, g in by_member(groups).items() if g.work and p not in own}

    def _outcome(self, key: str) -> object:
        if (record := self._graded.folder.record(key)) is None:
            return key
        result = record.result
        return result.status, [exercise.fraction for exercise in result.exercises], result.written

    def _member(self, typed: str) -> Person:
        found = [p for p in self.people.resolve(typed) if not self._group_behind(p)]
        if len(found) > 1:
            place = self._graded.rules.settings.groups
            raise UserError(too_many(typed, place, [person.label for person in found]))
        person = found[0] if found else self._invent(typed)
        self._typed.setdefault(person, typed)
        return person

    def _invent(self, typed: str) -> Person:
        return self._invented.setdefault(fold_id(typed), Person("", [Id(SCHOOL, typed)]))

    def _group_behind(self, person: Person) -> str:
        """The group's name, if this is no student but only the name on a group's upload.

        Canvas gives a group's upload a member's id, and other systems the group's own.
        """
        if person.is_enrolled or any(id_.issuer == CANVAS for id_ in person.ids):
            return ""
        keys = self.people.uploads_of(person)
        return self._group_named.get(keys[0], "") if keys else ""

    def _owners(self, typed: str) -> list[Person | str]:
        """The people, and the names of the groups, that a name in course.toml may mean."""
        folded = fold_id(typed)
        if groups := [name for key, name in self._group_named.items() if fold_id(key) == folded]:
            return [groups[0]]
        found: list[Person | str] = [self._group_behind(p) or p for p in self.people.resolve(typed)]
        if not found and folded in self._invented:
            found = [self._invented[folded]]
        group = self._groups_by_name.get(folded)
        # A group may be called after one of its members.
        is_members = group is not None and any(owner in group.members for owner in found)
        return list(dict.fromkeys([*found, group.name] if group and not is_members else found))

    def _bind(self, entries: Sequence[Entry]) -> Mapping[Person | str, list[Entry]]:
        """The entries of each person and group."""
        bound: defaultdict[Person | str, list[Entry]] = defaultdict(list)
        for entry in sorted(entries, key=lambda entry: not _gives_a_grade(entry)):
            owners = self._owners(entry.name)
            if len(owners) > 1:
                labels = [owner if isinstance(owner, str) else owner.label for owner in owners]
                raise UserError(too_many(entry.name, entry.place, labels))
            if not owners or owners[0] is self._invented.get(fold_id(entry.name)):
                self.unknown.append(entry)
            if not owners and _gives_a_grade(entry):
                owners = [self._invent(entry.name)]
            for owner in owners:
                bound[owner].append(entry)
                if isinstance(owner, Person) and owner not in self._group_of:
                    self._typed.setdefault(owner, entry.name)
        return bound

    def _open_all(self, regrouped: set[Person]) -> None:
        self._by_person: dict[Person, list[Account]] = {}
        self._revisions: defaultdict[str, list[Handin]] = defaultdict(list)
        for handin in self._graded.state.handins.values():
            self._revisions[handin.revises].append(handin)
        for key, handin in self._handins.items():
            if key in self._group_named:
                named_group = self._groups_by_name[fold_id(self._group_named[key])]
                self._add(self._account(key, None, named_group, handin))
            else:
                person = self.people.uploader(key)
                self._add(self._account(key, person, self._group_of.get(person), handin))
        self._has_anonymous = any(person.is_anonymous for person in self._by_person)

        returned = self._returned
        listed = [person for person, kept in self.people.listed()]
        named = [owner for owner in self._entries if isinstance(owner, Person)]
        for person in dict.fromkeys([*self._group_of, *named, *returned, *regrouped, *listed]):
            if person not in self._by_person:
                group = self._group_of.get(person)
                shared = self._handins.get(group.work) if group else None
                account = self._account(self._key(person), person, group, shared)
                if person in returned or person in regrouped or self._has_a_grade(account):
                    self._add(account)
                elif account.row and not account.row.row.is_test_student:
                    self.absent.append(account)
        for person, accounts in self._by_person.items():
            for account in accounts:
                account.other_uploads = [other.key for other in accounts if other is not account]
                account.returned, account.is_regrouped = returned.get(person), person in regrouped
        self.absent = [account for account in self.absent if not account.terms.get("dropped")]
        self.by_key = {k: a for k, a in sorted(self.by_key.items()) if not a.terms.get("dropped")}

    def _has_a_grade(self, account: Account) -> bool:
        """Whether somebody with no upload of their own gets a row in grades.csv."""
        if account.handin or (account.group and account.group.differing):
            return True
        assert account.person
        if account.row is None and account.person.is_enrolled and self._has_anonymous:
            return False  # one of those uploads may be theirs
        is_known = account.row is not None or account.person.is_enrolled
        overrides = account.terms.overrides
        return account.is_excused or TOTAL in overrides or (is_known and bool(overrides))

    def _account(
        self, key: str, person: Person | None, group: Group | None, handin: Handin | None
    ) -> Account:
        uploader = self.people.uploader(handin.key) if handin else None
        partner = uploader if uploader is not person else None
        account = Account(key, self._name(key, person, handin), person, handin, group=group)
        account.revisions = self._revisions[handin.key] if handin else []
        account.row = self.people.row_of(person) if person else None
        account.uploader_row = self.people.row_of(partner) if partner else None
        if person is None and group and not account.uploader_row:
            account.uploader_row = next(filter(None, map(self.people.row_of, group.members)), None)
        owners = person, group.name if group else None, partner
        account.terms = terms_for(*(self._entries.get(o, []) if o else [] for o in owners))
        return account

    def _name(self, key: str, person: Person | None, handin: Handin | None) -> str:
        """The export's name for them, which is the newer and the fuller, or else the upload's."""
        upload = handin.student if handin and handin.key == key else None
        if person and person.is_enrolled and person.name and not (upload and upload.is_loose):
            return person.name
        return upload.name if upload else (person and person.name) or key

    def _add(self, account: Account) -> None:
        self.by_key[account.key] = account
        if account.person:
            self._by_person.setdefault(account.person, []).append(account)

    def _key(self, person: Person) -> str:
        """For somebody with no upload of their own. It stays once their grade has gone out."""
        row = self.people.row_of(person)
        if person in self._returned:
            key = self._returned[person].key
        elif person in self._typed:
            key = safe_key(self._typed[person])
        else:
            key = row_key(row.row) if row else safe_key(person.ids[0].text)
        is_taken = key in self.by_key or key in self._graded.state.handins
        return f"{key} (member)" if is_taken else key

    def _recipient(self, record: Returned) -> Person:
        if record.key in self._handins:
            return self.people.uploader(record.key)
        found = (person for id_ in record.ids for person in self.people.having(id_))
        typed = record.ids[0].text if record.ids else record.key
        if person := next(chain(found, self.people.resolve(typed)), None):
            self.people.roster.give(person, Id(KEY, record.key, self.people.scope))
        return person or self._invent(typed)


def _gives_a_grade(entry: Entry) -> bool:
    return entry.table == "excused" or entry.question == TOTAL
