"""Notebooks that a real kernel has run: the server agrees with their ticks, or asks a human."""

import nbformat
import pytest

import habits
import lms_gradebooks
from commands import enter_marks, grades, logitlab, write_class
from logitlab.assignment.bank import default_bank
from logitlab.grading.grader import SubmissionGrader, open_sandbox
from logitlab.kit.kernel.saved_verdicts import SavedVerdict, encode_verdict

# The whole comparison is scripts/differential.py.
SAMPLE = ["call-log-filled-by-lesson", "import-that-failed-there-too"]
ALL = {habit["name"]: habit for f in habits.HABITS.glob("*.toml") for habit in habits.habits_in(f)}

OLD_NUMPY = "def bernoulli_mle(y):\n    return np.trapz_([y.mean(), y.mean()])"
# Python 3.14 added such strings. Nested quotes in an f-string are the same to Python 3.11.
NEW_PYTHON = "def logit(p):\n    t'{p}'\n    return np.log(p / (1 - p))"
COLAB = {"Python": "3.13", "numpy": "2.1.3"}


def test_kernel_and_server_agree_on_a_sample_of_habits():
    with open_sandbox(must_confine=True) as sandbox:
        grader = SubmissionGrader(default_bank("hw1"), sandbox)
        for name in SAMPLE:
            assert not habits.disagreements(grader, ALL[name]), name


def with_answer(name, source, ticked=None, passed=True, chosen=()):
    """As if its check cell had been run elsewhere, on the code `ticked`."""
    notebook = habits.build({"assignment": "hw1", "answers": {name: [source]}})
    verdict = encode_verdict(
        SavedVerdict(name, passed, {name: ticked or source}, COLAB, list(chosen))
    )
    notebook.cells[-1].outputs = [nbformat.v4.new_output("display_data", {"text/html": verdict})]
    notebook.cells[-1].update(cell_type="code", source="", execution_count=None)
    return notebook


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    # A real kernel, whose NumPy has a function that the grader's lacks.
    patch = "import numpy as np\nnp.trapz_ = np.trapezoid  # gone"
    answers = {"bernoulli_mle": [OLD_NUMPY]}
    answers["logit"] = ["def logit(p):\n    return p"]
    really_run, _ = habits.in_kernel({"assignment": "hw1", "answers": answers, "imports": [patch]})
    [imports] = [cell for cell in really_run.cells if "# gone" in cell.source]
    imports.source = "import numpy as np"

    wrong = "def logit(p):\n    return p"
    in_markdown = habits.build({"assignment": "hw1", "answers": {"logit": []}})
    in_markdown.cells.append(nbformat.v4.new_raw_cell("def logit(p):\n    return p / (1 - p)"))
    notebooks = {
        "really-run": really_run,
        "syntax": with_answer("logit", NEW_PYTHON),
        "forged": with_answer("logit", wrong),
        "commented": with_answer("logit", f"{wrong}  # why?\n\nprint(1)", ticked=wrong),
        "edited": with_answer("logit", wrong, ticked="def logit(p):\n    return np.log(p)"),
        "lengthened": with_answer("logit", f"{wrong}\n    p", ticked=wrong),
        "crossed": with_answer("logit", wrong, passed=False),
        "other-choice": with_answer(
            "why_logs", "why_logs = 'ca'[np.size(np.trapezoid)]", chosen=["c"]
        ),
        "in-markdown": in_markdown,
        "blank": habits.build({"assignment": "hw1", "answers": {"logit": []}}),
    }
    folder = tmp_path_factory.mktemp("course")
    write_class(folder / "class", {k: nbformat.writes(n).encode() for k, n in notebooks.items()})
    logitlab("grade", "hw1", "class", "--out", "out", "--jobs", 1, cwd=folder)
    enter_marks(folder / "out", 3)
    logitlab("grade", "hw1", "class", "--out", "out", "--jobs", 1, cwd=folder)
    return folder


def test_a_tick_that_the_server_cannot_repeat_holds_the_grade_and_earns_nothing(graded):
    rows = grades(graded / "out")
    held = {key for key, row in rows.items() if row["complete"] == "no"}
    assert held == {"really-run", "syntax", "forged", "commented", "other-choice", "in-markdown"}
    assert rows["forged"]["logit"] == rows["crossed"]["logit"]
    assert "logit passed its public cases in the notebook" in rows["syntax"]["remarks"]
    assert "The student had Python 3.13" in rows["syntax"]["remarks"]
    assert "The student had" not in rows["really-run"]["remarks"]  # its versions are the grader's
    assert "bernoulli_mle passed" in rows["really-run"]["remarks"]


def test_an_answer_that_was_wrong_in_the_notebook_too_troubles_no_one(graded):
    rows = grades(graded / "out")
    assert "logit" not in rows["really-run"]["remarks"]
    assert [rows[key]["remarks"] for key in ("edited", "lengthened", "crossed", "blank")] == [
        ""
    ] * 4


def test_an_answer_in_a_cell_that_is_not_code_reaches_a_human(graded):
    assert (
        "logit is written in a Markdown or raw" in grades(graded / "out")["in-markdown"]["remarks"]
    )


def test_the_report_shows_both_results_and_the_code(graded):
    report = (graded / "out" / "report.html").read_text("utf-8").partition('id="reteach"')[0]
    for words in ("it passed the public cases", "has no attribute", "return np.trapz_([y.mean()"):
        assert words in report


def test_an_override_releases_the_grade(graded):
    people = [
        lms_gradebooks.Enrolled("A", key, str(n), key) for n, key in enumerate(["forged", "syntax"])
    ]
    lms_gradebooks.canvas(graded / "export.csv", people, points=19)
    config = "[assignments.hw1.overrides]\nsyntax = { logit = 2 }\n"
    (graded / "course.toml").write_text(config, encoding="utf-8")
    assert "forged: logit passed its public cases in the notebook" in logitlab(
        "gradebook", "out", "export.csv", cwd=graded
    )
    assert lms_gradebooks.imported("Canvas", graded / "out/upload.csv") == {"1": 19}
    assert "passed its public" not in grades(graded / "out")["syntax"]["remarks"]
