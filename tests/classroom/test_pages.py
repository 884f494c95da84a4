"""The demo's report and feedback pages, in a real browser with no network."""

import re
import zipfile

import pytest
from playwright.sync_api import expect

from commands import enter_marks, grades, logitlab, notebook, rows
from lms_courses import Course, work
from lms_downloads import Handin, gradescope, moodle, save_zip
from logitlab.assignment import paths
from logitlab.quizzes.drawing import Drills, new_quiz
from logitlab.quizzes.stored import Sheet
from logitlab.render.pages import render_page

NAMES = {1: "Stüdent Ünö", 2: "Student Two"}
PAGES = ["report.html", "similar.html", "marking/ta1.html"]
PAGES += [f"students/student018_1018/{name}.html" for name in ("feedback", "work")]
PAGES += [f"../graded-quiz/{name}.html" for name in ("report", "students/student018_1018/feedback")]
MARKUP = "<script>document.title='run'</script><img src=x onerror=\"document.title='run'\">"


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    root = tmp_path_factory.mktemp("demo")
    logitlab("demo", cwd=root)
    return root / "logitlab-demo" / "graded"


def opened(browser, path, width=1100):
    page = browser.new_page(viewport={"width": width, "height": 800}, offline=True)
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(path.as_uri())
    assert requests == [path.as_uri()]
    return page


def test_the_demo_goes_all_the_way_to_a_gradebook(demo):
    table = grades(demo)
    assert len(table) == 29
    assert len({row["total"] for row in table.values()}) > 10
    assert float(table["student007_1007"]["penalty"]) > 0
    filled = {
        row["ID"]: row["hw1: Likelihood (501)"] for row in rows(demo / "upload.csv") if row["ID"]
    }
    assert len(filled) == 27
    assert "1004" not in filled  # an endless loop, which waits for a human
    assert float(filled["1007"]) == float(table["student007_1007"]["total"])


def test_the_demo_does_not_write_into_a_folder_of_other_things(tmp_path):
    (tmp_path / "course.toml").write_text("seed = 1")
    assert "holds something else" in logitlab("demo", "--out", tmp_path, expect=2)


def test_the_demo_packs_feedback_and_a_terms_table(demo):
    assert len(zipfile.ZipFile(demo.parent / "feedback.zip").namelist()) == 27
    assert len(rows(demo.parent / "term.csv")) == 30  # one student handed in nothing


def test_the_demo_has_a_quiz_beside_the_homework(browser, demo):
    table = grades(demo.with_name("graded-quiz"))
    assert len(table) == 28
    assert len({row["total"] for row in table.values()}) > 4
    term = {row["student"]: row["quiz1"] for row in rows(demo.parent / "term.csv")}
    assert all(term[key] == row["total"] for key, row in table.items() if row["complete"] == "yes")
    page = opened(browser, demo.with_name("graded-quiz") / "report.html")
    expect(page.locator("#human + .card li")).to_have_text([re.compile("row 17: .* is mistyped")])
    key = "student007_1007"
    cells = page.locator(".beside tr", has_text=key).locator("td").all_inner_texts()
    assert cells[1:] == [f"{table[key]['total']} / 10", f"{grades(demo)[key]['total']} / 19"]


@pytest.mark.parametrize("paper", ["A4", "Letter"])
def test_each_of_the_demos_sheets_prints_on_one_page(browser, demo, paper):
    page = opened(browser, demo.parent / "quizzes/quiz1/sheets.html")
    assert page.locator(".sheet").count() == 30
    assert page.locator(".as-typed").count() == 0
    assert page.pdf(format=paper).count(b"/Type /Page\n") == 30


def test_the_five_tallest_problems_of_the_course_fit_on_one_sheet(browser, tmp_path):
    drills = Drills([*paths.assignments()][1:], None)
    quiz = new_quiz("quiz", drills, 1, 1, ())
    problems = [drill.problem(1, "quiz") for drill in drills.by_name.values()]

    def printed(sheet):
        (path := tmp_path / "s.html").write_bytes(render_page("sheets", quiz=quiz, sheets=[sheet]))
        return opened(browser, path)

    page = printed(Sheet(1, problems))
    expect(page.locator("#too-long")).to_be_visible()
    heights = page.eval_on_selector_all(".problem", "all => all.map(one => one.offsetHeight)")
    tallest = sorted(problems, key=lambda problem: heights[problems.index(problem)])[-5:]
    page = printed(Sheet(1, tallest))
    expect(page.locator("#too-long")).to_be_hidden()
    assert page.pdf(format="Letter").count(b"/Type /Page\n") == 1


def test_the_report_says_what_to_reteach_and_who_needs_a_human(browser, demo):
    page = opened(browser, demo / "report.html")
    lost = page.locator("#reteach ~ section > h3 > :last-child").all_inner_texts()
    lost = [float(text.split()[0]) for text in lost]
    assert len(lost) == 5
    assert lost == sorted(lost, reverse=True)
    assert "student012_1012 (work): Unreadable" in page.inner_text("#human + ul")
    # A card's heading pushes its two ends apart. A question's own heading must read as one line.
    expect(page.locator(".prose h3").first).to_have_css("display", "block")


def test_a_lead_shows_both_versions_and_the_whole_work_by_keyboard(browser, demo):
    page = opened(browser, demo / "report.html")
    [lead] = page.locator("#similar ~ ul li").all_inner_texts()
    assert "student020_1020 (work), student021_1021 (work)" in lead
    page.get_by_role("link", name="Compare").press("Enter")
    page.wait_for_selector("#lead-1")
    left, right = (box.bounding_box() for box in page.locator("#lead-1 pre").all()[:2])
    assert left["y"] == right["y"]
    assert "return float(yes)" in "".join(page.locator("#lead-1 mark").all_inner_texts())
    page.get_by_label("The work of student021_1021").first.press("Enter")
    page.wait_for_selector("nav code")
    assert all(part in page.inner_text("body") for part in ("def sigmoid(z", "large raffle"))
    kept = page.get_by_text("kept upload").evaluate("link => link.pathname")
    assert zipfile.ZipFile(kept).namelist() == ["hw1.ipynb"]


def test_search_ignores_accents_and_holds_after_back(browser, tmp_path):
    course = Course(tmp_path)
    course.download(moodle([Handin(name, n, {"a.ipynb": work()}) for n, name in NAMES.items()]))
    page = opened(browser, course.out / "report.html")
    page.fill("input", "uno")
    page.click("#students td a")
    page.go_back()
    expect(page.locator("input")).to_have_value("uno")
    expect(page.locator("#students tbody tr")).to_have_count(1)


def test_the_roster_sorts_and_leads_to_feedback(browser, demo):
    page = opened(browser, demo / "report.html")
    page.click("#students th:last-child")
    totals = [float(text) for text in page.locator("#students td:last-child").all_inner_texts()]
    assert totals == sorted(float(row["total"]) for row in grades(demo).values())
    page.fill("input", "018")
    page.click("#students td a")
    assert "Graded with a right sigmoid in place of yours" in page.inner_text("body")


@pytest.mark.parametrize("name", PAGES)
def test_every_page_fits_and_can_be_read(browser, demo, name):
    page = opened(browser, (demo / name).resolve(), 360)
    page.evaluate("document.querySelectorAll('details').forEach(d => d.open = true)")
    for view in [(360, "dark"), (360, "light"), (1100, "dark")]:
        width, scheme = view
        page.set_viewport_size({"width": width, "height": 800})
        page.emulate_media(color_scheme=scheme)
        assert page.evaluate("document.documentElement.scrollWidth") <= width, view
        red = int(page.evaluate("getComputedStyle(document.body).color")[4:].partition(",")[0])
        assert (red > 128) == (scheme == "dark"), view
        wrapping = "boxes => boxes.map(box => getComputedStyle(box).whiteSpace)"
        assert set(page.eval_on_selector_all("pre:not(.example)", wrapping)) <= {"pre"}, view


def test_markup_and_formulas_from_students_stay_text(browser, tmp_path):
    handed_in = notebook(
        logit=f"def logit(p): raise ValueError({MARKUP!r})", likelihood_in_words="=1+1" + MARKUP
    )
    twins = [Handin("=A1" + MARKUP, n, {"hw1.ipynb": handed_in}) for n in (1, 2)]
    source = save_zip(tmp_path / "class.zip", gradescope(twins))
    out = tmp_path / "out"
    logitlab("grade", "hw1", source, "--out", out, "--jobs", 1)
    enter_marks(out, "1", "=2+2")
    logitlab("term", out, "--out", out / "term.csv")
    for path in out.rglob("*.html"):
        page = opened(browser, path)
        assert page.title() != "run"
        assert page.locator("img").count() == 0
        assert page.inner_text("body").count(MARKUP) >= 2
    for sheet in ("grades.csv", "marks.csv", "term.csv"):
        assert not any(cell.startswith("=") for row in rows(out / sheet) for cell in row.values())
