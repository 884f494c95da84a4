import numpy as np
from scipy import special


def sigmoid(z):
    return np.exp(-np.logaddexp(0, np.negative(z, dtype=float)))


def logit(p):
    return np.log(p) - np.log1p(-p)


def bernoulli_log_likelihood(p, y):
    no, yes = np.bincount(y, minlength=2)
    return special.xlogy(yes, p) + special.xlog1py(no, -p)


def bernoulli_mle(y):
    return np.count_nonzero(y) / len(y)


def log_likelihood(beta, X, y):
    return special.log_expit(np.einsum("i,ij,j->i", 2.0 * y - 1, X, beta)).sum()


why_logs = "c"
reading_likelihood = ["a", "d"]
independence = ["b", "d"]
