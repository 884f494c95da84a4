import pytest

from lms_gradebooks import load
from logitlab.errors import UserError
from logitlab.files import write_atomically
from logitlab.sheets import read_marks, write_table
from logitlab.sheets.table import MAX_BYTES, MAX_CELLS, MAX_ROWS, parse_number

HEADER = b"mark,comment,id\n"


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
        (b"PK\x03\x04", "workbook"),
        (HEADER + ",schön,".encode("cp1252"), "CSV UTF-8"),
        (HEADER + b',"open,\n1,,\n', "row 2: a quotation mark"),
        (b"mark,Mark,comment,id\n", "2 columns called 'mark'"),
        (HEADER + b"\n" * MAX_ROWS, "100,000 rows"),
        (HEADER + b"," * MAX_CELLS, "5,000,000 cells"),
    ],
    ids=["empty", "xlsx", "cp1252", "quote", "twice", "rows", "cells"],
)
def test_an_unreadable_sheet_names_the_cause(tmp_path, data, message):
    (tmp_path / "marks.csv").write_bytes(data)
    with pytest.raises(UserError, match=message):
        read_marks(tmp_path / "marks.csv")


def test_a_huge_sheet_is_refused(tmp_path):
    with (tmp_path / "marks.csv").open("wb") as file:
        file.truncate(MAX_BYTES + 1)
    with pytest.raises(UserError, match="50 MB"):
        read_marks(tmp_path / "marks.csv")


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
