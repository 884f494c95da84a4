"""An answer that points to a plot, an output or a file somewhere else still reaches its marker."""

import json
import zipfile

import pytest
from bs4 import BeautifulSoup

from answer_notebooks import QUESTION, answered, code, picture, plot
from commands import enter_marks, grades
from lms_downloads import zipped
from logitlab.assignment.bank import default_bank
from logitlab.classroom.marking.written_answers import answer_html, answers_to_mark
from logitlab.classroom.storage.folder import ClassFolder
from logitlab.grading.written import WrittenReader
from logitlab.intake import read_document
from logitlab.kit.handing_in.saved_notebook import SavedNotebook
from logitlab.kit.handing_in.written_export import written_states
from own_course import OwnCourse

RED = picture("red")
SHORT, ESSAY = "See my plot.", "The data are as likely as any other seven answers. " * 3
ONE_LINE = "plt.plot(p_grid, np.exp(curve - curve.max()))"
LINES = "ps = np.linspace(0.05, 0.95, 200)\nplt.figure()\nplt.plot(ps, ps**4)\nplt.show()"
PRINTED = code("print(ratio)", {"text/plain": "L(0.5)/L(4/7) = 0.93"})


def above(cell):
    return lambda cells, at: cells.insert(at - 1, cell)


def last(cell):
    return lambda cells, _: cells.append(cell)


def redrawn(start, more):
    def change(cells, _):
        cell = next(cell for cell in cells if f"\n{start}" in "\n" + cell["source"])
        cell |= plot(RED, cell["source"] + more)

    return change


@pytest.fixture(scope="module")
def reader():
    return WrittenReader(default_bank("hw1"))


@pytest.mark.parametrize(
    ("words", "change", "found", "counted"),
    [
        (SHORT, above(plot(RED, LINES)), 1, 1),
        (SHORT, above(plot(RED, ONE_LINE)), 1, 1),
        (SHORT, last(plot(RED, ONE_LINE)), 1, 1),
        (SHORT, last(plot(RED, "left.plot(p_grid, np.exp(curve))")), 1, 1),
        (SHORT, last(PRINTED), 1, 1),
        (ESSAY, above(plot(RED, ONE_LINE)), 1, 0),
        (SHORT, above(PRINTED), 1, 0),
        (SHORT, redrawn("p_grid =", "\nplt.axvline(0.5)"), 1, 0),
        (SHORT, redrawn("p_grid =", ""), 0, 0),
        (SHORT, redrawn("def sigmoid", f"\n{ONE_LINE}"), 0, 0),
        (SHORT, last(code("why_logs = 'c'\nwhy_logs", {"text/plain": "'c'"})), 0, 0),
        (SHORT, last(code(ONE_LINE)), 0, 0),
    ],
)
def test_own_plots_and_output_are_found_and_no_lesson_or_solution(
    reader, words, change, found, counted
):
    _, answers = reader.read(read_document("hw1.ipynb", answered(words, change=change)))
    answer = answers[QUESTION]
    assert (len(answer.asides), len(answer.counted_asides)) == (found, counted)
    assert (answer.text == words.strip()) == (not counted)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    root = tmp_path_factory.mktemp("course")
    with_document = {"hw1.ipynb": answered(ESSAY), "answer.pdf": b"%PDF", "requirements.txt": b"a"}
    uploads = {
        "a_101_901_hw1.zip": zipped(with_document),
        "b_102_902_hw1.ipynb": answered("See the attached photo, and a.png."),
        "b_102_903_photo.jpg": picture(kind="JPEG"),
        "b_102_904_a-1.png": RED,
        "c_103_905_hw1.ipynb": answered(SHORT, change=above(PRINTED)),
    }
    (root / "download.zip").write_bytes(zipped(uploads))
    OwnCourse(root).run("grade", "hw1", "download.zip", "--out", "out", "--jobs", 1)
    return ClassFolder(root / "out")


def for_marker(folder, key):
    return BeautifulSoup(answer_html(folder, folder.record(key).result, QUESTION), "html.parser")


@pytest.mark.parametrize(("key", "name"), [("a_101", "answer.pdf"), ("b_102", "photo.jpg")])
def test_the_marker_is_told_of_files_that_are_not_shown(folder, key, name):
    shown = for_marker(folder, key)
    assert f"not shown here: {name}.\n" in shown.get_text("\n")
    assert zipfile.is_zipfile(folder.root / shown.a["href"].removeprefix("../"))
    assert name not in answers_to_mark(folder.record(key).result)[QUESTION]


def test_a_few_words_come_with_the_upload_and_a_fold_leaves_their_mark_alone(folder):
    shown = for_marker(folder, "c_103")
    assert shown.a
    assert "= 0.93" in shown.details.get_text()
    assert answers_to_mark(folder.record("c_103").result) == {QUESTION: SHORT}


def test_the_export_packs_a_document_that_is_named_and_warns(tmp_path):
    (tmp_path / "hw1.ipynb").write_bytes(
        answered("It is in Answer.pdf and [here](my%20notes.txt).")
    )
    for name in "answer.pdf", "my notes.txt", "other.pdf":
        (tmp_path / name).write_bytes(b"%PDF")
    [state], packed = written_states(SavedNotebook.read(tmp_path / "hw1.ipynb"), [QUESTION])
    assert packed == {"answer.pdf": b"%PDF", "my notes.txt": b"%PDF"}
    assert state.state == "warning"
    assert "`answer.pdf` is in the zip, but the marker's page cannot show it" in state.paragraphs[0]


@pytest.mark.parametrize("is_from_earlier_release", [False, True])
def test_a_mark_lasts_until_a_file_that_may_hold_the_answer_changes(
    tmp_path, is_from_earlier_release
):
    answers = {"a_101": f"{ESSAY} More is in answer.pdf.", "b_102": "See my file.", "c_103": ESSAY}

    def unmarked_after(number, name, pdf):
        files = {f"{key}_{number}_hw1.ipynb": answered(text) for key, text in answers.items()}
        files |= {f"{key}_{number}_{name}": pdf for key in answers}
        (tmp_path / "download.zip").write_bytes(zipped(files))
        OwnCourse(tmp_path).run("grade", "hw1", "download.zip", "--out", "out", "--jobs", 1)
        return {key for key, row in grades(tmp_path / "out").items() if row[QUESTION] != "1"}

    unmarked_after(901, "answer.pdf", b"%PDF first")
    if is_from_earlier_release:
        for path in tmp_path.glob("out/students/*/record.json"):
            record = json.loads(path.read_bytes())
            record["result"]["answers"][QUESTION].pop("file_digests", None)
            path.write_text(json.dumps(record), "utf-8")
        OwnCourse(tmp_path).run("marks", "out")
    enter_marks(tmp_path / "out", "1")
    assert unmarked_after(902, "answer-1.pdf", b"%PDF first") == set()  # as Canvas renames it
    assert unmarked_after(903, "answer-2.pdf", b"%PDF second") == {"a_101", "b_102"}
