"""Which work counts, whatever is graded, interrupted or copied, and in whatever order."""

import os
import shutil
import sys
import zipfile
from contextlib import suppress
from datetime import datetime
from itertools import count

import pytest
from filelock import FileLock

import lms_downloads
from commands import enter_marks, files_in, logitlab, write_class
from lms_courses import ALL, LATE_POLICY, Course, Interrupted, interrupted_at, points, work
from lms_downloads import Handin, blackboard, canvas
from lms_gradebooks import Enrolled

KEY = "onestudent_101"
PEOPLE = [Enrolled("Student", "One", "101", "s_101"), Enrolled("Student", "Two", "102", "s_102")]


def handins(first, **facts):
    return [
        Handin("Student One", 101, {"a.ipynb": first}, **facts),
        Handin("Student Two", 102, {"a.ipynb": work()}),
    ]


@pytest.fixture
def course(tmp_path):
    course = Course(tmp_path / "course")
    course.download(canvas(handins(work(1))))
    course.export("Canvas", PEOPLE)
    enter_marks(course.out, "0")
    return course


def test_whole_uploads_are_kept_and_a_regrade_needs_no_download(course):
    files = {"a.ipynb": work(2), "helper.py": b"x = 1", "data/a.csv": b"1"}
    course.grade(lms_downloads.save_folder(course.root / "mail" / KEY, files).parent)
    kept = [zipfile.ZipFile(path) for path in course.out.glob(f"uploads/{KEY}/*.zip")]
    found = [{name: each.read(name) for name in each.namelist()} for each in kept]
    assert sorted(found, key=len) == [{"a.ipynb": work(1)}, files]
    shutil.rmtree(course.root / "mail")
    course.settings("limits.time_factor = 2")
    assert "limits have changed" in course.run("gradebook", "graded", "export.csv", refused=True)
    assert "2 graded" in course.grade()
    assert course.upload() == {"101": points(2), "102": 16}


def test_a_damaged_copy_is_never_graded_and_the_download_restores_it(course):
    [path] = course.out.glob(f"uploads/{KEY}/*.zip")
    whole = path.read_bytes()
    path.write_bytes(whole.replace(b"[[1|", b"[[8|"))
    (course.out / "students" / KEY / "record.json").unlink()
    assert "with the download if no copy is kept" in course.grade()
    assert course.upload() == {"102": 16}
    course.grade("download.zip")
    assert (path.read_bytes(), course.upload()["101"]) == (whole, points(1))


def test_an_upload_that_cannot_be_kept_is_still_judged(course):
    (course.root / "mail").mkdir()
    (course.root / "mail/new.ipynb").symlink_to("../export.csv")
    assert "links are not followed" in course.grade("mail")
    assert not (course.out / "uploads/new").exists()


@pytest.mark.parametrize("stray", [work(assignment="hw2"), b"%PDF"], ids=["hw2", "pdf"])
def test_the_wrong_download_does_not_end_a_replacement(course, stray):
    course.grade(course.save(f"{KEY}.ipynb", work(2)))
    wrong = [Handin("Student One", 101, {"b.ipynb": stray}, late=True)]
    wrong.append(Handin("Student Two", 102, {"b.ipynb": work(assignment="hw2")}))
    assert "the file that you supplied still counts" in course.download(canvas(wrong))
    assert "Needs a human" not in course.download(canvas(handins(work(1))))
    assert course.upload() == {"101": points(2), "102": 16}


@pytest.mark.parametrize("name", [KEY, KEY.upper(), "101"])
def test_a_replacement_ends_when_it_is_withdrawn_or_the_student_hands_in_again(course, name):
    course.save(f"mail/{name}.ipynb", work(2))
    course.grade("mail")
    assert course.upload() == {"101": points(2), "102": 16}
    course.grade("download.zip", "--student", KEY)
    assert "replaced or withdrawn" in course.grade("mail")
    assert course.upload()["101"] == points(1)
    course.grade(f"mail/{name}.ipynb")
    assert course.upload()["101"] == points(2)
    assert "has handed in again" in course.download(canvas(handins(work(3))))
    course.grade("mail")
    assert course.upload()["101"] == points(3)


@pytest.mark.parametrize("size", [1, 3])
def test_a_plain_folder_does_not_undo_a_folder_of_emailed_files(tmp_path, size):
    course = Course(tmp_path / "course")
    for number in range(size):
        course.save(f"downloads/hw1/s{number}.ipynb", work(1))
    course.save("emailed/hw1/s0.ipynb", work(2))
    course.save("emailed/hw1/new.ipynb", work(2))
    course.save("downloads/hw2/s0.ipynb", work(assignment="hw2"))
    for source in "downloads/hw1", "emailed/hw1", "downloads/hw2", "downloads/hw1":
        course.grade(source)
    course = Course(course.root.rename(tmp_path / "moved"))
    for source in "emailed/hw1", "downloads/hw1":
        assert "0 graded" in course.grade(source)
    assert float(course.column("total")["s0"]) == points(2)
    course.save("downloads/hw1/s0.ipynb", work(3))
    for source in "downloads/hw1", "emailed/hw1":
        course.grade(source)
    assert float(course.column("total")["s0"]) == points(3)


def test_an_old_download_is_passed_over_if_it_has_times_and_pointed_out_if_not(course, tmp_path):
    course.download(canvas(handins(work(2))))
    assert "Was an old download graded?" in course.download(canvas(handins(work(1))))
    timed = Course(tmp_path / "timed")
    timed.download(blackboard(handins(work(2), time=datetime(2027, 1, 14))))
    assert "is older" in timed.download(blackboard(handins(work(1), time=datetime(2027, 1, 13))))
    assert float(timed.column("total")["s_101"]) == points(2)


@pytest.mark.parametrize(
    "entry", ["handed_in.101 = 2027-01-15T09:00:00", "days_late.101 = 0", "overrides.101.total = 2"]
)
def test_an_entry_for_an_earlier_upload_holds_the_grade_until_it_is_confirmed(course, entry):
    course.settings(LATE_POLICY + entry)
    assert course.upload()["101"] == 2
    course.download(canvas(handins(work(), late=True)), "--student", KEY)
    assert course.upload() == {"102": 16}
    assert "was set before the present upload came" in course.said
    course.grade("--confirm", KEY)
    assert course.upload()["101"] == (2 if "total" in entry else 16)


def test_a_new_time_for_a_late_resubmission_costs_its_penalty(course):
    course.settings(LATE_POLICY + "handed_in.101 = 2027-01-15T09:00:00")
    course.upload()
    course.download(canvas(handins(work(1), late=True)))
    assert "101" not in course.upload()
    course.settings(LATE_POLICY + "handed_in.101 = 2027-01-17T09:00:00")
    assert course.upload()["101"] == 1.6


def test_after_an_interruption_at_any_write_the_upload_is_right_or_refused(course, tmp_path):
    course.upload()
    lms_downloads.save_zip(course.root / "new.zip", canvas(handins(work(ALL))))
    outcomes = []
    for write in count(1):
        copy = Course(shutil.copytree(course.root, tmp_path / str(write)))
        copy.system = "Canvas"
        with suppress(Interrupted), interrupted_at(write):
            copy.grade("new.zip")
            break
        state = (copy.out / "state/class.json").read_bytes()
        if b'"is_finished":false' in state:
            assert "did not finish" in copy.run("gradebook", "graded", "export.csv", refused=True)
            copy.grade(copy.save("102.ipynb", work()))
        outcomes.append(b'"unread":null' in state)
        if not outcomes[-1]:  # the emailed file does not make up for the download
            assert "new.zip" in copy.run("gradebook", "graded", "export.csv", refused=True)
            copy.grade("new.zip")
        assert copy.upload() == {"101": 16, "102": 16}
    assert set(outcomes) == {False, True}


def test_a_first_run_that_ended_very_early_is_no_traceback(tmp_path):
    course = Course(tmp_path)
    with pytest.raises(Interrupted), interrupted_at(1):
        course.download(canvas(handins(work())))
    assert "did not finish" in course.run("gradebook", "graded", "export.csv", refused=True)


def test_a_copy_of_the_course_uses_its_own_settings_and_says_so(course, tmp_path):
    course.settings("")
    course.upload()
    before = files_in(course.root)
    copy = Course(shutil.copytree(course.root, tmp_path / "copy"))
    copy.settings("assignments.hw1.overrides.101.total = 7")
    for command in ["grade", "hw1", "--out"], ["marks"]:  # from within the original
        assert f"Settings: {copy.root / 'course.toml'}\n" in course.run(*command, copy.out)
    copy.system = "Canvas"
    assert copy.upload()["101"] == 7
    assert f"Settings: {copy.root / 'course.toml'}\n" in copy.said
    assert files_in(course.root) == before


def test_two_commands_never_use_one_class_at_once(course):
    with FileLock(course.out / "state/lock"):
        assert "Another command" in course.grade(refused=True)


def test_a_student_is_removed_in_words(course):
    course.grade("--drop", "101")
    assert course.upload() == {"102": 16}
    assert not (course.out / "students" / KEY).exists()
    course.grade("download.zip")
    assert course.upload()["101"] == points(1)
    course.settings("students.s_101.dropped = true")
    course.grade("download.zip")
    assert course.upload() == {"102": 16}
    assert list(course.term()) == ["twostudent_102"]


@pytest.mark.parametrize(
    "beside",
    [
        {"hw1.ipynb": work()[:50]},
        {"hw1.zip": lms_downloads.zipped({"a.ipynb": work(answer="<!-- answer a -->b")})},
    ],
    ids=["a damaged file", "the finished export"],
)
def test_a_draft_beside_other_work_waits_for_the_instructor(course, beside):
    def hand_in(draft):
        course.download(canvas([Handin("Student One", 101, {"draft.ipynb": draft, **beside})]))

    hand_in(work(2))
    assert "101" not in course.upload()
    assert f"--confirm '{KEY}'" in course.said
    course.grade("--confirm", KEY)
    assert course.upload()["101"] == points(2)
    assert course.column("remarks")[KEY] == ""
    hand_in(work())
    assert "101" not in course.upload()  # the written answer has 0, and may be in the other file
    enter_marks(course.out, "3")
    assert course.upload()["101"] == points(ALL) + 3
    assert "--confirm" in course.column("remarks")[KEY]


def test_an_older_download_is_held_until_the_newer_is_graded(course):
    newer, older = ({f"{KEY}_{number}_a.ipynb": work(n)} for number, n in [(90500, 4), (90400, 3)])
    course.download(newer)
    course.download(older)
    assert "101" not in course.upload()
    assert "Was an old download graded?" in course.said
    course.download(newer)
    assert course.upload()["101"] == points(4)


def test_a_file_emailed_before_the_first_download_is_not_dropped_unseen(tmp_path):
    course = Course(tmp_path / "course")
    course.export("Canvas", PEOPLE)
    course.grade(emailed := course.save(f"{KEY}.ipynb", work(3)))
    course.download(canvas(handins(work(1))))
    enter_marks(course.out, "0")
    assert "101" not in course.upload()
    course.grade(emailed)
    assert course.upload()["101"] == points(3)


@pytest.mark.parametrize(
    ("due", "entry", "share"),
    [
        ("23:59:59", "handed_in.101 = 2027-01-15", 1),
        ("23:59:59", "handed_in.101 = 2027-01-16", 0.9),
        ("12:00:00", "handed_in.101 = 2027-01-16", None),
        ("12:00:00", "handed_in.101 = 2027-01-16 09:00:00\nextensions.101 = 2026-01-18", None),
    ],
)
def test_a_bare_date_or_a_mistyped_year_costs_no_day_too_many(course, due, entry, share):
    course.settings(LATE_POLICY.replace("12:00:00", due) + entry)
    assert course.upload().get("101") == (share and round(share * points(1), 2))


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere, file names are always Unicode")
def test_a_key_that_the_locale_cannot_spell_is_refused_with_the_way_out(tmp_path):
    course = Course(tmp_path / "course")
    course.grade(write_class(course.root / "class", {"étudiant-017": work()}))
    before = files_in(course.out)
    ascii_only = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    said = logitlab("marks", course.folder, cwd=course.root, env=ascii_only, expect=2)
    assert "PYTHONUTF8=1" in said
    assert files_in(course.out) == before
    logitlab("marks", course.folder, cwd=course.root, env=ascii_only | {"PYTHONUTF8": "1"})
    assert course.column("status") == {"étudiant-017": "graded"}


@pytest.mark.parametrize(("day", "is_held"), [(14, True), (16, False)])
def test_an_unpacked_moodle_download_is_held_if_its_files_are_older(tmp_path, day, is_held):
    course = Course(tmp_path / "course")
    for name, right, saved in [("first", 4, 15), ("second", 8, day)]:
        files = lms_downloads.moodle([Handin("Student One", 101, {"a.ipynb": work(right)})])
        folder = lms_downloads.save_folder(course.root / name, files)
        os.utime(folder / next(iter(files)), (0, datetime(2026, 1, saved).timestamp()))
        course.grade(name)
        enter_marks(course.out, "3")
        course.run("marks", "graded")
    assert list(course.column("complete").values()) == ["no" if is_held else "yes"]


def test_an_extension_under_a_login_reaches_the_upload_with_that_email(tmp_path):
    course = Course(tmp_path / "course")
    course.settings(LATE_POLICY + "extensions.s_101 = 9")
    late = [Handin("S", n, {"a.ipynb": work()}, datetime(2027, 1, 18)) for n in (101, 102)]
    course.download(lms_downloads.gradescope(late))
    totals = course.column("total")
    assert float(totals["s_102@example.edu"]) < float(totals["s_101@example.edu"]) == points(ALL)
