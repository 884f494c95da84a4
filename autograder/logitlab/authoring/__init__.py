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
    unordered,
)
from logitlab.authoring.exercises import Choice, Curve, Function, Number, Personal, Written
from logitlab.kit.arguments import Expression, Labelled

__all__ = [
    "Choice",
    "Claim",
    "Curve",
    "Expression",
    "Function",
    "Labelled",
    "Number",
    "Personal",
    "Quantity",
    "Student",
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
    "unordered",
]
