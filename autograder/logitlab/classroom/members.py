"""Who gets a grade: those who handed in, their groups, and absent students who have an override."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from msgspec.structs import replace

from logitlab.classroom.folder import Enrolment
from logitlab.intake.uploads import safe_key, student_key
from logitlab.policy import Rules, Sharing
from logitlab.policy.settings import STUDENT_TABLES, fold_name, names_of
from logitlab.sheets.exports import Person
from logitlab.sheets.matching import match_students
from logitlab.sheets.table import fold
from logitlab.submission import Submitter


@dataclass
class Member:
    """A row of grades.csv."""

    student: Submitter
    work: str = ""  # the key of the upload that counts for them, if there is one
    sharing: Sharing = field(default_factory=Sharing)
    is_group: bool = False  # the upload is named after a group, whose members have their own rows
    row: Enrolment | None = None  # theirs in the gradebook's export
    concern: str = ""
    is_late: bool = False  # by Moodle's worksheet


class Membership:
    """Works out `members`, by key. `outcomes` are equal for uploads that earn the same."""

    def __init__(
        self,
        uploaders: Sequence[Submitter],
        outcomes: Mapping[str, object],
        groups: Mapping[str, Sequence[str]],
        roster: Sequence[Enrolment],
        rules: Rules,
    ) -> None:
        self.members = {student.key: Member(student, student.key) for student in uploaders}
        self.notices: list[str] = []
        self.group_names: list[str] = []  # that entries may use, and that are no member's key
        self.unknown: list[str] = []  # entries for nobody who is known so far
        self._outcomes, self._rules = outcomes, rules
        self._enrolled: dict[str, list[Enrolment]] = defaultdict(list)
        exported: dict[str, list[Enrolment]] = defaultdict(list)
        listed = set(map(fold, groups))
        for row in roster:
            for name in set(map(fold_name, row.ids)):
                self._enrolled[name].append(row)
            if row.group and fold(row.group) not in listed:
                exported[row.group].append(row)
        everyone: dict[str, Sequence[str | Enrolment]] = {**groups, **exported}
        named = _named_after(list(everyone), uploaders, groups)
        self._row_of = {row.uploader: row for row in roster}  # by the key of its upload
        self._by_name: dict[str, list[Member]] = defaultdict(list)
        self._by_row: dict[Enrolment, Member] = {}
        for key in {key for keys in named.values() for key in keys}:
            self.members[key].is_group = True
        for key, member in self.members.items():
            member.row = None if member.is_group else self._row_of.get(key)
            self._index(member)
        for group, people in everyone.items():
            # An export's column may hold lab sections, so it counts only for uploads named by it.
            if group in groups or named[group]:
                self._share(group, people, [self.members[key] for key in named[group]])
        self._add_entries()
        self.members = dict(sorted(self.members.items()))
        late = _late_in_worksheet([m for m in self.members.values() if not m.is_group], roster)
        for key, member in self.members.items():
            member.is_late = key in late or member.work in late

    def _share(self, group: str, people: Sequence[str | Enrolment], named: list[Member]) -> None:
        name = fold_name(group)
        own = [m for person in people if (m := self._find(person)) and m.work == m.student.key]
        uploads = named or own
        if not any(name in names_of(upload.student) for upload in uploads):
            self.group_names.append(group)
        if not uploads and not self._has_total(name):
            self.notices.append(f"No upload was found for the group {group!r}.")
            return
        keys = ", ".join(upload.work for upload in [*named, *own])
        differ = f"{group} has handed in different work: {keys}."
        outcomes = [self._outcomes[upload.work] for upload in uploads]
        is_settled = len(named) < 2 and all(outcome == outcomes[0] for outcome in outcomes)
        for upload in [*named, *own] if not is_settled or (named and own) else []:
            upload.concern = differ
        shared = uploads[0] if uploads and is_settled else None
        sharing = self._sharing(name, shared, people)
        if shared:
            shared.sharing = sharing if shared.is_group else Sharing(sharing.group)
        for person in people:
            member = self._find(person) or self._add(person)
            if member.work:
                continue
            member.sharing = sharing
            if shared:
                member.work = shared.work
                member.student = replace(
                    member.student,
                    submitted_at=shared.student.submitted_at,
                    flagged_late=shared.student.flagged_late,
                    remarks=(f"In {group}, graded on the upload {shared.work}.",),
                )
            elif uploads:
                member.concern = f"{differ} Keep one: delete the others' folders under students/."

    def _sharing(
        self, group: str, upload: Member | None, people: Sequence[str | Enrolment]
    ) -> Sharing:
        if upload is None:
            return Sharing(frozenset([group]))
        student = upload.student
        if not upload.is_group:
            # The uploader's entries may use any id that the export has for them.
            ids = row.ids if (row := self._row_of.get(student.key)) else ()
            return Sharing(frozenset([group]), names_of(student) | {*map(fold_name, ids)})
        # Canvas gives a group's upload a member's id, and Moodle the group's own.
        typed = {fold_name(person) for person in people if isinstance(person, str)}
        numbers = frozenset(map(fold_name, student.ids)) - {fold_name(student.key)}
        if student.key in self._row_of or numbers & typed:
            upload.student = replace(student, ids=())
            return Sharing(frozenset([group, fold_name(student.key)]), numbers)
        return Sharing(names_of(student) | {group})

    def _add_entries(self) -> None:
        """Find the students whom course.toml names by an id that only the export has."""
        of_groups = set(map(fold_name, self.group_names))
        for member in self.members.values():
            of_groups |= names_of(member.student) if member.is_group else set()
        for table in STUDENT_TABLES:
            for typed in getattr(self._rules.settings, table):
                name = fold_name(typed)
                if name in of_groups or self._find(typed):
                    continue
                self.unknown += [] if self._row(typed) else [typed]
                is_absent = table == "overrides" and (self._has_total(name) or self._row(typed))
                if is_absent and not self._add(typed).row:
                    self.notices.append(
                        f"{typed!r} in {self._rules.table(table)} names no student who handed "
                        "in. `gradebook` gives this total to the export's row of that id."
                    )

    def _has_total(self, name: str) -> bool:
        return any("total" in entry for entry in self._rules.entries("overrides", [name]).values())

    def _row(self, person: str | Enrolment) -> Enrolment | None:
        rows = self._enrolled.get(fold_name(person), []) if isinstance(person, str) else [person]
        return rows[0] if len(rows) == 1 else None

    def _find(self, person: str | Enrolment) -> Member | None:
        if isinstance(person, str) and (direct := self._by_name.get(fold_name(person))):
            return direct[0]
        if (row := self._row(person)) is None:
            return None
        member = self._by_row.get(row) or self.members.get(row.uploader)
        if member is None and (member := self.members.get(_key_of(row))):
            # A file that was named after a partner's key in grades.csv.
            member.student = replace(member.student, name=row.name, ids=row.ids[:1])
            member.row = row
        if member is None or member.is_group:
            return None
        if isinstance(person, str):
            member.student = replace(member.student, ids=(*member.student.ids, person))
            self._by_name[fold_name(person)].append(member)
        return member

    def _add(self, person: str | Enrolment) -> Member:
        row = self._row(person)
        typed = [person] if isinstance(person, str) else []
        key = safe_key(person) if isinstance(person, str) else _key_of(person)
        if key in self.members:
            key = f"{key} (member)"
        ids = tuple(dict.fromkeys([*(row.ids[:1] if row else ()), *typed]))
        member = Member(Submitter(key, row.name if row else typed[0], ids), row=row)
        self.members[key] = member
        self._index(member)
        if row:
            self._by_row[row] = member
        return member

    def _index(self, member: Member) -> None:
        for name in () if member.is_group else names_of(member.student):
            self._by_name[name].append(member)


def _late_in_worksheet(members: Sequence[Member], roster: Sequence[Enrolment]) -> set[str]:
    """Their keys. A member who has no `row` may still fit one when the gradebook is filled."""
    if not any(row.is_late for row in roster):
        return set()
    people = [Person(at, row.name, row.ids, row.group) for at, row in enumerate(roster)]
    matches = match_students([member.student for member in members], people, "Moodle")
    return {
        member.student.key
        for member, match in zip(members, matches, strict=True)
        if (member.row and member.row.is_late)
        or (len(match.people) == 1 and roster[match.people[0].row].is_late)
    }


def _key_of(row: Enrolment) -> str:
    return safe_key(student_key(row.name, row.ids[0]))


def _named_after(
    groups: Sequence[str], uploaders: Sequence[Submitter], typed: Mapping[str, Sequence[str]]
) -> dict[str, list[str]]:
    """For each group, the keys of the uploads that carry its name.

    Each LMS drops other characters from a name, so a name that fits exactly is tried first.
    """
    spellings: dict[str, list[str]] = defaultdict(list)
    for group in groups:
        for spelling in _spellings(group):
            spellings[spelling].append(group)
    people = {fold_name(person) for members in typed.values() for person in members}
    named: dict[str, list[str]] = defaultdict(list)
    for student in uploaders:
        if fold_name(student.key) in people:  # a group may be called after one of its members
            continue
        names = [student.name, student.name.partition(" - ")[0]]  # Brightspace adds who handed in
        fits = (spellings[s] for name in names for s in _spellings(name) if s in spellings)
        if len(found := next(fits, [])) == 1:
            named[found[0]].append(student.key)
    return named


def _spellings(name: str) -> Iterator[str]:
    yield f"exactly {fold_name(name.replace('_', ' '))}"
    if fold(name):
        yield fold(name)
