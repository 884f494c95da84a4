"""The instructor's course.toml, and the points that follow from it.

settings.py lists the file's keys, and load.py reads it into a `Policy` (course.py). A policy gives
the `Rules` of one assignment (rules.py), which turn scores into a `Grade`. Start there. entries.py
picks the extensions and overrides that apply to one student, and lateness.py counts their late
days. holds.py has the reasons why a grade can wait.

This package imports only `support`, and knows nothing of a class's folder. So `classroom` and the
Gradescope autograder in `hosts` work out totals with the same code.
"""

from logitlab.policy.course import Policy
from logitlab.policy.entries import Entry, Terms, terms_for
from logitlab.policy.lateness import days_late
from logitlab.policy.load import load_policy
from logitlab.policy.rules import Grade, Rules
from logitlab.policy.settings import Late, Limits
from logitlab.policy.template import write_template

__all__ = [
    "Entry",
    "Grade",
    "Late",
    "Limits",
    "Policy",
    "Rules",
    "Terms",
    "days_late",
    "load_policy",
    "terms_for",
    "write_template",
]
