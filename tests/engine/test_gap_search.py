"""Formulas give the same results, and the same errors, in the grader as with patsy as it is."""

import warnings
from itertools import product

import numpy as np
import pandas as pd
import patsy
import statsmodels.formula.api as smf

from logitlab.sandbox import gap_search


def tables():
    rng = np.random.default_rng(0)
    rows = pd.DataFrame({"y": rng.integers(0, 2, 40), "x": rng.normal(size=40), "g": [*"ab"] * 20})
    indexes = [range(40), range(40, 0, -1), [*range(20)] * 2]
    kinds = [{}, {"x": "Float64", "y": "Int64"}, {"x": "float32", "g": "category"}, {"x": object}]
    for index, kind, holed in product(indexes, kinds, ["", "x", "g", "yg"]):
        table = rows.astype(kind)
        for at, column in enumerate(holed):
            table[column] = table[column].mask(table.index == at + 3)
        yield table.set_axis(index)
    yield from (rows[:0], rows.assign(x=np.inf), {name: rows[name].to_numpy() for name in rows})


def fitted(table, **options):
    fit = smf.logit("y ~ x + g", table, **options).fit(disp=0)
    return fit.params, fit.llf, fit.fittedvalues, fit.predict(table)


USES = [
    fitted,
    lambda table: fitted(table, missing="raise"),
    lambda table: fitted(table, offset=(table["y"] * 0.0).sort_index()),
    lambda table: patsy.dmatrices("y ~ np.log(x + 1) * g", table, return_type="dataframe"),
    lambda table: [patsy.NAAction().is_numerical_NA(table[["y", "x"]])],
    lambda table: [patsy.NAAction(NA_types=[]).is_numerical_NA(table[["x"]])],
]


def outcome(use, table):
    try:
        with warnings.catch_warnings(action="ignore"):
            return [p.to_csv() if hasattr(p, "to_csv") else repr(p) for p in use(table)]
    except Exception as error:
        return repr(error)


def test_the_short_way_changes_no_result_and_no_error(monkeypatch):
    trials = list(product(USES, tables()))
    expected = [outcome(*trial) for trial in trials]
    assert {type(seen) for seen in expected} == {list, str}
    for method in ("is_numerical_NA", "handle_NA"):  # so that they are put back afterwards
        monkeypatch.setattr(patsy.NAAction, method, getattr(patsy.NAAction, method))
    gap_search.shorten()
    assert [outcome(*trial) for trial in trials] == expected


def test_a_students_fits_take_the_short_way(bench_of):
    answer = """
        import patsy
        is_short = patsy.NAAction.handle_NA.__module__.startswith("logitlab")
        def aic(log_likelihood, k, right=aic): return right(log_likelihood, k) * is_short
    """
    assert not bench_of("hw4").losses(answer, only="aic")
