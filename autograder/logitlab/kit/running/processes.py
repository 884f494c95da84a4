"""What the two kinds of child process have in common."""

import errno
import os
import re
import subprocess
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Literal, Protocol

from ..environment.machine_fault import MachineFault

# Only what Python needs to find its packages, and NumPy to pick its code for this processor. The
# grader's other variables may hold secrets.
_INHERITED = ["HOME", "LD_LIBRARY_PATH", "PYTHONPATH", "PYTHONUSERBASE"]
_INHERITED += ["NPY_DISABLE_CPU_FEATURES", "OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE"]
if sys.platform == "win32":
    _INHERITED += ["APPDATA", "LOCALAPPDATA", "PATH", "SYSTEMROOT", "TEMP", "TMP", "USERPROFILE"]
FIXED_VARIABLES = {
    "JOBLIB_MULTIPROCESSING": "0",  # scikit-learn's n_jobs would start processes, which is refused
    "MALLOC_ARENA_MAX": "1",  # or each thread would reserve 64 MB of the memory limit
    "MKL_NUM_THREADS": "1",
    "MPLBACKEND": "agg",
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "PYTHONHASHSEED": "0",
    "PYTHONUTF8": "1",
}
# A file's name may be too long or not allowed here, or clash with a folder's.
_BAD_NAME = {errno.ENAMETOOLONG, errno.EINVAL, errno.EILSEQ, errno.ENOENT}
_BAD_NAME |= {errno.EEXIST, errno.EISDIR, errno.ENOTDIR}
_FROM_OUTSIDE = {1, 9, 15}  # SIGHUP, SIGKILL and SIGTERM, which Windows does not all name
# A library is loaded before the student's time starts, if their code imports it. These are slow to
# load and often loaded by another library, so each has a pattern for code that may need it.
_PRELOADED = {
    "pandas": "pandas|statsmodels",
    "matplotlib.pyplot": "matplotlib|pylab|seaborn|plot",
    "matplotlib.backends.backend_agg": r"plt\.(?!style)|\.plot\b|pylab|seaborn",
    "scipy.special": "scipy|statsmodels",
    "scipy.linalg": "scipy|statsmodels",
    "scipy.stats": "stats|optimize|integrate|interpolate",
    "statsmodels.api": "statsmodels|patsy|formulaic",
    "statsmodels.formula.api": "statsmodels",
    "seaborn": "seaborn",
    "sklearn.linear_model": "sklearn",
    "sklearn.pipeline": "sklearn",
}


def libraries_named_in(text: str, allowed: Sequence[str]) -> list[str]:
    """Return the `allowed` libraries that this code seems to use, to load before it runs."""
    text = re.sub(r'(?m)^[ \t]++(?:"""[^"]*+"""|#.*)', "", text)  # docstrings and comments
    known = [module for module, words in _PRELOADED.items() if re.search(words, text)]
    imported = set(re.findall(r"\b(?:import|from) +(\w+)", text)) - set(known)
    return [module for module in [*known, *sorted(imported)] if module.split(".")[0] in allowed]


class Child(Protocol):
    """A process that runs a student's code, as the judge sees it."""

    @property
    def seconds_used(self) -> float:
        """The time that it has used since it started, as measured from outside."""

    def allow(self, seconds: float) -> None:
        """Set how long it may take from now on before it is ended."""

    def write(self, data: bytes) -> None:
        """Send it bytes. If it has died, the next `read` shows that."""

    def read(self, size: int) -> bytes:
        """Return that many bytes from it, or fewer if it has ended or has run out of time."""

    def end(self) -> None:
        """End the process."""

    def cause_of_death(self) -> Literal["time", "crash"]:
        """End the child, and return why it had stopped answering.

        Raises `MachineFault` if that was not its own doing, as any other method may.
        """


class ChildSource(Protocol):
    """Whatever starts children: the sandbox, or a `Spawner`."""

    def start_child(self, libraries: Sequence[str], files: Mapping[str, bytes]) -> Child:
        """Return a new child, in a folder that holds only `files`. End the last one first."""


def start_python(arguments: list[str], folder: Path, **options: Any) -> "subprocess.Popen[bytes]":
    """Start this Python in `folder`, with only the environment variables that a child needs."""
    inherited = {name: os.environ[name] for name in _INHERITED if name in os.environ}
    return subprocess.Popen(
        [sys.executable, "-P", *arguments],
        cwd=folder,
        env=inherited | FIXED_VARIABLES,
        start_new_session=True,  # Ctrl-C must not look like a crash of the student's code
        **options,
    )


def write_files(folder: Path, files: Mapping[str, bytes]) -> None:
    """Write the files, leaving out any whose name this system cannot hold.

    Raises `MachineFault` at any other failure.
    """
    for name, data in files.items():
        try:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(data)
        except OSError as error:
            if error.errno not in _BAD_NAME or not folder.is_dir():
                raise MachineFault(
                    f"Cannot write in the temporary folder: {error.strerror}."
                ) from error


def raise_if_killed(status: int) -> None:
    """Raise `MachineFault` if a child's exit status shows that it was killed from outside.

    `status` is that of a child which ended before we ended it, as `subprocess` gives it.
    """
    if -status in _FROM_OUTSIDE:
        raise MachineFault(
            "The process that runs answers was killed from outside. Is the machine out of memory?"
        )
