import itertools

import numpy as np
import statsmodels.formula.api as smf


def aic(llf, k):
    return -2 * llf + 2 * k


def bic(llf, k, n):
    return -2 * llf + k * np.log(n)


def model_score(data, response, terms, criterion):
    rows = data.dropna(subset=[response, *terms])
    formula = response + " ~ 1"
    for term in terms:
        formula += " + " + term
    model = smf.logit(formula, rows).fit(disp=0)
    k = len(model.params)
    if criterion == "aic":
        return aic(model.llf, k)
    return bic(model.llf, k, len(rows))


def best_subset(data, response, terms, criterion):
    rows = data.dropna(subset=[response, *terms])
    best, lowest = [], np.inf
    for size in range(len(terms) + 1):
        for subset in itertools.combinations(terms, size):
            score = model_score(rows, response, list(subset), criterion)
            if score < lowest:
                best, lowest = list(subset), score
    return best


def stepwise(data, response, terms, criterion, direction):
    rows = data.dropna(subset=[response, *terms])
    current = [] if direction == "forward" else list(terms)
    current_score = model_score(rows, response, current, criterion)
    while True:
        moves = []
        for term in terms:
            if direction == "forward" and term not in current:
                moves.append([*current, term])
            if direction == "backward" and term in current:
                moves.append([other for other in current if other != term])
        best, lowest = None, current_score
        for move in moves:
            score = model_score(rows, response, move, criterion)
            if score < lowest:
                best, lowest = move, score
        if best is None:
            return current
        current, current_score = best, lowest
