"""A student's whole path through hw1, in a new environment and a real browser."""

import csv
import json
import os
import re
import shutil
import subprocess
import sys
import time
import zipfile

import pytest
from playwright.sync_api import expect, sync_playwright

from logitlab import paths
from logitlab.bank import Rubric, default_bank

CHROMIUM = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "chrome"])), None)
NOTEBOOK = "my hw1 (2).ipynb"
PATIENCE = 120  # seconds
SETTINGS = {
    "notebook-extension/tracker": {"windowingMode": "none"},  # keeps every cell in the page
    "apputils-extension/notification": {"fetchNews": "false"},
    "docmanager-extension/plugin": {"autosave": False},
}

pytestmark = pytest.mark.skipif(
    not CHROMIUM and not os.environ.get("CI"), reason="Chromium is not on the PATH"
)


@pytest.fixture
def folder(tmp_path):
    """The handout, with the notebook renamed and an untouched one beside it."""
    folder = shutil.copytree(paths.HANDOUTS / "hw1", tmp_path / "hw1")
    shutil.copyfile(folder / "hw1.ipynb", folder / NOTEBOOK)
    return folder


@pytest.fixture
def student_python(folder, tmp_path):
    uv, python = [sys.executable, "-m", "uv", "--quiet"], tmp_path / "env/bin/python"
    subprocess.run([*uv, "venv", "--python", sys.executable, tmp_path / "env"], check=True)
    install = [*uv, "pip", "install", "--python", python, "-r", "requirements.txt"]
    subprocess.run(install, cwd=folder, check=True)
    return python


@pytest.fixture
def lab_url(folder, student_python, tmp_path):
    home = tmp_path / "home"
    for plugin, values in SETTINGS.items():
        file = home / f".jupyter/lab/user-settings/@jupyterlab/{plugin}.jupyterlab-settings"
        file.parent.mkdir(parents=True)
        file.write_text(json.dumps(values), encoding="utf-8")
    environment = {
        "HOME": str(home),
        "PATH": f"{student_python.parent}:{os.defpath}",
        "JUPYTER_RUNTIME_DIR": str(home / "runtime"),
        "OPENBLAS_NUM_THREADS": "1",
    }
    command = [student_python, "-m", "jupyterlab", "--no-browser", "--allow-root"]
    command += ["--ip=127.0.0.1", "--LabApp.extension_manager=readonly"]
    with subprocess.Popen(command, cwd=folder, env=environment) as server:
        try:
            deadline = time.monotonic() + PATIENCE
            while not list(home.glob("runtime/jpserver-*-open.html")):
                assert server.poll() is None
                assert time.monotonic() < deadline
                time.sleep(0.2)
            info = json.loads(next(home.glob("runtime/jpserver-*.json")).read_bytes())
            yield f"{info['url']}lab/tree/{NOTEBOOK}?token={info['token']}"
        finally:
            server.terminate()


@pytest.fixture
def page(lab_url):
    assert CHROMIUM, "Chromium is not on the PATH"
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM)
        page = browser.new_page(viewport={"width": 1000, "height": 900}, device_scale_factor=2)
        page.set_default_timeout(PATIENCE * 1000)
        page.goto(lab_url)
        page.get_by_text(re.compile(r"\| Idle")).wait_for()
        page.keyboard.press("Control+b")  # closes the side bar
        yield page
        browser.close()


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


def test_hw1_is_answered_wrongly_corrected_exported_and_gets_full_marks(page, folder, tmp_path):
    questions = default_bank("hw1").questions
    check_sigmoid = 'grader.check("sigmoid")'
    page.screenshot(path=tmp_path / "opening.png")
    run(page, "import labkit.notebook")
    find = "from importlib.util import find_spec\n[find_spec('logitlab'), find_spec('logitref')]"
    shows(run(page, "import numpy as np", f"import numpy as np\n{find}"), "[None, None]")
    shows(run(page, check_sigmoid), "not started")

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

    shows(run(page, "grader.export()"), "still blank in the saved file: likelihood_in_words")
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
