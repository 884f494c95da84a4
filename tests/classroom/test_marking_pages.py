"""Markers at their pages, in a real browser with no network, and by keyboard alone."""

import pytest

from commands import edit_sheet, rows, type_marks
from lms_courses import ALL, WRITTEN, Course, points, work
from lms_downloads import Handin, canvas
from lms_gradebooks import Enrolled
from logitlab.classroom.marking_pages import dealt

MARKUP = (
    "<img src=x onerror=\"document.title='run'\"></script><script>document.title='run'</script>"
)


def course_of(root, answers):
    """Student n has the id 1000 + n."""
    course, numbered = Course(root), dict(enumerate(answers, start=1000))
    handins = [Handin(f"Student N{n}", n, {"a.ipynb": work(ALL, a)}) for n, a in numbered.items()]
    course.download(canvas(handins))
    course.export("Canvas", [Enrolled("Student", f"N{n}", str(n), f"s_{n}") for n in numbered])
    return course


class Marker:
    def __init__(self, browser, course, name, **options):
        self.context = browser.new_context(offline=True, **options)
        self.path, self.saved = course.out / "marking" / f"{name}.html", 0
        self.open()

    def open(self):
        self.page = self.context.new_page()
        requests = []
        self.page.on("request", lambda request: requests.append(request.url))
        self.page.goto(self.path.as_uri())
        assert requests == [self.path.as_uri()]

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def write(self, text):
        self.press("c")
        self.page.keyboard.type(text)
        self.press("Enter")

    def answer(self):
        return self.page.evaluate(
            "document.querySelector('#answers .prose:not([hidden])').innerText"
        )

    def save(self):
        with self.page.expect_download() as download:
            self.press("s")
        self.saved += 1
        download.value.save_as(path := self.path.with_suffix(f".{self.saved}.csv"))
        return path


def test_three_markers_mark_200_and_every_mark_reaches_the_upload(browser, tmp_path):
    met = [[item for item in (1, 2, 3) if n >> (item - 1) & 1] for n in range(200)]
    course = course_of(tmp_path, [f"Answer {n} meets {met[n]}" for n in range(200)])
    course.run("share", "graded", "ta1", "ta2", "ta3")
    sheets, seen = [], []
    for name in ("ta1", "ta2", "ta3"):
        marker = Marker(browser, course, name)
        total = int(marker.page.inner_text("#count").split()[2])
        assert total in (66, 67)
        for done in range(total):
            if name == "ta2" and done == total // 2:
                marker.page.close()
                marker.open()
            seen.append(number := int(marker.answer().split()[1]))
            marker.press(*map(str, met[number]), "Enter")
        assert "All are marked" in marker.page.inner_text("#notice")
        sheets.append(marker.save())
    assert sorted(seen) == list(range(200))
    course.run("marks", "graded", *sheets)
    assert course.upload() == {str(1000 + n): points(ALL) + len(met[n]) for n in range(200)}
    feedback = course.feedback("n1005student_1005")
    assert [part[0] for part in feedback.split('aria-label="')[1:]] == ["M", "N", "M"]
    assert "No written answer waits" in course.run("share", "graded", "ta1")
    assert not list(course.out.glob("marking/*.html"))


@pytest.fixture
def course(tmp_path):
    course = course_of(tmp_path, ["One $\\frac{4}{7}$", "Two"])
    course.run("share", "graded", "ta1")
    return course


def test_names_are_hidden_until_asked_for_and_formulas_are_drawn(browser, course):
    marker = Marker(browser, course, "ta1")
    assert "student" not in marker.page.inner_text("body").lower()
    assert "$" not in marker.page.inner_text("body")
    assert marker.page.locator("#answers mfrac").count() == 1
    marker.page.check("#named")
    assert "by n100" in marker.page.inner_text("#answers")


def test_a_comment_is_typed_once_and_then_has_a_key(browser, course):
    marker = Marker(browser, course, "ta1")
    marker.write('=Say "why", sqm 12.')
    marker.press("Enter", "q", "m", "1", ",", "5", "Enter")
    sheet = marker.save()
    assert not any(cell.startswith("=") for row in rows(sheet) for cell in row.values())
    course.run("marks", "graded", sheet)
    assert sorted(course.column(WRITTEN).values()) == ["0", "1.5"]
    for key in course.column(WRITTEN):
        assert '>=Say "why", sqm 12.<' in course.feedback(key)


def test_a_typed_mark_stands_for_its_own_answer_and_no_other(browser, course):
    marker = Marker(browser, course, "ta1")
    marker.press("m", "2", "Enter", "Enter", "ArrowLeft", "1")
    assert [row["mark"] for row in rows(marker.save())] == ["2", "0"]


def test_a_double_click_gives_one_mark(browser, course):
    marker = Marker(browser, course, "ta1")
    marker.page.dblclick("#next")
    assert marker.page.inner_text("#count") == "1 of 2 marked"


def test_a_mark_changed_in_the_saved_sheet_counts_without_its_ticks(browser, course):
    marker = Marker(browser, course, "ta1")
    marker.press("1", "2", "Enter", "1", "2", "Enter")
    course.run("marks", "graded", sheet := marker.save())
    course.run("marks", "graded", edit_sheet(sheet, lambda s: [row | {"mark": "0"} for row in s]))
    assert set(course.column(WRITTEN).values()) == {"0"}
    assert not any("Not met" in course.feedback(key) for key in course.column(WRITTEN))


def test_an_answer_that_an_override_has_settled_waits_for_nobody(course):
    course.settings("assignments.hw1.overrides = { 1000.total = 1, 1001.total = 2 }")
    assert "to mark" not in course.run("marks", "graded")


def test_only_marks_that_were_given_are_saved(browser, course):
    marker = Marker(browser, course, "ta1")
    marker.press("1", "ArrowRight", "m", "9", "Enter", "s")
    assert marker.page.inner_text("#count") == "0 of 2 marked"
    marker.page.fill("#points", "2")
    marker.press("Enter")
    assert [row["mark"] for row in rows(marker.save())] == ["2"]


@pytest.mark.parametrize("order", [1, -1])
def test_a_later_sheet_from_one_page_corrects_the_earlier_in_any_order(browser, course, order):
    marker = Marker(browser, course, "ta1")
    marker.press("1", "Enter", "1", "Enter")
    sheets = [marker.save()]
    marker.press("2")
    sheets.append(marker.save())
    for sheet in [*sheets[::order], sheets[0]]:
        course.run("marks", "graded", sheet)
    assert sorted(course.column(WRITTEN).values()) == ["1", "2"]


def test_two_people_at_one_page_still_give_a_conflict_which_a_new_page_settles(browser, course):
    for keys in (["1"], ["1", "2"]):
        marker = Marker(browser, course, "ta1")
        marker.press(*keys, "Enter", "Enter")
        course.run("marks", "graded", marker.save())
    assert sorted(course.column(WRITTEN).values()) == ["", "0"]
    course.run("share", "graded", "lead")
    marker = Marker(browser, course, "lead")
    assert "Conflict" in marker.page.inner_text("#note")
    marker.press("1", "2", "3", "Enter")
    course.run("marks", "graded", marker.save())
    assert sorted(course.column(WRITTEN).values()) == ["0", "3"]


def test_the_spreadsheet_can_go_on_from_the_page(browser, course):
    marker = Marker(browser, course, "ta1")
    marker.press("1", "Enter", "1", "Enter")
    course.run("marks", "graded", sheet := marker.save())
    one, two = course.column(WRITTEN)
    type_marks(course.sheet, {one: (1, "Only a comment."), two: 3})
    course.run("marks", "graded", sheet)
    assert course.column(WRITTEN) == {one: "1", two: "3"}
    assert "Not met" in course.feedback(one)
    assert "Not met" not in course.feedback(two)


def test_a_browser_that_stores_nothing_says_so_and_still_saves(browser, course):
    marker = Marker(browser, course, "ta1")
    marker.context.add_init_script("Storage.prototype.setItem = () => { throw new Error() }")
    marker.open()
    marker.press("1", "Enter")
    assert "keeps no progress" in marker.page.inner_text("#notice")
    assert len(rows(marker.save())) == 1


def test_markup_in_answers_and_comments_stays_text(browser, tmp_path):
    tricks = [MARKUP, f"$\\text{{{MARKUP}}}$", "$\\href{javascript:1}{x}$ [a](b) ![c](d) <a:b>"]
    tricks += ["4*3*2 &lt; p*p"]
    course = course_of(tmp_path, ["\n\n".join([*tricks, "$" + "{" * 400 + "$"])])
    course.run("share", "graded", "ta1")
    marker = Marker(browser, course, "ta1")
    marker.write(MARKUP)
    assert marker.page.inner_text("body").count(MARKUP) >= 2
    assert "4*3*2 < p*p" in marker.answer()
    assert marker.page.locator("img, [href]").count() == 0
    assert marker.page.title() != "run"


def test_by_student_keeps_each_students_answers_together():
    sheet = [{"student": s, "question": q, "id": q + s} for q in "xy" for s in "abcd"]
    assert [{r["question"] for r in hand} for hand in dealt(sheet, 2, False)] == [{"x"}, {"y"}]
    assert [{r["student"] for r in hand} for hand in dealt(sheet, 2, True)] == [{*"ab"}, {*"cd"}]


def test_markers_need_names_of_their_own(course):
    assert "name of their own" in course.run("share", "graded", "ta", "TA", refused=True)
