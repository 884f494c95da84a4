"""The report and a term's table say what grades.csv says."""

import statistics

import pytest
from bs4 import BeautifulSoup

import lms_gradebooks
from commands import enter_marks, grades, logitlab, notebook, rows, type_marks, write_class
from lms_courses import ALL, LATE_POLICY, Course, work
from lms_downloads import Handin, canvas, save_zip
from lms_gradebooks import Enrolled
from logitlab.assignment.bank import default_bank


def report(out):
    return BeautifulSoup((out / "report.html").read_bytes(), "html.parser")


def text_after(page, heading):
    return page.select_one(f"#{heading} + *").get_text()


@pytest.fixture
def course(tmp_path):
    course = Course(tmp_path)
    handins = [
        Handin(f"S N{n}", 100 + n, {"a.ipynb": work(n)}, late=n == 5) for n in range(ALL + 1)
    ]
    course.settings(LATE_POLICY)
    course.download(canvas([*handins, Handin("S Pdf", 200, {"a.pdf": b"%PDF"})]))
    return course


def test_every_figure_counts_overrides_marks_and_penalties(course):
    course.settings(
        LATE_POLICY
        + """days_late.105 = 2
        overrides.100.sigmoid = 2
        overrides.108 = { log_likelihood = 0, reason = "Not <own> work." }"""
    )
    type_marks(course.sheet, {row["student"]: n % 4 for n, row in enumerate(rows(course.sheet))})
    course.run("marks", "graded")
    page, worth = report(course.out), default_bank("hw1").points
    table = [row for row in grades(course.out).values() if row["status"] == "graded"]
    median = statistics.median(float(row["total"]) for row in table)
    assert f"The median total is {median:g} of 19." in page.get_text()
    lost = {name: sum(worth[name] - float(row[name]) for row in table) for name in worth}
    cards = [[part.get_text() for part in h.select("span")] for h in page.select("section > h3")]
    expected = sorted((name for name in worth if lost[name]), key=lambda name: -lost[name])
    assert cards == [[name, f"{lost[name]:g} points lost"] for name in expected]
    for line in page.select("#questions tr")[1:]:
        name = line.code.get_text()
        mean = 1 - lost[name] / len(table) / worth[name]
        assert line.select_one(".number").contents[0].strip() == f"{mean:.0%}"
    overrides = text_after(page, "overrides")
    assert "sigmoid is 2" in overrides
    assert "Not <own> work." in overrides
    best = page.select_one('tr[data-names^="n8s_108"] .soft').get_text()
    assert best.startswith("log_likelihood")
    assert "✗ <code>log_" in course.feedback("n8s_108")


def test_a_settled_case_leaves_needs_a_human_and_an_open_one_is_explained(course):
    enter_marks(course.out, "1")
    course.settings(LATE_POLICY + "overrides.200.sigmoid = 2")
    course.run("marks", "graded")
    assert len(report(course.out).select("#human + ul > li")) == 2
    assert "a penalty may still come off" in course.feedback("n5s_105")
    assert "This total is not final" in course.feedback("pdfs_200")
    course.settings(LATE_POLICY + "overrides.200.total = 2\ndays_late.105 = 0")
    assert "Needs a human" not in course.run("marks", "graded")
    assert text_after(report(course.out), "human") == "None."
    assert "so far" not in course.feedback("pdfs_200") + course.feedback("n5s_105")


def test_an_uncatalogued_error_and_a_concept_question_get_one_card_each(tmp_path):
    wrong = "def log_likelihood(beta, X, y): return np.sum(y * (X @ beta)) - {}"
    options = ['["a"]', '["b"]', '["a", "b"]', '["c"]']
    notebooks = {
        f"student-{n:03}": notebook(
            log_likelihood=wrong.format("len(y)"), independence=f"independence = {option}"
        )
        for n, option in enumerate(options)
    }
    source = write_class(tmp_path / "class", notebooks)
    logitlab("grade", "hw1", source, "--out", tmp_path / "out", "--jobs", 1)
    first, second = report(tmp_path / "out").select("section.card")
    assert [len(card.select(".loss")) for card in (first, second)] == [1, 3]
    assert "4 students" in first.select_one(".loss summary").get_text()
    assert first.select("math")
    assert "$" not in first.get_text()
    assert "Both partners in 250 couples" in second.get_text()


def test_a_terms_table_has_totals_and_the_mistakes_that_persist(tmp_path):
    in_hw1 = "import math\ndef logit(p): return math.log(p / (1 - p))"
    in_hw3 = """import math
def chi2_pdf(x, df):
    h = df / 2
    return math.exp((h - 1) * math.log(x) - x / 2 - h * math.log(2) - math.lgamma(h))"""
    classes = {
        "hw1": {101: in_hw1, 102: in_hw1, 103: in_hw1},
        "hw3": {101: in_hw3, 102: "def reject(p_value, alpha): return p_value < alpha"},
    }
    for name, scripts in classes.items():
        handins = [Handin("Same Name", n, {f"{name}.py": s.encode()}) for n, s in scripts.items()]
        source = save_zip(tmp_path / f"{name}.zip", canvas(handins))
        logitlab("grade", name, source, "--out", tmp_path / name, "--jobs", 1)
        enter_marks(tmp_path / name, "1", skip=["namesame_102"] * (name == "hw3"))
    assert "numbers_only: 1" in logitlab("term", "hw1", "hw3", cwd=tmp_path)
    columns = ["hw1", "hw3", "total", "complete", "persisting_mistakes", "remarks"]
    assert [[row[name] for name in columns] for row in rows(tmp_path / "term.csv")] == [
        ["2.5", "3.5", "6", "yes", "numbers_only (hw1, hw3)", ""],
        ["2.5", "", "2.5", "no", "", "Held back: hw3."],
        ["2.5", "", "2.5", "yes", "", "No work found: hw3."],
    ]


def test_hw0_counts_for_nothing_until_course_toml_says_so(tmp_path):
    for name in ("hw0", "hw1"):
        folder = write_class(tmp_path / name, {"student-017": notebook(name)})
        logitlab("grade", name, folder, "--out", f"graded/{name}", "--jobs", 1, cwd=tmp_path)
    enter_marks(tmp_path / "graded/hw1", "0")
    lms_gradebooks.canvas(tmp_path / "export.csv", [Enrolled("A", "B", "7", "student-017")])
    said = logitlab("gradebook", "graded/hw0", "export.csv", cwd=tmp_path)
    assert not (tmp_path / "graded/hw0/upload.csv").exists()
    assert "`for_credit = true` under [assignments.hw0]" in said

    def term():
        logitlab("term", "graded/hw0", "graded/hw1", cwd=tmp_path)
        [row] = rows(tmp_path / "term.csv")
        return [row[name] for name in ("hw0", "total", "out_of", "complete")]

    assert term() == ["", "16", "19", "yes"]
    enter_marks(tmp_path / "graded/hw0", "0")
    assert term() == ["13", "16", "19", "yes"]
    (tmp_path / "course.toml").write_text("[assignments.hw0]\nfor_credit = true\n", "utf-8")
    assert term() == ["13", "29", "34", "yes"]
