import numpy as np
import pandas as pd
import statsmodels.api as sm
from scipy import linalg, stats
from statsmodels.tools import eval_measures


def least_squares(X, y):
    return sm.OLS(y, X).fit().params


def r_squared(y, fitted):
    return 1 - eval_measures.mse(y, fitted) / pd.Series(y).var(ddof=0)


def simulate_predictions(f, x0, n, degree, sigma, n_sims, rng):
    xs = stats.uniform.rvs(size=(n_sims, n), random_state=rng)
    noises = sigma * stats.norm.rvs(size=(n_sims, n), random_state=rng)
    # In powers of x - x0, the constant is the prediction at x0.
    return np.array(
        [
            linalg.lstsq(np.vander(x - x0, degree + 1), f(x) + noise)[0][-1]
            for x, noise in zip(xs, noises, strict=False)
        ]
    )


def bias_variance(predictions, truth, sigma):
    draws = pd.Series(predictions)
    truths = np.full(len(draws), truth)
    return (
        eval_measures.bias(draws, truths) ** 2,
        draws.var(ddof=0),
        eval_measures.mse(draws, truths) + sigma**2,
    )
