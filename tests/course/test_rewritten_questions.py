"""Work on a handout or lesson of the first release is never judged by a key that has changed."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from commands import grades, logitlab
from logitlab.assignment import paths
from logitlab.assignment.bank import default_bank, read_bank
from logitlab.assignment.editions import (
    IN_EVERY_HANDOUT,
    REWRITTEN_SINCE_0_1_0,
    questions_of_other_edition,
)
from logitlab.kit.kinds.choice import Options
from logitlab.study.lessons import lesson_text

SAMPLE = Path(__file__).parents[1] / "data" / "format-1-hw6"
FIRST_LESSON = (SAMPLE / "workspace/hw6/hw6.py").read_text("utf-8")
REWRITTEN = [
    "what_the_scores_see",
    "reading_an_auc",
    "why_rules_disagree",
    "by_elimination",
    "by_aic",
    "by_bic",
]


@pytest.fixture
def stored(tmp_path):
    return shutil.copytree(SAMPLE, tmp_path / "stored")


def test_a_choice_that_is_not_listed_as_rewritten_has_its_first_key():
    keys = [
        "".join(question.judged_by.key)
        for assignment in [f"hw{number}" for number in range(1, 7)]
        for question in default_bank(assignment).questions
        if isinstance(question.judged_by, Options)
        and question.name not in REWRITTEN_SINCE_0_1_0.get(assignment, ())
    ]
    assert " ".join(keys) == "c ad bd bce a d be b ace ad d bc b a"


def test_a_class_is_regraded_on_its_own_survey_and_keys(stored):
    before = grades(stored / "graded")
    logitlab("grade", "hw6", "class", "--out", "graded", "--jobs", 1, cwd=stored)
    assert list((stored / "graded/uploads/student-017").iterdir())
    for key, row in grades(stored / "graded").items():
        assert [row[name] for name in REWRITTEN] == [before[key][name] for name in REWRITTEN]
    assert [row["total"] for row in before.values()] == ["11", "8"]


def test_the_present_bank_leaves_a_first_handout_to_a_person():
    bank = default_bank("hw6")
    for text in (FIRST_LESSON.replace("grader = Tutor(", IN_EVERY_HANDOUT), FIRST_LESSON):
        assert questions_of_other_edition(bank, text) == [*bank.points]
    lines = FIRST_LESSON.splitlines()
    only_code = "\n".join(line for line in lines if not line.startswith(("#", "grader = ")))
    assert questions_of_other_edition(bank, only_code) == REWRITTEN


def test_a_first_bank_leaves_a_present_handout_to_a_person():
    bank = read_bank(SAMPLE / "graded/state/cases.bank")
    assert questions_of_other_edition(bank, FIRST_LESSON) == []
    assert questions_of_other_edition(bank, lesson_text("hw6", ".py")) == [*bank.points]


@pytest.mark.parametrize("assignment", paths.assignments())
def test_a_present_lesson_is_of_the_present_edition(assignment):
    assert (
        questions_of_other_edition(default_bank(assignment), lesson_text(assignment, ".py")) == []
    )


def test_a_learner_is_told_to_get_the_new_lesson_and_keeps_the_other_answers(stored):
    text = FIRST_LESSON.replace("why_rules_disagree = ...", 'why_rules_disagree = "b"')
    text = text.replace("spending_test_rows = ...", 'spending_test_rows = "a"')
    (stored / "workspace/hw6/hw6.py").write_text(text, "utf-8")
    said = logitlab("check", cwd=stored / "workspace", expect=1)
    assert "✓ spending_test_rows" in said
    assert "? why_rules_disagree  not graded" in said
    assert "1/4  (6 not judged)" in said
    assert "move yours away" in " ".join(said.split())
    assert "Next: answer train_test_split" in said


def test_a_check_cell_of_an_old_lesson_does_not_judge_by_the_new_key(stored):
    folder = stored / "workspace/hw6"
    cell = {"cell_type": "markdown", "metadata": {}, "source": FIRST_LESSON}
    notebook = {"cells": [cell], "metadata": {}, "nbformat": 4, "nbformat_minor": 4}
    notebook["cells"] += [{"cell_type": "code", "metadata": {}, "source": "x = 1", "outputs": []}]
    (folder / "hw6.ipynb").write_text(json.dumps(notebook), "utf-8")
    kernel = """
from logitlab.study.notebook import Tutor
grader, why_rules_disagree, spending_test_rows = Tutor("hw6"), "b", "a"
grader.check("why_rules_disagree")
grader.check("spending_test_rows")
"""
    command = [sys.executable, "-X", "utf8", "-c", kernel]
    said = subprocess.check_output(command, cwd=folder, encoding="utf-8")
    assert "? why_rules_disagree  not graded" in said
    assert "✓ spending_test_rows" in said
