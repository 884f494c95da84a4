"""Sheets of adjustments and of groups, and the times that people type into them."""

from datetime import datetime, time

import pytest

from lms_gradebooks import save_workbook
from logitlab.assignment.bank import default_bank
from logitlab.hosts.autograder_zip import policy_for_gradescope
from logitlab.sheets import read_adjustments, read_groups
from logitlab.sheets.course_settings import policy_for
from logitlab.sheets.times import parse_time
from logitlab.support.errors import UserError

MORNING = datetime(2027, 1, 16, 9, 30)


@pytest.fixture
def sheet(tmp_path):
    def sheet(text):
        (tmp_path / "a.csv").write_text(text, "utf-8")
        return tmp_path / "a.csv"

    return sheet


@pytest.mark.parametrize(
    ("text", "moment"),
    [
        *((text, MORNING) for text in ["2027-01-16 09:30", "1/16/27 9:30 AM", "16.01.2027 09:30"]),
        ("Saturday, 16 January 2027, 9:30 AM", MORNING),
        ("2027-01-02", datetime.combine(datetime(2027, 1, 2), time.max)),
        ("2027-01-02 00:00", datetime(2027, 1, 2)),
        ("2027-01-16 09:30 GMT+2", datetime.fromisoformat("2027-01-16 07:30Z")),
        ("2027-01-16T09:30:00Z", datetime.fromisoformat("2027-01-16 09:30Z")),
    ],
)
def test_times_are_read_as_people_write_them(text, moment):
    assert parse_time(text) == moment


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("01/02/2027", "02 January 2027 or 01 February 2027"),
        ("27-01-16", "may mean"),
        ("16 January", "lacks"),
        ("9:30", "lacks"),
        ("2027-01-16 09:30 CST", "several meanings"),
        ("2027-16-01", "cannot be read"),
        ("46403", "Write it like"),
    ],
)
def test_a_time_in_doubt_is_refused(text, message):
    with pytest.raises(UserError, match=message):
        parse_time(text)


def test_adjustments_are_read_from_any_side_of_the_header(sheet):
    path = sheet(
        "Week 3;STAT 101\n"
        "student-017;;2027-01-16 09:30;2 days;;;;Ill\n"
        "Student;Name;Handed in;Extension;Exercise;Points;Total;Reason\n\n"
        "student-018;Student B;;;Logit;1,5;;Right but slow\n"
        "student-019;;;;;;0;\n"
    )
    assert [row[1:] for row in read_adjustments(path)] == [
        ("handed_in", "student-017", "", MORNING),
        ("extensions", "student-017", "", 2),
        ("overrides", "student-018", "logit", 1.5),
        ("reasons", "student-018", "logit", "Right but slow"),
        ("overrides", "student-019", "total", 0),
    ]


@pytest.mark.parametrize("text", ["1.5", '"1,5 days"', "36 hours", "36\xa0hours", "36h"])
def test_an_extension_may_be_a_part_of_a_day(sheet, text):
    assert read_adjustments(sheet(f"student,extension\na,{text}"))[0][-1] == 1.5


def test_a_workbooks_own_dates_and_numbers_are_read(tmp_path):
    path = save_workbook(tmp_path / "a.xlsx", [["student", "handed_in"], [1017, MORNING]])
    assert read_adjustments(path) == [(2, "handed_in", "1017", "", MORNING)]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("student,extension\na,-2", "row 2: '-2' is not a number of days"),
        ("student,days_late\na,1.5", "row 2: '1.5' is not a whole number"),
        ("student,total\n,3", "row 2: it names no student"),
        ("student,total\na,-3", "not a number of points"),
        ("student,points\na,3", "go together"),
        ("student,total,sigmoid\na,,2", "'sigmoid' would have no effect"),
        ("student,total,extention\na,,two", "'extention' would have no effect"),
        ("a,1,\nb,x,\nstudent,days_late,reason\nc,1,", "row 2: 'x' is not a whole number"),
        ("who,total\na,3", "needs the column student"),
    ],
)
def test_an_adjustment_in_doubt_is_refused(sheet, text, message):
    with pytest.raises(UserError, match=message):
        read_adjustments(sheet(text))


def test_adjustments_join_course_toml_and_reach_gradescope_without_their_reasons(sheet, tmp_path):
    def carried(text):
        config = sheet(text).with_name("course.toml")
        config.write_text('[assignments.hw1]\nadjustments = "a.csv"\noverrides.a.logit = 1')
        return policy_for_gradescope(policy_for("hw1", config), default_bank("hw1")).assignments[
            "hw1"
        ]

    settings = carried("student,exercise,points,total,reason\nA,sigmoid,2,9,Ill")
    assert (settings.overrides, settings.reasons) == ({"a": {"logit": 1, "sigmoid": 2}}, {})
    with pytest.raises(UserError, match="row 2: 'a' already has 1"):
        carried("student,exercise,points\nA,logit,2")
    with pytest.raises(UserError, match="no time zone"):
        carried("student,extension\nb,2027-01-18")


def test_groups_are_read_from_canvass_own_list_and_nobody_is_in_two(sheet):
    text = "name,canvas_user_id,login_id,group_name\nA,1,a,Team 1\nB,2,b,team  1\nC,3,c,\n"
    assert read_groups(sheet(text)) == {"Team 1": ["1", "2"]}
    with pytest.raises(UserError, match="row 5: '1' is in both"):
        read_groups(sheet(text + "A,1,a,Team 2"))
