import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lms_gradebooks import load, save
from logitlab.errors import UserError
from logitlab.sheets import Marking, MarkSheet, Question, read_marks, write_marks

QUESTIONS = [Question("why_logs", 2, "1 for underflow;\n1 for sums"), Question("odds", 4, "Ratio")]
ANSWERS = {
    "007": {"why_logs": "Products underflow.", "odds": "=SUM(1)"},
    "7": {"why_logs": 'Sums, "not" products;\nthey are easier.', "odds": "1/2"},
    "mar-01": {"why_logs": "Ünö says β", "odds": ""},
}


@pytest.fixture
def sheet(tmp_path):
    write_marks(tmp_path / "marks.csv", QUESTIONS, ANSWERS, MarkSheet())
    return tmp_path / "marks.csv"


def enter(sheet, row, **cells):
    """Type into a row, numbered as in a spreadsheet."""
    rows = load(sheet)
    for name, text in cells.items():
        rows[row - 1][rows[0].index(name)] = text
    save(sheet, rows)


def cell(sheet, row, name):
    rows = load(sheet)
    return rows[row - 1][rows[0].index(name)]


def regrade(sheet, answers=ANSWERS, questions=QUESTIONS):
    write_marks(sheet, questions, answers, read_marks(sheet))


def marking(sheet, student="007", answers=ANSWERS):
    return read_marks(sheet).marking("why_logs", student, answers[student]["why_logs"])


def test_answers_are_laid_out_question_by_question_beside_the_rubric(sheet):
    rows = load(sheet)[1:]
    assert [row[:2] for row in rows] == [[q.name, key] for q in QUESTIONS for key in ANSWERS]
    assert rows[0][2:7] == [QUESTIONS[0].rubric, "Products underflow.", "2", "", ""]
    assert rows[3][3] == "'=SUM(1)"


def test_no_mark_is_not_a_mark_of_zero(sheet):
    enter(sheet, 2, mark="0")
    assert (marking(sheet), marking(sheet, "7")) == (Marking(0.0), Marking(None))


def test_marks_survive_regrades_and_the_sheet_settles(sheet):
    enter(sheet, 2, mark="1.5", comment="-0.5: no sums")
    regrade(sheet)
    first = sheet.read_bytes()
    regrade(sheet, dict(reversed(ANSWERS.items())))
    assert sheet.read_bytes() == first
    assert marking(sheet) == Marking(0.75, "-0.5: no sums")


def test_marks_outlast_a_student_or_question_that_is_missing_for_a_while(sheet):
    enter(sheet, 2, mark="2", comment="Good")
    regrade(sheet, {"7": ANSWERS["7"]})
    assert cell(sheet, 2, "note") == "Not in the latest download."
    regrade(sheet, questions=QUESTIONS[1:])
    regrade(sheet)
    assert marking(sheet) == Marking(1.0, "Good")


def test_marks_survive_what_spreadsheets_do(sheet):
    enter(sheet, 2, mark="1,5", comment="Schön", student="7")
    enter(sheet, 3, mark=" 2 ")
    enter(sheet, 4, mark="0,5", student="01. Mär")
    header, *rows = load(sheet)
    rows = [["Marker", *(name.title() for name in header)], *(["TA", *r] for r in rows[::-1])]
    save(sheet, [["Week 3"], [], *rows, [""] * 10], "utf-16", delimiter=";")
    for _ in range(2):
        found = [marking(sheet, key) for key in ANSWERS]
        assert found == [Marking(0.75, "Schön"), Marking(1.0), Marking(0.25)]
        regrade(sheet)
    first_row = load(sheet, delimiter=";")[1]
    assert (first_row[5], first_row[-1]) == ("1,5", "TA")


CHANGED = {"007": {"why_logs": "Something else."}}


def test_a_changed_answer_waits_until_a_mark_is_entered_again(sheet):
    enter(sheet, 2, mark="1.5", comment="Good")
    for _ in range(3):
        assert marking(sheet, answers=CHANGED) == Marking(changed=True)
        regrade(sheet, CHANGED)
    assert "changed since it was marked 1.5 out of 2" in cell(sheet, 2, "note")
    assert (cell(sheet, 2, "answer"), cell(sheet, 2, "mark")) == ("Something else.", "")
    enter(sheet, 2, mark="1.5")
    regrade(sheet, CHANGED)
    assert marking(sheet, answers=CHANGED) == Marking(0.75, "Good")
    assert cell(sheet, 2, "note") == ""


def test_a_mark_comes_back_with_the_answer_that_it_was_given_to(sheet):
    enter(sheet, 2, mark="1.5")
    regrade(sheet, CHANGED)
    regrade(sheet)
    assert (marking(sheet), cell(sheet, 2, "mark")) == (Marking(0.75), "1.5")


def test_other_spacing_is_the_same_answer(sheet):
    enter(sheet, 2, mark="2")
    assert read_marks(sheet).marking("why_logs", "007", " Products\r\nunderflow. ") == Marking(1.0)


def test_a_mark_keeps_its_share_when_the_points_change(sheet):
    enter(sheet, 2, mark="2")
    regrade(sheet, questions=[Question("why_logs", 10, "")])
    assert marking(sheet) == Marking(1.0)
    assert (cell(sheet, 2, "out_of"), cell(sheet, 3, "out_of")) == ("2", "10")


@pytest.mark.parametrize("mark", ["2.5", "-1", "good", "nan", "1/2", "01. Mai", "50%", "=1+1"])
def test_every_bad_mark_names_its_row(sheet, mark):
    enter(sheet, 2, mark=mark)
    enter(sheet, 4, mark=mark)
    with pytest.raises(UserError, match=r"row 2: .*'007'.* 0 to 2.*\n.*row 4: "):
        read_marks(sheet)


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        ({"id": ""}, "row 2: its id is missing"),
        ({"id": "v2/anything"}, "format 2; upgrade"),
        ({"student": "mar-01"}, "only some columns sorted"),
    ],
)
def test_a_mark_whose_owner_is_in_doubt_is_refused(sheet, cells, message):
    enter(sheet, 2, mark="1", **cells)
    with pytest.raises(UserError, match=message):
        read_marks(sheet)


def test_two_marks_for_one_answer_are_refused(sheet):
    rows = load(sheet)
    save(sheet, [*rows, rows[1]])
    enter(sheet, 2, mark="1")
    with pytest.raises(UserError, match="row 8: a second row"):
        read_marks(sheet)


def test_a_decimal_comma_typed_in_a_text_editor_is_not_read_as_a_whole_number(sheet):
    sheet.write_bytes(sheet.read_bytes().replace(b"underflow.,2,", b"underflow.,2,1,5"))
    with pytest.raises(UserError, match="row 2: more cells"):
        read_marks(sheet)


def test_a_long_answer_fits_a_cell_and_its_end_still_counts(sheet):
    long = {"007": {"why_logs": "word " * 50_000}}
    regrade(sheet, long)
    enter(sheet, 2, mark="2")
    assert len(cell(sheet, 2, "answer")) < 32_767
    assert read_marks(sheet).marking("why_logs", "007", long["007"]["why_logs"] + "!").changed


@settings(derandomize=True, database=None, deadline=None, max_examples=60)
@given(key=st.text(min_size=1), answer=st.text(st.characters(codec=None)))
def test_any_key_and_answer_keep_their_mark(tmp_path_factory, key, answer):
    sheet = tmp_path_factory.mktemp("marks") / "marks.csv"
    answers = {key: {"why_logs": answer}}
    regrade(sheet, answers)
    enter(sheet, 2, mark="1")
    regrade(sheet, answers)
    assert marking(sheet, key, answers) == Marking(0.5)
