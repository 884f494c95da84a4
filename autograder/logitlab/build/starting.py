"""Start an assignment's folder: from a small example, from another one, or from otter's master."""

import re
import shutil
from collections.abc import Mapping
from pathlib import Path

from logitlab.assignment import paths
from logitlab.support.errors import UserError
from logitlab.support.files import explaining_failure, files_in, write_atomically


def start_assignment(name: str, own: Path, original: str | None) -> tuple[Path, list[str]]:
    """Write a new assignment's folder in `own`. Return it, with notes for its author.

    `original` is an assignment to copy, the path of otter's master notebook, or None for a small
    example. The notes say what of a master was changed or left behind.
    """
    name = name.lower()
    if not re.fullmatch(r"[a-z0-9][a-z0-9_-]*", name):
        raise UserError("An assignment's name takes letters, digits, - and _, as in lab-1.")
    if (folder := own / name).exists():
        raise UserError(f"{folder} exists already. Edit it, or choose another name.")
    notes: list[str] = []
    if original is None:
        files = files_in(paths.PACKAGE / "build" / "template")
        files[paths.LESSON] = files[paths.LESSON].replace(b"@NAME@", name.encode())
    elif Path(original).suffix:
        from logitlab.build.from_otter.master import read_master  # otter is slow to import

        files, notes = read_master(Path(original), name)
    else:
        source = paths.assignment_folder(original, own)
        files = paths.source_files(source) | files_in(source / paths.DRILLS, paths.DRILLS)
        if (source / paths.BANK).exists():  # so that unchanged checks keep their cases
            files[paths.BANK] = (source / paths.BANK).read_bytes()
    _write_folder_at_once(folder, files)
    return folder, notes


def _write_folder_at_once(folder: Path, files: Mapping[str, bytes]) -> None:
    """Make the folder appear in one step, so that an interrupted command can be run again."""
    partial = folder.with_name(f".{folder.name}.partial")
    shutil.rmtree(partial, ignore_errors=True)
    try:
        for path, data in files.items():
            write_atomically(partial / path, data)
        with explaining_failure(folder):
            partial.rename(folder)
    finally:
        shutil.rmtree(partial, ignore_errors=True)
