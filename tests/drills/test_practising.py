"""Practice in a terminal and from a handout, and the record that it keeps."""

import io
import json
import re
import shutil
import subprocess
import sys
from functools import partial
from math import exp
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_output

from logitlab.authoring.drills import load_drills
from logitlab.kit.drills import wording
from logitlab.kit.drills.cells import DrillCells
from logitlab.kit.drills.handout import handout_practice
from logitlab.kit.drills.practice import Practice, Skill
from logitlab.kit.drills.record import read_record
from logitlab.study.drills import open_practice

DATA = Path(__file__).parents[1] / "data"


@pytest.fixture
def record(course, monkeypatch):
    """Make the course's folder a workspace, and return where its drills are recorded."""
    monkeypatch.delenv("JPY_PARENT_PID", raising=False)
    (course.root / ".logitlab").mkdir()
    return course.root / ".logitlab/drills.json"


def practise(course, monkeypatch, drill, *replies):
    """Run `logitlab drill`, type each reply, and return the output on one line.

    A reply is a text, an interruption, or a function of the odds problem's two numbers.
    """
    replies = list(replies)

    def reply(prompt):
        print(prompt)
        if not replies:
            raise EOFError
        if (typed := replies.pop(0)) is KeyboardInterrupt:
            raise typed
        if callable(typed):
            shown = re.findall(
                r"coefficient (\S+)\. By what factor do (\d+)", sys.stdout.getvalue()
            )
            return f"{typed(*map(float, shown[-1])):.3f}"
        return typed

    monkeypatch.setattr("builtins.input", reply)
    return " ".join(course.run("drill", drill).split())


def right(coef, change):
    """Answer the odds problem rightly."""
    return exp(coef * change)


def for_one_year(coef, change):
    """Answer the odds problem with its known mistake."""
    return exp(coef)


def test_a_session_names_the_mistake_and_records_first_tries(course, record, monkeypatch):
    replies = ["", "two", for_one_year, right, "", right, "", right, "", right, "", right, "q"]
    said = practise(course, monkeypatch, "lab/odds", *replies)
    assert "! That is not a number" in said
    assert "✗ Answer: not right. Yours is for one year. Try once more" in said
    assert re.search(
        r"1\. The log-odds rise by \d+ × 0\.\d+ = [\d.]+ 2\. .* e\^\d", said.replace(". 2.", " 2.")
    )
    assert said.count("came after seeing a solution") == 1
    assert re.findall(r"Odds: (. \w+)", said) == ["0 of", "0 of", "1 of", "2 of", "✓ mastered"]
    assert [a.tries for a in read_record(record).attempts] == [["wrong", "right"], *[["right"]] * 4]
    table = " ".join(course.run("drill", "lab", "--mastery").split())
    assert "lab/gap not tried lab/odds 3/4 right 1 right ✓ mastered" in table
    assert "Mastered: 0 of 2" in practise(course, monkeypatch, "lab/odds", "?")


def test_stopping_loses_nothing_and_dodges_nothing(course, record, monkeypatch):
    first = practise(course, monkeypatch, "lab/gap", "*", KeyboardInterrupt)
    counts = re.search(r"A (\d+) B (\d+)", first)
    assert f"(1, {counts[1]}), (2, {counts[2]})" in first
    assert (record.parent / "drill-plot.svg").read_text("utf-8").startswith("<svg")
    assert counts[0] in practise(course, monkeypatch, "lab", "5000", "a")
    assert "Problem 1 (lab, second try)" in practise(course, monkeypatch, "lab")
    course.edit("drills/gap.py", "How far", "By how much")
    assert "Problem 2 (lab)" in practise(course, monkeypatch, "lab/gap")
    assert [attempt.tries for attempt in read_record(record).attempts] == [["wrong"], []]


def test_a_miss_comes_back_after_three_others(course):
    drill = load_drills(course.folder)[1]
    skills = [Skill(f"lab/{n}", "", partial(drill.problem, side="practice")) for n in "abcdef"]
    practice, order = Practice(skills, None), ""
    for number in range(1, 11):
        posed = practice.pose()
        order += posed.attempt.drill[-1]
        if number == 1:
            practice.give_up(number)
        else:
            practice.answer(number, [posed.problem.boxes[0].shown_key])
    assert order == "abcdaefbcd"


@pytest.mark.parametrize(
    ("stored", "said"), [('{"format": 2}', "has format 2"), ('{"format": 1, "att', "Cannot read")]
)
def test_a_record_that_cannot_be_read_is_left_alone(course, record, stored, said):
    record.write_text(stored, "utf-8")
    assert said in course.run("drill", "lab", fails=True)
    assert record.read_text("utf-8") == stored


def test_the_first_format_of_the_record_opens(course, record):
    shutil.copy(DATA / "drills-format-1.json", record)
    table = " ".join(course.run("drill", "lab", "--mastery").split())
    assert "gap 0/1 right 0 of 3 in a row lab/odds 3/4 right 1 right ✓ mastered" in table


def test_what_cannot_be_practised_says_why(course, record, monkeypatch):
    assert "Choose from gap, odds" in course.run("drill", "lab/odd", fails=True)
    assert "hw0 has no drills" in course.run("drill", "hw0", fails=True)
    record.parent.rmdir()
    assert "nothing is recorded" in practise(course, monkeypatch, "lab/odds", right)
    monkeypatch.setenv("JPY_PARENT_PID", "1")
    assert "grader.drill()" in course.run("drill", "lab", fails=True)


def test_running_the_cells_again_records_nothing(course, capsys):
    practice = open_practice([course.folder], None)
    cells = DrillCells(lambda: practice, has_display=False)
    cells.drill("gap")
    keys = [box.shown_key for box in practice.look_up(1).problem.boxes]
    cells.answer(1, keys[0], "")
    assert "✓" not in capsys.readouterr().out  # or a half-filled try would be a free one
    for _ in range(3):
        cells.answer(1, *keys)
        cells.drill("")
    cells.answer(2, "999", "")
    cells.answer(2, "999", "")
    cells.answer(9, "1", "")
    cells.answer(2, 0, 43)
    assert [attempt.tries for attempt in practice.record().attempts] == [["right"], ["wrong"]]
    said = capsys.readouterr().out
    assert said.count("finished earlier") == 2
    assert "There is no problem 9" in said
    assert "Problem 2 has one box" in said
    assert "1 of 3 in a row" in wording.mastery(practice)


IN_A_HANDOUT = """
import sys
sys.modules["logitlab"] = sys.modules["logitref"] = None  # neither can be imported
import labkit.notebook, runpy
grader = labkit.notebook.Grader()
grader.drill("odds")
grader.answer(1, 0,43)
grader.answer(1, a="?")
sys.argv[1:] = ["gap"]
runpy.run_module("labkit.drills", run_name="__main__")
"""


def test_a_class_practises_from_its_handout_and_is_graded_as_before(course, monkeypatch):
    monkeypatch.delenv("JPY_PARENT_PID", raising=False)
    course.add_question(
        "why", "Why?", "# Because.", 'exercise = Written(rubric=[(1, "says")])', " [markdown]"
    )
    course.release()
    handout = course.root / "release/student"
    assert "grader.drill()" in course.handout()
    skills = handout_practice(handout / "labkit").skills.values()
    assert {skill.problem(seed).side for skill in skills for seed in range(60)} == {"practice"}
    assert not [file for file in handout.rglob("*.py") if "one_year" in file.read_text("utf-8")]
    done = subprocess.run(
        [sys.executable, "-X", "utf8", "-c", IN_A_HANDOUT],
        cwd=handout,
        input="5000\nA\n",
        capture_output=True,
        encoding="utf-8",
        check=True,
    )
    for words in ("name each box", "The odds are multiplied by", "Problem 2", "✗ Gap"):
        assert words in done.stdout
    assert [a.tries for a in read_record(handout / ".drills.json").attempts] == [
        ["gave up"],
        ["wrong"],
    ]

    notebook = nbformat.read(io.BytesIO(course.work()), 4)
    shown = [new_output("display_data", {"text/markdown": "Problem 1"})]
    sources = ["grader.drill()", 'grader.answer(1, a="2")\ngrader.mastery()']
    practised = [new_code_cell(source, outputs=shown) for source in sources]
    notebook.cells = [new for cell in notebook.cells for new in (cell, *practised)]
    rows = course.grade(plain=course.work(), keen=json.dumps(notebook).encode())
    assert rows["keen"] | {"student": "plain", "name": "plain"} == rows["plain"]
