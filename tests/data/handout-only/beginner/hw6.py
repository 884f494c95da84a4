import hashlib
import itertools
import math

import numpy as np
import pandas as pd
import statsmodels.formula.api as smf
from scipy.stats import chi2


def fit_model(rows, terms, response="support"):
    """A logistic fit to these rows, with an intercept and the terms (possibly none)."""
    return smf.logit(" + ".join([f"{response} ~ 1", *terms]), rows).fit(disp=0)


def train_test_split(data, test_fraction, rng):
    n_test = round(len(data) * test_fraction)
    order = rng.permutation(len(data))
    test_positions = []
    train_positions = []
    for i in range(len(data)):
        if i < n_test:
            test_positions.append(order[i])
        else:
            train_positions.append(order[i])
    return data.iloc[train_positions], data.iloc[test_positions]


def log_loss(y, p):
    total = 0.0
    for i in range(len(y)):
        if y[i] == 1:
            chance = p[i]
        else:
            chance = 1 - p[i]
        if chance == 0:
            return math.inf
        total -= math.log(chance)
    return total / len(y)


def auc(y, p):
    yeses = []
    noes = []
    for i in range(len(y)):
        if y[i] == 1:
            yeses.append(p[i])
        else:
            noes.append(p[i])
    wins = 0.0
    for yes in yeses:
        for no in noes:
            if yes > no:
                wins += 1
            elif yes == no:
                wins += 0.5
    return wins / (len(yeses) * len(noes))


what_the_scores_see = "d"
reading_an_auc = ["b", "e"]

student_id = "student-101"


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

why_rules_disagree = "b"


def report(terms, train, test):
    model = fit_model(train, terms)
    y = test["support"].to_numpy()
    p = model.predict(test).to_numpy()
    return {"terms": list(terms), "log_loss": log_loss(y, p), "auc": auc(y, p)}


def p_value_of_term(rows, terms, term):
    others = list(terms)
    others.remove(term)
    large = fit_model(rows, terms)
    small = fit_model(rows, others)
    statistic = 2 * (large.llf - small.llf)
    return chi2.sf(statistic, len(large.params) - len(small.params))


def eliminate(rows):
    terms = list(TERMS)
    while len(terms) > 0:
        worst_term = None
        worst_p = -1
        for term in terms:
            p_value = p_value_of_term(rows, terms, term)
            if p_value > worst_p:
                worst_p = p_value
                worst_term = term
        if worst_p < 0.05:
            break
        print("removing", worst_term, "with p =", round(worst_p, 3))
        terms.remove(worst_term)
    return terms


by_elimination = report(eliminate(train), train, test)


def score_all_subsets(rows):
    results = []
    for size in range(len(TERMS) + 1):
        for subset in itertools.combinations(TERMS, size):
            model = fit_model(rows, list(subset))
            results.append({"terms": list(subset), "aic": model.aic, "bic": model.bic})
    return results


def lowest(results, criterion):
    best = results[0]
    for result in results:
        if result[criterion] < best[criterion]:
            best = result
    return best["terms"]


all_scores = score_all_subsets(train)
by_aic = report(lowest(all_scores, "aic"), train, test)
by_bic = report(lowest(all_scores, "bic"), train, test)

spending_test_rows = "a"
