"""Grades for students who have no upload of their own."""

from dataclasses import replace

import pytest

from answer_notebooks import answered, picture, prose
from commands import enter_marks, rows
from lms_courses import LATE_POLICY, Course, points, work
from lms_downloads import Handin, blackboard, brightspace, canvas, zipped
from lms_gradebooks import Enrolled
from own_course import OwnCourse

PEOPLE = [Enrolled("Student", name, str(n), f"s_{n}") for n, name in enumerate("VWXYZ", start=1)]
# Team A's number is that of a member of Team B, and the reverse.
TEAMS = ["Team B", "Team A", "Team A", "Team B", "Default group"]
MOODLE = {
    "Team A_1_assignsubmission_file/a.ipynb": work(1),
    "Team B_2_assignsubmission_file/a.ipynb": work(2),
    "Default group_assignsubmission_file/a.ipynb": work(3),
}
IN_TEAMS = [replace(person, group=team) for person, team in zip(PEOPLE, TEAMS, strict=True)]
GROUPS = 'groups = "groups.csv"\n'


@pytest.fixture
def course(tmp_path):
    course = Course(tmp_path)
    course.save("groups.csv", "student,group\ns_1,Team A\ns_2,Team A\ns_3,Team A\ns_4,B\ns_5,B")
    return course


def graded(course, files, system, settings="", people=PEOPLE, **options):
    course.settings(LATE_POLICY + settings)
    course.download(files)
    enter_marks(course.out, "1", "Well put.")
    course.export(system, people, **options)
    return course.upload()


@pytest.mark.parametrize("language", ["en", "de"])
@pytest.mark.parametrize("blind", [False, True])
def test_moodles_group_column_gives_each_member_the_groups_grade(course, language, blind):
    upload = graded(course, MOODLE, "Moodle", people=IN_TEAMS, language=language, blind=blind)
    right = {"1": 2, "2": 1, "3": 1, "4": 2, "5": 3}
    assert upload == {number: points(n) + 1 for number, n in right.items()}
    assert "Unmatched" not in course.said
    assert len(rows(course.sheet)) == 3
    assert "Well put." in course.feedback("3" if blind else "Student-X_3")


def test_entries_for_a_moodle_group_and_for_one_member(course):
    settings = """
        overrides."team\N{NO-BREAK SPACE}a".total = 10
        overrides."s_3@example.edu" = { total = 5, reason = "Did <little>." }
        days_late.Team-B_2 = 2
    """
    upload = graded(course, MOODLE, "Moodle", settings, IN_TEAMS)
    assert upload == {"1": 4, "2": 10, "3": 5, "4": 4, "5": 8}
    assert "Did &lt;little&gt;." in course.feedback("Student-X_3")
    assert "Did &lt;little&gt;." not in course.feedback("Student-W_2")
    course.settings(LATE_POLICY + "overrides.1.total = 0")  # a group's number, and a student's
    assert "fits 2 students" in course.run("gradebook", "graded", "export.csv", refused=True)


def test_a_list_of_other_groups_does_not_take_a_teams_number_for_a_members(course):
    course.save("groups.csv", "student,group\n1,Bench 1\n4,Bench 1")
    upload = graded(course, MOODLE, "Moodle", GROUPS, IN_TEAMS)
    assert upload["1"] == upload["4"] == points(2) + 1


def test_a_file_for_one_member_counts_for_that_member_alone(course):
    before = graded(course, MOODLE, "Moodle", people=IN_TEAMS)
    course.grade(course.save("Student-X_3.ipynb", work()))
    enter_marks(course.out, "1")
    assert course.upload() == before | {"3": 17}


@pytest.mark.parametrize(
    ("system", "files"),
    [
        ("Canvas", canvas([Handin("TeamA", 2, {"a.ipynb": work()})])),
        ("Canvas", canvas([Handin("Student W", 2, {"a.ipynb": work()})])),
        ("Blackboard", blackboard([Handin("Student W", 2, {"a.ipynb": work()})])),
        ("Brightspace", brightspace([Handin("Team A - Student W", 9, {"a.ipynb": work()})])),
        ("Canvas", {"s_2.ipynb": work(), "s_3.ipynb": work()}),
    ],
    ids=["by name", "by member", "blackboard", "brightspace", "twice"],
)
def test_a_groups_file_gives_each_member_the_groups_grade(course, system, files):
    assert graded(course, files, system, GROUPS) == {"1": 17, "2": 17, "3": 17}
    assert "No upload was found for the group 'B'" in course.said
    assert "Unmatched" not in course.said
    assert course.column("total")["s_1"] == "17"


@pytest.mark.parametrize("name", ["TeamA", "Student W"])
def test_a_late_groups_time_reaches_everyone_but_a_members_total_is_their_own(course, name):
    files = canvas([Handin(name, 2, {"a.ipynb": work()}, late=True)])
    assert graded(course, files, "Canvas", GROUPS) == {}
    entries = "handed_in.2 = 2027-01-17T09:00:00\nextensions.s_1 = 2\noverrides.2.total = 3"
    course.settings(LATE_POLICY + GROUPS + entries)
    assert course.upload() == {"1": 17, "2": 3, "3": 13.6}


def test_a_group_with_two_different_uploads_is_not_guessed_between(course):
    files = {"s_1.ipynb": work(1), "s_2.ipynb": work(2)}
    assert graded(course, files, "Canvas", GROUPS) == {"1": points(1) + 1, "2": points(2) + 1}
    assert "s_3: Team A has handed in different work: s_1, s_2." in course.said


@pytest.mark.parametrize(("colour", "is_held"), [("red", False), ("blue", True)])
def test_a_groups_uploads_differ_if_only_their_pasted_pages_do(tmp_path, colour, is_held):
    (tmp_path / "groups.csv").write_text("student,group\ns_1,Team A\ns_2,Team A\ns_3,Team A")
    (tmp_path / "course.toml").write_text(f"[assignments.hw1]\n{GROUPS}")
    pages = {"s_1.ipynb": picture("red"), "s_2.ipynb": picture(colour)}
    files = {
        name: answered(prose("![](attachment:page.png)", page=page)) for name, page in pages.items()
    }
    (tmp_path / "download.zip").write_bytes(zipped(files))
    said = OwnCourse(tmp_path).run("grade", "hw1", "download.zip", "--out", "out", "--jobs", 1)
    assert ("s_3: Team A has handed in different work" in said) == is_held


def test_a_partner_who_leaves_the_group_loses_its_grade_once_that_is_confirmed(course):
    graded(course, canvas([Handin("TeamA", 2, {"a.ipynb": work()})]), "Canvas", GROUPS)
    course.save("groups.csv", "student,group\ns_1,Team A\ns_2,Team A")
    course.grade("--confirm", "new-groups")
    assert course.upload() == {"1": 17, "2": 17}
    assert "s_3: Nothing was handed in. A grade of 17 has gone out." in course.said
    assert "Well put." not in course.feedback("s_3")


def test_a_student_who_handed_in_nothing_gets_their_override_until_they_hand_in(course):
    first = Handin("Student V", 1, {"a.ipynb": work()})
    settings = "overrides = { s_2.total = 0, 3.total = 4, s_4.logit = 1, s_9.total = 1 }"
    assert graded(course, canvas([first]), "Canvas", settings) == {"1": 17, "2": 0, "3": 4}
    assert "s_4: Nothing was handed in" in course.said
    assert "Unmatched:\n  s_9" in course.said
    assert course.column("status")["s_2"] == "not submitted"
    course.download(canvas([first, replace(first, name="Student W", number=2)]))
    assert course.upload() == {"1": 17, "3": 4}
    assert "was set before the present upload came" in course.said


def test_a_sheet_of_adjustments_may_use_any_id_of_the_export(course):
    handins = [Handin(p.name, int(p.number), {"a.ipynb": work()}, late=True) for p in PEOPLE[:3]]
    course.save(
        "late.csv",
        "student,handed_in,extension,exercise,points,total,reason\n"
        "s_1,2027-01-17 09:00,1,,,,Was ill.\n"
        "2,16 Jan 2027 9:00 AM,,logit,0,,Used a banned function.\n"
        "s_3,,,,,12,\n",
    )
    upload = graded(course, canvas(handins), "Canvas", 'adjustments = "late.csv"')
    assert upload == {"1": 15.3, "2": 13.5, "3": 12}
    assert len(course.column("total")) == 3
    assert "Used a banned function." in course.feedback("wstudent_2")
    assert "Was ill." not in course.feedback("vstudent_1")


def test_a_moodle_draft_counts_only_once_the_instructor_says_so(course):
    people = [replace(PEOPLE[0], status="Draft (not submitted)")]
    files = {"Student V_1_assignsubmission_file/a.ipynb": work()}
    assert graded(course, files, "Moodle", people=people) == {}
    course.settings(LATE_POLICY + "handed_in.1 = 2027-01-14")
    assert course.upload() == {"1": 17}
