"""An unsound analysis in hw10 loses the points that it should, and is told what is amiss.

The sound analyses are right answers in the checks files, which `verify` grades.
"""

import pytest

from logitlab.assignment.bank import default_bank
from logitlab.grading.grader import SubmissionGrader, open_sandbox
from logitlab.intake.submission import Document
from logitlab.kit.source.statements import Code

ANALYSIS = """
import numpy as np, pandas as pd, statsmodels.api as sm
from scipy.special import expit, logit

members = pd.read_csv("data/members.csv")
y, folds = members["poor_health"].to_numpy(), np.arange(len(members)) % 3
TERMS = ["age", "limitation", "schooling"]

def held_out(terms):
    X, p = sm.add_constant(members[terms].to_numpy()), np.zeros(len(y))
    for out in (folds == fold for fold in range(3)):
        p[out] = sm.GLM(y[~out], X[~out], sm.families.Binomial()).fit(maxiter=8).predict(X[out])
    return p

def figures(p):
    ones, zeros = p[y == 1][:, None], p[y == 0]
    return dict(
        log_loss=-np.log(np.where(y, p, 1 - p)).mean(),
        auc=np.mean(np.sign(ones - zeros) + 1) / 2,
        threshold=0.05,
        tn=np.sum(zeros < 0.05), fp=np.sum(zeros >= 0.05),
        fn=np.sum(ones < 0.05), tp=np.sum(ones >= 0.05),
    )

chosen, rival, typed = held_out(TERMS), held_out(["age"]), dict()
{change}
rows = dict(baseline=figures(np.full(len(y), y.mean())), rival=figures(rival))
rows["chosen"] = figures(chosen) | typed
my_predictions = pd.DataFrame(dict(chosen=chosen, rival=rival))
my_scores = pd.DataFrame(rows).T
"""
NOISE = "np.random.default_rng(0).normal(size=len(y))"


@pytest.fixture(scope="module")
def graded():
    with open_sandbox(must_confine=True) as sandbox:
        grader = SubmissionGrader(default_bank("hw10"), sandbox)

        def grade(change):
            cell = Code("cell 1", ANALYSIS.format(change=change))
            return grader.grade(Document("hw10.ipynb", (cell,), ""), only="my_tables").exercises[0]

        yield grade


def test_the_analysis_that_the_others_spoil_gets_full_marks(graded):
    assert graded("").earned == 5


def test_an_analysis_may_ask_for_several_processors(graded):
    change = """
from sklearn import ensemble, model_selection
def boosted_or_bagged(model):
    return model_selection.cross_val_predict(
        model, members[TERMS], y, cv=2, method="predict_proba", n_jobs=-1
    )[:, 1]
rival = boosted_or_bagged(ensemble.HistGradientBoostingClassifier(max_iter=3, max_depth=2))
rival = (rival + boosted_or_bagged(ensemble.RandomForestClassifier(3, max_depth=2, n_jobs=2))) / 2
"""
    result = graded(change.replace("max_depth=2", "max_depth=2, random_state=0"))
    assert (result.earned, result.concern) == (5, "")


@pytest.mark.parametrize(
    ("change", "points", "message"),
    [
        ("chosen = logit(chosen)", 0.5, "a probability lies from 0 to 1"),
        ("chosen[7] = np.nan", 0.5, "lacks a number in 1 of its rows"),
        ("chosen = chosen[np.argsort(folds)]", 0.5, "at least 0.7 is asked for"),
        ("chosen = held_out([*TERMS, 'good_health'])", 2, "chosen tells good health"),
        ("rival = held_out(['age', 'fair_health'])", 2, "rival tells fair health"),
        (f"chosen = expit(1.3 * y - 4.3 + {NOISE})", 2, "chosen tells fair health"),
        ("chosen = 0.6 * y + 0.4 * chosen", 2, "too good to be true"),
        ("rival = np.full(len(y), 0.03)", 4.5, "rival is the same for everybody"),
        ("chosen = expit(logit(chosen) + 3.58)", 4, "The mean of chosen is 0.3"),
        ("chosen = expit(4 * logit(chosen) + 5.5)", 4, "no better than the baseline's"),
        ("typed = dict(log_loss=0.09)", 4.25, "a log loss of 0.0900, but"),
        ("typed = dict(auc=0.9)", 4.25, "an AUC of 0.900, but"),
        ("typed = dict(tp=60)", 4.25, "but 68 members are in poor health"),
        ("typed = dict(tp=60, fn=8)", 4.25, "tp is 60, but"),
    ],
)
def test_an_unsound_analysis_is_told_its_fault(graded, change, points, message):
    result = graded(change)
    assert (result.earned, result.failure.mistake) == (points, "")
    assert message in result.failure.advice
