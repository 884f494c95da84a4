"""Answers that models wrote from the handouts alone, with no sight of solutions or checks."""

import re
from pathlib import Path

import pytest

from logitlab.assignment.bank import default_bank
from logitlab.grading.grader import SubmissionGrader, open_sandbox
from logitlab.intake import read_document

ANSWERS = Path(__file__).parents[1] / "data" / "handout-only"


@pytest.fixture(scope="module")
def sandbox():
    """Not the shared one, where libraries that other tests loaded could hide a slow import."""
    with open_sandbox(must_confine=True) as sandbox:
        yield sandbox


@pytest.mark.parametrize("assignment", sorted({file.stem for file in ANSWERS.glob("*/*.py")}))
def test_every_style_gets_full_marks(assignment, sandbox):
    grader = SubmissionGrader(default_bank(assignment), sandbox)
    for file in sorted(ANSWERS.glob(f"*/{assignment}.py")):
        text = file.read_text("utf-8")
        exercises = grader.grade(read_document(file.name, text.encode())).exercises
        # A question that was added after these answers were written is not in them.
        answered = [e for e in exercises if re.search(rf"^(def )?{e.name}\b", text, re.M)]
        assert {exercise.state for exercise in answered} == {"passed"}, (file.parent.name, answered)
