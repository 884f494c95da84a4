"""A simulated class for hw1: a Canvas download, its gradebook export, and a course.toml."""

import csv
import io
import random
import zipfile
from pathlib import Path

from logitlab.bank import Bank, ChoiceKey, Rubric, default_bank
from logitlab.build.catalogue import Variant, variants
from logitlab.demo.notebooks import filled_handout
from logitlab.errors import UserError
from logitlab.files import write_atomically
from logitlab.sheets import write_table

ASSIGNMENT = "hw1"
DOWNLOAD = "submissions.zip"
EXPORT = "canvas-export.csv"
SIZE = 30

_CONFIG = """\
# Settings of the simulated class that `logitlab demo` writes.
format = 2

[late]
percent_per_day = 10

[assignments.hw1.days_late]
"1007" = 2  # Canvas says who is late, but not how late
"""

# Simulated written answers, each with the share of the points and the comment that it gets.
_WRITTEN = {
    "The 0.008 is the chance of this exact sequence if p is 4/7, not the chance that p is 4/7. "
    "Any one of 128 sequences is unlikely, so that says nothing against the model. And p = 0.5 "
    "makes the data 93% as probable, so 4/7 is only a rough estimate.": (1, ""),
    "0.008 is the probability of the data, and likelihoods are always small. The peak is at 4/7, "
    "so that is the true value.": (2 / 3, "How high is the curve at p = 0.5?"),
    "The likelihood is small because there are only seven observations.": (
        0,
        "More observations would make it smaller still. What is it the probability of?",
    ),
}
_COMMON_MISTAKES = ["mean_for_sum", "zero_times_log_zero", "log_of_rounded_probability"]
_LATE, _SENT_A_PDF, _COPIED, _ABSENT = 7, 12, 21, SIZE
_LONG_WAY_ROUND = """\
def bernoulli_mle(y):
    {a}, {b} = 0, 0
    for position in range(len(y)):
        if y[position] == 1:
            {a} = {a} + 1
        elif y[position] == 0:
            {b} = {b} + 1
    if {a} + {b} == 0:
        return None
    return float({a}) / float({a} + {b})"""
_ACCIDENTS = {
    _COPIED - 1: {"bernoulli_mle": _LONG_WAY_ROUND.format(a="ones", b="zeros")},
    _COPIED: {"bernoulli_mle": _LONG_WAY_ROUND.format(a="yes", b="no")},
    4: {"bernoulli_mle": "def bernoulli_mle(y):\n    p = 0\n    while p < 1:\n        p * 2"},
    9: {"logit": "def logit(p)\n    return np.log(p / (1 - p))"},
    15: {"logit": "def logit(p):\n    return np.log(p) * (1 - p)"},
    18: {  # right but for its sigmoid, so it earns follow-through credit
        "sigmoid": "def sigmoid(z):\n    return 1 / (1 + np.exp(z))",
        "log_likelihood": "def log_likelihood(beta, X, y):\n"
        "    return np.log(sigmoid((2 * y - 1) * (X @ beta))).sum()",
    },
}


def write_class(folder: Path) -> None:
    config = folder / "course.toml"
    is_ours = config.is_file() and config.read_bytes().startswith(_CONFIG.splitlines()[0].encode())
    if not is_ours and folder.exists() and (folder.is_file() or any(folder.iterdir())):
        raise UserError(f"{folder} holds something else. Choose another --out.")
    write_atomically(config, _CONFIG.encode())
    bank, catalogue = default_bank(ASSIGNMENT), variants(ASSIGNMENT)
    download = io.BytesIO()
    with zipfile.ZipFile(download, "w", zipfile.ZIP_DEFLATED) as archive:
        for number in range(1, _ABSENT):
            rng = random.Random(number - (number == _COPIED))
            answers = _answers(bank, catalogue, rng) | _ACCIDENTS.get(number, {})
            prefix = f"student{number:03}{'_LATE' * (number == _LATE)}_{1000 + number}_{number}"
            if number == _SENT_A_PDF:
                archive.writestr(f"{prefix}_hw1.pdf", "%PDF-1.4\n")
            else:
                archive.writestr(f"{prefix}_hw1.ipynb", filled_handout(ASSIGNMENT, answers))
    write_atomically(folder / DOWNLOAD, download.getvalue())
    export = [
        ["Student", "ID", "SIS Login ID", "Section", "Homework 1 (501)"],
        ["    Points Possible", "", "", "", f"{sum(q.points for q in bank.questions):.2f}"],
        *([f"student-{n:03}", f"{1000 + n}", f"s{n:03}", "A", ""] for n in range(1, SIZE + 1)),
    ]
    write_table(folder / EXPORT, export)


def _answers(bank: Bank, catalogue: list[Variant], rng: random.Random) -> dict[str, str]:
    skill = rng.uniform(0.35, 1)
    answers = {}
    for question in bank.questions:
        name, is_right = question.name, rng.random() < skill
        if isinstance(question.judged_by, Rubric):
            answers[name] = rng.choices(list(_WRITTEN), [skill, 0.3, 1 - skill])[0]
        elif isinstance(question.judged_by, ChoiceKey):
            guess = rng.choice(list(question.judged_by.explanations))
            answers[name] = question.model_answer if is_right else f"{name} = {guess!r}"
        else:
            options = [v for v in catalogue if v.question == name and v.is_right == is_right]
            weights = [10 if option.id in _COMMON_MISTAKES else 1 for option in options]
            answers[name] = rng.choices(options, weights)[0].source
    return answers


def enter_marks(graded: Path) -> None:
    """What an instructor would do in a spreadsheet. Marks that are there already stay."""
    path = graded / "marks.csv"
    with path.open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    for row in rows:
        if row.get("answer") in _WRITTEN and not row["mark"]:
            share, row["comment"] = _WRITTEN[row["answer"]]
            row["mark"] = f"{share * float(row['out_of']):g}"
    write_table(path, [list(rows[0]), *(list(row.values()) for row in rows)])
