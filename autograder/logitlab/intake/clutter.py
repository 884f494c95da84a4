"""Tell what editors, systems and installers leave in a folder from a student's own files."""

import re
from collections.abc import Collection

_CLUTTER = {"__macosx", "__pycache__", "site-packages", "thumbs.db", "desktop.ini"}

# A folder with one of these in it is an environment, of venv, uv or conda, whatever its name.
ENVIRONMENT_SIGNS = ("pyvenv.cfg", "conda-meta")
# Only these parts of it are skipped, since some students keep their work in their environment.
_ENVIRONMENT_PARTS = """
    bin compiler_compat conda-meta condabin dlls doc etc fonts include lib lib64 libexec library
    libs man menu mkspecs pkgs plugins qml sbin scripts share shell ssl tools translations var
""".split()  # noqa: SIM905
_CONDA_TARGET = re.compile(r"\w+-conda\w*-linux-gnu")
PROGRAM_FOLDERS = ("bin", "Scripts")  # Jupyter saves notebooks there if it was started there
_MAX_DEPTH = 20  # the deepest level of a zip at which installed folders are looked for


def is_clutter(name: str) -> bool:
    """Say whether a path has a hidden part, such as .git, or one that a system left behind."""
    return any(part.startswith(".") or part.lower() in _CLUTTER for part in name.split("/"))


def is_installed(name: str, *, in_environment: bool) -> bool:
    """Say whether an installer made the folder with this name.

    `in_environment` says whether it lies directly in a Python environment.
    """
    is_part = name.lower() in _ENVIRONMENT_PARTS or bool(_CONDA_TARGET.fullmatch(name))
    return name == "node_modules" or (in_environment and is_part)


def environments_among(paths: Collection[str]) -> set[tuple[str, ...]]:
    """Find the Python environments among a zip's paths. Return each as its path's parts."""
    found = set()
    for parts in (path.split("/") for path in paths):
        for sign in ENVIRONMENT_SIGNS:
            if sign in parts:
                found.add(tuple(parts[: parts.index(sign)]))
    return found


def lies_in_installed(path: str, environments: Collection[tuple[str, ...]]) -> bool:
    """Say whether a path of a zip is, or leads through, a folder that an installer made.

    A notebook directly in one of the `PROGRAM_FOLDERS` is the student's, and does not count.
    """
    parts = tuple(path.split("/", _MAX_DEPTH))
    for at, name in enumerate(parts[:_MAX_DEPTH]):
        if is_installed(name, in_environment=parts[:at] in environments):
            is_in_programs = name in PROGRAM_FOLDERS and len(parts) == at + 2
            return not (is_in_programs and path.endswith(".ipynb"))
    return False
