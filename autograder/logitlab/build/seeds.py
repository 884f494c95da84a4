"""The case bank for an instructor's own seed."""

from pathlib import Path

from logitlab.bank import Bank, default_bank, encode_bank, is_fresh, read_bank
from logitlab.errors import UserError
from logitlab.files import write_atomically
from logitlab.policy import Policy

SEEDED_BANKS = "case-banks"


def course_bank(assignment: str, policy: Policy, config_path: Path | None) -> Bank:
    """Another seed's bank is drawn and verified once, then kept beside course.toml."""
    if policy.seed == 0 or config_path is None:
        return default_bank(assignment)
    path = config_path.parent / SEEDED_BANKS / f"{assignment}-seed-{policy.seed}.bank"
    if path.exists() and is_fresh(bank := read_bank(path)):
        return bank

    from logitlab.build.banks import draw_bank  # both are slow to import
    from logitlab.build.verify import verify

    bank = draw_bank(assignment, policy.seed, earlier=default_bank(assignment))
    if problems := verify(bank).problems:
        listed = "".join(f"  {problem}\n" for problem in problems)
        raise UserError(
            f"{assignment} fails `verify` with seed {policy.seed}:\n{listed}"
            f"Run `logitlab verify {assignment}` first. Try another seed only if that passes."
        )
    write_atomically(path, encode_bank(bank))
    return bank
