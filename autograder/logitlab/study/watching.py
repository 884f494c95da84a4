"""Wait for a save, however an editor goes about it."""

import time
from collections.abc import Iterator, Sequence
from pathlib import Path

import watchfiles

QUIET_MS = 20  # a save has ended when the folder has been still for this long
LOOK_ANYWAY_MS = 250  # the files are compared this often, even without an event
SECONDS_TO_FINISH_WRITING = 0.5

_Stamp = tuple[int, int, int] | None  # a file's time, size and inode, or None if it is missing


class Saves:
    """An endless iterator over the saves of some files.

    A save is found by comparing each file's stamp with its last. An event from the system only
    prompts that, so nothing is lost if none comes, as on a network drive or in a folder made anew.
    """

    def __init__(self, files: Sequence[Path]) -> None:
        self.files = files
        self._seen = self._stamps()

    def __iter__(self) -> Iterator[Path]:
        """Wait for changes, and each time yield the changed file that was saved last."""
        # Folders, because an editor that saves atomically replaces the file.
        folders = {next(up for up in file.absolute().parents if up.is_dir()) for file in self.files}
        for _ in watchfiles.watch(
            *folders,
            watch_filter=None,
            recursive=False,
            step=QUIET_MS,
            debounce=LOOK_ANYWAY_MS,
            rust_timeout=LOOK_ANYWAY_MS,
            yield_on_timeout=True,
        ):
            now = self._stamps()
            changed = [file for file in self.files if now[file] != self._seen[file]]
            self._seen = now
            if changed:
                yield max(changed, key=lambda file: now[file] or ())

    def another_follows(self) -> bool:
        """Wait a moment, and return whether a file changed again, as in the middle of a save."""
        deadline = time.monotonic() + SECONDS_TO_FINISH_WRITING
        while self._stamps() == self._seen:
            if time.monotonic() > deadline:
                return False
            time.sleep(QUIET_MS / 1000)
        return True

    def _stamps(self) -> dict[Path, _Stamp]:
        return {file: _stamp(file) for file in self.files}


def _stamp(file: Path) -> _Stamp:
    try:
        status = file.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size, status.st_ino
