"""Start an assignment's folder: from a small example, from another one, or from otter's master."""

import re
import shutil
from collections.abc import Mapping
from pathlib import Path

from logitlab.assignment import paths
from logitlab.support.errors import UserError
from logitlab.support.files import explaining_failure, files_in, write_atomically


def start_assignment(name: str, own: Path, original: str | None) -> tuple[Path, list[str]]:
    """Writes the folder in `own`. Returns it, and what to say of anything that was not carried."""
    if not re.fullmatch(r"[a-z0-9][a-z0-9_-]*", name := name.lower()):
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
    _write_whole(folder, files)
    return folder, notes


def _write_whole(folder: Path, files: Mapping[str, bytes]) -> None:
    """The folder appears in one step, so an interrupted command can simply be run again."""
    partial = folder.with_name(f".{folder.name}.partial")
    shutil.rmtree(partial, ignore_errors=True)
    try:
        for path, data in files.items():
            write_atomically(partial / path, data)
        with explaining_failure(folder):
            partial.rename(folder)
    finally:
        shutil.rmtree(partial, ignore_errors=True)
