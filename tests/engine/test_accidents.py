"""What real submissions do when they run. Every runaway here ends by itself if its guard fails."""

from textwrap import dedent

import pytest

from logitlab.intake.scripts import script_cells
from logitlab.intake.submission import Document
from logitlab.kit.source.program import Program
from logitlab.kit.source.statements import Code

# Each counts for far longer than any limit, but not for ever.
LONG_LOOP = "for _ in range(3 * 10**9): pass"
MLE = "def bernoulli_mle(y):\n    {}\n    return y.mean()"


def test_the_model_answers_lose_nothing(hw1):
    assert not hw1.losses()


def test_the_last_definition_counts_but_never_an_untouched_stub(hw1):
    assert list(hw1.losses("def logit(p): return p")) == ["logit"]
    assert not hw1.losses("def logit(p): return p", "logit = lambda p: np.log(p / (1 - p))")
    assert not hw1.losses('def logit(p):\n    """Doc."""\n    ...')


def test_a_result_stored_under_its_functions_name_does_no_harm(hw1):
    assert not hw1.losses("logit = logit(0.3)")
    helper = "def odds(p): return p / (1 - p)\ndef logit(p): return np.log(odds(p))"
    assert not hw1.losses(helper, "odds = odds(0.3)")


def test_a_name_that_the_lesson_reuses_further_down_keeps_the_students_meaning(hw1):
    lesson = next(source for source in hw1.bank.handout_code if source.startswith("anes = "))
    answer = "anes = 1\ndef bernoulli_mle(y): return y.mean() * anes"
    assert not hw1.losses(answer, lesson)


SEVEN = "seven = np.array([1, 0, 1, 1, 0, 0, 1])"


@pytest.mark.parametrize(
    "route",
    [
        "names = vars()",
        "show = vars; names = show()",
        "import sys; names = vars(sys.modules[__name__])",
        "import sys; names = sys.modules['__main__'].__dict__",
        "import __main__ as own; names = vars(own)",
    ],
)
def test_a_cell_of_the_lesson_is_run_for_code_that_reaches_it_without_its_name(hw1, route):
    assert SEVEN in hw1.bank.handout_code
    answer = "def bernoulli_mle(y): return y.mean() * len(names['sev' + 'en']) / 7"
    assert not hw1.losses(SEVEN, route, answer)


@pytest.mark.parametrize(
    "use",
    [
        "del seven",
        "seven += 1",
        "for _ in range(2): seven *= 2",
        "pd.eval('seven')",
        "import patsy; patsy.dmatrix('0 + seven')",
    ],
)
def test_a_cell_of_the_lesson_is_run_for_every_kind_of_use(hw1, use):
    answer = f"{use}\ndef bernoulli_mle(y): return y.mean()"
    assert not hw1.losses(SEVEN, answer, without=["bernoulli_mle"])


def test_looking_into_an_object_does_not_set_the_whole_lesson_running(hw1):
    answer = "def bernoulli_mle(y): return vars(np)['mean'](y)"
    program = Program([Code("cell 1", SEVEN), Code("cell 2", answer)], hw1.bank.handout_code)
    assert program.cells_to_run() == program.cells[1:]


@pytest.mark.parametrize(
    "set_up",
    [
        "weights = {}\nweights['n'] = 1",
        "weights = {}\nweights.update(n=1)",
        "weights = {}\nalias = weights\nalias['n'] = 1",
        "weights = {}\ndef fill(): weights['n'] = 1\nfill()",
        "def fill():\n    global weights\n    weights = {'n': 1}\nfill()",
        "weights = {}\ndef fill(table): table['n'] = 1\nunused = fill(weights)",
        "exec('weights = dict(n=1)')",
        "try:\n    import nothing\nexcept ImportError:\n    weights = {'n': 1}",
        "def c(): return 0\nc = []\nc.append(1)\nweights = {'n': c[0]}",
        "def debug(*values): pass\nweights = {'n': debug() or 1}",
        "from pylab import *\nweights = {'n': exp(0)}",
        "from dataclasses import dataclass\nfrom typing import ClassVar\n@dataclass\nclass A:\n"
        "    n: ClassVar[list] = [1]\nweights = {'n': A.n[0]}",
        "weights = {'n': 0}; weights['n'] += 1",
        "class Box:\n    items = {}\nBox.items.update(n=1)\nweights = Box.items",
    ],
)
def test_whatever_an_answer_depends_on_is_run(hw1, set_up):
    assert not hw1.losses(set_up, "def bernoulli_mle(y): return y.mean() * weights['n']")


def test_a_syntax_error_costs_one_function_and_is_located(hw1):
    script = '''
        def logit(p):
            return np.log(p / (1 - p)

        notes = """
        def not_code(:
        """
        def bernoulli_mle(y):
            return y.mean()
    '''
    cells = [code.source for code in script_cells(Code("", dedent(script).strip()))]
    lost = hw1.losses(*cells, without=["logit", "bernoulli_mle"])
    assert list(lost) == ["logit"]
    assert lost["logit"].failure.example[0].startswith("cell 1, line 2: SyntaxError")
    assert len(hw1.result.syntax_errors) == 1


def test_an_error_in_a_statement_that_an_answer_needs_is_located(hw1):
    lost = hw1.losses("a = 1\nscale = 1 / 0", "def logit(p): return scale * p")
    assert list(lost) == ["logit"]
    assert lost["logit"].notes == [
        "cell 1, line 2: scale = 1 / 0: ZeroDivisionError: division by zero"
    ]


NOTEBOOK_HABITS = [
    "input('name?')",
    "exit()",
    "import os; os.chdir('C:/Users')",
    "from google.colab import drive; drive.mount('/content/drive')",
    "pd.read_csv('/Users/me/anes96.csv')",
    "get_ipython().system('pip install numpy')",
    "import os; os._exit(1)",
    LONG_LOOP,
]


@pytest.mark.usefixtures("short_statements")
@pytest.mark.parametrize("habit", NOTEBOOK_HABITS)
def test_an_accident_at_top_level_costs_nothing_even_when_it_has_to_be_run(hw1, habit):
    tangled = f"state = [1]\nif state:\n    {habit}"
    assert not hw1.losses(habit, tangled, "def bernoulli_mle(y): return y.mean() * state[0]")


@pytest.mark.parametrize(
    "habit",
    [
        "print('x' * 10**6, y)",
        "import sys; sys.stdout.write('x' * 10**6); sys.stderr.write('x')",
        "import os; os.write(1, b'x' * 10**6)",
        "fig, (a, b) = plt.subplots(1, 2); a.plot(y); plt.show(); display(y)",
        "from tqdm import tqdm; y = np.array([v for v in tqdm(y)])",
        "open('log.txt', 'a').write('called')",
        "grader.check('sigmoid')",
        "np.log(0)",
        "pd.Series(y).plot(); n, bins, _ = plt.hist(y); low, high = plt.ylim()",
        "from tqdm import tqdm, tqdm_notebook; tqdm.write('x'); y = np.array([*tqdm_notebook(y)])",
        "import os, pathlib; os.makedirs('a/b', exist_ok=True); pathlib.Path('c').write_text('')",
        "np.savetxt('y.txt', y)",
        "pd.read_csv('/content/drive/anes96.csv', nrows=1) if len(y) == 4 else None",
        "pd.read_csv('data/anes96.csv', nrows=1) if len(y) == 4 else None",
        "import threading; t = threading.Thread(target=len, args=[y]); t.start(); t.join()",
    ],
)
def test_harmless_habits_inside_an_answer_cost_nothing(hw1, habit):
    assert not hw1.losses(MLE.format(habit))


@pytest.mark.parametrize(
    ("runaway", "message"),
    [
        (LONG_LOOP, "time limit of 1 s"),
        ("import time; time.sleep(20)", "time limit"),
        (
            f"import signal; signal.signal(signal.SIGPROF, signal.SIG_IGN)\n    {LONG_LOOP}",
            "time limit",
        ),
        ("hoard = [bytearray(10**7) for _ in range(100)]", "memory limit"),
        ("np.ones(10**8)", "memory limit"),
        ("bernoulli_mle(y)", "depth of recursion"),
        ("import ctypes; ctypes.string_at(0)", "ended Python itself"),
        ("import os; os._exit(0)", "ended Python itself"),
        ("exit(0)", "exit() was called"),
        ("input()", "EOFError"),
        ("return np.zeros(10**7)", "far too large"),
        ("return iter(range(10**8))", "far too large"),
        ("raise ValueError('x' * 10**7)", "ValueError"),
    ],
)
def test_a_runaway_costs_that_exercise_alone_and_is_named(hw1, runaway, message):
    lost = hw1.losses(MLE.format(runaway))
    assert list(lost) == ["bernoulli_mle"]
    assert lost["bernoulli_mle"].earned == 0
    assert message in " ".join(lost["bernoulli_mle"].failure.example)
    assert len(repr(lost["bernoulli_mle"].failure)) < 2000


def test_a_hang_on_one_kind_of_input_costs_only_that_check(hw1):
    result = hw1.losses(MLE.format(f"if y.min() == 1:\n        {LONG_LOOP}"))["bernoulli_mle"]
    assert [check.passed for check in result.checks] == [True, True, False, True]
    assert result.failure.example[0] == "bernoulli_mle(y=np.array([1]))"


@pytest.mark.parametrize("accident", ["os._exit(0)", "bytearray(10**10)"])
def test_a_child_that_is_lost_in_one_check_loses_neither_the_checks_before_nor_after(hw1, accident):
    """The child is sent all checks at once, and only the second has an array of three axes."""
    answer = f"""
        import os
        def sigmoid(z):
            return {accident} if np.ndim(z) == 3 else np.exp(-np.logaddexp(0, -z))
    """
    first, second, *later = hw1.losses(answer)["sigmoid"].checks
    assert first.passed
    assert not second.passed
    assert {check.passed for check in later} == {True}


@pytest.mark.usefixtures("short_statements")
def test_a_hang_at_top_level_costs_what_depends_on_it_and_is_named(hw1):
    lost = hw1.losses("one = min(1 for _ in range(3 * 10**9))", "def logit(p): return one * p")
    assert list(lost) == ["logit"]
    assert lost["logit"].notes[0].startswith("cell 1, line 1: stopped at the time limit")


def test_changed_arguments_and_state_left_behind_harm_nothing_else(hw1):
    assert not hw1.losses("""
        def bernoulli_mle(y):
            answer = y.mean()
            y[:] = 7
            np.logaddexp = None
            return answer
    """)


def test_unseeded_randomness_gives_the_same_message_every_time(hw1):
    cell = "def logit(p): return np.random.default_rng().random() + np.random.rand()"
    cell += " + __import__('random').Random().random()"
    assert hw1.losses(cell) == hw1.losses(cell)


def test_control_codes_in_an_error_never_reach_the_terminal(hw1):
    failure = hw1.losses(r"def logit(p): raise ValueError('\x1b[2J\n\ud800')")["logit"].failure
    assert all(line.isprintable() for line in failure.example)


def test_a_setting_above_an_answer_applies_to_it(hw1):
    guarded = """
        def bernoulli_mle(y):
            try:
                return np.exp(np.float64(1000))
            except FloatingPointError:
                return y.mean()
    """
    assert not hw1.losses("np.seterr(over='raise')", guarded)


def test_an_experiment_cannot_use_up_the_time_that_an_answer_needs(hw1):
    spend = "import time\ndef spend(x):\n    end = time.process_time() + 0.6\n"
    spend += "    while time.process_time() < end: pass\n    return x"
    cells = [spend, "table = [1]", "spend(table)", "one = spend(table)[0]"]
    assert not hw1.losses(*cells, "def bernoulli_mle(y): return y.mean() * one")


def test_a_literal_too_large_for_a_float_is_the_students_fault(hw1):
    lost = hw1.losses(f"why_logs = 1{'0' * 400} + 1j", without=["why_logs"])
    assert [result.state for result in lost.values()] == ["failed"]


def test_a_variable_may_take_the_name_of_the_function_that_made_it(hw1):
    assert not hw1.losses("def why_logs(): return 'c'\nwhy_logs = why_logs()")


def test_the_failing_line_is_known_whatever_the_script_is_called(hw1):
    code = Code("hw1: final.py", "def logit(p):\n    raise ValueError(p)")
    result = hw1.grader.grade(Document("hw1: final.py", (code,), ""), only="logit")
    [logit] = result.exercises
    assert "Your own code raises this error" in logit.failure.advice
