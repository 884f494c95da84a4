"""What was stored in each format still opens whole. The samples are never to be written again."""

import json
import shutil
from pathlib import Path

import pytest

import lms_gradebooks
from commands import grades, logitlab, write_class
from lms_courses import Course, work
from lms_downloads import Handin, canvas
from logitlab.assignment.bank import default_bank
from logitlab.demo.notebooks import fill_notebook, model_answers

SAMPLES = Path(__file__).parents[1] / "data" / "format-1"


@pytest.fixture
def stored(tmp_path):
    return shutil.copytree(SAMPLES, tmp_path / "stored")


def test_records_marks_and_settings_give_the_same_grades(stored):
    before = grades(stored / "graded")["student-017"]
    student = lms_gradebooks.Enrolled("Student", "A", "7", "student-017")
    lms_gradebooks.canvas(stored / "export.csv", [student], points=21)
    logitlab("gradebook", "graded", "export.csv", cwd=stored)
    assert lms_gradebooks.imported("Canvas", stored / "graded/upload.csv") == {"7": 15.3}
    row = grades(stored / "graded")["student-017"]
    assert all(row[name] == cell for name, cell in before.items() if name != "remarks")
    results = json.loads((stored / "graded/students/student-017/results.json").read_bytes())
    assert "A good start." in [test["output"] for test in results["tests"]]


def test_a_latecomer_is_graded_on_the_stored_bank(stored):
    bank = (stored / "graded/state/cases.bank").read_bytes()
    answers = model_answers(default_bank("hw1"))
    answers["sigmoid"] = "def sigmoid(z): return 1 / (1 + np.exp(z))"
    wrong = fill_notebook(stored / "handout/hw1.ipynb", answers)
    write_class(stored / "late", {"student-018": wrong})
    logitlab("grade", "hw1", "late", "--out", "graded", "--jobs", 1, cwd=stored)
    assert grades(stored / "graded")["student-018"]["total"] == "14.5"
    assert b"wrong_sign" in (stored / "graded/students/student-018/results.json").read_bytes()
    assert (stored / "graded/state/cases.bank").read_bytes() == bank


def course_from(sample, folder):
    """The later samples share the first one's bank."""
    course = Course(shutil.copytree(SAMPLES.with_name(sample), folder))
    shutil.copy(SAMPLES / "graded/state/cases.bank", course.out / "state")
    course.system = "Canvas"
    return course


@pytest.mark.parametrize("sample", ["format-1-canvas", "format-2"])
def test_a_class_gives_the_upload_that_it_gave_before(tmp_path, sample):
    course = course_from(sample, tmp_path / "course")
    before = (course.out / "upload.csv").read_bytes()
    for _ in range(2):
        (course.out / "upload.csv").unlink()
        assert len(course.upload()) > 1
        assert (course.out / "upload.csv").read_bytes() == before
        course.sheet.unlink()  # its marks are in the record by now
    assert "Good." in course.feedback("astudent_1017")


def test_the_uploads_of_format_2_can_be_graded_again(tmp_path):
    course = course_from("format-2", tmp_path / "course")
    said = logitlab("grade", "hw1", "--out", "graded", "--student", 1017, cwd=course.root)
    assert "could not be read" not in said
    assert course.column("sigmoid")["astudent_1017"] == "2"


def test_a_snapshot_of_format_2_grades_a_latecomer_without_the_assignments_folder(tmp_path):
    shutil.copytree(SAMPLES.with_name("format-2-snapshot"), tmp_path, dirs_exist_ok=True)
    late = "def spread(values):\n    return values[-1] - values[0]\nweekly_spread = 12\n"
    (tmp_path / "student-018.py").write_text(late, "utf-8")
    logitlab("grade", "lab", "student-018.py", "--out", "graded", "--jobs", 1, cwd=tmp_path)
    assert [row["total"] for row in grades(tmp_path / "graded").values()] == ["2", "1"]


def test_a_replacement_and_a_time_from_format_1_stand_until_the_student_hands_in_again(tmp_path):
    course = course_from("format-1-canvas", tmp_path / "course")

    def download(first, second, late=False):
        handins = [Handin("Student A", 1017, first), Handin("Student B", 1018, second, late=late)]
        course.download(canvas(handins))
        return course.upload()

    pdf, right = {"hw1.pdf": b"%PDF"}, {"hw1.ipynb": work()}
    assert download({"hw2.ipynb": work(assignment="hw2")}, right) == {"1017": 18, "1018": 18}
    assert download(pdf, right) == {"1017": 18, "1018": 18}
    assert download({"hw1.ipynb": work(1)}, right, late=True) == {"1017": 4}


def test_work_that_format_1_did_not_keep_waits_once_the_class_has_new_cases(tmp_path):
    course = course_from("format-1-canvas", tmp_path / "course")
    course.grade("--new-cases")
    course.grade(course.save("latecomer.ipynb", work()))
    assert course.upload() == {}
    assert course.said.count("Graded on other cases") == 2
    course.download(canvas([Handin("Student B", 1018, {"hw1.ipynb": work()})]))
    assert course.upload() == {"1018": 18}


def test_a_new_seed_leaves_a_class_of_format_1_its_checks(tmp_path):
    course = course_from("format-1-canvas", tmp_path / "course")
    bank = (course.out / "state/cases.bank").read_bytes()
    course.settings("seed = 5\n" + (course.root / "course.toml").read_text("utf-8"))
    assert "keeps its cases of seed 0" in course.grade()
    assert (course.out / "state/cases.bank").read_bytes() == bank
    assert course.upload() == {"1017": 18, "1018": 18}


@pytest.mark.parametrize("sample", ["format-1-canvas", "format-2"])
def test_what_an_earlier_format_uploaded_does_not_fall_unasked(tmp_path, sample):
    course = course_from(sample, tmp_path / "course")
    course.run("marks", "graded")
    course.settings((course.root / "course.toml").read_text("utf-8") + "points.sigmoid = 1")
    assert "astudent_1017: It went out as" in course.run("marks", "graded")


def test_a_student_whom_format_2_did_not_upload_waits_for_the_export(tmp_path):
    course = course_from("format-2", tmp_path / "course")
    upload = (course.out / "upload.csv").read_text("utf-8").splitlines(keepends=True)
    course.save("graded/upload.csv", "".join(line for line in upload if "1017" not in line))
    assert course.term()["astudent_1017"]["complete"] == "no"
    assert "1017" in course.upload()


def test_a_copied_course_of_format_1_uses_its_own_settings(tmp_path):
    original = course_from("format-1-canvas", tmp_path / "original")
    state = json.loads((original.out / "state/class.json").read_bytes())
    state["config"] = str(original.root / "course.toml")
    original.save("graded/state/class.json", json.dumps(state))
    copy = shutil.copytree(original.root, tmp_path / "copy")
    for root in copy, original.root:
        assert f"Settings: {root / 'course.toml'}\n" in original.run("marks", root / "graded")


def test_a_term_of_format_3_gives_the_upload_and_the_table_that_it_gave_before(tmp_path):
    course = Course(
        shutil.copytree(SAMPLES.with_name("format-3"), tmp_path / "course"), "lab2", "lab2"
    )
    course.system = "Canvas"
    before = [(course.root / name).read_bytes() for name in ("lab2/upload.csv", "term.csv")]
    assert course.upload() == {"1017": 2, "1018": 2.7, "1019": 2.7, "1020": "EX"}
    course.term("lab1", "lab2")
    assert [(course.root / name).read_bytes() for name in ("lab2/upload.csv", "term.csv")] == before
    course.settings((course.root / "course.toml").read_text("utf-8").replace("0.5", "0.25"))
    assert "It went out as 2 / 3" in course.run("marks", "lab2")


def test_a_later_record_of_marks_is_refused(tmp_path):
    course = course_from("format-2", tmp_path / "course")
    course.save("graded/state/marks.jsonl", '{"format":99}\n')
    assert "has format 99" in course.run("marks", "graded", refused=True)


def test_a_workspace_remembers_its_hints(stored):
    assert "2 of 3" in logitlab("hint", "sigmoid", cwd=stored / "workspace")


def test_a_release_still_knows_its_own_files(stored):
    logitlab("release", "hw1", "--out", "release", cwd=stored)
    assert (stored / "release/student/requirements.txt").read_bytes() != b"numpy\n"


@pytest.mark.parametrize(
    ("file", "old", "new"),
    [
        ("graded/state/class.json", b'"format":1', b'"format":99'),
        ("graded/students/student-017/record.json", b'"format":1', b'"format":99'),
        ("graded/state/cases.bank", b"bank 1", b"bank 99"),
        ("graded/marks.csv", b"v1/", b"v99/"),
        ("course.toml", b"format = 1", b"format = 99"),
    ],
)
def test_a_later_format_is_refused_and_left_alone(stored, file, old, new):
    later = (stored / file).read_bytes().replace(old, new, 1)
    (stored / file).write_bytes(later)
    assert "format" in logitlab("gradebook", "graded", "export.csv", cwd=stored, expect=2)
    assert (stored / file).read_bytes() == later


def test_a_printed_quiz_is_graded_as_it_was_stored(tmp_path):
    course = shutil.copytree(SAMPLES.with_name("format-1-quiz"), tmp_path / "course")
    logitlab("grade", "quiz1", "answers.csv", "--out", "graded", cwd=course)
    assert grades(course / "graded")["student-017"]["total"] == "8"
    feedback = (course / "graded/students/student-017/feedback.html").read_text("utf-8")
    assert "That is the expected number of false alarms." in feedback
