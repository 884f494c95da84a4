"""Work out the requirements.txt of a master, which often has none or lists a whole hub's."""

import sys
from collections.abc import Iterable, Mapping
from importlib import metadata
from pathlib import PurePosixPath

from packaging.requirements import InvalidRequirement, Requirement
from packaging.utils import canonicalize_name

from logitlab.assignment import paths
from logitlab.kit.source.statements import Code, split

_IN_OTTERS_IMAGE = ("matplotlib", "numpy", "pandas", "scipy")  # so its students count on them
_PROVIDED = {*sys.stdlib_module_names, "IPython", "otter"}
_FOR_THE_NOTEBOOK = {"ipykernel", "ipython", "jupyter", "jupyterlab", "notebook", "otter-grader"}


def requirements_for(
    code: Iterable[str], files: Mapping[str, bytes], listed: Iterable[str], notes: list[str]
) -> str:
    """Return the text of requirements.txt for a master.

    It has the libraries that otter's students count on, and the installed ones that are `listed` or
    that the `code` and `files` import. What is not installed is reported in `notes`.
    """
    modules = [data.decode(errors="replace") for path, data in files.items() if path[-3:] == ".py"]
    statements = (s for source in [*code, *modules] for s in split(Code("", source)))
    imported = {module.partition(".")[0] for s in statements for module in s.imports}
    own = {part.removesuffix(".py") for path in files for part in PurePosixPath(path).parts}
    imported -= {*_PROVIDED, *own, "None"}  # "None" is the package of `from . import x`
    owners = metadata.packages_distributions()
    names = {*_IN_OTTERS_IMAGE, *(name for module in imported for name in owners.get(module, ()))}
    ranges: dict[str, str] = {canonicalize_name(name): "" for name in names}
    ranges |= _usable_version_ranges(listed, notes)
    if missing := sorted(imported - owners.keys()):
        notes.append(
            f"The notebook imports {', '.join(missing)}, which no installed library provides. If "
            f"answers need it, install it and add it to {paths.REQUIREMENTS}."
        )
    return "".join(f"{n}{ranges[n]}\n" for n in sorted(ranges) if n not in _FOR_THE_NOTEBOOK)


def _usable_version_ranges(listed: Iterable[str], notes: list[str]) -> dict[str, str]:
    """Return the range of versions that is asked of each listed library that is installed.

    A range that excludes the installed version becomes "", with a note.
    """
    found: dict[str, str] = {}
    left_out = []
    for line in filter(None, (line.partition("#")[0].strip() for line in listed)):
        try:
            library = Requirement(line)
            if (name := canonicalize_name(library.name)) in _FOR_THE_NOTEBOOK:
                continue
            here = metadata.version(name)
        except (InvalidRequirement, metadata.PackageNotFoundError):
            left_out.append(line)
            continue
        found[name] = str(library.specifier)
        if not library.specifier.contains(here, prereleases=True):
            found[name] = ""
            notes.append(
                f"The master asks for {line}. It will be graded with {here}, as installed."
            )
    if left_out:
        notes.append(
            f"These are not installed, so {paths.REQUIREMENTS} lacks them: {', '.join(left_out)}."
        )
    return found
