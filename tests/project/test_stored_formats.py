"""What was stored in format 1 still opens whole. The samples are never to be written again."""

import json
import shutil
from pathlib import Path

import pytest

import lms_gradebooks
from commands import grades, logitlab, notebook, write_class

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
    wrong = notebook(sigmoid="def sigmoid(z): return 1 / (1 + np.exp(z))")
    write_class(stored / "late", {"student-018": wrong})
    logitlab("grade", "hw1", "late", "--out", "graded", cwd=stored)
    assert grades(stored / "graded")["student-018"]["total"] == "14.5"
    assert b"wrong_sign" in (stored / "graded/students/student-018/results.json").read_bytes()
    assert (stored / "graded/state/cases.bank").read_bytes() == bank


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
