"""Reading one file as a notebook or a script, in the forms in which students hand them in."""

import json
import re
import subprocess
import sys
from unittest.mock import Mock

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from IPython.core.inputtransformer2 import TransformerManager
from msgspec.structs import replace

from lms_downloads import markdown, notebook
from logitlab.intake import read_document
from logitlab.intake.submission import Document
from logitlab.kit.source.program import Program
from logitlab.kit.source.statements import Code
from logitlab.kit.written.cells import NotebookCell

SEEDED = settings(derandomize=True, database=None, deadline=None, max_examples=150)
FUNCTION = "def double(x):\n    # Ünö’s answer\n    return 2 * x\n"
ANSWER = "<!-- answer why -->\n\nÜnö says:\n\n+ odds multiply\n- logs add\n\n<!-- end of answer -->"
CLEAN = notebook(markdown(ANSWER), FUNCTION)


def run(document):
    names = {"get_ipython": Mock()}
    for statement in Program(document.code).statements:
        source, first_line = statement.code.source, statement.code.first_line
        if source.startswith("%%time\n"):
            source, first_line = TransformerManager().transform_cell(source[7:]), first_line + 1
        if not statement.syntax_error and not source.startswith("%%"):
            exec("\n" * (first_line - 1) + source, names)
    return names


def script(text):
    return read_document("hw1.py", text.encode())


def without_outputs(document):
    cells = (NotebookCell(cell.place, cell.kind, cell.source) for cell in document.cells)
    return replace(document, cells=tuple(cells))


def commented(text):
    return "".join(f"# {line}\n" for line in text.splitlines())


@pytest.mark.parametrize(
    "data",
    [
        b"\xef\xbb\xbf" + CLEAN,
        CLEAN.replace(b"\n", b"\r\n").replace(b"\\n", b"\\r\\n"),
        CLEAN.decode().encode("utf-16"),
        CLEAN.decode().encode("cp1252"),
        json.dumps({"cells": json.loads(CLEAN)["cells"]}).encode(),
        CLEAN.replace(b'"outputs": []', b'"outputs": [{"data": NaN}]'),
        CLEAN.replace(b'"outputs": []', b'"outputs": [{"text": "\\ud83d"}]'),
        notebook(markdown(ANSWER) | {"outputs": []}, {"cell_type": "code", "source": FUNCTION}),
    ],
    ids=["BOM", "CRLF", "UTF-16", "cp1252", "bare", "NaN", "half an emoji", "another editor"],
)
def test_a_notebook_reads_the_same_however_it_was_saved(data):
    cells = NotebookCell("cell 1", "markdown", ANSWER), NotebookCell("cell 2", "code", FUNCTION)
    expected = Document("a", (Code("cell 2", FUNCTION),), f"{ANSWER}\n\n{FUNCTION}", cells=cells)
    assert without_outputs(read_document("a", data)) == expected


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_a_script_reads_the_same_however_it_was_saved(encoding, line_end):
    data = FUNCTION.replace("\n", line_end).encode(encoding)
    cells = (NotebookCell("a.py", "code", FUNCTION),)
    assert read_document("a.py", data) == Document(
        "a.py", (Code("a.py", FUNCTION.strip()),), FUNCTION, cells=cells
    )


def test_format_3_is_upgraded():
    cells = [markdown(ANSWER), {"cell_type": "code", "input": FUNCTION.splitlines(True)}]
    old = json.dumps({"nbformat": 3, "worksheets": [{"cells": cells}]}).encode()
    assert without_outputs(read_document("a", old)) == without_outputs(read_document("a", CLEAN))


@pytest.mark.parametrize(
    ("data", "status", "cause"),
    [
        (b"", "empty", "is empty"),
        (b"\xef\xbb\xbf \n", "empty", "is empty"),
        (notebook(), "empty", "nothing in it"),
        (CLEAN[:-40], "unreadable", "cut short"),
        (CLEAN.replace(b",", b"", 1), "unreadable", "line 5"),
        (b"%PDF-1.7\n\xff", "unreadable", "a PDF"),
        (b"\n<!DOCTYPE html><pre>\ndef double(x): ...", "unreadable", "a web page"),
        (b"{\\rtf1 def}", "unreadable", "word processor"),
        (b'{"message": "Not Found"}', "unreadable", "not a notebook"),
        (b'{"worksheets": 3}', "unreadable", "not a notebook"),
        (b"404: Not Found", "unreadable", "neither"),
        (bytes(100), "unreadable", "neither"),
        (CLEAN.replace(b"\n", b"\n<<<<<<< HEAD\n", 1), "unreadable", "merge-conflict"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_cannot_be_read_names_its_cause(data, status, cause):
    result = read_document("hw1.ipynb", data)
    assert result.status == status
    assert cause in result.reason


MAGICS = """\
%matplotlib inline
!pip install it's \\
    more
%pip install numpy
files = !ls (
np.exp?
def double(x):
    !echo inside
    return 2 * x
"""


@pytest.mark.parametrize("data", [MAGICS.encode(), notebook(MAGICS)], ids=["script", "notebook"])
def test_magic_lines_become_calls(data):
    names = run(read_document("a", data))
    assert names["double"](4) == 8
    names["get_ipython"]().system.assert_called_with("echo inside")


def test_a_bare_pip_install_in_a_script_is_a_magic():
    run(script("pip install numpy\nx = 1"))["get_ipython"]().run_line_magic.assert_called_once()


def test_python_that_looks_like_magic_is_left_alone():
    source = 'a = (7\n% 4\n!= 0)\nb = 7 \\\n% 4\nc = """\n%%bash\n!ls\n\xa0why?\n"""\n# !ls\n'
    names = run(script(f"!ls\n{source}"))
    assert (names["a"], names["b"], names["c"]) == (True, 3, "\n%%bash\n!ls\n\xa0why?\n")


@pytest.mark.parametrize(
    "export",
    [
        lambda cell: f"# %%\n{cell}\n# %%\n",
        lambda cell: "get_ipython().run_cell_magic({!r}, '', {!r})\n".format(
            *cell[2:].split("\n", 1)
        ),
        lambda cell: (
            f"# Commented out IPython magic to ensure Python compatibility.\n{commented(cell)}\n"
        ),
        lambda cell: f"{cell}\n",
    ],
    ids=["VS Code", "nbconvert", "Colab", "pasted"],
)
def test_exported_scripts_unwrap_timed_cells_and_never_run_others(export):
    text = export(f"%%time\n!ls\n{FUNCTION}") + export("%%bash\nran = 1\n") + "def last(): ...\n"
    names = run(script(text))
    assert names["double"](4) == 8
    assert "ran" not in names
    assert names["last"].__code__.co_firstlineno == text.count("\n")


@pytest.mark.parametrize(
    "broken", ["return (x", "return 'x", 'return """x', "return x))", "x\n  \tx"]
)
def test_a_syntax_error_stays_and_the_rest_is_still_transformed(broken):
    start = f"def bad(x):\n    {broken}\n\n"
    document = script(f"{start}%matplotlib inline\ndef good():\n    !ls\n    return 1\n")
    assert [statement.binds for statement in Program(document.code).broken] == [{"bad"}]
    assert run(document)["good"]() == 1


@pytest.mark.parametrize(
    "cell",
    [
        "def double(x):\n\xa0\xa0\xa0\xa0return\xa02 * x",
        "def double(x):\n    return 2 * x  # \0",
        "  def double(x):\n      return 2 * x",
        ">>> def double(x):\n...     return 2 * x",
    ],
)
def test_pasted_code_runs(cell):
    assert run(read_document("a", notebook(cell)))["double"](4) == 8


@pytest.mark.parametrize("pack", [str.encode, notebook])
def test_strings_keep_their_no_break_spaces_where_the_code_loses_them(pack):
    source = "!ls\nif 'é':\n\xa0\xa0a\xa0= 'é\xa0', f'''{1}\n\xa0''',\xa02  # it's\nb =\u202f3"
    names = run(read_document("a", pack(source)))
    assert (names["a"], names["b"]) == (("é\xa0", "1\n\xa0", 2), 3)


@pytest.mark.parametrize(
    "text",
    [
        f"# ---\n# jupyter: {{}}\n# ---\n\n# %% [markdown]\n{commented(ANSWER)}\n# %%\n{FUNCTION}",
        f"#!/usr/bin/env python\n\n{commented(ANSWER)}\n# In[1]:\n\n\n{FUNCTION}",
        f'"""{ANSWER}"""\n\n{FUNCTION}',
    ],
    ids=["percent", "nbconvert", "Colab"],
)
def test_a_written_answer_in_a_script_is_found_as_it_was_typed(text):
    assert ANSWER in script(text).text


def test_an_ordinary_notebook_needs_no_slow_import():
    program = (
        "import sys; from logitlab.intake import read_document;"
        "assert read_document('a', sys.stdin.buffer.read()).code;"
        "print({'nbformat', 'jupytext', 'IPython', 'bs4'} & set(sys.modules))"
    )
    done = subprocess.run([sys.executable, "-c", program], input=CLEAN, capture_output=True)
    assert done.stdout.strip() == b"set()"


PIECES = [
    "%",
    "!",
    "?",
    "\n",
    "\\\n",
    " ",
    "x",
    "=",
    "(",
    ")",
    "'",
    '"""',
    "#",
    "%time ",
    "\f",
    "\0",
]


@SEEDED
@given(st.lists(st.sampled_from(PIECES), max_size=20).map("".join))
def test_whatever_a_script_holds_its_last_cell_stands_at_its_line(body):
    text = f"import os\n{body}\n\n# %%\nend = 1\n"
    last = Program(script(text).code).statements[-1]
    assert last.code == Code("hw1.py", "end = 1", text.count("\n"))


@SEEDED
@given(st.integers(0, len(CLEAN)), st.integers(0, 20), st.binary(max_size=4))
def test_a_damaged_notebook_is_read_or_explained(start, length, noise):
    result = read_document("hw1.ipynb", CLEAN[:start] + noise + CLEAN[start + length :])
    assert isinstance(result, Document) or re.match("hw1.ipynb (is|has) ", result.reason)


def test_a_line_that_colab_commented_out_is_restored_and_the_students_comment_is_not():
    heading = "# Commented out IPython magic to ensure Python compatibility.\n"
    document = script(f"# %time own = 1\n\n{heading}two = 2\n# %time one = 1\n\n{FUNCTION}")
    names = run(document)
    names["get_ipython"]().run_line_magic.assert_called_once_with("time", "one = 1")
    assert (names["double"](names["two"]), document.remarks) == (4, ())
