import json
import os
import re
import shutil

import nbformat
import pytest

from logitlab.assignment import paths
from logitlab.assignment.bank import default_bank
from logitlab.intake import read_document
from logitlab.study.checking import Checker, recognise_assignment
from logitlab.study.hints import find_question
from logitlab.study.lessons import lesson_text
from logitlab.study.progress import read_progress
from logitlab.study.views import show_progress
from logitlab.study.workspace import Workspace, assignments
from logitlab.support.errors import UserError


def shown(learner, capsys, focus=None):
    with Checker() as checker:
        show_progress(read_progress(Workspace(learner.root), checker, focus))
    return capsys.readouterr().out


def test_start_adds_what_is_missing_and_overwrites_nothing(learner, tmp_path):
    assert "cd logitlab-course" in learner.run("start", cwd=tmp_path).stdout
    folder = tmp_path / "logitlab-course/hw1"
    (folder / "hw1.ipynb").write_text("my work", encoding="utf-8")
    shutil.rmtree(folder / "data")
    assert learner.run("start", "--scripts", cwd=folder).returncode == 0
    assert (folder / "hw1.ipynb").read_text("utf-8") == "my work"
    assert {file.name for file in folder.rglob("*.*")} == {"hw1.ipynb", "hw1.py", "anes96.csv"}
    assert Workspace(folder.parent).read_state().suffix == ".py"


@pytest.mark.parametrize("assignment", assignments())
def test_a_lesson_is_a_valid_notebook_with_nothing_of_a_class_in_it(assignment):
    text = lesson_text(assignment, ".ipynb")
    nbformat.validate(json.loads(text))
    assert "labkit" not in text
    assert "grader.export" not in text
    assert recognise_assignment(read_document("Untitled.ipynb", text.encode())) == assignment


def test_progress_shows_one_failure_in_full_and_one_next_step(learner):
    learner.save_notebook(
        sigmoid=learner.wrong_sign,
        why_logs='why_logs = "b"',
        log_likelihood=learner.through_sigmoid,
    )
    done = learner.run("check", cwd=learner.root / "hw1/data")
    assert done.returncode == 1
    assert "it falls as z rises" in done.stdout
    assert "✗ why_logs" in done.stdout
    assert "undoes no assumption" not in done.stdout
    assert "✓ log_likelihood  4.0 / 4\n  Graded with a right sigmoid" in done.stdout
    assert done.stdout.splitlines()[-1].startswith("Next: mend sigmoid")
    assert len(done.stdout.splitlines()) < 24


def test_an_unchanged_file_is_not_graded_again_but_a_changed_one_is(learner, capsys):
    # What is remembered is read back, so a mark planted there shows that nothing was graded.
    learner.save_notebook(why_logs='why_logs = "b"')
    assert "undoes no assumption" in shown(learner, capsys)
    store = Workspace(learner.root).results / "hw1.ipynb.result"
    store.write_bytes(store.read_bytes().replace(b"undoes", b"UNDOES"))
    assert "UNDOES" in shown(learner, capsys)
    store.write_bytes(store.read_bytes()[:-9])
    assert "undoes" in shown(learner, capsys)
    learner.save_notebook(why_logs='why_logs = "c"')
    assert "✓ why_logs" in shown(learner, capsys)


def test_of_notebook_and_script_the_one_with_the_latest_work_is_read(learner, capsys):
    learner.save_script(why_logs='why_logs = "c"')
    os.utime(learner.script, (1, 1))
    assert "hw1.py (not hw1.ipynb, which has no answers)" in shown(learner, capsys)
    learner.save_notebook(why_logs='why_logs = "b"')
    assert "hw1.ipynb (not hw1.py, which was saved earlier)" in shown(learner, capsys)


def test_a_passed_lesson_leads_to_its_written_question(learner, capsys):
    learner.save_script(**learner.model)
    assert "Next: write your answer to likelihood_in_words" in shown(learner, capsys)
    text = learner.script.read_text("utf-8").replace("_Type your answer here", "Mine")
    learner.script.write_text(text, encoding="utf-8")
    screen = shown(learner, capsys)
    assert "mark it yourself: logitlab solution likelihood_in_words" in screen
    assert "Next: answer design_matrix" in screen  # hw0 was skipped, and can wait


def test_a_damaged_or_missing_lesson_is_named_and_never_passes(learner, capsys):
    learner.notebook.write_text(learner.notebook_with()[:5000], encoding="utf-8")
    assert "hw1.ipynb is cut short. Save the notebook and try again" in shown(learner, capsys)
    learner.notebook.unlink()
    assert "Next: hw1 is missing" in shown(learner, capsys, "hw1")


@pytest.mark.parametrize(("stored", "message"), [('{"format": 2}', "format 2"), ("{", "delete")])
def test_a_state_file_that_cannot_be_used_is_refused_and_kept(learner, stored, message):
    file = learner.root / ".logitlab/state.json"
    file.write_text(stored, encoding="utf-8")
    done = learner.run("start")
    assert done.returncode == 2
    assert message in done.stderr
    assert file.read_text("utf-8") == stored


def test_a_file_is_checked_anywhere_under_any_name(learner, tmp_path):
    file = tmp_path / "[bold]hw2 (1).ipynb"
    file.write_text(learner.notebook_with(**learner.model), encoding="utf-8")
    done = learner.run("check", file.name, cwd=tmp_path)
    assert done.returncode == 0
    assert f"hw1: Likelihood, in {file.name}" in done.stdout


def test_an_error_s_text_stays_text(learner):
    loud = 'def sigmoid(z):\n    raise ValueError("[/red] :smile: \\x1b[2J")'
    learner.save_notebook(sigmoid=loud, logit="def logit(p:\n    return p")
    done = learner.run("check", learner.notebook)
    assert done.returncode == 1
    assert "ValueError: [/red] :smile:" in done.stdout
    assert "\x1b" not in done.stdout
    assert done.stdout.count("SyntaxError") == 1


@pytest.mark.parametrize(
    ("cells", "count"),
    [
        (
            {
                "logit": "def odds(p:\n    return p",
                "sigmoid": "def sigmoid(z):\n    return odds(z)",
            },
            1,
        ),
        ({"sigmoid": "def sigmoid(z:\n    return z", "bernoulli_mle": "x = = 1"}, 2),
    ],
)
def test_each_syntax_error_is_told_once(learner, cells, count):
    learner.save_notebook(**cells)
    told = re.findall(
        r"cell \d+, line 1: SyntaxError", learner.run("check", learner.notebook).stdout
    )
    assert len(told) == len(set(told)) == count


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (None, "Cannot read"),
        ("", "is empty. Save your work and try again"),
        ("x = 1", "no exercise"),
        ("%PDF-1.7", "is a PDF. Check the notebook"),
    ],
)
def test_a_file_with_nothing_to_check_gets_the_reason(tmp_path, content, message):
    if content is not None:
        (tmp_path / "work.py").write_text(content, encoding="utf-8")
    with pytest.raises(UserError, match=message):
        Checker().check_file(tmp_path / "work.py")


def test_check_outside_a_workspace_names_the_ways_on(learner, tmp_path):
    done = learner.run("check", cwd=tmp_path)
    assert done.returncode == 2
    assert "logitlab start" in done.stderr


def test_hints_climb_one_rung_at_a_time_and_stop_short_of_the_answer(learner):
    question = default_bank("hw1").questions[0]
    for seen in (1, 2, 3, 3):
        screen = learner.run("hint", cwd=learner.notebook.parent).stdout
        assert [hint for hint in question.hints if hint in screen] == question.hints[:seen]
    assert "logitlab solution sigmoid" in screen
    assert question.model_answer not in screen


def test_hints_and_solutions_need_no_workspace(learner, tmp_path):
    assert "hint 2 of 3" in learner.run("hint", "Sigmoid", "--step", 2, cwd=tmp_path).stdout
    assert learner.model["logit"] in learner.run("solution", "logit", cwd=tmp_path).stdout
    screen = learner.run("solution", "likelihood_in_words", cwd=tmp_path).stdout
    assert "128 possible sequences" in screen
    assert "3. [1] Says that 4/7 is an estimate" in screen


def test_every_question_can_be_asked_for_and_a_typo_is_met_half_way():
    for assignment in assignments():
        for name in paths.course_questions()[assignment]:
            assert find_question(f"{assignment}/{name}")[1].hints
    with pytest.raises(UserError, match="Do you mean sigmoid"):
        find_question("sigmod")


def test_hints_climb_on_to_the_learners_own_line_and_its_edit(learner):
    slip = "def bernoulli_mle(y):\n    ones = y.sum()\n    return ones / (len(y) + 1)"
    learner.save_notebook(bernoulli_mle=slip)
    assert "Try this" not in learner.run("check").stdout
    line = learner.run("hint", "bernoulli_mle", "--step", 4).stdout
    assert "Look at this line of yours: return ones / (len(y) + 1)" in line
    assert "Try this" not in line
    assert "+    return ones / " in learner.run("hint", "bernoulli_mle", "--step", 5).stdout
