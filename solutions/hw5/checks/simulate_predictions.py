"""The order of the checks matters. A mistake is recognised in the first check that it fails, so
each must first fail where its measured values do not depend on the luck of its draws.

A student's simulations are most of what grading hw5 costs, so the runs are short, and each margin
is as narrow as its run allows. A right answer still fails less than once in a million gradings:

- 20 figures are left to chance. Each has a margin, from its exact distribution, that it misses with
  probability at most RISK: 8e-7 in all. A count of predictions is binomial, however heavy their
  tails. Of normal predictions, the variance is chi-squared, and the mean over the standard
  deviation is Student's t.
- Where no formula gives a share's probability, 100,000 simulations do, and the margin holds for any
  probability within 0.0105 of theirs. Rounding takes 0.0005 of that. The 8 such estimates miss by
  over 0.01 with probability at most 8 * 2 exp(-2 * 100000 * 0.01²) = 3.3e-8 (Hoeffding). The same
  simulations choose the intervals, so a test confirms the estimates on other draws.
- One prediction from a large sample misses its limit by over 0.15 with probability under 0.005:
  that margin is at least 3.5 of its standard deviations, which `limit_for` asserts, and it
  is close to normal. The median of 9 misses only if 5 do: 11 * C(9, 5) * 0.005^5 = 4.3e-9 for all
  11 cases.
- Two of 20 predictions tie to 1e-9 with probability under 1e-5. Counts allow for two such ties.
- An exact fit loses its fifth decimal to rounding only if no four of its 40 x's are 0.1 apart. Then
  three windows of that width hold them all: 40³ * 0.3^37 = 3e-15 for each prediction.
"""

from statistics import NormalDist
from typing import Any

import numpy as np
from hypothesis import strategies as st
from scipy import stats

import logitref
from logitlab.authoring import Claim, Function, Student, at_least, at_most, close, equal, measure
from logitlab.course.strategies import Array, Inputs, cases, generators, numbers

from ._simulations import (
    LARGE_SAMPLE,
    MEDIAN_MARGIN,
    curve,
    distinct,
    generator,
    large_sample_limit,
    many_predictions,
    matches,
    median,
    shares,
)

exercise = Function(
    reference=logitref.simulate_predictions,
    seconds=45,
    hints=[
        "Write the code for one study first: new x's, new noise, a fit, one prediction. Then "
        "repeat all of it, the drawing included, n_sims times.",
        "The design matrix has the degree + 1 columns 1, x, ..., x^degree. The prediction is the "
        "same powers of x0, times the coefficients. rng.normal takes a standard deviation.",
        "Inside a loop over the simulations: n draws from rng.uniform, n from rng.normal, the fit, "
        "and an append. Create no generator of your own, and return after the loop.",
    ],
)

SEEDS = generators().map(lambda rng: int(rng.integers(10, 10_000)))
RISK = 4e-8
ESTIMATE_ERROR = 0.0105
MARGINS = np.arange(1, 1000) / 1000  # to choose from


def _narrowest(risks: Array) -> float:
    """The first of MARGINS whose risk is small enough."""
    return float(MARGINS[risks <= RISK][0])


def share_margin(probability: float, n_sims: int, error: float = 0) -> float:
    """The margin for a share, whose true probability is within `error` of this one."""
    # A share on the very edge counts as a miss, since rounding may make it one.
    too_few = np.floor(n_sims * (probability - MARGINS) + 1e-6)
    too_many = np.ceil(n_sims * (probability + MARGINS) - 1e-6)
    # The risk falls and then rises with the true probability, so it is greatest at an end.
    count = stats.binom(n_sims, np.array([[probability - error], [probability + error]]))
    return _narrowest(np.max(count.cdf(too_few) + count.sf(too_many - 1), axis=0))


def sd_margin(n_sims: int) -> float:
    """The relative margin for the standard deviation of normal predictions."""
    variance = stats.chi2(n_sims - 1, scale=1 / (n_sims - 1))
    return _narrowest(variance.cdf((1 - MARGINS) ** 2) + variance.sf((1 + MARGINS) ** 2))


def mean_margin(n_sims: int) -> float:
    """The margin for the mean of normal predictions around 0, in their standard deviations."""
    return _narrowest(2 * stats.t(n_sims - 1).sf(MARGINS * np.sqrt(n_sims)))


def limit_for(formula: str, x0: float, n: int, degree: int, sigma: float) -> float:
    """The large-sample limit, once it is sure that MEDIAN_MARGIN is 3.5 standard deviations."""
    # `large_sample_limit` asserts 4 of them at LARGE_SAMPLE points. They scale with the outcomes.
    scale = 3.5 / 4 * (LARGE_SAMPLE / n) ** 0.5
    large_sample_limit(f"{scale} * ({formula})", x0, degree, scale * sigma)
    return large_sample_limit(formula, x0, degree, sigma)


@measure
def spread_and_shape(values: Array, interval: Array) -> Any:
    """the standard deviation of {0}, its mean divided by that, and its share in the interval {1}"""
    sd, (low, high) = np.std(values, ddof=1), interval
    return [sd, np.mean(values) / sd if sd else 0.0, np.mean((low <= values) & (values <= high))]


# Each case has enough points for its curve's misfit, and for `sigma_ignored` to pass this check.
def polynomial(
    formula: str, x0: float, degree: int, sigma: float, seed: int, n: int = 500
) -> Inputs:
    return {"formula": formula, "x0": x0, "n": n, "degree": degree, "sigma": sigma, "seed": seed}


@exercise.check(
    points=1,
    cases=cases(
        formula=st.sampled_from(["np.sin(4 * x)", "np.cos(5 * x)", "np.exp(x)"]),
        x0=numbers(0.2, 0.8, 1),
        n=st.just(500),
        degree=st.integers(1, 3),
        sigma=st.just(0.05),  # so little that errors in its size are left to a later check
        seed=SEEDS,
    ),
    count=2,
    examples=[
        polynomial("2 * x + 1", 0.25, 1, 0.0, 1, n=300),
        polynomial("4 * x**2", 0.0, 2, 0.0, 2, n=1000),
        polynomial("4 * x**2", 0.0, 1, 0.0, 3),
        polynomial("np.cos(12 * x)", 0.5, 1, 0.0, 4, n=300),
    ],
    always=[
        polynomial("np.cos(6 * x)", 0.5, 1, 0.05, 4, n=300),
        polynomial("np.sin(6 * x)", 0.9, 2, 0.05, 5, n=600),
        polynomial("np.sin(6 * x)", 0.8, 3, 0.05, 6),
        # With these, `one_power_short` fails the six cases that name it, whatever is drawn.
        polynomial("np.sin(4 * x)", 0.8, 1, 0.05, 7),
        polynomial("np.cos(5 * x)", 0.5, 2, 0.05, 8, n=300),
    ],
    shrink=False,
)
def large_samples(
    f: Student, formula: str, x0: float, n: int, degree: int, sigma: float, seed: int
) -> Claim:
    """predicts from the best polynomial of that degree on [0, 1], with large samples

    With many points chance matters little, so look at the fit. Are the x's uniform on [0, 1], the
    noise centred on 0, and the powers of x0 in the same order as those of x?
    """
    result = f(curve(formula), x0, n, degree, sigma, 9, generator(seed))
    return close(median(result), limit_for(formula, x0, n, degree, sigma), atol=MEDIAN_MARGIN)


@exercise.check(points=0.5, cases=cases(seed=SEEDS), count=1, examples=[{"seed": 1}], shrink=False)
def fresh_samples(f: Student, seed: int) -> list[Claim]:
    """draws new x's and new noise for every simulation

    Simulations that share their random numbers repeat each other. Which draws are outside your
    loop, or come from a generator that starts again?
    """
    # Only the x's matter in the first, only the noise in the second, and either in the third.
    settings = [("np.exp(x)", 1, 0.0), ("0 * x", 0, 1.0), ("0 * x", 1, 1.0)]
    return [
        at_least(distinct(f(curve(formula), 0.2, 5, degree, sigma, 20, generator(seed))), 18)
        for formula, degree, sigma in settings
    ]


# For each curve: n, n_sims, some intervals, and the probability of each. The mean of two values of
# the step is 0, 1/2 or 1, which shows a wrong n. The other two curves are uniform when x is, and a
# mean of 50 values falls to one side of 1/2 if the x's lean left or right, or inwards or outwards.
MEANS = {
    "1.0 * (x < 0.5)": (
        2,
        200,
        [[-0.01, 1.01], [0.01, 0.49], [0.49, 0.51], [0.99, 1.01]],
        [1, 0, 0.5, 0.25],
    ),
    "x": (50, 60, [[0, 0.5]], [0.5]),
    "np.abs(2 * x - 1)": (50, 40, [[0, 0.5]], [0.5]),
}


@exercise.check(
    points=0.5,
    cases=cases(formula=st.just("x"), seed=SEEDS),
    count=1,
    examples=[{"formula": "1.0 * (x < 0.5)", "seed": 1}],
    always=[{"formula": "np.abs(2 * x - 1)", "seed": 2}],
    shrink=False,
)
def random_inputs(f: Student, formula: str, seed: int) -> Claim:
    """varies as it should from n random x's, with no noise

    At degree 0 and sigma 0, a prediction is just the mean of f at the x's. Are there exactly n of
    them, each drawn independently, and uniform on [0, 1]?
    """
    n, n_sims, intervals, expected = MEANS[formula]
    result = f(curve(formula), 0.5, n, 0, 0.0, n_sims, generator(seed))
    # A share that is certain needs no margin, but a mistake is recognised within twice the margin.
    margins = [max(share_margin(p, n_sims), 0.1) for p in expected]
    return close(shares(result, intervals), expected, atol=margins)


@exercise.check(
    points=1.5,
    cases=cases(n=st.just(4), sigma=st.just(0.04), n_sims=st.just(200), seed=SEEDS),
    count=1,
    examples=[{"n": 25, "sigma": 25.0, "n_sims": 500, "seed": 1}],
    shrink=False,
)
def random_noise(f: Student, n: int, sigma: float, n_sims: int, seed: int) -> Claim:
    """varies as it should from the noise, with a flat curve

    At degree 0 a prediction is the mean of n outcomes, so here it should be normal with standard
    deviation sigma / sqrt(n). Does each point get its own normal draw, of the right size?
    """
    sd = sigma / n**0.5
    near_zero = 2 * NormalDist().cdf(1 / 5) - 1
    result = f(curve("0 * x"), 0.5, n, 0, sigma, n_sims, generator(seed))
    return close(
        spread_and_shape(result, [-sd / 5, sd / 5]),
        [sd, 0, near_zero],
        rtol=[sd_margin(n_sims), 0, 0],
        atol=[0, mean_margin(n_sims), share_margin(near_zero, n_sims)],
    )


@exercise.check(
    points=0.5,
    cases=cases(
        formula=st.just("np.sin(5 * x)"),
        x0=st.just(0.0),
        degree=st.just(3),
        sigma=st.just(1.0),  # so that its square or its root loses no more points here
        n_sims=st.just(400),
        seed=SEEDS,
    ),
    count=1,
    always=[
        {"formula": "40 * x**2", "x0": 0.9, "degree": 1, "sigma": 1.0, "n_sims": 300, "seed": 1}
    ],
    shrink=False,
)
def small_samples(
    f: Student, formula: str, x0: float, degree: int, sigma: float, n_sims: int, seed: int
) -> list[Claim]:
    """has the right distribution when the x's and the noise both matter

    Small samples sometimes give wild predictions, and those belong in the result. Do you keep
    every one, and draw the x's and the noise independently of each other?
    """
    n = degree + 2
    many = many_predictions(formula, x0, n, degree, sigma)
    intervals = np.quantile(many, [[0.25, 0.75], [0.1, 0.9], [0.02, 0.5], [0.5, 0.98]]).round(2)
    expected = [np.mean((low <= many) & (many <= high)).round(3) for low, high in intervals]
    result = f(curve(formula), x0, n, degree, sigma, n_sims, generator(seed))
    margins = [share_margin(p, n_sims, ESTIMATE_ERROR) for p in expected]
    claims = [close(shares(result, intervals), expected, atol=margins)]
    # With more points, few simulations show two faults in a line fitted to a flat curve. Noise that
    # depends on x tilts it, which moves its end, and noise that is reused moves its middle.
    for place in [0.0, 0.5] if degree == 1 else []:
        flat = f(curve("0 * x"), place, 40, degree, sigma, 40, generator(seed))
        claims.append(close(shares(flat, [[0, np.inf]]), [0.5], atol=share_margin(0.5, 40)))
    return claims


@exercise.check(
    points=0.5,
    cases=cases(x0=numbers(0.1, 0.9), degree=st.integers(1, 3), n_sims=st.integers(2, 5)),
    count=8,
    examples=[{"x0": 0.5, "degree": 2, "n_sims": 3}],
    always=[{"x0": 0.123, "degree": 3, "n_sims": 1}],
    shrink=False,
)
def exact_fits(f: Student, x0: float, degree: int, n_sims: int) -> Claim:
    """recovers a polynomial exactly, every time, with no noise

    The fit can pass through every point here, so each prediction should be f(x0). Is every entry
    filled in, unrounded, and worked out at x0 itself?
    """
    cubic_at_most = curve(f"1 + x + 2 * x**{degree}")
    result = f(cubic_at_most, x0, 40, degree, 0.0, n_sims, generator(n_sims))
    return close(result, np.full(n_sims, cubic_at_most.evaluate()(x0)), atol=1e-5)


@exercise.check(points=0.5, cases=cases(seed=SEEDS), count=1, examples=[{"seed": 1}], shrink=False)
def seeds(f: Student, seed: int) -> list[Claim]:
    """repeats itself with the same seed, and not with another

    Does every random number, for the x's and for the noise, come from the rng that was passed in?
    """

    def run(formula: str, degree: int, sigma: float, seed: int) -> Any:
        return f(curve(formula), 0.2, 5, degree, sigma, 10, generator(seed))

    both, x_only, noise_only = ("np.exp(x)", 1, 1.0), ("np.exp(x)", 1, 0.0), ("0 * x", 0, 1.0)
    return [
        equal(matches(run(*both, seed), run(*both, seed)), 10),
        at_most(matches(run(*x_only, seed), run(*x_only, seed + 1)), 2),
        at_most(matches(run(*noise_only, seed), run(*noise_only, seed + 1)), 2),
    ]


def _coefficients(x: Array, y: Array, degree: int) -> Any:
    """One row for each simulation, the constant first."""
    X = x[..., None] ** np.arange(degree + 1)
    return np.linalg.solve(X.mT @ X, X.mT @ y[..., None])[..., 0]


def _predict(f: Any, x0: float, degree: int, x: Array, noise: Any) -> Any:
    return _coefficients(x, f(x) + noise, degree) @ x0 ** np.arange(degree + 1)


def _study(f: Any, x0: float, n: int, degree: int, sigma: float, n_sims: int, rng: Any) -> Any:
    return _predict(f, x0, degree, rng.random((n_sims, n)), rng.normal(0, sigma, (n_sims, n)))


@exercise.mistake
def one_number(f: Any, x0: float, n: int, degree: int, sigma: float, n_sims: int, rng: Any) -> Any:
    """Yours returns one number: a single prediction, or the average of them all.
    How many should there be, and does your `return` come after the loop?"""
    return _study(f, x0, n, degree, sigma, n_sims, rng).mean()


@exercise.mistake(nearly_right=True)
def as_a_column(f: Any, x0: float, n: int, degree: int, sigma: float, n_sims: int, rng: Any) -> Any:
    """Yours returns a column, of shape (n_sims, 1).
    Is each prediction a number, or an array that holds one?"""
    return _study(f, x0, n, degree, sigma, n_sims, rng)[:, None]


@exercise.mistake
def one_power_short(
    f: Any, x0: float, n: int, degree: int, sigma: float, n_sims: int, rng: Any
) -> Any:
    """Yours fits a polynomial of one degree less than was asked for.
    How many coefficients does a straight line, of degree 1, have?"""
    return _study(f, x0, n, degree - 1, sigma, n_sims, rng)


@exercise.mistake
def one_power_too_many(
    f: Any, x0: float, n: int, degree: int, sigma: float, n_sims: int, rng: Any
) -> Any:
    """Yours fits a polynomial of one degree more than was asked for.
    Does the routine that you call want the degree, or the number of coefficients?"""
    return _study(f, x0, n, degree + 1, sigma, n_sims, rng)


@exercise.mistake
def coefficients_reversed(
    f: Any, x0: float, n: int, degree: int, sigma: float, n_sims: int, rng: Any
) -> Any:
    """Yours pairs the coefficients with the powers of x0 in the opposite order.
    Does your fit give the constant first or last, and which does your prediction assume?"""
    x = rng.random((n_sims, n))
    beta = _coefficients(x, f(x) + rng.normal(0, sigma, (n_sims, n)), degree)
    return beta[:, ::-1] @ x0 ** np.arange(degree + 1)


@exercise.mistake
def no_fit(f: Any, x0: float, n: int, degree: int, sigma: float, n_sims: int, rng: Any) -> Any:
    """Yours is centred on f(x0), even where no polynomial of that degree could follow the curve.
    Should a prediction come from f, or from the fit?"""
    return f(x0) + rng.normal(0, sigma, n_sims)


@exercise.mistake
def inputs_from_minus_one(
    f: Any, x0: float, n: int, degree: int, sigma: float, n_sims: int, rng: Any
) -> Any:
    """Yours fits the curve from -1 to 1.
    Between which two numbers should the x's lie?"""
    return _predict(
        f, x0, degree, rng.uniform(-1, 1, (n_sims, n)), rng.normal(0, sigma, (n_sims, n))
    )


@exercise.mistake
def same_inputs(f: Any, x0: float, n: int, degree: int, sigma: float, n_sims: int, rng: Any) -> Any:
    """With no noise your predictions are all equal, as if every simulation had the same x's: an
    even grid, or one draw. Where do your x's come from, and how often?"""
    return _predict(
        f, x0, degree, np.tile(np.linspace(0, 1, n), (n_sims, 1)), rng.normal(0, sigma, (n_sims, n))
    )


@exercise.mistake
def same_noise(f: Any, x0: float, n: int, degree: int, sigma: float, n_sims: int, rng: Any) -> Any:
    """Your x's change from one simulation to the next, but the noise does not.
    How many noise values do n_sims samples need in all?"""
    return _predict(f, x0, degree, rng.random((n_sims, n)), rng.normal(0, sigma, n))


@exercise.mistake
def no_noise(f: Any, x0: float, n: int, degree: int, sigma: float, n_sims: int, rng: Any) -> Any:
    """Your x's change from one simulation to the next, but no new noise reaches the fit.
    Which outcomes do you fit the polynomial to?"""
    return _predict(f, x0, degree, rng.random((n_sims, n)), 0)


@exercise.mistake
def same_sample(f: Any, x0: float, n: int, degree: int, sigma: float, n_sims: int, rng: Any) -> Any:
    """All your simulations give the same prediction, so they share one sample.
    Is it drawn before the loop, or from a generator that starts again each time?"""
    return np.repeat(_study(f, x0, n, degree, sigma, 1, rng), n_sims)


@exercise.mistake(nearly_right=True)
def wrong_sample_size(
    f: Any, x0: float, n: int, degree: int, sigma: float, n_sims: int, rng: Any
) -> Any:
    """Yours behaves like a sample with some other number of points than n.
    How many x's does one simulation draw?"""
    return _study(f, x0, n + 1, degree, sigma, n_sims, rng)


@exercise.mistake
def sigma_ignored(
    f: Any, x0: float, n: int, degree: int, sigma: float, n_sims: int, rng: Any
) -> Any:
    """Yours has noise even when sigma is 0.
    Where does sigma enter your draws?"""
    return _study(f, x0, n, degree, 1, n_sims, rng)


@exercise.mistake
def sigma_squared(
    f: Any, x0: float, n: int, degree: int, sigma: float, n_sims: int, rng: Any
) -> Any:
    """Your noise has standard deviation sigma², as if the generator wanted a variance.
    What does the `scale` of rng.normal mean?"""
    return _study(f, x0, n, degree, sigma**2, n_sims, rng)


@exercise.mistake
def root_of_sigma(
    f: Any, x0: float, n: int, degree: int, sigma: float, n_sims: int, rng: Any
) -> Any:
    """Your noise has standard deviation sqrt(sigma).
    Is the argument sigma a variance, or a standard deviation already?"""
    return _study(f, x0, n, degree, sigma**0.5, n_sims, rng)


@exercise.mistake
def noise_not_averaged(
    f: Any, x0: float, n: int, degree: int, sigma: float, n_sims: int, rng: Any
) -> Any:
    """Your predictions vary as much as a single outcome, so one noise value reaches them whole.
    Is one draw shared by all n points, or added to the prediction after the fit?"""
    return _study(f, x0, n, degree, sigma, n_sims, rng) + rng.normal(0, sigma, n_sims)


@exercise.mistake(nearly_right=True)
def global_generator(
    f: Any, x0: float, n: int, degree: int, sigma: float, n_sims: int, rng: Any
) -> Any:
    """Yours gives different predictions from the same seed, so some draws do not come from rng.
    Do you call np.random itself, or make a generator of your own?"""
    return _study(f, x0, n, degree, sigma, n_sims, np.random.default_rng())


@exercise.mistake(nearly_right=True)
def own_seed(f: Any, x0: float, n: int, degree: int, sigma: float, n_sims: int, rng: Any) -> Any:
    """Yours gives the same predictions whatever generator it is handed.
    Do you set a seed of your own, in place of using rng?"""
    return _study(f, x0, n, degree, sigma, n_sims, np.random.default_rng(0))


@exercise.mistake(nearly_right=True)
def last_left_empty(
    f: Any, x0: float, n: int, degree: int, sigma: float, n_sims: int, rng: Any
) -> Any:
    """Your last prediction is left at 0.
    How many times does your loop run?"""
    return np.append(_study(f, x0, n, degree, sigma, n_sims, rng)[:-1], 0)


@exercise.right
def polyfit_in_a_loop(
    f: Any, x0: float, n: int, degree: int, sigma: float, n_sims: int, rng: Any
) -> Any:
    predictions = np.empty(n_sims)
    for s in range(n_sims):
        noise, x = sigma * rng.standard_normal(n), rng.random(n)
        predictions[s] = np.polyval(np.polyfit(x, f(x) + noise, degree), x0)
    return predictions


@exercise.right
def point_by_point(
    f: Any, x0: float, n: int, degree: int, sigma: float, n_sims: int, rng: Any
) -> Any:
    predictions = []
    for _ in range(n_sims):
        rows, outcomes = [], []
        for _ in range(n):
            x = rng.uniform()
            rows.append([x**power for power in range(degree + 1)])
            outcomes.append(rng.normal(f(x), sigma))
        X = np.array(rows)
        beta = np.linalg.inv(X.T @ X) @ X.T @ outcomes
        predictions.append(sum(beta[power] * x0**power for power in range(degree + 1)))
    return predictions


@exercise.right
def all_at_once(f: Any, x0: float, n: int, degree: int, sigma: float, n_sims: int, rng: Any) -> Any:
    x = np.sort(rng.random((n, n_sims)), axis=0).T
    y = rng.normal(f(x), sigma)
    # With x0 as the origin, the prediction is the intercept.
    weights = np.linalg.pinv((x - x0)[..., None] ** np.arange(degree + 1))[:, 0]
    return np.sum(weights * y, axis=1)


@exercise.right
def a_generator_for_each_study(
    f: Any, x0: float, n: int, degree: int, sigma: float, n_sims: int, rng: Any
) -> Any:
    def predict(own: np.random.Generator) -> Any:
        x = own.uniform(size=n)
        return np.polynomial.Polynomial.fit(x, own.normal(f(x), sigma), degree)(x0)

    return np.array([predict(own) for own in rng.spawn(n_sims)])
