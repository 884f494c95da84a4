"""When an answer is judged, and who hears of it when the grader's own limits cost points."""

import pytest

from logitlab.kit.running import run

LONG_LOOP = "for _ in range(3 * 10**9): pass"
RIGHT = "def logit(p): return np.log(p / (1 - p))"
CHECK = "grader.check('logit')"

pytestmark = pytest.mark.usefixtures("short_statements")


@pytest.fixture
def executed(monkeypatch):
    """Each step that any run sends to its child."""
    steps, execute = [], run.Run._execute
    monkeypatch.setattr(run.Run, "_execute", lambda r, s: steps.append(s) or execute(r, s))
    return steps


def test_the_better_of_the_check_cell_and_the_end_counts(hw1):
    wrong = "def logit(p): return np.log(p)"
    assert not hw1.losses(RIGHT, CHECK, wrong)
    assert not hw1.losses(wrong, CHECK, RIGHT)
    assert list(hw1.losses(RIGHT, wrong, CHECK)) == ["logit"]


def test_a_later_cell_that_spoils_only_hidden_cases_costs_nothing(hw1):
    answer = "floor = 0\ndef logit(p): return np.log(np.maximum(p, floor) / (1 - p))"
    assert list(hw1.losses(answer, "floor = 1e-12", CHECK)) == ["logit"]
    assert not hw1.losses(answer, CHECK, "floor = 1e-12")


def test_a_concept_answer_has_one_reading_the_last(hw1):
    assert list(hw1.losses("grader.check('why_logs')", "why_logs = 'a'")) == ["why_logs"]


def test_a_slow_experiment_is_run_once_however_many_answers_are_wrong(hw1, executed):
    spend = "import time\nend = time.process_time() + 0.3\nwhile time.process_time() < end: pass"
    wrong = [f"def {name}(*a): return 1 + a[0]" for name in ("sigmoid", "logit", "bernoulli_mle")]
    assert len(hw1.losses(spend, *wrong)) == 3
    assert sum(step.statement.code.source.startswith("while") for step in executed) == 1


def test_an_error_that_follows_from_a_time_out_does_not_start_the_whole_lesson(hw1, executed):
    lesson = next(source for source in hw1.bank.handout_code if source.startswith("seven = "))
    cells = ["zero = sum(0 for _ in range(10**9))", "one = zero + 1", RIGHT + " * one"]
    assert hw1.losses(lesson, *cells)["logit"].concern
    assert lesson not in [step.statement.code.source for step in executed]


def test_any_number_of_endless_experiments_leave_the_answer_its_time(hw1):
    assert not hw1.losses(*[LONG_LOOP] * 30, "one = 1", RIGHT + " * one", without=["logit"])


def test_a_cell_of_very_many_statements_is_run(hw1):
    cell = "n = 0\n" + "n += 1\n" * 24_000
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("logitlab.kit.running.public_run.STATEMENT_SECONDS", 30)
        assert not hw1.losses(cell, RIGHT + " * n / 24_000", without=["logit"])


@pytest.mark.parametrize(
    ("cells", "words"),
    [
        ([f"def logit(p):\n    {LONG_LOOP}"], "reached the time limit"),
        (["def logit(p): return np.ones(10**8)"], "reached the memory limit"),
        (["one = min(1 for _ in range(3 * 10**9))", RIGHT + " * one"], "at the time limit"),
        (["t = []\ndef fill(t):\n    " + LONG_LOOP, "fill(t)", RIGHT + " * t[0]"], "time limit"),
        (["import yaml", RIGHT + " * yaml.safe_load('1')"], "yaml is not available"),
        (["def logit(p):\n    import sklearn"], "sklearn is not available"),
        (["import multiprocessing as m\none = m.Pool(1).apply(int, '1')", RIGHT + " * one"], "Err"),
        (["one = int(input())", RIGHT + " * one"], "EOFError"),
        (["one = pd.read_csv('C:/mine.csv').size", RIGHT + " * one"], "mine.csv"),
        (["import scipy.special\ndef logit(p, f=scipy.special.logit): return f(p)"], "not allowed"),
        ([f"{RIGHT}\nprint(logit(0.5)"], "another line keeps it from running"),
        ([f"1 / 0\n{RIGHT}"], "another line keeps it from running"),
    ],
)
def test_points_lost_to_the_graders_limits_reach_a_human(hw1, cells, words):
    lost = hw1.losses(*cells, without=["logit"])
    assert list(lost) == ["logit"]
    assert words in lost["logit"].concern
    assert not lost["logit"].dispute


@pytest.mark.parametrize(
    "answer",
    [
        "def logit(p): return p",
        "def logit(p) return p",
        "def logit(p): return q",
        "from scipy.special import logit",
        "",
    ],
)
def test_a_plainly_wrong_answer_troubles_no_one_whatever_else_was_refused(hw1, answer):
    others = ["from google.colab import drive\ndrive.mount('/content/drive')", LONG_LOOP]
    assert hw1.losses(*others, answer, without=["logit"])["logit"].concern == ""


def test_a_missing_library_loses_only_its_own_line(hw1):
    cell = "import math, plotly.express as px, cmath\npx.defaults.width = 3\none = math.cos(0)"
    assert not hw1.losses(cell, RIGHT + " * one * cmath.cos(0).real", without=["logit"])


def test_shell_commands_do_nothing(hw1):
    cells = ["!touch a", "%%bash\ntouch b", "%pip install c", "x = !touch d", "ls -l"]
    answer = "import os\ndef logit(p): return np.log(p / (1 - p)) * len(os.listdir())"
    assert not hw1.losses(*cells, answer, without=["logit"])


def test_an_error_in_a_timed_cell_has_its_line(hw1):
    lost = hw1.losses("%%time\n\ndef logit(p):\n    return q", without=["logit"])
    assert lost["logit"].failure.example[-1] == "in      cell 1, line 4: return q"
