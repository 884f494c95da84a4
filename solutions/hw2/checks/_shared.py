"""The bans and the data sets that several of hw2's exercises share."""

import numpy as np
from hypothesis import strategies as st
from scipy.special import expit

from logitlab.course.strategies import Array, Inputs, generators

STATSMODELS = ["statsmodels.base.model:Model.__init__"]  # Logit, GLM and WLS all pass through it
OPTIMISERS = [
    f"scipy.optimize:{name}"
    for family in (
        ("minimize", "minimize_scalar", "basinhopping", "differential_evolution"),
        ("fmin", "fmin_bfgs", "fmin_cg", "fmin_ncg", "fmin_powell"),
        ("fmin_l_bfgs_b", "fmin_slsqp", "fmin_tnc"),
        ("root", "fsolve", "newton", "newton_krylov", "broyden1", "fixed_point"),
        ("least_squares", "leastsq", "curve_fit"),
    )
    for name in family
]

# Mean, spread and decimals of an age, a mass in grams, a year, a length and a proportion.
RAW_UNITS = [(45, 15, 0), (4000, 900, 0), (1980, 25, 0), (200, 14, 0), (0.1, 0.02, 3)]

# An x and a y of the size of the lesson's own data.
THOUSAND_ROWS = [row % 41 / 10 - 2 for row in range(1000)], [row % 7 // 4 for row in range(1000)]


def with_ones(*columns: list[float] | Array) -> Array:
    return np.column_stack([np.ones(len(columns[0])), *columns])


def information(beta: Array, X: Array) -> Array:
    z = X @ beta
    return np.asarray((X.T * expit(z) * expit(-z)) @ X)


@st.composite
def samples(draw: st.DrawFn, *, raw: bool = False, max_slopes: int = 4) -> Inputs:
    """`X` with correlated columns, a true `beta`, and a `y` drawn from that model."""
    rng = draw(generators())
    slopes = int(rng.integers(1, max_slopes + 1))
    rows = int(rng.integers(15, 30)) * slopes
    scores = 0.85 * rng.normal(size=(rows, slopes)) + 0.5 * rng.normal(size=(rows, 1))
    units = [(rng.uniform(-0.3, 0.3), rng.uniform(0.8, 1.25), 1) for _ in range(slopes)]
    if raw:
        units = [RAW_UNITS[at] for at in rng.permutation(len(RAW_UNITS))[:slopes]]
    means, spreads, decimals = np.transpose(units)
    columns = (means + spreads * scores).T
    X = with_ones(*(c.round(int(d)) for c, d in zip(columns, decimals, strict=True)))
    effects = rng.choice([-1, 1], slopes) * rng.uniform(0.5, 1.4, slopes) / slopes**0.5 / spreads
    beta = np.array([rng.uniform(-1, 1) - effects @ means, *effects])
    return {"beta": beta, "X": X, "y": rng.binomial(1, expit(X @ beta))}


def only(strategy: st.SearchStrategy[Inputs], *names: str) -> st.SearchStrategy[Inputs]:
    return strategy.map(lambda inputs: {name: inputs[name] for name in names})
