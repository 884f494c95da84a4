"""The demo's report and feedback pages, in a real browser with no network."""

import os
import shutil

import pytest
from playwright.sync_api import sync_playwright

from commands import grades, logitlab, notebook, rows
from lms_downloads import Handin, gradescope, save_zip

MARKUP = "<script>document.title='run'</script><img src=x onerror=\"document.title='run'\">"


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    root = tmp_path_factory.mktemp("demo")
    logitlab("demo", cwd=root)
    return root / "logitlab-demo" / "graded"


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium")
    if not chromium and not os.environ.get("CI"):
        pytest.skip("chromium is not on PATH")
    with sync_playwright() as playwright:
        flags = ["--disable-background-networking"]
        yield playwright.chromium.launch(executable_path=chromium, args=flags)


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
    assert len(filled) == 28
    assert float(filled["1007"]) == float(table["student007_1007"]["total"])


def test_the_demo_does_not_write_into_a_folder_of_other_things(tmp_path):
    (tmp_path / "course.toml").write_text("seed = 1")
    assert "holds something else" in logitlab("demo", "--out", tmp_path, expect=2)


def test_the_report_says_what_to_reteach_and_who_needs_a_human(browser, demo):
    page = opened(browser, demo / "report.html")
    counts = page.locator("#reteach ~ section h3 > :last-child").all_inner_texts()[:5]
    counts = [int(count.split()[0]) for count in counts]
    assert counts == sorted(counts, reverse=True)
    assert counts[0] > 2
    assert "student012_1012: Unreadable" in page.inner_text("#human + ul")
    assert "student020_1020 and student021_1021" in page.inner_text("#similar ~ ul")
    assert page.locator("#similar ~ ul li").count() == 1


def test_the_roster_sorts_and_leads_to_feedback(browser, demo):
    page = opened(browser, demo / "report.html")
    page.click("#students th:last-child")
    totals = [float(text) for text in page.locator("#students td:last-child").all_inner_texts()]
    assert totals == sorted(float(row["total"]) for row in grades(demo).values())
    page.fill("input", "018")
    page.click("#students td a")
    assert "Graded with a right sigmoid in place of yours" in page.inner_text("body")


@pytest.mark.parametrize("width", [360, 1100])
@pytest.mark.parametrize("name", ["report.html", "students/student018_1018/feedback.html"])
def test_nothing_spills_over_the_side(browser, demo, name, width):
    page = opened(browser, demo / name, width)
    page.evaluate("document.querySelectorAll('details').forEach(d => d.open = true)")
    assert page.evaluate("document.documentElement.scrollWidth") <= width


def test_markup_and_formulas_from_students_stay_text(browser, tmp_path):
    work = notebook(
        logit=f"def logit(p): raise ValueError({MARKUP!r})", likelihood_in_words="=1+1" + MARKUP
    )
    source = save_zip(
        tmp_path / "class.zip", gradescope([Handin("=A1" + MARKUP, 1, {"hw1.ipynb": work})])
    )
    out = tmp_path / "out"
    logitlab("grade", "hw1", source, "--out", out)
    for path in (out / "report.html", *out.glob("students/*/feedback.html")):
        page = opened(browser, path)
        assert page.title() != "run"
        assert page.locator("img").count() == 0
        assert page.inner_text("body").count(MARKUP) >= 2
    for sheet in ("grades.csv", "marks.csv"):
        assert not any(cell.startswith("=") for row in rows(out / sheet) for cell in row.values())
