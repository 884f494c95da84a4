import numpy as np
import pandas as pd
from scipy.special import expit


def design_matrix(data, terms):
    built = pd.DataFrame(index=data.index)
    built["Intercept"] = 1.0
    for term in terms:
        if pd.api.types.is_numeric_dtype(data[term]):
            built[term] = data[term]
        else:
            for level in sorted(data[term].unique())[1:]:
                built[f"{term}[T.{level}]"] = (data[term] == level).astype(float)
    return built


def gradient(beta, X, y):
    p = expit(X @ beta)
    return X.T @ (y - p)


def gradient_ascent(X, y, step, n_steps):
    beta = np.zeros(X.shape[1])
    for _ in range(n_steps):
        beta = beta + step * gradient(beta, X, y)
    return beta


def information(beta, X):
    p = expit(X @ beta)
    w = p * (1 - p)
    k = X.shape[1]
    table = np.zeros((k, k))
    for a in range(k):
        for b in range(k):
            table[a, b] = np.sum(w * X[:, a] * X[:, b])
    return table


def fit(X, y):
    beta = np.zeros(X.shape[1])
    for _ in range(100):
        d = np.linalg.solve(information(beta, X), gradient(beta, X, y))
        beta = beta + d
        if np.all(np.abs(d) < 1e-8):
            break
    return beta


def standard_errors(beta, X):
    return np.sqrt(np.diag(np.linalg.inv(information(beta, X))))


def pseudo_r2(llf, y):
    p = np.mean(y)
    null = 0.0
    for outcome in y:
        null += outcome * np.log(p) + (1 - outcome) * np.log(1 - p)
    return 1 - llf / null
