import numpy as np
from scipy import special, stats


def odds_ratio(table):
    return (table[1, 1] / table[1, 0]) / (table[0, 1] / table[0, 0])


def odds_ratio_interval(coef, se, change, level):
    z = stats.norm.ppf(1 - (1 - level) / 2)
    margin = z * abs(change) * se
    return np.exp(change * coef - margin), np.exp(change * coef + margin)


def predicted_probability(beta, cov, x, level):
    log_odds, variance = 0.0, 0.0
    for i in range(len(beta)):
        log_odds += x[i] * beta[i]
        for j in range(len(beta)):
            variance += x[i] * x[j] * cov[i, j]
    margin = stats.norm.ppf(1 - (1 - level) / 2) * np.sqrt(variance)
    p = special.expit(log_odds)
    return p, special.expit(log_odds - margin), special.expit(log_odds + margin)


def conditional_slope(beta, cov, term, product, value):
    slope = beta[term] + value * beta[product]
    variance = cov[term, term] + value**2 * cov[product, product] + 2 * value * cov[term, product]
    return slope, np.sqrt(variance)


def lack_of_fit(yes, people, p, k):
    total = 0.0
    for y, n, chance in zip(yes, people, p, strict=False):
        if y > 0:
            total += y * np.log(y / (n * chance))
        if n - y > 0:
            total += (n - y) * np.log((n - y) / (n * (1 - chance)))
    return 2 * total, len(yes) - k
