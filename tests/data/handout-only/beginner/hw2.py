import math

import numpy as np
import pandas as pd
from scipy.special import expit


def indicator(values, level):
    column = []
    for value in values:
        if value == level:
            column.append(1)
        else:
            column.append(0)
    return column


def design_matrix(data, terms):
    result = pd.DataFrame(index=data.index)
    result["Intercept"] = [1] * len(data)
    for term in terms:
        values = list(data[term])
        if pd.api.types.is_numeric_dtype(data[term]):
            result[term] = values
        else:
            levels = sorted(set(values))
            for level in levels[1:]:
                result[term + "[T." + level + "]"] = indicator(values, level)
    return result


def gradient(beta, X, y):
    residuals = y - expit(X @ beta)
    slopes = []
    for j in range(len(beta)):
        slopes.append(np.sum(X[:, j] * residuals))
    return np.array(slopes)


def gradient_ascent(X, y, step, n_steps):
    beta = np.zeros(X.shape[1])
    for _ in range(n_steps):
        slopes = gradient(beta, X, y)
        for j in range(len(beta)):
            beta[j] = beta[j] + step * slopes[j]
    return beta


effect_of_units = ["b", "c", "e"]


def all_small(values, limit):
    for value in values:
        if abs(value) >= limit:
            return False
    return True


def fit(X, y):
    """Route A: standardise, climb, convert back."""
    n, k = X.shape
    means = [0.0]
    spreads = [1.0]
    standardised = X.copy()
    for j in range(1, k):
        means.append(X[:, j].mean())
        spreads.append(X[:, j].std())
        standardised[:, j] = (X[:, j] - means[j]) / spreads[j]

    step = 4 / (n * k)
    gamma = np.zeros(k)
    slopes = gradient(gamma, standardised, y)
    steps_taken = 0
    while not all_small(slopes, 1e-6) and steps_taken < 100000:
        gamma = gamma + step * slopes
        slopes = gradient(gamma, standardised, y)
        steps_taken += 1
    if steps_taken == 100000:
        print("fit ran out of steps")

    beta = [gamma[0]]
    for j in range(1, k):
        beta.append(gamma[j] / spreads[j])
        beta[0] = beta[0] - beta[j] * means[j]
    return np.array(beta)


def information(beta, X):
    k = len(beta)
    p = expit(X @ beta)
    matrix = np.zeros((k, k))
    for i in range(len(X)):
        weight = p[i] * (1 - p[i])
        for a in range(k):
            for b in range(k):
                matrix[a, b] += weight * X[i, a] * X[i, b]
    return matrix


def standard_errors(beta, X):
    covariance = np.linalg.inv(information(beta, X))
    errors = []
    for j in range(len(beta)):
        errors.append(math.sqrt(covariance[j, j]))
    return np.array(errors)


copied_rows = "a"


def pseudo_r2(llf, y):
    successes = 0
    for outcome in y:
        if outcome == 1:
            successes += 1
    failures = len(y) - successes
    p = successes / len(y)
    null_llf = successes * math.log(p) + failures * math.log(1 - p)
    return 1 - llf / null_llf


spotting_separation = "d"
