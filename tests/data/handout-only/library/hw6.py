import numpy as np
import pandas as pd
import statsmodels.formula.api as smf
from scipy import stats


def fit_model(rows, terms, response="support"):
    return smf.logit(" + ".join([f"{response} ~ 1", *terms]), rows).fit(disp=0)


def train_test_split(data, test_fraction, rng):
    rows = data.reset_index(drop=True)
    test = rows.sample(frac=test_fraction, random_state=rng)
    return rows.drop(index=test.index), test


def log_loss(y, p):
    return -stats.bernoulli.logpmf(y, p).mean()


def auc(y, p):
    groups = pd.Series(np.asarray(p)).groupby(np.asarray(y))
    yeses, noes = groups.get_group(1), groups.get_group(0)
    test = stats.mannwhitneyu(yeses, noes, method="asymptotic")
    return test.statistic / (yeses.size * noes.size)


def report(terms, train, test):
    y, p = test["support"], fit_model(train, terms).predict(test)
    return {"terms": list(terms), "log_loss": log_loss(y, p), "auc": auc(y, p)}
