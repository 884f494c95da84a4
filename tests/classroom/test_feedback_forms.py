"""Every form of the feedback says the same, and none contradicts itself. So for the work page."""

import ast
import json
import zipfile

import pytest
from bs4 import BeautifulSoup

from answer_notebooks import QUESTION, answered, prose
from commands import enter_marks
from lms_downloads import zipped
from own_course import OwnCourse

WRONG_SIGN = "import math\ndef sigmoid(z):\n    return 1 / (1 + math.exp(z))"
COMMENT = "> 90% is needed. Costs $5 and not $6; see $\\frac{4}{7}$."
SETTINGS = """
[assignments.hw1.overrides]
102 = { sigmoid = 2, reason = "Right on paper." }
103 = { total = 11, reason = "Agreed in class." }
"""


def with_mistakes(cells, _):
    for cell in cells:
        if "plt.style.use" in cell["source"]:
            cell["source"] = "import numpy as np"  # the rest takes seconds to load
        if cell["source"].startswith("why_logs ="):
            cell["source"] = 'why_logs = "d"'
    cells += [prose("def logit(p):\n    return np.log(p / (1 - p))")]
    cells += [{"cell_type": "code", "metadata": {}, "source": WRONG_SIGN, "outputs": []}]


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    root = tmp_path_factory.mktemp("course")
    notebook = answered("It is $\\frac{4}{7}$.", change=with_mistakes)
    rival = notebook.replace(b"math.exp(z)", b"math.exp(-z)")
    files = {"a_101_901_hw1.ipynb": notebook, "b_102_902_hw1.ipynb": notebook}
    script = "# %%\ndef sigmoid(z): ...\n\n# %% [markdown]\n# <!-- answer other -->\n\n# %%\n"
    files |= {"c_103_903_hw1.py": (script + WRONG_SIGN).encode()}
    files |= {"d_104_904_one.ipynb": notebook, "d_104_905_two.ipynb": rival}
    (root / "download.zip").write_bytes(zipped(files))
    course = OwnCourse(root)
    course.configure(SETTINGS)
    confirmed = ["--confirm", "a_101", "--confirm", "b_102"]
    course.run("grade", "hw1", "download.zip", "--out", "out", "--jobs", 1)
    course.run("grade", "hw1", "--out", "out", *confirmed)
    enter_marks(root / "out", "2", COMMENT, skip=["c_103"])
    course.run("feedback", "out", "--out", "back.zip")
    return root


def page(root, key, name="feedback"):
    return BeautifulSoup((root / "out/students" / key / f"{name}.html").read_bytes(), "html.parser")


def card(html, name):
    return next(c for c in html.select(".card") if c.h3 and c.h3.code.get_text() == name)


def sent(root, name):
    return zipfile.Path(root / "back.zip", name).read_text("utf-8")


def notebook_text(root, name):
    return "\n\n".join(cell["source"] for cell in json.loads(sent(root, name))["cells"])


def test_questions_options_and_comments_are_rendered(root):
    html = page(root, "a_101")
    assert card(html, "sigmoid").select(".prose details summary")
    assert card(html, "why_logs").find("p", recursive=False).math.get_text() == "p"
    comment = card(html, QUESTION).select_one(".advice")
    assert comment.get_text().startswith("> 90% is needed. Costs $5 and not $6")
    assert comment.mfrac.get_text() == "47"
    assert not any(raw in html.body.get_text() for raw in ("<details>", "\\frac", "\\sigma"))


def test_the_notebook_and_the_script_keep_their_formulas_as_tex(root):
    text = notebook_text(root, "a_101_901_feedback.ipynb")
    assert "It is $\\frac{4}{7}$." in text
    assert "Costs <code>&#36;</code>5 and not <code>&#36;</code>6; see $\\frac{4}{7}$." in text
    assert "\n\\> 90% is needed." in text
    script = sent(root, "c_103_903_feedback.py")
    assert ast.parse(script).body == []
    assert "<details>" not in script
    assert all("\\frac{1}{1 + e^{-z}}" in form for form in (text, script))


def test_a_score_that_was_set_stands_apart_from_the_checks(root):
    own = card(page(root, "b_102"), "sigmoid")
    assert "✗" in own.details.extract().get_text()
    assert own.get_text(" ", strip=True).startswith("✓ sigmoid 2 / 2")
    assert "Right on paper." in own.get_text()
    assert "✗" not in own.get_text()
    assert not card(page(root, "b_102"), "sigmoid").select(".worth")
    text = notebook_text(root, "b_102_902_feedback.ipynb")
    assert text.index("Right on paper") < text.index("before this score was set") < text.index("✗")


def test_a_total_that_was_set_waits_for_no_mark(root):
    for text in page(root, "c_103").get_text(), sent(root, "c_103_903_feedback.py"):
        assert "11 / 19" in text
        assert "Agreed in class." in text
        assert "Not marked yet" not in text


def test_code_in_a_markdown_cell_is_not_called_not_started(root):
    told = card(page(root, "a_101"), "logit").get_text()
    assert "stands in a Markdown or raw cell" in told
    assert "Not started" not in told


@pytest.mark.parametrize(
    ("key", "name", "text"),
    [
        ("a_101", "sigmoid", "math.exp(z)"),
        ("a_101", "logit", "np.log(p /"),
        ("a_101", QUESTION, "It is"),
        ("c_103", "sigmoid", "math.exp(z)"),
    ],
)
def test_the_work_pages_links_lead_to_the_answers(root, key, name, text):
    html = page(root, key, "work")
    link = html.find("code", string=name).parent
    assert text in html.find(id=link["href"][1:]).get_text()


def test_the_work_page_shows_both_of_two_notebooks(root):
    text = page(root, "d_104", "work").get_text()
    assert all(part in text for part in ("could not be graded", "exp(z))", "math.exp(-z))"))


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"901_helpers.py": b"def helper(): ...", "902_hw1.ipynb": None}, "902_feedback.ipynb"),
        ({"901_a.ipynb": b'{"cells": []}', "902_my_link.ipynb": None}, "902_feedback.ipynb"),
        ({"901_notes.txt": b"Hello", "902_hw1.ipynb.json": None}, "902_feedback.json"),
    ],
)
def test_canvas_gets_the_feedback_under_the_file_that_was_graded(tmp_path, files, expected):
    notebook = answered("Words.")
    uploads = {f"a_101_{name}": data or notebook for name, data in files.items()}
    (tmp_path / "download.zip").write_bytes(zipped(uploads))
    course = OwnCourse(tmp_path)
    course.configure("assignments.hw1.overrides.101.total = 5")
    course.run("grade", "hw1", "download.zip", "--out", "out", "--jobs", 1)
    course.run("feedback", "out", "--out", "back.zip")
    assert "5 / 19" in notebook_text(tmp_path, f"a_101_{expected}")
