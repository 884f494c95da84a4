import math

import numpy as np


def apply_to_each(function, values):
    """Call a function on a number, or on every entry of an array."""
    if np.ndim(values) == 0:
        return function(float(values))
    results = []
    for value in values.flatten():
        results.append(function(float(value)))
    return np.array(results).reshape(values.shape)


def sigmoid_of_number(z):
    if z >= 0:
        return 1 / (1 + math.exp(-z))
    return math.exp(z) / (1 + math.exp(z))


def sigmoid(z):
    return apply_to_each(sigmoid_of_number, z)


def logit_of_number(p):
    return math.log(p / (1 - p))


def logit(p):
    return apply_to_each(logit_of_number, p)


def bernoulli_log_likelihood(p, y):
    total = 0.0
    for outcome in y:
        if outcome == 1:
            chance = p
        else:
            chance = 1 - p
        if chance == 0:
            return -math.inf
        total += math.log(chance)
    return total


why_logs = "c"


def bernoulli_mle(y):
    successes = 0
    for outcome in y:
        if outcome == 1:
            successes += 1
    return successes / len(y)


reading_likelihood = ["a", "d"]


def log_one_plus_exp(z):
    if z > 0:
        return z + math.log1p(math.exp(-z))
    return math.log1p(math.exp(z))


def log_likelihood(beta, X, y):
    total = 0.0
    for i in range(len(y)):
        z = 0.0
        for j in range(len(beta)):
            z += X[i][j] * beta[j]
        if y[i] == 1:
            total -= log_one_plus_exp(-z)
        else:
            total -= log_one_plus_exp(z)
    return total


independence = ["b", "d"]

print("sigmoid(2) is", sigmoid(2))
