"""Which upload counts for whom, where students work in groups."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from logitlab.classroom.storage.state import Grouping
from logitlab.classroom.students.identifying import ClassPeople
from logitlab.course.people import Person, fold_id
from logitlab.intake.submission import UploadLabel
from logitlab.sheets.table import fold_title


@dataclass
class Group:
    """Students who hand in together, and their uploads."""

    name: str
    members: list[Person]
    group_uploads: list[str]  # the keys of the uploads that carry the group's name
    member_uploads: list[str]  # the keys of those that carry a member's name
    uploads_agree: bool = True  # whether the uploads that could count for it seem alike

    @property
    def upload_key(self) -> str:
        """The key of the upload that counts for members who have none, or ""."""
        keys = self.group_uploads or self.member_uploads
        return keys[0] if keys and self.uploads_agree else ""

    @property
    def conflicting_uploads(self) -> list[str]:
        """The keys of all its uploads if they may be different work, and else none."""
        has_both_kinds = bool(self.group_uploads and self.member_uploads)
        if has_both_kinds or not self.uploads_agree:
            return [*self.group_uploads, *self.member_uploads]
        return []


def form_groups(
    listed: Mapping[str, list[Person]],
    exported: Mapping[str, str],
    group_uploads: Mapping[str, list[str]],
    people: ClassPeople,
    outcome: Callable[[str], object],
) -> list[Group]:
    """Return the groups of the instructor's list, and those of the export that have an upload.

    `listed` has each group's members, and `exported` the group of each export row, by its id.
    `group_uploads` is from `uploads_by_group_name`. `outcome` is equal for the keys of uploads that
    seem to be the same work.
    """
    members, listed_names = dict(listed), set(map(fold_title, listed))
    for person, stored in people.listed():
        name = exported.get(stored.row.id, "")
        if name and fold_title(name) not in listed_names:
            members.setdefault(name, []).append(person)
    group_upload_keys = {key for keys in group_uploads.values() for key in keys}
    groups = []
    for name, group_members in members.items():
        # An export's column may hold lab sections, so it counts only for uploads named by it.
        if name in listed or name in group_uploads:
            member_uploads = [
                key
                for p in group_members
                for key in people.uploads_of(p)
                if key not in group_upload_keys
            ]
            group = Group(name, group_members, group_uploads.get(name, []), member_uploads)
            first, *others = group.group_uploads or member_uploads or [""]
            group.uploads_agree = all(outcome(key) == outcome(first) for key in others)
            groups.append(group)
    return groups


def uploads_by_group_name(
    grouping: Grouping, uploads: Sequence[UploadLabel]
) -> dict[str, list[str]]:
    """Return for each group the keys of the uploads that carry its name.

    Each LMS drops other characters from a name, so a name that fits exactly is tried first.
    """
    listed = set(map(fold_title, grouping.listed))
    exported = {
        name for name in grouping.exported.values() if name and fold_title(name) not in listed
    }
    groups_by_spelling: defaultdict[str, list[str]] = defaultdict(list)
    for group in [*grouping.listed, *sorted(exported)]:
        for spelling in _spellings(group):
            groups_by_spelling[spelling].append(group)
    if not groups_by_spelling:
        return {}
    member_ids = {fold_id(member) for members in grouping.listed.values() for member in members}
    named: dict[str, list[str]] = {}
    for upload in uploads:
        if fold_id(upload.key) in member_ids:  # a group may be called after one of its members
            continue
        names = [upload.name, upload.name.partition(" - ")[0]]  # Brightspace adds who handed in
        spellings = (spelling for name in names for spelling in _spellings(name))
        found = next((groups_by_spelling[s] for s in spellings if s in groups_by_spelling), [])
        if len(found) == 1:
            named.setdefault(found[0], []).append(upload.key)
    return named


def group_by_member(groups: Sequence[Group]) -> Mapping[Person, Group]:
    """Return each person's group.

    Of several, it is the first that has an upload. The instructor's list comes before the export's.
    """
    found: dict[Person, Group] = {}
    for group in sorted(
        groups, key=lambda group: not (group.group_uploads or group.member_uploads)
    ):
        for person in group.members:
            found.setdefault(person, group)
    return found


def _spellings(name: str) -> Iterator[str]:
    """Yield the forms under which a name is compared: nearly exact, and then loose."""
    yield f"exactly {fold_id(name.replace('_', ' '))}"
    if fold_title(name):
        yield fold_title(name)
