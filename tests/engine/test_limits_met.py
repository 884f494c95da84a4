"""A limit of ours, or another version of a library, costs no point unless a person is asked."""

import sys
from textwrap import indent

import pytest

from logitlab.intake import read_student_folder
from logitlab.kit.environment.other_versions import has_newer_syntax
from logitlab.kit.handing_in import companions
from logitlab.sandbox import scratch

RIGHT = "np.log(p / (1 - p))"
THREADS = "import threading; go = threading.Event()\ntry:\n"
THREADS += "    for _ in range(100): threading.Thread(target=go.wait, args=[5]).start()\n"
THREADS += "finally:\n    go.set()"
LIMITS = {
    "size of a file": "open('a', 'wb').truncate(60_000_000)",
    "room for files": "for n in range(20): open(str(n), 'w').close()",
    "open files": "files = [open('a', 'w') for _ in range(100)]",
    "threads": THREADS,
    "memory": "table = [0] * 10**9",
}


def concern(hw1, *cells, **options):
    lost = hw1.losses(*cells, without=["logit"], only="logit", **options)
    assert list(lost) == ["logit"]
    return lost["logit"].concern


def caught(code, handler="return np.nan"):
    body = f"try:\n{indent(code, '    ')}\nexcept Exception:\n    {handler}"
    return f"def logit(p):\n{indent(body, '    ')}"


def test_an_answer_may_save_16_mb_and_read_it_back(hw1):
    cell = "np.save('ones.npy', np.ones(2_000_000))\none = np.load('ones.npy').mean()"
    assert not hw1.losses(cell, f"def logit(p): return {RIGHT} * one", only="logit")


@pytest.mark.parametrize("limit", LIMITS)
def test_a_limit_reaches_a_person_although_the_answer_catches_the_error(hw1, monkeypatch, limit):
    monkeypatch.setattr(scratch, "MAX_ENTRIES", 10)
    once = f"if first and first.pop():\n{indent(LIMITS[limit], '    ')}"
    assert limit in concern(hw1, "first = [True]", caught(once))


@pytest.mark.parametrize(
    "cells",
    [
        [caught(LIMITS["memory"], "raise ValueError('no fit') from None")],
        ["import helpers\ndef logit(p): return helpers.logit(p)"],
        ["try: one = np.ones(10**9).mean()\nexcept: one = 0", "logit = lambda p: one * p"],
        ["import threading\ndef logit(p): threading.Thread(target=np.ones, args=[10**9]).start()"
         "; [t.join() for t in threading.enumerate()[1:]]"],
    ],
    ids=["as another error", "in a module", "in a cell above", "in a thread"],
)  # fmt: skip
def test_it_does_so_wherever_the_error_ends(hw1, cells):
    module = caught(LIMITS["memory"], "return 0").encode()
    assert "memory limit" in concern(hw1, *cells, files={"helpers.py": module})


def test_a_crash_reaches_a_person_since_compiled_code_aborts_at_the_memory_limit(hw1):
    assert "ended Python" in concern(hw1, "import os\ndef logit(p): os._exit(1)")


def test_a_reply_that_is_too_large_to_send_reaches_a_person(hw1):
    cells = ["large = [['p' * 400] * 25_000]", "def logit(p): return large and large.pop()"]
    assert "size of a reply" in concern(hw1, *cells)


def test_an_answer_hears_warnings_as_it_does_in_a_notebook(hw1):
    listens = "with warnings.catch_warnings(record=True) as heard: np.log(0)"
    answer = f"import warnings\n{listens}\ndef logit(p): return {RIGHT} * len(heard)"
    assert not hw1.losses(answer, only="logit")


def test_a_warning_of_the_future_is_an_error_if_the_student_has_made_it_one(hw1):
    tries = "try: warnings.warn('old', FutureWarning)"
    answer = f"def logit(p):\n    {tries}\n    except FutureWarning: return {RIGHT}"
    assert not hw1.losses("import warnings; warnings.simplefilter('error')", answer, only="logit")


@pytest.mark.parametrize("setting", ["np.seterr(all='raise')", "warnings.simplefilter('error')"])
def test_edits_are_tried_under_the_students_own_settings(hw1, setting):
    slip = "return np.log(p / (1 + p))"
    answer = (
        f"def logit(p):\n    try:\n        np.exp(1000.0)\n    except Exception:\n        {slip}"
    )
    [result] = hw1.losses(f"import warnings; {setting}", answer, only="logit").values()
    assert result.failure.line == slip


def test_an_edit_is_not_credited_with_silencing_a_warning_that_the_answer_listens_for(hw1):
    answer = """
        def sigmoid(z):
            with warnings.catch_warnings(record=True) as heard:
                p = np.where(z >= 0, 1 / (1 + np.exp(-z)), np.exp(z) / (1 + np.exp(z)))
            return 1 - p if heard else p
    """
    [result] = hw1.losses("import warnings", answer, only="sigmoid").values()
    mended = [source for reason in result.failure.reasons for source in reason.mended]
    assert mended
    for source in mended:
        assert not hw1.losses("import warnings", source, only="sigmoid")


def test_a_caught_error_of_the_students_own_troubles_nobody(hw1):
    assert concern(hw1, "try: [0] * 10**9\nexcept MemoryError: pass", caught("1 / 0")) == ""


def test_a_limit_that_costs_nothing_troubles_nobody(hw1):
    [result] = hw1.grade(caught(LIMITS["memory"], f"return {RIGHT}"), only="logit").values()
    assert (result.state, result.concern) == ("passed", "")


@pytest.mark.parametrize(
    ("code", "is_remarked"),
    [
        ("pd.read_csv('big.csv')", True),
        ("[pd.read_csv(f'{name}.csv') for name in names]", True),
        ("glob.glob('*')", True),
        ("pd.read_csv('small.csv')", False),
    ],
)
def test_a_file_that_is_left_out_for_its_size_is_remarked_on_if_the_code_may_need_it(
    tmp_path, code, is_remarked
):
    (tmp_path / "hw1.py").write_text(f"def logit(p): return {code}")
    (tmp_path / "small.csv").write_text("1")
    (tmp_path / "big.csv").write_bytes(b"1" * (companions.MAX_FILE_BYTES + 1))
    document = read_student_folder(tmp_path, "hw1", {"hw1": ["logit"]})
    assert list(document.files) == ["small.csv"]
    assert ("big.csv" in "".join(document.remarks)) == is_remarked


@pytest.mark.parametrize(
    "line",
    [
        "np.in1d([1], [1]), np.trapezoid, np.float_",
        "np.ones(2).ptp()",
        "np.percentile([1], 5, interpolation='linear'), np.histogram([1], normed=True)",
        "float(np.ones(1)), np.NaN",
        "np.zeros(2)[0] = np.ones(1); np.NaN",
        "pd.DataFrame().append(pd.DataFrame())",
        "pd.Series([1], ['a'])[0], pd.Series([1]).iteritems()",
        "import scipy.special; scipy.special.btdtr, np.NaN",
        "import math; math.sumprod([1], [1]), np.NaN",
    ],
)
def test_code_for_another_version_reaches_a_person(hw1, line):
    """Where a line does two things, the second fails with the versions that allow the first."""
    assert "lacks" in concern(hw1, f"def logit(p):\n    {line}\n    return {RIGHT}")


@pytest.mark.parametrize(
    "line",
    [
        "np.sqaure(p)",
        "np.ones(2).append(p)",
        "np.sum(p, axes=0)",
        "import math; math.log(np.ones(2))",
        "pd.Series([1], [5])[0]",
        "pd.DataFrame().maen()",
        "print(f'{p')",
    ],
)
def test_an_error_in_every_version_troubles_nobody(hw1, line):
    assert concern(hw1, f"def logit(p):\n    {line}\n    return {RIGHT}") == ""


@pytest.mark.skipif(sys.version_info >= (3, 12), reason="this Python reads it")
def test_syntax_of_a_later_python_reaches_a_person(hw1):
    answer = f"""def logit(p):\n    print(f"{{dict(p=p)["p"]}}")\n    return {RIGHT}"""
    assert "could not run" in concern(hw1, answer)
    assert not has_newer_syntax("""print(f"{row['p']}", "{a}", f'{b}\\n')""")
