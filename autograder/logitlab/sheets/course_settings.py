"""Load course.toml together with the sheet of adjustments that it names."""

from pathlib import Path

from logitlab.policy import Policy, load_policy
from logitlab.sheets import read_adjustments


def policy_for(assignment: str, config: Path | None) -> Policy:
    """Return the policy in the file `config`, with this assignment's adjustments added to it."""
    policy = load_policy(config)
    if sheet := policy.for_assignment(assignment).settings.adjustments:
        return policy.with_adjustments(assignment, read_adjustments(Path(sheet)))
    return policy
