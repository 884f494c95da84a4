"""What a message says about a student's code, as data that can be tested against the cases."""

from typing import Literal

from msgspec import Struct

# The cases on which a reason was seen to hold. Its words say so, unless that is all of them.
Scope = Literal["every case", "this check", "one case"]

# These are stored in record.json, so none may be dropped or renamed. See docs/feedback.md.
ReasonId = Literal[
    # known.py
    "mistake",  # a known mistake, beyond doubt
    "symptom",  # it shares only an error or a nan with a known mistake
    "likeness",  # it shares only a few wrong whole numbers or names with a known mistake
    # forms.py
    "form",
    # explaining.py
    "crash",
    "hidden",  # an `except` hides an error
    "slow",
    "no_return",
    "unfinished",
    "not_finite",
    "constant",
    "state",  # the same call gives different results
    "line",  # a small edit makes it pass
    # arguments.py
    "changed",  # an argument is changed in place
    "assumes",  # it passes if an argument is converted first
    # source.py
    "endless",
    "argument",  # an argument is never read
    "ones",  # a second column of ones
    # calls.py
    "calls",
    "same_calls",
    # shapes.py
    "spread",  # a column and a row are broadcast to a square
    "origin",  # the line on which the result gets its wrong shape
    # failing.py
    "shape",
    "length",
    "order",
    "too_few",
    "too_many",
    "condition",  # one argument tells the passed cases from the failed ones
    # relations.py
    "unchanged",  # the result is one of the arguments
    "sign",
    "complement",
    "reciprocal",
    "power",
    "exponential",
    "logarithm",
    "rounded",
    "factor",
    "offset",
    "one_part",  # one entry is the only wrong one, or the only right one
    "midway",  # an interval is symmetric, and should not be
    "range",
    "near_miss",
]


class Reason(Struct, frozen=True, omit_defaults=True):
    """One statement about an answer."""

    id: ReasonId
    words: str  # what the student reads
    scope: Scope = "one case"
    question: str = ""  # a guess at what to look for, left out once a line is known
    line: str = ""  # the student's line that it names
    subject: str = ""  # the mistake, argument, entry or function that it is about
    # Python over `right` and the arguments. It gives the student's result or, for a "condition",
    # whether the case passes.
    formula: str = ""
    mended: tuple[str, ...] = ()  # versions of a function that pass. Never shown to a class
    quoted: str = ""  # a line, a call or an error that `words` leads up to

    @property
    def in_full(self) -> str:
        """The words, with what they quote on a line below."""
        return f"{self.words}\n  {self.quoted}" if self.quoted else self.words
