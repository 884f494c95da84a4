"""Logistic regression and model selection from scratch: the course's reference answers."""

from logitref.errors import ModelError
from logitref.likelihood import (
    bernoulli_log_likelihood,
    bernoulli_mle,
    gradient,
    log_likelihood,
    logit,
    sigmoid,
)

__all__ = [
    "ModelError",
    "bernoulli_log_likelihood",
    "bernoulli_mle",
    "gradient",
    "log_likelihood",
    "logit",
    "sigmoid",
]
