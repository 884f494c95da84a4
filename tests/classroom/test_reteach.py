"""Each row of the report is true, and gives the instructor something to teach from."""

import base64
import io

import nbformat
import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from PIL import Image

from commands import enter_marks, logitlab, rows, type_marks
from lms_courses import WRITTEN, Course, work
from logitlab.assignment.bank import default_bank
from logitlab.kit.written.finding import END, START
from logitlab.sheets import write_table

ITEMS = [text for _, text in default_bank("hw1").question(WRITTEN).judged_by.criteria]

LOGITS = {
    "odds": "return p / (1 - p)",
    "times_1": "return np.log(p) * (1 - p)",
    "times_2": "rest = 1 - p\n    return rest * np.log(p)",
    "no_ln": "return np.ln(p / (1 - p))",
    "no_star": "return np.log(1(p) / (1 - p))",
    "plus_three": "return np.log(p / (1 - p)) + 3",
    "sine": "return np.sin(p) ** 3",
    "tangent": "return np.tan(p) ** 5",
}
CHOICES = [["a"], ["a"], ["d", "e"], ["c", "e"], "none of these"]  # a and d are right


def words(element):
    return " ".join(element.get_text().split())


def card(out, question):
    page = BeautifulSoup((out / "report.html").read_bytes(), "html.parser")
    return next(c for c in page.select("section.card") if c.h3.code.get_text() == question)


def summaries(out, question):
    return [words(summary) for summary in card(out, question).select(".loss > summary")]


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    root = tmp_path_factory.mktemp("reteach")
    (root / "class").mkdir()
    for number, (key, body) in enumerate(LOGITS.items()):
        choice = CHOICES[number] if number < len(CHOICES) else ["a", "d"]
        script = f"import numpy as np\ndef logit(p):\n    {body}\nreading_likelihood = {choice!r}\n"
        (root / "class" / f"{key}.py").write_text(script, "utf-8")
    logitlab("grade", "hw1", root / "class", "--out", root / "out", "--jobs", 1)
    return root / "out"


def test_wrong_functions_are_grouped_and_each_row_says_what_is_wrong(graded):
    expected = {
        "odds only (1 student": ["Yours is the odds"],
        "agrees with the definition (2 students,": ["logit(p=0.8)", "expected 1.386294"],
        "raises an error (2 students in 2 ways": ["no attribute 'ln'", "np.log(1(p) / (1 - p))"],
        "agrees with the definition (3 students in 3 ways": ["the expected value plus 3"],
    }
    found = summaries(graded, "logit")
    assert len(found) == len(expected)
    for title, details in expected.items():
        [row] = (row for row in found if title in row)
        assert [detail for detail in details if detail not in row] == []
    code = [words(block) for block in card(graded, "logit").select(".loss pre")]
    assert all(any(LOGITS[key] in block for block in code) for key in ("sine", "tangent"))


def test_one_cause_on_different_lines_is_one_row_that_shows_a_line_once(tmp_path):
    (tmp_path / "class").mkdir()
    lines = ["return np.log(-odds)", "return np.log(0 - odds)"]
    for number, line in enumerate(lines):
        script = f"import numpy as np\ndef logit(p):\n    odds = p / (1 - p)\n    {line}\n"
        (tmp_path / "class" / f"s{number}.py").write_text(script, "utf-8")
    logitlab("grade", "hw1", tmp_path / "class", "--out", tmp_path / "out", "--jobs", 1)
    [row] = summaries(tmp_path / "out", "logit")
    assert "(2 students, " in row
    assert "The first inf or nan arises here" in row
    assert (row.count("np.log("), "small change" in row) == (1, False)


def test_an_option_has_one_row_with_its_text(graded):
    found = summaries(graded, "reading_likelihood")
    assert [row.partition(")")[0] for row in found] == [
        "left out d, and chose no wrong option (2 students",
        "chose e (2 students",
        "chose c (1 student",
        "is not one of the options (1 student, 1 point",
    ]
    assert "the MLE for the first sample" in found[0]
    assert "about 1.15 times as probable" in found[1]
    assert "The right answer is a, d." in words(card(graded, "reading_likelihood"))


def test_what_nobody_started_is_one_row(graded):
    assert summaries(graded, "sigmoid") == ["not started (8 students, 16 points)"]


@pytest.fixture
def course(tmp_path):
    course = Course(tmp_path)
    for number in range(8):
        course.save(f"class/s{number}.ipynb", work(answer=f"Answer {number} has no number."))
    course.grade("class")
    return course


def tick(course, marks):
    """As a marking page saves them. `marks` has which items are met, and a comment, by student."""
    sheet = [["mark", "comment", "met", "id"]]
    for row in rows(course.sheet):
        if row["student"] in marks:
            met, comment = marks[row["student"]]
            lines = [
                f"[{'x' if is_met else ' '}] {t}" for t, is_met in zip(ITEMS, met, strict=True)
            ]
            sheet.append([sum(met), comment, "\n".join(lines), row["id"]])
    write_table(course.root / "page.csv", sheet)
    course.run("marks", "graded", "page.csv")


def counts(course):
    found = summaries(course.out, WRITTEN)
    return [row.removeprefix(item).strip() for item, row in zip(ITEMS, found, strict=False)]


def test_an_items_count_covers_typed_marks_and_says_for_how_many_it_is_known(course):
    type_marks(course.sheet, {"s0": 0, "s1": 0, "s2": 0, "s3": 3, "s4": 1.5})
    course.run("marks", "graded")
    tick(course, {"s5": ([1, 1, 0], ""), "s6": ([1, 0, 0], "")})  # and s7 has no mark
    assert counts(course) == [f"{n} of 6 missed it. It is not known for 1 more." for n in (3, 4, 5)]
    assert summaries(course.out, WRITTEN)[3] == "Marked without this rubric's ticks (1 student)"
    assert "By 6 of 7 students with a mark." in words(card(course.out, WRITTEN))


def test_no_count_is_given_where_every_mark_was_typed_and_partial(course):
    type_marks(course.sheet, {"s0": 1, "s1": 2})
    course.run("marks", "graded")
    assert counts(course) == ["It is not known who missed it."] * 3


def test_an_items_count_is_the_markers_whatever_an_override_gives(course):
    tick(course, {"s0": ([1, 1, 0], ""), "s1": ([1, 1, 0], ""), "s2": ([1, 1, 1], "")})
    course.settings(f"[assignments.hw1]\noverrides.s0.{WRITTEN} = 3\noverrides.s2.{WRITTEN} = 0")
    course.run("marks", "graded")
    assert counts(course) == [f"{n} of 3 missed it." for n in (0, 0, 2)]


def test_the_report_shows_answers_that_missed_an_item_and_the_markers_comments(course):
    reused, own = "Compare with one half.", "Nearly.\nSee me."
    marks = {"s0": ([1, 1, 0], reused), "s1": ([0, 1, 0], f"{reused}\n{own}")}
    tick(course, marks | {"s2": ([1, 1, 1], "Good.")})
    written = card(course.out, WRITTEN)
    shown = [words(row) for row in written.select(".loss")[:3]]
    assert [[n for n in range(8) if f"Answer {n} has" in row] for row in shown] == [[1], [], [0, 1]]
    comments = [words(comment) for comment in written.select(".comments .example-answer")]
    assert "one half" in comments[0]
    assert comments[0].endswith("2 studentss0 (work), s1 (work)")
    assert [comment.partition(" 1 student")[0] for comment in comments[1:]] == [
        "Nearly. See me.",
        "Good.",
    ]
    links = {link["href"] for link in written.select("a")}
    assert {"students/s1/feedback.html", "marks.csv"} <= links
    assert all((course.out / link).is_file() for link in links)


def test_pictures_and_plotting_code_are_no_lead_and_an_example_says_where_its_picture_is(tmp_path):
    png = io.BytesIO()
    Image.new("RGB", (8, 8)).save(png, "PNG")
    pasted = {"image/png": base64.b64encode(png.getvalue()).decode()}
    names = [f"page {number} of my notes.png" for number in range(8)]
    plot = "\n".join(f"plt.plot(grid, curve(grid, {n}), label='{n} ones of 7')" for n in range(6))
    (tmp_path / "class").mkdir()
    for number in range(4):
        references = " ".join(f"![{name}](<attachment:{name}>)" for name in names)
        cells = [
            new_code_cell(f"def logit(p): return {number}"),
            new_markdown_cell(START.format(WRITTEN)),
            new_markdown_cell(f"Answer {number}. {references}"),
            new_code_cell(plot),
            new_markdown_cell(END),
        ]
        cells[2]["attachments"] = dict.fromkeys(names, pasted)
        nbformat.write(new_notebook(cells=cells), tmp_path / "class" / f"s{number}.ipynb")
    logitlab("grade", "hw1", "class", "--out", "out", "--jobs", 1, cwd=tmp_path)
    enter_marks(tmp_path / "out", "0")
    logitlab("marks", tmp_path / "out")
    example = card(tmp_path / "out", WRITTEN).select_one(".example-answer")
    assert "is on the student's feedback page" in words(example)
    assert example.pre.get_text() == plot
    assert "Similar work (0)" in (tmp_path / "out" / "report.html").read_text("utf-8")


def test_a_class_that_has_the_published_answer_is_told_so(tmp_path):
    course, published = Course(tmp_path), default_bank("hw1").question(WRITTEN).model_answer

    def similar_work(copiers):
        for number in range(12):
            answer = " ".join(published.split()) if number < copiers else f"Answer {number}."
            course.save(f"class/s{number}.ipynb", work(answer=answer))
        course.grade("class")
        page = (course.out / "report.html").read_text("utf-8")
        return page.partition('<h2 id="similar">')[2].partition("<h2")[0]

    few = similar_work(3)
    assert "3 of 12 uploads" in few
    assert "reached this class" not in few
    assert "reached this class: 12 of 12 uploads" in similar_work(12)
