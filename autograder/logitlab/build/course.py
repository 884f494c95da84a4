"""Keep the stored banks and handouts in step with the course, and verify them."""

import shutil
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

from logitlab import paths
from logitlab.bank import Bank, default_bank, default_bank_path, encode_bank, is_fresh, read_bank
from logitlab.build.banks import draw_bank
from logitlab.build.verify import Proof, verify
from logitlab.errors import UserError
from logitlab.files import write_atomically
from logitlab.workers import in_parallel, usable_cores


def rebuild(assignment: str, *, redraw: bool = False) -> None:
    from logitlab.build.handout import write_handout  # otter is slow to import

    path = default_bank_path(assignment)
    bank = draw_bank(assignment, earlier=read_bank(path) if path.exists() and not redraw else None)
    write_atomically(path, encode_bank(bank))
    shutil.rmtree(paths.HANDOUTS / assignment, ignore_errors=True)
    write_handout(bank, paths.HANDOUTS / assignment)


def verify_all(assignments: Sequence[str], seed: int) -> Iterator[Proof]:
    return in_parallel(partial(_verify, seed=seed), assignments, usable_cores())


def _verify(assignment: str, seed: int) -> Proof:
    stored = default_bank(assignment)
    return verify(draw_bank(assignment, seed, earlier=stored) if seed else stored)


def seeded_bank(assignment: str, seed: int, folder: Path) -> Bank:
    """The cases of an instructor's own seed: drawn and verified once, then kept in `folder`."""
    path = folder / f"{assignment}-seed-{seed}.bank"
    if path.exists() and is_fresh(bank := read_bank(path)):
        return bank
    bank = draw_bank(assignment, seed, earlier=default_bank(assignment))
    if problems := verify(bank).problems:
        raise UserError(f"The cases of seed {seed} fail `verify`; try another. {problems[0]}")
    folder.mkdir(parents=True, exist_ok=True)
    write_atomically(path, encode_bank(bank))
    return bank
