"""What an answer may import, and which versions are installed."""

import sys
from collections.abc import Mapping
from contextlib import suppress
from functools import cache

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


def is_importable(module: str) -> bool:
    return module.partition(".")[0] in _IMPORTABLE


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
