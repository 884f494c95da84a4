"""Each LMS's download goes in, and its gradebook comes out."""

from datetime import datetime

import pytest

import lms_downloads
import lms_gradebooks
from commands import enter_marks, grades, logitlab, notebook
from lms_downloads import Handin
from lms_gradebooks import Enrolled

EARLY, ON_TIME, LATE = (datetime(2027, 1, day, 9) for day in (13, 14, 16))
RIGHT = {"hw1.ipynb": notebook()}
WRONG = {"Copy of hw1 (1).ipynb": notebook(why_logs="why_logs = 'a'")}
HANDINS = [
    Handin("Stüdent Ünö", 11, WRONG, ON_TIME),
    Handin("Student Twin", 12, RIGHT, ON_TIME),
    Handin("Student Twin", 13, WRONG, ON_TIME),
    Handin("Student Late", 14, RIGHT, LATE, late=True),
    Handin("Student Again", 15, WRONG, EARLY),
    Handin("Student Again", 15, RIGHT, ON_TIME),
    Handin("Student Unmarked", 16, RIGHT, ON_TIME),
    Handin("Student Pdf", 17, {"hw1.pdf": b"%PDF-1.4"}, ON_TIME),
]
NAMES = {handin.number: handin.name for handin in HANDINS} | {18: "Student Missing"}
ENROLLED = [Enrolled(*name.split(), str(n), f"s_{n}") for n, name in NAMES.items()]
SETTINGS = """
timezone = "UTC"
late.percent_per_day = 10
assignments.hw1.due = 2027-01-15T12:00:00
"""


@pytest.mark.parametrize(
    ("download", "gradebook"),
    [*((system, system) for system in lms_gradebooks.BUILDERS), ("Gradescope", "Blackboard")],
)
def test_a_download_becomes_a_filled_gradebook(tmp_path, download, gradebook):
    lms_downloads.save_zip(tmp_path / "download.zip", lms_downloads.BUILDERS[download](HANDINS))
    export = lms_gradebooks.BUILDERS[gradebook](tmp_path / "export.csv", ENROLLED, points=19)
    untouched = export.read_bytes()
    has_no_times = download in ("Canvas", "Moodle")
    stated = "assignments.hw1.days_late.14 = 1" if has_no_times else ""
    (tmp_path / "course.toml").write_text(SETTINGS + stated)

    said = logitlab("grade", "hw1", "download.zip", "--out", "out", "--jobs", 1, cwd=tmp_path)
    assert f"{download}: 7 graded" in said
    unmarked = [key for key in grades(tmp_path / "out") if "16" in key or "Unmarked" in key]
    enter_marks(tmp_path / "out", "3", skip=unmarked)
    said = logitlab("gradebook", "out", "export.csv", cwd=tmp_path)

    expected = {"11": 18, "12": 19, "13": 18, "14": 17.1, "15": 19}
    if download == "Brightspace":  # its download has names only, so namesakes cannot be told apart
        del expected["12"], expected["13"]
        assert said.partition("Unmatched:")[2].count("Student-Twin") >= 2
    assert lms_gradebooks.imported(gradebook, tmp_path / "out/upload.csv") == expected
    assert "Missing" in said.partition("Not submitted:")[2]
    assert "No score yet for likelihood_in_words" in said.partition("Held back:")[2]
    assert export.read_bytes() == untouched


def test_a_file_that_came_by_email_keeps_the_students_id_and_lateness(tmp_path):
    lms_downloads.save_zip(
        tmp_path / "a.zip", lms_downloads.brightspace([Handin("Student Late", 14, WRONG, LATE)])
    )
    (tmp_path / "course.toml").write_text(SETTINGS)
    logitlab("grade", "hw1", "a.zip", "--out", "out", cwd=tmp_path)
    [key] = grades(tmp_path / "out")
    (tmp_path / f"{key}.ipynb").write_bytes(notebook())
    logitlab("grade", "hw1", f"{key}.ipynb", "--out", "out", cwd=tmp_path)
    [row] = grades(tmp_path / "out").values()
    assert (row["name"], row["raw_total"], row["days_late"]) == ("Student Late", "16", "1")


def test_a_file_that_came_by_email_stands_until_the_upload_changes(tmp_path):
    def row_after(source, *more):
        logitlab("grade", "hw1", source, "--out", "out", "--jobs", 1, *more, cwd=tmp_path)
        [row] = grades(tmp_path / "out").values()
        return row

    def download(files):
        handins = [Handin("Student One", 14, files, ON_TIME)]
        lms_downloads.save_zip(tmp_path / "a.zip", lms_downloads.BUILDERS["Canvas"](handins))
        return "a.zip"

    key = row_after(download(WRONG))["student"]
    (tmp_path / f"{key}.ipynb").write_bytes(notebook())
    row_after(f"{key}.ipynb")
    kept = row_after("a.zip")
    assert kept["total"] == "16"
    assert "replaces the download's upload" in kept["remarks"]
    assert row_after("a.zip", "--student", key)["total"] == "15"
    row_after(f"{key}.ipynb")
    newer = row_after(download({"hw1.ipynb": notebook(why_logs="why_logs = 'b'")}))
    assert (newer["total"], newer["remarks"]) == ("15", "")


def test_work_that_only_moodles_worksheet_calls_late_is_held_back(tmp_path):
    lms_downloads.save_zip(tmp_path / "a.zip", lms_downloads.BUILDERS["Moodle"]([HANDINS[3]]))
    export = lms_gradebooks.moodle(tmp_path / "export.csv", ENROLLED[3:4], points=19)
    export.write_bytes(export.read_bytes().replace(b"grading", b"grading - 2 days 9 hours late"))
    said = logitlab("grade", "hw1", "a.zip", "--out", "out", "--jobs", 1, cwd=tmp_path)
    assert "No course.toml: default points, no late policy." in said
    enter_marks(tmp_path / "out", "3")

    def fill(settings):
        (tmp_path / "course.toml").write_text(settings)
        said = logitlab("gradebook", "out", "export.csv", cwd=tmp_path)
        return said, lms_gradebooks.imported("Moodle", tmp_path / "out/upload.csv")

    assert fill("")[1] == {"14": 19}
    said, filled = fill(SETTINGS)
    assert not filled
    assert all(part in said for part in ("9 hours late", "handed_in", "Nothing to upload"))
    assert fill(SETTINGS + "assignments.hw1.handed_in.14 = 2027-01-17T21:00:00")[1] == {"14": 13.3}
