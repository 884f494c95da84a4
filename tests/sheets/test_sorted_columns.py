"""A column that was sorted alone is refused, and corrections are not."""

import random

import pytest

from commands import edit_sheet
from logitlab.sheets import (
    MarkRecord,
    MarkSheet,
    WrittenQuestion,
    encode_csv,
    mark_sheet_rows,
    read_marks,
)
from logitlab.support.errors import UserError

QUESTIONS = [WrittenQuestion(name, 3, 3, "") for name in ("why", "how")]


class Sheet:
    """A sheet whose `column` has been read with these values. None is an empty cell."""

    def __init__(self, folder, recorded, column="mark", questions=1):
        self.path, self.column = folder / "marks.csv", column
        (folder / "marks.jsonl").unlink(missing_ok=True)
        self.record, self.questions = MarkRecord(folder / "marks.jsonl"), QUESTIONS[:questions]
        self.answers = {
            f"student-{n:03}": {q.name: f"Answer {n} to {q.name}" for q in self.questions}
            for n in range(len(recorded) // questions)
        }
        self.write()
        self.record.add(self.read(recorded))
        self.write()

    def write(self):
        rows = mark_sheet_rows(self.questions, self.answers, self.record, MarkSheet())
        self.path.write_bytes(encode_csv(rows))

    def read(self, values, arrange=list):
        def change(rows):
            typed = zip(rows, values, strict=True)
            return arrange([row | {self.column: "" if v is None else str(v)} for row, v in typed])

        typed = edit_sheet(self.path, change, self.path.with_name("typed.csv"))
        return read_marks(typed, self.record, self.answers).marks


@pytest.mark.parametrize(
    ("recorded", "sorted_alone"),
    [
        ([2, 0, 3, 1, 2, None], [0, 1, 1, 2, 2, 3]),
        ([2, 0, 3, 1, 2, None], [3, 2, 2, 1.5, 1, 0]),
        ([None, 3, None, 1, None, 2], [0, 1, 2, 3, None, None]),
        ([1, 1, 2, 2, 3, None], [1, 1, 2, 2, 2, 3]),
        ([3, 0, 2, None, 1, 0, 3], [3, 0, 0.5, 1, 2, 0, 3]),
        ([None] * 12, [0, 0, 0, 1, 1, 1, 2, 2, 2, 3, 3, 3]),
    ],
    ids=["one unread", "descending", "gaps", "one moves", "a stretch", "all unread"],
)
def test_marks_that_were_sorted_alone_are_refused(tmp_path, recorded, sorted_alone):
    with pytest.raises(UserError, match=r"row \d+: the mark .* changed places"):
        Sheet(tmp_path, recorded).read(sorted_alone)


def test_one_questions_marks_sorted_alone_are_refused(tmp_path):
    sheet = Sheet(tmp_path, [3, 1, 2, None, 2, None, 0, 3], questions=2)
    with pytest.raises(UserError, match="changed places"):
        sheet.read([0, 1, 2, 3, 2, 1, 0, 3])


def test_full_marks_on_two_scales_count_and_marks_in_order_count_in_several_runs(tmp_path):
    assert len(Sheet(tmp_path, [None] * 40, questions=2).read([3] * 20 + [2] * 20)) == 40
    assert len(Sheet(tmp_path, [3] * 20 + [None] * 20).read([3] * 20 + [2] * 20)) == 20


def test_comments_sorted_alone_beside_an_unread_one_are_refused(tmp_path):
    sheet = Sheet(tmp_path, ["Why?", "good", "Short.", None], "comment")
    with pytest.raises(UserError, match=r"the comment .* changed places"):
        sheet.read(["Fine.", "good", "Short.", "Why?"])


@pytest.mark.parametrize(
    ("recorded", "corrected"),
    [
        ([2, 0, 1, 1, 2, None], [3, 1, 2, 2, 3, 0]),
        ([0, 1, 1, 2, 2, None], [1, 2, 2, 3, 3, 3]),
        ([2, 0, 3, 1, 2, None], [3, 3, 3, 3, 3, 3]),
        ([2, 0, 3, None, None, None], [1, 2, 3, 0, 2, 1]),
    ],
    ids=["all raised", "raised and in order", "full marks", "two and the rest"],
)
def test_corrections_of_several_marks_count(tmp_path, recorded, corrected):
    changed = [new for old, new in zip(recorded, corrected, strict=True) if old != new]
    assert [mark.points for mark in Sheet(tmp_path, recorded).read(corrected)] == changed


@pytest.mark.parametrize("seed", range(20))
def test_in_a_class_of_30_any_sort_of_the_column_is_refused_and_none_of_whole_rows(tmp_path, seed):
    rng = random.Random(seed)
    unread = rng.choice([0.05, 0.5, 1])
    recorded = [None if rng.random() < unread else rng.randrange(4) for _ in range(30)]
    typed = [rng.randrange(4) if old is None or rng.random() < 0.2 else old for old in recorded]
    sheet, falling = Sheet(tmp_path, recorded), rng.random() < 0.5
    changed = sum(old != new for old, new in zip(recorded, typed, strict=True))
    for arrange in list, lambda rows: sorted(rows, key=lambda row: row["mark"], reverse=falling):
        assert len(sheet.read(typed, arrange)) == changed
    with pytest.raises(UserError, match="changed places"):
        sheet.read(sorted(typed, reverse=falling))
