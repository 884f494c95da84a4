"""Each system's export, filled with totals. The class is given by the names on its uploads."""

from dataclasses import replace
from functools import cache
from types import SimpleNamespace
from typing import NamedTuple

import pytest

import lms_gradebooks as lms
from lms_gradebooks import Enrolled
from logitlab.assignment.bank import default_bank
from logitlab.classroom.grades.book import Book
from logitlab.classroom.lms.gradebook_upload import fill_export, read_target
from logitlab.classroom.storage.folder import ClassFolder, StoredResult
from logitlab.classroom.storage.opening import OpenClass
from logitlab.classroom.storage.state import ClassState, Handin
from logitlab.grading.results import Result
from logitlab.intake.submission import UploadLabel
from logitlab.sheets import MarkRecord, read_export
from logitlab.support.errors import UserError

UNO = Enrolled("Stüdent", "Ünö", "101", "uno")
DUO = Enrolled("Stüdent", "Duo", "102", "duo", grade="12.50")
TWIN = Enrolled("Stüdent", "Twin", "103", "twin1")
OTHER_TWIN = Enrolled("Stüdent", "Twin", "104", "twin2")
CLASS = [UNO, DUO, TWIN, OTHER_TWIN]
every_system = pytest.mark.parametrize("system", lms.BUILDERS)


class Entry(NamedTuple):
    student: UploadLabel
    total: float | None


def by_id(person, total, system="Canvas"):
    id_ = person.number if system in ("Canvas", "Moodle") else person.login
    return Entry(UploadLabel(person.login, person.name, (id_,), system=system), total)


def by_name(person, total, ids=()):
    return Entry(UploadLabel(f"{person.login}_7", person.name, ids, system="Brightspace"), total)


@cache
def bank():
    return default_bank("hw1")


@pytest.fixture
def export(tmp_path):
    return tmp_path / "export.csv"


def fill(export, entries, column=None, rescale=False):
    """Each total is given by an override, out of 20."""
    config, out = export.with_name("course.toml"), export.with_name("upload.csv")
    totals = (f'overrides."{s.key}".total = {total}' for s, total in entries if total is not None)
    config.write_text(
        "\n".join(["[assignments.hw1]\nfor_credit = true\npoints.logit = 3", *totals]), "utf-8"
    )
    state = ClassState("hw1", handins={s.key: Handin(s, "digest") for s, _ in entries})
    classroom = OpenClass(ClassFolder(export.with_name("graded")), state, config)
    classroom.bank = bank()
    for key in state.handins:
        classroom.folder.save_record(key, StoredResult(Result("hw1"), "", "digest"))
    target = read_target(classroom, export, column, rescale=rescale, afresh=False)
    book = Book(classroom, classroom.bank)
    standings = book.standings(MarkRecord(classroom.folder.mark_record))
    report = fill_export(target, SimpleNamespace(standings=standings, accounts=book.accounts))
    out.write_bytes(report.data)
    return report, lms.imported(target.export.system, out)


def keys(standings):
    return [standing.key for standing in standings]


def edit(export, old, new):
    text = export.read_text(encoding="utf-8")
    assert old in text
    export.write_text(text.replace(old, new), encoding="utf-8")


@every_system
def test_a_class_is_filled_and_everyone_is_accounted_for(export, system):
    before = lms.BUILDERS[system](export, CLASS).read_bytes()
    dropped = Enrolled("Stüdent", "Gone", "777", "gone")
    totals = {UNO: 0, DUO: 17.25, OTHER_TWIN: 20, dropped: 5}
    report, grades = fill(export, [by_id(p, total, system) for p, total in totals.items()])
    assert grades == {"101": 0, "102": 17.25, "104": 20}
    assert report.target.export.system == system
    assert keys(report.filled) == ["duo", "twin2", "uno"]
    assert report.replaced == {"duo": "12.5 to 17.25"}
    assert list(report.unmatched) == ["gone"]
    assert [label.count("Twin") for label in report.not_submitted] == [1]
    assert not report.by_name
    assert export.read_bytes() == before


@every_system
def test_an_incomplete_grade_is_neither_a_zero_nor_a_blank(export, system):
    lms.BUILDERS[system](export, CLASS)
    report, grades = fill(export, [by_id(DUO, None, system), by_id(UNO, 3, system)])
    assert grades == {"101": 3}
    assert keys(report.held) == ["duo"]


@every_system
@pytest.mark.parametrize("word", ["EX", "ex", "Exempt", "N/A", "B+"])
def test_excused_students_and_other_words_stay(export, system, word):
    lms.BUILDERS[system](export, [replace(UNO, grade=word), DUO])
    report, grades = fill(export, [by_id(UNO, 3, system), by_id(DUO, 12.5, system)])
    assert grades == {"102": 12.5}
    is_excused = word not in ("N/A", "B+")
    assert list(report.excused if is_excused else keys(report.held)) == ["uno"]
    assert not report.replaced


@every_system
def test_another_maximum_is_refused_unless_rescaling_is_asked_for(export, system):
    lms.BUILDERS[system](export, CLASS, points=100)
    with pytest.raises(UserError, match=r"out of 100 .* out of 20"):
        fill(export, [by_id(UNO, 15, system)])
    assert fill(export, [by_id(UNO, 15, system)], rescale=True)[1] == {"101": 75}


@every_system
def test_an_export_saved_again_by_a_spreadsheet_gives_the_same_grades(export, system):
    rows = lms.load(lms.BUILDERS[system](export, CLASS))
    rows = [[c.replace(".", ",") if c[:1].isdigit() else c for c in row] for row in rows]
    lms.save(export, [["Grades, week 3"], [], *rows, ["Total"], ["", ""]], "utf-16", delimiter=";")
    report, grades = fill(export, [by_id(DUO, 17.25, system)])
    assert (grades, report.replaced) == ({"102": 17.25}, {"duo": "12.5 to 17.25"})
    assert len(report.not_submitted) == 3


@every_system
def test_a_name_that_is_a_formula_stays_text(export, system):
    person = replace(UNO, first="=SUM(1)", last="=SUM(2)")
    lms.BUILDERS[system](export, [person])
    assert fill(export, [by_id(person, 3, system)])[1] == {"101": 3}
    cells = [cell for row in lms.load(export.with_name("upload.csv")) for cell in row]
    assert not [cell for cell in cells if cell.startswith("=")]


@pytest.mark.parametrize("title", ["hw1", "HW 1", "hw_01", "Homework #1", "HW1: Likelihood"])
def test_the_column_is_found_by_its_usual_titles(export, title):
    report, _ = fill(lms.canvas(export, CLASS, title), [by_id(UNO, 1)])
    assert report.target.column.title == title


@pytest.mark.parametrize("title", ["hw11", "HW 1.2", "HW 1-2", "HW 1b", "HW 1 quiz", "Lab 1"])
def test_other_titles_are_listed_and_can_be_chosen(export, title):
    lms.canvas(export, CLASS, title)
    with pytest.raises(UserError, match=f"Homework 10 .*{title}"):
        fill(export, [by_id(UNO, 1)])
    assert fill(export, [by_id(UNO, 1)], column=title.upper())[1] == {"101": 1}


def test_two_fitting_columns_are_not_guessed_between(export):
    edit(lms.canvas(export, CLASS), "Homework 10", "Homework 1")
    with pytest.raises(UserError, match="2 columns"):
        fill(export, [by_id(UNO, 1)])
    assert fill(export, [by_id(UNO, 1)], column="Homework 1 (501)")[1] == {"101": 1}


def test_a_blackboard_column_of_percentages_takes_no_points(export):
    edit(lms.blackboard(export, CLASS), "Score] |501", "Percentage] |501")
    with pytest.raises(UserError, match="no columns of points"):
        fill(export, [])


@pytest.mark.parametrize("ids", [[(), ()], [("5551-42",), ("5552-42",)]])
def test_without_usable_ids_only_unique_names_match(export, ids):
    lms.brightspace(export, CLASS)
    report, grades = fill(export, [by_name(UNO, 1, ids[0]), by_name(TWIN, 2, ids[1])])
    assert grades == {"101": 1}
    assert report.by_name == {"uno_7": "Stüdent Ünö (101)"}
    assert "namesakes" in report.unmatched["twin1_7"]
    assert report.not_submitted == ["Stüdent Duo (102)"]


def test_namesakes_in_the_download_do_not_share_one_row(export):
    lms.brightspace(export, [UNO, TWIN])
    report, grades = fill(export, [by_name(UNO, 3), by_name(TWIN, 1), by_name(OTHER_TWIN, 2)])
    assert (grades, len(report.unmatched)) == ({"101": 3}, 2)


@pytest.mark.parametrize("system", ["Canvas", "Moodle", "Blackboard"])
def test_a_student_who_has_left_is_not_taken_for_a_namesake(export, system):
    lms.BUILDERS[system](export, [UNO, TWIN])
    report, grades = fill(export, [by_id(UNO, 3, system), by_id(OTHER_TWIN, 1, system)])
    assert (grades, list(report.unmatched)) == ({"101": 3}, ["twin2"])


@pytest.mark.parametrize("name", ["Group A", DUO.name])
@pytest.mark.parametrize("system", ["Moodle", "Brightspace"])
def test_a_number_that_is_somebody_elses_id_by_chance_gives_them_nothing(export, system, name):
    lms.BUILDERS[system](export, CLASS)
    twins = [by_id(TWIN, 2, system), by_id(OTHER_TWIN, 2, system)]
    report, grades = fill(
        export, [Entry(UploadLabel("k", name, ("101",), system=system), 1), *twins]
    )
    assert (grades, list(report.unmatched)) == ({"103": 2, "104": 2}, ["k"])


@pytest.mark.parametrize("stem", ["UNO", "101", "00101", "S101", "uno_student", "Stüdent Ünö"])
def test_a_file_named_by_login_id_or_name_finds_its_student(export, stem):
    lms.canvas(export, CLASS)
    assert fill(export, [Entry(UploadLabel(stem, stem, (stem,)), 4)])[1] == {"101": 4}


def test_two_submissions_for_one_row_are_both_left_out(export):
    entries = [Entry(UploadLabel(stem, stem, (stem,)), 4) for stem in ("uno", "101")]
    report, grades = fill(lms.canvas(export, CLASS), entries)
    assert (grades, keys(report.held)) == ({}, ["101", "uno"])


def test_a_number_in_two_columns_is_settled_by_the_name_or_not_at_all(export):
    edit(lms.canvas(export, CLASS), "S102", "101")
    assert fill(export, [Entry(UploadLabel("k", "ünöstüdent", ("101",)), 4)])[1] == {"101": 4}
    with pytest.raises(UserError, match="The ids fit"):
        fill(export, [Entry(UploadLabel("101", "101", ("101",)), 4)])


def test_an_id_that_a_spreadsheet_rounded_is_refused(export):
    edit(lms.canvas(export, CLASS), ",101,", ",1.01E+11,")
    with pytest.raises(UserError, match=r"row 4: '1\.01E"):
        fill(export, [by_id(UNO, 1, "Blackboard")])


@pytest.mark.parametrize("people", [CLASS, [replace(p, grade="20.00") for p in CLASS], [UNO]])
def test_a_translated_worksheet_is_read_by_its_shape(export, people):
    lms.moodle(export, people, language="de")
    assert fill(export, [by_id(UNO, 17.5, "Moodle")])[1] == {"101": 17.5}


@pytest.mark.parametrize(("language", "maximum"), [("en", "20.00"), ("de", '"20,00"')])
def test_a_worksheet_graded_by_a_scale_is_refused(export, language, maximum):
    edit(lms.moodle(export, CLASS, language=language), maximum, '"Fail\nPass"')
    with pytest.raises(UserError, match="points"):
        fill(export, [by_id(UNO, 1)])


def test_moodle_keeps_locked_grades_and_its_own_feedback(export):
    rows = lms.load(lms.moodle(export, [UNO, DUO]))
    rows[1][6], rows[2][9] = "No", "- see me"
    report, grades = fill(
        lms.save(export, rows), [by_id(UNO, 1, "Moodle"), by_id(DUO, 2, "Moodle")]
    )
    assert (grades, keys(report.held)) == ({"102": 2}, ["uno"])
    assert "Feedback comments" not in lms.load(export.with_name("upload.csv"))[0]


def test_blackboards_tab_separated_xls_is_read(tmp_path):
    export = lms.blackboard(tmp_path / "gc.xls", CLASS, tabs=True)
    assert fill(export, [by_id(UNO, 1, "Blackboard")])[1] == {"101": 1}


@pytest.mark.parametrize("language", ["en", "de"])
def test_moodles_flattened_feedback_is_never_sent_back(export, language):
    rows = lms.load(lms.moodle(export, [UNO, DUO], language=language))
    rows[1][-1] = "Good workSee line 3"
    assert fill(lms.save(export, rows), [by_id(UNO, 1, "Moodle")])[1] == {"101": 1}
    assert lms.load(export.with_name("upload.csv"))[0] == rows[0][:-1]


@pytest.mark.parametrize("blind", [False, True])
@pytest.mark.parametrize(
    ("language", "status", "is_held"),
    [
        ("en", "Draft (not submitted)", True),
        ("en", "Submitted for grading - 2 days 3 hours late - Graded", True),
        ("en", "Submitted for grading - Extension granted until: 18 January 2027, 9:00 AM", False),
        ("de", "Entwurf (nicht abgegeben)", True),
        ("de", "Zur Bewertung abgegeben - 2 Tage 3 Stunden später", True),
        ("de", "Zur Bewertung abgegeben - Срок выполнения закончился 5 мин. назад", True),
        ("de", "Zur Bewertung abgegeben - Bewertet - Verlängert bis 18. Januar 2027, 09:00", False),
    ],
)
def test_drafts_and_late_work_are_seen_in_any_language(export, language, status, is_held, blind):
    typed = status.replace(" ", "\N{NO-BREAK SPACE}") if blind else status
    lms.moodle(export, [replace(UNO, status=typed), DUO], language=language, blind=blind)
    first, second = (row.late_status or row.draft_status for row in read_export(export).students)
    assert (first, second) == (status if is_held else "", "")
    names = [("Participant" if blind else p.name, p) for p in (UNO, DUO)]
    entries = [
        Entry(UploadLabel(p.login, name, (p.number,), system="Moodle"), 1) for name, p in names
    ]
    assert fill(export, entries)[1] == {"101": 1, "102": 1}


@pytest.mark.parametrize("language", ["en", "de"])
@pytest.mark.parametrize("group", ["", "Team B"])
def test_a_groups_number_is_no_participants_under_blind_marking(export, language, group):
    lms.moodle(export, [replace(UNO, group=group)], language=language, blind=True)
    with pytest.raises(UserError, match="no row for anybody"):
        fill(export, [Entry(UploadLabel("k", "Team A", ("101",), system="Moodle"), 1)])


def test_a_canvas_quiz_finds_a_student_whose_name_ends_in_a_digit(export):
    lms.canvas(export, [replace(UNO, first="017", last="Student")])
    assert fill(export, [Entry(UploadLabel("student__017101", "student_", ("017101",)), 4)])[1] == {
        "101": 4
    }


@every_system
def test_an_export_that_was_sorted_with_its_header_or_saved_as_a_workbook(export, system):
    header, *rows = lms.load(lms.BUILDERS[system](export, CLASS))
    entries = [by_id(person, 3, system) for person in CLASS]
    expected = fill(export, entries)[1]
    assert len(expected) == 4
    assert fill(lms.save(export, [*rows[-3:], header, *rows[:-3]]), entries)[1] == expected
    workbook = lms.save_workbook(export.with_suffix(".xlsx"), [header, *rows])
    assert fill(workbook, entries)[1] == expected


def test_a_file_of_our_own_grades_is_not_taken_for_a_gradebook(export):
    lms.save(export, [["student", "status", *"abcd"], ["student-017", "graded", 1, 2, 2, "ok"]])
    with pytest.raises(UserError, match="header row of a gradebook"):
        fill(export, [])
