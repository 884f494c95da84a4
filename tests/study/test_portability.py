"""Other systems, as nearly as Linux can stand in for them."""

import sys

import pytest

ENDLESS = "def logit(p):\n    for _ in range(3 * 10**9):\n        pass"  # or as good as

LIKE_WINDOWS = """
import os, signal, socket, sys
del os.fork, signal.setitimer, signal.SIGPROF, socket.AF_UNIX
sys.modules.update(dict.fromkeys(["fcntl", "resource", "pwd", "landlockpy", "seccompy"]))
"""


@pytest.mark.parametrize("has_cpu_timer", [True, False], ids=["like macOS", "like Windows"])
def test_without_fork_an_endless_loop_costs_only_its_exercise(learner, has_cpu_timer):
    launcher = "import os; del os.fork; from logitlab.cli import main; main()"
    if has_cpu_timer:
        learner.command = [sys.executable, "-c", launcher]
    else:
        learner.start_python_with(LIKE_WINDOWS)
    learner.save_notebook(
        sigmoid=learner.wrong_sign,
        logit=ENDLESS,
        bernoulli_mle="def bernoulli_mle(y):\n    import os\n    os._exit(0)",
        log_likelihood=learner.through_sigmoid,
    )
    done = learner.run("check", learner.notebook)
    assert done.returncode == 1
    assert "it falls as z rises" in done.stdout
    assert done.stdout.count("Is there a loop that never ends?") == 1
    assert "    logit(p=" in done.stdout
    assert "ended Python itself" in done.stdout
    assert "✓ log_likelihood  4.0 / 4" in done.stdout


def test_marks_are_legible_where_the_terminal_has_only_ascii(learner):
    learner.environment |= {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    learner.environment.pop("PYTHONIOENCODING", None)
    learner.save_notebook(
        sigmoid='def sigmoid(z):\n    raise ValueError("Ünö σ")', why_logs='why_logs = "c"'
    )
    assert learner.run("start").returncode == 0
    screen = learner.run("check").stdout
    assert screen.isascii()
    for line in ("#...........  1/8", "X  sigmoid", "ok why_logs", "-  not started"):
        assert line in screen
