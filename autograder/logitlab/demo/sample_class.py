"""A simulated class: a Canvas download, its gradebook export, and a course.toml."""

import csv
import io
import random
import tomllib
import zipfile
from collections.abc import Iterator, Sequence
from itertools import cycle, groupby
from pathlib import Path
from typing import Any

from logitlab.assignment import paths
from logitlab.assignment.bank import Bank, default_bank
from logitlab.build.catalogue import variants
from logitlab.demo.notebooks import filled_handout
from logitlab.kit.kinds.base import Variant
from logitlab.kit.kinds.choice import Options
from logitlab.kit.kinds.written import Rubric
from logitlab.sheets import write_table
from logitlab.sheets.marks.ticks import MET, MISSED
from logitlab.sheets.table import Cell
from logitlab.support.errors import UserError
from logitlab.support.files import write_atomically

DOWNLOAD = "submissions.zip"
EXPORT = "canvas-export.csv"
SIZE = 30

_CONFIG = """\
# Settings of the simulated class that `logitlab demo` writes.
format = 3

[late]
percent_per_day = 10

[assignments.{0}.days_late]
"1007" = 2  # Canvas says who is late, but not how late

[assignments.{0}.overrides]
"1009" = {{ logit = 1.5, reason = "Right but for a missing colon." }}
"""

# The numbers of the students with a story. `_COPIED` hands in the work of the student before.
_LATE, _SENT_A_PDF, _COPIED, _ABSENT = 7, 12, 21, SIZE
_COMMON_MISTAKE_WEIGHT = 10  # how much likelier a common mistake is than another


def _read_sample() -> tuple[str, dict[str, Any]]:
    """Return the name of the first assignment with a sample_class.toml, and what that says."""
    file = min(paths.SOLUTIONS.glob("*/sample_class.toml"))
    return file.parent.name, tomllib.loads(file.read_text("utf-8"))


def write_class(folder: Path) -> str:
    """Write the class's three files into `folder`, and return the name of its assignment."""
    name, sample = _read_sample()
    config = folder / "course.toml"
    is_ours = config.is_file() and config.read_bytes().startswith(_CONFIG.splitlines()[0].encode())
    if not is_ours and folder.exists() and (folder.is_file() or any(folder.iterdir())):
        raise UserError(f"{folder} holds something else. Choose another --out.")
    write_atomically(config, _CONFIG.format(name).encode())
    bank = default_bank(name)
    write_atomically(folder / DOWNLOAD, _canvas_download(bank, sample))
    write_table(folder / EXPORT, _canvas_export(bank))
    return name


def _canvas_download(bank: Bank, sample: dict[str, Any]) -> bytes:
    """Return a zip with each student's upload, named as Canvas names them."""
    name, catalogue = bank.assignment, variants(bank)
    by_criteria_met = groupby(sample["written"], lambda written: written["met"])
    essays = [cycle([written["answer"] for written in alike]) for _, alike in by_criteria_met]
    download = io.BytesIO()
    with zipfile.ZipFile(download, "w", zipfile.ZIP_DEFLATED) as archive:
        for number in range(1, _ABSENT):
            rng = random.Random(number - 1 if number == _COPIED else number)
            answers = _random_answers(bank, catalogue, essays, sample, rng)
            answers |= sample["accidents"].get(str(number), {})
            if number in (_COPIED - 1, _COPIED):
                answers |= dict.fromkeys(bank.rubrics, sample["copied"]["answer"])
            late = "_LATE" if number == _LATE else ""
            prefix = f"student{number:03}{late}_{1000 + number}_{number}"
            if number == _SENT_A_PDF:
                archive.writestr(f"{prefix}_{name}.pdf", "%PDF-1.4\n")
            else:
                archive.writestr(f"{prefix}_{name}.ipynb", filled_handout(name, answers))
    return download.getvalue()


def _canvas_export(bank: Bank) -> list[list[str]]:
    """Return the rows of a Canvas gradebook with an empty column for the assignment."""
    return [
        ["Student", "ID", "SIS Login ID", "Section", f"{bank.title} (501)"],
        ["    Points Possible", "", "", "", f"{sum(q.points for q in bank.questions):.2f}"],
        *([f"student-{n:03}", f"{1000 + n}", f"s{n:03}", "A", ""] for n in range(1, SIZE + 1)),
    ]


def _random_answers(
    bank: Bank,
    catalogue: list[Variant],
    essays: Sequence[Iterator[str]],
    sample: dict[str, Any],
    rng: random.Random,
) -> dict[str, str]:
    """Return one student's answers, each right with a chance that is drawn for that student.

    `essays` has three endless supplies of written answers, from the best to the worst.
    """
    skill = rng.uniform(0.35, 1)
    answers = {}
    for question in bank.questions:
        name, is_right = question.name, rng.random() < skill
        if isinstance(question.judged_by, Rubric):
            answers[name] = next(rng.choices(essays, [skill, 0.3, 1 - skill])[0])
        elif isinstance(question.judged_by, Options):
            guess = rng.choice(list(question.judged_by.explanations))
            answers[name] = question.model_answer if is_right else f"{name} = {guess!r}"
        else:
            options = [v for v in catalogue if v.question == name and v.is_right == is_right]
            common = sample["common_mistakes"]
            weights = [_COMMON_MISTAKE_WEIGHT if option.id in common else 1 for option in options]
            answers[name] = rng.choices(options, weights)[0].source
    return answers


def write_marks(graded: Path) -> Path:
    """Write marks for a graded class's written answers beside its folder, and return the file.

    The sheet is like one that a marking page saves. It leaves out answers that have a mark already.
    """
    name, sample = _read_sample()
    kinds = {question.name: question.judged_by for question in default_bank(name).questions}
    with (graded / "marks.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = [row for row in csv.DictReader(file) if not row["mark"]]
    known = {written["answer"]: written for written in [*sample["written"], sample["copied"]]}
    sheet: list[list[Cell]] = [["mark", "comment", "met", "id"]]
    for row in rows:
        written = known.get(row["answer"])
        if written and isinstance(rubric := kinds[row["question"]], Rubric):
            items = list(zip(rubric.criteria, written["met"], strict=True))
            mark = sum(points for (points, _), is_met in items if is_met)
            met = "\n".join((MET if is_met else MISSED) + text for (_, text), is_met in items)
            sheet.append([mark, written["comment"], met, row["id"]])
    path = graded.parent / "sample-marks.csv"
    write_table(path, sheet)
    return path
