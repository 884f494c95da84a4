"""A headline says what a right answer does, and cannot be taken for a diagnosis."""

import pytest

from logitlab.kit.suites.headlines import headline


@pytest.mark.parametrize(
    ("claim", "words"),
    [
        (
            "uses the intercept, but does not penalise it",
            "falls short: a right answer uses the intercept, but does not penalise it",
        ),
        ("Edge cases", "falls short: a right answer passes the check “Edge cases”"),
        ("is not the right choice", "is not the right choice"),
        ("is about your own data", "needs your id"),
    ],
)
def test_a_title_is_worded_as_a_demand_and_a_finding_as_it_is(claim, words):
    assert headline(claim) == words
