"""Work out, without a network, the versions of Python on which a handout's libraries install.

On this Python they do, for they are installed here. On another, a library does if logitlab needs it
too, since scripts/installing.py tries those, or if it has no compiled code and allows that Python.
"""

import sys
from functools import cache
from importlib import metadata

from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet
from packaging.utils import canonicalize_name

TRIED = ("3.11", "3.12", "3.13", "3.14", "3.15")  # by scripts/installing.py
HERE = "{}.{}".format(*sys.version_info)  # the Python that is running


def pythons_for(requirements: list[Requirement]) -> list[str]:
    """Return the versions of Python on which all these are known to install, oldest first."""
    others = [p for p in TRIED if all(_installs_on(p, r, set()) for r in requirements)]
    return sorted({HERE, *others}, key=lambda python: [*map(int, python.split("."))])


def in_words(pythons: list[str]) -> str:
    """Return the versions as a phrase, such as "3.11 to 3.15" or "3.12 or 3.13"."""
    minors = [int(python.split(".")[1]) for python in pythons]
    if len(pythons) > 2 and minors[-1] - minors[0] == len(minors) - 1:
        return f"{pythons[0]} to {pythons[-1]}"
    return " or ".join(pythons)


def _installs_on(python: str, requirement: Requirement, seen: set[str]) -> bool:
    """Return whether the library, with all that it requires, is known to install on `python`.

    `seen` collects the requirements that were looked at, so that a cycle ends.
    """
    name = canonicalize_name(requirement.name)
    key = f"{name}{requirement.specifier}"
    if _is_tried_with_logitlab(name, requirement.specifier) or key in seen:
        return True
    seen.add(key)
    try:
        library = metadata.distribution(name)
    except metadata.PackageNotFoundError:  # only that other Python needs it
        return False
    if "-none-any" not in (library.read_text("WHEEL") or ""):  # it may have compiled code
        return False
    allowed = SpecifierSet(next(iter(library.metadata.get_all("Requires-Python", [])), ""))
    there = {"python_version": python, "python_full_version": f"{python}.0"}
    needed = [
        other
        for other in map(Requirement, library.requires or [])
        for extra in ["", *requirement.extras]
        if not other.marker or other.marker.evaluate(there | {"extra": extra})
    ]
    return f"{python}.0" in allowed and all(_installs_on(python, r, seen) for r in needed)


def _is_tried_with_logitlab(name: str, versions: SpecifierSet) -> bool:
    """Return whether logitlab needs this library too, and `versions` has all that it allows."""
    oldest = _oldest_allowed().get(name)
    has_no_cap = all(bound.operator in (">=", ">", "!=") for bound in versions)
    return oldest is not None and has_no_cap and oldest in versions


@cache
def _oldest_allowed() -> dict[str, str]:
    """Return the lower bound of each library that logitlab needs on every system."""
    own = [r for r in map(Requirement, metadata.requires("logitlab") or []) if not r.marker]
    return {
        canonicalize_name(library.name): bound.version
        for library in own
        for bound in library.specifier
        if bound.operator == ">="
    }
