from functools import cache
from textwrap import dedent

import pytest

from logitlab.assignment.bank import default_bank
from logitlab.grading.grader import SubmissionGrader, open_sandbox
from logitlab.intake.submission import Document
from logitlab.kit.source.statements import Code


class Bench:
    """Grades the model answers followed by a few more cells, in real confined children."""

    def __init__(self, assignment, sandbox):
        self.bank = default_bank(assignment)
        self.sandbox = sandbox
        self.grader = SubmissionGrader(self.bank, sandbox, time_factor=1 / 3)  # hangs end sooner

    def grade(self, *cells, without=(), files=None, only=None):
        given = [
            source
            for source in self.bank.handout_code
            if source.startswith(("import", "from", "def"))
        ]
        models = [q.model_answer for q in self.grader.questions if q.name not in without]
        code = [Code("models", "\n".join([*given, *models]))]
        code += [Code(f"cell {n}", dedent(cell).strip()) for n, cell in enumerate(cells, start=1)]
        document = Document("work.ipynb", tuple(code), "", files=files or {})
        self.result = self.grader.grade(document, only)
        return {exercise.name: exercise for exercise in self.result.exercises}

    def losses(self, *cells, **options):
        results = self.grade(*cells, **options)
        assert not [result.fault for result in results.values() if result.fault]
        return {name: result for name, result in results.items() if result.state != "passed"}


@pytest.fixture(scope="session")
def hw1():
    """It has a sandbox of its own, which forks sooner for holding few libraries."""
    with open_sandbox(must_confine=True) as sandbox:
        yield Bench("hw1", sandbox)


@pytest.fixture(scope="session")
def bench_of(sandbox):
    return cache(lambda assignment: Bench(assignment, sandbox))


@pytest.fixture
def short_statements(monkeypatch):
    monkeypatch.setattr("logitlab.kit.running.public_run.STATEMENT_SECONDS", 1.5)
