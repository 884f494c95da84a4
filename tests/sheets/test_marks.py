"""Mark sheets are written, filled in and read back without losing or moving a mark."""

from itertools import permutations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from lms_gradebooks import load, save, save_workbook
from logitlab.sheets import (
    Marking,
    MarkRecord,
    MarkSheet,
    WrittenQuestion,
    encode_csv,
    mark_sheet_rows,
    read_marks,
)
from logitlab.sheets.marks.record import answer_digest
from logitlab.support.errors import UserError

QUESTIONS = [
    WrittenQuestion("why_logs", 2, 2, "1 for underflow;\n1 for sums"),
    WrittenQuestion("odds", 4, 4, "Ratio"),
]
ANSWERS = {
    "007": {"why_logs": "Products underflow.", "odds": "=SUM(1)"},
    "7": {"why_logs": 'Sums, "not" products;\nthey are easier.', "odds": "1/2"},
    "mar-01": {"why_logs": "Ünö says β", "odds": "[no answer]"},
}
CHANGED = {"007": {"why_logs": "Something else."}}


@pytest.fixture
def sheet(tmp_path):
    regrade(tmp_path / "marks.csv")
    return tmp_path / "marks.csv"


def enter(sheet, row, to=None, **cells):
    """Type into a row, numbered as in a spreadsheet."""
    rows = load(sheet)
    for name, text in cells.items():
        rows[row - 1][rows[0].index(name)] = text
    return save(sheet.with_name(to or sheet.name), rows)


def cell(sheet, row, name):
    rows = load(sheet)
    return rows[row - 1][rows[0].index(name)]


def read(sheet, answers=ANSWERS):
    """Add the sheet's marks to the record beside it. Return the record and the sheet as read."""
    record = MarkRecord(sheet.with_name("marks.jsonl"))
    found = read_marks(sheet, record, answers) if sheet.exists() else MarkSheet()
    record.add(found.marks)
    return record, found


def regrade(sheet, answers=ANSWERS, questions=QUESTIONS):
    """Read the sheet and write it afresh, as `grade` does."""
    record, style = read(sheet, answers)
    rows = mark_sheet_rows(questions, answers, record, style)
    sheet.write_bytes(encode_csv(rows, style.delimiter))


def marking(sheet, student="007", answers=ANSWERS):
    """Read the sheet, and return what the student gets, whichever scale it was given on."""
    found = read(sheet, answers)[0].marking("why_logs", student, answers[student]["why_logs"])
    return replace(found, as_given=())


def test_answers_are_laid_out_question_by_question_beside_the_rubric(sheet):
    rows = load(sheet)[1:]
    assert [row[:2] for row in rows] == [[q.name, key] for q in QUESTIONS for key in ANSWERS]
    assert rows[0][2:7] == [QUESTIONS[0].rubric, "Products underflow.", "2", "", ""]
    assert rows[3][3] == "'=SUM(1)"


def test_no_mark_is_not_a_mark_of_zero(sheet):
    enter(sheet, 2, mark="0")
    assert (marking(sheet), marking(sheet, "7")) == (Marking(0.0), Marking(None))


def test_marks_survive_regrades_and_the_sheet_and_the_record_settle(sheet):
    enter(sheet, 2, mark="1.5", comment="-0.5: no sums")
    regrade(sheet)
    first = sheet.read_bytes(), sheet.with_name("marks.jsonl").read_bytes()
    regrade(sheet, dict(reversed(ANSWERS.items())))
    assert (sheet.read_bytes(), sheet.with_name("marks.jsonl").read_bytes()) == first
    assert marking(sheet) == Marking(0.75, "-0.5: no sums")


def test_marks_outlast_a_student_a_question_or_the_sheet_itself(sheet):
    enter(sheet, 2, mark="2", comment="Good")
    regrade(sheet, {"7": ANSWERS["7"]})
    regrade(sheet, questions=QUESTIONS[1:])
    sheet.unlink()
    regrade(sheet)
    assert (cell(sheet, 2, "mark"), marking(sheet)) == ("2", Marking(1.0, "Good"))


def test_a_changed_mark_leaves_the_old_one_on_record_and_an_old_sheet_does_not_undo_it(sheet):
    old = enter(sheet, 2, to="old.csv", mark="1")
    read(old)
    stored = sheet.with_name("marks.jsonl").read_bytes()
    for mark in "2", "1", "0":
        regrade(sheet)
        assert marking(enter(sheet, 2, mark=mark)) == marking(old) == Marking(int(mark) / 2)
    assert [mark.points for mark in read(sheet)[0].by_id.values()] == [1, 2, 1, 0]
    assert sheet.with_name("marks.jsonl").read_bytes().startswith(stored)


def test_an_emptied_cell_changes_nothing_but_a_mark_can_be_taken_back(sheet):
    regrade(enter(sheet, 2, mark="1", comment="Good"))
    assert marking(enter(sheet, 2, mark="", comment="")) == Marking(0.5, "Good")
    assert read(sheet)[1].emptied == 1
    assert marking(enter(sheet, 2, mark="Unmarked")) == Marking()


def test_sheets_in_any_order_give_the_same_marks_and_conflicts(sheet):
    sheets = [
        enter(sheet, 2, to="a.csv", mark="1"),
        enter(sheet, 2, to="b.csv", mark="2"),
        enter(sheet, 3, to="c.csv", mark="1", comment="Short."),
        enter(sheet, 3, to="d.csv", mark="1.0", comment="Fine."),
    ]
    for order in permutations(sheets):
        sheet.with_name("marks.jsonl").unlink(missing_ok=True)
        for each in order:
            read(each)
        assert marking(sheet).fraction is None
        assert set(marking(sheet).conflict.split(", ")) == {
            "1 of 2 from a.csv",
            "2 of 2 from b.csv",
        }
        assert marking(sheet, "7") == Marking(0.5, "Fine.\nShort.")
    regrade(sheet)
    assert (cell(sheet, 2, "mark"), cell(sheet, 2, "note")[:9]) == ("", "Conflict:")
    assert marking(enter(sheet, 2, mark="2")) == marking(sheets[0]) == Marking(1.0)


def test_joined_sheets_that_disagree_are_a_conflict_between_their_markers(sheet):
    parts = []
    for marker, mark in ("TA 1", "1"), ("TA 2", "2"):
        header, row, *_ = load(enter(sheet, 2, mark=mark))
        parts.append(encode_csv([[*header, "Marker"], [*row, marker]]))
    sheet.write_bytes(b"".join(parts))
    assert set(marking(sheet).conflict.split(", ")) == {"1 of 2 from TA 1", "2 of 2 from TA 2"}


def test_a_comment_without_a_mark_is_kept_for_staff_alone(sheet):
    other = enter(sheet, 2, to="other.csv", mark="1")
    regrade(enter(sheet, 2, comment="Copied?"))
    assert (marking(sheet), cell(sheet, 2, "comment")) == (Marking(), "Copied?")
    assert marking(other) == Marking(0.5)
    regrade(sheet)
    assert "Copied?" in cell(sheet, 2, "note")


def test_marks_survive_what_spreadsheets_do(sheet):
    enter(sheet, 2, mark="1,5", comment="Schön", student="7")
    enter(sheet, 3, mark=" 2 ")
    enter(sheet, 4, mark="0,5", student="01. Mär", answer="ÃœnÃ¶ says")
    header, *rows = load(sheet)
    header, rows = ["Marker", *map(str.title, header)], [["TA", *row] for row in rows[::-1]]
    total = ["", "Total", "", "", "", "", "4"]
    save(sheet, [["Week 3"], [], *rows[4:], header, *rows[:4], total], "utf-16", delimiter=";")
    for _ in range(2):
        found = [marking(sheet, key) for key in ANSWERS]
        assert found == [Marking(0.75, "Schön"), Marking(1.0), Marking(0.25)]
        regrade(sheet)
    first_row = load(sheet, delimiter=";")[1]
    assert (first_row[5], first_row[-1]) == ("1,5", "TA")


def test_a_workbook_is_read_like_the_csv_file(sheet):
    rows = load(enter(sheet, 2, mark="1.5", comment="Two\nlines"))
    workbook = save_workbook(sheet.with_suffix(".xlsx"), rows)
    assert marking(workbook) == Marking(0.75, "Two\nlines")


def test_a_changed_answer_waits_until_a_mark_is_entered_again(sheet):
    enter(sheet, 2, mark="1.5", comment="Good")
    for _ in range(3):
        assert marking(sheet, answers=CHANGED) == Marking(changed=True)
        regrade(sheet, CHANGED)
    assert "marked 1.5 of 2 from marks.csv (“Good”)" in cell(sheet, 2, "note")
    assert (cell(sheet, 2, "answer"), cell(sheet, 2, "mark")) == ("Something else.", "")
    regrade(enter(sheet, 2, mark="1"), CHANGED)
    assert (marking(sheet, answers=CHANGED), cell(sheet, 2, "note")) == (Marking(0.5), "")
    regrade(sheet)
    assert (marking(sheet), cell(sheet, 2, "mark")) == (Marking(0.75, "Good"), "1.5")


def test_a_format_1_row_keeps_the_mark_of_an_earlier_answer(sheet):
    now, before = answer_digest("Something else."), answer_digest("Products underflow.")
    row = ["", "Good", f"v1/why_logs/007/{now}/2/{before}/1.5/2/"]
    save(sheet, [["mark", "comment", "id"], row])
    assert marking(sheet, answers=CHANGED) == Marking(changed=True)
    assert marking(sheet) == Marking(0.75, "Good")


def test_other_spacing_is_the_same_answer(sheet):
    record, _ = read(enter(sheet, 2, mark="2"))
    assert record.marking("why_logs", "007", " Products\r\nunderflow. ") == Marking(
        1.0, as_given=("2",)
    )


def test_a_mark_keeps_its_share_when_the_points_change(sheet):
    enter(sheet, 2, mark="2")
    regrade(sheet, questions=[WrittenQuestion("why_logs", 10, 10, "")])
    assert marking(sheet) == Marking(1.0)
    assert (cell(sheet, 2, "out_of"), cell(sheet, 3, "out_of")) == ("2", "10")


@pytest.mark.parametrize("mark", ["2.5", "-1", "good", "nan", "1/2", "01. Mai", "50%", "=1+1"])
def test_every_bad_mark_names_its_row(sheet, mark):
    enter(sheet, 2, mark=mark)
    enter(sheet, 4, mark=mark)
    with pytest.raises(UserError, match=r"row 2: .*'007'.* 0 to 2.*\n.*row 4: "):
        read(sheet)


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        ({"id": ""}, "row 2: its id is missing"),
        ({"id": "v4/anything"}, "format 4; upgrade"),
        ({"student": "mar-01"}, "row 2: its id belongs to 'why_logs' of '007'"),
        ({"answer": "Ünö says β"}, "row 2: it shows another answer than 'why_logs' of '007'"),
        ({"out_of": "10"}, "row 2: .* its out_of says 10"),
    ],
)
def test_a_row_whose_cells_do_not_belong_together_is_refused(sheet, cells, message):
    header, row, *_ = load(enter(sheet, 2, mark="1", **cells))
    with pytest.raises(UserError, match=message):
        read(save(sheet, [header, row]))


@pytest.mark.parametrize(("column", "text"), [("mark", "1"), ("comment", "Good")])
def test_one_column_that_was_sorted_alone_is_refused(sheet, column, text):
    regrade(enter(sheet, 2, mark="1", comment="Good"))
    enter(enter(sheet, 2, **{column: ""}), 3, **{column: text})
    with pytest.raises(UserError, match=f"row 2: the {column} .* changed places"):
        read(sheet)


def test_a_decimal_comma_typed_in_a_text_editor_is_not_read_as_a_whole_number(sheet):
    sheet.write_bytes(sheet.read_bytes().replace(b"underflow.,2,", b"underflow.,2,1,5"))
    with pytest.raises(UserError, match="row 2: more cells"):
        read(sheet)


def test_a_long_answer_fits_a_cell_and_its_end_still_counts(sheet):
    long = {"007": {"why_logs": "word " * 50_000}}
    regrade(sheet, long)
    record, _ = read(enter(sheet, 2, mark="2"))
    assert len(cell(sheet, 2, "answer")) < 32_767
    assert record.marking("why_logs", "007", long["007"]["why_logs"] + "!").changed


def test_a_lost_record_is_made_again_from_the_sheet_and_a_damaged_one_is_refused(sheet):
    regrade(enter(sheet, 2, mark="1"))
    stored = sheet.with_name("marks.jsonl")
    stored.write_bytes(stored.read_bytes()[:-9])
    with pytest.raises(UserError, match="damaged"):
        read(sheet)
    stored.unlink()
    assert marking(sheet) == Marking(0.5)


@settings(derandomize=True, database=None, deadline=None, max_examples=60)
@given(key=st.text(min_size=1), answer=st.text(st.characters(codec=None)), comment=st.text())
def test_any_key_answer_and_comment_keep_their_mark(tmp_path_factory, key, answer, comment):
    sheet = tmp_path_factory.mktemp("marks") / "marks.csv"
    answers = {key: {"why_logs": answer}}
    regrade(sheet, answers)
    regrade(enter(sheet, 2, mark="1", comment=comment), answers)
    assert marking(sheet, key, answers).fraction == 0.5
    assert len(read(sheet, answers)[0].by_id) == 1
