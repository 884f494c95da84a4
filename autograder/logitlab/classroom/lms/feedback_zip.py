"""Pack the feedback as the LMS takes it in bulk. In doubt about whose it is, it is left out."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from logitlab.classroom.grades.standings import Standing
from logitlab.classroom.reports.feedback_files import choose_feedback_name, feedback_file
from logitlab.classroom.reports.publish import Published
from logitlab.classroom.storage.opening import OpenClass
from logitlab.course.people import BRIGHTSPACE, CANVAS, MOODLE, name_letters
from logitlab.policy.entries import TOTAL
from logitlab.support.errors import UserError
from logitlab.support.files import quote_for_shell

PLAIN = "plain files"  # in place of an LMS's name


@dataclass
class FeedbackZip:
    """The files of a feedback zip, and which students they reach."""

    system: str  # the LMS whose names the files have, or PLAIN
    files: dict[str, bytes] = field(default_factory=dict)  # by their names in the zip
    reached: list[Standing] = field(default_factory=list)
    # Left out, since their grade is not final.
    held: list[Standing] = field(default_factory=list)
    left_out: dict[str, str] = field(default_factory=dict)  # any other reason, by student's key
    through_group: list[str] = field(default_factory=list)  # reached if the LMS knows their group


class _Undeliverable(Exception):
    """Some feedback cannot go into the zip. The message tells the instructor why."""


def pack_feedback(classroom: OpenClass, published: Published, *, is_plain: bool) -> FeedbackZip:
    """Make a file for each student whose grade is final, or one for all who would share it."""
    uploads = [handin.student for handin in classroom.state.first_attempts.values()]
    systems = Counter(u.system for u in uploads if u.return_to or u.system == MOODLE)
    system = PLAIN if is_plain or not systems else systems.most_common(1)[0][0]
    has_worksheet = any(
        stored.row.person.ids[0].issuer == MOODLE for stored in classroom.state.rows
    )
    if system == MOODLE and not has_worksheet:
        raise UserError(
            "Moodle's download does not tell a group's number from a student's, so the feedback "
            f"needs the grading worksheet. First run: logitlab gradebook "
            f"{quote_for_shell(classroom.folder.root)} WORKSHEET.csv. Or add --plain."
        )
    feedback_zip = FeedbackZip(system)
    audiences: defaultdict[object, list[Standing]] = defaultdict(list)
    for standing in published.standings:
        if not standing.is_group:
            audiences[_audience(standing, system)].append(standing)
    for readers in audiences.values():
        feedback_zip.held += [standing for standing in readers if not standing.is_final]
        try:
            feedback_zip.files |= _files_for(classroom, readers, system)
        except _Undeliverable as reason:
            feedback_zip.left_out |= {s.key: str(reason) for s in readers if s.is_final}
            continue
        feedback_zip.reached += readers
        if system in (CANVAS, BRIGHTSPACE):
            feedback_zip.through_group += [
                s.key
                for s in readers
                if s.upload_key != s.key and not (s.account.group and s.account.group.group_uploads)
            ]
    return feedback_zip


def _audience(standing: Standing, system: str) -> object:
    """Return a value that is equal for students who would see each other's file.

    Canvas and Brightspace pass a group's file to each member. Where a Canvas group is graded
    individually, its download has the one file under each member's name.
    """
    handin = standing.account.handin
    if handin is None or system not in (CANVAS, BRIGHTSPACE):
        return standing.key
    return (handin.student.file_number, handin.own) if handin.student.file_number else handin.key


def _files_for(classroom: OpenClass, readers: Sequence[Standing], system: str) -> dict[str, bytes]:
    """Return the feedback for students who all see the same file, by each name that it needs.

    Raises `_Undeliverable` if one file cannot be right for them all.
    """
    if not all(standing.is_final for standing in readers):
        raise _Undeliverable("The group gets one file, and a grade in it is held back.")
    if len(readers) > 1 or (system in (CANVAS, BRIGHTSPACE) and _may_be_group_upload(readers[0])):
        handin = readers[0].account.handin
        name = "your group" if len(readers) > 1 or not handin else handin.student.name
        readers = [replace(standing, shared_as=name or "your group") for standing in readers]
        if any(
            _personal_content(standing) != _personal_content(readers[0]) for standing in readers
        ):
            raise _Undeliverable("The group gets one file, but members' reasons or grades differ.")
        if len(readers) == 1 and _has_own_entry(readers[0]):
            raise _Undeliverable("It may be a group's upload, and this grade is one student's.")
    names = {
        _name_in_zip(standing, system, classroom.bank.assignment): standing for standing in readers
    }
    return {
        name: feedback_file(name, classroom.folder, classroom.bank, s) for name, s in names.items()
    }


def _may_be_group_upload(standing: Standing) -> bool:
    """Return whether the upload is a group's, or is not named after the student with its id."""
    account = standing.account
    if account.handin is None or account.person is None or not account.person.is_enrolled:
        return account.upload_key not in ("", account.key)
    on_upload, own = account.handin.student.name, account.person.name
    # Canvas joins a name's words, and may drop its accented letters.
    spellings = (name_letters(own), name_letters(own.encode("ascii", "ignore").decode()))
    return account.upload_key != account.key or bool(
        on_upload and name_letters(on_upload) not in spellings
    )


def _has_own_entry(standing: Standing) -> bool:
    """Return whether the feedback shows an excusal, an override's reason or a set total."""
    return standing.is_excused or bool(standing.grade.reasons) or TOTAL in standing.grade.overridden


def _personal_content(standing: Standing) -> object:
    """Return the parts of the feedback that could differ between a group's members, to compare."""
    about = [standing.notes_on_question(name) for name in standing.grade.points]
    marks = [(marking.comment, marking.items) for marking in standing.markings.values()]
    return standing.headline, standing.notes_on_total, standing.grade.points, about, marks


def _name_in_zip(standing: Standing, system: str, assignment: str) -> str:
    """Return the name that the student's file needs in the zip, for the LMS to deliver it."""
    account = standing.account
    if system == PLAIN:
        return f"{standing.key} - {assignment} feedback.html"
    if system == MOODLE:
        if account.row is None:
            raise _Undeliverable("The worksheet has no row for them. Give `gradebook` a new one.")
        words = re.findall(r"[^\W_]+", account.row.row.person.name)  # letters and digits only
        name = " ".join(words) or "Participant"
        return f"{name}_{account.row.row.id}_assignsubmission_file/feedback.html"
    for handin, attempt in reversed(list(zip(account.handins, standing.attempts, strict=True))):
        names = handin.student.return_to if handin.student.system == system else ()
        if chosen := choose_feedback_name(names, attempt.result.file_name):
            return chosen
    raise _Undeliverable(f"{system} has no notebook, script or zip of theirs to attach it to.")
