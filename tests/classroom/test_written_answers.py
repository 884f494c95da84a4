"""What the marker, the work page and the student are shown of answers that are more than text."""

import base64
import io
import json
import random
import re
import shutil
import zipfile
from pathlib import Path

import nbformat
import pytest
from bs4 import BeautifulSoup
from PIL import Image

from answer_notebooks import QUESTION, answered, code, in_base64, picture, plot, prose
from commands import enter_marks, grades, rows, whole_notebook
from lms_downloads import zipped
from logitlab.assignment import paths
from logitlab.assignment.bank import default_bank
from logitlab.classroom.marking.written_answers import answer_html
from logitlab.classroom.storage.folder import ClassFolder
from logitlab.grading.written import WrittenReader
from logitlab.intake import read_document
from logitlab.kit.written import pictures
from logitlab.kit.written.finding import START
from logitlab.render.pictures import LIGHT_BYTES, SHOWN_PIXELS, Unshown, shrink_for_page
from own_course import OwnCourse

SAMPLES = Path(__file__).parents[1] / "data"
RED, BLUE = picture("red"), picture("blue")
WORDS = "The data are as likely as any other seven answers."
ESSAY = " ".join([WORDS] * 3)
RUNS = "document.title='run'"
SVG = (
    f'<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9" onload="{RUNS}">'
    f'<script>{RUNS}</script><image href="beside.png"/></svg>'
)
TABLE = "<style>td {color: red}</style><table><tr><th>p</th></tr><tr><td>0.571</td></tr></table>"
ACTIVE = [
    prose(f'<script>{RUNS}</script> <b onclick="{RUNS}" style="background:url(beside.png)">b</b>'),
    prose(f'{SVG} <iframe src="beside.html"></iframe> <a href="beside.html">a</a>'),
    code("'outputs'", {"image/svg+xml": SVG}, {"text/html": f'{TABLE}<img src="beside.png">'}),
    code("'more'", {"application/javascript": RUNS}, {"text/markdown": f"<script>{RUNS}</script>"}),
]


def noise(size, kind="PNG", **options):
    grain = random.Random(1).randbytes(size[0] * size[1])
    saved = io.BytesIO()
    Image.frombytes("L", size, grain).save(saved, kind, **options)
    return saved.getvalue()


def above_the_comment(cells, at):
    start = START.format(QUESTION)
    cells[at - 1]["source"] = cells[at - 1]["source"].replace(start, f"{WORDS}\n{start}")


def without_its_neighbours(cells, at):
    del cells[at + 1 : at + 3], cells[at - 1]


def at_the_bottom(cells, _):
    cells.append(prose(f"At last: {WORDS}"))


def with_a_name_on_top(cells, _):
    cells.insert(0, prose("Name: Student A"))


def with_files(notebook, files):
    return zipped({"hw1.ipynb": notebook, **files})


def the_class():
    inline = f"![](data:image/png;base64,{in_base64(noise((175, 175)))})\n\n{WORDS}"
    return {
        "pasted.ipynb": answered(prose("So ![scan.png](attachment:scan.png) it is.", scan=RED)),
        "inline.ipynb": answered(inline),
        "named.zip": with_files(answered("![a sketch](Sketch.PNG)"), {"sketch.png": RED}),
        "mentioned.zip": with_files(answered("See my scan.png."), {"scan.png": RED}),
        "missing.ipynb": answered("![sketch](sketch.png)"),
        "huge.zip": with_files(answered("![](a.png)"), {"a.png": RED + bytes(pictures.MAX_BYTES)}),
        "plot.ipynb": answered(WORDS, plot(RED), code("'table'", {"text/html": TABLE})),
        "above.ipynb": answered(change=above_the_comment),
        "tagged.ipynb": answered(WORDS, change=without_its_neighbours),
        "bottom.ipynb": answered("See the bottom.", change=at_the_bottom),
        "both.ipynb": answered(ESSAY, change=at_the_bottom),
        "blank.ipynb": answered(change=with_a_name_on_top),
        "active.ipynb": answered(*ACTIVE),
    }


def graded(root, files):
    for name, data in files.items():
        (root / "class").mkdir(exist_ok=True)
        (root / "class" / name).write_bytes(data)
    OwnCourse(root).run("grade", "hw1", "class", "--out", "out", "--jobs", 1)
    return root / "out"


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    return graded(tmp_path_factory.mktemp("course"), the_class())


def for_marker(out, key):
    folder = ClassFolder(out)
    return BeautifulSoup(answer_html(folder, folder.record(key).result, QUESTION), "html.parser")


def page(out, key, name):
    return BeautifulSoup((out / "students" / key / f"{name}.html").read_bytes(), "html.parser")


def everywhere(out, key):
    feedback = page(out, key, "feedback").select_one(".answer")
    return [for_marker(out, key), feedback, page(out, key, "work")]


def images(html):
    return [base64.b64decode(image["src"].partition(",")[2]) for image in html.select("img")]


def in_sheet(out, key):
    return next(row["answer"] for row in rows(out / "marks.csv") if row["student"] == key)


@pytest.mark.parametrize("key", ["pasted", "named", "mentioned", "plot"])
def test_a_picture_is_shown_to_all_three_and_kept_out_of_the_record(out, key):
    for shown in everywhere(out, key):
        assert images(shown) == [RED]
        assert "![" not in shown.get_text()
    assert in_base64(RED) not in (out / "students" / key / "record.json").read_text("utf-8")
    assert "[picture " in in_sheet(out, key)


def test_an_inline_picture_pushes_out_no_words(out):
    assert len(noise((175, 175))) > 30_000
    for shown in everywhere(out, "inline"):
        assert images(shown) == [noise((175, 175))]
        assert WORDS in shown.get_text()
    assert WORDS in in_sheet(out, "inline")
    assert (out / "students/inline/record.json").stat().st_size < 5_000


def test_code_is_shown_with_its_table(out):
    shown = for_marker(out, "plot")
    assert shown.pre.get_text() == "# the curve\n'drawn'"
    assert shown.td.get_text() == "0.571"
    assert "0.571" in in_sheet(out, "plot")


@pytest.mark.parametrize(
    ("key", "told"), [("missing", "is not in the upload"), ("huge", "over the limit of 30 MB")]
)
def test_of_a_picture_that_is_not_shown_the_marker_is_told_and_given_the_upload(out, key, told):
    shown = for_marker(out, key)
    assert told in shown.get_text()
    assert zipfile.is_zipfile(out / shown.a["href"].removeprefix("../"))
    assert not for_marker(out, "pasted").a


@pytest.mark.parametrize(("key", "place"), [("above", "58"), ("tagged", ""), ("bottom", "64")])
def test_an_answer_in_an_unplanned_place_is_found(out, key, place):
    for shown in everywhere(out, key)[:2]:
        assert WORDS in shown.get_text()
        assert "".join(re.findall(r"From cell (\d+)", shown.get_text())) == place
        assert "A friend looks" not in shown.get_text()
    assert WORDS in in_sheet(out, key)


def test_text_elsewhere_is_offered_beside_a_full_answer_and_a_name_is_not(out):
    shown = for_marker(out, "both")
    assert "cell 64" in shown.summary.get_text()
    assert "At last" in shown.details.get_text()
    assert in_sheet(out, "both") == ESSAY
    assert "Student A" not in for_marker(out, "blank").get_text()
    assert in_sheet(out, "blank") == "[no answer]"


@pytest.mark.parametrize("assignment", sorted(paths.course_questions()))
@pytest.mark.parametrize("output", [plot(RED), code("", {"text/plain": "1"})], ids=["plot", "text"])
def test_no_text_of_a_handout_is_taken_for_the_students(assignment, output):
    notebook = json.loads(whole_notebook(assignment))
    for cell in notebook["cells"]:
        if cell["cell_type"] == "code":
            cell["outputs"] = output["outputs"]
    document = read_document("a.ipynb", json.dumps(notebook).encode())
    _, answers = WrittenReader(default_bank(assignment)).read(document)
    assert answers
    assert all(answer.parts and not answer.asides for answer in answers.values())


def test_nothing_of_a_students_runs_or_is_fetched_even_without_the_pages_policy(browser, out):
    for number, shown in enumerate(everywhere(out, "active")):
        for policy in shown.select("meta[http-equiv]"):
            policy.decompose()
        (path := out.parent / f"bare-{number}.html").write_text(str(shown), "utf-8")
        tab, requests = browser.new_page(offline=True), []
        tab.on("request", lambda request, seen=requests: seen.append(request.url))
        tab.goto(path.as_uri())
        tab.locator("b", has_text="b").last.click()
        tab.locator("img").scroll_into_view_if_needed()
        tab.wait_for_function("document.images[0].naturalWidth === 9")
        assert tab.title() != "run"
        assert [url for url in requests if not url.startswith("data:")] == [path.as_uri()]
        assert f"<script>{RUNS}</script>" in tab.inner_text("body")
        tab.close()


def test_a_photo_is_made_light_and_upright():
    turned = Image.Exif()
    turned[0x0112] = 6  # as a phone that is held upright stores it
    photo = Image.open(io.BytesIO(noise((200, 150)))).resize((4000, 3000)).convert("RGB")
    photo.paste("red", (0, 0, 400, 400))
    photo.save(saved := io.BytesIO(), "JPEG", quality=98, exif=turned)
    light = shrink_for_page(saved.getvalue())
    shown = Image.open(io.BytesIO(light))
    assert len(light) < 1.5 * LIGHT_BYTES < saved.tell() / 5
    assert shown.height > shown.width > 1000
    assert shown.height * shown.width < 1.01 * SHOWN_PIXELS
    assert shown.getpixel((shown.width - 9, 9)) == pytest.approx((255, 0, 0), abs=20)
    assert not shown.getexif()


def test_ink_on_a_clear_ground_stays_dark_on_white():
    drawing = Image.new("RGBA", (2000, 1500))
    drawing.paste("black", (0, 0, 99, 99))
    drawing.save(saved := io.BytesIO(), "PNG")
    shown = Image.open(io.BytesIO(shrink_for_page(saved.getvalue()))).convert("L")
    assert (shown.getpixel((9, 9)), shown.getpixel((900, 900))) == (0, 255)


@pytest.mark.parametrize("size", [(200, 100), (2000, 1500)])
@pytest.mark.parametrize("inks", [["white"], ["white", "black"]])
def test_light_ink_on_a_clear_ground_stands_out(size, inks):
    drawing = Image.new("RGBA", size)
    for at, ink in enumerate(inks):
        drawing.paste(ink, (0, 50 * at, 40, 50 * at + 40))
    drawing.save(saved := io.BytesIO(), "PNG")
    shown = Image.open(io.BytesIO(shrink_for_page(saved.getvalue()))).convert("L")
    for at in range(len(inks)):
        assert abs(shown.getpixel((9, 50 * at + 9)) - shown.getpixel((150, 90))) > 100


def test_a_white_plot_with_clear_margins_is_left_as_it_is():
    figure = Image.new("RGBA", (200, 100))
    figure.paste("black", (20, 20, 180, 80))
    figure.paste("white", (21, 21, 179, 79))
    figure.save(saved := io.BytesIO(), "PNG")
    assert shrink_for_page(saved.getvalue()) == saved.getvalue()


def test_a_picture_that_cannot_be_shown_has_its_reason():
    Image.new("1", (11_000, 11_000)).save(vast := io.BytesIO(), "PNG")
    assert shrink_for_page(vast.getvalue()) == Unshown("is over the limit of 120 megapixels")
    assert shrink_for_page(RED[:50]) == Unshown("is damaged")
    assert "is not a PNG" in shrink_for_page(b"%PDF").reason


def test_a_mark_stands_until_a_picture_or_a_plot_changes(tmp_path):
    def hand_in(data, address):
        line = code("'line'", {"text/plain": f"[<Line2D at {address}>]"})
        return {
            "pasted.ipynb": answered(prose("![](attachment:a.png)", a=data)),
            "named.zip": with_files(answered("![](a.png)"), {"a.png": data}),
            "plot.ipynb": answered(plot(data)),
            "rerun.ipynb": answered(plot(RED), line),
        }

    enter_marks(graded(tmp_path, hand_in(RED, "0x7f01")), "2")
    table = grades(graded(tmp_path, hand_in(BLUE, "0x7f02")))
    assert {key for key, row in table.items() if row[QUESTION] == "2"} == {"rerun"}
    assert all("has changed" in row["remarks"] for key, row in table.items() if key != "rerun")


def kept_notebook(root, key):
    with zipfile.ZipFile(next(root.glob(f"graded/uploads/{key}/*.zip"))) as upload:
        return upload.read(upload.namelist()[0])


@pytest.mark.parametrize(
    ("sample", "name", "question"),
    [("format-1-pictures", "hw1", QUESTION), ("format-2-pictures", "lab", "why")],
)
def test_marks_of_earlier_releases_count_until_a_picture_changes(tmp_path, sample, name, question):
    root = shutil.copytree(SAMPLES / sample, tmp_path / "course")

    def grade(*source):
        OwnCourse(root).run("grade", name, *source, "--out", "graded", "--jobs", 1)
        return {key for key, row in grades(root / "graded").items() if row[question] != "1"}

    if name == "hw1":
        shutil.copy(SAMPLES / "format-1/graded/state/cases.bank", root / "graded/state")
        first = (root / "class/pasted.ipynb").read_bytes()
    else:
        first = kept_notebook(root, "pasted")
    assert grade(*(["class"] if name == "hw1" else [])) == set()
    assert images(page(root / "graded", "plot", "feedback")) == [
        base64.b64decode(json.loads(first.partition(b'"image/png": ')[2].partition(b"}")[0]))
    ]
    assert "And the words." in page(root / "graded", "inline", "feedback").get_text()
    other = re.sub(rb'(?<="image/png": ")[^"]+', in_base64(BLUE).encode(), first)
    for notebook, unmarked in [(first + b"\n", set()), (other, {"pasted"}), (first + b" ", set())]:
        (root / "pasted.ipynb").write_bytes(notebook)
        assert grade("pasted.ipynb", "--student", "pasted") == unmarked


def test_until_an_earlier_releases_class_is_graded_again_the_marker_is_told_of_pictures():
    folder = ClassFolder(SAMPLES / "format-2-pictures/graded")
    shown = {
        k: answer_html(folder, folder.record(k).result, "why")
        for k in ("pasted", "inline", "words")
    }
    assert {key for key in shown if "graded the class again" in shown[key]} == {"pasted", "inline"}


def test_a_new_picture_in_the_first_upload_after_an_upgrade_is_a_change(tmp_path):
    root = shutil.copytree(SAMPLES / "format-2-pictures", tmp_path / "course")
    first = kept_notebook(root, "pasted")
    other = re.sub(rb'(?<="image/png": ")[^"]+', in_base64(BLUE).encode(), first)
    (root / "pasted.ipynb").write_bytes(other)
    more = ["--student", "pasted", "--out", "graded", "--jobs", 1]
    OwnCourse(root).run("grade", "lab", "pasted.ipynb", *more)
    assert "has changed" in grades(root / "graded")["pasted"]["remarks"]


def test_a_canvas_notebook_has_the_answers_pictures_and_nothing_to_run_or_fetch(tmp_path):
    answer = [prose("$\\frac{4}{7}$ for $5 and not $6 ![](attachment:a.png)", a=RED), plot(BLUE)]
    out = graded(tmp_path, {"a_101_901_hw1.ipynb": answered(*answer, *ACTIVE)})
    enter_marks(out, "2")
    OwnCourse(tmp_path).run("feedback", "out", "--out", "back.zip")
    notebook = nbformat.reads(
        zipfile.Path(tmp_path / "back.zip", "a_101_901_feedback.ipynb").read_bytes(), 4
    )
    nbformat.validate(notebook)
    assert {cell.cell_type for cell in notebook.cells} == {"markdown"}
    attached = [
        base64.b64decode(*bundle.values())
        for cell in notebook.cells
        for name, bundle in cell.get("attachments", {}).items()
        if f"](attachment:{name})" in cell.source
    ]
    assert attached == [RED, BLUE]
    text = "\n".join(cell.source for cell in notebook.cells)
    assert "$\\frac{4}{7}$ for <code>&#36;</code>5 and not <code>&#36;</code>6" in text
    assert f"(data:image/svg+xml;base64,{in_base64(SVG.encode())})" in text
    assert not re.search(r"<(script|svg|img|iframe|a |b )", text)


def test_an_author_may_ask_for_code_and_its_plot(tmp_path):
    course = OwnCourse(tmp_path)
    course.run("new", "lab")
    solution = "# BEGIN SOLUTION\nprint(2 * 3 * 4)  # a bar\n# END SOLUTION"
    course.add_question("draw", "Draw it.", solution, 'exercise = Written(rubric=[(1, "Drawn.")])')
    course.release()
    notebook = json.loads(course.work())
    [place] = [c for c in notebook["cells"] if "".join(c["source"]) == "..."]
    place |= plot(RED)
    course.grade(drawn=json.dumps(notebook).encode(), blank=course.work())
    out = tmp_path / "out"
    assert images(page(out, "drawn", "feedback")) == [RED]
    assert in_sheet(out, "blank") == "[no answer]"
    course.run("share", "out", "ta1")
    assert "<code>print(2 * 3 * 4)  # a bar" in (out / "marking/ta1.html").read_text("utf-8")
    course.edit("lesson.py", solution, "print(2 * 3 * 4)")
    assert "would show the model answer" in course.run("build", "lab", fails=True)
