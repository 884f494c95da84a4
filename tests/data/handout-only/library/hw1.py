import numpy as np
import pandas as pd
from scipy import special


def sigmoid(z):
    z = np.asarray(z, dtype=float)
    return special.softmax(np.stack([z, np.zeros_like(z)]), axis=0)[0]


def logit(p):
    return special.xlogy(1, p) - special.log1p(-p)


def bernoulli_log_likelihood(p, y):
    counts = pd.Series(y).value_counts().reindex([0, 1], fill_value=0)
    return special.xlogy(counts.loc[1], p) + special.xlog1py(counts.loc[0], -p)


def bernoulli_mle(y):
    return pd.Series(y).mean()


def log_likelihood(beta, X, y):
    signs = pd.Series(y).map({0: -1.0, 1: 1.0})
    return special.log_expit(signs * pd.DataFrame(X).dot(beta)).sum()
