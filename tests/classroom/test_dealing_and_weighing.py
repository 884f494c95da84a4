"""Who is dealt which answer, and what a mark's ticks are worth when the rubric changes."""

import json
import shutil
from pathlib import Path

import pytest

from commands import rows, type_marks
from lms_courses import WRITTEN
from logitlab.classroom.marking.assigning import AnswerId, split_among_markers
from logitlab.sheets import write_table
from markers import ITEMS, change_rubric, course_of, hand_in, key_of, marks_of, numbered_answers

SAMPLES = Path(__file__).parents[1] / "data"


def on_pages(course):
    """The numbers of the students on each marker's page."""
    found = {}
    for path in course.out.glob("marking/*.html"):
        desk = path.read_text("utf-8").partition('id="desk">')[2].partition("</script>")[0]
        found[path.stem] = {int(a["text"].split()[1]) for a in json.loads(desk)["answers"]}
    return found


def test_answers_stay_with_their_markers_when_a_latecomer_is_dealt(tmp_path):
    course = course_of(tmp_path, 8, "ta1", "ta2", "ta3")
    before = on_pages(course)
    type_marks(course.sheet, {key_of(0): 1, key_of(1): 2})
    hand_in(course, numbered_answers(9))
    said = course.run("share", "graded", "TA3", "ta2", "ta1")
    assert on_pages(course) == before | {"ta3": {6, 7, 8}}
    send, _, same = said.partition("With the same answers")
    assert "ta3.html: 3 answers, 1 new" in send
    assert "ta1.html: 3 answers, 1 to mark" in same


def test_answers_move_only_when_they_are_taken_from_their_marker(tmp_path):
    course = course_of(tmp_path, 6, "ta1", "ta2")
    type_marks(course.sheet, {key_of(3): 1})
    assert "--take-from" in course.run("share", "graded", "ta3")
    assert on_pages(course) == {"ta1": {0, 1, 2}, "ta2": {3, 4, 5}}
    assert "2 moved to others" in course.run("share", "graded", "ta3", "--take-from", "ta2")
    course.run("share", "graded", "ta4", "--take-from", "ta1")
    assert on_pages(course) == {"ta2": {3}, "ta3": {4, 5}, "ta4": {0, 1, 2}}
    said = course.run("share", "graded", "ta3", "--take-from", "nobody", refused=True)
    assert "dealt to ta2, ta3, ta4" in said


def test_a_changed_answer_goes_to_its_marker_if_they_are_named(tmp_path):
    course = course_of(tmp_path, 4, "ta1", "ta2")
    hand_in(course, ["Answer 0 again", "Answer 1", "Answer 2 again", "Answer 3"])
    course.run("share", "graded", "lead", "ta2")
    assert on_pages(course) == {"lead": {0}, "ta1": {1}, "ta2": {2, 3}}


@pytest.mark.parametrize(
    ("stored", "message"), [('{"format":9}', "has format 9"), ('{"for', "is damaged")]
)
def test_a_deal_that_cannot_be_read_is_refused(tmp_path, stored, message):
    course = course_of(tmp_path, 1, "ta1")
    course.save("graded/state/deal.json", stored)
    assert message in course.run("share", "graded", "ta1", refused=True)


def test_questions_or_students_are_kept_together():
    places = [AnswerId(question, student) for question in "xy" for student in "abcd"]
    by_question = split_among_markers(places, {"1": [], "2": []}, by_student=False)
    assert "".join(by_question.values()) == "11112222"
    by_student = split_among_markers(places, {"1": [], "2": []}, by_student=True)
    assert "".join(by_student.values()) == "11221122"
    late = [AnswerId("x", "e"), AnswerId("y", "e")]
    held = {"2": places[4:], "1": places[:4]}
    assert "".join(split_among_markers(late, held, by_student=False).values()) == "12"


def test_markers_need_names_of_their_own(tmp_path):
    course = course_of(tmp_path, 1)
    assert "name of their own" in course.run("share", "graded", "ta", "TA", refused=True)


def test_an_answer_that_an_override_has_settled_is_dealt_to_nobody(tmp_path):
    course = course_of(tmp_path, 2)
    course.settings("assignments.hw1.overrides.1000.total = 1")
    course.run("share", "graded", "ta1")
    assert on_pages(course) == {"ta1": {1}}


@pytest.fixture
def ticked(tmp_path):
    """Student 0 has the first item, and 1 the last. Student 2 has the first, and a typed 1.5."""
    course = course_of(tmp_path, 3)
    sheet = [["mark", "comment", "met", "follows_ticks", "id"]]
    for row, mark, item in zip(rows(course.sheet), [1, 1, 1.5], [0, 2, 0], strict=True):
        met = "\n".join(f"[{'x' if i == item else ' '}] {text}" for i, text in enumerate(ITEMS))
        sheet.append([mark, "", met, "yes" if mark == 1 else "no", row["id"]])
    write_table(course.root / "page.csv", sheet)
    course.run("marks", "graded", "page.csv")
    return course


def weights(*points, items=ITEMS):
    return list(zip(points, items, strict=True))


def test_the_feedback_says_if_a_mark_is_not_the_sum_of_its_ticks(ticked):
    assert ["by hand" in ticked.feedback(key_of(n)) for n in range(3)] == [False, False, True]


def test_new_weights_reach_every_ticked_mark_and_no_typed_one(ticked):
    old_sheet = shutil.copy(ticked.sheet, ticked.root / "old.csv")
    change_rubric(ticked, weights(2, 0.5, 0.5))
    assert marks_of(ticked) == [2, 0.5, 1.5]
    assert [row["mark"] for row in rows(ticked.sheet)] == ["2", "0.5", "1.5"]
    assert "earlier mark" not in ticked.run("marks", "graded", old_sheet, "page.csv")
    type_marks(ticked.sheet, {key_of(0): (2, "Only a comment."), key_of(1): 1})
    change_rubric(ticked, weights(0.5, 0.5, 2))
    assert marks_of(ticked) == [0.5, 1, 1.5]
    assert "Only a comment." in ticked.feedback(key_of(0))


def test_new_weights_reach_the_homework_beside_a_quiz(ticked):
    ticked.settings("")
    change_rubric(ticked, weights(2, 0.5, 0.5))
    ticked.run("quiz", "quiz1", "hw1", "--sheets", 1)
    key = rows(ticked.root / "quizzes/quiz1/key.csv")[0]
    (sheet, *columns), (number, *answers) = key.keys(), key.values()
    typed = [[sheet, "student", *columns], [number, "1000", *answers]]
    write_table(ticked.root / "typed.csv", typed)
    ticked.run("grade", "quiz1", "typed.csv", "--out", "quiz")
    total = ticked.column("total")[key_of(0)]
    assert f"<td>{total} / 19" in (ticked.root / "quiz/report.html").read_text("utf-8")


def test_new_weights_lower_no_returned_grade_unasked_even_with_a_new_comment(ticked):
    ticked.run("feedback", "graded", "--out", "back.zip", "--plain")
    change_rubric(ticked, weights(2, 0.5, 0.5))
    type_marks(ticked.sheet, {key_of(1): (0.5, "Only a comment.")})
    assert f"{key_of(1)}: It went out as" in ticked.run("marks", "graded")


@pytest.mark.parametrize(
    ("rubric", "marks"),
    [
        (weights(2, 0.5, 0.5, items=ITEMS[::-1]), [0.5, 2, 1.5]),
        (weights(2, 0.5, 0.5, items=[f"Clearly: {ITEMS[0]}", *ITEMS[1:]]), [2, 0.5, 1.5]),
        (weights(2, 1, items=ITEMS[:2]), [2, 0, 1.5]),
    ],
    ids=["reordered", "reworded", "one removed"],
)
def test_ticks_follow_their_items(ticked, rubric, marks):
    change_rubric(ticked, rubric)
    assert marks_of(ticked) == marks


def test_marks_stay_and_the_instructor_is_told_when_an_item_is_added(ticked):
    said = change_rubric(ticked, weights(0.5, 0.5, 1, 1, items=[*ITEMS, "New."]))
    assert marks_of(ticked) == [1, 1, 1.5]
    assert "other items than their marker saw: 2" in said
    assert ["other items" in row["note"] for row in rows(ticked.sheet)] == [True, True, False]


def test_ticks_do_not_pass_to_an_item_that_replaces_theirs_and_the_grades_wait(ticked):
    def complete():
        return list(ticked.column("complete").values())

    said = change_rubric(ticked, weights(2, 0.5, 0.5, items=["Draws a plot.", *ITEMS[1:]]))
    assert (marks_of(ticked), complete()) == ([1, 1, 1.5], ["no", "no", "yes"])
    assert "--confirm other-rubric" in said
    type_marks(ticked.sheet, {key_of(0): 0})
    ticked.run("marks", "graded")
    assert complete() == ["yes", "no", "yes"]
    ticked.grade("--confirm", "other-rubric")
    assert (marks_of(ticked), complete()) == ([0, 1, 1.5], ["yes"] * 3)
    change_rubric(ticked, weights(2, 0.5, 0.5, items=["Has a title.", *ITEMS[1:]]))
    assert complete() == ["yes", "no", "yes"]


@pytest.mark.parametrize("sample", ["format-2-marking", "format-3-marking"])
def test_new_weights_reach_the_ticked_marks_of_every_format(tmp_path, sample):
    course = course_of(tmp_path, 6)
    shutil.copytree(SAMPLES / sample, course.root, dirs_exist_ok=True)
    change_rubric(course, weights(0.5, 0.5, 2))
    course.run("marks", "graded", "hw1-marks-ta1.csv")
    assert marks_of(course) == [None, None, 0.5, 2, None, 0.5]


def test_a_comment_that_came_apart_from_the_mark_is_pointed_out(tmp_path):
    course = course_of(tmp_path, 1)
    type_marks(course.sheet, {key_of(0): 2}, course.root / "ta1.csv")
    type_marks(course.sheet, {key_of(0): ("", "See the plot.")})
    assert "will not see: 1" in course.run("marks", "graded", "ta1.csv")
    assert course.column(WRITTEN) == {key_of(0): "2"}
