"""A student's whole path through a handout, in a new environment and a real browser."""

import csv
import json
import os
import re
import shutil
import subprocess
import sys
import time
import zipfile

import nbformat
import pytest
from playwright.sync_api import expect, sync_playwright

import habits
from commands import copy_of_handout
from environments import new_environment
from logitlab.assignment import paths
from logitlab.assignment.bank import default_bank
from logitlab.authoring.loading import load_exercise
from logitlab.kit.handing_in.saved_notebook import SavedNotebook
from logitlab.kit.kinds.written import Rubric
from logitlab.kit.written.finding import END, between_comments, text_of
from logitlab.study.lessons import lesson_text

CHROMIUM = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "chrome"])), None)
NOTEBOOK = "my hw1 (2).ipynb"
RIGHT = "def sigmoid(z):\n    return 1 / (1 + np.exp(-z))"
GIVES_SIGMOID_A_LIST = """def log_likelihood(beta, X, y):
    z = np.where(y == 1, 1, -1) * (X @ beta)
    return np.sum(np.minimum(z, 0) + np.log(sigmoid(list(np.abs(z)))))"""
PATIENCE = 120  # seconds
SETTINGS = {
    "notebook-extension/tracker": {"windowingMode": "none"},  # keeps every cell in the page
    "apputils-extension/notification": {"fetchNews": "false"},
    "docmanager-extension/plugin": {"autosave": False},
}

pytestmark = pytest.mark.skipif(
    not CHROMIUM and not os.environ.get("CI"), reason="Chromium is not on the PATH"
)


@pytest.fixture(scope="module")
def student_python(tmp_path_factory):
    folder, handout = tmp_path_factory.mktemp("env"), paths.HANDOUTS / "hw1"
    return new_environment(folder, "-r", "requirements.txt", cwd=handout) / "bin/python"


class Lab:
    def __init__(self, browser, root, url, token):
        self.browser, self.root, self.url, self.token = browser, root, url, token
        self.page = None

    def open(self, assignment, notebooks, scale=1):
        """A new copy of the handout with these notebooks in it, of which the last is opened."""
        if self.page:
            self.page.close()
        name = f"folder{len(list(self.root.iterdir()))}"
        folder = copy_of_handout(assignment, self.root / name)
        for file, data in notebooks.items():
            (folder / file).write_bytes(data)
        size = {"width": 1000, "height": 900}
        self.page = page = self.browser.new_page(
            viewport=size, device_scale_factor=scale, reduced_motion="reduce"
        )
        page.set_default_timeout(PATIENCE * 1000)
        page.goto(f"{self.url}lab/workspaces/{name}/tree/{name}/{file}?token={self.token}")
        page.get_by_text(re.compile(r"\| Idle")).wait_for()
        page.keyboard.press("Control+b")  # closes the side bar
        return page, folder


@pytest.fixture(scope="module")
def lab(student_python, tmp_path_factory):
    assert CHROMIUM, "Chromium is not on the PATH"
    home, root = tmp_path_factory.mktemp("home"), tmp_path_factory.mktemp("work")
    for plugin, values in SETTINGS.items():
        file = home / f".jupyter/lab/user-settings/@jupyterlab/{plugin}.jupyterlab-settings"
        file.parent.mkdir(parents=True)
        file.write_text(json.dumps(values), encoding="utf-8")
    (kernel := home / "jupyter/kernels/study").mkdir(parents=True)  # the one that has logitlab
    launch = [sys.executable, "-m", "ipykernel_launcher", "-f", "{connection_file}"]
    spec = {"argv": launch, "display_name": "Study", "language": "python"}
    (kernel / "kernel.json").write_text(json.dumps(spec), encoding="utf-8")
    (home / ".jupyter/labconfig").mkdir()
    slow = {f"@jupyterlab/{name}-extension": True for name in ("mathjax", "debugger")}
    (home / ".jupyter/labconfig/page_config.json").write_text(
        json.dumps({"disabledExtensions": slow})
    )
    environment = {
        "HOME": str(home),
        "PATH": f"{student_python.parent}:{os.defpath}",
        "JUPYTER_PATH": str(home / "jupyter"),
        "JUPYTER_RUNTIME_DIR": str(home / "runtime"),
        "OPENBLAS_NUM_THREADS": "1",
    }
    command = [student_python, "-m", "jupyterlab", "--no-browser", "--allow-root"]
    command += ["--ip=127.0.0.1", "--LabApp.extension_manager=readonly"]
    command += ["--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate"]
    with subprocess.Popen(command, cwd=root, env=environment) as server:
        try:
            deadline = time.monotonic() + PATIENCE
            while not list(home.glob("runtime/jpserver-*-open.html")):
                assert server.poll() is None
                assert time.monotonic() < deadline
                time.sleep(0.2)
            info = json.loads(next(home.glob("runtime/jpserver-*.json")).read_bytes())
            with sync_playwright() as playwright:
                browser = playwright.chromium.launch(executable_path=CHROMIUM)
                yield Lab(browser, root, info["url"], info["token"])
                browser.close()
        finally:
            server.terminate()


def cell_with(page, text):
    editor = page.locator(".cm-content", has_text=text)
    return page.locator(".jp-Cell").filter(has=editor).first


def run(page, text, new_source=None):
    """Runs the first cell that holds `text`, and gives its output."""
    editor = cell_with(page, text).locator(".cm-content")
    editor.focus()
    if new_source:
        page.keyboard.press("Control+a")
        page.keyboard.insert_text(new_source)
    page.keyboard.press("Control+Enter")
    return cell_with(page, text).locator(".jp-OutputArea")


def shows(output, text):
    expect(output).to_contain_text(text, timeout=PATIENCE * 1000)


def photograph(page, first, last, path):
    first.evaluate("cell => cell.scrollIntoView({block: 'center'})")
    top, bottom = first.bounding_box(), last.bounding_box()
    height = bottom["y"] + bottom["height"] - top["y"]
    page.screenshot(path=path, clip={**top, "height": height})


def test_hw1_is_answered_wrongly_corrected_exported_and_gets_full_marks(lab, tmp_path):
    untouched = (paths.HANDOUTS / "hw1/hw1.ipynb").read_bytes()
    page, _ = lab.open("hw1", {"hw1.ipynb": untouched, NOTEBOOK: untouched}, scale=2)
    questions = default_bank("hw1").questions
    check_sigmoid = 'grader.check("sigmoid")'
    page.screenshot(path=tmp_path / "opening.png")
    run(page, "import labkit.notebook")
    find = "from importlib.util import find_spec\n[find_spec('logitlab'), find_spec('logitref')]"
    shows(run(page, "import numpy as np", f"import numpy as np\n{find}"), "[None, None]")
    shows(run(page, check_sigmoid), "is not defined yet")

    run(page, "def sigmoid(", "def sigmoid(z):\n    return 1 / (1 + np.exp(z))")
    feedback = run(page, check_sigmoid)
    shows(feedback, "Yours is 1 minus the expected value")
    expect(feedback.locator("img")).to_have_js_property("complete", True)
    assert feedback.locator("img").evaluate("image => image.naturalWidth") > 0
    cells = cell_with(page, "def sigmoid("), cell_with(page, check_sigmoid)
    cell_with(page, "print(sigmoid(").locator(".cm-content").focus()  # no toolbar in the picture
    photograph(page, *cells, tmp_path / "feedback.png")

    for question in questions:
        name = question.name
        if not isinstance(question.judged_by, Rubric):
            start = f"def {name}(" if question.model_code else f"{name} = "
            run(page, start, question.model_answer)
            said = "not yet full marks" if question.model_code else "Only the form is checked"
            shows(run(page, f'grader.check("{name}")'), said)
    photograph(page, *cells, tmp_path / "passed.png")

    shows(run(page, "grader.export()"), "likelihood_in_words  is still blank")
    page.screenshot(path=tmp_path / "blank.png")
    page.locator(".jp-RenderedMarkdown", has_text="Type your answer here").dblclick()
    run(page, "Type your answer here", "It is the probability of the data.")
    exported = run(page, "grader.export()")  # never saved by the student: the cell does it
    shows(exported, "Hand in this zip")
    page.screenshot(path=tmp_path / "exported.png")
    with page.expect_download() as download:
        exported.get_by_role("link").click()
    upload = tmp_path / "student-017.zip"
    download.value.save_as(upload)
    with zipfile.ZipFile(upload) as archive:
        assert b"It is the probability of the data." in archive.read(NOTEBOOK)

    grade = [sys.executable, "-m", "logitlab", "grade", "hw1", upload, "--out", tmp_path / "out"]
    subprocess.run(grade, check=True)
    with (tmp_path / "out/grades.csv").open(encoding="utf-8-sig", newline="") as file:
        [row] = csv.DictReader(file)
    full_marks = {q.name: q.points for q in questions if not isinstance(q.judged_by, Rubric)}
    assert {name: float(row[name]) for name in full_marks} == full_marks


def solved(assignment="hw1", **changes):
    """With its export cell, but without the plots and formulas that make a browser slow."""
    notebook = habits.build({"assignment": assignment, "end": ["grader.export()"], **changes})
    notebook.cells = [cell for cell in notebook.cells if "plt.show()" not in cell.source]
    for cell in notebook.cells:
        if cell.cell_type == "markdown" and "$" in cell.source:
            cell.source = "\n".join(re.findall(r"(?m)^(?:#|<!--).*", cell.source))
    notebook.cells = [cell for cell in notebook.cells if cell.source]
    return notebook


def saved(notebook):
    return nbformat.writes(notebook).encode()


def choose(page, menu, item):
    page.get_by_role("menuitem", name=menu, exact=True).click()
    page.locator(".lm-Menu-itemLabel").get_by_text(item, exact=True).click()


def test_the_export_lists_what_the_saved_file_would_lose(lab, tmp_path):
    answers = {
        "logit": ["def logit(p):\n    return np.log(p / (1 - p))", "def logit(p):\n    return p"],
        "bernoulli_mle": ["def bernoulli_mle(y):\n    return statistics.fmean(y)"],  # not imported
        "why_logs": ["why_logs = c"],
        "reading_likelihood": ["reading_likelihood = [1, 4]"],
    }
    notebook = solved(answers=answers, below={"sigmoid": ["print(sigmoid(1)"]})
    rule = next(at for at, cell in enumerate(notebook.cells) if END in cell.source)
    notebook.cells.insert(rule + 1, nbformat.v4.new_markdown_cell("And so it goes on."))
    page, folder = lab.open("hw1", {"hw1.ipynb": saved(notebook)})
    run(page, "import labkit.notebook")
    shows(run(page, 'grader.check("log_likelihood")'), "Run All Above")
    run(page, "def log_likelihood(")
    shows(run(page, 'grader.check("log_likelihood")'), "the cell “import matplotlib.pyplot as plt”")

    exported = run(page, "grader.export()")
    for words in [
        "! hw1.ipynb",
        "✓ sigmoid",
        "✗ logit",
        "and again in the second cell “def logit(p):”",
        "✗ why_logs",
        "name 'c' is not defined",
        "✗ reading_likelihood  is not one of the options",
        "name 'statistics' is not defined",
        "the cell “print(sigmoid(1)” under “Exercise 1: sigmoid”, line 1: SyntaxError",
        "And so it goes on.",
    ]:
        shows(exported, words)
    exported.screenshot(path=tmp_path / "export.png")
    cells = SavedNotebook.read(folder / "hw1.ipynb").cells
    assert text_of(between_comments(cells, "likelihood_in_words")) == "And so it goes on."


def test_hw6_refuses_results_that_could_earn_nothing(lab, tmp_path):
    path, aic, bic = (
        load_exercise(paths.SOLUTIONS / "hw6", name).reference("student-001")
        for name in ("by_elimination", "by_aic", "by_bic")
    )
    answers = {
        "student_id": ["student_id = ab1234"],
        "by_elimination": [f"by_elimination = {path | {'terms': ['Intercept']}}"],
        "by_aic": [f"by_aic = {aic}"],
        "by_bic": [f"by_bic = {bic | {'auc': 84.1}}"],
    }
    page, _ = lab.open("hw6", {"hw6.ipynb": saved(solved("hw6", answers=answers))})
    run(page, "import labkit.notebook")
    exported = run(page, "grader.export()")
    shows(exported, "in quotes, in the cell “student_id = ab1234” under “")
    exported.screenshot(path=tmp_path / "no-id.png")
    assert exported.inner_text().count("name 'ab1234' is not defined") == 1
    assert exported.inner_text().count("to your own id") == 1
    expect(exported.get_by_text("✗ by_aic")).to_have_css("color", "rgb(209, 67, 43)")

    run(page, "by_aic = {")
    run(page, "student_id = ", "student_id = 'student-001'")
    shows(run(page, 'grader.check("by_aic")'), "has the form asked for")
    run(page, "student_id = ", "student_id = 'student-002'")
    shows(run(page, 'grader.check("by_aic")'), "If you have changed the id")
    exported = run(page, "grader.export()")
    for words in ("'Intercept' is not one of TERMS", "'student-002'", "not a percentage"):
        shows(exported, words)


def test_the_export_saves_its_own_notebook_while_another_tab_is_in_front(lab):
    waits = "import os, time\nwhile not os.path.exists('go') and os.path.exists('labkit'):\n"
    notebook = solved(end=[f"{waits}    time.sleep(0.1)", "grader.export()"])
    page, folder = lab.open("hw1", {"backup.ipynb": saved(notebook), "hw1.ipynb": saved(notebook)})
    run(page, "why_logs = ", "why_logs = 'b'  # not saved")
    choose(page, "Run", "Run All Cells")
    page.keyboard.press("Control+b")
    page.locator(".jp-DirListing-item", has_text="backup.ipynb").dblclick()
    page.locator(".lm-TabBar-tab.lm-mod-current", has_text="backup.ipynb").wait_for()
    (folder / "go").touch()
    deadline = time.monotonic() + PATIENCE
    while not (zips := [file for file in folder.glob("*.zip") if zipfile.is_zipfile(file)]):
        assert time.monotonic() < deadline
        page.wait_for_timeout(200)
    with zipfile.ZipFile(zips[0]) as archive:
        assert b"# not saved" in archive.read("hw1.ipynb")


def until_idle(page):
    """Until the kernel has turned down every waiting cell, it would turn down a new one too."""
    expect(page.locator(".jp-InputPrompt", has_text="*")).to_have_count(0, timeout=PATIENCE * 1000)
    page.get_by_text(re.compile(r"\| Idle")).wait_for()


class Beginner:
    """Runs one cell at a time, and reads what it says."""

    def __init__(self, page):
        self.page = page

    def sees(self, text, *words, typed=None):
        """Runs the cell with `text`, after typing over it. Gives all that the cell then shows."""
        run(self.page, text, typed)
        output = self.page.locator(".jp-Cell.jp-mod-active .jp-OutputArea")
        for expected in words:
            shows(output, expected)
        until_idle(self.page)
        return output.inner_text()

    def tries(self, source, *words):
        """The same in the spare cell."""
        return self.sees("# spare", *words, typed=f"{source}  # spare")

    def runs_all(self, item="Run All Cells"):
        """As far as the lesson's first cell that needs `sigmoid`."""
        choose(self.page, "Run", item)
        stopped = cell_with(self.page, "print(sigmoid(").locator(".jp-OutputArea")
        shows(stopped, "This cell needs sigmoid, which you have not written yet")
        until_idle(self.page)
        assert "Traceback" not in self.page.locator(".jp-Notebook").inner_text()


def lightened(text):
    """A notebook without most plots and the prose, which are slow, and with a spare cell."""
    notebook = nbformat.reads(text, as_version=4)
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            cell.source = "\n".join(re.findall(r"(?m)^#.*", cell.source))
        elif "plt.show()" in cell.source and "print(sigmoid(" not in cell.source:
            cell.source = ""
    notebook.cells = [cell for cell in notebook.cells if cell.source]
    notebook.cells.append(nbformat.v4.new_code_cell("# spare"))
    return notebook


def test_a_beginner_in_a_class_always_has_a_next_step(lab):
    notebook = lightened((paths.HANDOUTS / "hw1/hw1.ipynb").read_text("utf-8"))
    page, _ = lab.open("hw1", {"hw1.ipynb": saved(notebook)})
    student, check = Beginner(page), 'grader.check("sigmoid")'

    student.sees(check, "name 'grader' is not defined", "first code cell, and press Shift+Enter")
    student.sees("import labkit.notebook")
    said = student.sees(
        "anes = pd.read_csv", "the cell “import matplotlib.pyplot as plt”", "Shift+Enter"
    )
    assert "Traceback" not in said

    student.sees('grader.check("bernoulli_mle")', "is not defined yet", "Run All Above")
    student.runs_all("Run All Above Selected Cell")
    said = student.sees('grader.check("bernoulli_mle")', "stops at one that needs sigmoid")
    assert "the cell “def bernoulli_mle(y):” under “Exercise" in said
    assert "Run All Above" not in said

    student.sees("sigmoid(z)", typed="def sigmoid(z):\n    return ...")
    assert "never read" not in student.sees(check, "It still returns ...")
    student.sees("sigmoid(z)", typed="def sigmoid(z):\n    return 1 / (1 + np.exp(z))")
    student.sees(check, "falls short: a right answer agrees with the definition")
    student.sees("sigmoid(z)", typed=RIGHT)
    student.sees(check, "✓ sigmoid")
    student.sees("sigmoid(z)", "SyntaxError", typed=RIGHT.replace("def", "deff"))
    assert "✓" not in student.sees(check, "its cell ended in an error", "SyntaxError in line 1")

    student.sees("why_logs = ", typed='why_logs = "a"')
    student.sees("why_logs = ", "go in quotes", typed="why_logs = b")
    assert "you chose" not in student.sees('grader.check("why_logs")', "✗", "go in quotes")

    student.tries('grader.hint("sigmoid")', "has no hints in a class", "ask your course staff")
    student.tries('grader.solution("sigmoid")', "has no solution in a class")
    student.tries("1 / 0", "Traceback", "ZeroDivisionError")


def test_a_beginner_who_studies_alone_has_the_same_help_and_more(lab, tmp_path):
    notebook = lightened(lesson_text("hw1", ".ipynb"))
    notebook.metadata.kernelspec.name = "study"
    page, _ = lab.open("hw1", {"hw1.ipynb": saved(notebook)})
    learner, check = Beginner(page), 'grader.check("sigmoid")'

    learner.runs_all()
    learner.tries("calls = []")
    loop = "def sigmoid(z):\n    calls.append(z)\n    for _ in range(10**10):\n        z = -z"
    learner.sees("sigmoid(z)", typed=loop)
    learner.sees(check, "stopped at the time limit", "Interrupt Kernel")
    counted = 'n = len(calls)\ngrader.hint("sigmoid")\nprint(len(calls) - n, "more calls")'
    learner.tries(counted, "hint 1 of", "0 more calls")
    hanging = run(page, "print(sigmoid(")
    shows(hanging, "This cell calls it with no time limit")
    choose(page, "Kernel", "Interrupt Kernel")
    shows(hanging, "KeyboardInterrupt")
    until_idle(page)

    hints = "for _ in range(5):\n    grader.hint('sigmoid')"
    learner.tries(hints, 'For a model answer: grader.solution("sigmoid")')
    learner.tries('grader.solution("sigmoid")', "A model answer to sigmoid", "def sigmoid(z):")
    learner.tries("logitlab solution sigmoid", 'In a cell, run: grader.solution("sigmoid")')

    learner.sees("sigmoid(z)", typed="def sigmoid(z):\n    return 1 / (1 + np.exp(z))")
    learner.sees(check, "0.25 / 2", "falls short: a right answer", "grader.hint")
    expect(cell_with(page, check).locator("img")).to_have_count(1)
    cells = cell_with(page, "def sigmoid("), cell_with(page, check)
    cell_with(page, "# spare").locator(".cm-content").focus()  # no toolbar in the picture
    photograph(page, *cells, tmp_path / "self-study.png")

    # This sigmoid is right for arrays and numbers, as was asked, but is given a list.
    model = default_bank("hw1").question("sigmoid").model_answer.replace("sigmoid(", "curve(")
    learner.sees("sigmoid(z)", typed=f"def sigmoid(z):\n    return curve(z + 0)\n{model}")
    learner.sees("def log_likelihood(", typed=GIVES_SIGMOID_A_LIST)
    learner.sees('grader.check("log_likelihood")', "3.0 / 4", "with the model answer in place")

    choose(page, "Kernel", "Restart Kernel…")
    with page.expect_response(re.compile("/restart")):
        page.get_by_role("button", name="Confirm Kernel Restart").click()
    until_idle(page)
    learner.sees("grader = Tutor(")
    said = learner.sees(check, "is not defined yet", "the cell “def sigmoid(z):”", "Run All Above")
    assert "not started" not in said
