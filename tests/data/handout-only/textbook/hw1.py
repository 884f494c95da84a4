import numpy as np


def sigmoid(z):
    return 1 / (1 + np.exp(-z))


def logit(p):
    return np.log(p / (1 - p))


def bernoulli_log_likelihood(p, y):
    successes = 0
    for outcome in y:
        if outcome == 1:
            successes += 1
    failures = len(y) - successes
    total = 0.0
    if successes > 0:
        total += successes * np.log(p)
    if failures > 0:
        total += failures * np.log(1 - p)
    return total


def bernoulli_mle(y):
    return np.sum(y) / len(y)


def log_likelihood(beta, X, y):
    z = X @ beta
    terms = []
    for i in range(len(y)):
        if y[i] == 1:
            terms.append(-np.logaddexp(0, -z[i]))
        else:
            terms.append(-np.logaddexp(0, z[i]))
    return np.sum(terms)
