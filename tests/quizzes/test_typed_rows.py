"""What typists and spreadsheets do to a row never costs a point in silence."""

from datetime import datetime

import openpyxl
import pytest

from logitlab.kit.drills.problem import ConclusionBox, Mistake, NumberBox, Problem
from logitlab.quizzes.numbering import sheet_numbers
from logitlab.quizzes.places import Pool, Source
from logitlab.quizzes.scoring import score, why_unusable
from logitlab.quizzes.stored import Quiz, Sheet
from logitlab.sheets.quiz_answers import read_answers
from logitlab.support.errors import UserError

BOXES = [
    (NumberBox("Share", "share", 3 / 7, 0.01, (Mistake("odds", 0.75, "Odds."),)),),
    (NumberBox("Factor", "number", 1.234, 0.001), ConclusionBox("Keep?", ("yes", "no"), "no")),
    (NumberBox("Percent", "number", 62.0, 0.5),),
    (NumberBox("Count", "whole", 12, 0),),
]
NUMBER = next(sheet_numbers(47))
QUIZ = Quiz(
    "quiz1",
    ["lab"],
    [Pool([Source("lab", f"d{at}", "", 2, len(boxes))], 1) for at, boxes in enumerate(BOXES)],
    [[Sheet(NUMBER, [Problem(f"d{at}", "", boxes, ()) for at, boxes in enumerate(BOXES)])]],
)
HEADER = "sheet,student,a1,a2,a3,a4,a5"


def outcome(path):
    """Return the points for the file's one row, or "held" or "refused"."""
    [row] = read_answers(path, QUIZ.most_boxes)
    if why_unusable(QUIZ, row):
        return "refused"
    result = score(QUIZ, row, QUIZ.places)
    return "held" if any(exercise.concern for exercise in result.exercises) else result.earned


@pytest.mark.parametrize(
    ("answers", "expected"),
    [
        ("0.43,1.234,no,62,12", 8),
        ('"0,43",1.234,N,62.0,12.00', 8),
        (".43,1.2345,No,62,12,,", 8),
        ("3/7,1.234,no,62,12", 8),
        ("'3/7,1.234,no,62,12", 8),
        ("43%,1.234,no,62,12", 8),
        ("0.75,1.234,yes,61,", 1),
        ("0.9,2,no,-,12", 2),
        ("-", 0),
        ("", "refused"),
        ("0,43,1.234,no,62,12", "refused"),
        ("0.43,1.234,no,51,9,", 4),
        ("0.43,1.234,no,61,9,12", "refused"),
        ("0.43,1.234,no,62,0,", 6),
        ("0,43,1.234,no,62,", "held"),
        ("0.43,1.234,no,51,8", 4),
        ("0.43,1.234,no,12", "held"),
        ("0.43,1.234,no,,62", "held"),
        ("7-Mar,1.234,no,62,12", "held"),
        ("3/7/2027,1.234,no,62,12", "held"),
        ("46453,1.234,no,62,12", "held"),
        ("43,1.234,no,62,12", "held"),
        ("0.43%,1.234,no,62,12", "held"),
        ('0.43,"1,234",no,62,12', "held"),
        ("0.43,1234,no,62,12", "held"),
        ("0.43,1.234,no,620,12", "held"),
        ("0.43,1.234,no,62,120", 6),
        ("0.43,1.234,maybe,62,12", "held"),
        ("0.43,1.234,no,0.62,12", "held"),
        ("0.43,1.234,no,62%,12", "held"),
        ("0.43,1.234,no,62,?", "held"),
        ("0.43,1.234,no,62,#NAME?", "held"),
    ],
)
def test_a_row_counts_as_written_or_is_pointed_out(tmp_path, answers, expected):
    (path := tmp_path / "answers.csv").write_text(f"{HEADER}\n{NUMBER},s1,{answers}\n", "utf-8")
    assert outcome(path) == expected


def test_a_skipped_box_is_named_by_the_shift_that_mends_most(tmp_path):
    (path := tmp_path / "answers.csv").write_text(
        f"{HEADER}\n{NUMBER},s1,0.43,1.234,62,12", "utf-8"
    )
    result = score(QUIZ, read_answers(path, QUIZ.most_boxes)[0], QUIZ.places)
    assert "The answers from a3 on fit one column later." in result.exercises[2].concern


@pytest.mark.parametrize(
    "text",
    [
        "Sheet;Student;A1;A2;A3;A4;A5\n470.015;s1;0,43;1,2340;no;62;12",
        "Quiz 1\n\nnote,a5,a4,a3,a2,a1,student,sheet\nx,12,62,no,1.234,0.43,s1,470015.0",
        f"470015,s1,0.43,1.234,no,62,12\n{HEADER}\n470023,,,,,,\n,s2,,,,,",
    ],
)
def test_the_file_may_be_laid_out_in_other_ways(tmp_path, text):
    (path := tmp_path / "answers.csv").write_text(text.replace("015", str(NUMBER)[3:]), "utf-8")
    assert outcome(path) == 8


@pytest.mark.parametrize(
    ("first", "form", "expected"),
    [
        (0.43, "0%", 8),
        (3 / 7, "0", 8),
        (datetime(2027, 3, 7), "d-mmm", "held"),
        ("=3/7", "", "held"),
    ],
)
def test_a_workbook_gives_its_values(tmp_path, first, form, expected):
    book = openpyxl.Workbook()
    book.active.append(HEADER.split(","))
    book.active.append([NUMBER, 17, first, 1.234, "no", 62, 12])
    book.active["C2"].number_format = form or "General"
    book.save(path := tmp_path / "answers.xlsx")
    assert outcome(path) == expected


def test_a_missing_column_is_not_taken_for_empty_boxes(tmp_path):
    (path := tmp_path / "answers.csv").write_text(HEADER.replace("a4,", ""), "utf-8")
    with pytest.raises(UserError, match="no column a4"):
        outcome(path)
