"""Whether the order of a value's entries counts, and how the handout says so."""

import re

from logitlab.kit.kinds.base import LessonView
from logitlab.kit.plain_data import values
from logitlab.kit.variables.differences import has_labels
from logitlab.support.errors import UserError

# Signs in a model answer that the order of its result is meant, or that it is arbitrary.
_SORTS = re.compile(r"\.(sort_values|nlargest|nsmallest)\(")
_MAKES_A_SET = re.compile(r"\bset\(|\.unique\(\)|= \{[^:}]+\}")
# Words with which a question may ask for an order. "Any order" asks for none.
_SPEAKS_OF_ORDER = re.compile(
    r"""\b(
        (?<!any\s)order(ed|ing)? | sort(ed|ing)? | rank(ed|ing)? | arranged?
        | (in|de)creasing | (a|de)scending | (alphabetic|chronologic)al(ly)? | a\sto\sz
        | (start|begin)(s|n?ing)?\swith
        | (\w+est|most|least|high|low)\b[^.]{0,40}\b(first|last|top|bottom|down)
        | (\w+est|most|least|high|low)(\s\w+)?\sto\s(the\s)?(\w+est|most|least|high|low)
    )\b""",
    re.IGNORECASE | re.VERBOSE,
)


def inferred_order(asked: LessonView, right: values.Value, *, is_set: bool) -> bool | None:
    """Return whether the order counts where the author does not say, or None for the default.

    The model answer may tell: it sorts, or it makes a set. `is_set` says that the author's `answer`
    is one. Raise `UserError` if any order would pass although the question may ask for one.
    """
    if not _has_order(right):
        return None
    if _SORTS.search(asked.model_answer):
        return True
    makes_a_set = _MAKES_A_SET.search(asked.model_answer) and "sort" not in asked.model_answer
    ordered = False if makes_a_set or is_set else None
    any_order_passes = ordered is False or _has_labelled_rows(right)
    if any_order_passes and (words := _SPEAKS_OF_ORDER.search(asked.prompt)):
        raise UserError(
            f"The question {asked.name} says {words[0]!r}, but its solution does not show "
            "whether the order of the answer counts. Give it `ordered: true` or `ordered: "
            "false`, or in a checks file `ordered=True` or `ordered=False`."
        )
    return ordered


def order_in_words(right: values.Value, ordered: bool | None, *, has_checks: bool) -> str:
    """Return the handout's rule on order, or "" if there is none to state."""
    is_dict = isinstance(right, values.Record)
    is_labelled = isinstance(right, values.Frame) and has_labels(right)
    is_ordered_by_default = _has_order(right) and not (is_labelled or has_checks or is_dict)
    if ordered or (ordered is None and is_ordered_by_default):
        return "the order counts"
    if ordered is False or (is_labelled and not has_checks):
        return "any order will do"
    return ""


def _has_order(value: values.Value) -> bool:
    """Return whether the value is a list, array or table, or a dict that holds one."""
    if isinstance(value, values.Record):
        return any(map(_has_order, value.fields.values()))
    is_array = isinstance(value, values.Numbers) and bool(value.shape)
    return is_array or isinstance(value, values.Frame | values.Names | values.Items)


def _has_labelled_rows(value: values.Value) -> bool:
    """Return whether the value is or holds a table of several rows that are matched by label."""
    match value:
        case values.Record(fields):
            return any(map(_has_labelled_rows, fields.values()))
        case values.Items(items):
            return any(map(_has_labelled_rows, items))
    return isinstance(value, values.Frame) and value.height > 1 and has_labels(value)
