"""Build and verify an assignment's folder, and get an up-to-date bank from it."""

import shutil
import sys
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from logitlab.assignment import paths
from logitlab.assignment.bank import Bank, default_bank, encode_bank, is_fresh, read_bank
from logitlab.assignment.digests import digest
from logitlab.support.errors import UserError
from logitlab.support.files import write_atomically
from logitlab.support.workers import in_parallel, usable_cores

if TYPE_CHECKING:
    from logitlab.build.verify import VerifyReport

# Hypothesis, jupytext and otter are slow to import, so each function imports what it needs.


def build(folder: Path, *, redraw: bool = False) -> None:
    """Write the assignment's bank, and for a bundled one its handout in `assignments/`.

    Unchanged checks keep their cases, unless `redraw`. In a wheel, a bundled one is refused.
    """
    from logitlab.build.banks import draw_bank
    from logitlab.build.handout.files import handout_files

    is_bundled = folder.parent.samefile(paths.SOLUTIONS)
    if is_bundled and paths.IS_WHEEL:
        copy = f"logitlab new {folder.name} --from {folder.name}"
        raise UserError(f"{folder.name} comes with logitlab. For a copy to change, run `{copy}`.")
    earlier = None if redraw else _read_if_present(folder / paths.BANK, folder)
    bank = draw_bank(folder, earlier=earlier)
    handout = handout_files(bank, in_clone=True)  # always, to find faults in the lesson
    write_atomically(folder / paths.BANK, encode_bank(bank))
    if is_bundled:
        shutil.rmtree(paths.HANDOUTS / bank.assignment, ignore_errors=True)
        for name, data in handout.items():
            write_atomically(paths.HANDOUTS / bank.assignment / name, data)


def verify_all(assignments: Sequence[str], own: Path, seed: int) -> Iterator["VerifyReport"]:
    """Verify the assignments and their drills in parallel, and yield a report on each."""
    return in_parallel(
        partial(_verify_with_drills, own=own, seed=seed), assignments, usable_cores()
    )


def _verify_with_drills(assignment: str, own: Path, seed: int) -> "VerifyReport":
    from logitlab.authoring.drills import load_drills
    from logitlab.build.banks import draw_bank
    from logitlab.build.drill_stress import stress_test
    from logitlab.build.verify import verify

    stored = default_bank(assignment, own)
    bank = draw_bank(stored.folder, seed, stored) if seed else stored
    report = verify(bank, with_lesson=not seed)
    for found in map(stress_test, load_drills(stored.folder)):
        report.drills += 1
        report.problems += [f"drill {found.drill}: {problem}" for problem in found.problems]
        report.advice += [f"drill {found.drill}: {advice}" for advice in found.advice]
    return report


def course_bank(assignment: str, seed: int, own: Path) -> Bank:
    """Return the assignment's up-to-date bank for a course's seed.

    One that is missing or stale is drawn, verified and stored first.
    """
    folder = paths.assignment_folder(assignment, own)
    bank = _fresh_bank(folder / paths.BANK, folder, 0, None)
    return _fresh_bank(seeded_path(bank, seed, own.parent), folder, seed, bank) if seed else bank


def seeded_path(bank: Bank, seed: int, course: Path) -> Path:
    """Return where a course keeps its bank for a seed.

    The name depends on the checks, so a bank for other checks is never overwritten.
    """
    checks = digest(bank.judge_digest, *(q.checks_digest for q in bank.questions))[:8]
    return course / "case-banks" / f"{bank.assignment}-seed-{seed}-{checks}.bank"


def _fresh_bank(path: Path, folder: Path, seed: int, unseeded: Bank | None) -> Bank:
    """Return the bank at `path`. If it is missing or stale, draw, verify and write it first.

    Without a stored bank to take unchanged cases from, the public ones come from `unseeded`.
    """
    if (stored := _read_if_present(path, folder)) and is_fresh(stored):
        return stored
    from logitlab.build.banks import draw_bank
    from logitlab.build.verify import verify

    with_seed = f" with seed {seed}" if seed else ""
    print(f"Building {folder.name}{with_seed}...", file=sys.stderr)
    bank = draw_bank(folder, seed, stored or unseeded)
    is_only_reworded = stored and _without_wording(stored) == _without_wording(bank)
    if not is_only_reworded and (problems := verify(bank, with_lesson=not seed).problems):
        listed = "".join(f"\n  {problem}" for problem in problems)
        if seed:
            listed += f"\nIf `logitlab verify {bank.assignment}` passes, try another seed."
        raise UserError(f"{bank.assignment} fails `verify`{with_seed}:{listed}")
    write_atomically(path, encode_bank(bank))
    return bank


def _without_wording(bank: Bank) -> list[object]:
    """Return the parts of a bank that could change what `verify` finds."""
    questions = [
        (q.name, q.checks_digest, q.is_automatic and q.model_answer) for q in bank.questions
    ]
    helpers = [code.source for question in bank.questions for code in question.model_code]
    return [questions, helpers, bank.handout_code, bank.libraries, bank.judge_digest]


def _read_if_present(path: Path, folder: Path) -> Bank | None:
    try:
        return read_bank(path, folder) if path.exists() else None
    except UserError as error:
        raise UserError(f"{error} If you delete it, its cases are drawn again.") from error
