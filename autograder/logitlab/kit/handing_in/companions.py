"""The files that a notebook leans on, such as a module of helpers or a table."""

import os
import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path, PurePosixPath

MAX_FILE_BYTES = 10_000_000
MAX_BYTES = 20_000_000
MAX_FILES = 200
EARLIER_EXPORTS = "earlier-exports"

_MAX_LOOKED_AT = 5_000
_NOT_THE_STUDENTS = {
    "labkit",
    "tests",
    "site-packages",
    "node_modules",
    "__pycache__",
    EARLIER_EXPORTS,
}
_LISTS_A_FOLDER = re.compile(r"\b(r?glob|iglob|listdir|scandir|iterdir|os\.walk)\(")


def within_reach(code: str, file_names: list[str]) -> list[str]:
    """Those that the code may open: by name, by listing a folder, or by a name that it builds."""
    if not file_names or _LISTS_A_FOLDER.search(code):
        return file_names
    built = set(re.findall(r"""[}"'](\.\w+)["']""", code))  # as in f"part{n}.csv"
    return [n for n in file_names if PurePosixPath(n).suffix in built or is_named_in(code, n)]


def is_named_in(code: str, file_name: str) -> bool:
    is_spelt_out = PurePosixPath(file_name).name in code and not file_name.endswith(".ipynb")
    return is_spelt_out or is_loaded_by(code, file_name)


def is_loaded_by(code: str, file_name: str) -> bool:
    """Whether the code imports the file, or runs it with %run."""
    path = PurePosixPath(file_name)
    module = re.escape(path.parent.name if path.stem == "__init__" else path.stem)
    loading = rf"(?m)^[ \t]*+(?:import|from|%?run) [^#\n]{{0,200}}\b{module}\b"
    if path.suffix == ".ipynb":
        return bool(re.search(rf"(?m)^[ \t]*+%run [^#\n]{{0,200}}{re.escape(path.name)}", code))
    return path.suffix == ".py" and bool(module) and bool(re.search(loading, code))


def companions_of(notebook: Path, code: str) -> dict[str, bytes]:
    """Those in the notebook's folder or below it, by their paths from there."""
    waiting, found = files_beside(notebook), dict[str, bytes]()
    while named := [name for name in waiting if is_named_in(code, name)]:
        code = ""
        for name in named:
            path, room = waiting.pop(name), MAX_BYTES - sum(map(len, found.values()))
            if len(found) < MAX_FILES and path.stat().st_size <= min(MAX_FILE_BYTES, room):
                found[name] = path.read_bytes()
                code += found[name].decode(errors="replace") + "\n" if path.suffix == ".py" else ""
    return found


def files_beside(notebook: Path) -> dict[str, Path]:
    """The student's other files in the notebook's folder or below it, by their paths from there."""
    files = islice(_files_under(notebook.parent), _MAX_LOOKED_AT)
    return {
        path.relative_to(notebook.parent).as_posix(): path for path in files if path != notebook
    }


def _files_under(folder: Path) -> Iterator[Path]:
    for parent, folders, names in os.walk(folder):
        is_environment = "pyvenv.cfg" in names or "conda-meta" in folders
        if is_environment and Path(parent) != folder:
            folders.clear()
            continue
        is_deep = len(Path(parent).relative_to(folder).parts) >= 2
        folders[:] = sorted(
            name for name in folders if not (is_deep or name[0] == "." or name in _NOT_THE_STUDENTS)
        )
        for path in (Path(parent, name) for name in sorted(names) if name[0] != "."):
            if path.suffix not in ("", ".zip") and os.access(path, os.R_OK) and path.is_file():
                yield path
