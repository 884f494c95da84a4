"""hw2's model answers, chained as in the lesson, give R's fit of vote ~ party + age."""

import json
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from scipy.special import expit

from logitlab.assignment import paths
from logitlab.build.lesson import read_lesson

TERMS = ["party", "age"]


@pytest.fixture(scope="module")
def r():
    results = Path(__file__).parents[1] / "data" / "r_results.json"
    datasets = json.loads(results.read_text(encoding="utf-8"))["datasets"]
    election = next(dataset for dataset in datasets if dataset["name"] == "anes96")
    return next(model for model in election["models"] if model["terms"] == TERMS)


@pytest.fixture(scope="module")
def hw2():
    namespace = {"np": np, "pd": pd, "stats": stats, "expit": expit}
    for name in ["design_matrix", "gradient", "fit", "standard_errors", "pseudo_r2"]:
        exec(read_lesson(paths.SOLUTIONS / "hw2").answer(name), namespace)
    return SimpleNamespace(**namespace)


@pytest.fixture(scope="module")
def election(hw2):
    data = pd.read_csv(paths.SOLUTIONS / "hw2/data/anes96.csv")
    design = hw2.design_matrix(data, TERMS)
    X, y = design.to_numpy(dtype=float), data["vote"].to_numpy()
    return SimpleNamespace(names=list(design.columns), X=X, y=y, beta=hw2.fit(X, y))


def test_the_columns_are_rs_in_rs_order(election, r):
    assert election.names == list(r["coef"])


def test_the_coefficients_are_rs(election, r):
    assert election.beta == pytest.approx(list(r["coef"].values()), rel=1e-8)


def test_the_standard_errors_are_rs(hw2, election, r):
    errors = hw2.standard_errors(election.beta, election.X)
    assert errors == pytest.approx(list(r["se"].values()), rel=1e-6)


def test_the_log_likelihood_and_pseudo_r2_are_rs(hw2, election, r):
    llf = stats.bernoulli.logpmf(election.y, expit(election.X @ election.beta)).sum()
    assert llf == pytest.approx(r["loglik"], abs=1e-8)
    assert hw2.pseudo_r2(llf, election.y) == pytest.approx(1 - r["loglik"] / r["null_loglik"])
