import itertools

import pandas as pd
import statsmodels.api as sm
import statsmodels.formula.api as smf
from scipy import special


def aic(llf, k):
    return 2 * (k - llf)


def bic(llf, k, n):
    return special.xlogy(k, n) - 2 * llf


def model_score(data, response, terms, criterion):
    rows = data[[response, *terms]].dropna()
    formula = " + ".join([f"{response} ~ 1", *terms])
    result = smf.glm(formula, rows, family=sm.families.Binomial()).fit()
    return getattr(result, {"aic": "aic", "bic": "bic_llf"}[criterion])


def _winner(rows, response, candidates, criterion):
    table = pd.DataFrame({"terms": pd.Series(candidates, dtype=object)})
    table["score"] = table["terms"].map(lambda t: model_score(rows, response, t, criterion))
    return table.loc[table["score"].idxmin()]


def best_subset(data, response, terms, criterion):
    rows = data[[response, *terms]].dropna()
    masks = itertools.product([False, True], repeat=len(terms))
    subsets = [list(itertools.compress(terms, mask)) for mask in masks]
    return _winner(rows, response, subsets, criterion)["terms"]


def stepwise(data, response, terms, criterion, direction):
    rows = data[[response, *terms]].dropna()
    start, end = (set(), set(terms)) if direction == "forward" else (set(terms), set())
    here = _winner(rows, response, [sorted(start)], criterion)
    while movable := sorted(set(here["terms"]) ^ end):
        moves = [sorted(set(here["terms"]) ^ {term}) for term in movable]
        there = _winner(rows, response, moves, criterion)
        if there["score"] >= here["score"]:
            break
        here = there
    return here["terms"]
