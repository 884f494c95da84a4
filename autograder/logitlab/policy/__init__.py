"""An instructor's course.toml, and the grades that follow from it."""

from logitlab.policy.load import load_policy
from logitlab.policy.rules import Grade, Policy, Rules
from logitlab.policy.settings import Late, Limits
from logitlab.policy.template import write_template

__all__ = ["Grade", "Late", "Limits", "Policy", "Rules", "load_policy", "write_template"]
