"""Everything that a checks file imports to describe an exercise. See docs/authoring.md.

Start with `functions` or `values` for a kind of exercise, and `claims` for what a check returns.
`order` decides whether the order of a value's entries counts. `drills` generates practice problems,
and `loading` imports an author's files.

A check is worked out into data. `f(x)` in a check builds a claim, and the bank stores its calls,
formula and expected value. So grading needs neither Hypothesis nor the reference, except to shrink
a failure and to judge a variable, and a handout's public cases are simply a part of the bank.

This package starts no process and runs no student's code. Of the engine, it imports only
`assignment`, `support` and `kit`.
"""

from logitlab.authoring.claims import (
    Claim,
    Quantity,
    Student,
    assume,
    at_least,
    at_most,
    close,
    differs,
    equal,
    exactly,
    has_type,
    labels,
    measure,
    one_of,
    roughly,
    unchanged,
    unordered,
)
from logitlab.authoring.drills import Drill
from logitlab.authoring.functions import Curve, Function
from logitlab.authoring.values import Number, Personal, Value
from logitlab.kit.drills.plots import Plot, Trace
from logitlab.kit.kinds.choice import Choice
from logitlab.kit.kinds.written import Written
from logitlab.kit.plain_data.arguments import Expression, Labelled

__all__ = [
    "Choice",
    "Claim",
    "Curve",
    "Drill",
    "Expression",
    "Function",
    "Labelled",
    "Number",
    "Personal",
    "Plot",
    "Quantity",
    "Student",
    "Trace",
    "Value",
    "Written",
    "assume",
    "at_least",
    "at_most",
    "close",
    "differs",
    "equal",
    "exactly",
    "has_type",
    "labels",
    "measure",
    "one_of",
    "roughly",
    "unchanged",
    "unordered",
]
