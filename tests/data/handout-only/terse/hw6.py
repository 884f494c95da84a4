import hashlib
from functools import cache
from itertools import combinations

import numpy as np
import pandas as pd
import statsmodels.formula.api as smf
from scipy import special


def fit_model(rows, terms, response="support"):
    return smf.logit(" + ".join([f"{response} ~ 1", *terms]), rows).fit(disp=0)


def train_test_split(data, test_fraction, rng):
    n = len(data)
    held = rng.multivariate_hypergeometric(np.ones(n, int), round(n * test_fraction)) > 0
    return data[~held], data[held]


def log_loss(y, p):
    return -np.mean(special.xlogy(y, p) + special.xlog1py(1 - y, -p))


def auc(y, p):
    return np.heaviside(np.subtract.outer(p[y == 1], p[y == 0]), 0.5).mean()


student_id = "student-102"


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


def report(terms, train, test):
    y, p = test["support"].to_numpy(), fit_model(train, terms).predict(test).to_numpy()
    return {"terms": list(terms), "log_loss": log_loss(y, p), "auc": auc(y, p)}


def choose(train, test):
    """The reports for elimination, AIC and BIC."""
    fit = cache(lambda terms: fit_model(train, terms))

    def p_value(big, small):
        return special.gammaincc((big.df_model - small.df_model) / 2, max(big.llf - small.llf, 0))

    def eliminate(terms):
        if not terms:
            return terms
        smaller = combinations(terms, len(terms) - 1)
        p, rest = max((p_value(fit(terms), fit(s)), s) for s in smaller)
        return terms if p < 0.05 else eliminate(rest)

    subsets = [s for r in range(len(TERMS) + 1) for s in combinations(TERMS, r)]
    best = (min(subsets, key=lambda s: getattr(fit(s), c)) for c in ("aic", "bic"))
    return [report(s, train, test) for s in (eliminate(tuple(TERMS)), *best)]


by_elimination, by_aic, by_bic = choose(train, test)

what_the_scores_see = "d"
reading_an_auc = ["b", "e"]
why_rules_disagree = "b"
spending_test_rows = "a"
