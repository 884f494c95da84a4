"""Write what a student installs from, with uv or with pip, and the steps to follow.

A check cell should agree with the grader, so a release pins the grader's libraries. But one version
of a library is built for only a few versions of Python. So uv is asked for the grader's Python, and
pip takes the pins on that Python, and the assignment's own ranges on any other.
"""

import json
import re
from importlib import metadata
from typing import NamedTuple

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from packaging.version import Version

from logitlab.assignment import paths
from logitlab.assignment.bank import Bank
from logitlab.build.banks import requirements_of
from logitlab.build.handout.pythons import HERE, TRIED, in_words, pythons_for
from logitlab.support.errors import UserError

_FOR_THE_KIT = (
    *("ipykernel>=6.29", "ipylab>=1.0", "jupyterlab>=4.3"),
    *("msgspec>=0.19", "numpy>=2.0", "otter-grader>=7,<8"),
)

_REQUIREMENTS = """\
# For Python {pythons}. Not for Colab: the notebook's first cell has the steps for that.
# Take an older version of a library rather than one that needs a compiler.
--prefer-binary
{lines}
"""

_PROJECT = """\
# With this file, `uv run jupyter lab` installs Python and the libraries, and starts Jupyter.
[project]
name = "{name}"
version = "1"
requires-python = "{python}"
dependencies = {dependencies}

[tool.uv]
# Later versions of these parts of Jupyter need a compiler on a Mac with an Intel processor.
constraint-dependencies = [
    "argon2-cffi-bindings<26; sys_platform == 'darwin' and platform_machine == 'x86_64'",
    "nbconvert<7.18; sys_platform == 'darwin' and platform_machine == 'x86_64'",
]
"""

_STEPS = """\
Open a terminal there and run `uv run jupyter lab`, which installs all that is needed. Without \
[uv](https://docs.astral.sh/uv/), use Python {pythons}: run `pip install -r requirements.txt`, \
and then `jupyter lab`."""

_README = """\
# {assignment}

Your work goes in `{assignment}.ipynb`. To open it, open a terminal in this folder. With
[uv](https://docs.astral.sh/uv/), one command installs all that is needed, and starts Jupyter:

    uv run jupyter lab

Or, with Python {pythons} and pip:

    python -m venv .venv
    source .venv/bin/activate    # on Windows: .venv\\Scripts\\activate
    pip install -r requirements.txt
    jupyter lab

On Colab, do neither. The notebook's first cell has the steps for it.
"""

_ON_COLAB = """\
*On Colab (untested):* do not install `requirements.txt`, which would replace libraries that \
Colab needs. Upload the whole folder to Google Drive, open the notebook from there, and first run \
this in a new cell, with your folder's path. It installs only what Colab lacks.

```
from google.colab import drive
drive.mount("/content/drive")
%cd /content/drive/MyDrive/{assignment}
!pip list --format=freeze > /tmp/installed.txt
{installs}
```"""


class SetUp(NamedTuple):
    """All that a handout says about installing."""

    files: dict[str, bytes]
    steps: str  # for the notebook's first cell, in Markdown
    on_colab: str  # the steps for Colab, likewise


def set_up(bank: Bank, *, in_clone: bool) -> SetUp:
    """Return a handout's files and instructions for installing.

    A release pins the libraries to the versions that are installed here. A clone pins nothing.
    """
    own = requirements_of(bank.folder)
    names = {canonicalize_name(library.name) for library in own}
    kit = [line for line in _FOR_THE_KIT if Requirement(line).name not in names]
    pythons = in_words(list(TRIED) if in_clone else pythons_for(own))
    for_uv, for_pip = [*kit], [*kit]
    for library in own:
        wanted = _without_marker(library)
        pinned = wanted if in_clone else _pinned_requirement(library, bank.assignment)
        for_uv.append(pinned)
        if pinned == wanted:
            for_pip.append(wanted)
        else:
            for_pip.append(f'{pinned}; python_version == "{HERE}"')
            for_pip.append(f'{wanted}; python_version != "{HERE}"')
    first_untried = f"3.{int(TRIED[-1].split('.')[1]) + 1}"
    project = _PROJECT.format(
        name=re.sub(r"[^a-z0-9]+", "-", f"handout-{bank.assignment}").strip("-"),
        python=f">={TRIED[0]},<{first_untried}" if in_clone else f"=={HERE}.*",
        dependencies=json.dumps(sorted(for_uv), indent=4),
    )
    files = {
        "README.md": _README.format(assignment=bank.assignment, pythons=pythons),
        "pyproject.toml": project,
        "requirements.txt": _REQUIREMENTS.format(pythons=pythons, lines="\n".join(sorted(for_pip))),
    }
    return SetUp(
        {name: text.encode() for name, text in files.items()},
        _STEPS.format(pythons=pythons),
        _ON_COLAB.format(assignment=bank.assignment, installs=_installs_on_colab(bank, own)),
    )


def python_notices(bank: Bank) -> list[str]:
    """Return a notice for the instructor if the libraries limit students' choice of Python."""
    own = requirements_of(bank.folder)
    narrow = [str(library) for library in own if set(TRIED) - set(pythons_for([library]))]
    if not narrow:
        return []
    return [
        f"The handout asks for Python {in_words(pythons_for(own))}, since these are not known to "
        f"install on every other: {', '.join(narrow)}. uv fetches Python {HERE} by itself."
    ]


def _without_marker(library: Requirement) -> str:
    """Return the requirement as text, without any condition such as `; python_version < "3.12"`."""
    version = f" @ {library.url}" if library.url else str(library.specifier)
    return _name_with_extras(library) + version


def _name_with_extras(library: Requirement) -> str:
    extras = f"[{','.join(sorted(library.extras))}]" if library.extras else ""
    return f"{canonicalize_name(library.name)}{extras}"


def _pinned_requirement(library: Requirement, assignment: str) -> str:
    """Return a requirement for just the installed version, or for the address that it gives.

    Raise `UserError` if the assignment does not allow the installed version.
    """
    here = metadata.version(library.name)
    if not library.specifier.contains(here, prereleases=True):
        raise UserError(
            f"{assignment} asks for {_without_marker(library)}, but it would be graded with "
            f"{here}, which is installed here. Install that, or change {paths.REQUIREMENTS}."
        )
    if library.url:
        return _without_marker(library)
    return f"{_name_with_extras(library)}=={Version(here).public}"


def _installs_on_colab(bank: Bank, own: list[Requirement]) -> str:
    """Return pip commands for Colab, which add what it lacks and keep what it has."""
    names = {"msgspec", *(f'"{_without_marker(r)}"' if r.url else r.name for r in own)}
    # A kind's library (otter) is installed without its dependencies, which are named one by one
    # instead. It asks for newer widgets than Colab's, but its tests do not use them.
    for_kinds = sorted({name for kind in bank.automatic().values() for name in kind.requirements})
    needed = (Requirement(text) for name in for_kinds for text in metadata.requires(name) or [])
    names |= {r.name for r in needed if not r.marker or r.marker.evaluate({"extra": ""})}
    lines = [f"%pip install -q -c /tmp/installed.txt {' '.join(sorted(names - {*for_kinds}))}"]
    lines += [f"%pip install -q --no-deps {name}=={metadata.version(name)}" for name in for_kinds]
    return "\n".join(lines)
