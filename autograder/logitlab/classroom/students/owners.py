"""Whom the instructor's own files mean: the members of each group, and each entry's owner."""

from collections import defaultdict
from collections.abc import Sequence

from logitlab.classroom.storage.state import Grouping
from logitlab.classroom.students.course import GradedClass
from logitlab.classroom.students.groups import Group, by_member, form_groups, named_after
from logitlab.classroom.students.identifying import ClassPeople, too_many
from logitlab.course.people import CANVAS, Person, fold_id
from logitlab.policy import Entry
from logitlab.policy.entries import TOTAL
from logitlab.support.errors import UserError

Owner = Person | str  # a student, or the name of a group


class Owners:
    """A class's groups, and the entries of course.toml that belong to each student and group."""

    def __init__(self, graded: GradedClass, people: ClassPeople) -> None:
        self._graded, self._people = graded, people
        self.typed: dict[Person, str] = {}  # how the instructor first named each person
        self.unknown: list[Entry] = []  # entries for nobody who is known so far
        self.entries: defaultdict[Owner, list[Entry]] = defaultdict(list)
        self._choose_groups()
        self.group_of = by_member(self.groups)
        self.group_named = {key: group for group in self.groups for key in group.named}
        self._by_key = {fold_id(key): group for key, group in self.group_named.items()}
        self._by_name = {fold_id(group.name): group for group in self.groups}
        # An entry that gives somebody a grade makes them known to the others.
        for entry in sorted(graded.rules.entries(), key=lambda entry: not _gives_a_grade(entry)):
            self._bind(entry)

    def named(self, typed: str) -> list[Owner]:
        """The students and groups that a key, an id or a group's name may mean."""
        if group := self._by_key.get(fold_id(typed)):
            return [group.name]
        found: list[Owner] = []
        for person in self._people.resolve(typed):
            key = self._only_a_name_on(person)
            found.append(self.group_named[key].name if key in self.group_named else person)
        group = self._by_name.get(fold_id(typed))
        # A group may be called after one of its members.
        if group and not any(owner in group.members for owner in found):
            found.append(group.name)
        return list(dict.fromkeys(found))

    def _choose_groups(self) -> None:
        """The class keeps the groups that it had, if the present ones would change a grade."""
        state = self._graded.state
        exported = {kept.row.id: kept.row.group for kept in state.rows if kept.row.group}
        self.present = Grouping(self._graded.listed_groups, exported)
        listed = state.grouping.listed or self.present.listed
        former = Grouping(listed, exported | state.grouping.exported)
        self.grouping, self.groups = self.present, self._formed(self.present)
        self.regrouped: list[Person] = []  # those whose grade they would change
        if former != self.present:
            groups = self._formed(former)
            now, then = self._shared_work(self.groups), self._shared_work(groups)
            self.regrouped = [
                person for person in then | now if now.get(person) != then.get(person)
            ]
            if self.regrouped:
                self.grouping, self.groups = former, groups

    def _formed(self, grouping: Grouping) -> list[Group]:
        uploads = [handin.student for handin in self._graded.state.first_attempts.values()]
        named = named_after(grouping, uploads)
        of_groups = {key for keys in named.values() for key in keys}
        members = {
            name: [self._member(typed, of_groups) for typed in theirs]
            for name, theirs in grouping.listed.items()
        }
        groups = form_groups(members, grouping.exported, named, self._people, self._outcome)
        for group in groups:
            group.own.sort(key=self._arrival)
        return groups

    def _arrival(self, key: str) -> tuple[bool, float, str]:
        """Of a group's equal uploads, the earliest counts for those who handed in none."""
        upload = self._graded.state.handins[key].student
        time = upload.submitted_at.timestamp() if upload.submitted_at else 0
        return upload.flagged_late, time, key

    def _member(self, typed: str, of_groups: set[str]) -> Person:
        found = [p for p in self._people.resolve(typed) if self._only_a_name_on(p) not in of_groups]
        if len(found) > 1:
            place = self._graded.rules.settings.groups
            raise UserError(too_many(typed, place, [person.label for person in found]))
        person = found[0] if found else self._people.roster.assume(typed)
        self.typed.setdefault(person, typed)
        return person

    def _only_a_name_on(self, person: Person) -> str:
        """The key of their upload, if nothing else is known of them, so that it may be a group's.

        Canvas gives a group's upload a member's id, and other systems the group's own.
        """
        if person.is_enrolled or any(id_.issuer == CANVAS for id_ in person.ids):
            return ""
        return next(iter(self._people.uploads_of(person)), "")

    def _shared_work(self, groups: Sequence[Group]) -> dict[Person, str]:
        """The upload that counts for each member who has none of their own."""
        own = {self._people.uploader(key) for group in groups for key in group.own}
        return {
            p: group.work for p, group in by_member(groups).items() if group.work and p not in own
        }

    def _outcome(self, key: str) -> object:
        if (record := self._graded.folder.record(key)) is None:
            return key
        result = record.result
        revisions = {h.own for h in self._graded.state.handins.values() if h.revises == key}
        fractions = [exercise.fraction for exercise in result.exercises]
        return result.status, fractions, result.written, revisions

    def _bind(self, entry: Entry) -> None:
        owners = self.named(entry.name)
        if len(owners) > 1:
            labels = [owner if isinstance(owner, str) else owner.label for owner in owners]
            raise UserError(too_many(entry.name, entry.place, labels))
        if not owners or owners[0] in self._people.roster.assumed:
            self.unknown.append(entry)
        if not owners and _gives_a_grade(entry):
            owners = [self._people.roster.assume(entry.name)]
        for owner in owners:
            self.entries[owner].append(entry)
            if isinstance(owner, Person) and owner not in self.group_of:
                self.typed.setdefault(owner, entry.name)


def _gives_a_grade(entry: Entry) -> bool:
    return entry.table == "excused" or entry.question == TOTAL
