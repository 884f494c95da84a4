"""A right `simulate_predictions` fails the stored cases less than once in a million gradings."""

from typing import Any

import numpy as np
import pytest
from scipy import stats

import logitref
from logitlab.assignment.bank import default_bank
from logitlab.kit.plain_data import arguments
from logitlab.kit.plain_data.values import Numbers
from logitlab.kit.suites.comparing import evaluate
from logitlab.kit.suites.suite import Suite


def stored(*checks: str) -> list[tuple[Any, Any, Any]]:
    """Return each case of these checks as the call's arguments, the targets and the margins."""
    suite = default_bank("hw5").automatic()["simulate_predictions"]
    assert isinstance(suite, Suite)
    cases: list[Any] = [k for c in suite.checks if c.name in checks for k in c.public + c.hidden]
    found = []
    for case in cases:
        targets = np.array(case.right.value.values)
        margins = case.atol + case.rtol * np.abs(targets)
        found.append((arguments.decode(case.calls[0].arguments), targets, margins))
    assert found
    return found


def share_risk(target: float, margin: float, n_sims: int, error: float = 0) -> float:
    counts = np.arange(n_sims + 1)
    misses = counts[np.abs(counts / n_sims - target) > margin]
    truths = np.linspace(target - error, target + error, 21)
    return max(float(stats.binom.pmf(misses, n_sims, truth).sum()) for truth in truths)


def test_the_risks_of_the_short_runs_add_up_to_less_than_the_proof_allows() -> None:
    risks = []
    for check, error in [("random_inputs", 0), ("small_samples", 0.0105)]:
        for (*_, n_sims, _), targets, margins in stored(check):
            allowed = error if len(targets) > 1 else 0  # a lone share is 1/2 by symmetry
            risks += [share_risk(*p, n_sims, allowed) for p in zip(targets, margins, strict=True)]
    for (*_, n_sims, _), (sd, _, share), (of_sd, of_mean, of_share) in stored("random_noise"):
        df = n_sims - 1
        low, high = df * (1 - of_sd / sd) ** 2, df * (1 + of_sd / sd) ** 2
        risks.append(stats.chi2.cdf(low, df) + stats.chi2.sf(high, df))
        risks.append(2 * stats.t.sf(of_mean * n_sims**0.5, df))
        risks.append(share_risk(share, of_share, n_sims))
    assert np.count_nonzero(risks) == 20
    assert sum(risks) <= 8e-7


@pytest.mark.parametrize("number", range(11))
def test_one_prediction_from_a_large_sample_seldom_misses(number: int) -> None:
    cases = stored("large_samples")
    (*study, n_sims, rng), target, margin = cases[number]
    assert (len(cases), n_sims) == (11, 9)
    f, x0, n, degree, sigma = study
    predictions = logitref.simulate_predictions(f, x0, n, degree, sigma, 2000, rng)
    assert np.mean(np.abs(predictions - target) > margin) < 0.005


def test_the_estimated_shares_hold_on_other_draws_than_those_that_chose_the_intervals() -> None:
    suite = default_bank("hw5").automatic()["simulate_predictions"]
    assert isinstance(suite, Suite)
    [check] = [check for check in suite.checks if check.name == "small_samples"]
    cases: list[Any] = [*check.public, *check.hidden]
    assert cases
    for case in cases:
        f, x0, n, degree, sigma, _, rng = arguments.decode(case.calls[0].arguments)
        if n == degree + 2:
            many = logitref.simulate_predictions(f, x0, n, degree, sigma, 400_000, rng)
            # Hoeffding: these miss the truth by over the other 0.0055 with probability 6e-11.
            found: Any = evaluate(case.left, [Numbers([many.size], many.tolist(), "float")])
            assert found.values == pytest.approx(case.right.value.values, abs=0.005)
