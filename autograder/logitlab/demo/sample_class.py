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

_LATE, _SENT_A_PDF, _COPIED, _ABSENT = 7, 12, 21, SIZE


def _sample() -> tuple[str, dict[str, Any]]:
    """The first assignment that has a sample_class.toml, and what that says."""
    file = min(paths.SOLUTIONS.glob("*/sample_class.toml"))
    return file.parent.name, tomllib.loads(file.read_text("utf-8"))


def write_class(folder: Path) -> str:
    """Returns the assignment's name."""
    config, (name, sample) = folder / "course.toml", _sample()
    is_ours = config.is_file() and config.read_bytes().startswith(_CONFIG.splitlines()[0].encode())
    if not is_ours and folder.exists() and (folder.is_file() or any(folder.iterdir())):
        raise UserError(f"{folder} holds something else. Choose another --out.")
    write_atomically(config, _CONFIG.format(name).encode())
    catalogue = variants(bank := default_bank(name))
    by_items = groupby(sample["written"], lambda written: written["met"])
    essays = [cycle([written["answer"] for written in alike]) for _, alike in by_items]
    download = io.BytesIO()
    with zipfile.ZipFile(download, "w", zipfile.ZIP_DEFLATED) as archive:
        for number in range(1, _ABSENT):
            rng = random.Random(number - (number == _COPIED))
            answers = _answers(bank, catalogue, essays, sample, rng)
            answers |= sample["accidents"].get(str(number), {})
            if number in (_COPIED - 1, _COPIED):
                answers |= dict.fromkeys(bank.rubrics, sample["copied"]["answer"])
            prefix = f"student{number:03}{'_LATE' * (number == _LATE)}_{1000 + number}_{number}"
            if number == _SENT_A_PDF:
                archive.writestr(f"{prefix}_{name}.pdf", "%PDF-1.4\n")
            else:
                archive.writestr(f"{prefix}_{name}.ipynb", filled_handout(name, answers))
    write_atomically(folder / DOWNLOAD, download.getvalue())
    export = [
        ["Student", "ID", "SIS Login ID", "Section", f"{bank.title} (501)"],
        ["    Points Possible", "", "", "", f"{sum(q.points for q in bank.questions):.2f}"],
        *([f"student-{n:03}", f"{1000 + n}", f"s{n:03}", "A", ""] for n in range(1, SIZE + 1)),
    ]
    write_table(folder / EXPORT, export)
    return name


def _answers(
    bank: Bank,
    catalogue: list[Variant],
    essays: Sequence[Iterator[str]],
    sample: dict[str, Any],
    rng: random.Random,
) -> dict[str, str]:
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
            weights = [10 if option.id in sample["common_mistakes"] else 1 for option in options]
            answers[name] = rng.choices(options, weights)[0].source
    return answers


def write_marks(graded: Path) -> Path:
    """A sheet such as a marking page saves. Marks that are there already stay."""
    name, sample = _sample()
    kinds = {question.name: question.judged_by for question in default_bank(name).questions}
    with (graded / "marks.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = [row for row in csv.DictReader(file) if not row["mark"]]
    known = {written["answer"]: written for written in [*sample["written"], sample["copied"]]}
    sheet: list[list[Cell]] = [["mark", "comment", "met", "id"]]
    for row in rows:
        if (written := known.get(row["answer"])) and type(
            rubric := kinds[row["question"]]
        ) is Rubric:
            items = list(zip(rubric.criteria, written["met"], strict=True))
            mark = sum(points for (points, _), is_met in items if is_met)
            met = "\n".join((MET if is_met else MISSED) + text for (_, text), is_met in items)
            sheet.append([mark, written["comment"], met, row["id"]])
    write_table(path := graded.parent / "sample-marks.csv", sheet)
    return path
