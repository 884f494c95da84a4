"""Points that the grader's own limits may have cost are never final until a person has looked."""

import pytest

from own_course import RIGHT, OwnCourse

REFUSED = "def spread(values):\n    import sympy\n    return max(values) - min(values)"
WRONG = "def spread(values):\n    return max(values)"


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    course = OwnCourse(tmp_path_factory.mktemp("course"))
    course.run("new", "lab")
    course.release()
    course.grade(
        refused=course.work(spread=REFUSED),
        wrong=course.work(spread=WRONG),
        unharmed=course.work(spread=RIGHT["spread"] + "\nimport sympy"),
    )
    return course


@pytest.fixture
def course(graded, tmp_path):
    return graded.copy_to(tmp_path / "course")


def test_only_a_grade_that_a_refusal_may_have_lowered_is_held(course):
    complete = {key: row["complete"] for key, row in course.grade().items()}
    assert complete == {"refused": "no", "unharmed": "yes", "wrong": "yes"}
    assert "--confirm 'refused'" in course.said


def test_confirming_lets_the_score_stand_until_other_work_comes(course):
    row = course.grade("--confirm", "refused")["refused"]
    assert (row["spread"], row["complete"], row["remarks"]) == ("0", "yes", "")
    again = course.work(spread=REFUSED.replace("sympy", "torch"))
    assert course.grade(refused=again)["refused"]["complete"] == "no"


def test_a_blank_notebook_is_pointed_out_until_it_is_confirmed(course):
    assert "Nothing is started" in course.grade(blank=course.handout().encode())["blank"]["remarks"]
    row = course.grade("--confirm", "blank")["blank"]
    assert (row["total"], row["complete"], row["remarks"]) == ("0", "yes", "")


def test_an_override_of_the_exercise_settles_it(course):
    course.configure("[assignments.lab.overrides]\nrefused = { spread = 2 }")
    row = course.grade()["refused"]
    assert (row["total"], row["complete"]) == ("3", "yes")
