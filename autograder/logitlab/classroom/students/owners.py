"""Work out whom the instructor's files mean: each group's members, and each entry's owner."""

from collections import defaultdict
from collections.abc import Sequence

from logitlab.classroom.marking.written_answers import text_to_mark
from logitlab.classroom.storage.state import Grouping
from logitlab.classroom.students.course import GradedClass
from logitlab.classroom.students.groups import (
    Group,
    form_groups,
    group_by_member,
    uploads_by_group_name,
)
from logitlab.classroom.students.identifying import ClassPeople, ambiguous_name_message
from logitlab.course.people import CANVAS, Person, fold_id
from logitlab.policy import Entry
from logitlab.policy.entries import TOTAL
from logitlab.support.errors import UserError

Owner = Person | str  # a student, or the name of a group


class Owners:
    """A class's groups, and the entries of course.toml that belong to each student and group."""

    def __init__(self, graded_class: GradedClass, people: ClassPeople) -> None:
        self._graded_class, self._people = graded_class, people
        self.typed_names: dict[Person, str] = {}  # how the instructor first named each person
        self.unknown: list[Entry] = []  # entries for nobody who is known so far
        self.entries: defaultdict[Owner, list[Entry]] = defaultdict(list)
        self._choose_groups()
        self.group_of = group_by_member(self.groups)
        # By the key of each upload that carries a group's name.
        self.group_by_upload_key = {
            key: group for group in self.groups for key in group.group_uploads
        }
        self._by_key = {fold_id(key): group for key, group in self.group_by_upload_key.items()}
        self._by_name = {fold_id(group.name): group for group in self.groups}
        # An entry that gives somebody a grade makes them known to the others.
        for entry in sorted(
            graded_class.rules.entries(), key=lambda entry: not _gives_a_grade(entry)
        ):
            self._assign_entry(entry)

    def named(self, typed: str) -> list[Owner]:
        """Return the students and groups that a key, an id or a group's name may mean."""
        if group := self._by_key.get(fold_id(typed)):
            return [group.name]
        found: list[Owner] = []
        for person in self._people.resolve(typed):
            key = self._key_if_possibly_a_group(person)
            found.append(
                self.group_by_upload_key[key].name if key in self.group_by_upload_key else person
            )
        group = self._by_name.get(fold_id(typed))
        # A group may be called after one of its members.
        if group and not any(owner in group.members for owner in found):
            found.append(group.name)
        return list(dict.fromkeys(found))

    def _choose_groups(self) -> None:
        """Set `groups` from the present lists, unless that would change a grade.

        In that case the class keeps its former groups, and `regrouped` has the students affected.
        `grouping` is the one in use, and `present` the one that the files give now.
        """
        state = self._graded_class.state
        exported = {stored.row.id: stored.row.group for stored in state.rows if stored.row.group}
        self.present = Grouping(self._graded_class.listed_groups, exported)
        listed = state.grouping.listed or self.present.listed
        former = Grouping(listed, exported | state.grouping.exported)
        self.grouping, self.groups = self.present, self._build_groups(self.present)
        self.regrouped: list[Person] = []  # those whose grade the present groups would change
        if former != self.present:
            groups = self._build_groups(former)
            now, then = self._partners_uploads(self.groups), self._partners_uploads(groups)
            self.regrouped = [
                person for person in then | now if now.get(person) != then.get(person)
            ]
            if self.regrouped:
                self.grouping, self.groups = former, groups

    def _build_groups(self, grouping: Grouping) -> list[Group]:
        """Return the groups of a grouping, with their members and uploads."""
        uploads = [handin.student for handin in self._graded_class.state.first_attempts.values()]
        named = uploads_by_group_name(grouping, uploads)
        group_upload_keys = {key for keys in named.values() for key in keys}
        members = {
            name: [self._member(typed, group_upload_keys) for typed in theirs]
            for name, theirs in grouping.listed.items()
        }
        groups = form_groups(members, grouping.exported, named, self._people, self._outcome)
        for group in groups:
            group.member_uploads.sort(key=self._arrival_order)
        return groups

    def _arrival_order(self, key: str) -> tuple[bool, float, str]:
        """Return a sort key that puts the earliest upload first.

        Of a group's equal uploads, the earliest counts for those who handed in none.
        """
        upload = self._graded_class.state.handins[key].student
        time = upload.submitted_at.timestamp() if upload.submitted_at else 0
        return upload.flagged_late, time, key

    def _member(self, typed: str, group_upload_keys: set[str]) -> Person:
        """Return the person whom the list of groups means, adding them if they are unknown."""
        found = [
            p
            for p in self._people.resolve(typed)
            if self._key_if_possibly_a_group(p) not in group_upload_keys
        ]
        if len(found) > 1:
            place = self._graded_class.rules.settings.groups
            raise UserError(
                ambiguous_name_message(typed, place, [person.label for person in found])
            )
        person = found[0] if found else self._people.roster.add_unconfirmed(typed)
        self.typed_names.setdefault(person, typed)
        return person

    def _key_if_possibly_a_group(self, person: Person) -> str:
        """Return the key of a person's upload if that is all we know of them, and else "".

        Such a "person" may really be a group. That does not hold on Canvas, which gives a group's
        upload a member's id, where other systems give it the group's own.
        """
        if person.is_enrolled or any(id_.issuer == CANVAS for id_ in person.ids):
            return ""
        return next(iter(self._people.uploads_of(person)), "")

    def _partners_uploads(self, groups: Sequence[Group]) -> dict[Person, str]:
        """Return the key of the upload that counts for each member who has none of their own."""
        own = {self._people.uploader(key) for group in groups for key in group.member_uploads}
        return {
            p: group.upload_key
            for p, group in group_by_member(groups).items()
            if group.upload_key and p not in own
        }

    def _outcome(self, key: str) -> object:
        """Return a value to compare uploads by: their scores, written answers and revisions."""
        if (record := self._graded_class.folder.record(key)) is None:
            return key
        result = record.result
        revisions = {h.own for h in self._graded_class.state.handins.values() if h.revises == key}
        fractions = [exercise.fraction for exercise in result.exercises]
        written = {
            name: text_to_mark(typed, result.answers.get(name))
            for name, typed in result.written.items()
        }
        return result.status, fractions, written, revisions

    def _assign_entry(self, entry: Entry) -> None:
        """File an entry of course.toml under the student or group that it names."""
        owners = self.named(entry.name) or [*self._people.roster.with_login_in_email(entry.name)]
        if len(owners) > 1:
            labels = [owner if isinstance(owner, str) else owner.label for owner in owners]
            raise UserError(ambiguous_name_message(entry.name, entry.place, labels))
        if not owners or owners[0] in self._people.roster.unconfirmed:
            self.unknown.append(entry)
        if not owners and _gives_a_grade(entry):
            owners = [self._people.roster.add_unconfirmed(entry.name)]
        for owner in owners:
            self.entries[owner].append(entry)
            if isinstance(owner, Person) and owner not in self.group_of:
                self.typed_names.setdefault(owner, entry.name)


def _gives_a_grade(entry: Entry) -> bool:
    """Return whether the entry gives a grade even to somebody with no work."""
    return entry.table == "excused" or entry.question == TOTAL
