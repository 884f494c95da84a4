"""A course's seed gives it hidden cases of its own, however few a check draws."""

from hypothesis import strategies as st

from logitlab.authoring import Function, close
from logitlab.build.cases import draw_suite
from logitlab.course.strategies import cases, numbers
from logitlab.kit.plain_data.arguments import argument_values


def hidden_inputs(strategy, count, seed):
    exercise = Function(reference=lambda x: 2 * x)

    @exercise.check(cases=cases(x=strategy), count=count)
    def doubles(f, x):
        return close(f(x), 2 * x)

    [check] = draw_suite("double", exercise, seed).checks
    return sorted(argument_values(case.calls[0].arguments)[0] for case in check.hidden)


def test_a_single_hidden_case_follows_the_seed():
    drawn = {x for seed in range(1, 7) for x in hidden_inputs(numbers(0, 100), 1, seed)}
    assert len(drawn) >= 4


def test_a_strategy_with_just_enough_inputs_gives_them_all():
    assert hidden_inputs(st.sampled_from([1, 2, 3]), 3, seed=5) == [1, 2, 3]
    assert hidden_inputs(st.just(7), 1, seed=5) == [7]
