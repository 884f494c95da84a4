from functools import reduce

import numpy as np
import pandas as pd
from scipy import linalg, special


def design_matrix(data, terms):
    columns = {"Intercept": np.ones(len(data))}
    for t in terms:
        v = data[t].to_numpy()
        if pd.api.types.is_numeric_dtype(data[t]):
            columns[t] = v
        else:
            columns |= {f"{t}[T.{level}]": v == level for level in sorted(set(v))[1:]}
    return pd.DataFrame(columns, index=data.index)


def gradient(beta, X, y):
    return np.einsum("ij,i->j", X, y - 0.5 - np.tanh(X @ beta / 2) / 2)


def gradient_ascent(X, y, step, n_steps):
    return reduce(lambda b, _: b + step * gradient(b, X, y), range(n_steps), np.zeros(X.shape[1]))


def fit(X, y):
    """Newton's method in an orthonormal basis of the columns."""
    Q, R = np.linalg.qr(X)
    g = np.zeros(len(R))
    for _ in range(100):
        w = (2 * np.cosh(Q @ g / 2)) ** -2
        g += (d := np.linalg.solve(Q.T * w @ Q, gradient(g, Q, y)))
        if d @ d < 1e-16:
            break
    return linalg.solve_triangular(R, g)


def standard_errors(beta, X):
    return np.linalg.norm(np.linalg.pinv(X / (2 * np.cosh(X @ beta / 2))[:, None]), axis=1)


def pseudo_r2(llf, y):
    return 1 + llf / len(y) / special.entr(np.bincount(y) / len(y)).sum()


effect_of_units = ["b", "c", "e"]
copied_rows = "a"
spotting_separation = "d"
