"""Pin the libraries that grading needs to the versions that are installed here."""

import json
import re
import sys
from collections.abc import Iterable
from importlib import metadata

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from packaging.version import Version

from logitlab.assignment import paths
from logitlab.kit.environment.libraries import Libraries
from logitlab.support.files import files_in

NEEDED = {  # by the engine, to grade any assignment
    "jinja2",  # for pandas's styled tables
    *("hypothesis", "landlockpy", "msgspec", "numpy", "seccompy"),  # checks and sandbox
    *("beautifulsoup4", "ipython", "jupytext", "nbformat", "pyyaml", "webencodings"),  # readers
}
_LINUX = {"sys_platform": "linux", "platform_system": "Linux", "os_name": "posix"}
_WINDOWS = {"sys_platform": "win32", "platform_system": "Windows", "os_name": "nt"}


def pinned_requirements(
    libraries: Libraries, checks: Iterable[bytes], for_kinds: Iterable[str] = ()
) -> list[str]:
    """Return a requirement for each library that grading on Linux needs, directly or not.

    `checks` are the contents of the assignment's checks files, and `for_kinds` the libraries that
    its kinds of question need. Each library is pinned to the version that is installed here. One
    that Windows does not install keeps its declared range, so that all systems give the same list.
    """
    declared = {canonicalize_name(r.name): r for r in _requirements_of("logitlab")}
    needed = {*NEEDED, *libraries.names, *for_kinds, *_libraries_of_checks(checks, libraries)}
    pending = [declared.get(canonicalize_name(name), Requirement(name)) for name in sorted(needed)]
    pins: dict[str, str] = {}
    while pending:
        requirement = pending.pop()
        if (name := canonicalize_name(requirement.name)) in pins:
            continue
        if requirement.marker and not requirement.marker.evaluate(_WINDOWS):
            pins[name] = str(requirement.specifier)
            continue
        try:
            pins[name] = _pin(metadata.distribution(name))
            pending += _requirements_of(name)
        except metadata.PackageNotFoundError:
            pins[name] = str(requirement.specifier)
    return [name + pins[name] for name in sorted(pins)]


def _pin(installed: metadata.Distribution) -> str:
    """Return what follows a library's name to pin it: `==VERSION`, or ` @ URL` if it came from one.

    The address matters, because a registry's package of the same name may be a stranger's.
    """
    origin = json.loads(installed.read_text("direct_url.json") or "{}")
    url = origin.get("url", "")
    if not url or url.startswith("file:"):  # conda's packages all claim to come from a folder
        return f"=={Version(installed.version).public}"
    if repository := origin.get("vcs_info"):
        url = f"{repository['vcs']}+{url}@{repository['commit_id']}"
    if folder := origin.get("subdirectory"):
        url += f"#subdirectory={folder}"
    return f" @ {url}"


def _libraries_of_checks(checks: Iterable[bytes], libraries: Libraries) -> set[str]:
    """Return the libraries that the checks import, beyond the engine's and the students'."""
    imported = _imported_modules(checks)
    if "logitref" in imported:
        imported |= _imported_modules(files_in(paths.reference_folder()).values())
    imported -= {*sys.stdlib_module_names, *libraries.modules, *NEEDED, "logitlab", "logitref"}
    owners = metadata.packages_distributions() if imported else {}
    return {name for module in imported for name in owners.get(module, [])}


def _imported_modules(sources: Iterable[bytes]) -> set[str]:
    text = b"\n".join(sources).decode(errors="replace")
    return set(re.findall(r"(?m)^ *(?:from|import) +(\w+)", text))


def _requirements_of(name: str) -> list[Requirement]:
    """Return what an installed library requires on Linux."""
    requirements = map(Requirement, metadata.requires(name) or [])
    return [r for r in requirements if not r.marker or r.marker.evaluate(_LINUX)]
