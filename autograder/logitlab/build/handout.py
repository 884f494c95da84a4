"""Make the folder that a student receives."""

import re
import shutil
from collections.abc import Mapping
from pathlib import Path

from msgspec.structs import replace

from logitlab import paths
from logitlab.bank import Bank, ChoiceKey, PersonalSuite
from logitlab.build.handout_notebook import write_notebook
from logitlab.kit import public
from logitlab.kit.suite import Suite

_REQUIREMENTS = """\
ipykernel>=6.29
jupyterlab>=4.3
matplotlib>=3.9
msgspec>=0.19
numpy>=2.0
otter-grader>=7,<8
pandas>=2.2.3
scipy>=1.14
statsmodels>=0.14.5
"""


def write_handout(
    bank: Bank, folder: Path, points: Mapping[str, float] | None = None, time_factor: float = 1.0
) -> None:
    """`points` holds what an instructor has made some or all of the questions worth."""
    write_notebook(bank, folder, points or {}, time_factor)
    (folder / "requirements.txt").write_text(_REQUIREMENTS, encoding="utf-8", newline="\n")
    _copy_data(bank.assignment, folder)
    kit = folder / "labkit"
    kit.mkdir(exist_ok=True)
    for module in (paths.PACKAGE / "kit").glob("*.py"):
        shutil.copyfile(module, kit / module.name)
    (kit / public.FILE_NAME).write_bytes(public.encode_public(public_cases(bank, time_factor)))


def _copy_data(assignment: str, folder: Path) -> None:
    master = (paths.MASTERS / f"{assignment}.py").read_text("utf-8")
    for name in set(re.findall(r"data/[\w-]+\.csv", master)):
        (folder / "data").mkdir(exist_ok=True)
        shutil.copyfile(paths.MASTERS / name, folder / name)


def public_cases(bank: Bank, time_factor: float = 1.0) -> public.PublicCases:
    cases = public.PublicCases(bank.assignment, questions={}, hidden_cases={}, written=[])
    for question in bank.questions:
        name, judged_by = question.name, question.judged_by
        if isinstance(judged_by, ChoiceKey):
            cases.questions[name] = public.Options(list(judged_by.explanations), judged_by.several)
        elif isinstance(judged_by, PersonalSuite):
            suite = _public_part(judged_by.suite, time_factor)
            cases.questions[name] = public.OwnData(suite, judged_by.identity)
        elif isinstance(judged_by, Suite):
            cases.questions[name] = _public_part(judged_by, time_factor)
            cases.hidden_cases[name] = sum(len(check.hidden) for check in judged_by.checks)
        else:
            cases.written.append(name)
    return cases


def _public_part(suite: Suite, time_factor: float) -> Suite:
    checks = [replace(c, hidden=[], advice=c.advice if c.public else "") for c in suite.checks]
    mistakes = [replace(mistake, hidden=None) for mistake in suite.mistakes if mistake.public]
    return replace(suite, checks=checks, mistakes=mistakes, seconds=suite.seconds * time_factor)
