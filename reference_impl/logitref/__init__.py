"""Logistic regression and model selection from scratch: the course's reference answers.

`X` is (n, k) and already holds the intercept column, `y` is (n,) of 0 and 1, and `beta` is (k,).
`llf` is a log-likelihood. Where there is no right number to return, a function raises `ModelError`
and names the cause.

Start at `likelihood.py` and `fitting.py`, which work on arrays. `models.py` fits a table's columns
by name, and `selection.py` chooses among them. `arrays.py` and `labels.py` check arguments.

This package imports nothing of logitlab. The lessons' model answers never import it, so each tests
the other.
"""

from logitref.criteria import aic, bic
from logitref.cross_validation import cv_predictions, cv_with_selection, fold_labels
from logitref.curves import average_comparison, binned_residuals, calibration_slope, spline_columns
from logitref.decisions import cheapest_threshold, confusion_matrix
from logitref.design import design_matrix
from logitref.diagnostics import variance_inflation
from logitref.errors import (
    CollinearityError,
    ConvergenceError,
    ModelError,
    NotNestedError,
    ResponseError,
    SeparationError,
)
from logitref.fitted_model import FittedModel
from logitref.fitting import fit, gradient_ascent, pseudo_r2, standard_errors
from logitref.holdout import auc, log_loss, train_test_split
from logitref.interpretation import (
    conditional_slope,
    lack_of_fit,
    odds_ratio,
    odds_ratio_interval,
    predicted_probability,
)
from logitref.likelihood import (
    bernoulli_log_likelihood,
    bernoulli_mle,
    gradient,
    log_likelihood,
    logit,
    sigmoid,
)
from logitref.likelihood_ratio import chi2_pdf, compare_models, lr_test, reject
from logitref.models import fit_terms
from logitref.rare_outcomes import corrected_probabilities, precision_at, stratified_folds
from logitref.regression import bias_variance, least_squares, r_squared, simulate_predictions
from logitref.resampling import bootstrap, percentile_interval
from logitref.ridge import ridge_ascent, ridge_fit, ridge_gradient
from logitref.selection import (
    Step,
    backward_elimination,
    best_subset,
    elimination_path,
    stepwise,
    stepwise_path,
    subset_scores,
)

__all__ = [
    "CollinearityError",
    "ConvergenceError",
    "FittedModel",
    "ModelError",
    "NotNestedError",
    "ResponseError",
    "SeparationError",
    "Step",
    "aic",
    "auc",
    "average_comparison",
    "backward_elimination",
    "bernoulli_log_likelihood",
    "bernoulli_mle",
    "best_subset",
    "bias_variance",
    "bic",
    "binned_residuals",
    "bootstrap",
    "calibration_slope",
    "cheapest_threshold",
    "chi2_pdf",
    "compare_models",
    "conditional_slope",
    "confusion_matrix",
    "corrected_probabilities",
    "cv_predictions",
    "cv_with_selection",
    "design_matrix",
    "elimination_path",
    "fit",
    "fit_terms",
    "fold_labels",
    "gradient",
    "gradient_ascent",
    "lack_of_fit",
    "least_squares",
    "log_likelihood",
    "log_loss",
    "logit",
    "lr_test",
    "odds_ratio",
    "odds_ratio_interval",
    "percentile_interval",
    "precision_at",
    "predicted_probability",
    "pseudo_r2",
    "r_squared",
    "reject",
    "ridge_ascent",
    "ridge_fit",
    "ridge_gradient",
    "sigmoid",
    "simulate_predictions",
    "spline_columns",
    "standard_errors",
    "stepwise",
    "stepwise_path",
    "stratified_folds",
    "subset_scores",
    "train_test_split",
    "variance_inflation",
]
