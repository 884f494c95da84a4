"""Which of a student's files is graded, and what is said when none can be."""

import os
import stat
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lms_downloads import markdown, notebook, save_folder, save_zip, wrapped, zipped
from logitlab.intake import find_uploads, read_student_folder, read_upload
from logitlab.intake.attempts import assignment_of
from logitlab.intake.submission import Document

NAMES = {"hw1": ["sigmoid", "logit", "mle", "q1"], "hw2": ["gradient", "fit"]}


def functions(*names, body="return x"):
    """Return source code that defines a function for each of these names."""
    return "".join(
        f'def {name}(\n    x,\n) -> float:\n    """Do."""\n    {body}\n' for name in names
    )


CODE = functions("sigmoid", "logit", "mle") + "q1 = 'b'\n"
WORK = notebook(CODE)
STARTED = notebook(functions("sigmoid"), functions("logit", "mle", body="..."))
MOST = functions("sigmoid", "logit") + "q1 = 'b'\n"
PARTLY = notebook(MOST, functions("mle", body="..."))
DRAFT = notebook(CODE.replace("return x", "return 0"))
STUBS = notebook(functions("sigmoid", "logit", "mle", body="...  # yours"), "q1 = ...")
HW2 = notebook(functions("gradient", "fit"))
COLAB = "# Commented out IPython magic to ensure Python compatibility.\n"
HANDOUT = {
    "hw1.ipynb": STUBS,
    "tests/sigmoid.py": CODE.encode(),
    "labkit/plots.py": CODE.encode(),
    "data/anes.csv": b"1,2",
    "data/README": b"words",
    ".ipynb_checkpoints/hw1-checkpoint.ipynb": DRAFT,
}


def export(day, data):
    """Return the name and bytes of the zip that otter exports on that day of October."""
    name = f"hw1_2026_10_{day:02}T09_00_00_123456.zip"
    return {name: zipped({"hw1.ipynb": data, ".OTTER_LOG": DRAFT, "__zip_filename__": b"x"})}


def read(folder, files, assignment="hw1"):
    return read_student_folder(save_folder(folder, files), assignment, NAMES)


CHOICES = {
    "handout folder": (HANDOUT | {"mine.ipynb": WORK} | export(1, DRAFT), "mine.ipynb"),
    "barely started": (
        HANDOUT | {"mine.ipynb": STARTED, "a.ipynb - Colab.pdf": b"%PDF"},
        "mine.ipynb",
    ),
    "untouched": (HANDOUT, "hw1.ipynb"),
    "whole course": ({"a.ipynb": WORK, "b.ipynb": HW2}, "a.ipynb"),
    "scratch file": ({"a.ipynb": WORK, "b.py": functions("logit").encode()}, "a.ipynb"),
    "exported script": ({"a.ipynb": WORK, "a.py": f"# In[1]:\n\n{CODE}".encode()}, "a.ipynb"),
    "other comments": (
        {"a.ipynb": WORK, "a.py": ('"""Notes"""\n' + CODE.replace(" x\n", " x  # !\n")).encode()},
        "a.ipynb",
    ),
    "latest export": (export(2, DRAFT) | export(10, WORK), "_10T09_00_00_123456.zip/hw1.ipynb"),
    "export and stubs": (HANDOUT | export(1, WORK), ".zip/hw1.ipynb"),
    "no suffix": ({"homework": WORK, "notes.txt": b"hello"}, "homework"),
    "saved as text": ({"hw1.ipynb.txt": WORK, "a.pdf": b"%PDF"}, "hw1.ipynb.txt"),
    "zip renamed": ({"hw1.ipynb": zipped({"a.ipynb": WORK})}, "hw1.ipynb/a.ipynb"),
    "renamed to zip": ({"hw1.zip": WORK}, "hw1.zip.ipynb"),
    "damaged extra": ({"a.ipynb": WORK, "b.ipynb": WORK[:50], "c.zip": b"PK"}, "a.ipynb"),
    "indented": ({"a.py": b"if True:\n    def logit(p):\n        return p"}, "a.py"),
}


@pytest.mark.parametrize("case", CHOICES)
@pytest.mark.parametrize("pack", [dict, lambda f: {"all.zip": zipped(wrapped("hw1", f))}])
def test_the_file_that_is_plainly_the_assignment_is_chosen(tmp_path, case, pack):
    files, chosen = CHOICES[case]
    assert read(tmp_path, pack(files)).file_name.endswith(chosen)


REMARKS = {
    "draft beside the export": ({"draft.ipynb": DRAFT} | export(1, WORK), "holds different work"),
    "cut beside a draft": (
        {"draft.ipynb": DRAFT, "hw1.ipynb": WORK[:50]},
        "hw1.ipynb is cut short",
    ),
    "a magic that Colab or the student commented out": (
        {"a.py": f"{COLAB}# %matplotlib inline\n\n# %time x = 1\n{CODE}".encode()},
        "`%time x = 1` was not run",
    ),
    "Colab's usual magics": (
        {"a.py": f"{COLAB}# %matplotlib inline\n# %cd a\n{CODE}".encode()},
        "",
    ),
    "cut zip beside work": ({"a.ipynb": WORK, "b.zip": b"PK"}, "damaged file: b.zip"),
    "one exercise in a second file": (
        {"a.ipynb": PARTLY, "rest.py": functions("mle").encode()},
        "rest.py holds different work",
    ),
    "one exercise in a module": (
        {"a.py": b"from rest import *\n" + MOST.encode(), "rest.py": functions("mle").encode()}
        | {"trial.py": functions("mle").encode()},
        "",
    ),
    "a trial of one exercise": ({"a.ipynb": WORK, "b.py": functions("mle").encode()}, ""),
    "the same work twice": ({"a.ipynb": WORK} | export(1, DRAFT) | export(2, WORK), ""),
    "an untouched handout": (HANDOUT | {"a.ipynb": WORK}, ""),
}


@pytest.mark.parametrize("case", REMARKS)
def test_the_instructor_hears_of_other_work_and_of_damage(tmp_path, case):
    files, words = REMARKS[case]
    remarks = read(tmp_path, files).remarks
    assert [words in remark for remark in remarks] == [True] * bool(words)


def test_a_finished_export_beats_a_loose_draft_that_attempts_less(tmp_path):
    draft = notebook(functions("sigmoid", "logit", "mle"))
    document = read(tmp_path, {"draft.ipynb": draft} | export(1, WORK))
    assert document.file_name.endswith(".zip/hw1.ipynb")
    assert "draft.ipynb holds different work" in document.remarks[0]


def test_the_files_beside_a_notebook_come_along(tmp_path):
    work = notebook("from mine import *", "q1 = 'b'")
    inside = {"hw1.ipynb": work, "mine.py": CODE.encode(), "data/a.csv": b"1", "a.pdf": b"%PDF"}
    files = {"all.zip": zipped(wrapped("hw1", inside)), "plots-1.py": b"x = 1", "notes.md": b""}
    document = read(tmp_path, files)
    assert document.file_name == "all.zip/hw1/hw1.ipynb"
    assert set(document.files) == {"mine.py", "data/a.csv", "plots.py", "plots-1.py"}


@pytest.mark.parametrize("file_name", ["hw2.py", "work.py"])
def test_check_and_grade_take_a_file_for_the_same_assignment(tmp_path, file_name):
    names = NAMES | {"hw2": ["gradient", "fit", "q2", "q3", "q4"]}
    source = (CODE + functions("gradient", "fit")).encode()
    graded = read_student_folder(save_folder(tmp_path, {file_name: source}), "hw2", names)
    assert assignment_of(graded, names) == "hw2"


def answered(text):
    """Return a finished notebook whose written answer is this text."""
    return notebook(CODE, markdown(f"<!-- answer why -->\n{text}\n<!-- end of answer -->"))


PROBLEMS = {
    "two versions": ({"hw1.ipynb": WORK, "final.ipynb": DRAFT}, "ambiguous", "final.ipynb"),
    "two answers": ({"a.ipynb": answered("Yes"), "b.ipynb": answered("No")}, "ambiguous", "b."),
    "another": ({"hw1.ipynb": HW2}, "wrong assignment", "is hw2"),
    "another and stubs": (HANDOUT | {"b.ipynb": HW2}, "wrong assignment", "is hw2"),
    "unrelated": ({"a.py": b"print(1)"}, "wrong assignment", "No exercise of hw1"),
    "cut beside stubs": (HANDOUT | {"b.ipynb": WORK[:50]}, "unreadable", "cut short"),
    "cut beside export": (export(1, DRAFT) | {"b.ipynb": WORK[:50]}, "unreadable", "cut short"),
    "PDF": ({"hw1.pdf": b"%PDF"}, "unreadable", "a PDF"),
    "Word": ({"hw1.docx": zipped({"word/a.xml": b""})}, "unreadable", "Office"),
    "no code": ({"a.pdf": b"%PDF", "b.png": b""}, "unreadable", "only a.pdf, b.png"),
    "nothing": ({}, "empty", "No file"),
    "empty zip": ({"a.zip": zipped({})}, "empty", "No file"),
    "cut zip": ({"a.zip": zipped({"a.ipynb": WORK})[:-9]}, "unreadable", "cut short"),
    "bzip2": ({"a.zip": zipped({"a.ipynb": WORK}, zipfile.ZIP_BZIP2)}, "refused", "unusual"),
}


@pytest.mark.parametrize("case", PROBLEMS)
def test_an_upload_with_nothing_plain_to_grade_says_why(tmp_path, case):
    files, status, cause = PROBLEMS[case]
    result = read(tmp_path, files)
    assert result.status == status
    assert cause in result.reason


def test_earlier_functions_carried_along_do_not_change_the_assignment(tmp_path):
    files = {"a.py": (CODE + functions("gradient")).encode()}
    assert read(tmp_path, files, "hw2").file_name == "a.py"


def test_a_variable_named_like_an_exercise_does_not_either(tmp_path):
    files = {"a.py": (CODE + "fit = model.fit()").encode()}
    assert read(tmp_path, files, "hw2").reason == "a.py is hw1. Hand in hw2."


def zip_link(name):
    info = zipfile.ZipInfo(name)
    info.external_attr = (stat.S_IFLNK | 0o777) << 16
    return info


@pytest.mark.parametrize("bad", ["../x.py", "a/../../x", "/x", "..\\x", "C:\\x", zip_link("x")])
def test_a_zip_that_escapes_or_holds_a_link_costs_only_its_owner(tmp_path, bad):
    files = {"a.zip": zipped({"hw1.ipynb": WORK, bad: b"b.ipynb"}), "b.ipynb": WORK}
    source = save_zip(tmp_path / "class.zip", files)
    first, second = (read_upload(u, "hw1", NAMES) for u in find_uploads(source, "hw1").uploads)
    assert (first.status, second.file_name) == ("refused", "b.ipynb")
    assert list(tmp_path.iterdir()) == [source]


def test_links_and_pipes_on_disk_are_never_opened(tmp_path):
    save_folder(tmp_path, {"a/hw1.ipynb": WORK, "b/notes.pdf": b"", "c/notes.pdf": b""})
    (tmp_path / "b/hw1.ipynb").symlink_to(tmp_path / "a/hw1.ipynb")
    (tmp_path / "c/work").symlink_to(tmp_path / "a")
    (tmp_path / "d.ipynb").symlink_to(tmp_path / "a/hw1.ipynb")
    os.mkfifo(tmp_path / "e.ipynb")
    _, *others = (read_upload(u, "hw1", NAMES) for u in find_uploads(tmp_path, "hw1").uploads)
    assert [other.status for other in others] == ["refused"] * 4


def test_a_password_is_named(tmp_path):
    data = bytearray(zipped({"hw1.ipynb": WORK}))
    data[data.index(b"PK\x01\x02") + 8] |= 1
    assert "password" in read(tmp_path, {"a.zip": bytes(data)}).reason


ARCHIVE = zipped({zipfile.ZipInfo("hw1/hw1.ipynb"): WORK})


@settings(derandomize=True, database=None, deadline=None, max_examples=300)
@given(st.dictionaries(st.integers(-110, 60), st.integers(0, 255), max_size=4))
def test_a_damaged_zip_gives_the_work_intact_or_a_reason(tmp_path_factory, damage):
    data = bytearray(ARCHIVE)
    for position, byte in damage.items():
        data[position] = byte
    result = read(tmp_path_factory.getbasetemp() / "damaged", {"a.zip": bytes(data)})
    if isinstance(result, Document):
        assert result.text == CODE
    else:
        assert result.status in ("unreadable", "refused", "empty")


@pytest.mark.parametrize(
    ("cell", "is_work"),
    [
        ("q1, mle = 'b', 0.5", True),
        ("%%time\ndef logit(p):\n    return p", True),
        ("def logit(p):\n    return (p", True),
        ("def logit(p):\n    import math\n    return p", True),
        ("from scipy.special import logit", False),
        ('"""\ndef logit(p):\n    return p\n"""', False),
    ],
)
def test_an_exercise_is_attempted_by_any_statement_that_defines_it(tmp_path, cell, is_work):
    chosen = read(tmp_path, {"a.ipynb": STUBS, "mine.ipynb": notebook(cell)})
    assert chosen.file_name == ("mine.ipynb" if is_work else "a.ipynb")
