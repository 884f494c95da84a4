"""Read and write a class's state, so that an older copy of it cannot undo anything.

A synced folder settles a conflict between two files of one name, and may keep the older. So the
state is also saved under a name that changes with its facts, and the highest serial counts.
"""

from pathlib import Path

from msgspec import json

from logitlab.assignment.digests import digest
from logitlab.classroom.storage import migration
from logitlab.classroom.storage.folder import ClassFolder
from logitlab.classroom.storage.state import FORMAT, ClassState
from logitlab.support.files import explaining_failure, write_atomically
from logitlab.support.versioned_json import format_of, read_stored

_IF_DAMAGED = "Delete it, and its spare copy is used. Or restore it from a backup."


def load_state(folder: ClassFolder) -> tuple[ClassState | None, str]:
    """Return the newest stored state or None, and a note if the spare copy had to be used."""
    state, spares = _read_class_json(folder), _spare_copies(folder)
    if spares and (state is None or state.serial < max(spares)):
        spare = spares[max(spares)]
        fault = "was missing" if state is None else "was older than its spare copy"
        note = f"{folder.state_file} {fault}, so {spare.name} was used. Nothing is lost."
        return read_stored(spare, ClassState, FORMAT, "Delete it."), note
    return state, ""


def save_state(folder: ClassFolder, state: ClassState) -> None:
    """Write class.json and then its spare copy, and delete the older spare copies."""
    facts_digest = digest(json.encode(state.facts))
    if facts_digest != state.facts_digest:
        state.serial += 1
        state.facts_digest = facts_digest
    state.format = FORMAT
    spare = folder.state_file.with_name(f"class-{state.serial}.json")
    for path in folder.state_file, spare:
        write_atomically(path, json.encode(state))
    for path in _spare_copies(folder).values():
        if path != spare:
            with explaining_failure(path):
                path.unlink()


def _read_class_json(folder: ClassFolder) -> ClassState | None:
    if not folder.state_file.is_file():
        return None
    if format_of(folder.state_file, _IF_DAMAGED) < FORMAT:
        return migration.read_earlier_format(folder)
    return read_stored(folder.state_file, ClassState, FORMAT, _IF_DAMAGED)


def _spare_copies(folder: ClassFolder) -> dict[int, Path]:
    """Return the paths of the state's spare copies, by their serials."""
    numbered = {
        p.stem.removeprefix("class-"): p for p in folder.state_file.parent.glob("class-*.json")
    }
    return {int(serial): path for serial, path in numbered.items() if serial.isdecimal()}
