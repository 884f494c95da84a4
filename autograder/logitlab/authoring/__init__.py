"""Everything that a checks file imports to describe an exercise. See docs/authoring.md."""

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
