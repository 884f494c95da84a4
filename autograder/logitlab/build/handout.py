"""Make the folder that a student receives, through otter assign."""

import re
import shutil
import tempfile
from pathlib import Path
from typing import Any

import nbformat
from msgspec.structs import replace
from nbformat.v4 import new_code_cell, new_markdown_cell, new_raw_cell
from otter.assign import main as otter_assign

from logitlab import paths
from logitlab.bank import Bank, ChoiceKey, PersonalSuite, Question, Rubric
from logitlab.build.master import marker_of, master_notebook, question_name
from logitlab.grading import written
from logitlab.kit import public
from logitlab.kit.suite import Suite

_OTTER_CONFIG = """\
# ASSIGNMENT CONFIG
init_cell: false
export_cell: false
generate: false
run_tests: false
strip_solutions_from_all_cells: true
tests: {files: true, ok_format: false}"""

_PUBLIC_TEST = """\
def test_{name}(env):
    import labkit.notebook

    labkit.notebook.require("{name}", env)"""

_KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}


def write_handout(bank: Bank, folder: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        master = Path(scratch, f"{bank.assignment}.ipynb")
        nbformat.write(_prepared_master(bank), master)
        otter_assign(str(master), str(Path(scratch, "dist")), no_run_tests=True, no_pdfs=True)
        shutil.copytree(Path(scratch, "dist", "student"), folder, dirs_exist_ok=True)
    _number_cells(folder / master.name)
    _copy_data(bank.assignment, folder)
    kit = folder / "labkit"
    kit.mkdir(exist_ok=True)
    for module in (paths.PACKAGE / "kit").glob("*.py"):
        shutil.copyfile(module, kit / module.name)
    (kit / public.FILE_NAME).write_bytes(public.encode_public(public_cases(bank)))


def _prepared_master(bank: Bank) -> Any:
    questions = {question.name: question for question in bank.questions}
    notebook = master_notebook(bank.assignment)
    cells = [new_raw_cell(_OTTER_CONFIG)]
    question = None
    for cell in notebook.cells:
        marker = marker_of(cell)
        if marker == "BEGIN QUESTION":
            question = questions[question_name(cell)]
        elif marker == "BEGIN SOLUTION" and question:
            cells[-1].source += f"\n\n{_terms(question)}"
        elif marker == "END QUESTION" and question:
            cells += _after_answer(question)
        cells.append(cell)
    notebook.cells = cells
    notebook.metadata = {"kernelspec": _KERNEL}
    return notebook


def _terms(question: Question) -> str:
    terms = f"{question.points:g} point{'s' * (question.points != 1)}"
    if isinstance(question.judged_by, Rubric):
        return f"*{terms}.*\n\n{written.START.format(question.name)}"
    if isinstance(question.judged_by, Suite):
        terms += f"; {question.judged_by.seconds:g} s of computing for all its cases together"
    return f"*{terms}.*"


def _after_answer(question: Question) -> list[Any]:
    if isinstance(question.judged_by, Rubric):
        return [new_markdown_cell(f"{written.END}\n\n---")]
    test = new_code_cell(_PUBLIC_TEST.format(name=question.name))
    return [new_raw_cell("# BEGIN TESTS"), test, new_raw_cell("# END TESTS")]


def _number_cells(path: Path) -> None:
    """Random cell ids would make every build differ from the last."""
    notebook = nbformat.read(path, as_version=4)
    notebook.nbformat_minor = 5
    for number, cell in enumerate(notebook.cells, start=1):
        cell["id"] = f"cell-{number}"
    nbformat.write(notebook, path)


def _copy_data(assignment: str, folder: Path) -> None:
    master = (paths.MASTERS / f"{assignment}.py").read_text("utf-8")
    for name in set(re.findall(r"data/[\w-]+\.csv", master)):
        (folder / "data").mkdir(exist_ok=True)
        shutil.copyfile(paths.MASTERS / name, folder / name)


def public_cases(bank: Bank) -> public.PublicCases:
    questions: dict[str, Suite | public.Options] = {}
    hidden_cases = {}
    for question in bank.questions:
        judged_by = question.judged_by
        if isinstance(judged_by, ChoiceKey):
            questions[question.name] = public.Options(
                list(judged_by.explanations), judged_by.several
            )
        elif isinstance(judged_by, PersonalSuite):
            questions[question.name] = _without_hidden(judged_by.suite)
        elif isinstance(judged_by, Suite):
            questions[question.name] = _without_hidden(judged_by)
            hidden_cases[question.name] = sum(len(check.hidden) for check in judged_by.checks)
    return public.PublicCases(bank.assignment, questions, hidden_cases)


def _without_hidden(suite: Suite) -> Suite:
    checks = [replace(c, hidden=[], advice=c.advice if c.public else "") for c in suite.checks]
    mistakes = [replace(mistake, hidden=None) for mistake in suite.mistakes if mistake.public]
    return replace(suite, checks=checks, mistakes=mistakes)
