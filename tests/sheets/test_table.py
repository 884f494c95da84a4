"""Reading and writing CSV and .xlsx files, whichever program has saved them."""

from datetime import datetime

import openpyxl
import pytest

from lms_gradebooks import load, save_workbook
from logitlab.sheets import write_table
from logitlab.sheets.table import MAX_BYTES, MAX_CELLS, MAX_ROWS, parse_number, read_table
from logitlab.support.errors import UserError
from logitlab.support.files import write_atomically

HEADER = b"mark,comment,id\n"


def read(path):
    table = read_table(path, lambda header, _: "mark" in header, "a mark sheet")
    table.column("mark")
    return table


def test_text_stays_text_and_numbers_stay_numbers(tmp_path):
    path = tmp_path / "grades.csv"
    write_table(
        path, [["Ünö", -1.5, 2.0, 0.1 + 0.2, None, "a;=1"], ["=SUM(1)", " +1", "@a", "\x1b"]]
    )
    assert path.read_bytes().startswith('\ufeffÜnö,-1.5,2,0.3,,"a;=1"\r\n'.encode())
    assert load(path)[1] == ["'=SUM(1)", "' +1", "'@a", "\N{REPLACEMENT CHARACTER}"]


@pytest.mark.parametrize(
    ("text", "number"),
    [("1,5", 1.5), (".5", 0.5), ("1,000.50", 1000.5), ("1.000,50", 1000.5), ("1.2.3", None)],
)
def test_numbers_are_read_in_either_convention(text, number):
    assert parse_number(text) == number


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "header row"),
        (b"PK\x03\x04", "not an .xlsx workbook"),
        (b"\xd0\xcf\x11\xe0", "old .xls"),
        (HEADER + ",schön,".encode("cp1252"), "CSV UTF-8"),
        (HEADER + b',"open,\n1,,\n', "row 2: a quotation mark"),
        (b"mark,Mark,comment,id\n", "2 columns called 'mark'"),
        (HEADER + b"\n" * MAX_ROWS, "100,000 rows"),
        (HEADER + b"," * MAX_CELLS, "5,000,000 cells"),
    ],
    ids=["empty", "xlsx", "xls", "cp1252", "quote", "twice", "rows", "cells"],
)
def test_an_unreadable_sheet_names_the_cause(tmp_path, data, message):
    (tmp_path / "marks.csv").write_bytes(data)
    with pytest.raises(UserError, match=message):
        read(tmp_path / "marks.csv")


def test_a_workbooks_dates_and_percentages_are_not_taken_for_numbers(tmp_path):
    path = save_workbook(tmp_path / "a.xlsx", [["Notes"]], [["mark"], [2], [0.5], [None, "x"]])
    book = openpyxl.load_workbook(path)
    tab = book.worksheets[1]
    tab["A3"].number_format = "0%"
    tab["A5"], tab["A6"] = datetime(2027, 5, 1).date(), datetime(2027, 5, 1)
    book.save(path)
    cells = [row[0] for row in read(path).rows.values()]
    assert cells == ["2", "50%", "", "2027-05-01", "2027-05-01 00:00:00"]


@pytest.mark.parametrize(
    ("tabs", "message"),
    [([[["mark"]], [["mark"]]], "2 tabs"), ([[["mark"], *[[]] * MAX_ROWS, [1]]], "100,000 rows")],
    ids=["tabs", "rows"],
)
def test_a_workbook_in_doubt_names_the_cause(tmp_path, tabs, message):
    with pytest.raises(UserError, match=message):
        read(save_workbook(tmp_path / "a.xlsx", *tabs))


def test_a_huge_sheet_is_refused(tmp_path):
    with (tmp_path / "marks.csv").open("wb") as file:
        file.truncate(MAX_BYTES + 1)
    with pytest.raises(UserError, match="50 MB"):
        read(tmp_path / "marks.csv")


def test_an_equal_file_is_left_alone_and_a_killed_runs_leftover_is_cleared(tmp_path):
    path = tmp_path / "new" / "a.csv"
    write_atomically(path, b"one")
    inode = path.stat().st_ino
    path.with_name(".a.csv.partial").write_bytes(b"o")
    write_atomically(path, b"one")
    assert (path.stat().st_ino, list(path.parent.iterdir())) == (inode, [path])


def test_a_private_file_stays_private(tmp_path):
    path = tmp_path / "a.csv"
    path.touch(mode=0o600)
    write_atomically(path, b"two")
    assert (path.read_bytes(), path.stat().st_mode & 0o777) == (b"two", 0o600)


def test_a_failed_write_says_why_and_leaves_nothing(tmp_path):
    (tmp_path / "a.csv").mkdir()
    with pytest.raises(UserError, match="Cannot write"):
        write_atomically(tmp_path / "a.csv", b"one")
    assert [path.name for path in tmp_path.iterdir()] == ["a.csv"]
