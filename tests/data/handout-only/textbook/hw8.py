import numpy as np
from scipy.special import expit


def fold_labels(n, k, rng):
    order = rng.permutation(n)
    labels = np.zeros(n, dtype=int)
    for place in range(n):
        labels[order[place]] = place % k
    return labels


def cv_predictions(X, y, folds, fit):
    p = np.zeros(len(y))
    for j in range(max(folds) + 1):
        held = folds == j
        beta = fit(X[~held], y[~held])
        p[held] = expit(X[held] @ beta)
    return p


def cv_with_selection(X, y, folds, select, fit):
    p = np.zeros(len(y))
    for j in range(max(folds) + 1):
        held = folds == j
        columns = select(X[~held], y[~held])
        beta = fit(X[~held][:, columns], y[~held])
        p[held] = expit(X[held][:, columns] @ beta)
    return p


def ridge_gradient(beta, X, y, penalty):
    slope = X.T @ (y - expit(X @ beta))
    for j in range(1, len(beta)):
        slope[j] -= penalty * beta[j]
    return slope


def ridge_ascent(X, y, penalty, step, n_steps):
    beta = np.zeros(X.shape[1])
    for _ in range(n_steps):
        beta = beta + step * ridge_gradient(beta, X, y, penalty)
    return beta


def confusion_matrix(y, p, threshold):
    counts = np.zeros((2, 2), dtype=int)
    for i in range(len(y)):
        called = 1 if p[i] >= threshold else 0
        counts[y[i], called] += 1
    return counts


def cheapest_threshold(y, p, thresholds, cost_fp, cost_fn):
    best, lowest = None, np.inf
    for threshold in thresholds:
        counts = confusion_matrix(y, p, threshold)
        cost = cost_fp * counts[0, 1] + cost_fn * counts[1, 0]
        if cost < lowest:
            best, lowest = threshold, cost
    return best
