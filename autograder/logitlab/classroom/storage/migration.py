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
    Handin,
    OverrideTarget,
    StoredRow,
    UploadDoubt,
)
from logitlab.course.people import CANVAS, MOODLE, SCHOOL, Id, Person, fold_id
from logitlab.intake.submission import UploadLabel
from logitlab.policy.holds import Code, Hold
from logitlab.sheets import ExportRow
from logitlab.support.versioned_json import read_stored

_PLAIN_FOLDER = 1  # format 1 does not tell one plain folder from another
_REPLACED = "A separate file replaces"  # the start of a remark that format 1 stored
_DOUBTS = {  # format 2 stored a sentence, which starts like this
    "A later upload cannot": UploadDoubt.LATER_UNUSABLE,
    "This upload seems older": UploadDoubt.OLDER,
    "This upload came after": UploadDoubt.SUPPLIED_FIRST,
    "The file that you supplied": UploadDoubt.MAY_BE_LATER,
}


class _Format1Record(Struct):
    """The fields of format 1's record.json from which a `Handin` is made."""

    student: UploadLabel
    replaced: str = ""  # not empty where the instructor supplied a file
    replaced_from: str = ""  # its path


class _Format2Handin(Struct):
    concern: str = ""  # a sentence; see _DOUBTS
    confirmed: str | None = None  # the upload of which the instructor had said that all is well


class _Format2Row(Struct):
    name: str
    ids: list[str]
    group: str = ""
    is_late: bool = False


class _Format2State(Struct):
    """The fields of format 2's class.json that format 3 stores in another form."""

    handins: dict[str, _Format2Handin] = {}
    roster: list[_Format2Row] = []
    roster_system: str = ""


def read_earlier_format(folder: ClassFolder) -> ClassState:
    """Return an old class.json as a present `ClassState`, whose `format` is still the old one."""
    if_damaged = "Restore it from a backup."
    state = read_stored(folder.state_file, ClassState, 2, if_damaged)
    old_fields = read_stored(folder.state_file, _Format2State, 2, if_damaged)
    if state.format == 1:
        _from_format_1(folder, state)
    else:
        _from_format_2(state, old_fields)
    state.handins = {
        key: replace(handin, student=_with_lms_guessed(handin.student))
        for key, handin in state.handins.items()
    }
    return state


def _from_format_2(state: ClassState, old_fields: _Format2State) -> None:
    """Convert format 2's doubts, confirmations, export rows and override targets, in place."""
    for key, old in old_fields.handins.items():
        doubts = (doubt for start, doubt in _DOUBTS.items() if old.concern.startswith(start))
        state.handins[key] = replace(state.handins[key], doubt=next(doubts, None))
        if old.confirmed is not None:
            # Format 2 had one confirmation for all the holds about an upload.
            about_ids = Code.SHARED_ID, Code.OTHERS_ID
            for code in Code.LIMIT, Code.OTHER_FILE, Code.LOOK, Code.BLANK, *about_ids:
                state.confirmed.append(
                    Hold(code, "", subject=f"{key} {old.confirmed}").confirmation
                )
    # Where the export's system was not stored, it is taken to be the download's.
    systems = {handin.student.system for handin in state.handins.values()}
    system = old_fields.roster_system or next((s for s in (CANVAS, MOODLE) if s in systems), "")
    state.rows = [
        StoredRow(_export_row(at, old, system)) for at, old in enumerate(old_fields.roster, start=2)
    ]
    targets: dict[str, OverrideTarget] = {}
    for entry, target in state.occasions.items():
        table, _, name = entry.partition("/")
        targets[f"{table}/{fold_id(name)}"] = target
    state.occasions = targets


def _export_row(number: int, old: _Format2Row, system: str) -> ExportRow:
    first = Id(system if system in (CANVAS, MOODLE) else SCHOOL, old.ids[0])
    ids = [first, *(Id(SCHOOL, text) for text in old.ids[1:])]
    person = Person(old.name, ids, is_enrolled=True)
    return ExportRow(number, person, old.group, late_status="late" if old.is_late else "")


def _from_format_1(folder: ClassFolder, state: ClassState) -> None:
    """Build the state's hand-ins from format 1's records, and make its `config` relative.

    Format 1 kept no uploads, and knew course.toml by its full path.
    """
    for path in sorted(folder.root.glob("students/*/record.json")):
        record = read_stored(path, _Format1Record, 2, "Delete it and grade again.")
        if record.student.key != path.parent.name:
            continue  # the copy of a student's folder
        remarks = tuple(r for r in record.student.remarks if not r.startswith(_REPLACED))
        source = _PLAIN_FOLDER if record.student.is_named_by_file_only else FROM_LMS
        handin = Handin(replace(record.student, remarks=remarks), NOT_KEPT, source)
        if record.replaced:
            place = str(Path(record.replaced_from).parent)
            number = state.sources.setdefault(place, _PLAIN_FOLDER + 1 + len(state.sources))
            handin = replace(handin, replacement=NOT_KEPT, replacement_source=number)
        state.handins[record.student.key] = handin
    if state.config:
        root = folder.root.resolve()
        state.config = os.path.relpath(_config_after_move(root, Path(state.config)), root)
    # Format 1 stored the scores at the very end of a run.
    state.is_finished = bool(state.scores) and state.handins.keys() <= state.scores.keys()


def _with_lms_guessed(student: UploadLabel) -> UploadLabel:
    """Return the label with its `system` filled in, which format 1 did not store.

    Only Canvas and Moodle give no time, and Canvas runs the words of a name together.
    """
    if (
        student.system
        or student.is_named_by_file_only
        or student.submitted_at
        or len(student.ids) != 1
    ):
        return student
    is_joined = student.name == "".join(student.name.lower().split())
    return replace(student, system=CANVAS if is_joined else MOODLE)


def _config_after_move(root: Path, config: Path) -> Path:
    """Return where `config` is now if the course was moved or copied, and else `config`."""
    for course in root.parents:
        for old_course in reversed(config.parents):
            candidate = course / config.relative_to(old_course)
            original = ClassFolder(old_course / root.relative_to(course))
            if candidate.is_file() and (not config.exists() or original.state_file.exists()):
                return candidate
    return config
