"""Read the state of a class folder of format 1 or 2. migration_of_grades.py completes it.

Records stay as they are until they are graded again. Format 1's marks.csv is read like any sheet.
"""

import os
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from logitlab.classroom.storage.folder import ClassFolder
from logitlab.classroom.storage.state import (
    FROM_LMS,
    NOT_KEPT,
    ClassState,
    Doubt,
    Handin,
    KeptRow,
    Occasion,
)
from logitlab.course.people import CANVAS, MOODLE, SCHOOL, Id, Person, fold_id
from logitlab.intake.submission import UploadLabel
from logitlab.policy.holds import Code, Hold
from logitlab.sheets import ExportRow
from logitlab.support.versioned_json import read_stored

_PLAIN_FOLDER = 1  # format 1 does not tell one plain folder from another
_REPLACED = "A separate file replaces"  # the start of a remark that format 1 stored
_DOUBTS = {  # format 2 stored a sentence, which starts like this
    "A later upload cannot": Doubt.LATER_UNUSABLE,
    "This upload seems older": Doubt.OLDER,
    "This upload came after": Doubt.SUPPLIED_FIRST,
    "The file that you supplied": Doubt.MAY_BE_LATER,
}


class _FirstRecord(Struct):
    student: UploadLabel
    replaced: str = ""  # not empty where the instructor supplied a file
    replaced_from: str = ""  # its path


class _SecondHandin(Struct):
    concern: str = ""
    confirmed: str | None = None  # the upload of which the instructor had said that all is well


class _SecondRow(Struct):
    name: str
    ids: list[str]
    group: str = ""
    is_late: bool = False


class _SecondState(Struct):
    """What format 2 had and format 3 has in another form."""

    handins: dict[str, _SecondHandin] = {}
    roster: list[_SecondRow] = []
    roster_system: str = ""


def read_earlier_format(folder: ClassFolder) -> ClassState:
    """The state in today's terms. Its `format` still says which one it came from."""
    state, second = (
        read_stored(folder.state_file, ClassState, 2, "Restore it from a backup."),
        read_stored(folder.state_file, _SecondState, 2, "Restore it from a backup."),
    )
    if state.format == 1:
        _from_format_1(folder, state)
    else:
        _from_format_2(state, second)
    state.handins = {
        key: replace(handin, student=_with_system(handin.student))
        for key, handin in state.handins.items()
    }
    return state


def _from_format_2(state: ClassState, second: _SecondState) -> None:
    for key, old in second.handins.items():
        doubts = (doubt for start, doubt in _DOUBTS.items() if old.concern.startswith(start))
        state.handins[key] = replace(state.handins[key], doubt=next(doubts, None))
        if old.confirmed is not None:
            of_ids = Code.SHARED_ID, Code.OTHERS_ID
            for code in Code.LIMIT, Code.OTHER_FILE, Code.LOOK, Code.BLANK, *of_ids:
                state.confirmed.append(
                    Hold(code, "", subject=f"{key} {old.confirmed}").confirmation
                )
    # Where the export's system was not stored, it is taken to be the download's.
    systems = {handin.student.system for handin in state.handins.values()}
    system = second.roster_system or next((s for s in (CANVAS, MOODLE) if s in systems), "")
    state.rows = [KeptRow(_row(at, old, system)) for at, old in enumerate(second.roster, start=2)]
    occasions: dict[str, Occasion] = {}
    for entry, occasion in state.occasions.items():
        table, _, name = entry.partition("/")
        occasions[f"{table}/{fold_id(name)}"] = occasion
    state.occasions = occasions


def _row(number: int, old: _SecondRow, system: str) -> ExportRow:
    first = Id(system if system in (CANVAS, MOODLE) else SCHOOL, old.ids[0])
    ids = [first, *(Id(SCHOOL, text) for text in old.ids[1:])]
    person = Person(old.name, ids, is_enrolled=True)
    return ExportRow(number, person, old.group, late_status="late" if old.is_late else "")


def _from_format_1(folder: ClassFolder, state: ClassState) -> None:
    """Format 1 kept no uploads, and knew course.toml by its full path."""
    for path in sorted(folder.root.glob("students/*/record.json")):
        record = read_stored(path, _FirstRecord, 2, "Delete it and grade again.")
        if record.student.key != path.parent.name:
            continue  # the copy of a student's folder
        remarks = tuple(r for r in record.student.remarks if not r.startswith(_REPLACED))
        source = _PLAIN_FOLDER if record.student.is_loose else FROM_LMS
        handin = Handin(replace(record.student, remarks=remarks), NOT_KEPT, source)
        if record.replaced:
            place = str(Path(record.replaced_from).parent)
            number = state.sources.setdefault(place, _PLAIN_FOLDER + 1 + len(state.sources))
            handin = replace(handin, replacement=NOT_KEPT, replacement_source=number)
        state.handins[record.student.key] = handin
    if state.config:
        root = folder.root.resolve()
        state.config = os.path.relpath(_moved_with(root, Path(state.config)), root)
    # Format 1 stored the scores at the very end of a run.
    state.is_finished = bool(state.scores) and state.handins.keys() <= state.scores.keys()


def _with_system(student: UploadLabel) -> UploadLabel:
    """Format 1 did not store the LMS. Only two give no time, and Canvas joins a name's words."""
    if student.system or student.is_loose or student.submitted_at or len(student.ids) != 1:
        return student
    is_joined = student.name == "".join(student.name.lower().split())
    return replace(student, system=CANVAS if is_joined else MOODLE)


def _moved_with(root: Path, config: Path) -> Path:
    """If the course was moved or copied, the new place of `config`. Otherwise `config` itself."""
    for course in root.parents:
        for old_course in reversed(config.parents):
            candidate = course / config.relative_to(old_course)
            original = ClassFolder(old_course / root.relative_to(course))
            if candidate.is_file() and (not config.exists() or original.state_file.exists()):
                return candidate
    return config
