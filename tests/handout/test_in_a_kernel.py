"""What `grader.check` and `grader.export` tell a student, in a real kernel without an editor."""

import json
import os
import re
import subprocess
import sys
import time
import zipfile
from types import SimpleNamespace

import pytest
from bs4 import BeautifulSoup
from jupyter_client.manager import run_kernel

from answer_notebooks import picture
from commands import copy_of_handout
from logitlab.assignment import paths
from logitlab.assignment.bank import default_bank
from logitlab.kit.kernel.saved_verdicts import verdicts_in
from logitlab.kit.written.finding import PLACEHOLDER, START

RIGHT = "def sigmoid(z):\n    return 1 / (1 + np.exp(-z))"
WRONG = "def sigmoid(z):\n    return 1 / (1 + np.exp(z))"
USES_SIGMOID = """def log_likelihood(beta, X, y):
    p = sigmoid(X @ beta)
    return np.sum(y * np.log(p) + (1 - y) * np.log(1 - p))"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return copy_of_handout("hw1", tmp_path_factory.mktemp("class") / "hw1")


@pytest.fixture(scope="module")
def kernel(folder):
    environment = {**os.environ, "IPYTHONDIR": str(folder.parent / "ipython")}
    with run_kernel(cwd=folder, env=environment) as client:
        yield client


@pytest.fixture
def run(kernel, folder):
    """Runs cells in an emptied kernel, and gives the last one's result."""

    def run(*cells, status="ok"):
        messages = []
        for cell in cells:
            reply = kernel.execute_interactive(
                cell, output_hook=messages.append, timeout=120, stop_on_error=False
            )
            assert status in (None, reply["content"]["status"]), reply["content"]
        results = [m["content"]["data"] for m in messages if m["msg_type"] == "execute_result"]
        data = results[-1] if results else {}
        html = BeautifulSoup(data.get("text/html", ""), "html.parser")
        error = "\n".join(line for m in messages for line in m["content"].get("traceback", []))
        error = re.sub(r"\x1b\[[\d;]*m", "", error)
        return SimpleNamespace(text=data.get("text/plain"), html=html, error=error)

    for file in [*folder.glob("*.ipynb"), *folder.rglob("*.zip"), *folder.glob("*.py")]:
        file.unlink()
    run("get_ipython().reset()", "import numpy as np", "".join(handout()["cells"][1]["source"]))
    # No editor will answer.
    run("import labkit.handing_in.saved_notebook as module\nmodule.SECONDS_TO_SAVE = 0")
    # However slow the machine is.
    run("import labkit.handing_in.export as module\nmodule.RECENT_SECONDS = 600")
    return run


def handout():
    return json.loads((paths.HANDOUTS / "hw1/hw1.ipynb").read_bytes())


def save(path, edits=(), answered=True, response="In my own words.", age=30):
    """The handout as an editor would save it, with the text in `edits` replaced."""
    notebook = handout()
    answers = [q for q in default_bank("hw1").questions if answered]
    for cell in notebook["cells"]:
        source = "".join(cell["source"]).replace(PLACEHOLDER, response)
        for q in answers:
            if source.startswith((f"def {q.name}(", f"{q.name} = ...")):
                source = RIGHT if q.name == "sigmoid" else q.model_answer
        if "plt.style.use" in source:
            source = "import numpy as np"  # the rest takes seconds to load
        for old, new in dict(edits).items():
            source = source.replace(old, new)
        cell["source"] = source
    path.write_text(json.dumps(notebook), encoding="utf-8")
    os.utime(path, (time.time() - age,) * 2)


def zipped(folder):
    [file] = folder.glob("*.zip")
    with zipfile.ZipFile(file) as archive:
        return [name for name in archive.namelist() if name != "__zip_filename__"]


def test_untouched_stubs_are_not_started(run):
    cells = handout()["cells"]
    stubs = [c for c in cells if "otter_assign_solution_cell" in c["metadata"].get("tags", [])]
    assert len(stubs) == 8
    for stub in stubs:
        check = "".join(cells[cells.index(stub) + 1]["source"])
        assert "Run All Above" in run(check).text
        assert "not started" in run("".join(stub["source"]), check).text


@pytest.mark.parametrize(
    ("cell", "error"),
    [
        (RIGHT.replace("(z):", "(z)"), "SyntaxError in line 1"),
        (RIGHT.replace("    ", ""), "IndentationError in line 2"),
        (f"\n\nx = 1\n1 / 0\n{RIGHT}", "ZeroDivisionError"),
        (RIGHT.replace("(z)", "(z, z)", 1), "duplicate argument"),
    ],
)
def test_older_code_gets_no_tick_while_the_answers_cell_has_an_error(run, cell, error):
    run(RIGHT)
    run(cell, status="error")
    feedback = run('grader.check("sigmoid")')
    assert feedback.text.startswith("✗ sigmoid  is not checked, because its cell ended in an error")
    assert error in feedback.text
    assert not verdicts_in(str(feedback.html).encode())
    assert run(RIGHT, 'grader.check("sigmoid")').text.startswith("✓")


@pytest.mark.parametrize("magic", ["%%time", "%%capture", "%%prun -q"])
def test_older_code_gets_no_tick_when_a_magic_hides_the_error_of_its_cell(run, magic):
    run(RIGHT)
    run(f"{magic}\n1 / 0\n{WRONG}", status=None)  # the status depends on IPython's version
    feedback = run('grader.check("sigmoid")')
    assert feedback.text.startswith("✗ sigmoid  is not checked, because its cell ended in an error")
    assert "ZeroDivisionError" in feedback.text
    assert not verdicts_in(str(feedback.html).encode())
    assert run(f"{magic}\n{RIGHT}", 'grader.check("sigmoid")').text.startswith("✓")


def test_an_error_below_the_answer_does_not_keep_it_from_being_checked(run):
    run(f"\n\n{RIGHT}\nsigmoid()", status="error")
    assert run('grader.check("sigmoid")').text.startswith("✓")


def test_a_helper_whose_cell_has_an_error_turns_the_tick_into_a_warning(run):
    run("def odds(z): return np.exp(z)", "def sigmoid(z): return 1 / (1 + odds(-z))")
    run("def odds(z) return np.exp(z)", status="error")
    text = run('grader.check("sigmoid")').text
    assert text.startswith("! sigmoid  works here, but with older code")
    assert "`odds`, whose cell ended in an error" in text


def test_only_the_statements_in_force_are_behind_an_answer(run):
    run("import yaml", WRONG, "def logit(p): return yaml and sigmoid(p)")
    run("top = 2", "top = 1", "def rest(p): return top - p")
    answer = "def logit(p): return np.log(p / rest(p))"
    feedback = run(answer, 'grader.check("logit")')
    assert feedback.text.startswith("✓")
    [verdict] = verdicts_in(str(feedback.html).encode())
    assert verdict.code == {
        "logit": answer,
        "np": "import numpy as np",
        "rest": "def rest(p): return top - p",
        "top": "top = 1",
    }


def test_a_skipped_cell_is_named_and_a_slip_is_not_taken_for_one(run, folder):
    save(folder / "hw1.ipynb", answered=False)
    cells = ["".join(cell["source"]) for cell in handout()["cells"]]
    error = run(next(cell for cell in cells if "np.polyfit" in cell), status="error").error
    assert "NameError: name 'anes' is not defined" in error
    assert "the cell “anes = pd.read_csv(" in error
    for slip in ("print(curve)", "def f(): return votes\nf()"):  # the lesson has both names
        error = run(slip, status="error").error
        assert "Traceback" in error
        assert "Shift+Enter" not in error


def test_an_earlier_answer_that_was_not_run_is_not_called_unstarted(run):
    text = run(USES_SIGMOID, 'grader.check("log_likelihood")').text
    assert text.startswith("○ log_likelihood  needs a cell that has not been run")
    assert "the cell with your answer to sigmoid" in text


def test_a_misspelt_function_is_pointed_out(run):
    text = run(RIGHT.replace("sigmoid", "Sigmoid"), 'grader.check("sigmoid")').text
    assert "There is a function Sigmoid. To count, it must be named sigmoid." in text


def test_a_known_mistake_is_named_and_drawn(run):
    feedback = run(WRONG, 'grader.check("sigmoid")')
    for words in ("sigmoid(z=2.0)", "yours     0.119203", "expected  0.880797", "1 minus the"):
        assert words in feedback.text
        assert words in feedback.html.text
    assert feedback.html.img


def test_a_pass_says_what_is_still_hidden(run):
    feedback = run(RIGHT, 'grader.check("sigmoid")')
    assert "not yet full marks" in feedback.text
    assert "keeps its digits, even far from zero" in feedback.text


@pytest.mark.parametrize(
    ("sigmoid", "note"), [("def sigmoid(z): ...", "is not started"), (WRONG, "fails its own check")]
)
def test_an_unsound_earlier_exercise_is_pointed_out(run, sigmoid, note):
    feedback = run(sigmoid, USES_SIGMOID, 'grader.check("log_likelihood")')
    assert f"It uses `sigmoid`, which {note}" in feedback.text


def test_every_option_of_a_concept_question_gets_the_same_words(run):
    texts = [run(f"why_logs = {letter!r}", 'grader.check("why_logs")').text for letter in "abcd"]
    assert (
        len({t.replace(f"chose {letter}", "") for t, letter in zip(texts, "abcd", strict=True)})
        == 1
    )
    assert "Only the form is checked" in texts[0]
    assert "Give one letter" in run("why_logs = 3", 'grader.check("why_logs")').text


@pytest.fixture
def run_and_restore_warnings(run):
    run("import warnings")
    run("warnings.before = warnings.catch_warnings(), np.geterr(); warnings.before[0].__enter__()")
    yield run
    run("warnings.before[0].__exit__(); np.seterr(**warnings.before[1])")


@pytest.mark.parametrize(
    ("setting", "step", "caught"),
    [
        ("warnings.filterwarnings('error', 'overflow')", "np.exp(1000.0)", "RuntimeWarning"),
        ("warnings.simplefilter('error')", "warnings.warn('old', FutureWarning)", "FutureWarning"),
        ("np.seterr(all='raise')", "np.exp(1000.0)", "FloatingPointError"),
    ],
)
def test_an_answer_meets_the_students_own_settings_for_warnings(
    run_and_restore_warnings, setting, step, caught
):
    run = run_and_restore_warnings
    answer = f"def bernoulli_mle(y):\n    try: {step}\n    except {caught}: return y.mean()"
    settings = run(setting, answer, "list(warnings.filters), np.geterr()").text
    assert run("float(bernoulli_mle(np.ones(2)))").text == "1.0"
    assert run('grader.check("bernoulli_mle")').text.startswith("✓")
    assert run("list(warnings.filters), np.geterr()").text == settings


def test_the_checks_own_code_does_not_meet_those_settings(run_and_restore_warnings):
    noisy = "lambda *_: (np.exp(1000.0), warnings.warn('ours'), b'png')[-1]"
    drawing = f"patch('labkit.kinds.function.draw_comparison', {noisy})"
    feedback = run_and_restore_warnings(
        "from unittest.mock import patch",
        "warnings.simplefilter('error'); np.seterr(all='raise')",
        WRONG,
        f'with {drawing}: shown = grader.check("sigmoid")',
        "shown",
    )
    assert feedback.html.img["src"].endswith("cG5n")


def test_an_endless_loop_is_stopped(run):
    loop = "def sigmoid(z):\n    for _ in range(10**10):\n        pass"
    text = run(loop, 'grader.check("sigmoid")').text
    assert "stopped at the time limit" in text
    assert "Interrupt Kernel" in text


def test_loading_a_library_within_an_answer_does_not_use_up_its_time(run, tmp_path):
    spend = "end = time.process_time() + 0.5\nwhile time.process_time() < end: pass"
    (tmp_path / "slow_to_load.py").write_text(f"import time\n{spend}")
    quick = "patch('labkit.calling.caller.Clock', lambda _, more: Clock(0.25, more))"
    feedback = run(
        f"import sys; sys.path.append({str(tmp_path)!r})",
        "from unittest.mock import patch; from labkit.calling.cpu_limit import Clock",
        RIGHT.replace("return", "import slow_to_load\n    return"),
        f'with {quick}: shown = grader.check("sigmoid")',
        "shown",
    )
    assert feedback.text.startswith("✓")


def test_an_error_is_shown_as_text_with_the_students_own_line(run):
    raises = "def sigmoid(z):\n    raise ValueError('<img src=x>')"
    feedback = run(raises, 'grader.check("sigmoid")')
    assert "its cell, line 2: raise ValueError('<img src=x>')" in feedback.html.text
    assert not feedback.html.img


@pytest.mark.parametrize(("module", "name"), [("yaml", "load"), ("multiprocessing", "Pool")])
def test_what_the_grader_lacks_is_warned_of(run, module, name):
    answer = RIGHT.replace("return", "Thing\n    return")
    text = run(f"from {module} import {name} as Thing", answer, 'grader.check("sigmoid")').text
    assert text.startswith(f"! sigmoid  uses {module}")


def test_what_only_other_versions_allow_is_warned_of(run):
    def check_against(versions):
        cases = "labkit.notebook.public_cases().versions"
        return run(f"{cases}.clear(); {cases}.update({versions})", 'grader.check("sigmoid")').text

    outdated = "__import__('warnings').warn('trapz is deprecated', DeprecationWarning)"
    run(RIGHT.replace("return", f"{outdated}\n    return"))
    warning = check_against({"Python": "3.11", "numpy": "9.0.0"})
    assert all(words in warning for words in ("! sigmoid", "trapz", "grader has", "numpy 9.0.0"))
    for action in ("ignore", "error"):  # neither keeps it from being noticed
        with_filter = f"with __import__('warnings').catch_warnings(action={action!r}):"
        assert "trapz" in run(f'{with_filter} shown = grader.check("sigmoid")', "shown").text
    run(RIGHT.replace("return", "match z:\n        case _: return"))
    assert "cannot read it: Pattern matching" in check_against({"Python": "3.9"})
    assert check_against({}).startswith("✓")


def test_a_function_may_be_named_without_quotes(run):
    assert run(RIGHT, "grader.check(sigmoid)").text.startswith("✓ sigmoid")


def test_a_mistyped_name_lists_the_questions(run):
    assert "These have checks: sigmoid, logit" in run('grader.check("sigmod")').text


def test_export_picks_the_renamed_notebook_from_among_others(run, folder):
    save(folder / "Stüdent Ünö.ipynb")
    save(folder / "older.ipynb", age=900)
    save(folder / "hw1.ipynb", answered=False, age=-7200)  # as unzipped in another time zone
    (folder / "scratch.ipynb").write_text('{"cells": []}', encoding="utf-8")
    (folder / "broken.ipynb").write_text('{"cel', encoding="utf-8")
    feedback = run(f"%%time\n{RIGHT}  # a comment", "grader.export()")
    assert feedback.text.startswith("✓")
    assert "text typed since then is not in it" in feedback.text
    assert zipped(folder) == ["Stüdent Ünö.ipynb"]
    assert "! older.ipynb  is zipped" in run('grader.export("older.ipynb")').text
    assert zipped(folder) == ["older.ipynb"]
    assert len(list(folder.glob("earlier-exports/*.zip"))) == 1


def test_export_judges_the_file_and_not_the_kernel(run, folder):
    save(folder / "hw1.ipynb")
    assert run(WRONG, "why_logs = 3", "grader.export()").text.startswith("✓")


def test_export_packs_the_modules_that_the_notebook_imports_and_no_others(run, folder):
    for name, text in {"mine": "from more import n", "more": "n = 1", "diary": "x = 1"}.items():
        (folder / f"{name}.py").write_text(text, encoding="utf-8")
    answer = "def bernoulli_mle(y): return y.mean() * mine.n"
    save(folder / "hw1.ipynb", edits={"return np.mean(y)": f"return 0\nimport mine\n{answer}"})
    assert run("grader.export()").text.startswith("✓")
    assert zipped(folder) == ["hw1.ipynb", "mine.py", "more.py"]


def test_export_refuses_what_the_grader_refuses(run, folder):
    pool = "import multiprocessing as mp\n    with mp.Pool(1) as pool: return pool.apply(y.mean)"
    save(folder / "hw1.ipynb", edits={"return np.mean(y)": pool})
    assert "✗ bernoulli_mle" in run("grader.export()").text


def test_export_tells_of_each_error_once(run, folder):
    unreadable = "return (y"
    never_set = "n = 1 / 0\ndef sigmoid(z): return z * n"
    save(folder / "hw1.ipynb", edits={"return np.mean(y)": unreadable, RIGHT: never_set})
    text = run("grader.export()").text
    assert text.count("SyntaxError") == text.count("ZeroDivisionError") == 1


def test_export_names_what_is_unanswered(run, folder):
    save(folder / "hw1.ipynb", answered=False, response=PLACEHOLDER)
    text = run("grader.export()").text
    assert "○ logit  not started" in text
    assert "○ likelihood_in_words  is still blank" in text


def test_export_notices_an_answer_whose_place_is_lost_and_code_that_is_in_prose(run, folder):
    edits = {START.format("likelihood_in_words"): "", "## Summary": "def logit(p): return p"}
    save(file := folder / "hw1.ipynb", edits, answered=False)
    file.write_text(file.read_text("utf-8").replace("otter_answer_cell", ""), encoding="utf-8")
    text = run("grader.export()").text
    assert "✗ likelihood_in_words  cannot be found" in text
    assert "✗ logit  is not in a code cell" in text


def test_export_packs_the_pictures_that_an_answer_names_and_warns_of_the_rest(run, folder):
    (folder / "scans").mkdir()
    for name in ("scans/my sketch.png", "mentioned.png", "unnamed.png"):
        (folder / name).write_bytes(picture())
    (folder / "phone.heic").write_bytes(b"\0\0\0\x18ftypheic")
    names = ["scans/my%20sketch.png", "gone.png", "phone.heic", "https://example.org/a.png"]
    response = " ".join(f"![]({name})" for name in names) + " See mentioned.png too."
    save(folder / "hw1.ipynb", answered=False, response=response)
    text = run("grader.export()").text
    assert set(zipped(folder)) == {
        "hw1.ipynb",
        "scans/my sketch.png",
        "mentioned.png",
        "phone.heic",
    }
    assert "! likelihood_in_words  2 pictures, 3 words" in text
    assert "The picture `gone.png` cannot be found." in text
    assert "`phone.heic` is not a PNG" in text
    assert "`https://example.org/a.png` is on the web" in text


def test_export_without_a_saved_notebook_says_so(run):
    assert "not exported" in run("grader.export()").text


def test_stock_otter_runs_the_same_tests_in_a_kernel(run, folder):
    save(folder / "hw1.ipynb")
    check = "import otter\notter.Notebook().check('sigmoid')"
    assert "Yours is 1 minus the expected value" in run(WRONG, check).text
    assert "All test cases passed" in run(RIGHT, check).text


def test_stock_otter_runs_the_same_tests_from_the_command_line(folder):
    (folder / "answers.py").write_text(f"import numpy as np\n{WRONG}", encoding="utf-8")
    command = [sys.executable, "-m", "otter", "check", "answers.py", "--question", "sigmoid"]
    output = subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8").stdout
    assert "Yours is 1 minus the expected value" in output


def test_a_check_cell_points_at_the_line_and_leaves_the_function_as_it_was(run):
    slip = "def bernoulli_mle(y):\n    ones = y[1:].sum()\n    return ones / len(y)"
    feedback = run(slip, "before = bernoulli_mle", 'grader.check("bernoulli_mle")')
    assert "bernoulli_mle, line 2: `ones = y[1:].sum()`" in feedback.text
    assert "ones = y[1:].sum()" in [code.text for code in feedback.html.find_all("code")]
    assert run("before is bernoulli_mle").text == "True"
