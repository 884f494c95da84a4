import numpy as np
import statsmodels.api as sm
import statsmodels.formula.api as smf
from scipy import special


def chi2_pdf(x, df):
    half, shape = np.divide(x, 2), df / 2
    return np.exp(special.xlogy(shape - 1, half) - half - special.gammaln(shape)) / 2


def lr_test(llf_reduced, llf_full, df):
    statistic = -2 * np.subtract(llf_reduced, llf_full)
    return statistic, special.chdtrc(df, np.maximum(statistic, 0))


def reject(p_value, alpha):
    return np.less_equal(p_value, alpha)


def compare_models(data, response, reduced, full):
    rows = data[[response, *full]].dropna()
    small, large = (
        smf.glm(" + ".join([f"{response} ~ 1", *terms]), rows, family=sm.families.Binomial()).fit()
        for terms in (reduced, full)
    )
    df = large.df_model - small.df_model
    statistic, p_value = lr_test(small.llf, large.llf, df)
    return statistic, df, p_value
