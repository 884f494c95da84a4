"""Turn the names on files and on the command line into the keys that a class already has."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from logitlab.classroom.storage.state import Handin
from logitlab.classroom.students.accounts import Accounts
from logitlab.course.people import CANVAS, MOODLE, fold_id, names_share_no_word
from logitlab.intake import Upload
from logitlab.intake.submission import UploadLabel
from logitlab.support.errors import UserError


def with_known_keys(
    uploads: Sequence[Upload], handins: Mapping[str, Handin], accounts: Accounts
) -> list[Upload]:
    """Return the uploads, each under the key of that student's earlier upload, if they have one.

    So a student keeps their key when their name changes, and a file may be named by any of their
    ids. Two uploads that would get the same key both keep their own.
    """
    namesakes = Counter(handin.student.name for handin in handins.values())

    def may_be_same(new: UploadLabel, old: UploadLabel) -> bool:
        """Return False for two Moodle uploads whose numbers agree but whose names do not.

        A group may have a student's number. A name that several uploads have tells nothing, since
        under blind marking all have one name.
        """
        is_by_number = new.system == MOODLE and not old.is_named_by_file_only
        return not (
            is_by_number and names_share_no_word(new.name, old.name) and namesakes[old.name] < 2
        )

    key_by_group_name = {
        handins[key].student.name: key for key in accounts.owners.group_by_upload_key
    }

    def known_key(student: UploadLabel) -> str:
        if student.key in handins:
            return student.key
        # Canvas may give a group's new upload the id of another member.
        if student.system == CANVAS and student.name in key_by_group_name:
            return key_by_group_name[student.name]
        people = accounts.people.with_ids_of(student)
        keys = {key for person in people for key in accounts.people.uploads_of(person)}
        keys = {key for key in keys if may_be_same(student, handins[key].student)}
        return keys.pop() if len(keys) == 1 else student.key

    new_keys = [known_key(upload.student) for upload in uploads]
    uploads_per_key = Counter(new_keys)
    renamed = []
    for upload, key in zip(uploads, new_keys, strict=True):
        student = replace(upload.student, key=key)
        if student.system == CANVAS and key in accounts.owners.group_by_upload_key:
            student = replace(student, ids=handins[key].student.ids)  # entries may name that member
        renamed.append(replace(upload, student=student) if uploads_per_key[key] == 1 else upload)
    return renamed


def group_uploads_of_partners(uploads: Sequence[Upload], accounts: Accounts) -> dict[str, str]:
    """Find the new uploads from group members who were so far graded on another's upload.

    Returns the key of that upload, by the key of the new one.
    """
    shared = {}
    for upload in uploads:
        student = upload.student
        people = accounts.people.with_ids_of(student)
        theirs = [account for person in people for account in accounts.of_person(person)]
        if len(theirs) != 1 or theirs[0].upload_key in ("", theirs[0].key):
            continue
        # On Moodle, a group may have a student's number.
        is_same_student = student.system != MOODLE or not names_share_no_word(
            student.name, theirs[0].name
        )
        is_new = student.key not in accounts.people.matches
        if is_same_student and is_new:
            shared[student.key] = theirs[0].upload_key
    return shared


def resolve_upload_keys(
    wanted: Sequence[str], offered: Sequence[UploadLabel], accounts: Accounts
) -> set[str]:
    """Return the keys of the `offered` uploads that the `wanted` keys or ids name.

    A name that fits no upload, or several, is refused.
    """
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
    """Refuse a file that still has the handout's name, if the class has other students.

    It would add a student of that name.
    """
    key = upload.student.key
    # Such as "hw1", with the time that otter's export adds, or with a browser's " (2)".
    nameless = rf"{re.escape(assignment)}(_\d{{4}}_\d\d_\d\dT[\d_]*)?( ?\(\d+\))?"
    if re.fullmatch(nameless, key, re.IGNORECASE) and handins.keys() - {key}:
        raise UserError(
            f"The file's name does not say whose it is, so it would add a student called {key!r}. "
            "Rename it after the student's key in grades.csv, or a new student's login."
        )
