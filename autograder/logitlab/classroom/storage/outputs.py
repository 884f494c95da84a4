"""Write the files that people open, without losing any edit that somebody made to them."""

import hashlib
import os
from functools import cached_property
from itertools import count
from pathlib import Path

from logitlab.classroom.storage.folder import ClassFolder
from logitlab.support.files import explaining_failure, write_atomically


class Outputs:
    """Writes one command's output files. An edited file is first copied into `copies/`."""

    def __init__(self, folder: ClassFolder, written: dict[str, str]) -> None:
        self.folder = folder
        self.written = written  # the digest of each file as we last wrote it, by its name
        # The names of the edited files that this command has copied.
        self.copied: list[str] = []

    @cached_property
    def copies(self) -> Path:
        """The new numbered folder that takes this command's copies."""
        numbered = (self.folder.copies / str(number) for number in count(1))
        return next(path for path in numbered if not path.exists())

    def write(self, path: Path, data: bytes) -> None:
        """Write a file, after copying the old one if somebody has edited it."""
        old = self._read(path)
        if old not in (None, data):
            self._copy_if_edited(path, old)
        write_atomically(path, data)
        self.written[self._name(path)] = _digest(data)

    def remove(self, path: Path) -> None:
        """Delete a file, after copying it if somebody has edited it."""
        self._copy_if_edited(path, self._read(path))
        with explaining_failure(path):
            path.unlink(missing_ok=True)
        self.written.pop(self._name(path), None)

    def set_aside(self, path: Path) -> Path:
        """Move a file into the folder of copies, and return its new path."""
        target = self.copies / path.name
        with explaining_failure(path):
            write_atomically(target, path.read_bytes())
            path.unlink()
        return target

    def is_untouched(self, path: Path) -> bool:
        """Return whether the file exists, and is exactly as we last wrote it."""
        data = self._read(path)
        return data is not None and self.written.get(self._name(path)) == _digest(data)

    def _copy_if_edited(self, path: Path, data: bytes | None) -> None:
        name = self._name(path)
        if data is not None and self.written.get(name) != _digest(data):
            name = f"outside/{path.name}" if name.startswith("../") else name
            write_atomically(self.copies / name, data)
            self.copied.append(name)

    def _name(self, path: Path) -> str:
        """Return the path relative to the class folder, as `written` has it."""
        return Path(os.path.relpath(path, self.folder.root)).as_posix()

    def _read(self, path: Path) -> bytes | None:
        with explaining_failure(path):
            return path.read_bytes() if path.is_file() else None


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:16]
