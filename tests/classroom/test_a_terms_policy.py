"""Slip days, accommodations, excused work, full credit and revisions."""

from dataclasses import replace

import pytest

from commands import enter_marks, grades, rows, type_marks
from lms_courses import ALL, WRITTEN, Course, points, work
from lms_downloads import Handin, canvas, moodle
from lms_gradebooks import Enrolled
from own_course import OwnCourse

ANN, BEN = PEOPLE = [
    Enrolled("Student", name, str(n), f"s_{n}") for n, name in [(101, "A"), (102, "B")]
]
A, B = "astudent_101", "bstudent_102"
# hw2 is due first, so it has the first call on slip days.
TERM = """
timezone = "UTC"
late = { percent_per_day = 10, slip_days = 3 }
assignments.hw2.due = 2027-01-08 12:00:00
assignments.hw1.due = 2027-01-15 12:00:00
"""
RECOVER = "[assignments.hw1]\nrecover = 0.5\n"


def by(person, *how, late=False, **what):
    return Handin(person.name, int(person.number), {"a.ipynb": work(*how, **what)}, late=late)


@pytest.fixture
def course(tmp_path):
    course = Course(tmp_path)
    course.settings("")
    course.export("Canvas", PEOPLE)
    return course


@pytest.fixture
def term(course):
    """A is late in both assignments, and B in neither. Right work earns 16 in hw1."""
    course.settings(TERM)
    for name in "hw2", "hw1":
        one = Course(course.root, name, name)
        one.download(canvas([by(ANN, late=True, assignment=name), by(BEN, 7, assignment=name)]))
        enter_marks(one.out, "0")
    one.export("Canvas", PEOPLE)
    return one


def late_by(first, second, more=""):
    days = {"hw2": first, "hw1": second}
    return TERM + "".join(f"assignments.{a}.days_late.101 = {n}\n" for a, n in days.items()) + more


@pytest.mark.parametrize(
    ("first", "more", "total", "used"),
    [
        (2, "", 14.4, 3),
        (0, "", 16, 2),
        (9, "", 12.8, 3),
        (2, "assignments.hw2.late.slip_days = 1", 16, 3),
        (2, "assignments.hw2.late.percent_per_day = 0", 16, 2),
        (2, "assignments.hw2.for_credit = false", 16, 2),
        (2, "assignments.hw2.excused = [101]", 16, 2),
        (2, "assignments.hw2.overrides.101.total = 5", 16, 2),
        (2, "students.s_101.slip_days = 5", 16, 4),
        (2, "students.s_101.extra_days = 1", 16, 2),
    ],
)
def test_slip_days_are_spent_in_the_order_of_the_due_dates(term, first, more, total, used):
    term.settings(late_by(first, 2, more))
    assert term.upload() == {"101": total, "102": 15}
    left = (5 if "= 5" in more and "slip" in more else 3) - used
    assert f"Slip days: {used} used so far, {left} left." in term.feedback(A)
    table = term.term("hw1", "hw2")
    assert [table[A][c] for c in ("hw1", "slip_days_used", "slip_days_left")] == [
        f"{total:g}",
        str(used),
        str(left),
    ]
    assert (table[B]["slip_days_used"], table[B]["slip_days_left"]) == ("0", "3")


def test_late_work_waits_while_earlier_slip_days_are_unknown(term, tmp_path):
    term.settings(TERM + "assignments.hw1.days_late.101 = 2")
    assert term.upload() == {"102": 15}
    assert "the slip days spent on hw2 are not known" in term.said
    term.settings(late_by(2, 2))
    (term.root / "hw2").rename(tmp_path / "renamed")
    assert term.upload() == {"102": 15}
    term.run("marks", "renamed")
    assert term.upload() == {"101": 14.4, "102": 15}


def test_slip_days_are_not_spent_twice_when_the_roster_is_lost(term):
    term.settings(
        late_by(3, 2).replace("assignments.hw2.due", "# ").replace("assignments.hw1.due", "# ")
    )
    (term.root / "roster.json").unlink()
    second = Course(term.root, "hw2", "hw2")
    second.grade()
    assert "Slip days used: 1." in second.column("remarks")[A]


def test_a_partner_who_never_uploads_spends_their_slip_days_too(course):
    course.save("groups.csv", "student,group\nuploader,Team\npartner,Team")
    tables = (
        f"assignments.{name}.{entry}\n"
        for name in ("hw1", "hw2")
        for entry in ('groups = "groups.csv"', "days_late.Team = 2")
    )
    course.settings(TERM + "".join(tables))
    for name in "hw2", "hw1":
        one = Course(course.root, name, name)
        one.grade(one.save(f"{name}-class/uploader.ipynb", work(assignment=name)))
    assert one.column("total") == {"partner": "14.4", "uploader": "14.4"}


def test_another_assignments_policy_does_not_lower_this_grade_unasked(term):
    term.settings(late_by(2, 2, "assignments.hw2.late.slip_days = 1"))
    assert term.upload()["101"] == 16
    term.settings(late_by(2, 2))
    assert "101" not in term.upload()
    term.settings(late_by(3, 2))
    assert term.upload()["101"] == 12.8


@pytest.mark.parametrize("system", ["Canvas", "Moodle"])
def test_an_excused_student_needs_no_mark_and_gets_no_total(course, system):
    course.settings('assignments.hw1.excused = ["101"]')
    course.download({"Canvas": canvas, "Moodle": moodle}[system]([by(ANN, 1), by(BEN)]))
    course.export(system, PEOPLE)
    assert course.upload() == ({"101": "EX"} if system == "Canvas" else {})
    key, row = next(iter(grades(course.out).items()))
    assert [row[c] for c in ("status", "total", "out_of", "complete")] == [
        "excused",
        "",
        "0",
        "yes",
    ]
    assert "Excused" in course.feedback(key)
    assert [course.term()[key][c] for c in ("hw1", "out_of")] == ["excused", "0"]


def test_full_credit_is_for_all_work_and_needs_no_mark(course):
    course.settings(f'[assignments.hw1]\nfull_credit = ["logit", "{WRITTEN}"]')
    assert "Written answers to mark" not in course.download(canvas([by(ANN, 0)]))
    assert course.upload() == {"101": 5}
    assert "Everyone has full credit" in course.feedback(A)
    course.settings('assignments.hw1.full_credit = ["logt"]')
    assert "Did you mean 'logit'" in course.grade(refused=True)


@pytest.fixture
def returned(course):
    """A has 2 right and a mark of 1, which have gone out."""
    course.settings(RECOVER)
    course.download(canvas([by(ANN, 2, "First."), by(BEN)]))
    enter_marks(course.out, "1", "A start.")
    assert course.upload() == {"101": 5, "102": 17}
    return course


def test_a_revision_wins_back_its_share_and_an_unchanged_answer_keeps_its_mark(returned):
    said = returned.download(canvas([by(ANN, ALL, "First.", late=True), by(BEN)]), "--revision")
    assert "1 graded, 1 unchanged" in said
    assert returned.upload() == {"101": 5 + (16 - 4) / 2, "102": 17}
    page = returned.feedback(A)
    assert all(words in page for words in ("11 / 19", "earned 0, and this revision 3", "A start."))
    assert len(list(returned.out.glob(f"uploads/{A}*/*.zip"))) == 2
    for more in [], ["--revision"]:
        assert "0 graded" in returned.grade("download.zip", *more)
    returned.download(canvas([by(ANN, 2, "First.")]))
    assert returned.upload()["101"] == 11


def test_the_report_names_a_mended_fault_and_leads_to_both_attempts(tmp_path):
    course = OwnCourse(tmp_path)
    course.run("new", "lab")
    course.configure("assignments.lab.recover = 0.5")
    course.release()
    course.grade(ann=course.work(spread="def spread(values):\n    return values[-1] - values[0]"))
    assert course.grade("--revision", ann=course.work())["ann"]["spread"] == "1"
    report = (tmp_path / "out/report.html").read_text("utf-8")
    assert "lowered by an override" not in report
    assert "values[-1] - values[0]" in report
    assert 'href="students/ann%20%28revision%29/work.html"' in report
    work_page = (tmp_path / "out/students/ann (revision)/work.html").read_text("utf-8")
    assert 'href="../ann/feedback.html"' in work_page


def test_a_revised_answer_is_marked_again_and_no_grade_falls(returned):
    returned.download(canvas([by(ANN, 1, "Second.")]), "--revision")
    assert "101" not in returned.upload()
    assert [row["student"] for row in rows(returned.sheet)] == [A, f"{A} (revision)", B]
    type_marks(returned.sheet, {f"{A} (revision)": (0, "Further off.")})
    assert returned.upload()["101"] == 5
    assert all(words in returned.feedback(A) for words in ("A start.", "Further off."))
    type_marks(returned.sheet, {f"{A} (revision)": 3})
    assert returned.upload()["101"] == 6
    returned.download(canvas([by(ANN, 3, "First.")]), "--revision")
    assert returned.upload()["101"] == 6 + (points(3) - points(2)) / 2


def test_a_revision_that_was_graded_without_the_flag_is_held_and_put_right(returned):
    returned.download(canvas([by(ANN, ALL, "First.")]))
    assert "101" not in returned.upload()
    returned.grade("download.zip", "--revision")
    assert returned.upload()["101"] == 11


def test_new_work_that_should_count_in_full_stays_so(returned):
    returned.download(canvas([by(ANN, ALL, "First.")]))
    returned.grade("download.zip", "--student", A)
    returned.download(canvas([by(ANN, ALL, "First."), by(BEN, 1)]), "--revision")
    assert returned.upload() == {"101": 17, "102": 17}


def test_a_revision_needs_its_setting_and_something_to_revise(course):
    course.download(canvas([by(ANN, 1)]))
    assert "recover = 0.5" in course.grade("download.zip", "--revision", refused=True)
    course.settings(RECOVER)
    course.download(canvas([by(ANN, 2), by(BEN)]), "--revision")
    enter_marks(course.out, "0")
    assert course.upload() == {"101": 3}
    assert "no earlier work could be graded" in course.said


def test_an_override_that_hides_a_revisions_gain_is_asked_about(returned):
    returned.settings(RECOVER + "overrides.101.log_likelihood = 1")
    returned.upload()
    returned.download(canvas([by(ANN, ALL, "First.")]), "--revision")
    assert "101" not in returned.upload()
    returned.grade("--confirm", A)
    assert returned.upload()["101"] == 10


def test_moodles_worksheet_may_call_a_revision_late(course):
    course.settings(f'timezone = "UTC"\nlate.percent_per_day = 10\n{RECOVER}due = 2027-01-15')
    course.download(moodle([by(ANN, 2)]))
    enter_marks(course.out, "1")
    course.export("Moodle", [ANN])
    assert course.upload() == {"101": 5}
    course.download(moodle([by(ANN)]), "--revision")
    course.export("Moodle", [replace(ANN, status="Submitted for grading - 9 days late")])
    assert course.upload() == {"101": 11}


def test_a_revision_from_before_recover_was_set_is_put_right(course):
    course.download(canvas([by(ANN, 2)]))
    enter_marks(course.out, "1")
    course.download(canvas([by(ANN)]))
    assert course.upload() == {"101": 17}
    course.settings(RECOVER)
    assert "It went out as 17 / 19, and would now be 11" in course.grade(
        "download.zip", "--revision"
    )


def test_grading_one_student_again_keeps_their_revision_a_revision(returned):
    returned.download(canvas([by(ANN, ALL, "First.")]), "--revision")
    assert "2 graded" in returned.grade("download.zip", "--student", A)
    assert returned.upload()["101"] == 11


def test_an_emailed_revision_waits_until_it_is_called_one(returned):
    returned.grade(file := returned.save("s_101.ipynb", work(ALL, "First.")))
    assert "101" not in returned.upload()
    returned.grade(file, "--confirm", A)
    assert returned.upload()["101"] == 11


def test_handing_in_the_same_file_again_does_not_make_it_late(returned):
    returned.settings("late.percent_per_day = 10\n" + RECOVER)
    returned.download(canvas([by(ANN, 2, "First.", late=True), by(BEN, 1)]), "--revision")
    assert returned.upload() == {"101": 5, "102": 17}


def test_a_partner_may_hand_in_the_groups_revision(course):
    course.save("groups.csv", "student,group\n101,Team\n102,Team")
    course.settings(RECOVER + 'groups = "groups.csv"')
    course.download(canvas([by(ANN, 2)]))
    enter_marks(course.out, "1")
    course.upload()
    for more in ["--revision"], []:
        course.download(canvas([by(ANN, 2), by(BEN)]), *more)
        assert course.upload() == {"101": 11, "102": 11}


def test_a_revision_by_mistake_can_be_made_the_first_attempt(returned):
    returned.download(canvas([by(ANN, ALL, "First.")]), "--revision")
    returned.grade("download.zip", "--drop", f"{A} (revision)", "--student", A)
    assert returned.upload()["101"] == 17


def test_revisers_in_one_section_are_not_taken_for_another_terms_students(returned):
    people = [Enrolled("Student", f"N{n}", str(n), f"s_{n}") for n in range(201, 205)]
    returned.download(canvas([by(ANN, 2, "First."), by(BEN), *(by(p, 2) for p in people)]))
    revised = [by(ANN, ALL, "First."), by(BEN), by(people[0]), *(by(p, 2) for p in people[1:])]
    returned.download(canvas(revised), "--revision")
    assert returned.upload() == {"101": 11, "102": 17}
