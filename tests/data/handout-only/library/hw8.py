import numpy as np
import pandas as pd
import statsmodels.api as sm
from scipy import special


def fold_labels(n, k, rng):
    blocks = pd.Series(np.arange(n) * k // n)
    return blocks.sample(frac=1, random_state=rng).to_numpy(copy=True)


def cv_predictions(X, y, folds, fit):
    return cv_with_selection(X, y, folds, lambda part, _: np.arange(part.shape[1]), fit)


def cv_with_selection(X, y, folds, select, fit):
    X, y = np.asarray(X), np.asarray(y)
    log_odds = np.empty(len(y))
    for held in pd.Series(y).groupby(np.asarray(folds)).indices.values():
        X_part, y_part = np.delete(X, held, axis=0), np.delete(y, held)
        columns = select(X_part, y_part)
        log_odds[held] = X[np.ix_(held, columns)] @ fit(X_part[:, columns], y_part)
    return special.expit(log_odds)


def ridge_gradient(beta, X, y, penalty):
    model = sm.Logit(y, X, hasconst=True, check_rank=False)
    return model.score(beta) - penalty * np.r_[0.0, beta[1:]]


def ridge_ascent(X, y, penalty, step, n_steps):
    beta = np.zeros(np.shape(X)[1])
    for _ in range(n_steps):
        beta += step * ridge_gradient(beta, X, y, penalty)
    return beta


def confusion_matrix(y, p, threshold):
    rows = pd.DataFrame({"really": np.asarray(y), "called": np.asarray(p) >= threshold}).astype(int)
    counts = rows.groupby(["really", "called"]).size().unstack(fill_value=0)
    return counts.reindex(index=[0, 1], columns=[0, 1], fill_value=0).to_numpy()


def cheapest_threshold(y, p, thresholds, cost_fp, cost_fn):
    rows = pd.DataFrame({"y": np.asarray(y), "p": np.asarray(p)}).sort_values("p")
    noes, yeses = (rows.loc[rows["y"] == outcome, "p"] for outcome in (0, 1))
    false_alarms = len(noes) - noes.searchsorted(thresholds)
    misses = yeses.searchsorted(thresholds)
    return pd.Series(cost_fp * false_alarms + cost_fn * misses, index=thresholds).idxmin()
