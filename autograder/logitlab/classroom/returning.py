"""Pack the feedback as the LMS takes it in bulk. In doubt about whose it is, it is left out."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from logitlab.classroom.feedback_files import feedback_file, name_for
from logitlab.classroom.publish import Published
from logitlab.classroom.setup import OpenClass
from logitlab.classroom.standings import Standing
from logitlab.errors import UserError
from logitlab.files import quoted

PLAIN = "plain files"
_ADDRESSED = ("Canvas", "Moodle", "Brightspace")


@dataclass
class Parcel:
    system: str
    files: dict[str, bytes] = field(default_factory=dict)
    left_out: dict[str, str] = field(default_factory=dict)  # the reasons, by student
    through_group: list[str] = field(default_factory=list)  # reached if the LMS knows their group


class _Undeliverable(Exception):
    pass


def pack(room: OpenClass, published: Published, *, is_plain: bool) -> Parcel:
    everyone = published.standings
    systems = Counter(handin.student.system for handin in room.state.handins.values())
    system = next((s for s, _ in systems.most_common() if s in _ADDRESSED and not is_plain), PLAIN)
    if system == "Moodle" and room.state.roster_system != system:
        raise UserError(
            "Moodle's download does not tell a group's number from a student's, so the feedback "
            f"needs the grading worksheet. First run: logitlab gradebook "
            f"{quoted(room.folder.root)} WORKSHEET.csv. Or add --plain."
        )
    if published.unknown and not room.state.roster and systems.keys() - {"", "Gradescope"}:
        raise UserError(
            f"course.toml has an entry for {published.unknown[0]!r}, which may be an id that only "
            "your gradebook has. Run `gradebook` first, so that the feedback has the same grades."
        )
    parcel = Parcel(system)
    is_by_upload = system in ("Canvas", "Brightspace")  # which pass a group's file to each member
    readers: defaultdict[str, list[Standing]] = defaultdict(list)
    for standing in (s for s in everyone if not s.member.is_group):
        readers[(is_by_upload and standing.member.work) or standing.student.key].append(standing)
    standings = {standing.student.key: standing for standing in everyone}
    for key, own in readers.items():
        try:
            _refuse_unless_final(standings[key], own)
            name = _address(standings[key], system, room.bank.assignment)
            parcel.files[name] = feedback_file(name, room.folder, room.bank, standings[key])
            if not standings[key].member.is_group:
                parcel.through_group += [s.student.key for s in own if s.student.key != key]
        except _Undeliverable as reason:
            parcel.left_out |= {s.student.key: s.withheld_because or str(reason) for s in own}
    return parcel


def _refuse_unless_final(sent: Standing, readers: Sequence[Standing]) -> None:
    def shown(standing: Standing) -> object:
        return standing.grade.points, standing.grade.total, standing.grade.reasons

    if any(standing.withheld_because for standing in (sent, *readers)):
        raise _Undeliverable("The group gets one file, and a grade in it is held back.")
    if any(shown(standing) != shown(sent) for standing in readers):
        raise _Undeliverable("The group would get one file, but its members' grades differ.")


def _address(standing: Standing, system: str, assignment: str) -> str:
    """The file's name in the zip."""
    student, row = standing.student, standing.member.row
    if system == PLAIN:
        return f"{student.key} - {assignment} feedback.html"
    if system == "Moodle":
        if row is None:
            raise _Undeliverable("The worksheet has no row for them. Give `gradebook` a new one.")
        name = " ".join(re.findall(r"[^\W_]+", row.name)) or "Participant"
        return f"{name}_{row.ids[0]}_assignsubmission_file/feedback.html"
    names = student.return_to if student.system == system else ()
    if chosen := name_for(names, standing.result.file_name):
        return chosen
    raise _Undeliverable(f"{system} has no notebook, script or zip of theirs to attach it to.")
