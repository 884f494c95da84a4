"""Find a notebook's companions: the files that its code needs, such as a module or a table."""

import os
import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path, PurePosixPath

MAX_FILE_BYTES = 10_000_000
MAX_BYTES = 20_000_000  # of all companions together
MAX_FILES = 200
EARLIER_EXPORTS = "earlier-exports"  # the folder that older zips are moved to

_MAX_LOOKED_AT = 5_000  # files
_MAX_DEPTH = 2  # folders below the notebook's
# Folders that are not searched.
_NOT_THE_STUDENTS = {
    "labkit",
    "tests",
    "site-packages",
    "node_modules",
    "__pycache__",
    EARLIER_EXPORTS,
}
_LISTS_A_FOLDER = re.compile(r"\b(r?glob|iglob|listdir|scandir|iterdir|os\.walk)\(")


def files_code_may_open(code: str, file_names: list[str]) -> list[str]:
    """Return the files that the code may open: by name, by a name it builds, or by listing."""
    if not file_names or _LISTS_A_FOLDER.search(code):
        return file_names
    # The suffixes of names that are put together, as in f"part{n}.csv" or name + ".csv".
    suffixes = set(re.findall(r"""[}"'](\.\w+)["']""", code))
    return [
        name
        for name in file_names
        if PurePosixPath(name).suffix in suffixes or is_named_in(code, name)
    ]


def is_named_in(code: str, file_name: str) -> bool:
    """Return whether the code loads the file or, unless it is a notebook, has its name."""
    is_spelt_out = PurePosixPath(file_name).name in code and not file_name.endswith(".ipynb")
    return is_spelt_out or is_loaded_by(code, file_name)


def is_loaded_by(code: str, file_name: str) -> bool:
    """Return whether the code imports the file, or runs it with %run."""
    path = PurePosixPath(file_name)
    module = re.escape(path.parent.name if path.stem == "__init__" else path.stem)
    loading = rf"(?m)^[ \t]*+(?:import|from|%?run) [^#\n]{{0,200}}\b{module}\b"
    if path.suffix == ".ipynb":
        return bool(re.search(rf"(?m)^[ \t]*+%run [^#\n]{{0,200}}{re.escape(path.name)}", code))
    return path.suffix == ".py" and bool(module) and bool(re.search(loading, code))


def companions_of(notebook: Path, code: str) -> dict[str, bytes]:
    """Return the files that the code names, and those that they name in turn, within the limits.

    The keys are paths from the notebook's folder. Only .py files are searched for more names.
    """
    candidates = files_beside(notebook)
    found: dict[str, bytes] = {}
    while named := [name for name in candidates if is_named_in(code, name)]:
        code = ""  # the next round searches the modules that this one finds
        for name in named:
            path = candidates.pop(name)
            room = MAX_BYTES - sum(map(len, found.values()))
            if len(found) < MAX_FILES and path.stat().st_size <= min(MAX_FILE_BYTES, room):
                found[name] = path.read_bytes()
                if path.suffix == ".py":
                    code += found[name].decode(errors="replace") + "\n"
    return found


def files_beside(notebook: Path) -> dict[str, Path]:
    """Return the student's other files in or below the notebook's folder, by relative path."""
    files = islice(_files_under(notebook.parent), _MAX_LOOKED_AT)
    return {
        path.relative_to(notebook.parent).as_posix(): path for path in files if path != notebook
    }


def _files_under(folder: Path) -> Iterator[Path]:
    """Yield readable files, but none that is hidden, a zip, in an environment or has no suffix."""
    for parent, folders, names in os.walk(folder):
        is_environment = "pyvenv.cfg" in names or "conda-meta" in folders
        if is_environment and Path(parent) != folder:
            folders.clear()
            continue
        is_deep = len(Path(parent).relative_to(folder).parts) >= _MAX_DEPTH
        folders[:] = sorted(
            name for name in folders if not (is_deep or name[0] == "." or name in _NOT_THE_STUDENTS)
        )
        for path in (Path(parent, name) for name in sorted(names) if name[0] != "."):
            if path.suffix not in ("", ".zip") and os.access(path, os.R_OK) and path.is_file():
                yield path
