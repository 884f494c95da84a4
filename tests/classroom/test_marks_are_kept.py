"""Slips with mark sheets and other files of the class folder lose nothing."""

import shutil

import openpyxl
import pytest

import lms_downloads
from commands import edit_sheet, files_in, rows, type_marks
from lms_courses import Course, work
from lms_downloads import Handin
from lms_gradebooks import Enrolled, load, save, save_workbook

NUMBERS = 101, 102, 103
A, B, C = (f"{n}student_{n}" for n in NUMBERS)
MARKS = {A: 1, B: 2, C: 3}
UPLOAD = {"101": 17, "102": 18, "103": 19}


@pytest.fixture
def course(tmp_path):
    course = Course(tmp_path / "course")
    handins = [Handin(f"Student {n}", n, {"a.ipynb": work(answer=f"Answer {-n}")}) for n in NUMBERS]
    course.download(lms_downloads.canvas(handins))
    course.export("Canvas", [Enrolled("Student", str(n), str(n), f"s_{n}") for n in NUMBERS])
    return course


def copies(course):
    return list(files_in(course.out / "copies").values())


def test_marks_above_the_header_count(course):
    header, *body = load(type_marks(course.sheet, MARKS))
    save(course.sheet, [*body[:2], header, *body[2:]])
    course.grade()
    assert course.upload() == UPLOAD


def test_one_markers_part_after_another_keeps_both(course):
    parts = [
        type_marks(course.sheet, marks, course.root / f"{n}.csv", only=True)
        for n, marks in enumerate([{A: 1}, {B: 2, C: 3}])
    ]
    for part in parts:
        shutil.copy(part, course.sheet)
        course.grade("download.zip")
    assert course.upload() == UPLOAD


def test_two_marks_for_one_answer_hold_the_grade_until_one_is_entered(course):
    type_marks(course.sheet, MARKS, course.root / "ta1.csv")
    save_workbook(
        course.root / "ta2.xlsx", load(type_marks(course.sheet, {A: 0}, course.root / "x"))
    )
    said = course.run("marks", "graded", "ta1.csv", "ta2.xlsx")
    assert all(part in said for part in ("disagree", "1 of 3 from ta1.csv", "0 of 3 from ta2.xlsx"))
    assert course.upload() == {"102": 18, "103": 19}
    assert "disagree" in course.said.partition("Held back")[2]
    type_marks(course.sheet, {A: 1})
    assert course.upload() == UPLOAD
    assert "do not count: 1" in course.run("marks", "graded", "ta2.xlsx")
    assert course.upload() == UPLOAD


def test_sorting_only_some_columns_is_refused_by_name_and_changes_nothing(course):
    def sort_some(sheet):
        names = "answer", "out_of", "mark", "comment"
        moved = [{name: row[name] for name in names} for row in reversed(sheet)]
        return [row | cells for row, cells in zip(sheet, moved, strict=True)]

    edit_sheet(type_marks(course.sheet, MARKS), sort_some)
    before = course.sheet.read_bytes()
    for command in ["grade", "hw1", "--out", "graded"], ["gradebook", "graded", "export.csv"]:
        said = course.run(*command, refused=True)
        assert all(part in said for part in ("row 2", A, "row 4", C, "only some columns sorted"))
    assert course.sheet.read_bytes() == before
    assert not (course.out / "state/marks.jsonl").exists()


def test_a_workbook_saved_beside_the_sheet_is_read_and_kept_up_to_date(course):
    workbook = course.out / "marks.xlsx"
    save_workbook(workbook, load(type_marks(course.sheet, MARKS | {A: 0}, course.root / "x")))
    assert course.upload() == UPLOAD | {"101": 16}
    book = openpyxl.load_workbook(workbook)
    book.active["F2"] = 1
    book.save(workbook)
    assert course.upload() == UPLOAD
    type_marks(course.sheet, {C: (0, "=1+1")})
    assert course.upload() == UPLOAD | {"103": 16}
    tab = openpyxl.load_workbook(workbook).active
    assert (tab["F4"].value, tab["G4"].data_type) == (0, "s")
    settled = files_in(course.out)
    course.upload()
    assert files_in(course.out) == settled


def test_another_assignments_sheet_is_refused(course):
    other = type_marks(course.sheet, MARKS, course.root / "hw2.csv")
    other.write_bytes(other.read_bytes().replace(b"likelihood_in_words", b"age_effect"))
    assert "no question of hw1" in course.run("marks", "graded", "hw2.csv", refused=True)


@pytest.mark.parametrize("out", ["graded/marks.csv", "graded/../graded/grades.csv", "link.csv"])
def test_the_upload_never_takes_the_place_of_the_classs_files_or_the_export(course, out):
    type_marks(course.sheet, MARKS)
    (course.root / "link.csv").symlink_to("export.csv")
    before = files_in(course.root)
    said = course.run("gradebook", "graded", "export.csv", "--out", out, refused=True)
    assert "Choose another name" in said
    assert files_in(course.root) == before


@pytest.mark.parametrize(
    "name",
    ["graded/grades.csv", "graded/marks.csv", f"graded/students/{A}/feedback.html", "mine.csv"],
)
def test_what_was_typed_into_a_file_is_copied_before_the_file_is_written(course, name):
    path = course.root / name
    if path == course.sheet:
        edit_sheet(path, lambda sheet: sheet[0].update(note="See me."))
    else:
        course.save(name, (path.read_bytes() if path.exists() else b"") + b"See me.")
    typed = path.read_bytes()
    said = course.run("gradebook", "graded", "export.csv", "--out", "mine.csv")
    assert copies(course) == [typed] != [path.read_bytes()]
    assert f"{path.name}. Your copy of each is in graded/copies/1" in said
    assert "copies" not in course.run("gradebook", "graded", "export.csv", "--out", "mine.csv")


def test_a_comment_reaches_the_student_only_with_its_mark(course):
    type_marks(course.sheet, {A: ("", "Was this copied?"), B: (2, "Well put.")})
    course.grade()
    assert "Well put." in course.feedback(B)
    assert not any(b"copied" in data for data in files_in(course.out / "students").values())
    assert rows(course.sheet)[0]["comment"] == "Was this copied?"


@pytest.mark.parametrize("mistyped", [["exprt.csv"], ["export.csv", "--column", "hw9"]])
def test_a_failed_gradebook_does_not_use_up_the_notice_of_changes(course, mistyped):
    course.settings("assignments.hw1.overrides.101.sigmoid = 0")
    course.run("gradebook", "graded", *mistyped, refused=True)
    course.upload()
    assert f"Scores that changed:\n  {A}: 16 to 14 (sigmoid)" in course.said


def test_an_upload_that_is_out_of_date_is_moved_away(course):
    type_marks(course.sheet, MARKS)
    course.upload()
    uploaded = (course.out / "upload.csv").read_bytes()
    assert "out of date" not in course.grade()
    type_marks(course.sheet, {A: 0})
    assert "out of date" in course.grade()
    assert not (course.out / "upload.csv").exists()
    assert uploaded in copies(course)


def test_a_mark_changed_back_in_a_sheet_that_stayed_open_is_pointed_out(course):
    type_marks(course.sheet, MARKS)
    course.upload()
    still_open = course.sheet.read_bytes()
    type_marks(course.sheet, {A: 0})
    course.upload()
    course.sheet.write_bytes(still_open)
    course.upload()
    assert f"an earlier mark for 'likelihood_in_words' of '{A}'" in course.said


def test_a_sheet_saved_under_another_name_is_pointed_out_until_it_is_read(course):
    stray = shutil.copy(course.sheet, course.out / "Marks (1).csv")
    type_marks(stray, MARKS)
    assert "Marks (1).csv was not read" in course.run("marks", "graded")
    course.run("marks", "graded", stray)
    assert course.upload() == UPLOAD
    assert "was not read" not in course.said


@pytest.fixture
def workbook(course):
    path = course.out / "marks.xlsx"
    save_workbook(path, [["Notes"], ["=1+1"]], load(type_marks(course.sheet, MARKS)))
    assert course.upload() == UPLOAD
    return path


def type_into(workbook, **cells):
    book = openpyxl.load_workbook(workbook)
    for place, value in cells.items():
        book.worksheets[1][place]._value = value  # `value` would cut a long text
        book.worksheets[1][place].data_type = "f" if value.startswith("=") else "s"
    book.save(workbook)


@pytest.mark.parametrize("place", ["F2", "G2"])
def test_a_formula_whose_value_was_not_saved_is_refused_by_its_row(course, workbook, place):
    type_into(workbook, **{place: "=1+1"})
    typed = workbook.read_bytes()
    said = course.run("marks", "graded", refused=True)
    assert all(part in said for part in ("row 2", "=1+1", "value was not saved"))
    assert workbook.read_bytes() == typed


def test_a_workbooks_other_tabs_stay(course, workbook):
    names = openpyxl.load_workbook(workbook).sheetnames
    type_marks(course.sheet, {A: 0})
    course.upload()
    book = openpyxl.load_workbook(workbook)
    assert book.sheetnames == names
    assert (book.worksheets[0]["A2"].value, book.worksheets[1]["F2"].value) == ("=1+1", 0)


@pytest.mark.parametrize("where", ["csv", "xlsx"])
def test_a_comment_too_long_for_a_cell_reaches_the_student_whole(course, workbook, where):
    comment = "word " * 8000 + "The end."
    if where == "csv":
        type_marks(course.sheet, {A: (1, comment)})
    else:
        type_into(workbook, G2=comment)
    course.upload()
    type_into(workbook, F2="0")
    assert course.upload() == UPLOAD | {"101": 16}
    assert comment in course.feedback(A)


def test_an_added_cell_that_a_workbook_cannot_hold_is_refused(course, workbook):
    type_into(workbook, J1="mine", J2="x" * 40_000)
    assert "row 2: its 'mine' has 40,000 characters" in course.run("marks", "graded", refused=True)
