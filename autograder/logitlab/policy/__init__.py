"""An instructor's course.toml, and the grades that follow from it."""

from logitlab.policy.course import Policy
from logitlab.policy.load import load_policy
from logitlab.policy.notices import lateness_notice, stray_entries
from logitlab.policy.rules import Grade, Rules, Sharing
from logitlab.policy.settings import Late, Limits
from logitlab.policy.template import write_template

__all__ = [
    "Grade",
    "Late",
    "Limits",
    "Policy",
    "Rules",
    "Sharing",
    "lateness_notice",
    "load_policy",
    "stray_entries",
    "write_template",
]
