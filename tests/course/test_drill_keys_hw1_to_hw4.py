"""The keys of the drills of hw1 to hw4 agree with logitref, statsmodels and SciPy.

Wherever a problem's table or plot holds what a student needs, the oracle reads it from there.
"""

import re
from functools import cache

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy import optimize, special, stats
from statsmodels.tools import eval_measures

import logitref
from drill_keys import check_keys, column, drill_names, number
from logitlab.assignment import paths
from logitlab.build.lesson import read_lesson

ORACLES = {}


def oracle(hw):
    def register(function):
        ORACLES[f"{hw}/{function.__name__}"] = function
        return function

    return register


def yes_if(condition):
    return "yes" if condition else "no"


def outcomes(yeses, noes):
    return np.repeat([1, 0], [yeses, noes])


def fit_groups(counts):
    """A fit with an indicator for each group but the first. `counts` has yeses and noes."""
    groups = np.repeat(range(len(counts)), np.sum(counts, axis=1))
    X = sm.add_constant(np.eye(len(counts))[groups, 1:])
    return sm.Logit(np.concatenate([outcomes(*pair) for pair in counts]), X).fit(disp=False)


def coefficients(terms, levels):
    """How many columns the design matrix has. The terms that are not in `levels` are numbers."""
    rows = np.arange(100)
    data = {t: [f"level {i}" for i in rows % levels[t]] if t in levels else rows for t in terms}
    return logitref.design_matrix(pd.DataFrame(data), terms).shape[1]


def terms_of(formula):
    return formula.strip("`").split(" ~ ")[-1].split(" + ")


def cells(problem):
    """The numbers of each row of the table, under the row's first cell."""
    return {name.strip("`"): [number(cell) for cell in rest] for name, *rest in problem.table[1:]}


def g_and_decision(reduced, full, df):
    g, p_value = logitref.lr_test(reduced, full, df)
    return g, yes_if(logitref.reject(p_value, 0.05))


def beyond_cut_off(reduced, full, df):
    g, decision = g_and_decision(reduced, full, df)
    return g - stats.chi2.isf(0.05, df), decision


def lowest(scores):
    return min(scores, key=scores.get)


@cache
def stepwise_source():
    return read_lesson(paths.SOLUTIONS / "hw4").answer("stepwise")


def search(terms, direction, score):
    """Where hw4's model answer for `stepwise` stops, if `score` stands in for the fits."""
    hw4 = {"np": np, "model_score": lambda data, y, chosen, criterion: score(frozenset(chosen))}
    exec(stepwise_source(), hw4)
    data = pd.DataFrame(columns=["y", *terms])
    return frozenset(hw4["stepwise"](data, "y", [*terms], "aic", direction))


@oracle("hw1")
def odds_and_risk(p, factor):
    return special.expit(special.logit(p) + np.log(factor))


@oracle("hw1")
def predicted_probability(problem, hours, missed, event):
    X, y = [[1, hours, missed]], [int(event == "passes")]
    return np.exp(logitref.log_likelihood(column(problem, "Coefficient"), X, y))


@oracle("hw1")
def who_gains_more(a, b, coef, new_b):
    rises = special.expit(special.logit([a, b]) + coef) - [a, b]
    assert new_b == pytest.approx(b + rises[1], abs=0.005)
    return rises[0], "AB"[rises.argmax()]


@oracle("hw1")
def two_candidates(n, yeses, a, b):
    heights = stats.binom.logpmf(yeses, n, [a, b])
    return heights[0] - heights[1], "AB"[heights.argmax()]


@oracle("hw1")
def beat_the_coin(problem):
    y = [int(row[-1] == "yes") for row in problem.table[1:]]
    model = stats.bernoulli.logpmf(y, column(problem, "Probability of being repaid")).sum()
    return model, "model" if model > logitref.bernoulli_log_likelihood(0.5, y) else "coin"


@oracle("hw1")
def same_data_only(problem):
    table = pd.DataFrame(problem.table[1:], columns=["model", "sample", "llf"])
    pair = table[table.duplicated("sample", keep=False)].set_index("model")
    likelihoods = np.exp(pair["llf"].map(number))
    return likelihoods.max() / likelihoods.min(), likelihoods.idxmax()


@oracle("hw1")
def slope_from_a_curve(problem):
    curve, dots = problem.plot.traces
    assert np.interp(dots.x, curve.x, curve.y) == pytest.approx(dots.y)
    y = np.concatenate([outcomes(round(10 * p), round(10 - 10 * p)) for p in dots.y])
    return logitref.fit(sm.add_constant(np.repeat(dots.x, 10)), y)[1]


@oracle("hw1")
def two_likelihood_curves(problem, many, few, p, peak):
    y = outcomes(*many)
    top = logitref.bernoulli_log_likelihood(logitref.bernoulli_mle(y), y)
    assert sum(many) > sum(few)
    assert peak == pytest.approx(top, abs=0.005)
    curve = min(problem.plot.traces[:2], key=lambda trace: sum(trace.y))
    height = np.interp(p, curve.x, curve.y)
    assert height == pytest.approx(np.exp(logitref.bernoulli_log_likelihood(p, y) - top), abs=1e-5)
    return peak + np.log(round(height, 1)), curve.label


@oracle("hw2")
def slope_from_counts(problem):
    groups = [cells(problem)[name] for name in "AB"]
    return fit_groups([(int(yes), int(n - yes)) for yes, n in groups]).params[1]


@oracle("hw2")
def compare_two_levels(problem, one, other, years):
    people = pd.DataFrame({"plan": ["Basic", "Family", "Premium", "Student"], "age": 40})
    people.loc[people["plan"] == other, "age"] -= years
    X = logitref.design_matrix(people.set_index(people["plan"]), ["plan", "age"])
    p = special.expit(X @ [cells(problem)[name][0] for name in X])
    return logitref.odds_ratio([[1 - p[other], p[other]], [1 - p[one], p[one]]])


@oracle("hw2")
def interval_for_odds_ratio(problem, change):
    low, high = logitref.odds_ratio_interval(*cells(problem)["hours"], change)
    return low, "higher" if low > 1 else "lower" if high < 1 else "unclear"


@oracle("hw2")
def which_way_is_up(problem, intercept, slope):
    X, p = sm.add_constant(column(problem, "$x$")), column(problem, "Probability $p$")
    assert p == pytest.approx(special.expit(X @ [intercept, slope]), abs=0.005)
    # The offset stands for the coefficients, so that the probabilities are those on show.
    model = sm.Logit(column(problem, "Outcome $y$"), X, offset=special.logit(p))
    entry = model.score(np.zeros(2))[1]
    return entry, "raise" if entry > 0 else "lower"


@oracle("hw2")
def z_from_covariance(problem, counts, term, coef):
    fit, shown = fit_groups(counts), np.array(list(cells(problem).values()))
    assert shown == pytest.approx(fit.cov_params(), abs=0.0005)
    at = list(cells(problem)).index(term)
    low, high = fit.conf_int()[at]
    assert coef == pytest.approx(fit.params[at], abs=0.0005)
    return coef / fit.bse[at], yes_if(low < 0 < high)


@oracle("hw2")
def how_far_from_the_null(problem):
    found = {}
    for name, (n, llf, null) in cells(problem).items():
        yeses = np.abs(n * stats.bernoulli.entropy(np.arange(n // 2) / n) + null).argmin()
        found[name] = logitref.pseudo_r2(llf, outcomes(yeses, int(n) - yeses))
    return max(found.values()), max(found, key=found.get)


@oracle("hw2")
def is_there_a_top(problem, slope, middle):
    (dots,) = problem.plot.traces
    worst = stats.bernoulli.pmf(dots.y, special.expit(slope * (np.array(dots.x) - middle))).min()
    try:
        logitref.fit(sm.add_constant(dots.x), dots.y)
    except logitref.SeparationError:
        return worst, "no"
    return worst, "yes"


@oracle("hw2")
def newton_move(n, yeses, beta, p):
    assert p == pytest.approx(special.expit(beta), abs=0.0002)
    model = sm.Logit(outcomes(yeses, n - yeses), np.ones(n))
    return beta - model.score([beta])[0] / model.hessian([beta])[0, 0]


@oracle("hw3")
def does_the_category_matter(problem, term, levels):
    small, large = (coefficients(terms_of(model), {term: levels}) for model in cells(problem))
    return beyond_cut_off(*column(problem, "Log-likelihood"), large - small)


@oracle("hw3")
def count_the_df(reduced, full, levels, before, after):
    df = coefficients(terms_of(full), levels) - coefficients(terms_of(reduced), levels)
    return logitref.lr_test(before, after, df)[0] - stats.chi2.mean(df)


@oracle("hw3")
def drop_one_term(problem, term, llf, null):
    coef, se = cells(problem)[term]
    p_value = 2 * stats.norm.sf(abs(coef), scale=se)
    g = stats.chi2.isf(p_value, 1)
    assert g < 2 * (llf - null)
    return g, yes_if(p_value < 0.05)


@oracle("hw3")
def same_rows(problem, levels):
    fits = {(model, people): number(llf) for model, people, llf in problem.table[1:]}
    ((full, people),) = [fit for fit in fits if "income" in fit[0]]
    df = coefficients(["income"], {"income": levels}) - 1
    return beyond_cut_off(fits["`owns ~ age`", people], fits[full, people], df)[0]


@oracle("hw3")
def find_the_nested_pair(problem):
    fits = {frozenset(terms_of(model)): llf for model, (llf,) in cells(problem).items()}
    ((small, large),) = [(a, b) for a in fits for b in fits if a < b]
    return g_and_decision(fits[small], fits[large], len(large - small))


@oracle("hw3")
def is_a_line_enough(problem, size, reduced, full):
    line, dots = problem.plot.traces
    X, weights = sm.add_constant(dots.x), np.full(len(dots.x), size)
    fit = sm.GLM(special.expit(dots.y), X, sm.families.Binomial(), var_weights=weights).fit()
    assert X @ fit.params == pytest.approx(line.y, abs=1e-4)
    assert fit.deviance == pytest.approx(2 * (full - reduced), abs=0.021)
    return beyond_cut_off(reduced, full, int(fit.df_resid))


@oracle("hw3")
def p_value_by_simulation(problem, runs, g):
    (dots,) = problem.plot.traces
    assert len(set(zip(dots.x, dots.y, strict=True))) == 20
    assert min(dots.x) < g  # so each simulation that is not plotted is below it too
    p_value = stats.ecdf([*dots.x, *[0] * (runs - 20)]).sf.evaluate(g)
    return p_value, yes_if(logitref.reject(float(p_value), 0.05))


@oracle("hw3")
def false_alarms(tests, real, alpha):
    return stats.binom.sf(0, tests - real, alpha)


@oracle("hw4")
def bic_from_a_summary(problem):
    n, slopes, llf, null = map(number, problem.table[1])
    assert -n * np.log(2) - 0.005 <= null < llf
    return eval_measures.bic(llf, n, slopes + 1)


@oracle("hw4")
def price_of_a_category(n, levels, before, after):
    k = coefficients(["age", "occupation"], {"occupation": levels})
    aic, bic = (f(after, n, k) - f(before, n, 2) for f in [eval_measures.aic, eval_measures.bic])
    verdicts = {(True, True): "both", (True, False): "AIC", (False, False): "neither"}
    return bic, verdicts[aic < 0, bic < 0]


@oracle("hw4")
def rank_three_models(problem, n, criterion):
    score = getattr(eval_measures, criterion.lower())
    scores = {name: score(-misfit / 2, n, k) for name, (k, misfit) in cells(problem).items()}
    return np.diff(sorted(scores.values()))[0], lowest(scores)


@oracle("hw4")
def where_the_search_stops(problem, direction):
    models = [frozenset(re.findall("[ABC]", terms)) for terms in problem.table[0][1:]]
    misfits = zip(models, cells(problem)["Misfit"], strict=True)
    scores = {model: logitref.aic(-misfit / 2, len(model) + 1) for model, misfit in misfits}
    for small, large in [(a, b) for a in scores for b in scores if a < b]:
        assert scores[large] <= scores[small] + 2 * len(large - small) + 1e-9
    found = search("ABC", direction, scores.get)
    return scores[found], yes_if(found == lowest(scores))


@oracle("hw4")
def bic_from_a_plot(problem, n):
    (dots,) = problem.plot.traces
    assert set(dots.y) <= set(problem.plot.y_ticks)
    scores = {k: eval_measures.bic(-y / 2, n, k) for k, y in zip(dots.x, dots.y, strict=True)}
    return min(scores.values())


@oracle("hw4")
def aic_is_not_a_test(smaller, larger, extra):
    def llf(aic, k):
        return optimize.brentq(lambda value: logitref.aic(value, k) - aic, -1000, 0)

    return g_and_decision(llf(smaller, 3), llf(larger, 3 + extra), extra)


@oracle("hw4")
def count_the_fits(m, kept, direction):
    scored = set()

    def score(terms):  # lowest for the first `kept` terms
        scored.add(terms)
        return len(terms ^ set(range(kept)))

    assert len(search(range(m), direction.lower(), score)) == kept
    return len(scored)


@oracle("hw4")
def comparable_aics(problem, levels):
    fits = {term.strip("`"): number(llf) for term, who, llf in problem.table[1:] if "both" in who}
    aics = {t: logitref.aic(llf, coefficients([t], {"job": levels})) for t, llf in fits.items()}
    return aics["job"] - aics["income"], lowest(aics)


@pytest.mark.parametrize("name", ORACLES)
def test_the_keys_agree_with_an_oracle(name):
    check_keys(name, ORACLES[name])


def test_every_drill_has_an_oracle():
    assert sorted(ORACLES) == sorted(drill_names("hw1", "hw2", "hw3", "hw4"))
