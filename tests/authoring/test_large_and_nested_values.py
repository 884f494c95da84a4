"""No two values are judged through a form of them that has lost what tells them apart."""

from collections import Counter
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

from logitlab.authoring import Function, Value, equal, exactly
from logitlab.build.cases import draw_suite
from logitlab.kit.calling.caller import LocalRunner
from logitlab.kit.plain_data.values import plain
from logitlab.kit.suites.trial import Trial
from logitlab.kit.suites.verdict import find_failure
from logitlab.kit.variables.scoring import Scorer
from logitlab.support.errors import UserError


def stored(exercise, model_answer=""):
    asked = SimpleNamespace(
        name="x", prompt="", model_answer=model_answer, is_set_again=lambda _: False
    )
    return exercise.stored(asked)


def score(yours, right, **settings):
    exercise = Value(answer=right, **settings)
    kind = stored(exercise)
    scorer = Scorer(kind.suite, ["x"], exercise.right_value("", None), kind.ordered, False)
    result = scorer.score(plain(yours, with_labels=True))
    assert result.is_full or scorer.failure(result, lambda _: True)
    return result


def passes(yours, right, claim=equal):
    exercise = Function(reference=lambda n: right)

    @exercise.check(examples=[{"n": 1}])
    def gives_it(f, n):
        return claim(f(n), right)

    suite = draw_suite("f", exercise, seed=0)
    return not find_failure(Trial(suite, LocalRunner({"f": lambda n: yours}, "f", 3, [])))


def in_a_cell(value):
    return pd.DataFrame({"cell": pd.Series([value], dtype=object)})


LONG = np.arange(2000)
LONG_WITH_A_SLIP = np.where(LONG == 1000, 0, LONG)


@pytest.mark.parametrize(
    ("yours", "right", "earned"),
    [
        ([("b", 2), ("a", 1)], [("a", 1), ("b", 2)], 1),
        ([("b", 1), ("a", 2)], [("a", 1), ("b", 2)], 0),
        ([("a", 1), ("a", 1)], [("a", 1), ("b", 2)], 0),
        ([(3, 4), (1, 2)], {(1, 2), (3, 4)}, 1),
        ([(4, 3), (2, 1)], {(1, 2), (3, 4)}, 0),
        ([np.nan, "b", "a"], ["a", np.nan, "b"], 1),
        ([{"n": 2}, {"n": 1}], [{"n": 1}, {"n": 2}], 1),
        (([2, 1], ["b", "a"]), ([1, 2], ["a", "b"]), 1),
    ],
)
def test_any_order_will_do_for_entries_of_any_kind(yours, right, earned):
    assert score(yours, right, ordered=False).earned == earned


def test_the_order_of_pairs_counts_by_default():
    assert score([("b", 2), ("a", 1)], [("a", 1), ("b", 2)]).earned == 0


def test_an_empty_dict_in_the_solution_is_not_taken_for_a_set():
    assert stored(Value(answer=[2, 1]), "seen = {}\nx = [2, 1]").ordered is None
    assert stored(Value(answer=[2, 1]), "x = {2, 1}").ordered is False


def test_ties_may_move_in_a_falling_column_that_ends_in_a_missing_entry():
    right = pd.DataFrame({"name": list("bcad"), "size": [5, 5, 3, np.nan]})
    swapped, missing_first = right.iloc[[1, 0, 2, 3]], right.iloc[[3, 0, 1, 2]]
    assert [score(t, right, ordered=True).earned for t in (swapped, missing_first)] == [1, 0.75]


@pytest.mark.parametrize(
    ("right", "tolerance"), [(2**50, None), (2**50, 0), (1_700_000_000_000, 0.5)]
)
def test_a_large_whole_number_must_be_exact(right, tolerance):
    earned = [score(yours, right, tolerance=tolerance).earned for yours in (right, right + 1)]
    assert earned == [1, 0]


def test_a_large_measurement_keeps_its_tolerance():
    assert score(6.0221e23, 6.022e23).earned == 1


@pytest.mark.parametrize(
    ("answer", "tolerance", "said"),
    [
        (pd.DataFrame({"id": [2**60 + 1]}), None, "make them text"),
        (pd.Series([0.5], index=pd.Index([2**60 + 1], name="id")), 0.1, "make them text"),
        (in_a_cell([12345.6]), 0.01, "four digits"),
        ({1: 2, "1": 3}, None, "cannot be compared"),
        (pd.DataFrame({"x" * 600: [1]}), None, "cannot be compared"),
    ],
)
def test_a_value_that_would_be_compared_only_in_part_is_refused(answer, tolerance, said):
    with pytest.raises(UserError, match=said):
        stored(Value(answer=answer, tolerance=tolerance))


@pytest.mark.parametrize(
    ("right", "also_right", "wrong"),
    [
        ([LONG], [list(LONG)], [LONG_WITH_A_SLIP]),
        (pd.Series(LONG), pd.Series(LONG, name="n"), pd.Series(LONG_WITH_A_SLIP)),
        ({"a": 1, "b": 2}, {"b": np.int64(2), "a": 1}, {"a": 2, "b": 1}),
    ],
)
def test_a_collection_in_a_cell_is_compared_whole(right, also_right, wrong):
    right, also_right, wrong = map(in_a_cell, (right, also_right, wrong))
    assert [score(yours, right).earned for yours in (also_right, wrong)] == [1, 0]
    assert [passes(yours, right) for yours in (also_right, wrong)] == [True, False]


def test_wrong_tables_fail_alike_only_if_they_are_alike_below_the_first_row():
    right, one, other = (pd.DataFrame({"n": [1, last]}) for last in (2, 3, 4))
    assert score(one, right).behaviour == score(one.copy(), right).behaviour
    assert score(one, right).behaviour != score(other, right).behaviour


def test_rows_with_one_label_are_not_merged():
    means = pd.Series({"a": 1.0, "b": 2.0})
    assert passes(means[::-1], means)
    assert not passes(means[["a", "a", "b"]], means)
    repeated = pd.Series([1, 2, 3], index=list("aab"))
    assert passes(repeated.copy(), repeated)
    assert not passes(pd.Series([9, 2, 3], index=list("aab")), repeated)
    table = repeated.rename_axis("key").to_frame("n")
    assert passes(table.copy(), table)


def test_a_key_is_the_same_whether_python_or_numpy_holds_its_parts():
    pairs = Counter(zip(np.array([0, 1]), np.array(["a", "b"]), strict=True))
    assert passes(pairs, {(0, "a"): 1, (1, "b"): 1})
    assert not passes(pairs, {(0, "b"): 1, (1, "a"): 1})


def test_a_frozenset_has_no_order():
    one, other = frozenset([0, 8]), frozenset([8, 0])
    assert list(one) != list(other)
    assert passes(one, other, exactly)
    assert passes({one: 1}, {other: 1})


def test_a_function_whose_key_would_be_cut_is_refused():
    with pytest.raises(UserError, match="cannot be compared"):
        passes({}, {"x" * 600: 1})
