"""Faults that learners make, each with what it must be told and what it must not."""

from textwrap import dedent, indent

import pytest

from logitlab.assignment.bank import default_bank
from logitlab.build.catalogue import one_answer_document
from logitlab.grading.grader import SubmissionGrader
from logitlab.kit.plain_data.values import Stopped, plain
from logitlab.kit.suites.trial import Trial
from logitlab.kit.suites.verdict import failure_on
from logitlab.render.text import details

SEARCH = """
def stepwise(data, response, terms, criterion, direction):
    rows = data.dropna(subset=[response, *terms])
    kept = [] if direction == "forward" else list(terms)
    best = model_score(rows, response, kept, criterion)
    if direction == "forward":
{forward}
    else:
{backward}
    return kept
"""
FORWARD = """
while len(kept) < len(terms):
    moves = [kept + [t] for t in terms if t not in kept]
    score, move = min((model_score(rows, response, m, criterion), m) for m in moves)
    if score >= best:
        break
    best, kept = score, move
"""
BACKWARD = """
while len(kept) > 0:
    moves = [[u for u in kept if u != t] for t in kept]
    score, move = min((model_score(rows, response, m, criterion), m) for m in moves)
    if score >= best:
        break
    best, kept = score, move
"""
FIRST_DROP = """
for t in terms:
    move = [u for u in kept if u != t]
    if (score := model_score(rows, response, move, criterion)) < best:
        best, kept = score, move
"""
BEST_ON_THE_PATH = """
path = [(best, kept)]
for _ in terms:
    moves = [path[-1][1] + [t] for t in terms if t not in path[-1][1]]
    path.append(min((model_score(rows, response, m, criterion), m) for m in moves))
kept = min(path)[1]
"""
KEEPS_ONE = BACKWARD.replace("> 0", "> 1")


def search(forward=FORWARD, backward=BACKWARD):
    return SEARCH.format(forward=indent(forward, " " * 8), backward=indent(backward, " " * 8))


def function(signature, *lines):
    return "\n    ".join([f"def {signature}:", *lines])


LIKELIHOOD = "log_likelihood(beta, X, y)"
# The assignment, the answer, what it is told, and what it is not.
FAULTS = {
    "first drop that helps": (
        "hw4",
        search(backward=FIRST_DROP),
        "never calls `model_score` with terms=",
        "start with",
    ),
    "best on the path": (
        "hw4",
        search(forward=BEST_ON_THE_PATH),
        "which the model answer never needs",
        "all subsets|text column",
    ),
    "last term kept": ("hw4", search(backward=KEEPS_ONE), "with terms=[].", "nobs"),
    "intercept penalised too": (
        "hw8",
        function(
            "ridge_gradient(beta, X, y, penalty)",
            "return X.T @ (y - expit(X @ beta)) - penalty * np.tanh(beta)",
        ),
        "",
        "first entry is right",
    ),
    "folds drawn from 1 to k": (
        "hw8",
        function("fold_labels(n, k, rng)", "return [rng.integers(1, k + 1) for _ in range(n)]"),
        "sizes",
        "are right",
    ),
    "crash in np.split": (
        "hw8",
        function(
            "fold_labels(n, k, rng)",
            "labels = np.zeros(n, int)",
            "for fold, rows in enumerate(np.split(rng.permutation(n), k)):",
            "    labels[rows] = fold",
            "return labels",
        ),
        "only into equal parts",
        "shuffled along",
    ),
    "fit that crashes": (
        "hw2",
        function(
            "fit(X, y)",
            "beta = np.zeros(X.shape[1])",
            "for _ in range(30):",
            "    p = expit(X @ beta)",
            "    beta += np.linalg.solve(X.T * p * (1 - p) @ X, X.T @ (y - p))",
            "return beta if abs(X).max() < 100 else beta.raw",
        ),
        "NumPy array",
        "narrow ridge",
    ),
    "two zeros for any width": (
        "hw2",
        function(
            "gradient_ascent(X, y, step, n_steps)",
            "beta = np.zeros(2)",
            "for _ in range(n_steps):",
            "    beta = beta + step * X.T @ (y - expit(X @ beta))",
            "return beta",
        ),
        "line 2: `beta = np.zeros(2)`",
        "transpose",
    ),
    "np.diag twice": (
        "hw2",
        function(
            "standard_errors(beta, X)",
            "p = expit(X @ beta)",
            "w = np.diag(p * (1 - p))",
            "information = X.T @ np.diag(w) @ X",
            "return np.sqrt(np.diag(np.linalg.inv(information)))",
        ),
        "`information = X.T @ np.diag(w) @ X`",
        "`p = |`return",
    ),
    "np.diag twice at the end": (
        "hw2",
        function(
            "standard_errors(beta, X)",
            "p = expit(X @ beta)",
            "variances = np.diag(np.linalg.inv(X.T * p * (1 - p) @ X))",
            "errors = np.sqrt(np.diag(variances))",
            "return errors",
        ),
        "from `np.diag(variances)`",
        "`p = |`return",
    ),
    "a half added": (
        "hw7",
        function(
            "odds_ratio(table)",
            "t = np.asarray(table) + 0.5",
            "return t[1, 1] * t[0, 0] / (t[1, 0] * t[0, 1])",
        ),
        "should not be done",
        "each sign",
    ),
    "log of y": (
        "hw1",
        function("bernoulli_log_likelihood(p, y)", "terms = y * np.log(y)", "return terms.sum()"),
        "`terms = y * np.log(y)`",
        "same value",
    ),
    "= for += twice": (
        "hw6",
        function(
            "log_loss(y, p)",
            "total = 0",
            "for outcome, chance in zip(y, p):",
            "    if outcome == 1:",
            "        total = np.log(chance)",
            "    else:",
            "        total = np.log1p(-chance)",
            "return -total / len(y)",
        ),
        "`total = np.log(chance)`",
        "",
    ),
    "bracket round 1 - y": (
        "hw1",
        function(
            LIKELIHOOD,
            "p = 1 / (1 + np.exp(-X @ beta))",
            "return np.sum(y * np.log(p) + 1 - y * np.log(1 - p))",
        ),
        "each bracket",
        "",
    ),
    "summed too soon": (
        "hw1",
        function(LIKELIHOOD, "z = X @ beta", "return y @ z - np.logaddexp(0, z.sum())"),
        "line 3: `return y @ z",
        "",
    ),
    "log10 and a sum": (
        "hw6",
        function(
            "log_loss(y, p)",
            "terms = y * np.log10(p) + (1 - y) * np.log10(1 - p)",
            "return -sum(terms)",
        ),
        "times 0.4343, times len(y)",
        "",
    ),
    "one inside the exp": (
        "hw1",
        function("sigmoid(z)", "return 1 / np.exp(1 - z)"),
        "each bracket",
        "",
    ),
    "delta method": (
        "hw7",
        function(
            "predicted_probability(beta, cov, x, level)",
            "p = 1 / (1 + np.exp(-x @ beta))",
            "margin = stats.norm.ppf((1 + level) / 2) * p * (1 - p) * np.sqrt(x @ cov @ x)",
            "return p, p - margin, p + margin",
        ),
        "midway",
        "",
    ),
    "-1 for the class 0": (
        "hw8",
        function(
            "confusion_matrix(y, p, threshold)",
            "calls = np.where(p >= threshold, 1, -1)",
            "return [[np.sum((y == a) & (calls == b)) for b in (-1, 1)] for a in (-1, 1)]",
        ),
        "-1",
        "",
    ),
    "labels of -1 and 1": (
        "hw2",
        function("gradient(beta, X, y)", "return X.T @ (y * expit(-y * (X @ beta)))"),
        "if `y` held -1 where it holds 0",
        "",
    ),
    "a helper that changes its argument": (
        "hw8",
        function(
            "pull(beta, penalty)", "beta[0] = 0", "beta[1:] = beta[1:] * penalty", "return beta"
        )
        + "\n"
        + function(
            "ridge_gradient(beta, X, y, penalty)",
            "return np.subtract(*reversed([pull(beta, penalty), X.T @ (y - expit(X @ beta))]))",
        ),
        "copies|same object",
        "",
    ),
    "a column meets a row": (
        "hw5",
        function(
            "r_squared(y, fitted)",
            "column = y.reshape(-1, 1)",
            "errors = column - fitted",
            "return 1 - np.abs(errors).mean() / y.std()",
        ),
        "meet here",
        "",
    ),
    "fitted to one other fold": (
        "hw8",
        function(
            "cv_predictions(X, y, folds, fit)",
            "return expit(X @ fit(X[folds > 0], y[folds > 0]))",
        ),
        "calls `fit` only once",
        "",
    ),
    "dots returned": ("hw1", function("logit(p)", "return ..."), "still returns `...`", "never"),
    "a failed import": (
        "hw1",
        "from no_such_library import odds\n" + function("logit(p)", "return np.log(odds(p))"),
        "should come from an import",
        "misspelt|There,",
    ),
    "a name that NumPy had": (
        "hw1",
        "from numpy import *\n" + function("bernoulli_mle(y)", "return mat(y).mean()"),
        "Other versions of the library",
        "misspelt",
    ),
    "an attribute that NumPy had": (
        "hw1",
        function("bernoulli_mle(y)", "return np.float_(y).mean()"),
        "Other versions of the library",
        "kind of object|There,",
    ),
    "a refusal of its own": (
        "hw1",
        function("bernoulli_mle(y)", "raise ValueError('Singular: division by zero')"),
        "Your own code raises",
        "divisor|inverse|that it needs",
    ),
    "objects where numbers are needed": (
        "hw5",
        function("least_squares(X, y)", "return np.linalg.solve(X.T @ X.astype(object), X.T @ y)"),
        "dtype object",
        "whole numbers|, line 2",
    ),
    "a caught error": (
        "hw1",
        function(
            "bernoulli_mle(y)",
            "try:",
            "    return sum(y) / len(y.levels)",
            "except Exception:",
            "    return np.inf",
        ),
        "catches an error:\n  AttributeError",
        "",
    ),
    "an inf that no arithmetic made": (
        "hw1",
        function("sigmoid(z)", "return np.where(abs(z) < 35, (1 + np.tanh(z / 2)) / 2, np.inf)"),
        "",
        "overflow|lose digits",
    ),
    "a random start and a second intercept": (
        "hw5",
        function(
            "least_squares(X, y)",
            "ones = np.ones(len(y))",
            "A = np.column_stack([ones, X])",
            "return np.linalg.pinv(A) @ y + np.random.rand(A.shape[1])",
        ),
        "starts with a column of ones already",
        "same result",
    ),
}


@pytest.fixture(autouse=True)
def short_searches(monkeypatch):
    """Only the grade's message is read here, and its line is found early or not at all."""
    monkeypatch.setattr("logitlab.kit.causes.explaining.PUBLIC_STEPS", 0)
    monkeypatch.setattr("logitlab.kit.causes.explaining.HIDDEN_STEPS", 120_000)
    monkeypatch.setattr("logitlab.kit.causes.arguments.MAX_STEPS", 20_000)


def graded(bench_of, assignment, source):
    name = source.rpartition("def ")[2].partition("(")[0]
    return bench_of(assignment).grade(dedent(source), only=name)[name]


@pytest.mark.parametrize(("assignment", "source", "told", "untold"), FAULTS.values(), ids=FAULTS)
def test_a_fault_is_told_what_is_true_of_it(bench_of, assignment, source, told, untold):
    result = graded(bench_of, assignment, source)
    failures = [result.failure, *result.failure.others]
    advice = "\n".join(failure.advice for failure in failures)
    assert any(words in advice for words in told.split("|")), details(result)
    assert not [words for words in untold.split("|") if words and words in advice], advice
    added = [line[1:].strip() for line in result.failure.edit.splitlines() if line[0] == "+"]
    assert not [line for line in added if f"`{line}`" in advice]


def test_three_slips_in_a_search_cost_more_than_one(sandbox):
    three = search(FORWARD.replace("< len(terms)", "< len(terms) - 1"), KEEPS_ONE).replace(
        "best = model_score(rows, response, kept, criterion)",
        "best = model_score(rows, response, kept, criterion) if kept else np.inf",
    )
    grader = SubmissionGrader(default_bank("hw4"), sandbox, explains=False)
    documents = (
        one_answer_document(grader.bank, "stepwise", s)
        for s in (three, search(backward=FIRST_DROP))
    )
    earned = [grader.grade(document, only="stepwise").exercises[0].earned for document in documents]
    assert earned == [3.5, 3.75]


@pytest.mark.parametrize("shift", ["1", "rng.integers(n)"])
def test_folds_that_are_only_rolled_earn_no_more_than_those_in_turn(bench_of, shift):
    source = function("fold_labels(n, k, rng)", f"return np.roll(np.arange(n) % k, {shift})")
    assert graded(bench_of, "hw8", source).fraction == 0.3


@pytest.mark.parametrize("returns", [True, False])
def test_a_time_out_asks_about_an_endless_loop_only_if_no_call_returned(returns):
    class Slow:
        def run(self, batch):
            return [*[plain(0.5)] * (returns and len(batch) > 1), Stopped("time")]

    suite = default_bank("hw1").automatic()["sigmoid"]
    trial = Trial(suite, Slow())
    stopped = next(a for a in trial.every_attempt if isinstance(a.outputs[-1], Stopped))
    [words] = failure_on(trial, suite.checks[0], stopped).example
    assert ("never ends" in words) != returns
    assert ("all the cases together" in words) == returns
