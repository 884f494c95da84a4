"""hw6: Case study."""

import hashlib
import itertools
from dataclasses import asdict, dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd
import statsmodels.formula.api as smf
from scipy import stats


def fit_model(rows, terms, response="support"):
    """A statsmodels logistic fit to these rows, with an intercept and the terms (or none)."""
    return smf.logit(" + ".join([f"{response} ~ 1", *terms]), rows).fit(disp=0)


class Split(NamedTuple):
    train: pd.DataFrame
    test: pd.DataFrame


@dataclass(frozen=True)
class Report:
    terms: list[str]
    log_loss: float
    auc: float


def train_test_split(data: pd.DataFrame, test_fraction: float, rng: np.random.Generator) -> Split:
    """(train, test): a random partition of the rows of data, drawn with rng."""
    if not 0 < test_fraction < 1:
        raise ValueError("test_fraction must lie strictly between 0 and 1")
    shuffled = data.sample(frac=1, random_state=rng)
    size = round(len(data) * test_fraction)
    return Split(train=shuffled.iloc[size:], test=shuffled.iloc[:size])


def log_loss(y: np.ndarray, p: np.ndarray) -> float:
    """The mean of -log(probability given to the outcome)."""
    rows = pd.DataFrame({"y": y, "p": p})
    if rows.empty or not rows["p"].between(0, 1).all():
        raise ValueError("p must hold at least one probability, and nothing else")
    return -rows["p"].where(rows["y"].eq(1), 1 - rows["p"]).pipe(np.log).mean()


def auc(y: np.ndarray, p: np.ndarray) -> float:
    """The share of (1, 0) pairs in which the 1 has the higher p, ties counting half."""
    rows = pd.DataFrame({"y": y, "p": p})
    yeses, noes = (rows.loc[rows["y"].eq(outcome), "p"] for outcome in (1, 0))
    if yeses.empty or noes.empty:
        raise ValueError("y must hold both outcomes")
    u = stats.mannwhitneyu(yeses, noes, method="asymptotic").statistic
    return u / (yeses.size * noes.size)


student_id = "student-103"


def own_rows(survey, student_id):
    """(train, test): the 700 and the 300 rows of the survey that belong to this id."""
    is_number = type(student_id) is int and abs(student_id) < 10**15
    key = str(student_id).strip().casefold() if is_number or isinstance(student_id, str) else ""
    if not key:
        raise ValueError("Set student_id to your own id, in quotes, and run that cell again.")
    tickets = [hashlib.sha256(f"{key}/{row}".encode()).hexdigest() for row in range(len(survey))]
    queue = survey.iloc[np.argsort(tickets)]
    return queue.iloc[:700].reset_index(drop=True), queue.iloc[700:1000].reset_index(drop=True)


TERMS = ["party", "sex", "age", "region", "household", "tv_hours"]
survey = pd.read_csv("data/survey.csv")
train, test = own_rows(survey, student_id)


def report(terms: list[str], train: pd.DataFrame, test: pd.DataFrame) -> dict:
    """The terms, and the scores on test of their model fitted to train."""
    y, p = test["support"].to_numpy(), fit_model(train, terms).predict(test).to_numpy()
    return asdict(Report(list(terms), log_loss(y, p), auc(y, p)))


def drop_one(rows: pd.DataFrame, terms: list[str]) -> pd.Series:
    """The likelihood-ratio p-value for dropping each term."""
    full = fit_model(rows, terms)
    fits = {term: fit_model(rows, [t for t in terms if t != term]) for term in terms}
    return pd.Series(
        {
            term: stats.chi2.sf(2 * (full.llf - less.llf), full.df_model - less.df_model)
            for term, less in fits.items()
        }
    )


def eliminate(rows: pd.DataFrame, terms: list[str], alpha: float = 0.05) -> list[str]:
    """The terms that survive backward elimination."""
    kept = list(terms)
    while kept and (p_values := drop_one(rows, kept)).max() >= alpha:
        kept.remove(p_values.idxmax())
    return kept


def score_subsets(rows: pd.DataFrame, terms: list[str]) -> pd.DataFrame:
    """One row for each subset of terms, with its AIC and BIC."""
    fits = {
        subset: fit_model(rows, subset)
        for size in range(len(terms) + 1)
        for subset in itertools.combinations(terms, size)
    }
    return pd.DataFrame(
        [(list(subset), model.aic, model.bic) for subset, model in fits.items()],
        columns=["terms", "aic", "bic"],
    )


subset_scores = score_subsets(train, TERMS)
by_elimination = report(eliminate(train, TERMS), train, test)
by_aic = report(subset_scores.nsmallest(1, "aic")["terms"].iloc[0], train, test)
by_bic = report(subset_scores.nsmallest(1, "bic")["terms"].iloc[0], train, test)

what_the_scores_see = "d"
reading_an_auc = ["b", "e"]
why_rules_disagree = "b"
spending_test_rows = "a"
