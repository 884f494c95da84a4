"""Arguments arrive as the check gave them, and a check can demand a type of the result."""

from collections import namedtuple

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from logitlab.authoring import Expression, Function, equal, exactly, has_type
from logitlab.build.cases import draw_suite
from logitlab.kit.calling.caller import LocalRunner
from logitlab.kit.plain_data.arguments import decode, encode
from logitlab.kit.plain_data.printing import as_code
from logitlab.kit.suites.trial import Trial
from logitlab.kit.suites.verdict import find_failure
from logitlab.support.errors import UserError

KEYS = st.integers() | st.text(max_size=2) | st.tuples(st.booleans())
LEAVES = st.one_of(
    KEYS,
    st.none(),
    st.floats(allow_nan=False),
    st.sampled_from([b"x", 2j, range(1, 9, 2), 10**30, np.float64(1), np.int8(3), np.True_]),
    st.sets(st.integers(0, 5)),
    st.frozensets(st.integers(0, 5)),
)
VALUES = st.recursive(
    LEAVES, lambda v: st.lists(v) | st.lists(v).map(tuple) | st.dictionaries(KEYS, v), max_leaves=6
)


def types_in(value):
    parts = [*value.items()] if isinstance(value, dict) else value
    return type(value), [types_in(part) for part in parts] if type(parts) in (list, tuple) else []


@settings(derandomize=True, database=None, deadline=None, max_examples=200)
@given(VALUES)
def test_a_value_keeps_its_types_in_the_call_and_in_the_printed_example(value):
    for copy in (decode(encode([value]))[0], eval(as_code(value), {"np": np})):
        assert (copy, types_in(copy)) == (value, types_in(value))


def test_columns_keep_their_types():
    levels = pd.Categorical(["low", None], ["low", "high"], ordered=True)
    table = pd.DataFrame({"a": levels, "b": pd.array([1, None], "Int64"), "c": ["x", "y"]})
    pd.testing.assert_frame_equal(decode(encode([table]))[0], table)


def test_an_expression_inside_a_tuple_is_evaluated():
    assert decode(encode([(Expression("np.pi"),)])) == [(np.pi,)]


def test_a_type_that_cannot_be_kept_is_refused():
    with pytest.raises(TypeError, match="cannot pass a Pair"):
        encode([namedtuple("Pair", "a b")(1, 2)])


def failure_of(answer):
    exercise = Function(reference=lambda row, x: (*row, x), hints=[])

    @exercise.check(points=1, examples=[{"row": (1, 2), "x": 3}])
    def appends(f, row, x):
        return [equal(f(row, x), (*row, x)), has_type(f(row, x), tuple)]

    suite = draw_suite("append", exercise, seed=0)
    return find_failure(Trial(suite, LocalRunner({"append": answer}, "append", 3, [])))


def test_a_check_on_tuples_passes_the_right_answers_and_no_others():
    assert not failure_of(lambda row, x: row.__add__((x,)))
    assert not failure_of(lambda row, x: namedtuple("Three", "a b c")(*row, x))
    assert "AttributeError" in failure_of(lambda row, x: row.append(x) or row).example[1]
    assert failure_of(lambda row, x: [*row, x]).example == (
        "type(append(row=(1, 2), x=3)).__name__",
        "yours     'list'",
        "expected  'tuple'",
    )


def spelt_out(reference):
    exercise = Function(reference=reference, hints=[])

    @exercise.check(points=1, examples=[{"n": 200}, {"n": 201}])
    def is_exact(f, n):
        return exactly(f(n), reference(n))

    return exercise


@pytest.mark.parametrize(
    "reference",
    [
        lambda n: list(range(n)),
        lambda n: np.arange(n),
        lambda n: {"counts": (1, pd.Series(range(n)))},
    ],
)
def test_exactly_refuses_a_result_that_it_would_compare_only_in_part(reference):
    with pytest.raises(UserError, match="cannot be compared"):
        draw_suite("count", spelt_out(reference), seed=0)


def all_below(n):
    """It lists the numbers below n."""
    return list(range(n))


def test_a_long_result_matches_a_known_mistake_only_if_it_ends_alike():
    exercise = spelt_out(lambda n: [n])
    exercise.mistake(all_below)
    suite = draw_suite("count", exercise, seed=0)

    def mistake_of(answer):
        return find_failure(Trial(suite, LocalRunner({"count": answer}, "count", 3, []))).mistake

    assert mistake_of(lambda n: [*range(n)]) == "all_below"
    assert mistake_of(lambda n: [*range(n + 1)]) == ""
