"""The reference against R's glm, drop1, step and pchisq, on three real data sets."""

import json
from pathlib import Path

import pandas as pd
import pytest

import logitref as ref

ROOT = Path(__file__).parents[2]
R = json.loads((ROOT / "tests/data/r_results.json").read_text(encoding="utf-8"))


def read(case):
    files = [*ROOT.glob(f"solutions/*/data/{case['file']}"), ROOT / "tests/data" / case["file"]]
    return pd.read_csv(files[0], encoding="utf-8")


def complete_rows(dataset):
    return read(dataset).dropna(subset=[dataset["response"], *dataset["candidate_terms"]])


def each(section):
    return [
        pytest.param(dataset, case, id=f"{dataset['name']}-{number}")
        for dataset in R["datasets"]
        for number, case in enumerate(dataset[section])
        if case.get("direction") != "both"  # not a direction of the course
    ]


def as_in_r(test):
    return (
        pytest.approx(test["statistic"], abs=1e-8),
        test["df"],
        pytest.approx(test["p"], rel=1e-7, abs=0),
    )


@pytest.mark.parametrize(("dataset", "expected"), each("models"))
def test_models_match(dataset, expected):
    data, response = complete_rows(dataset), dataset["response"]
    model = ref.fit_terms(data, response, expected["terms"])
    X = ref.design_matrix(data, expected["terms"])
    assert list(model.columns) == list(X.columns) == list(expected["coef"])
    assert (model.n, model.k) == (expected["n"], expected["k"])
    coefficients, errors = pd.Series(expected["coef"]), pd.Series(expected["se"])
    for beta in (model.coefficients, ref.fit(X, data[response])):
        assert (abs(beta - coefficients) / errors).max() < 1e-6
    assert ref.standard_errors(model.coefficients, X) == pytest.approx(
        errors.to_numpy(), rel=1e-6, abs=0
    )
    assert model.llf == pytest.approx(expected["loglik"], abs=1e-8)
    assert ref.aic(model.llf, model.k) == pytest.approx(expected["aic"], abs=1e-8)
    assert ref.bic(model.llf, model.k, model.n) == pytest.approx(expected["bic"], abs=1e-8)
    mcfadden = 1 - expected["loglik"] / expected["null_loglik"]
    assert ref.pseudo_r2(model.llf, data[response]) == pytest.approx(mcfadden, abs=1e-10)


@pytest.mark.parametrize(("dataset", "model"), each("models"))
def test_dropping_each_term_matches(dataset, model):
    data, response, terms = complete_rows(dataset), dataset["response"], model["terms"]
    for test in model["drop1"]:
        rest = [term for term in terms if term != test["term"]]
        assert ref.compare_models(data, response, rest, terms) == as_in_r(test)
    p_values = {test["term"]: test["p"] for test in model["drop1"]}
    assert ref.elimination_path(data, response, terms, 0.05)[0] == pytest.approx(
        p_values, rel=1e-7, abs=0
    )


@pytest.mark.parametrize(("dataset", "test"), each("lr_tests"))
def test_likelihood_ratio_tests_match(dataset, test):
    data, response = complete_rows(dataset), dataset["response"]
    assert ref.compare_models(data, response, test["reduced"], test["full"]) == as_in_r(test)


def test_tail_probabilities_match_down_to_1e_minus_300():
    tails = [ref.lr_test(-case["x"] / 2, 0, case["df"])[1] for case in R["chi2_sf"]]
    assert tails == pytest.approx([case["sf"] for case in R["chi2_sf"]], rel=1e-11, abs=0)


@pytest.mark.parametrize(("dataset", "search"), each("stepwise"))
def test_stepwise_takes_the_same_path(dataset, search):
    problem = read(dataset), dataset["response"], dataset["candidate_terms"]
    how = search["criterion"], search["direction"]
    scores = [step.score for step in ref.stepwise_path(*problem, *how)]
    assert scores == pytest.approx([step["score"] for step in search["path"]], abs=1e-8)
    assert ref.stepwise(*problem, *how) == search["final_terms"]


@pytest.mark.parametrize("criterion", ["aic", "bic"])
@pytest.mark.parametrize("dataset", R["datasets"], ids=lambda dataset: dataset["name"])
def test_best_subset_matches(dataset, criterion):
    terms = ref.best_subset(
        read(dataset), dataset["response"], dataset["candidate_terms"], criterion
    )
    assert terms == dataset["best_subset"][criterion]["terms"]


@pytest.mark.parametrize("criterion", ["aic", "bic"])
def test_subset_scores_match_for_the_winner_and_the_runner_up(criterion):
    penguins = next(dataset for dataset in R["datasets"] if dataset["name"] == "penguins")
    scores = ref.subset_scores(read(penguins), "male", penguins["candidate_terms"], criterion)
    best = penguins["best_subset"][criterion]
    assert len(scores) == 2**6
    assert sorted(scores.values())[:2] == pytest.approx(
        [best["score"], best["runner_up_score"]], abs=1e-8
    )


@pytest.mark.parametrize("case", R["separated"], ids=lambda case: f"{case['file']}-{case['kind']}")
def test_separated_models_are_refused(case):
    with pytest.raises(ref.SeparationError, match="no finite maximum"):
        ref.fit_terms(read(case), case["response"], case["terms"])
