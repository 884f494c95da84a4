import numpy as np
import statsmodels.formula.api as smf


def fit_model(rows, terms, response="support"):
    return smf.logit(" + ".join([f"{response} ~ 1", *terms]), rows).fit(disp=0)


def train_test_split(data, test_fraction, rng):
    n = len(data)
    n_test = round(n * test_fraction)
    order = rng.permutation(n)
    return data.iloc[order[n_test:]], data.iloc[order[:n_test]]


def log_loss(y, p):
    total = 0.0
    for i in range(len(y)):
        if y[i] == 1:
            total -= np.log(p[i])
        else:
            total -= np.log(1 - p[i])
    return total / len(y)


def auc(y, p):
    yeses, noes = p[y == 1], p[y == 0]
    count = 0.0
    for yes in yeses:
        for no in noes:
            if yes > no:
                count += 1
            elif yes == no:
                count += 0.5
    return count / (len(yeses) * len(noes))


def report(terms, train, test):
    y = test["support"].to_numpy()
    p = fit_model(train, terms).predict(test).to_numpy()
    return {"terms": list(terms), "log_loss": log_loss(y, p), "auc": auc(y, p)}
