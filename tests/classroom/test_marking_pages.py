"""Markers at their pages, opened as files with no network, in Chromium and in Firefox."""

import json
import os
import shutil
from pathlib import Path

import pytest

from answer_notebooks import answered, picture, prose
from browsers import ChromiumProfile, wait_for
from commands import edit_sheet, logitlab, rows, type_marks
from lms_courses import ALL, WRITTEN, Course, points
from logitlab.sheets import MarkRecord
from markers import (
    ITEMS,
    Marker,
    change_rubric,
    course_of,
    hand_in,
    key_of,
    marks_of,
    numbered_answers,
)
from random_marking import RandomMarker

SEEDS = int(os.environ.get("LOGITLAB_MARKING_SEEDS", "1"))  # more, for a long run
SAMPLES = Path(__file__).parents[1] / "data"
MARKUP = (
    "<img src=x onerror=\"document.title='run'\"></script><script>document.title='run'</script>"
)
IS_IN_VIEW = """[...document.querySelectorAll("%s")].map(element => {
  const box = element.getBoundingClientRect();
  return element.contains(document.elementFromPoint(box.x + box.width / 2, box.bottom - 3));
})"""


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    return course_of(tmp_path_factory.mktemp("shared"), 3, "ta1")


@pytest.fixture
def course(shared, tmp_path):
    """Three answers, all on the page of ta1."""
    copy = Course(shutil.copytree(shared.root, tmp_path / "course"))
    copy.system = shared.system
    return copy


@pytest.fixture
def marker(new_profile, course):
    return Marker(new_profile(), course)


@pytest.fixture(scope="module")
def pictured(tmp_path_factory):
    """Two notebooks, really graded, each with a picture for its answer."""
    course = Course(tmp_path_factory.mktemp("pictured"))
    for colour in "red", "blue":
        answer = prose("![](attachment:scan.png)", scan=picture(colour))
        course.save(f"class/{colour}.ipynb", answered(answer))
    logitlab("grade", "hw1", "class", "--out", "graded", "--jobs", 1, cwd=course.root)
    course.run("share", "graded", "ta1")
    return course


def in_page_order(course, order=(2, 1, 0)):
    """The marks of the three answers, which the page shows in an order of its own."""
    return [marks_of(course)[number] for number in order]


def test_three_markers_mark_200_and_every_mark_reaches_the_upload(browser, tmp_path):
    met = [[item for item in (1, 2, 3) if n >> (item - 1) & 1] for n in range(200)]
    course = course_of(tmp_path, 200, "ta1", "ta2", "ta3")
    profile, sheets, seen = ChromiumProfile(browser), [], []
    for name in ("ta1", "ta2", "ta3"):
        marker = Marker(profile, course, name)
        total = int(marker.text("#count").split()[2])
        assert total in (66, 67)
        for done in range(total):
            if name == "ta2" and done == total // 2:
                marker.reload()
            seen.append(number := marker.number())
            marker.press(*map(str, met[number]), "Enter")
        assert "All are marked" in marker.notice()
        sheets.append(marker.save())
        profile.forget()
    assert sorted(seen) == list(range(200))
    course.run("marks", "graded", *sheets)
    assert course.upload() == {str(1000 + n): points(ALL) + len(met[n]) for n in range(200)}
    assert "No written answer waits" in course.run("share", "graded", "ta1")


def test_answers_are_drawn_without_names_and_markup_stays_text(new_profile, tmp_path):
    tricks = [MARKUP, f"$\\text{{{MARKUP}}}$", "$\\href{javascript:1}{x}$ </template> <a:b>"]
    typed = "\n\n".join(["One $\\frac{4}{7}$", *tricks, "$" + "{" * 400 + "$"])
    course = hand_in(Course(tmp_path), [typed])
    course.run("share", "graded", "ta1")
    marker = Marker(new_profile(), course)
    marker.write(MARKUP)
    marker.press("v", "a")
    assert marker.text("#raw") == typed
    assert MARKUP in marker.text("#comments")
    assert marker.count("#answer mfrac") == 1
    assert marker.count("img, [href], #answer script") == 0
    assert marker.js("document.title") != "run"
    assert "n1000" not in marker.text("body").lower()
    marker.click("#named")
    assert "n1000" in marker.text("#name").lower()


def test_only_the_picture_in_view_is_in_the_page_and_it_can_be_enlarged(new_profile, pictured):
    marker = Marker(new_profile(), pictured)
    width = "document.querySelector('%s img').getBoundingClientRect().width"
    assert marker.count("img") == 1
    wait_for(lambda: marker.js(width % "#answer") == 40)
    marker.click("#answer img")
    assert marker.js(width % "#enlarged") > 1000
    marker.press("Enter", "z", "z", "Escape", "Enter")
    assert marker.marked() == 1


def test_a_comment_is_typed_once_and_a_typed_mark_is_for_one_answer(marker, course):
    marker.write('=Say "why", sqm 12.')
    marker.press("Enter", "q", "m", *"1,5", "Enter", "m", "9", "Enter")
    assert "from 0 to 3" in marker.notice()
    marker.press("Escape", "Enter")
    sheet = marker.save()
    assert not any(cell.startswith("=") for row in rows(sheet) for cell in row.values())
    course.run("marks", "graded", sheet)
    assert in_page_order(course) == [0, 1.5, 0]
    assert [row["comment"] for row in rows(course.sheet)] == ["", *['\'=Say "why", sqm 12.'] * 2]


def test_a_correction_in_an_old_tab_is_never_called_saved_unless_it_is(marker, course):
    marker.press("1", "Enter")
    marker.send()
    hand_in(course, numbered_answers(4))
    course.run("share", "graded", "ta1")
    new = marker.second_tab()
    marker.bring_to_front()
    marker.press("ArrowLeft", "2")
    new.bring_to_front()
    wait_for(lambda: "Not in a sheet yet: 1 answer" in new.notice())
    new.find(3)
    new.press("3", "Enter")
    new.send()
    assert marks_of(course) == [None, None, 2, 1]
    marker.bring_to_front()
    wait_for(lambda: "Saved" in marker.notice())
    assert len(rows(marker.save())) == 2  # the latecomer's too, which this tab does not show


def test_progress_outlasts_new_points_and_new_weights(marker, course):
    marker.press("1", "Enter", "1", "m", "2", "Enter")
    course.settings(f"assignments.hw1.points.{WRITTEN} = 12")
    change_rubric(course, list(zip([3, 2, 1], ITEMS, strict=True)))
    course.run("share", "graded", "ta1")
    marker.reload()
    assert marker.marked() == 2
    shown = []
    for _ in range(2):
        marker.press("ArrowLeft")
        shown.insert(0, marker.mark_in_box())
    assert shown == ["6", "8"]
    marker.send()
    assert in_page_order(course) == [6, 8, None]


def test_a_page_without_its_progress_says_so_and_resumes_from_its_sheet(new_profile, course):
    marker = Marker(new_profile(), course)
    marker.write("Why?")
    marker.press("1", "Enter", "m", "2", "Enter", "3")
    first = marker.save()
    moved = Marker(new_profile(), course, path=Path(shutil.copy(marker.path, course.root)))
    assert moved.marked() == 0
    assert "Load a sheet" in moved.notice()
    others = edit_sheet(first, lambda s: s[1].update(marker="ta2"), course.root / "other.csv")
    assert "not loaded. It is the sheet of ta2" in moved.load(others)
    assert "not loaded" in moved.load(course.sheet)
    assert moved.marked() == 0
    assert "Saved" in moved.load(first)
    moved.press("2", "ArrowRight", "q", "ArrowRight", "Enter")
    course.run("marks", "graded", moved.save(), first)
    assert in_page_order(course) == [2, 2, 1]
    assert [row["comment"] for row in rows(course.sheet)] == ["", "Why?", "Why?"]


def test_a_moved_page_has_its_marks_or_says_where_they_are(marker, course):
    """Firefox keeps a storage for each file, and Chromium one for all."""
    marker.press("1", "Enter")
    moved = marker.second_tab(Path(shutil.copy(marker.path, course.root / "ta1 (1).html")))
    expected = (1, False) if isinstance(marker.profile, ChromiumProfile) else (0, True)
    assert (moved.marked(), "Load a sheet" in moved.notice()) == expected


def test_corrections_made_apart_in_two_browsers_are_a_conflict(new_profile, course):
    one, two = (Marker(new_profile(), course) for _ in range(2))
    two.press("1", "Enter")
    sheet = two.save()
    two.press("ArrowLeft", "2", "3")
    two.send()
    one.bring_to_front()
    one.load(sheet)
    one.press("1")
    one.send()
    assert in_page_order(course) == [None] * 3
    course.run("share", "graded", "lead")
    lead = Marker(new_profile(), course, "lead")
    assert "Conflict" in lead.text("#note")
    lead.press("1", "2", "Enter")
    lead.send()
    assert in_page_order(course) == [2, None, None]


def test_a_comment_is_reworded_or_withdrawn_everywhere_and_keys_stay(marker, course):
    for text in "One", "Two", "Three":
        marker.write(text)
    marker.press("Enter", "q", "w", "Enter")
    marker.send()
    course.run("share", "graded", "ta1")
    marker.reload()
    marker.click("[data-comment=One] .edit", times=2)
    assert "on 2 answers" in marker.text("#editor")
    marker.click("#withdraw", times=2)
    marker.click("[data-comment=Two] .edit")
    marker.js("document.querySelector('#editor-text').select()")
    marker.press(*"Second", "Enter", "q", "e", "Enter")
    marker.send()
    assert [row["comment"] for row in rows(course.sheet)] == ["Three", "Second", "Second\nThree"]
    course.run("share", "graded", "ta1")
    marker.reload()
    marker.press("ArrowRight", *"we", "ArrowRight", *"we")  # a swap, which no sort has made
    marker.send()
    assert [row["comment"] for row in rows(course.sheet)] == ["Second", "Three", "Second\nThree"]


@pytest.mark.parametrize("by", ["mouse", "touch"])
def test_no_click_is_lost_after_typing_and_a_double_click_gives_one_mark(marker, course, by):
    marker.write("Why?")
    marker.click("#next", times=2 if by == "mouse" else 1, by=by)
    assert marker.marked() == 1
    marker.click("#points", by=by)
    marker.type("2")
    marker.click("#comments label", by=by)
    marker.click("#typed", by=by)
    marker.type("Short.")
    marker.click("#next", by=by)
    marker.click("#points", by=by)
    marker.type("1")
    marker.click("#next", by=by)
    course.run("marks", "graded", marker.save(lambda: marker.click("#save", by=by)))
    assert in_page_order(course) == [0, 2, 1]
    assert [row["comment"] for row in rows(course.sheet)] == ["", "Why?\nShort.", "Why?"]


def test_shift_and_enter_does_not_end_a_comment(marker):
    marker.press("c", *"one")
    keys = "{ key: 'Enter', shiftKey: true, bubbles: true }"
    marker.js(f"document.activeElement.dispatchEvent(new KeyboardEvent('keydown', {keys}))")
    marker.press(*" two", "Enter")
    assert "one two" in marker.text("#comments")


def test_stray_keys_give_nothing_and_a_mark_can_be_taken_back(marker, course):
    marker.click("#as-typed summary")
    marker.press("Enter", "c", *"half", "Escape")
    assert (marker.marked(), marker.text("#comments")) == (0, "")
    marker.press("Enter", "Enter")
    marker.send()
    assert [row["comment"] for row in rows(course.sheet)] == [""] * 3
    marker.press("ArrowLeft", "x")
    marker.send()
    assert in_page_order(course) == [0, None, None]
    type_marks(course.sheet, {key_of(2): 3})
    course.run("share", "graded", "ta1")
    marker.reload()
    marker.press("ArrowLeft")
    assert (marker.mark_in_box(), "from marks.csv" in marker.text("#note")) == ("3", True)
    marker.click("#take-back")
    marker.send()
    assert marks_of(course) == [None] * 3


def test_ticks_and_comments_without_a_mark_are_shown_and_told_of(new_profile, course):
    type_marks(course.sheet, {key_of(2): ("", "See the plot.")})
    assert "still no mark: 1" in course.run("share", "graded", "ta1")
    marker = Marker(new_profile(), course)
    assert marker.text("#comments .choice:has(:checked) span") == "See the plot."
    marker.press("1", "Enter", "1", "ArrowRight")
    assert "Started, but not given a mark: 1 answer" in marker.notice()
    assert "still no mark: 1" in marker.send()
    assert in_page_order(course) == [1, None, None]
    assert "See the plot." in course.feedback(key_of(2))


def test_the_rubric_and_the_controls_stay_in_view(new_profile, tmp_path):
    course = hand_in(Course(tmp_path), ["A long answer.\n\n" * 200])
    course.run("share", "graded", "ta1")
    marker = Marker(new_profile(), course)
    for letter in "abcdefghijkl":
        marker.write(letter)
    marker.js("document.querySelector('#answer').lastElementChild.scrollIntoView()")
    controls = "#save, #typed, #points, #controls button"
    assert marker.js(IS_IN_VIEW % f"{controls}, .rubric .choice") == [True] * 10
    marker.resize(390, 700)
    assert marker.js(IS_IN_VIEW % controls) == [True] * 7
    assert marker.js("document.documentElement.scrollWidth") <= 390


def test_any_answer_is_one_jump_away_and_those_with_an_item_are_listed(marker):
    marker.write("Why?")
    marker.press("1", "Enter", "2", "Enter", "1", "Enter", "a", "1", "Enter")
    assert marker.text("#place") == "Answer 1 of 3, marked"
    marker.click(".rubric .carriers")
    assert marker.text("#listed").split() == ["1", "Answer", "2", "1", "3", "Answer", "0", "1"]
    marker.press("ArrowRight")
    assert marker.number() == 0
    marker.click("#comments .carriers")
    marker.click("#listed button:not([hidden])")
    assert (marker.number(), marker.count(".answer")) == (2, 1)


def test_sheets_from_one_page_count_in_any_order_and_can_be_edited(marker, course):
    marker.press("1", "Enter", "1", "Enter", "1", "Enter")
    early = marker.save()
    marker.press("2", "ArrowLeft", "1", "3")
    late = marker.save()
    for sheet in late, early:
        course.run("marks", "graded", sheet)
    assert in_page_order(course) == [1, 1, 2]
    course.run("marks", "graded", edit_sheet(late, lambda sheet: sheet[0].update(mark="0")))
    assert in_page_order(course) == [0, 1, 2]
    record = MarkRecord(course.out / "state/marks.jsonl")
    items = [record.marking(WRITTEN, key_of(n), f"Answer {n}").items for n in (2, 1)]
    assert items == [[], list(zip(ITEMS, [False, False, True], strict=True))]


def test_a_browser_that_stores_nothing_says_so_and_still_saves(marker):
    marker.js("void (Storage.prototype.setItem = () => { throw new Error() })")
    marker.press("1", "Enter")
    assert "keeps no progress" in marker.notice()
    assert len(rows(marker.save())) == 1


def test_another_class_marks_stay_out_of_the_sheet(marker, course, tmp_path):
    marker.press("1", "Enter")
    other = hand_in(Course(tmp_path / "next term"), ["Answer 7"])
    other.run("share", "graded", "ta1")
    shutil.copy(other.out / "marking/ta1.html", marker.path)
    marker.reload()
    marker.press("Enter")
    assert [row["answer"] for row in rows(marker.save())] == ["Answer 7"]


@pytest.mark.parametrize("sample", ["format-2-marking", "format-3-marking"])
def test_stored_marks_sheets_and_unsent_progress_count(new_profile, tmp_path, sample):
    """ta1 has given 1 and saved, given 2.5 and started a third. ta2's two marks have been read."""
    course = course_of(tmp_path, 6)
    shutil.copytree(SAMPLES / sample, course.root, dirs_exist_ok=True)
    hand_in(course, numbered_answers(8))
    course.run("share", "graded", "ta2", "ta1")
    marker = Marker(new_profile(), course)
    stored = json.loads((course.root / "ta1-storage.json").read_bytes())
    marker.js(f"void (localStorage.clear(), Object.assign(localStorage, {json.dumps(stored)}))")
    marker.reload()
    assert marker.marked() == 2
    marker.find(0)
    marker.press("Enter")
    marker.find(2)
    marker.press("2")
    course.run("marks", "graded", marker.save(), "hw1-marks-ta1.csv")
    assert marks_of(course) == [1, 2.5, 2, 2, None, 1, None, None]
    assert "Why?" in course.feedback(key_of(0))
    elsewhere = Marker(new_profile(), course)
    assert "Loaded" in elsewhere.load(course.root / "hw1-marks-ta1.csv")
    assert elsewhere.marked() == 1


@pytest.mark.parametrize("seed", range(SEEDS))
def test_whenever_it_says_saved_every_mark_is_in_the_sheet(new_profile, tmp_path, seed):
    marker = RandomMarker(new_profile, tmp_path, seed)
    marker.run(steps=80)
    assert marker.times_saved
    marker.send()
    given = {number for number, work in marker.work.items() if work.is_given}
    assert {n for n, mark in enumerate(marks_of(marker.course)) if mark is not None} == given
