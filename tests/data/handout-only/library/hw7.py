import numpy as np
import pandas as pd
import statsmodels.api as sm
from scipy import special, stats


def odds_ratio(table):
    return sm.stats.Table2x2(table).oddsratio


def odds_ratio_interval(coef, se, change, level):
    ends = coef + se * np.array(stats.norm.interval(level))
    return tuple(np.sort(np.exp(change * ends)))


def _contrast(beta, cov, weights):
    weights = pd.Series(np.asarray(weights, dtype=float))
    spread = pd.DataFrame(np.asarray(cov)).dot(weights).dot(weights)
    return weights.dot(np.asarray(beta)), np.sqrt(spread)


def predicted_probability(beta, cov, x, level):
    centre, se = _contrast(beta, cov, x)
    return tuple(stats.logistic.cdf(centre + se * np.array([0, *stats.norm.interval(level)])))


def conditional_slope(beta, cov, term, product, value):
    weights = pd.Series({term: 1.0, product: value}).reindex(range(len(beta)), fill_value=0.0)
    return _contrast(beta, cov, weights)


def lack_of_fit(yes, people, p, k):
    groups = pd.DataFrame({"yes": yes, "people": people, "p": p})
    observed = pd.concat([groups["yes"], groups["people"] - groups["yes"]])
    expected = pd.concat([groups["people"] * groups["p"], groups["people"] * (1 - groups["p"])])
    return 2 * special.rel_entr(observed.to_numpy(), expected.to_numpy()).sum(), len(groups) - k
