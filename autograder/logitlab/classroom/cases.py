"""Which case bank a class is graded on."""

from pathlib import Path

from logitlab.bank import Bank, default_bank
from logitlab.policy import Policy

SEEDED_BANKS = "case-banks"


def course_bank(assignment: str, policy: Policy, config_path: Path | None) -> Bank:
    """The course's own bank, or that of the instructor's seed, kept beside course.toml."""
    if policy.seed == 0 or config_path is None:
        return default_bank(assignment)
    from logitlab.build.course import seeded_bank  # drawing needs slow imports

    return seeded_bank(assignment, policy.seed, config_path.parent / SEEDED_BANKS)
