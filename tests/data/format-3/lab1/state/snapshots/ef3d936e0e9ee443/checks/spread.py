from hypothesis import strategies as st

from logitlab.authoring import Function, equal
from logitlab.course.strategies import cases


def reference(values):
    ordered = sorted(values)
    return ordered[-1] - ordered[0]


exercise = Function(reference=reference, hints=["Which built-in functions find the two ends?"])


@exercise.check(
    points=2,
    cases=cases(values=st.lists(st.integers(-50, 50), min_size=1, max_size=8)),
    examples=[{"values": [3, 10, 4]}],
)
def definition(f, values):
    """is the largest minus the smallest"""
    return equal(f(values), reference(values))


@exercise.mistake
def last_minus_first(values):
    """Yours is the last value minus the first. Is the list in order?"""
    return values[-1] - values[0]
