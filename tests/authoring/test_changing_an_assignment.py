"""Identical work gets identical grades, whatever is changed and whenever."""

import json
import os
import re
import shutil
import subprocess
import zipfile
from pathlib import Path

import pytest

from commands import logitlab, write_class
from logitlab.assignment import paths
from logitlab.assignment.bank import default_bank
from logitlab.demo.notebooks import fill_notebook
from own_course import OwnCourse

NEAR = "weekly_spread = 12.3"
FIRST = Path(__file__).parents[1] / "data/format-1"


def loosen(course):
    course.edit("checks/weekly_spread.py", "tolerance=0", "tolerance=0.5")


def rewrite(course):
    course.edit("lesson.py", "to the spread of `temperatures`", "to twice that spread")
    course.edit("lesson.py", "= spread(temperatures)", "= 2 * spread(temperatures)")
    course.edit("checks/weekly_spread.py", "answer=12", "answer=24")


def test_a_latecomer_gets_the_checks_that_the_class_got(course):
    work = course.work(weekly_spread=NEAR)
    course.grade(ann=work)
    loosen(course)
    table = course.grade(bob=work)
    assert (table["ann"]["total"], table["bob"]["total"]) == ("2", "2")
    assert "--new-cases" in course.said
    assert [row["total"] for row in course.grade("--new-cases").values()] == ["3", "3"]
    shutil.rmtree(course.folder)
    assert course.grade(cy=work)["cy"]["total"] == "3"


def with_changed(package, file, old, new, folder):
    """The environment of a logitlab that was upgraded in this way."""
    copy = shutil.copytree(package, folder / package.name)
    source = (copy / file).read_text("utf-8")
    assert old in source
    (copy / file).write_text(source.replace(old, new), "utf-8")
    return os.environ | {"PYTHONPATH": str(folder)}


def test_after_an_upgrade_of_the_judge_all_are_regraded_and_own_work_stands(course, tmp_path):
    course.grade(ann=course.work(weekly_spread=NEAR))
    change = "kit/variables/differences.py", "<= margin +", "<= 0.5 + margin +"
    upgraded = with_changed(paths.PACKAGE, *change, tmp_path / "new/packages")
    said = logitlab("grade", "lab", "--out", "out", "--new-cases", cwd=course.root, env=upgraded)
    assert "1 graded, 0 unchanged" in said
    assert "ann: 2 to 3" in said


def test_a_changed_reference_makes_the_cases_stale(tmp_path):
    change = '"""', '"""'
    env = with_changed(paths.reference_folder(), "likelihood.py", *change, tmp_path)
    with (tmp_path / "logitref/__init__.py").open("a", encoding="utf-8") as file:
        file.write("bernoulli_mle = lambda y: 0.123\n")
    said = logitlab("verify", "hw1", cwd=tmp_path, env=env, expect=1)
    assert "bernoulli_mle: the reference fails the stored cases" in said
    assert "logitlab build hw1 --redraw" in said


def test_verify_finds_cases_made_stale_by_what_no_digest_sees(course, monkeypatch):
    extra = "import os\n    return int(os.environ.get('EXTRA', 0)) + ordered[-1]"
    course.edit("checks/spread.py", "return ordered[-1]", extra)
    course.run("build")
    monkeypatch.setenv("EXTRA", "1")
    assert "the reference fails the stored cases" in course.run("verify", fails=True)


@pytest.mark.parametrize("file", ["checks/_helpers.py", "data/new.csv", "requirements.txt"])
def test_any_new_file_makes_the_cases_stale(course, file):
    course.write(file, "# new\n")
    assert "logitlab build lab" in course.run("verify", fails=True)


def test_verify_runs_the_solved_lesson(course):
    course.append("\n# %%\nprint(removed(temperatures))\n")
    course.run("build")
    assert "print(removed(temperatures)): NameError" in course.run("verify", fails=True)


def test_two_rewordings_merge_in_git_and_keep_the_cases(course):
    def git(*arguments):
        who = ["-c", "user.name=instructor", "-c", "user.email=instructor@example.org"]
        command = ["git", *who, *arguments]
        return subprocess.run(command, cwd=course.folder, check=True, capture_output=True).stdout

    def commit(*edits):
        for edit in edits:
            course.edit(*edit)
        course.run("build")
        git("add", ".")
        git("commit", "-m", "Reword")

    def cases():
        return re.findall(r'"zlib msgpack".*', (course.folder / "cases.bank").read_text("utf-8"))

    before = cases()
    git("init", "-b", "main")
    commit()
    git("checkout", "-b", "upstream")
    commit(("lesson.py", "Set `weekly", "Now set `weekly"), ("lesson.py", "your own", "yours"))
    git("checkout", "main")
    commit(("lesson.py", "never empty", "not empty"), ("checks/spread.py", "in order", "sorted"))
    git("merge", "upstream")
    assert b"Bin " not in git("log", "--stat")
    assert cases() == before != []
    assert (
        default_bank("lab", course.folder.parent)
        .questions[0]
        .judged_by.mistakes[0]
        .hint.endswith("sorted?")
    )


def test_mending_only_the_wording_leaves_the_question_the_same(course):
    course.edit("lesson.py", "Set `w", "Now set `w")
    row = course.grade(ann=course.work())["ann"]
    assert (row["total"], row["complete"]) == ("3", "yes")


@pytest.mark.parametrize(
    ("choice", "total"), [(["--release", "release"], "2"), (["--new-cases"], "3")]
)
def test_a_check_changed_since_the_handout_is_used_only_if_asked_for(course, choice, total):
    write_class(course.root / "class", {"ann": course.work(weekly_spread=NEAR)})
    loosen(course)
    said = course.run("grade", "lab", "class", "--out", "out", fails=True)
    assert "The checks of weekly_spread have changed" in said
    assert not (course.root / "out/grades.csv").exists()
    row = course.grade(*choice)["ann"]
    assert (row["total"], row["complete"]) == (total, "yes")


def test_a_class_that_had_the_mended_handout_is_graded_without_asking(course):
    early = course.work(weekly_spread=NEAR)
    loosen(course)
    course.release()
    table = course.grade(ann=early, bob=course.work(), cy=course.work())
    assert [(row["total"], row["complete"]) for row in table.values()] == [("3", "yes")] * 3


def test_a_new_seed_brings_in_changed_checks_only_if_asked_to(course):
    course.grade(ann=course.work(weekly_spread=NEAR))
    loosen(course)
    course.configure("seed = 5")
    assert "set `seed = 0`" in course.run("grade", "lab", "--out", "out", fails=True)
    assert course.grade("--new-cases")["ann"]["total"] == "3"


def test_work_on_another_edition_waits_until_it_is_graded_by_its_release(course):
    rewrite(course)
    course.add_question(
        "more", "Set it.", "more = 1  # SOLUTION", "exercise = Number(answer=1, tolerance=0)"
    )
    table = course.grade(ann=course.work(), lucky=course.work(weekly_spread="weekly_spread = 24"))
    for row in table.values():
        assert [row[c] for c in ("spread", "weekly_spread", "more", "complete")] == [
            "2",
            "",
            "",
            "no",
        ]
    assert "another edition, which lacked or changed weekly_spread, more" in course.said
    assert "ot started" not in course.feedback("ann")
    assert "not a zero" in (course.root / "out/students/ann/feedback.html").read_text("utf-8")

    course.configure('[assignments.lab]\nany_edition = ["weekly_spread"]\nleave_out = ["more"]')
    assert "has changed" in course.run("marks", "out", fails=True)
    assert [row["total"] for row in course.grade().values()] == ["2", "3"]
    course.configure("")
    table = course.grade("--release", "release")
    assert [(row["total"], row["complete"]) for row in table.values()] == [
        ("3", "yes"),
        ("2", "yes"),
    ]


def test_a_figure_between_questions_that_changes_with_the_answer_makes_another_edition(course):
    course.append("\n# %% [markdown]\n# A clinic has 20 patients.\n")
    course.add_question(
        "twice",
        "Double that.",
        "twice = 40  # SOLUTION",
        "exercise = Number(answer=40, tolerance=0)",
    )
    course.release()
    early = course.work(twice="twice = 40")
    course.edit("lesson.py", "20 patients", "30 patients")
    assert course.grade(ann=early)["ann"]["twice"] == "1"  # only the text has changed so far
    course.edit("lesson.py", "twice = 40", "twice = 60")
    course.edit("checks/twice.py", "answer=40", "answer=60")
    loosen(course)  # a check above the figure
    course.release()
    table = course.grade("--new-cases", bob=course.work(twice="twice = 60"))
    assert [(row["weekly_spread"], row["twice"], row["complete"]) for row in table.values()] == [
        ("1", "", "no"),
        ("1", "1", "yes"),
    ]


def test_other_given_data_make_another_edition_that_even_a_script_shows(course):
    cells = json.loads(course.work())["cells"]
    script = "\n".join("".join(cell["source"]) for cell in cells if cell["cell_type"] == "code")
    (write_class(course.root / "class", {}) / "bob.py").write_text(script, "utf-8")
    work = course.work()
    course.edit("lesson.py", "9, 21, 18]", "9, 25, 18]")
    course.edit("checks/weekly_spread.py", "answer=12", "answer=16")
    course.edit("lesson.py", "  # SOLUTION\n", "  # SOLUTION\n\n# %%\nprint(weekly_spread)\n")
    assert "is kept as" in course.release()
    table = course.grade(ann=work, cy=course.work())
    assert [row["weekly_spread"] for row in table.values()] == ["", "", "1"]
    [earlier] = (course.root / "release/earlier").iterdir()
    assert [row["weekly_spread"] for row in course.grade("--release", earlier).values()] == [
        "1",
        "1",
        "",
    ]


def test_a_release_that_was_made_again_names_the_one_that_the_class_had(course):
    write_class(course.root / "class", {"ann": course.work()})
    rewrite(course)
    course.release()
    [earlier] = (course.root / "release/earlier").iterdir()
    said = course.run("grade", "lab", "class", "--out", "out", "--release", "release", fails=True)
    assert f"--release {earlier.relative_to(course.root)}." in said
    assert course.grade("--release", earlier)["ann"]["complete"] == "yes"


def test_other_data_leave_a_choice_with_the_same_key_the_same(course):
    options = "Which?\n\n- **a.** This.\n- **b.** That."
    course.add_question("pick", options, 'pick = "b"  # SOLUTION', 'exercise = Choice(key="b")')
    course.release()
    course.write("data/new.csv", "x\n1\n")
    row = course.grade("--new-cases", ann=course.work(pick='pick = "b"'))["ann"]
    assert (row["spread"], row["weekly_spread"], row["pick"]) == ("2", "", "1")


def test_a_handout_of_the_first_release_waits_until_it_is_graded_by_that_release(tmp_path):
    course = OwnCourse(tmp_path, "hw1")
    work = fill_notebook(FIRST / "handout/hw1.ipynb", {"why_logs": 'why_logs = "c"'})
    row = course.grade(ann=work)["ann"]
    assert (row["why_logs"], row["sigmoid"], row["complete"]) == ("", "", "no")
    assert "grade with its --release" in course.said
    with zipfile.ZipFile(tmp_path / "autograder.zip", "w") as release:
        release.write(FIRST / "graded/state/cases.bank", "tests/cases.bank")
        release.writestr("tests/settings.json", '{"policy": {}, "names": {}, "format": 1}')
    row = course.grade("--release", "autograder.zip")["ann"]
    assert (row["why_logs"], row["sigmoid"], row["remarks"]) == ("1", "0", "")


def test_a_copy_under_another_name_does_not_claim_the_originals_uploads(course):
    course.run("new", "lab-retake", "--from", "lab")
    script = b"def spread(values):\n    return max(values) - min(values)\nweekly_spread = 12\n"
    write_class(course.root / "class", {})
    (course.root / "class/bob.py").write_bytes(script)
    assert [row["total"] for row in course.grade(ann=course.work()).values()] == ["3", "3"]


def test_a_question_left_out_is_supplied_and_the_rest_renumbered(course):
    course.append("\n# %% [markdown]\n# Compare Exercise 2 with Exercise 1.\n")
    course.configure('[assignments.lab]\nleave_out = ["spread"]')
    assert "Autograder points: 1." in course.release("half")
    handout = course.handout("half")
    assert "return max(values) - min(values)" in handout
    assert "Exercise 1: `weekly_spread`" in handout
    assert "Compare Exercise 1 with `spread`." in handout
    assert 'check(\\"spread\\")' not in handout
    earlier = course.work(spread="def spread(values):\n    return 0")  # on the whole handout
    for row in course.grade(ann=course.work("half"), bob=earlier).values():
        assert (row["total"], row["out_of"], "spread" in row) == ("1", "1", False)

    course.configure("")  # what was handed to a student earns them nothing
    assert course.grade()["ann"]["spread"] == ""


def test_a_question_left_out_that_nothing_needs_is_gone_with_its_answer(course):
    course.configure('[assignments.lab]\nleave_out = ["weekly_spread"]')
    course.release()
    cases = json.loads((course.root / "release/student/labkit/public.cases").read_bytes())
    assert "weekly_spread" not in course.handout() + json.dumps(cases)
    course.configure('[assignments.lab]\nleave_out = ["sprad"]')
    assert "Did you mean 'spread'" in course.run("release", "lab", "--out", "x", fails=True)


def test_a_question_worth_nothing_is_not_the_hardest(course):
    course.configure("[assignments.lab.points]\nweekly_spread = 0")
    assert "use `leave_out`" in course.release()
    course.grade(ann=course.work(weekly_spread="weekly_spread = ..."))
    report = (course.root / "out/report.html").read_text("utf-8")
    ranking = report.partition("hardest first")[2].partition("</table>")[0]
    assert "spread" in ranking
    assert "weekly" not in ranking
