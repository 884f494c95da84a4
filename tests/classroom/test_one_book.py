"""Every command gives a student the same grade, whoever they are called and whatever changes."""

import shutil
import zipfile
from dataclasses import replace
from datetime import datetime

import pytest

from commands import edit_sheet, enter_marks, files_in, grades, type_marks
from lms_courses import LATE_POLICY, REMOVED, Course, points, work
from lms_downloads import Handin, blackboard, canvas, moodle
from lms_gradebooks import Enrolled

ANN, BEN, CAT, DAN = PEOPLE = [
    Enrolled("Student", name, str(n), f"s_{n}") for n, name in enumerate("ABCD", start=101)
]
A, B, C, D = (f"{name}student_{n}" for n, name in enumerate("abcd", start=101))
LATE = "Submitted for grading - 2 days late"
GROUPS = 'groups = "groups.csv"\n'
TWO_DAYS_LATE = "handed_in.101 = 2027-01-17 09:00:00\n"


def by(person, *how, late=False, **what):
    """Their own work, which is like nobody else's."""
    data = work(*how, **{"answer": f"Work of {person.login}."} | what)
    return Handin(person.name, int(person.number), {"a.ipynb": data}, late=late)


def graded(course, files, system="Canvas", people=PEOPLE):
    """Everyone has full marks for the written answer, so right work earns 19."""
    course.download(files)
    enter_marks(course.out, "3")
    course.export(system, people)
    return course.upload()


def feedback_zip(course):
    course.said = course.run("feedback", course.folder, "--out", "back.zip")
    with zipfile.ZipFile(course.root / "back.zip") as archive:
        return {name: archive.read(name).decode() for name in archive.namelist()}


@pytest.fixture
def course(tmp_path):
    course = Course(tmp_path)
    course.settings("")
    return course


def test_an_override_by_login_outlasts_the_other_sections_export(course):
    course.settings("assignments.hw1.overrides.s_101.sigmoid = 2")
    assert graded(course, canvas([by(ANN, 0), by(BEN)]), people=[ANN]) == {"101": 5}
    course.export("Canvas", [BEN])
    assert course.upload() == {"102": 19}
    assert "Unmatched" not in course.said
    assert course.column("total")[A] == course.term()[A]["hw1"] == "5"
    assert "5 / 19" in course.feedback(A)


def test_totals_wait_for_the_export_that_may_know_an_entrys_id(course):
    course.settings("assignments.hw1.overrides.s_102.sigmoid = 0")
    graded(course, canvas([by(ANN), by(BEN)]), people=[ANN])
    assert [row["complete"] for row in course.term().values()] == ["yes", "no"]
    assert [name[:12] for name in feedback_zip(course)] == [A]
    assert "export of each section" in course.said


@pytest.mark.parametrize("blind", [False, True])
def test_an_entry_by_email_is_waited_for_until_moodle_says_whose_upload_is_whose(course, blind):
    graded(Course(course.root, out="earlier"), moodle([by(ANN)]), "Moodle")
    course.settings('assignments.hw1.overrides."s_101@example.edu".total = 4')
    course.download(moodle([replace(by(ANN), name="Participant") if blind else by(ANN)]))
    enter_marks(course.out, "3")
    assert list(course.column("complete").values()) == ["no"]
    course.export("Moodle", [ANN], blind=blind)
    if blind:
        assert course.upload() == {}
        with (course.root / "course.toml").open("a") as file:
            file.write('\nstudents."s_101@example.edu".same_as = ["Participant_101"]')
    assert course.upload() == {"101": 4}


def test_one_assignments_export_gives_the_next_its_logins(course):
    graded(course, canvas([by(ANN)]))
    second = Course(course.root, "hw2", "second")
    course.settings("assignments.hw2.overrides.s_101.total = 4")
    assert "course.toml:" not in second.download(canvas([by(ANN, assignment="hw2")]))
    assert second.column("total") == {A: "4"}


@pytest.mark.parametrize(
    ("people", "options", "message"),
    [
        ([ANN, BEN], {"points": 50}, "out of 50"),
        ([replace(ANN, number="7"), replace(BEN, number="8")], {}, "no row for anybody"),
        ([replace(ANN, number="102"), replace(BEN, number="101")], {}, "another"),
    ],
    ids=["other points", "other numbers", "swapped numbers"],
)
def test_a_refused_worksheet_changes_nothing(course, people, options, message):
    course.settings(LATE_POLICY)
    late = [replace(ANN, status=LATE), BEN]
    assert graded(course, moodle([by(ANN), by(BEN)]), "Moodle", late) == {"102": 19}
    course.export("Moodle", people, **options)
    before = files_in(course.root)
    assert message in course.run("gradebook", "graded", "export.csv", refused=True)
    assert files_in(course.root) == before
    assert course.term()["Student-A_101"]["complete"] == "no"


def test_a_wrong_first_worksheet_of_teams_can_be_forgotten(course):
    files = {"Team A_9_assignsubmission_file/a.ipynb": work()}
    graded(course, files, "Moodle", [replace(ANN, number="7", group="Team A")])
    course.export("Moodle", [replace(ANN, group="Team A")])
    assert "--afresh" in course.run("gradebook", "graded", "export.csv", refused=True)
    assert "1 filled" in course.run("gradebook", "graded", "export.csv", "--afresh")
    assert list(course.column("complete").values()) == ["yes", "yes"]


def test_leading_zeros_do_not_hide_an_extension(course):
    course.settings(LATE_POLICY + "handed_in.12345 = 2027-01-16 09:00:00\nextensions.12345 = 1")
    course.grade(course.save("class/0012345.ipynb", work()).partition("/")[0])
    assert course.column("days_late") == {"0012345": "0"}
    course.settings(LATE_POLICY + "handed_in.12345 = 2027-01-16 09:00:00")
    course.grade(course.save("class/12345.ipynb", work()).partition("/")[0])
    assert course.column("days_late") == {"0012345": "0", "12345": "1"}


def test_moodle_namesakes_are_never_joined(course):
    twin = replace(ANN, number="102", login="twin")
    classes = [Course(course.root, name, name) for name in ("hw1", "hw2")]
    people = [[ANN, twin], [replace(ANN, number="7"), replace(twin, number="101")]]
    for one, person in zip(classes, [people[0][0], people[1][1]], strict=True):
        one.download(moodle([by(person, 1, assignment=one.assignment)]))
        enter_marks(one.out, "0")
    assert "logitlab gradebook" in course.run("term", "hw1", "hw2", refused=True)
    for one, theirs in zip(classes, people, strict=True):
        one.export("Moodle", theirs)
        one.upload()
    course.term("hw1", "hw2")
    assert course.said.endswith("(2 students)\n")
    table = edit_sheet(course.root / "term.csv", lambda rows: None).read_text("utf-8-sig")
    assert table.count("No work found: hw1.") == table.count("No work found: hw2.") == 1


def test_two_ids_that_no_file_connects_are_joined_in_words(course):
    for name, stem in ("hw1", "old-login"), ("hw2", "new-login"):
        one = Course(course.root, name, name)
        one.grade(one.save(f"{stem}.ipynb", work(1, assignment=name)))
    assert len(course.term("hw1", "hw2")) == 2
    course.settings('students.new-login.same_as = ["old-login"]')
    assert len(course.term("hw1", "hw2")) == 1


@pytest.mark.parametrize(("build", "system"), [(canvas, "Canvas"), (moodle, "Moodle")])
def test_a_changed_name_is_the_same_student(course, build, system):
    graded(course, build([by(ANN, 1)]), system, [ANN])
    renamed = replace(ANN, last="Z")
    course.download(build([by(renamed, 2)]))
    course.export(system, [renamed])
    assert course.upload() == {"101": points(2) + 3}
    assert [(row["name"], row["total"]) for row in course.term().values()] in (
        [("Z, Student", "7")],
        [("Student Z", "7")],
    )
    [name] = feedback_zip(course)
    assert name.startswith(("zstudent_101", "Student Z_101"))


@pytest.mark.parametrize(("build", "system"), [(canvas, "Canvas"), (moodle, "Moodle")])
def test_a_second_folder_of_one_assignment_is_not_summed(course, build, system):
    graded(course, build([by(ANN), by(BEN)]), system, [ANN, BEN])
    Course(course.root, out="other-edition").download(build([by(ANN)]))
    table = course.term("graded", "other-edition")
    assert [(row["total"], row["complete"]) for row in table.values()] == [("19", "yes")] * 2


def test_term_counts_an_excusal_out_of_less_holds_a_draft_and_lists_the_absent(course):
    graded(course, canvas([by(ANN), by(CAT)]), people=[ANN, replace(BEN, grade="EX"), CAT, DAN])
    table = {row["name"][0]: row for row in course.term().values()}
    cells = {
        key: [row[c] for c in ("hw1", "total", "out_of", "complete")] for key, row in table.items()
    }
    assert cells["B"] == ["excused", "0", "0", "yes"]
    assert cells["D"] == ["", "0", "19", "yes"]
    drafts = Course(course.root, out="drafts")
    graded(drafts, moodle([by(ANN)]), "Moodle", [replace(ANN, status="Draft (not submitted)")])
    [row] = drafts.term().values()
    assert (row["hw1"], row["complete"], drafts.column("complete")) == (
        "",
        "no",
        {"Student-A_101": "no"},
    )


def test_the_uploaders_reason_is_not_for_their_partner(course):
    course.save("groups.csv", "student,group\n101,Team\n102,Team")
    entry = 'overrides.101 = { sigmoid = 1, reason = "Private matter." }'
    course.settings(LATE_POLICY + GROUPS + entry)
    assert graded(course, canvas([by(ANN), by(CAT)])) == {"101": 18, "102": 18, "103": 19}
    told = [name for name, data in files_in(course.out / "students").items() if b"Private" in data]
    assert told == [f"{A}/feedback.html"]
    assert "Private" not in "".join(feedback_zip(course).values())


def test_a_canvas_group_that_is_graded_individually_gets_no_members_own_page(course):
    files = {f"{key}_901_a.ipynb": work() for key in (A, B)} | {f"{C}_902_a.ipynb": work()}
    graded(course, files)
    back = feedback_zip(course)
    assert ["your group" in page for page in back.values()] == [True, True, False]
    course.settings('assignments.hw1.overrides.101 = { total = 3, reason = "Private matter." }')
    assert [name[:12] for name in feedback_zip(course)] == [C]
    assert course.said.count("grades differ") == 2


@pytest.mark.parametrize("group", ["team7", "thestudents"])
def test_an_unlisted_canvas_groups_file_never_has_one_members_reason(course, group):
    course.settings('assignments.hw1.overrides.101 = { total = 3, reason = "Private matter." }')
    graded(
        course,
        {f"{group}_101_901_a.ipynb": work(), f"{C}_902_a.ipynb": work()},
        people=[replace(ANN, last="Z"), CAT],
    )
    assert [name[:12] for name in feedback_zip(course)] == [C]


def test_the_next_assignments_groups_do_not_swap_this_ones_grades(course):
    course.settings(LATE_POLICY + GROUPS)
    first = "student,group\n101,One\n102,One\n103,Two\n104,Two"
    course.save("groups.csv", first)
    before = graded(course, canvas([by(ANN, 1), by(CAT, 2)]))
    course.save("groups.csv", "student,group\n101,One\n104,One\n103,Two\n102,Two")
    assert course.upload() == {"101": before["101"], "103": before["103"]}
    assert course.said.count("The groups have changed") == 1
    assert "s_103" not in course.feedback("102")
    course.save("groups.csv", first)
    assert course.upload() == before


def test_a_later_worksheets_teams_do_not_swap_the_grades(course):
    files = {f"Team {n}_{n}_assignsubmission_file/a.ipynb": work(n) for n in (1, 2)}
    graded(course, files, "Moodle", [replace(ANN, group="Team 1"), replace(BEN, group="Team 2")])
    course.export("Moodle", [replace(ANN, group="Team 2"), replace(BEN, group="Team 1")])
    assert course.upload() == {}
    course.grade("--confirm", "new-groups")
    assert course.upload() == {"101": points(2) + 3, "102": points(1) + 3}


def test_an_upgrade_lowers_no_returned_grade_unasked(course):
    handins = [by(ANN, answer=REMOVED), by(BEN, answer=f"{REMOVED}!"), by(CAT)]
    graded(course, canvas(handins))
    course.numpy = "2.4"
    # An entry about another question does not ask for this fall.
    course.settings("assignments.hw1.overrides.102.logit = 2")
    said = course.download(canvas([*handins, by(DAN)]))
    assert "It went out as 19 / 19, and would now be 18 / 19 (independence)." in said
    enter_marks(course.out, "3")
    assert course.upload() == {"103": 19, "104": 19}
    assert course.term()[A]["complete"] == "no"
    course.grade("--confirm", A)
    assert course.upload() == {"101": 18, "103": 19, "104": 19}
    course.grade("--confirm", "lowered")
    assert course.upload()["102"] == 18


@pytest.mark.parametrize(
    ("before", "after", "is_asked"),
    [
        ("", "overrides.101.logit = 0", True),
        ("", "handed_in.101 = 2027-01-16 09:00:00", True),
        ("overrides.101.total = 19", "", False),
        ("overrides.101.independence = 1", "", False),
        ('full_credit = ["independence"]', "", False),
        ("days_late.101 = 1", "days_late.101 = 1\nlate.percent_per_day = 20", False),
        ("", "points.sigmoid = 1", False),
    ],
)
def test_a_grade_that_went_out_in_the_feedback_falls_only_if_asked(course, before, after, is_asked):
    course.settings(LATE_POLICY + before)
    course.download(canvas([by(ANN, 7)]))
    enter_marks(course.out, "3")
    feedback_zip(course)
    total = float(course.column("total")[A])
    course.settings(LATE_POLICY + after)
    said = course.grade()
    row = grades(course.out)[A]
    assert float(row["total"]) < total
    assert (row["complete"] == "yes") == is_asked
    assert f"Scores that changed:\n  {A}: {total:g} to {row['total']}" in said


def test_an_entry_that_lowered_nothing_does_not_ask_for_a_later_fall(course):
    course.settings(LATE_POLICY + TWO_DAYS_LATE + "extensions.101 = 1")
    graded(course, canvas([by(ANN)]))
    corrected = LATE_POLICY + TWO_DAYS_LATE.replace("09:", "10:")
    course.settings(corrected + "extensions.101 = 1")
    course.grade()
    course.settings(corrected)
    assert course.upload() == {}


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("days_late.101 = 3", "days_late.101 = 2\nlate.percent_per_day = 20"),
        (TWO_DAYS_LATE, TWO_DAYS_LATE + "extensions.101 = 0.1\nlate.percent_per_day = 20"),
        (TWO_DAYS_LATE + "extensions.101 = 2", TWO_DAYS_LATE + "[students]\n101.extra_days = 1"),
    ],
)
def test_an_entry_in_a_students_favour_does_not_ask_for_a_fall_beside_it(course, before, after):
    course.settings(LATE_POLICY + before)
    assert "101" in graded(course, canvas([by(ANN)]))
    course.settings(LATE_POLICY + after)
    assert course.upload() == {}
    assert "(lateness)" in course.said


def test_a_corrected_mark_and_new_work_lower_a_grade_without_asking(course):
    graded(course, canvas([by(ANN), by(BEN)]))
    type_marks(course.sheet, {A: 1})
    course.download(canvas([by(BEN, 1)]))
    assert course.upload() == {"101": 17, "102": 5}


def test_a_students_folder_that_is_away_is_reported_and_loses_nothing(course, tmp_path):
    before = graded(course, canvas([by(ANN), by(BEN)]))
    (course.out / "students" / A).rename(tmp_path / "away")
    assert course.upload() == {"102": 19}
    assert f"{A}: Its result is missing" in course.said
    (tmp_path / "away").rename(course.out / "students" / A)
    assert course.upload() == before
    shutil.rmtree(course.out / "students" / A)
    assert f"The result of {A} was missing" in course.grade()
    assert course.upload() == before


@pytest.mark.parametrize("lost", ["class.json", "*.json"])
def test_an_older_state_does_not_undo_a_resubmission(course, lost):
    graded(course, canvas([by(ANN, 1)]))
    older = {path: path.read_bytes() for path in course.out.glob(f"state/{lost}")}
    course.download(canvas([by(ANN)]))
    for path in course.out.glob(f"state/{lost}"):
        path.unlink()
    for path, data in older.items():
        path.write_bytes(data)
    if lost == "class.json":
        assert "older than its spare copy" in course.grade()
    else:
        course.grade()
        assert course.upload() == {}
        course.grade("download.zip")
    assert course.upload() == {"101": 19}


def test_a_missing_roster_is_reported_and_made_again(course):
    graded(course, canvas([by(ANN)]))
    (course.root / "roster.json").unlink()
    assert "roster.json was missing" in course.run("marks", "graded")
    assert "s_104" in (course.root / "roster.json").read_text("utf-8")


def save_at(course, files, time):
    with zipfile.ZipFile(course.root / "download.zip", "w") as archive:
        for name, data in files.items():
            archive.writestr(zipfile.ZipInfo(name, time.timetuple()[:6]), data)
    return "download.zip"


@pytest.mark.parametrize(
    ("right", "day", "is_held"), [(1, 15, True), (8, 14, True), (8, 15, False), (8, 16, False)]
)
def test_an_older_moodle_download_that_was_never_seen_is_held(course, right, day, is_held):
    course.grade(save_at(course, moodle([by(ANN, 4)]), datetime(2027, 1, 15)))
    enter_marks(course.out, "3")
    said = course.grade(save_at(course, moodle([by(ANN, right)]), datetime(2027, 1, day)))
    assert ("Was an old download graded?" in said) == is_held
    assert list(course.column("complete").values()) == ["no" if is_held else "yes"]
    course.grade(save_at(course, moodle([by(ANN, 4)]), datetime(2027, 1, 15)))
    assert list(course.column("complete").values()) == ["yes" if is_held else "no"]


def test_a_retaker_does_not_get_last_terms_grade(course):
    graded(course, canvas([by(ANN), by(BEN)]), people=[ANN, BEN])
    assert graded(course, canvas([by(CAT), by(DAN)]), people=[ANN, CAT, DAN]) == {
        "103": 19,
        "104": 19,
    }
    assert "another term" in course.said
    assert course.column("complete")[A] == "no"


def test_a_time_that_lowers_a_total_is_among_the_changes(course):
    course.settings(LATE_POLICY)
    course.download(canvas([by(ANN, late=True), by(BEN, late=True)]))
    course.settings(LATE_POLICY + "handed_in.101 = 2027-01-20 09:00:00\noverrides.102.total = 3")
    said = course.run("marks", "graded")
    assert f"{A}: 16 to 8 (days late)\n  {B}: 16 to 3 (override of the total)" in said


def test_a_late_policy_without_a_due_date_holds_timed_work_and_says_so_once(course):
    settings = 'timezone = "UTC"\nlate.percent_per_day = 10\n'
    course.settings(settings)
    assert graded(course, blackboard([by(ANN), by(BEN)]), "Blackboard") == {}
    assert course.said.count("has no `due`") == 1
    course.settings(settings + "assignments.hw1.late.percent_per_day = 0")
    assert course.upload() == {"101": 19, "102": 19}


def test_moodle_work_is_not_final_until_a_worksheet_says_who_is_late(course):
    course.settings(LATE_POLICY)
    said = course.download(moodle([by(ANN), by(BEN)]))
    enter_marks(course.out, "3")
    assert said.count("Only Moodle's worksheet") == 1
    assert [row["complete"] for row in course.term().values()] == ["no", "no"]
    course.export("Moodle", [ANN, BEN])
    assert len(course.upload()) == 2
    course.download(moodle([by(ANN), by(BEN, answer="Work of s_102. ")]))
    assert course.upload() == {"101": 19}  # that worksheet is older than the new upload
    course.grade("--confirm", "no-worksheet")
    assert len(course.upload()) == 2


def test_a_notice_is_printed_once_and_stays_in_the_report(course):
    course.settings(LATE_POLICY)
    said = [course.download(canvas([by(ANN)])), course.run("marks", "graded"), course.grade()]
    assert ["counts as on time" in text for text in said] == [True, False, False]
    assert "counts as on time" in (course.out / "report.html").read_text("utf-8")


def test_filling_an_old_moodle_worksheet_again_gives_the_step(course):
    graded(course, moodle([by(ANN)]), "Moodle")
    course.upload()
    assert "Allow updating" not in course.said
    course.settings("assignments.hw1.overrides.101.total = 12")
    course.upload()
    assert "Allow updating" in course.said
    course.export("Moodle", [replace(ANN, grade="12.00")])
    course.upload()
    assert "Allow updating" not in course.said


@pytest.mark.parametrize(
    ("entry", "notice"),
    [
        ("extensions.astudnet_101 = 1", f"names no student here. Did you mean '{A}'"),
        ("extensions.astudent_102 = 1", "names no student here.\n"),
        ("extensions.101 = 2\ndays_late.101 = 3", f"extension of '{A}' is ignored"),
        ("overrides.101.sigmod = 1", "Did you mean 'sigmoid'"),
        ("[assignments.hw11]", "names no assignment"),
        ("[students.nobody]\nextra_days = 1", "'nobody' in [students] names no student"),
    ],
)
def test_a_setting_that_does_nothing_is_pointed_out(course, entry, notice):
    course.settings(LATE_POLICY + entry)
    assert notice in course.download(canvas([by(ANN)]))


def test_the_report_finds_a_student_by_the_exports_name_and_login(course):
    graded(course, canvas([by(ANN)]))
    names = (course.out / "report.html").read_text("utf-8").partition('data-names="')[2]
    assert names.startswith(f"{A} A, Student 101 S101 s_101")


def test_a_changed_login_with_the_same_student_number_is_the_same_student(course):
    graded(course, blackboard([by(ANN)]), "Blackboard", [ANN])
    course.export("Blackboard", [replace(ANN, login="other")])
    assert course.upload() == {"101": 19}
    assert len(course.term()) == 1


def test_afresh_forgets_a_wrong_exports_logins(course):
    swapped = [replace(ANN, login="s_102"), replace(BEN, login="s_101")]
    graded(course, canvas([by(ANN), by(BEN)]), people=swapped)
    course.settings("assignments.hw1.overrides.s_101.total = 4")
    course.export("Canvas", PEOPLE)
    course.run("gradebook", "graded", "export.csv", "--afresh")
    assert course.column("total") == {A: "4", B: "19"}


def test_an_export_that_is_refused_with_afresh_leaves_the_roster_whole(course):
    course.settings("")
    graded(course, canvas([by(ANN), by(BEN)]))
    before = files_in(course.root)
    course.export("Canvas", [Enrolled("Other", "E", "901", "s_901")])
    said = course.run("gradebook", "graded", "export.csv", "--afresh", refused=True)
    assert "nothing was changed" in said
    assert (course.root / "roster.json").read_bytes() == before["roster.json"]


def test_an_older_plain_folder_does_not_undo_newer_work(course):
    for day, right in ("monday", 1), ("tuesday", 8):
        for name in "abc":
            course.save(f"{day}/{name}.ipynb", work(right if name == "a" else 2))
        course.grade(day)
    assert "a: This upload earns less" in course.grade("monday")


@pytest.mark.parametrize("members", ["102,T\n101,T", "101,T\n102,T"])
def test_of_a_groups_equal_uploads_the_earliest_counts_for_the_others(course, members):
    course.save("groups.csv", f"student,group\n{members}\n103,T")
    course.settings(LATE_POLICY + GROUPS + "days_late.101 = 2")
    same = {"answer": "Ours."}
    upload = graded(course, canvas([by(ANN, late=True, **same), by(BEN, **same)]))
    assert upload == {"101": 15.2, "102": 19, "103": 19}
    assert "no upload of their own" in course.grade("--drop", "103", refused=True)


def test_an_older_worksheet_does_not_lift_a_hold_for_lateness(course):
    course.settings(LATE_POLICY)
    graded(course, moodle([by(ANN), by(BEN)]), "Moodle", [ANN, BEN])
    for first in replace(ANN, status=LATE), ANN, replace(ANN, status="No submission"):
        course.export("Moodle", [first, BEN])
        assert course.upload() == {"102": 19}


@pytest.mark.parametrize(
    ("system", "absent", "complete"),
    [
        ("Canvas", replace(BEN, grade="0.00"), "yes"),
        ("Canvas", replace(BEN, grade="17.00"), "no"),
        ("Canvas", replace(BEN, grade="N/A"), "no"),
        ("Moodle", replace(BEN, status="No submission"), "yes"),
        ("Moodle", BEN, "no"),
    ],
)
def test_a_zero_for_missing_work_is_not_final_if_the_export_says_otherwise(
    course, system, absent, complete
):
    graded(course, {"Canvas": canvas, "Moodle": moodle}[system]([by(ANN)]), system, [ANN, absent])
    assert [row["complete"] for row in course.term().values()] == ["yes", complete]


def test_a_missing_bank_is_named(course):
    graded(course, canvas([by(ANN)]))
    (course.out / "state/cases.bank").unlink()
    for command in ["term", "graded"], ["grade", "hw1", "--out", "graded"]:
        assert "cases.bank is missing" in course.run(*command, refused=True)


def test_a_canvas_groups_upload_under_another_members_id_is_the_same_upload(course):
    course.save("groups.csv", "student,group\n101,Team\n102,Team")
    course.settings(LATE_POLICY + GROUPS + "days_late.101 = 1")
    before = graded(course, {"team_LATE_101_901_a.ipynb": work()})
    assert "0 graded" in course.download({"team_LATE_102_901_a.ipynb": work()})
    assert course.upload() == before == {"101": 17.1, "102": 17.1}


def test_an_unusable_first_upload_does_not_replace_an_emailed_file(course):
    course.grade(course.save(f"{A}.ipynb", work()))
    assert graded(course, {f"{A}_901_a.pdf": b"%PDF"}) == {"101": 19}


def test_a_moodle_team_members_override_is_not_outdated_by_their_sections_worksheet(course):
    graded(Course(course.root, out="earlier"), moodle([by(ANN)]), "Moodle")
    course.settings('assignments.hw1.overrides."s_102@example.edu".total = 4')
    files = {"Team_9_assignsubmission_file/a.ipynb": work()}
    graded(course, files, "Moodle", [replace(ANN, group="Team")])
    course.export("Moodle", [replace(BEN, group="Team")])
    assert course.upload() == {"102": 4}
