"""Make the folder that a student receives."""

import re
import shutil
from collections.abc import Mapping
from importlib import metadata
from pathlib import Path

from msgspec.structs import replace
from packaging.version import Version

from logitlab import paths
from logitlab.bank import Bank
from logitlab.build.handout_notebook import write_notebook
from logitlab.kit import public
from logitlab.kit.libraries import LIBRARIES, installed_versions
from logitlab.kit.suite import Suite

_REQUIREMENTS = {
    "ipykernel": ">=6.29",
    "ipylab": ">=1.0",
    "ipywidgets": ">=8.1.5",
    "jupyterlab": ">=4.3",
    "matplotlib": ">=3.9",
    "msgspec": ">=0.19",
    "numpy": ">=2.0",
    "otter-grader": ">=7,<8",
    "pandas": ">=2.2.3",
    "scipy": ">=1.14",
    "seaborn": ">=0.13.2",
    "statsmodels": ">=0.14.5",
    "tqdm": ">=4.66",
}


def write_handout(
    bank: Bank,
    folder: Path,
    points: Mapping[str, float] | None = None,
    time_factor: float = 1.0,
    *,
    pinned: bool = False,
) -> None:
    """`points` holds what an instructor has made some or all of the questions worth.

    A `pinned` handout asks for the versions of the libraries that are installed here.
    """
    write_notebook(bank, folder, points or {}, time_factor)
    pins = {name: f"=={Version(metadata.version(name)).public}" for name in LIBRARIES if pinned}
    lines = "".join(f"{name}{versions}\n" for name, versions in (_REQUIREMENTS | pins).items())
    (folder / "requirements.txt").write_text(lines, encoding="utf-8", newline="\n")
    for name in _data_files(bank.assignment):
        (folder / name).parent.mkdir(exist_ok=True)
        shutil.copyfile(paths.MASTERS / name, folder / name)
    kit, caches = folder / "labkit", shutil.ignore_patterns("__pycache__")
    shutil.copytree(paths.PACKAGE / "kit", kit, ignore=caches, dirs_exist_ok=True)
    cases = public_cases(bank, time_factor, installed_versions() if pinned else {})
    (kit / public.FILE_NAME).write_bytes(public.encode_public(cases))


def _data_files(assignment: str) -> list[str]:
    master = (paths.MASTERS / f"{assignment}.py").read_text("utf-8")
    return sorted(set(re.findall(r"data/[\w-]+\.csv", master)))


def public_cases(bank: Bank, time_factor: float, versions: dict[str, str]) -> public.PublicCases:
    asked = {q.name: q.as_asked(time_factor) for q in bank.questions if q.is_automatic}
    suites = {name: suite for name, suite in asked.items() if isinstance(suite, Suite)}
    return public.PublicCases(
        bank.assignment,
        questions={name: _public_part(question) for name, question in asked.items()},
        hidden_cases={name: sum(len(c.hidden) for c in s.checks) for name, s in suites.items()},
        written=[question.name for question in bank.questions if not question.is_automatic],
        handout_code=bank.handout_code,
        data_files=_data_files(bank.assignment),
        time_factor=time_factor,
        versions=versions,
    )


def _public_part(question: public.PublicQuestion) -> public.PublicQuestion:
    if isinstance(question, public.OwnData):
        return replace(question, suite=_without_hidden(question.suite))
    return _without_hidden(question) if isinstance(question, Suite) else question


def _without_hidden(suite: Suite) -> Suite:
    checks = [replace(c, hidden=[], advice=c.advice if c.public else "") for c in suite.checks]
    mistakes = [replace(mistake, hidden=None) for mistake in suite.mistakes if mistake.public]
    return replace(suite, checks=checks, mistakes=mistakes)
