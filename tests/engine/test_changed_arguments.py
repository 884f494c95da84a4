"""A check can demand that a call leaves its arguments as they were."""

import pandas as pd
import pytest

from logitlab.authoring import Expression, Function, unchanged
from logitlab.build.cases import draw_suite
from logitlab.kit.calling.caller import LocalRunner
from logitlab.kit.suites.trial import Trial
from logitlab.kit.suites.verdict import find_failure
from logitlab.support.errors import UserError

IN_PLACE = """
def ridge_gradient(beta, X, y, penalty):
    slope = X.T @ (y - expit(X @ beta))
    beta[0] = 0
    return slope - penalty * beta
"""


def test_the_function_that_changes_beta_pays_and_the_one_that_calls_it_does_not(bench_of):
    bench = bench_of("hw8")
    [lost] = bench.losses(IN_PLACE, without=["ridge_gradient"]).values()
    assert (lost.name, lost.earned, lost.possible) == ("ridge_gradient", 2.25, 2.5)
    assert lost.failure.example[-1] == lost.public_failure.example[-1] == "changed  beta"
    [ascent] = [result for result in bench.result.exercises if result.name == "ridge_ascent"]
    assert ascent.followed_through == ["ridge_gradient"]


def suite_watching(*names):
    exercise = Function(reference=lambda items, table, key, extra=None: 0)

    @exercise.check(examples=[{}])
    def keeps(f):
        table = pd.DataFrame({"a": [1.0, None]})
        return unchanged(f([2, 1], table, Expression("abs"), extra={"k": 1}), *names)

    return draw_suite("f", exercise, 0)


@pytest.mark.parametrize(
    ("names", "statement", "changed"),
    [
        ((), "sorted(items), table.dropna(), key(1)", ""),
        ((), "items.sort(), extra.clear()", "items, extra"),
        ((), "items.append(object())", "items"),
        (("table",), "items.sort()", ""),
        (("table",), "table.dropna(inplace=True)", "table"),
        (("table",), "table.insert(0, 'b', 1)", "table"),
    ],
)
def test_only_a_change_to_a_named_argument_counts(names, statement, changed):
    answer = eval(f"lambda items, table, key, extra: ({statement})")
    failure = find_failure(Trial(suite_watching(*names), LocalRunner({"f": answer}, "f", 3, [])))
    assert (failure.example[-1].removeprefix("changed  ") if failure else "") == changed


def test_a_name_that_is_no_argument_is_refused():
    with pytest.raises(UserError, match="items"):
        suite_watching("item")
