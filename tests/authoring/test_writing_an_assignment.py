"""An instructor writes, releases and grades an assignment of their own."""

import json
import subprocess
import sys
import zipfile
from fractions import Fraction

import pytest

from logitlab.assignment.bank import default_bank
from logitlab.authoring.loading import import_exercise
from logitlab.authoring.sources import standalone_source
from own_course import OwnCourse

WRONG = "def spread(values):\n    return values[-1] - values[0]"
WITH_RECORDS = """\
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple

class Ends(NamedTuple):
    first: Decimal
    last: Decimal

@dataclass
class Scale:
    by: int = 1

def halved_ends(values):
    ends = Ends(values[0], values[-1])
    return Fraction(ends.last - ends.first, Scale(2).by)

exercise = halved_ends
"""


def test_a_thin_catalogue_is_advice_even_under_a_private_seed(course):
    assert "Advice on spread" in course.run("verify")
    assert "✗ lab" in course.run("verify", "--strict", fails=True)
    course.configure("seed = 41")
    course.release()
    table = course.grade(right=course.work(), wrong=course.work(spread=WRONG))
    assert (table["right"]["total"], table["wrong"]["total"]) == ("3", "1")  # charged once
    assert "last_minus_first" in course.feedback("wrong")
    [seeded] = (course.root / "case-banks").iterdir()
    assert seeded.read_bytes() == (course.root / "out/state/cases.bank").read_bytes()
    assert seeded.read_bytes() != (course.folder / "cases.bank").read_bytes()


def test_plain_python_is_given_and_allowed_no_library(course):
    with zipfile.ZipFile(course.root / "release/autograder.zip") as archive:
        assert b"pandas" not in archive.read("requirements.txt")
    with_numpy = "import numpy\ndef spread(values):\n    return numpy.ptp(values)"
    work = course.work(spread=with_numpy)
    assert course.grade(ann=work)["ann"]["spread"] == "0"
    assert "numpy is not available" in course.said
    course.write("requirements.txt", "# for ptp\nNumPy >= 2\n\n")
    assert course.grade("--new-cases")["ann"]["spread"] == "2"


def test_the_released_zip_grades_with_nothing_of_the_instructors_folder(course, tmp_path):
    with zipfile.ZipFile(course.root / "release/autograder.zip") as archive:
        archive.extractall(tmp_path / "root/source")
    (tmp_path / "root/submission").mkdir()
    (tmp_path / "root/submission/lab.ipynb").write_bytes(course.work(spread=WRONG))
    course.root.rename(tmp_path / "gone")
    source = tmp_path / "root/source"
    command = [sys.executable, "-P", source / "run_otter.py", source.parent]
    subprocess.run(command, env={"PYTHONPATH": str(source / "tests")}, check=True)
    tests = json.loads((tmp_path / "root/results/results.json").read_bytes())["tests"]
    assert {t["name"]: t["score"] for t in tests if "score" in t} == {
        "spread": 0,
        "weekly_spread": 1,
    }


def test_a_choice_and_a_written_question_need_no_hints_or_explanations(course):
    options = "Which?\n\n- **a.** This.\n- **b.** That."
    course.add_question("pick", options, 'pick = "b"  # SOLUTION', 'exercise = Choice(key="b")')
    rubric = 'exercise = Written(rubric=[(2, "Says why.")])'
    course.add_question("why", "Why?", "# Because of the order.", rubric, " [markdown]")
    course.release()
    assert "Because of the order" not in course.handout()
    table = course.grade(ann=course.work(pick='pick = "B"'), bob=course.work(pick='pick = "a"'))
    assert (table["ann"]["pick"], table["bob"]["pick"]) == ("1", "0")
    assert "something that you left out" not in course.feedback("bob")
    assert "Says why." in (course.root / "out/marks.csv").read_text("utf-8")


def test_none_sets_and_empty_lists_are_answers_too(course):
    solution = "def words(text):\n    return set(text.split()) if text else None  # SOLUTION"
    checks = """
exercise = Function(reference=lambda text: set(text.split()) if text else None)
@exercise.check(always=[{"text": t} for t in ["", " ", "to be or not to be, that is it"]])
def definition(f, text):
    return equal(f(text), f(text).expected)"""
    course.add_question("words", "The set of words, or None.", solution, checks)
    course.release()
    right = "def words(text):\n    if text:\n        return {*reversed(text.split())}"
    wrong = "def words(text):\n    return set(text.split())"
    table = course.grade(right=course.work(words=right), wrong=course.work(words=wrong))
    assert (table["right"]["words"], table["wrong"]["words"]) == ("1", "0")


def test_exactly_tells_types_apart_and_a_check_may_pass_keywords(course):
    body = "return [(x, x > least) for x in xs] + [(10**20 + 1, None)]"
    checks = f"""
def reference(xs, least=0):
    {body}
exercise = Function(reference=reference)
@exercise.check(examples=[dict(xs=[1, 5])])
def definition(f, xs):
    return exactly(f(xs, least=2), reference(xs, 2))"""
    define = "def flags(xs, *, least=0):\n    "
    course.add_question("flags", "Flag them.", f"{define}{body}  # SOLUTION", checks)
    course.release()
    slips = {"right": ("", ""), "lists": ("(x, x > least)", "[x, x > least]"), "big": ("+ 1", "")}
    slips["ints"] = "x > least", "int(x > least)"
    table = course.grade(**{k: course.work(flags=define + body.replace(*slips[k])) for k in slips})
    assert {key for key in table if table[key]["flags"] == "1"} == {"right"}
    for words in ("flags(xs=[1, 5], least=2)", "yours     [[1, False], [5, True], (1"):
        assert words in course.feedback("lists")


def test_a_series_is_compared_by_its_labels(course):
    course.write("requirements.txt", "pandas")
    right = "def sales(df):\n    return df.groupby('shop')['sold'].sum()"
    checks = f"""import pandas as pd
{right}
exercise = Function(reference=sales)
@exercise.check(examples=[dict(df=pd.DataFrame(dict(shop=list("bab"), sold=[1, 2, 4])))])
def definition(f, df):
    return close(f(df), sales(df))"""
    course.add_question("sales", "By shop.", f"{right}  # SOLUTION", checks)
    course.release()
    answers = {
        "unsorted": right.replace("'shop'", "'shop', sort=False"),
        "mislabelled": right + ".set_axis(['b', 'a'])",
        "bare": right + ".tolist()",
    }
    table = course.grade(**{key: course.work(sales=a) for key, a in answers.items()})
    assert {key for key in table if table[key]["sales"] == "1"} == {"unsorted"}
    assert "{'a': 5, 'b': 2}" in course.feedback("mislabelled")
    assert "numpy" in default_bank("lab", course.folder.parent).libraries.modules
    course.write("requirements.txt", "pandas==1.5")
    assert "would be graded with" in course.run("release", "lab", "--out", "x", fails=True)


def test_a_number_is_read_once_names_known_wrong_values_and_is_never_told(course):
    course.edit("checks/weekly_spread.py", "tolerance=0", "tolerance=0.05")
    course.release()
    check = '\ngrader.check("weekly_spread")\n'
    answers = {
        "near": "weekly_spread = 12.04",
        "far": "weekly_spread = 12.06",
        "known": "weekly_spread = 21",
        "text": "weekly_spread = 'twelve'",
        "guesses": check.join(f"weekly_spread = {guess}" for guess in (11, 12, 13)),
        "reused": f"weekly_spread = 12{check}weekly_spread = ['a', 'list']",
    }
    table = course.grade(**{key: course.work(weekly_spread=a) for key, a in answers.items()})
    assert {key for key in table if table[key]["weekly_spread"] == "1"} == {"near", "reused"}
    assert "highest temperature" in course.feedback("known")
    assert "a single number" in course.feedback("text")
    assert "12" not in course.feedback("known") + course.feedback("guesses")


def test_a_number_from_each_students_own_data(course):
    course.append('\n# %%\nstudent_id = "student-017"  # SOLUTION\n')
    checks = """
exercise = Number(answer=lambda student_id: sum(student_id.encode()), tolerance=0)
@exercise.mistake
def length(student_id):
    "Yours is its length."
    return len(student_id)"""
    solution = "total = sum(student_id.encode())  # SOLUTION"
    course.add_question("total", "Add up your id.", solution, checks)
    said = course.run("release", "lab", "--out", "release", fails=True)
    assert "str(student_id).strip().casefold()" in said
    course.edit("lesson.py", "student_id.encode", "student_id.strip().casefold().encode")
    course.release()
    answers = {"own": ("AB", 195), "copied": ("cd", 195), "known": ("abc", 3), "none": ("", 0)}
    table = course.grade(
        **{
            key: course.work(student_id=f"student_id = {id_!r}", total=f"total = {value}")
            for key, (id_, value) in answers.items()
        }
    )
    assert {key for key in table if "Set student_id" in course.feedback(key)} == {"none"}
    assert {key for key in table if table[key]["raw_total"] == "4"} == {"own"}
    assert "Yours is its length" in course.feedback("known")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("def reference(values):", "def reference(values)", "line 7: SyntaxError"),
        ("ordered[-1]", "orderd[-1]", "line 9: NameError"),
        ("hints=", "hint=", "line 12: TypeError"),
        ("equal(f(values), reference(values))", "f(values) == 3", "line 15: A check must return"),
        ("reference(values))", "1)", "line 15: The reference itself fails"),
        ("return equal(", "return at_least(f(values), 0) and equal(", "line 22: A claim is not"),
        (
            "return equal(",
            "assert at_least(f(values), 0); return equal(",
            "line 22: A claim is not",
        ),
        ("return equal(", "assume(f(values)); return equal(", "line 22: `f(x)` is not a value"),
        ('{"values": [3', '{"value": [3', "line 15: TypeError"),
        ("values[-1] - values[0]", "values[99]", "line 25: The mistake last_minus_first"),
        ("- ordered[0]", "+ 2**60", "line 15: The reference returns"),
        ("import cases", "import cases\nimport _helpers", "line 5: ModuleNotFoundError"),
    ],
)
def test_a_mistake_in_the_checks_is_named_with_its_file_and_line(course, old, new, message):
    course.edit("checks/spread.py", "import Function, equal", "import *")
    course.edit("checks/spread.py", old, new)
    assert f"{course.folder / 'checks/spread.py'}, {message}" in course.run("build", fails=True)


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        ("lesson.py", "# # END SOLUTION", "# # END QUESTION", "expected `# END SOLUTION`"),
        ("lesson.py", "name: spread", "name: spread\n# hints: a: b", "is not YAML"),
        ("lesson.py", "name: spread", "name: spread\n# point: 2", "no setting 'point'"),
        ("lesson.py", "name: spread", "name: range_", "has no question named spread"),
        ("lesson.py", "  # SOLUTION", "", "would show the model answer to weekly_spread"),
        ("lesson.py", "weekly_spread = s", "a = 1  # solution\nweekly_spread = s", "or a part"),
        ("lesson.py", "def spread(", "def helper(v):\n    return 1\ndef spread(", "or a part"),
        ("checks/weekly_spread.py", "exercise", "question", "must set `exercise`"),
    ],
)
def test_a_lesson_that_does_not_fit_its_checks_is_refused(course, file, old, new, message):
    course.edit(file, old, new)
    assert message in course.run("build", fails=True)


def test_other_data_in_hw6_is_refused_at_the_line_that_needs_the_survey(tmp_path):
    course = OwnCourse(tmp_path, "hw6")
    course.run("new", "hw6", "--from", "hw6")
    for name in ("train_test_split", "log_loss", "auc"):  # which would be drawn again, slowly
        course.write(f"checks/{name}.py", (course.folder / "checks/by_aic.py").read_text("utf-8"))
    course.write("data/proposals.csv", "smoke,low\n0,1\n1,0\n")
    assert "checks/_survey.py, line " in course.run("build", fails=True)


def test_new_overwrites_nothing_and_takes_only_plain_names(course):
    assert "exists already" in course.run("new", "lab", fails=True)
    assert "takes letters" in course.run("new", "../lab", fails=True)


def test_a_law_may_divide_by_the_answer(course):
    checks = """
exercise = Function(reference=lambda x: 2.0**x)
@exercise.check(examples=[dict(x=3)])
def reciprocal(f, x):
    return close(f(-x), 1 / f(x))"""
    right = "def power(x):\n    return 2**x"
    course.add_question("power", "Two to the x.", f"{right}  # SOLUTION", checks)
    course.release()
    wrong = right.replace("2**x", "2 * x")
    table = course.grade(right=course.work(power=right), wrong=course.work(power=wrong))
    assert (table["right"]["power"], table["wrong"]["power"]) == ("1", "0")


def test_an_ungraded_exercise_with_several_checks_still_gets_feedback(course):
    checks = """
exercise = Function(reference=lambda x: 2 * x)
@exercise.check(points=0, examples=[dict(x=3)])
def positive(f, x):
    return equal(f(x), 6)
@exercise.check(points=0, examples=[dict(x=-3)])
def negative(f, x):
    "doubles a negative number"
    return equal(f(x), -6)"""
    course.add_question(
        "twice", "Double it.", "def twice(x):\n    return 2 * x  # SOLUTION", checks
    )
    course.release()
    table = course.grade(ann=course.work(twice="def twice(x):\n    return 2 * abs(x)"))
    assert table["ann"]["total"] == "3"
    page = (course.root / "out/students/ann/feedback.html").read_text("utf-8")
    assert "doubles a negative number" in page


def test_a_mistake_cannot_call_a_helper_that_has_the_questions_name(course):
    course.edit("checks/spread.py", "def reference(values):", "def spread(values):")
    course.edit("checks/spread.py", "\nexercise = ", "\nreference = spread\nexercise = ")
    course.edit("checks/spread.py", "values[-1] - values[0]", "-spread(values)")
    assert "cannot also use something else named spread" in course.run("build", fails=True)


def test_a_mistake_can_use_a_named_tuple_and_a_dataclass(tmp_path):
    file = tmp_path / "spread.py"
    file.write_text(WITH_RECORDS, "utf-8")
    namespace = {}
    exec(standalone_source(import_exercise(file), "spread"), namespace)
    assert namespace["spread"]([3, 9, 4]) == Fraction(1, 2)


def test_two_checks_of_a_variable_cannot_share_a_name(course):
    check = "@exercise.check(points=1)\ndef bound(yours, student_id):\n    return {}\n"
    checks = "exercise = Personal(reference=lambda student_id: 5)\n"
    checks += check.format("at_least(yours, 5)") + check.format("at_most(yours, 5)")
    course.add_question("five", "Five.", "five = 5  # SOLUTION", checks)
    assert "Two checks are named bound" in course.run("build", fails=True)
