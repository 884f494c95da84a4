import numpy as np


def least_squares(X, y):
    return np.linalg.solve(X.T @ X, X.T @ y)


def r_squared(y, fitted):
    mean = np.mean(y)
    rss, tss = 0.0, 0.0
    for i in range(len(y)):
        rss += (y[i] - fitted[i]) ** 2
        tss += (y[i] - mean) ** 2
    return 1 - rss / tss


def simulate_predictions(f, x0, n, degree, sigma, n_sims, rng):
    predictions = np.zeros(n_sims)
    for s in range(n_sims):
        x = rng.uniform(0, 1, n)
        y = f(x) + rng.normal(0, sigma, n)
        X = np.column_stack([x**power for power in range(degree + 1)])
        beta = least_squares(X, y)
        for power in range(degree + 1):
            predictions[s] += beta[power] * x0**power
    return predictions


def bias_variance(predictions, truth, sigma):
    S = len(predictions)
    mean = sum(predictions) / S
    bias_squared = (mean - truth) ** 2
    variance = sum((p - mean) ** 2 for p in predictions) / S
    return bias_squared, variance, bias_squared + variance + sigma**2
