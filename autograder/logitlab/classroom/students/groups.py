"""Which upload counts for whom, where students work in groups."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from logitlab.classroom.storage.state import Grouping
from logitlab.classroom.students.identifying import ClassPeople
from logitlab.course.people import Person, fold_id
from logitlab.intake.submission import UploadLabel
from logitlab.sheets.table import fold


@dataclass
class Group:
    name: str
    members: list[Person]
    named: list[str]  # the keys of the uploads that carry the group's name
    own: list[str]  # the keys of the uploads that its members handed in under their own
    is_agreed: bool = True  # whether the uploads that could count for it earn the same

    @property
    def work(self) -> str:
        """The key of the upload that counts for members who have none, or ""."""
        return next(iter(self.named or self.own), "") if self.is_agreed else ""

    @property
    def differing(self) -> list[str]:
        """The keys of its uploads, if they are not all the same work."""
        is_mixed = bool(self.named and self.own)
        return [*self.named, *self.own] if is_mixed or not self.is_agreed else []


def form_groups(
    listed: Mapping[str, list[Person]],
    exported: Mapping[str, str],
    named: Mapping[str, list[str]],
    people: ClassPeople,
    outcome: Callable[[str], object],
) -> list[Group]:
    """The groups of the instructor's list, and those of the export that have an upload.

    `named` is from `named_after`. `outcome` is equal for the keys of uploads that earn the same.
    """
    members, taken = dict(listed), set(map(fold, listed))
    for person, kept in people.listed():
        name = exported.get(kept.row.id, "")
        if name and fold(name) not in taken:
            members.setdefault(name, []).append(person)
    of_groups = {key for keys in named.values() for key in keys}
    groups = []
    for name, theirs in members.items():
        # An export's column may hold lab sections, so it counts only for uploads named by it.
        if name in listed or name in named:
            own = [key for p in theirs for key in people.uploads_of(p) if key not in of_groups]
            group = Group(name, theirs, named.get(name, []), own)
            first, *others = group.named or own or [""]
            group.is_agreed = all(outcome(key) == outcome(first) for key in others)
            groups.append(group)
    return groups


def named_after(grouping: Grouping, uploads: Sequence[UploadLabel]) -> dict[str, list[str]]:
    """For each group, the keys of the uploads that carry its name.

    Each LMS drops other characters from a name, so a name that fits exactly is tried first.
    """
    listed = set(map(fold, grouping.listed))
    exported = {name for name in grouping.exported.values() if name and fold(name) not in listed}
    spellings: defaultdict[str, list[str]] = defaultdict(list)
    for group in [*grouping.listed, *sorted(exported)]:
        for spelling in _spellings(group):
            spellings[spelling].append(group)
    typed = {fold_id(member) for members in grouping.listed.values() for member in members}
    named: dict[str, list[str]] = {}
    for upload in uploads if spellings else ():
        if fold_id(upload.key) in typed:  # a group may be called after one of its members
            continue
        names = [upload.name, upload.name.partition(" - ")[0]]  # Brightspace adds who handed in
        fits = (spellings[s] for name in names for s in _spellings(name) if s in spellings)
        if len(found := next(fits, [])) == 1:
            named.setdefault(found[0], []).append(upload.key)
    return named


def by_member(groups: Sequence[Group]) -> Mapping[Person, Group]:
    """Somebody who is in the instructor's list and in an export's group is in the list's."""
    found: dict[Person, Group] = {}
    for group in sorted(groups, key=lambda group: not (group.named or group.own)):
        for person in group.members:
            found.setdefault(person, group)
    return found


def _spellings(name: str) -> Iterator[str]:
    yield f"exactly {fold_id(name.replace('_', ' '))}"
    if fold(name):
        yield fold(name)
