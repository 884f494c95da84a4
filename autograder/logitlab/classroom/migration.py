"""Open a class folder of format 1, which kept no uploads and knew course.toml by its full path.

Its records stay as they are until they are graded again. Its marks.csv is read like any sheet.
"""

import os
from pathlib import Path

from msgspec.structs import replace

from logitlab.classroom.folder import (
    FORMAT,
    FROM_LMS,
    NOT_KEPT,
    ClassFolder,
    ClassState,
    Handin,
    Versioned,
    read_stored,
)
from logitlab.classroom.handins import is_loose
from logitlab.submission import Submitter

_PLAIN_FOLDER = 1  # format 1 does not tell one plain folder from another
_REPLACED = "A separate file replaces"  # the start of a remark that format 1 stored


class _FirstRecord(Versioned):
    student: Submitter
    replaced: str = ""  # not empty where the instructor supplied a file
    replaced_from: str = ""  # its path


def from_format_1(folder: ClassFolder, state: ClassState) -> ClassState:
    handins: dict[str, Handin] = {}
    sources: dict[str, int] = {}
    for path in sorted(folder.root.glob("students/*/record.json")):
        record = read_stored(path, _FirstRecord, "Delete it and grade again.")
        if record is None or record.student.key != path.parent.name:
            continue  # the copy of a student's folder
        remarks = tuple(r for r in record.student.remarks if not r.startswith(_REPLACED))
        source = _PLAIN_FOLDER if is_loose(record.student) else FROM_LMS
        handin = Handin(replace(record.student, remarks=remarks), NOT_KEPT, source)
        if record.replaced:
            place = str(Path(record.replaced_from).parent)
            number = sources.setdefault(place, _PLAIN_FOLDER + 1 + len(sources))
            handin = replace(handin, replacement=NOT_KEPT, replacement_source=number)
        handins[record.student.key] = handin
    root = folder.root.resolve()
    config = os.path.relpath(_moved_with(root, Path(state.config)), root) if state.config else ""
    # Format 1 stored the scores at the very end of a run.
    is_finished = bool(state.scores) and handins.keys() <= state.scores.keys()
    return replace(
        state,
        format=FORMAT,
        config=config,
        handins=handins,
        sources=sources,
        is_finished=is_finished,
    )


def _moved_with(root: Path, config: Path) -> Path:
    """If the course was moved or copied, the new place of `config`. Otherwise `config` itself."""
    for course in root.parents:
        for old_course in reversed(config.parents):
            candidate = course / config.relative_to(old_course)
            original = ClassFolder(old_course / root.relative_to(course))
            if candidate.is_file() and (not config.exists() or original.state_file.exists()):
                return candidate
    return config
