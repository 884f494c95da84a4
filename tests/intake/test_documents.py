import json
import re
import subprocess
import sys
from unittest.mock import Mock

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lms_downloads import markdown, notebook
from logitlab.intake import read_document
from logitlab.submission import Code, Document

SEEDED = settings(derandomize=True, database=None, deadline=None, max_examples=150)
FUNCTION = "def double(x):\n    # Ünö’s answer\n    return 2 * x\n"
ANSWER = "<!-- answer why -->\n\nÜnö says:\n\n+ odds multiply\n- logs add\n\n<!-- end of answer -->"
CLEAN = notebook(markdown(ANSWER), FUNCTION)


def run(document):
    names = {"get_ipython": Mock()}
    for code in document.code:
        exec("\n" * (code.first_line - 1) + code.source, names)
    return names


def script(text):
    return read_document("hw1.py", text.encode())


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
    assert read_document("a", data) == Document(
        "a", (Code("cell 2", FUNCTION),), f"{ANSWER}\n\n{FUNCTION}"
    )


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_a_script_reads_the_same_however_it_was_saved(encoding, line_end):
    data = FUNCTION.replace("\n", line_end).encode(encoding)
    assert read_document("a.py", data) == Document("a.py", (Code("a.py", FUNCTION),), FUNCTION)


def test_format_3_is_upgraded():
    cells = [markdown(ANSWER), {"cell_type": "code", "input": FUNCTION.splitlines(True)}]
    old = json.dumps({"nbformat": 3, "worksheets": [{"cells": cells}]}).encode()
    assert read_document("a", old) == read_document("a", CLEAN)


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
pip install numpy
files = !ls (
np.exp?
def double(x):
    !echo inside
    %time y = 2 * x
    z = %time y
    return z
"""


@pytest.mark.parametrize("data", [MAGICS.encode(), notebook(MAGICS)], ids=["script", "notebook"])
def test_magic_lines_become_calls_and_keep_the_line_numbers(data):
    names = run(read_document("a", data))
    assert names["double"](4) == 8
    assert names["double"].__code__.co_firstlineno == 7
    names["get_ipython"]().system.assert_called_with("echo inside")


def test_python_that_looks_like_magic_is_left_alone():
    source = 'a = (7\n% 4\n!= 0)\nb = 7 \\\n% 4\nc = """\n%%bash\n!ls\n\xa0why?\n"""\n# !ls\n'
    assert script(source).code == (Code("hw1.py", source),)


@pytest.mark.parametrize("magic", ["%%time", "%%timeit -n 1", "%%capture out", "%%prun -s time"])
def test_a_watching_cell_magic_is_unwrapped(magic):
    document = read_document("a", notebook(f"\n{magic}\n{FUNCTION}"))
    assert document.code == (Code("cell 1", FUNCTION, 3),)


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


def test_other_cell_magics_are_dropped_from_a_notebook():
    assert read_document("a", notebook("%%writefile a.py\nran = 1", "%%timeless\n1")).code == ()


@pytest.mark.parametrize("broken", ["return (x", "return 'x", 'return """x', "return x))", "  \tx"])
def test_a_syntax_error_stays_and_the_rest_is_still_transformed(broken):
    start = f"def bad(x):\n    {broken}\n\n"
    (code,) = script(f"{start}%matplotlib inline\ndef good():\n    !ls\n    return 1\n").code
    assert code.source.startswith(start)
    names = {"get_ipython": Mock()}
    exec(code.source.removeprefix(start), names)
    assert names["good"]() == 1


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
def test_no_script_changes_its_number_of_lines(body):
    text = f"import os\n{body}\nend = 1\n"
    assert script(text).code[0].source.count("\n") == text.count("\n")


@SEEDED
@given(st.integers(0, len(CLEAN)), st.integers(0, 20), st.binary(max_size=4))
def test_a_damaged_notebook_is_read_or_explained(start, length, noise):
    result = read_document("hw1.ipynb", CLEAN[:start] + noise + CLEAN[start + length :])
    assert isinstance(result, Document) or re.match("hw1.ipynb (is|has) ", result.reason)
