"""Keep the stored banks and handouts in step with the course, and verify them."""

import shutil
from collections.abc import Iterator, Sequence
from functools import partial

from logitlab import paths
from logitlab.bank import default_bank, default_bank_path, encode_bank, read_bank
from logitlab.build.banks import draw_bank
from logitlab.build.verify import Proof, verify
from logitlab.files import write_atomically
from logitlab.workers import in_parallel, usable_cores


def rebuild(assignment: str, *, redraw: bool = False) -> None:
    from logitlab.build.handout import write_handout  # otter is slow to import

    path = default_bank_path(assignment)
    bank = draw_bank(assignment, earlier=read_bank(path) if path.exists() and not redraw else None)
    write_atomically(path, encode_bank(bank))
    shutil.rmtree(paths.HANDOUTS / assignment, ignore_errors=True)
    write_handout(read_bank(path), paths.HANDOUTS / assignment)


def verify_all(assignments: Sequence[str], seed: int) -> Iterator[Proof]:
    return in_parallel(partial(_verify, seed=seed), assignments, usable_cores())


def _verify(assignment: str, seed: int) -> Proof:
    stored = default_bank(assignment)
    return verify(draw_bank(assignment, seed, earlier=stored) if seed else stored)
