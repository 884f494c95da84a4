"""What an answer may import, and which versions are installed."""

import os
import sys
from collections.abc import Collection, Mapping
from contextlib import suppress
from functools import cache
from importlib import invalidate_caches
from importlib.util import find_spec

from msgspec import Struct

_IN_ANY_NOTEBOOK = {*sys.stdlib_module_names, "__main__", "IPython", "matplotlib_inline"}


class Libraries(Struct, frozen=True):
    """The libraries that an assignment allows.

    Any other is refused even if it is installed, so that no grade depends on the machine.
    """

    names: tuple[str, ...] = ()  # as pip knows them
    modules: tuple[str, ...] = ()  # what they, and the libraries that they need, are imported as

    @property
    def rule(self) -> str:
        """The sentence that tells students what they may import."""
        others = f" and {', '.join(self.names)}" if self.names else ""
        return f"Answers may use Python's standard library{others}, and no other library."


def is_importable(module: str, allowed: Collection[str], own_folders: tuple[str, ...]) -> bool:
    """Return whether the module is allowed, is in every notebook, or is the student's own.

    `allowed` has top-level module names. The student's own lie in one of `own_folders`.
    """
    package = module.partition(".")[0]
    if package in _IN_ANY_NOTEBOOK or package in allowed:
        return True
    invalidate_caches()  # it may have been written a moment ago
    try:
        spec = find_spec(package)
    except ValueError:  # the student has put it into sys.modules by hand
        return True
    places = [spec.origin or "", *(spec.submodule_search_locations or ())] if spec else []
    own = [place for place in places if place and os.path.abspath(place).startswith(own_folders)]
    return any("site-packages" not in place for place in own)


@cache
def installed_versions(names: tuple[str, ...]) -> dict[str, str]:
    """Return the version of "Python", and of each of these libraries that is installed."""
    from importlib import metadata

    versions = {"Python": "{}.{}".format(*sys.version_info)}
    for name in names:
        with suppress(metadata.PackageNotFoundError):
            versions[name] = metadata.version(name)
    return versions


def format_versions(versions: Mapping[str, str]) -> str:
    """Return the versions as one text, such as "Python 3.11, numpy 2.0.2"."""
    return ", ".join(f"{name} {version}" for name, version in versions.items())
