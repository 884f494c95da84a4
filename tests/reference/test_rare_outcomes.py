"""The functions of hw10 agree with scikit-learn and statsmodels, and refuse what has no answer."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy import stats
from sklearn import metrics
from sklearn.model_selection import StratifiedKFold
from statsmodels.stats.outliers_influence import variance_inflation_factor

from logitlab.assignment import paths
from logitref import CollinearityError, ModelError
from logitref.diagnostics import variance_inflation
from logitref.rare_outcomes import corrected_probabilities, precision_at, stratified_folds

MEMBERS = pd.read_csv(paths.SOLUTIONS / "hw10/data/members.csv")
POOR = MEMBERS["poor_health"]


@pytest.mark.parametrize("k", [2, 5, 10, 68])
def test_folds_hold_as_many_of_each_outcome_as_scikit_learns(k):
    ours = stratified_folds(POOR, k, np.random.default_rng(k))
    theirs = [rows for _, rows in StratifiedKFold(k).split(POOR, POOR)]
    assert sorted(map(tuple, POOR.groupby(ours).agg(["size", "sum"]).to_numpy())) == sorted(
        (len(rows), POOR[rows].sum()) for rows in theirs
    )


def test_every_stratified_dealing_is_equally_likely():
    rng = np.random.default_rng(0)
    dealings = [stratified_folds([0, 1, 0, 0, 1, 0], 2, rng) for _ in range(600)]
    counts = np.unique(dealings, axis=0, return_counts=True)[1]
    assert len(counts) == 2 * 6
    assert stats.chisquare(counts).pvalue > 0.001


@pytest.mark.parametrize("weight", [1, 0.01, 40])
def test_precision_is_that_of_rows_weighted_to_the_prevalence(weight):
    called, weights = MEMBERS["age"] > 50, np.where(POOR, weight, 1)
    rates = metrics.recall_score(POOR, called, average=None)
    ours = precision_at(rates[1], rates[0], np.average(POOR, weights=weights))
    assert ours == pytest.approx(metrics.precision_score(POOR, called, sample_weight=weights))


def test_the_correction_undoes_copying_the_ones_in_a_saturated_model():
    copied = pd.concat([MEMBERS, *[MEMBERS[POOR == 1]] * 9])
    shifted, plain = (
        sm.Logit(rows["poor_health"], sm.add_constant(rows["female"])).fit(disp=0)
        for rows in (copied, MEMBERS)
    )
    p = shifted.predict(sm.add_constant(MEMBERS["female"]))
    corrected = corrected_probabilities(p, copied["poor_health"].mean(), POOR.mean())
    np.testing.assert_allclose(corrected, plain.predict())


def test_the_correction_keeps_certainty_and_labels():
    p = pd.Series([1, 0.5, 0], ["c", "a", "b"])
    expected = pd.Series([1, 0.1, 0], p.index)
    pd.testing.assert_series_equal(corrected_probabilities(p, 0.5, 0.1), expected)


def test_variance_inflation_is_that_of_statsmodels():
    X = sm.add_constant(MEMBERS.loc[:, "age":"total_cost"]).to_numpy()
    theirs = [variance_inflation_factor(X, j) for j in range(1, X.shape[1])]
    np.testing.assert_allclose(variance_inflation(X), theirs, rtol=1e-8)


@pytest.mark.parametrize(
    ("function", "arguments", "error", "cause"),
    [
        (stratified_folds, ([0, 1], 3, np.random.default_rng(0)), ModelError, "cannot fill"),
        (stratified_folds, ([0, 2], 2, np.random.default_rng(0)), ModelError, "0 or 1"),
        (stratified_folds, ([0, 1], 2, 0), ModelError, "Generator"),
        (precision_at, (0.5, 1, 0), ModelError, "no row is called"),
        (precision_at, (80, 90, 2), ModelError, r"lie in \[0, 1\]"),
        (corrected_probabilities, ([0.5], 1, 0.1), ModelError, "sample_share must lie strictly"),
        (variance_inflation, ([[2, 1], [3, 5], [4, 2]],), ModelError, "intercept"),
        (variance_inflation, ([[1, 1, 2], [1, 2, 4], [1, 4, 8]],), CollinearityError, "collinear"),
    ],
)
def test_what_has_no_answer_is_refused(function, arguments, error, cause):
    with pytest.raises(error, match=cause):
        function(*arguments)
