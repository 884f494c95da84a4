"""Answers that models wrote from the handouts alone, with no sight of solutions or checks."""

from pathlib import Path

import pytest

from logitlab.bank import default_bank
from logitlab.grading.grader import Grader, open_sandbox
from logitlab.intake import read_document

ANSWERS = Path(__file__).parents[1] / "data" / "handout-only"


@pytest.mark.parametrize("assignment", sorted({file.stem for file in ANSWERS.glob("*/*.py")}))
def test_every_style_gets_full_marks(assignment):
    with open_sandbox(assignment, must_confine=True) as sandbox:
        grader = Grader(default_bank(assignment), sandbox)
        for style in ("analyst", "beginner", "terse"):
            file = ANSWERS / style / f"{assignment}.py"
            exercises = grader.grade(read_document(file.name, file.read_bytes())).exercises
            # A question that was added after these answers were written is not started.
            started = [exercise for exercise in exercises if exercise.state != "not started"]
            assert len(started) >= 8, style
            assert [exercise for exercise in started if exercise.state != "passed"] == [], style
