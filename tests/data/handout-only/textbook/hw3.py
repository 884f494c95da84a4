import math

import numpy as np
import statsmodels.formula.api as smf
from scipy import stats


def chi2_pdf(x, df):
    return x ** (df / 2 - 1) * np.exp(-x / 2) / (2 ** (df / 2) * math.gamma(df / 2))


def lr_test(llf_reduced, llf_full, df):
    statistic = 2 * (llf_full - llf_reduced)
    return statistic, stats.chi2.sf(statistic, df)


def reject(p_value, alpha):
    return p_value < alpha


def compare_models(data, response, reduced, full):
    rows = data.dropna(subset=[response, *full])
    models = []
    for terms in [reduced, full]:
        formula = response + " ~ 1" if len(terms) == 0 else response + " ~ " + " + ".join(terms)
        models.append(smf.logit(formula, data=rows).fit(disp=False))
    small, large = models
    df = len(large.params) - len(small.params)
    statistic, p_value = lr_test(small.llf, large.llf, df)
    return statistic, df, p_value
