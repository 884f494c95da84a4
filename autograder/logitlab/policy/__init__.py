"""An instructor's course.toml, and the totals that follow from it. Nothing here knows a class."""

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
