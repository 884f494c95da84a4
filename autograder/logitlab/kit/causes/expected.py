"""Tell whether a case compares the result with a stored value, and with which."""

from ..plain_data.arguments import is_special
from ..plain_data.values import Value
from ..suites.suite import Case, Known, Output


def expected_result(case: Case) -> Value | None:
    """Return the right result, if the case simply claims that one call's result equals it."""
    if isinstance(case.left, Output) and isinstance(case.right, Known):
        return case.right.value if case.relation == "equal to" else None
    return None


def expects_a_known_value(case: Case) -> bool:
    """Return whether the case makes an ordinary call, and claims equality with a stored value.

    What must equal that value may be the whole result, or something worked out from it.
    """
    is_equality = isinstance(case.right, Known) and case.relation == "equal to"
    return is_equality and not is_special(case.calls[0].arguments)
