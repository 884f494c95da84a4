"""Every piece of model code that a learner's notebook leaves out can be shown."""

import re

import pytest

from logitlab.assignment import paths
from logitlab.assignment.bank import default_bank
from logitlab.study.notebook import Tutor
from logitlab.study.solutions import show_solution

LEFT_OUT = re.compile(r"(?ms)^ *# BEGIN SOLUTION.*?^ *# END SOLUTION|^[^#\n]+# SOLUTION$")


@pytest.mark.parametrize("assignment", paths.assignments())
def test_the_solutions_of_a_lesson_hold_every_line_that_it_leaves_out(assignment, capsys):
    bank = default_bank(assignment)
    for question in bank.questions:
        show_solution(assignment, question)
    shown = capsys.readouterr().out
    left_out = "\n".join(LEFT_OUT.findall((bank.folder / paths.LESSON).read_text("utf-8")))
    lines = {line.partition("#")[0].strip() for line in left_out.splitlines()} - {""}
    assert lines
    assert {line for line in lines if line not in shown} <= {'student_id = "student-017"'}


def test_a_helper_is_shown_by_its_name_and_a_given_function_is_not(learner):
    screen = learner.run("solution", "hw6/report").stdout
    assert '"log_loss": log_loss(y, p)' in screen
    assert "def eliminate(" not in screen
    assert "There is no question 'refit'" in learner.run("solution", "refit").stderr


def test_a_notebook_shows_a_helper_too(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    notebook = {"Tutor": Tutor}
    exec('grader = Tutor("hw6")\ngrader.solution("report")', notebook)
    assert '"log_loss": log_loss(y, p)' in capsys.readouterr().out
    notebook["grader"].solution("by_elimination")
    assert capsys.readouterr().out.count("def report(") == 1
