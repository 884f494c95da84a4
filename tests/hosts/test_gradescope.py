import os
import shlex
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest

from commands import grades
from logitlab.hosts import runner
from logitlab.kit.judging.suites import SuiteJudge

WITHOUT_LANDLOCK = [sys.executable, Path(__file__).parents[2] / "scripts" / "without_landlock.py"]
WITHOUT_SECCOMP = """\
import errno, os, sys, seccompy
rules = seccompy.Filter(default=seccompy.Action.ALLOW)
rules.errno("seccomp", errno.ENOSYS)
rules.load()
os.execv(sys.argv[1], sys.argv[1:])"""
NAIVE_SIGMOID = "def sigmoid(z):\n    return np.exp(z) / (1 + np.exp(z))"


def scores(results):
    return {test["name"]: test["score"] for test in results["tests"] if "score" in test}


def entry(results, name):
    [found] = [test for test in results["tests"] if test["name"] == name]
    return found


def before_publishing(results):
    return results | {"tests": [t for t in results["tests"] if t["visibility"] == "visible"]}


def assert_not_graded(results, cause):
    assert "score" not in results
    assert not scores(results)
    assert "not a zero" in results["output"]
    assert cause in entry(results, "For staff: why nothing was graded")["output"]
    assert cause not in str(before_publishing(results))


def test_the_zip_gives_the_scores_of_grade(container, course, notebook, tmp_path):
    container.hand_in(notebook(sigmoid=NAIVE_SIGMOID, why_logs="why_logs = ..."))
    results = container.run()
    upload = container.root / "submission" / "hw1.ipynb"
    command = [sys.executable, "-m", "logitlab", "grade", "hw1", upload, "--out", tmp_path]
    subprocess.run(command, cwd=course, check=True)
    row = grades(tmp_path)["hw1"]

    assert scores(results) == {name: float(row[name]) for name in scores(results)}
    assert sum(scores(results).values()) == pytest.approx(float(row["total"]))
    assert 0 < scores(results)["sigmoid"] < entry(results, "sigmoid")["max_score"] == 7
    assert "likelihood_in_words" not in scores(results)
    # Gradescope shows a student no total while any entry is hidden. Staff read the output.
    assert "hidden" not in {test["visibility"] for test in results["tests"]}
    assert "Marking likelihood_in_words. Rubric:\n[1]" in container.printed
    assert "Rubric" not in str(results)


def test_staff_hear_of_a_refusal_that_costs_points(container, notebook):
    container.hand_in(notebook(logit="def logit(p):\n    import sklearn\n    return p"))
    assert entry(container.run(), "logit")["tags"] == ["needs a human"]
    assert "Needs a human: logit needs something that the grader lacks" in container.printed


def test_nothing_shown_before_publishing_depends_on_a_hidden_check(container, notebook):
    container.hand_in(notebook())
    right = container.run()
    wrong_on_hidden_cases = """\
def bernoulli_mle(y):
    if len(y) > 12:
        print(y)
        raise ValueError(f"hidden input {y}")
    return float(np.mean(y))"""
    container.hand_in(notebook(bernoulli_mle=wrong_on_hidden_cases, why_logs="why_logs = 'a'"))
    wrong = container.run()

    assert scores(wrong)["bernoulli_mle"] < scores(right)["bernoulli_mle"]
    assert scores(wrong)["why_logs"] < scores(right)["why_logs"]
    assert before_publishing(wrong) == before_publishing(right)
    assert not scores(before_publishing(right))
    assert right["stdout_visibility"] == "hidden"


def test_lateness_comes_off_the_total_after_an_override(container, notebook):
    users = [{"email": "Student-018@example.edu", "id": 18, "name": "Stüdent Ünö", "sid": None}]
    container.hand_in(notebook(), created_at="2027-01-16T22:00:01.000000-08:00", users=users)
    results = container.run()
    assert scores(results)["logit"] == 0.5
    assert results["score"] == pytest.approx(0.8 * sum(scores(results).values()))
    assert "2 days late, which costs 20%" in results["output"]


def test_an_empty_upload_scores_nothing_and_says_why(container):
    results = container.run()
    assert set(scores(results).values()) == {0}
    assert "No file was handed in" in results["output"]


def test_a_python_that_cannot_start_leaves_results_without_a_score(container, notebook):
    container.hand_in(notebook())
    assert_not_graded(container.run(python="false"), "did not finish")


def test_a_damaged_bank_is_not_the_students_zero(container, notebook):
    container.hand_in(notebook())
    (container.root / "source" / "tests" / "cases.bank").write_bytes(b"logitlab bank 1\n")
    assert_not_graded(container.run(), "cases.bank")


def test_nothing_is_graded_without_confinement(container, notebook):
    container.hand_in(notebook())
    results = container.run(launcher=[sys.executable, "-c", WITHOUT_SECCOMP])
    assert_not_graded(results, "cannot be confined")


def test_the_deadline_keeps_earlier_scores_and_gives_no_others(container, notebook, monkeypatch):
    look, now = SuiteJudge.grade_at_end, time.monotonic

    def look_at_the_deadline(judge, *arguments):
        if judge.suite.name == "logit":
            monkeypatch.setattr(time, "monotonic", lambda: now() + runner.SECONDS_FOR_ALL)
        return look(judge, *arguments)

    monkeypatch.setattr(SuiteJudge, "grade_at_end", look_at_the_deadline)
    container.hand_in(notebook())
    runner.run(container.root)
    results = container.results()
    assert scores(results)["sigmoid"] == 7
    assert not scores(results).keys() & {"logit", "log_likelihood"}
    assert scores(results)["why_logs"] > 0
    assert "The total lacks logit" in results["output"]
    assert entry(results, "logit: public checks")["status"] == "failed"


def open_python(folder):
    """This Python, mounted where `nobody` can read it, as setup.sh's can be read."""
    if os.geteuid() or not shutil.which("unshare") or subprocess.call(["unshare", "-m", "true"]):
        pytest.skip("needs root and a mount namespace")
    base, environment = folder / "base", folder / "environment"
    base.mkdir()
    environment.mkdir()
    version = f"python{sys.version_info.major}.{sys.version_info.minor}"
    python = folder / "python"
    python.write_text(
        f"""#!/bin/sh -e
mount --bind {shlex.quote(sys.base_prefix)} {base}
mount --bind {shlex.quote(sys.prefix)} {environment}
export PYTHONPATH=$PYTHONPATH:{environment}/lib/{version}/site-packages
exec {base}/bin/{version} "$@"
""",
        "utf-8",
    )
    python.chmod(0o755)
    return f"unshare -m {python}"


@pytest.mark.parametrize("has_landlock", [True, False])
def test_student_code_reads_the_handout_and_nothing_private(container, notebook, spy, has_landlock):
    root = container.root
    private = ["source/tests/cases.bank", "source/tests/logitref/likelihood.py"]
    private += ["results/results.json", "submission/hw1.ipynb", "submission_metadata.json"]
    files = [
        *(root / name for name in private),
        "data/anes96.csv",
        root / "source/tests/assignment/lesson.py",
    ]
    uses_scratch = "import os\nos.mkdir('a')\nnp.save('a/one', 1)\n"
    uses_scratch += "def logit(p): return np.log(p / (1 - p)) * np.load('a/one.npy')"
    container.hand_in(notebook(sigmoid=spy(files), logit=uses_scratch))
    if has_landlock:
        results, user = container.run(), os.getuid()
    else:
        results, user = container.run(open_python(root.parent), WITHOUT_LANDLOCK), 65534
    message = entry(results, "sigmoid: public checks")["output"]
    assert f"user {user} read ['anes96.csv']." in message
    assert scores(results)["logit"] == entry(results, "logit")["max_score"]
