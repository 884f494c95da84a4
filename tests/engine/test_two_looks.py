"""A function is judged at its check cell or at the end, and never by parts of both."""

from logitlab.kit.plain_data.arguments import decode

SET_UP = "import labkit.notebook\ngrader = labkit.notebook.Grader()\nright = bernoulli_mle"
WRONG_IN_HIDDEN_CASES = """
def bernoulli_mle(y):
    return right(y) + (y.tolist() not in PUBLIC)
grader.check("bernoulli_mle")
"""
WRONG_IN_PUBLIC_CASES = """
def bernoulli_mle(y):
    return right(y) + (y.tolist() == PUBLIC[0])
"""


def public_samples(bench):
    checks = bench.bank.question("bernoulli_mle").judged_by.checks
    calls = (call for check in checks for case in check.public for call in case.calls)
    return f"PUBLIC = {[decode(call.arguments)[0].tolist() for call in calls]}"


def test_passing_the_public_cases_early_and_the_hidden_ones_late_is_not_passing(hw1):
    cells = [SET_UP, public_samples(hw1), WRONG_IN_HIDDEN_CASES, WRONG_IN_PUBLIC_CASES]
    assert list(hw1.losses(*cells)) == ["bernoulli_mle"]


def test_an_answer_that_is_spoilt_by_an_unseen_route_counts_as_it_was_checked(hw1):
    answer = 'def bernoulli_mle(y):\n    return np.average(y)\ngrader.check("bernoulli_mle")'
    spoiling = "import numpy as other_name\nother_name.average = lambda y: 0.123"
    assert not hw1.losses(SET_UP, answer, spoiling)
