"""The commands and examples of the docs, run as they are written."""

import os
import re
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest

import lms_gradebooks
from commands import enter_marks, whole_notebook
from lms_downloads import Handin, canvas, save_zip
from logitlab.policy import load_policy
from logitlab.policy.settings import AssignmentSettings, Late, Limits, StudentSettings
from own_course import OwnCourse

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
RUN_HERE = ("logitlab ", "cd ", "otter run ")
RUN_ELSEWHERE = (
    "python3 -m venv .venv && ",  # .ci/run runs one, and test_wheel.py installs and runs the demo
    *("python -m venv", "source ", "pip install", "jupyter lab"),  # test_in_jupyterlab.py
    "uv run jupyter lab",  # scripts/installing.py
    "otter grade ",  # scripts/gradescope_trial.py
)


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)


def commands(page):
    return [line for block in blocks(ROOT / page, "sh") for line in block.splitlines()]


def run(lines, folder, status=0, **variables):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    done = subprocess.run(
        ["bash", "-ec", "\n".join(line for line in lines if line.startswith(RUN_HERE))],
        cwd=folder,
        env=os.environ | {"PATH": path} | variables,
        capture_output=True,
        encoding="utf-8",
    )
    assert done.returncode == status, done.stdout + done.stderr
    return done.stdout


def test_no_command_goes_untried():
    followed = {"instructor.md", "regrading.md", "self-study.md", "gradescope.md"}
    followed |= {"quizzes.md"}  # by test_quizzes.py
    followed |= {"otter.md"}  # by test_otter_masters.py
    followed |= {"authoring.md", "values.md"}
    for page in PAGES:
        for line in commands(page):
            if script := re.match(r"python ((benchmarks|scripts)/\w+\.py)", line):
                assert (ROOT / script[1]).is_file()  # too slow to run here
            elif not line.startswith(RUN_ELSEWHERE):
                assert line.startswith(RUN_HERE), line
                assert page.name in followed, line


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]


def test_the_instructors_page(tmp_path):
    save_zip(
        tmp_path / "submissions.zip",
        canvas([Handin("Student A", 7, {"a.ipynb": whole_notebook()})]),
    )
    student = lms_gradebooks.Enrolled("Student", "A", "7", "s_7")
    lms_gradebooks.canvas(tmp_path / "export.csv", [student], points=19)
    init, release, grade, share, *after_marking = commands("docs/instructor.md")
    run([init, release, grade, share], tmp_path)
    assert (tmp_path / "release/hw1/hw1-student.zip").exists()
    assert (tmp_path / "graded/hw1/marking/ta1.html").exists()
    enter_marks(tmp_path / "graded/hw1", "2")
    (tmp_path / "graded/hw1/marks.csv").rename(tmp_path / "hw1-marks-ta1.csv")
    run(after_marking, tmp_path)
    assert lms_gradebooks.imported("Canvas", tmp_path / "graded/hw1/upload.csv") == {"7": 18}
    assert all((tmp_path / name).exists() for name in ("feedback.zip", "term.csv"))

    [override] = blocks(ROOT / "docs/instructor.md", "toml")
    [folder] = (tmp_path / "graded/hw1/students").iterdir()
    override = override.replace("student004_1004", folder.name)
    settings = tmp_path / "course.toml"
    settings.write_text(f"{settings.read_text('utf-8')}\n{override}", "utf-8")
    assert "1 unchanged" in run(commands("docs/regrading.md"), tmp_path)
    assert "Right, but slow." in (folder / "feedback.html").read_text("utf-8")


def test_the_self_study_page(tmp_path):
    *start, check = commands("docs/self-study.md")
    run(start, tmp_path)
    lesson = tmp_path / "logitlab-course/hw0/hw0.ipynb"
    notebook = nbformat.read(lesson, 4)
    [stub] = [cell for cell in notebook.cells if cell.source.startswith("def share_between(")]
    stub.source = stub.source.replace("...", "return np.sum((values >= low) & (values <= high))")
    nbformat.write(notebook, lesson)
    printed = run([check], tmp_path / "logitlab-course", status=1).splitlines()
    [example] = blocks(ROOT / "docs/self-study.md", "text")
    assert set(example.splitlines()) - set(printed) == {"..."}


def test_the_gradescope_page(tmp_path):
    (tmp_path / "hw1.ipynb").write_bytes(whole_notebook())
    assert "16.000 / 16.000" in run(commands("docs/gradescope.md"), tmp_path)


def test_the_example_settings(tmp_path):
    [example] = blocks(ROOT / "docs/course-toml.md", "toml")
    (tmp_path / "course.toml").write_text(example, "utf-8")
    assert load_policy(tmp_path / "course.toml").late.percent_per_day == 10


@pytest.mark.parametrize("table", [AssignmentSettings, Late, Limits, StudentSettings])
def test_every_setting_is_documented(table):
    page = (ROOT / "docs/course-toml.md").read_text("utf-8")
    keys = set(table.__struct_fields__) - {"reasons"}  # the `reason` of each override goes there
    assert {key for key in keys if not re.search(rf"[`.]{key}\b", page)} == set()


def test_the_authoring_page(tmp_path):
    question, checks, *_ = blocks(ROOT / "docs/authoring.md", "python")
    new, *rest = commands("docs/authoring.md")
    run([new], tmp_path)
    folder = tmp_path / "solutions/lab1"
    with (folder / "lesson.py").open("a", encoding="utf-8") as lesson:
        lesson.write(f"\n{question}")
    (folder / "checks/ends.py").write_text(checks, "utf-8")
    assert "✓ lab1" in run(rest, tmp_path)
    handout = (tmp_path / "release/lab1/student/lab1.ipynb").read_text("utf-8")
    assert 'grader.check(\\"ends\\")' in handout


def test_the_page_on_values(tmp_path):
    lesson, _, number_checks = blocks(ROOT / "docs/values.md", "python")
    births = "smoke,low\n" + "0,0\n" * 8 + "0,1\n" * 2 + "1,0\n" * 5 + "1,1\n" * 4
    course = OwnCourse(tmp_path, "lab2")
    course.write("lesson.py", lesson)
    course.write("checks/smoke_or.py", number_checks)
    course.write("requirements.txt", "pandas\nmatplotlib\n")
    course.write("data/births.csv", births)
    assert "Autograder points: 4.\nTo mark by hand: bars (2)." in run(
        commands("docs/values.md"), tmp_path
    )
    assert "smoke_or = ..." in course.handout("release/lab2")
    assert (tmp_path / "release/lab2/student/data/births.csv").read_text("utf-8") == births
