"""From the names on files and on the command line to the keys that a class already has."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from logitlab.classroom.storage.state import Handin
from logitlab.classroom.students.accounts import Accounts
from logitlab.course.people import CANVAS, MOODLE, are_unlike, fold_id
from logitlab.intake import Upload
from logitlab.intake.submission import UploadLabel
from logitlab.support.errors import UserError


def under_known_keys(
    uploads: Sequence[Upload], handins: Mapping[str, Handin], accounts: Accounts
) -> list[Upload]:
    """An upload keeps the key of that student's earlier one, though their name has changed.

    So a file may be named by any of their ids.
    """
    namesakes = Counter(handin.student.name for handin in handins.values())

    def may_be_same(new: UploadLabel, old: UploadLabel) -> bool:
        """Moodle's numbers are also those of groups. Under blind marking, all have one name."""
        is_by_number = new.system == MOODLE and not old.is_loose
        return not (is_by_number and are_unlike(new.name, old.name) and namesakes[old.name] < 2)

    of_groups = {handins[key].student.name: key for key in accounts.owners.group_named}

    def known_key(student: UploadLabel) -> str:
        if student.key in handins:
            return student.key
        if student.system == CANVAS and student.name in of_groups:  # under another member's id
            return of_groups[student.name]
        people = accounts.people.with_ids_of(student)
        keys = {key for person in people for key in accounts.people.uploads_of(person)}
        keys = {key for key in keys if may_be_same(student, handins[key].student)}
        return keys.pop() if len(keys) == 1 else student.key

    wanted = [known_key(upload.student) for upload in uploads]
    claims = Counter(wanted)
    renamed = []
    for upload, key in zip(uploads, wanted, strict=True):
        student = replace(upload.student, key=key)
        if student.system == CANVAS and key in accounts.owners.group_named:
            student = replace(student, ids=handins[key].student.ids)  # entries may name that member
        renamed.append(replace(upload, student=student) if claims[key] == 1 else upload)
    return renamed


def shared_uploads(uploads: Sequence[Upload], accounts: Accounts) -> dict[str, str]:
    """For each upload from a partner who has had none of their own: the key of the group's."""
    shared = {}
    for student in (upload.student for upload in uploads):
        people = accounts.people.with_ids_of(student)
        theirs = [account for person in people for account in accounts.of(person)]
        if len(theirs) == 1 and theirs[0].work not in ("", theirs[0].key):
            is_same = student.system != MOODLE or not are_unlike(student.name, theirs[0].name)
            if is_same and student.key not in accounts.people.matches:
                shared[student.key] = theirs[0].work
    return shared


def keys_named(
    wanted: Sequence[str], offered: Sequence[UploadLabel], accounts: Accounts
) -> set[str]:
    """The keys of those of the `offered` uploads that are named by a key or an id."""
    keys = set()
    for typed in wanted:
        exact = {student.key for student in offered if student.key == typed}
        named = accounts.named(typed)
        known = {account.key for account in named}
        # An upload that is new to the class is not in the roster yet.
        fits = exact or {
            student.key
            for student in offered
            if student.key in known or fold_id(typed) in map(fold_id, (student.key, *student.ids))
        }
        if not fits and named:
            raise UserError(
                f"{typed!r} has no upload of their own here. Give the key of an upload, as in "
                "grades.csv. A student who has left takes `dropped` in course.toml."
            )
        if not fits:
            raise UserError(f"No student has the key or id {typed!r}. grades.csv lists the keys.")
        if len(fits) > 1:
            raise UserError(f"{typed!r} fits {' and '.join(sorted(fits))}. Give one of these keys.")
        keys |= fits
    return keys


def refuse_nameless_file(assignment: str, upload: Upload, handins: Mapping[str, Handin]) -> None:
    """A file that still has the handout's name, or that of otter's export, would be a student."""
    key = upload.student.key
    nameless = rf"{re.escape(assignment)}(_\d{{4}}_\d\d_\d\dT[\d_]*)?( ?\(\d+\))?"
    if re.fullmatch(nameless, key, re.IGNORECASE) and handins.keys() - {key}:
        raise UserError(
            f"The file's name does not say whose it is, so it would add a student called {key!r}. "
            "Rename it after the student's key in grades.csv, or a new student's login."
        )
