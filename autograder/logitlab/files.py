"""Writing a file so that an interrupted run never leaves half of one."""

import os
import shutil
from pathlib import Path

from logitlab.errors import UserError


def write_atomically(path: Path, data: bytes) -> None:
    """Replace the file in one step, making its folder if need be. An equal file is left alone."""
    target = Path(os.path.realpath(path))  # a link stays a link
    # A fixed name, so that the next run clears away what a killed one left.
    partial = target.with_name(f".{target.name}.partial")
    try:
        partial.unlink(missing_ok=True)
        exists = target.is_file()
        if exists and target.stat().st_size == len(data) and target.read_bytes() == data:
            return
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            with partial.open("xb") as file:
                if exists:
                    shutil.copymode(target, partial)
                file.write(data)
            partial.replace(target)
        finally:
            partial.unlink(missing_ok=True)
    except OSError as error:
        raise UserError(
            f"Cannot write {path}: {error.strerror}. Close it if another program has it open, "
            "check that its folder is writable and has room, and run the command again."
        ) from error
