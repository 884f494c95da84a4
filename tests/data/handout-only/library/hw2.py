import numpy as np
import pandas as pd
from scipy import linalg, special, stats


def design_matrix(data, terms):
    blocks = [pd.Series(1.0, index=data.index, name="Intercept")]
    for term in terms:
        column = data[term]
        if pd.api.types.is_numeric_dtype(column):
            blocks.append(column)
        else:
            dummies = pd.get_dummies(column, drop_first=True)
            blocks.append(dummies.add_prefix(f"{term}[T.").add_suffix("]"))
    return pd.concat(blocks, axis="columns")


def gradient(beta, X, y):
    return linalg.blas.dgemv(1.0, X, y - special.expit(np.dot(X, beta)), trans=1)


def gradient_ascent(X, y, step, n_steps):
    beta = np.zeros(np.shape(X)[1])
    for _ in range(n_steps):
        beta += step * gradient(beta, X, y)
    return beta


def _weighted_qr(beta, X):
    z = np.dot(X, beta)
    roots = np.sqrt(special.expit(z) * special.expit(-z))
    return linalg.qr(roots[:, None] * X, mode="economic")[1]


def fit(X, y):
    X, y = np.asarray(X, dtype=float), np.asarray(y)
    beta = np.zeros(X.shape[1])
    for _ in range(100):
        score = gradient(beta, X, y)
        move = linalg.cho_solve((_weighted_qr(beta, X), False), score)
        beta += move
        if score @ move < 1e-16:
            break
    return beta


def standard_errors(beta, X):
    factor = _weighted_qr(beta, np.asarray(X, dtype=float))
    return linalg.norm(linalg.solve_triangular(factor, np.eye(len(factor))), axis=1)


def pseudo_r2(llf, y):
    return 1 + llf / (len(y) * stats.entropy(pd.Series(y).value_counts()))
