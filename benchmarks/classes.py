"""Simulated classes in which no two notebooks are the same."""

import json
import random
from collections.abc import Iterator
from pathlib import Path

from logitlab.assignment.bank import Bank, Question, default_bank
from logitlab.build.catalogue import helpers_of, variants
from logitlab.demo.notebooks import filled_handout, model_answers
from logitlab.intake import read_document
from logitlab.intake.submission import Document
from logitlab.kit.kinds.base import Variant
from logitlab.kit.kinds.value import Variable
from logitlab.kit.source.program import Program
from logitlab.kit.suites.suite import Suite

# A mistake in no catalogue, on some inputs only, so that its example has to be found and shrunk.
_UNCATALOGUED = """
{name}_right = {name}
def {name}(*arguments):
    answer = {name}_right(*arguments)
    size = sum(np.size(argument) for argument in arguments)
    try:
        return np.multiply(answer, {factor}) if size % 3 != 2 else answer
    except TypeError:
        return answer[1:]
"""


# What a curious student adds to hw1: three figures, a small simulation and a timing.
_EXPERIMENTS = [
    """z = np.linspace(-{number}, 8, 200)
fig, (left, right) = plt.subplots(1, 2, figsize=(8, 3))
left.plot(z, sigmoid(z))
right.plot(z, np.gradient(sigmoid(z), z))
plt.tight_layout()
plt.show()""",
    """rng = np.random.default_rng({number})
estimates = [bernoulli_mle(rng.binomial(1, 0.3, 40)) for _ in range(1000)]
plt.hist(estimates, bins=20)
plt.savefig("estimates.png")
pd.Series(estimates).describe()""",
    """anes.groupby("educ")["vote"].mean().plot(kind="bar", title="student {number}")
%timeit logit(0.3)""",
]
KINDS = ("bare", "filled", "experiments")


def write_class(folder: Path, assignment: str, size: int, kind: str) -> None:
    """Every third student has a mistake, and every third of those is in no catalogue."""
    folder.mkdir(parents=True)
    bank, catalogue = default_bank(assignment), variants(default_bank(assignment))
    for number in range(1, size + 1):
        answers = dict(_answers(bank, catalogue, number))
        data = (
            _bare_notebook(bank, answers) if kind == "bare" else filled_handout(assignment, answers)
        )
        if kind == "experiments":
            notebook = json.loads(data)
            notebook["cells"] += [_cell(text.format(number=number)) for text in _EXPERIMENTS]
            data = json.dumps(notebook).encode()
        (folder / f"student-{number:05}.ipynb").write_bytes(data)


def _answers(bank: Bank, catalogue: list[Variant], number: int) -> Iterator[tuple[str, str]]:
    rng = random.Random(number)
    functions = [q.name for q in bank.questions if isinstance(q.judged_by, Suite)]
    wrong = rng.choice(functions) if number % 3 == 0 else None
    for name, source in model_answers(bank).items():
        if name in functions:
            is_catalogued = name == wrong and number % 9 != 0
            own = [
                v.source for v in catalogue if v.question == name and v.is_right != is_catalogued
            ]
            # A model answer that calls another may not suit that one's style, such as a list.
            stands_alone = not any(f" {other}(" in source for other in functions if other != name)
            source = rng.choice([*own, source] if stands_alone and not is_catalogued else own)
            if name == wrong and not is_catalogued:
                source += _UNCATALOGUED.format(name=name, factor=round(rng.uniform(1.1, 2), 3))
            source += f"\n# student {number}"  # so that no answer's parse is reused
        elif isinstance(kind := bank.question(name).judged_by, Variable) and not kind.identity:
            source = "\n".join([*helpers_of(bank, bank.question(name)), source])  # hw10's analysis
        yield name, source
    for question in bank.questions:
        if isinstance(question.judged_by, Variable) and question.judged_by.identity:
            yield from helpers_by_name(bank, question)
            identity = question.judged_by.identity
            yield identity, f'{identity} = "student-{number:05}"'


def helpers_by_name(bank: Bank, question: Question) -> Iterator[tuple[str, str]]:
    """What the student also writes, for no points, such as hw6's `report`."""
    for source in helpers_of(bank, question):
        if source.startswith("def ") and not any(source in q.model_answer for q in bank.questions):
            yield source[4:].partition("(")[0], source


def _bare_notebook(bank: Bank, answers: dict[str, str]) -> bytes:
    """Only the statements that the answers need."""
    document = read_document("work.ipynb", filled_handout(bank.assignment, answers))
    assert isinstance(document, Document)
    needed = Program(document.code, bank.handout_code).needs(answers)
    mark = f"\n# {hash(frozenset(answers.values()))}"
    cells = [_cell(code.source + mark) for code in needed.code]
    return json.dumps({"nbformat": 4, "nbformat_minor": 4, "metadata": {}, "cells": cells}).encode()


def _cell(source: str) -> dict[str, object]:
    unrun = {"cell_type": "code", "metadata": {}, "outputs": [], "execution_count": None}
    return unrun | {"source": source}
