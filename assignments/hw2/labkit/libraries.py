"""What an answer may import, and which versions are installed."""

import os
import sys
from collections.abc import Mapping
from contextlib import suppress
from functools import cache
from importlib import invalidate_caches
from importlib.util import find_spec

# The grader installs these, and a release gives students the same versions.
LIBRARIES = (
    *("numpy", "scipy", "pandas", "statsmodels", "matplotlib"),
    *("seaborn", "tqdm", "ipywidgets"),
)
# Anything else is refused even if it is installed, so that no grade depends on the machine.
_IMPORTABLE = {
    *LIBRARIES,
    *("IPython", "matplotlib_inline", "mpl_toolkits", "pylab"),
    *("PIL", "cycler", "dateutil", "formulaic", "patsy"),  # these come with the libraries
    *sys.stdlib_module_names,
    "__main__",
}
_COMPARED = ("numpy", "scipy", "pandas", "statsmodels", "matplotlib")


def is_importable(module: str, own_folders: tuple[str, ...]) -> bool:
    """One of the libraries, or a module that lies in one of the student's own folders."""
    package = module.partition(".")[0]
    if package in _IMPORTABLE:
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
def installed_versions() -> dict[str, str]:
    from importlib import metadata

    versions = {"Python": "{}.{}".format(*sys.version_info)}
    for library in _COMPARED:
        with suppress(metadata.PackageNotFoundError):
            versions[library] = metadata.version(library)
    return versions


def listed(versions: Mapping[str, str]) -> str:
    return ", ".join(f"{name} {version}" for name, version in versions.items())
