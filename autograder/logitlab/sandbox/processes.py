"""What the two kinds of child process have in common."""

import os
import subprocess
import sys
from pathlib import Path
from typing import Any, Literal, Protocol

# Only what Python needs to find its packages. The grader's other variables may hold secrets.
_INHERITED = ["HOME", "LD_LIBRARY_PATH", "PYTHONPATH", "PYTHONUSERBASE"]
if sys.platform == "win32":
    _INHERITED += ["APPDATA", "LOCALAPPDATA", "PATH", "SYSTEMROOT", "TEMP", "TMP", "USERPROFILE"]
_FIXED = {
    "MALLOC_ARENA_MAX": "1",  # or each thread would reserve 64 MB of the memory limit
    "MKL_NUM_THREADS": "1",
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "PYTHONHASHSEED": "0",
    "PYTHONUTF8": "1",
}


class Child(Protocol):
    def write(self, data: bytes) -> None: ...

    def read(self, size: int) -> bytes:
        """Fewer bytes than asked for if the child has ended, or has run out of time."""

    def end(self) -> None: ...

    def cause_of_death(self) -> Literal["time", "crash"]:
        """Ends the child, and says why it had stopped answering."""


def start_python(arguments: list[str], folder: Path, **options: Any) -> "subprocess.Popen[bytes]":
    inherited = {name: os.environ[name] for name in _INHERITED if name in os.environ}
    return subprocess.Popen(
        [sys.executable, "-P", "-m", *arguments],
        cwd=folder,
        env=inherited | _FIXED,
        start_new_session=True,  # Ctrl-C must not look like a crash of the student's code
        **options,
    )
