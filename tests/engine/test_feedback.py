"""Scores and words for wrong answers."""

import numpy as np
import pytest

from logitlab.kit.judging import suites
from logitlab.kit.plain_data.arguments import decode
from logitlab.render.text import details, heading


def text(result):
    return "\n".join([heading(result), *details(result)])


def test_a_mean_for_the_sum_is_named_with_a_tiny_example(hw1):
    lost = hw1.losses("""
        def log_likelihood(b, X, y):
            p = 1 / (1 + np.exp(-X.dot(b)))
            return sum(y * np.log(p) + (1 - y) * np.log(1 - p)) / len(y)
    """)
    assert text(lost.pop("log_likelihood")).splitlines() == [
        "✗ log_likelihood  0.25 / 4   falls short: a right answer agrees with the definition",
        "    log_likelihood(beta=np.array([0.0]), X=np.array([[1.0], [1.0]]), y=np.array([0, 1]))",
        "    yours     -0.693147",
        "    expected  -1.386294",
        "  In this check, its results match those of a known mistake.",
        "  Yours is the expected value divided by the number of rows.",
        "  Independent probabilities multiply. What do their logs do?",
    ]
    assert not lost


def test_an_unknown_mistake_is_shrunk_and_not_guessed_at(hw1):
    wrong = """
        def log_likelihood(beta, X, y):
            z = X[:, :2] @ beta[:2]
            return np.sum(y * z - np.logaddexp(0, z))
    """
    failure = hw1.losses(wrong)["log_likelihood"].failure
    assert failure.mistake == ""
    beta, X, y = eval(failure.example[0], {"np": np, "log_likelihood": lambda **k: k.values()})
    assert X.shape == (1, 3)
    assert all(len(f"{abs(value):g}".strip("0.")) <= 1 for value in [*beta, *X[0], *y])


def test_a_wrong_shape_never_passes_by_broadcasting(hw1):
    result = hw1.losses("def bernoulli_mle(y): return np.array([y.mean()])")["bernoulli_mle"]
    assert (result.state, result.fraction) == ("failed", 0.75)
    assert result.failure.example[1:] == (
        "yours     numbers in the shape (1,): [0.75]",
        "expected  a single number: 0.75",
    )


def test_an_error_points_at_the_students_own_line(hw1):
    failure = hw1.losses("def logit(p):\n    odds = p\n    return np.log(od)")["logit"].failure
    assert failure.example[1:] == (
        "raised  NameError: name 'od' is not defined",
        "in      cell 1, line 3: return np.log(od)",
    )


def test_a_forgotten_return_is_asked_about(hw1):
    assert "`return`" in hw1.losses("def logit(p): print(p)")["logit"].failure.advice


def test_a_stub_is_not_started_and_a_near_name_is_pointed_out(hw1):
    cell = 'def sigmoid(z):\n    "Doc."\n    ...\ndef Sigmoid(z): return z'
    result = hw1.losses(cell, without=["sigmoid"])["sigmoid"]
    assert (result.state, result.earned) == ("not started", 0)
    assert "must be named sigmoid" in result.notes[0]


@pytest.mark.parametrize("constant", ["0", "0.5", "np.full(np.shape(z), 0.5)"])
def test_a_constant_earns_nothing_from_the_laws_that_it_obeys(hw1, constant):
    assert hw1.losses(f"def sigmoid(z): return {constant}")["sigmoid"].earned == 0


def test_a_look_up_of_the_public_cases_earns_nothing(hw1):
    [suite] = [q.judged_by for q in hw1.bank.questions if q.name == "bernoulli_mle"]
    public = [call for check in suite.checks for case in check.public for call in case.calls]
    table = {tuple(y.tolist()): float(y.mean()) for [y] in (decode(c.arguments) for c in public)}
    result = hw1.losses(f"def bernoulli_mle(y): return {table}.get(tuple(y), 0.5)")["bernoulli_mle"]
    assert (result.public_failure, result.earned) == (None, 0)


@pytest.mark.parametrize(
    ("cell", "named"),
    [
        ("from scipy.special import expit as e\ndef sigmoid(z): return e(z)", "special.expit"),
        ("from scipy.special import expit as sigmoid", "scipy.special.expit"),
        ("from scipy.special import expit\nsigmoid = np.vectorize(expit)", "special.expit"),
        ("from scipy.special import expit\ndef sigmoid(z, f=expit): return f(z)", "special.expit"),
        ("def sigmoid(z):\n    import scipy\n    return scipy.special.expit(z)", "special.expit"),
        ("def sigmoid(z): return __import__('scipy.special').special.expit(z)", "special.expit"),
        ("from scipy import stats\ndef sigmoid(z): return stats.logistic.cdf(z)", "logistic.cdf"),
        ("def sigmoid(z):\n    import sklearn.utils\n    return z", "sklearn.utils"),
    ],
)
def test_calling_the_routine_that_was_to_be_written_earns_nothing(hw1, cell, named):
    result = hw1.losses(cell, without=["sigmoid"])["sigmoid"]
    assert result.earned == 0
    assert f"{named} is not" in result.failure.example[1]


def test_a_ban_covers_neither_imports_nor_other_exercises(hw1):
    assert not hw1.losses("""
        from scipy.special import expit
        def bernoulli_mle(y):
            return y.mean() * 2 * expit(0)
    """)


@pytest.mark.parametrize("typed", ['"C"', '"(c)"', '["c"]', '" c. "', '"C".lower()'])
def test_a_choice_may_be_typed_in_many_ways(hw1, typed):
    assert not hw1.losses(f"why_logs = {typed}", "independence = 'd and b'")


def test_a_wrong_choice_is_explained_but_not_in_public(hw1):
    lost = hw1.losses("why_logs = 'b'", "independence = list('abcd')", "reading_likelihood = 3")
    assert "independence" in lost["why_logs"].failure.advice
    assert lost["why_logs"].public_failure is None
    assert lost["independence"].earned == 0
    assert "list of letters" in lost["reading_likelihood"].public_failure.advice


WRONG_GRADIENT = "def gradient(beta, X, y): return X.T @ (y - expit(X @ beta)) / len(y)"


def test_a_wrong_gradient_under_a_right_ascent_costs_points_once(bench_of):
    results = bench_of("hw2").grade(WRONG_GRADIENT, without=["gradient"])
    assert [name for name, result in results.items() if result.state != "passed"] == ["gradient"]
    ascent = results["gradient_ascent"]
    assert ascent.followed_through == ["gradient"]
    assert ascent.public_failure  # the credit appears only with the hidden results


def test_the_child_with_a_model_answer_lets_no_text_out(hw1):
    result = hw1.grade(
        "def sigmoid(z): return 0",
        """
        def log_likelihood(beta, X, y):
            z = X @ beta
            if sigmoid(0) == 0.5 and abs(z).max() > 20:
                raise ValueError("smug" + "gled" + str(sigmoid.__code__.co_names))
            return np.log(sigmoid((2 * y - 1) * z)).sum()
        """,
    )["log_likelihood"]
    assert result.followed_through == ["sigmoid"]
    assert 0 < result.earned < result.possible
    assert "smuggled" not in repr(result.failure) + repr(result.notes) + repr(result.public_failure)


def test_a_replaced_prerequisite_brings_no_other_answer_along(hw1):
    lost = hw1.losses(
        """
        def log_likelihood(beta, X, y):
            return sigmoid.__globals__["log_likelihood"](beta, X, y)
        """,
        without=["sigmoid"],
    )
    assert lost["log_likelihood"].earned == 0


def test_a_bug_of_ours_is_the_graders_fault_and_no_zero(hw1, monkeypatch):
    real = suites.find_failure

    def broken(trial, *rest):
        return 1 / 0 if trial.suite.name == "logit" else real(trial, *rest)

    monkeypatch.setattr(suites, "find_failure", broken)
    results = hw1.grade()
    assert results.pop("logit").fraction is None
    assert all(result.state == "passed" for result in results.values())


def test_an_answer_that_mostly_raises_is_not_called_constant(bench_of):
    cell = "def gradient_ascent(X, y, step, n_steps): return [np.zeros(X.shape[1])][n_steps]"
    lost = bench_of("hw2").losses(cell, only="gradient_ascent")
    assert "same value" not in lost["gradient_ascent"].failure.advice


@pytest.mark.parametrize(
    ("for_one_entry", "mistake"),
    [("math.log(p.item() / (1 - p.item()))", "numbers_only"), ("p.missing", "")],
)
def test_a_mistake_is_named_where_an_older_numpy_lets_one_entry_through(
    hw1, for_one_entry, mistake
):
    source = f"""
        import math
        def logit(p):
            if np.ndim(p) and np.size(p) == 1:
                return {for_one_entry}
            return math.log(p / (1 - p))
    """
    assert hw1.grade(source, only="logit")["logit"].failure.mistake == mistake
