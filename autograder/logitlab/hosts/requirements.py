"""Pin the libraries that grading needs to the versions that are installed here."""

from importlib import metadata

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from packaging.version import Version

from logitlab.kit.libraries import LIBRARIES

NEEDED = {
    *LIBRARIES,
    "jinja2",  # for pandas's styled tables
    *("hypothesis", "landlockpy", "msgspec", "seccompy"),  # checks and sandbox
    *("beautifulsoup4", "ipython", "jupytext", "nbformat", "pyyaml", "webencodings"),  # readers
}
_LINUX = {"sys_platform": "linux", "platform_system": "Linux", "os_name": "posix"}


def pinned_requirements() -> list[str]:
    """What only Linux needs may not be installed here, and then keeps its declared range."""
    declared = {canonicalize_name(r.name): r for r in _requirements_of("logitlab")}
    pending = [declared.get(canonicalize_name(name), Requirement(name)) for name in sorted(NEEDED)]
    pins: dict[str, str] = {}
    while pending:
        requirement = pending.pop()
        if (name := canonicalize_name(requirement.name)) in pins:
            continue
        try:
            pins[name] = f"=={Version(metadata.version(name)).public}"
            pending += _requirements_of(name)
        except metadata.PackageNotFoundError:
            pins[name] = str(requirement.specifier)
    return [name + pins[name] for name in sorted(pins)]


def _requirements_of(name: str) -> list[Requirement]:
    requirements = map(Requirement, metadata.requires(name) or [])
    return [r for r in requirements if not r.marker or r.marker.evaluate(_LINUX)]
