"""Moodle calls work late only in its worksheet. Once that is read, every output must know."""

from dataclasses import replace

import pytest

from commands import enter_marks, grades, rows
from lms_courses import ALL, LATE_POLICY, Course, points, work
from lms_downloads import Handin, moodle
from lms_gradebooks import Enrolled

LATE = "Submitted for grading - 2 days late"


def test_a_total_that_may_lose_a_penalty_is_final_nowhere(tmp_path):
    course = Course(tmp_path)
    course.settings(LATE_POLICY)
    people = [Enrolled("Student", "A", "1", "a"), Enrolled("Student", "B", "2", "b", status=LATE)]
    course.download(moodle([Handin(p.name, int(p.number), {"a.ipynb": work()}) for p in people]))
    enter_marks(course.out, "0")
    course.export("Moodle", people)
    assert len(course.upload()) == 1
    assert [row["complete"] for row in grades(course.out).values()] == ["yes", "no"]
    course.run("term", course.out)
    assert [row["complete"] for row in rows(course.root / "term.csv")] == ["yes", "no"]


@pytest.mark.parametrize("partner", ["2", "002", "Student B"])
@pytest.mark.parametrize(
    ("late", "complete"), [("A", ["no", "no"]), ("B", ["yes", "no"])], ids=["uploader", "partner"]
)
def test_a_partner_waits_if_their_row_or_the_uploaders_is_late(tmp_path, partner, late, complete):
    course = Course(tmp_path)
    course.save("groups.csv", f"student,group\n1,Team\n{partner},Team")
    course.settings(LATE_POLICY + 'groups = "groups.csv"')
    people = [Enrolled("Student", "A", "1", "a"), Enrolled("Student", "B", "2", "b")]
    people = [replace(p, status=LATE) if p.name.endswith(late) else p for p in people]
    course.download(moodle([Handin("Student A", 1, {"a.ipynb": work()})]))
    enter_marks(course.out, "0")
    course.export("Moodle", people)
    assert list(course.upload()) == ["1"] * (late == "B")
    assert LATE in " ".join(course.said.split())
    assert sorted(course.column("complete").values(), reverse=True) == complete
    course.settings(LATE_POLICY + 'groups = "groups.csv"\nhanded_in.Team = 2027-01-16T09:00:00')
    assert course.upload() == pytest.approx(dict.fromkeys("12", 0.9 * points(ALL)))
