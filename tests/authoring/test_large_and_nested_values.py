"""No two values are judged through a form of them that has lost what tells them apart."""

from collections import Counter
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from msgspec import msgpack

from logitlab.authoring import Function, Value, equal
from logitlab.build.cases import draw_suite
from logitlab.kit.calling.caller import LocalRunner
from logitlab.kit.plain_data.values import Record, form, plain
from logitlab.kit.suites.suite import Call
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


def passes(yours, right):
    exercise = Function(reference=lambda n: right)

    @exercise.check(examples=[{"n": 1}])
    def gives_it(f, n):
        return equal(f(n), right)

    suite = draw_suite("f", exercise, seed=0)
    return not find_failure(Trial(suite, LocalRunner({"f": lambda n: yours}, "f", 3, [])))


def in_a_cell(value):
    return pd.DataFrame({"cell": pd.Series([value], dtype=object)})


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


def test_a_list_in_a_cell_is_the_same_whether_python_or_numpy_holds_its_entries():
    right = in_a_cell([1, 2])
    assert passes(in_a_cell(list(np.array([1, 2]))), right)
    assert not passes(in_a_cell(list(np.array([1, 3]))), right)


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


def test_a_stored_key_that_names_numpys_types_still_matches():
    key = "(np.int64(0), np.str_('a'), np.True_)"
    stored_call = msgpack.encode([b"", f"{{{key!r}: a single number}}"])
    stored_value = msgpack.encode(["Record", {key: plain(1)}])
    yours = plain({(0, "a", True): 1})
    assert msgpack.decode(stored_value, type=Record) == yours
    assert msgpack.decode(stored_call, type=Call).form == form(yours)


def test_a_function_whose_key_would_be_cut_is_refused():
    with pytest.raises(UserError, match="cannot be compared"):
        passes({}, {"x" * 600: 1})


def test_a_check_may_be_about_a_long_column():
    right = pd.DataFrame({"n": np.arange(60_000)})
    exercise = Value(answer=right)

    @exercise.check(points=1)
    def column(yours):
        return equal(yours["n"], yours.expected["n"].to_numpy())

    kind = stored(exercise)
    scorer = Scorer(kind.suite, ["x"], exercise.right_value("", None), kind.ordered, False)
    values = (plain(table, 10**6, with_labels=True) for table in (right, right + 1))
    assert [scorer.score(value).earned for value in values] == [1, 0]
