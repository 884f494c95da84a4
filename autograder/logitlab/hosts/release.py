"""Make one assignment's handout and autograder.zip under an instructor's course.toml."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

from logitlab import paths
from logitlab.bank import Bank
from logitlab.build.handout import write_handout
from logitlab.build.seeds import course_bank
from logitlab.course_settings import policy_for
from logitlab.errors import UserError
from logitlab.hosts.autograder_zip import autograder_zip, files_in, inside, zipped
from logitlab.hosts.bundle import autograded_points
from logitlab.hosts.release_folder import write_release
from logitlab.policy import Policy

MAX_MINUTES = 40
FITTING_MEMORY_MB = 300  # up to this limit, grading fits Gradescope's default 768 MB


def make_release(assignment: str, out: Path, config: Path | None) -> list[str]:
    """Returns what to tell the instructor."""
    policy = policy_for(assignment, config)
    if strays := policy.stray_assignments(paths.course_questions()):
        raise UserError(f"{config}: {strays[0]}")
    bank = course_bank(assignment, policy, config)
    rules = policy.for_assignment(assignment)
    points = rules.max_points(bank.points)
    rules.refuse_stray_points(list(points), config)

    with tempfile.TemporaryDirectory() as scratch:
        write_handout(bank, Path(scratch), points, policy.limits.time_factor, pinned=True)
        handout = files_in(Path(scratch))
    files = inside("student", handout)
    files[f"{assignment}-student.zip"] = zipped(inside(assignment, handout))
    files["autograder.zip"] = autograder_zip(bank, policy, handout)
    write_release(out, files)

    autograded = autograded_points(bank)
    written = ", ".join(f"{name} ({p:g})" for name, p in points.items() if name not in autograded)
    return [
        f"Hand out {out / f'{assignment}-student.zip'}, which holds {out / 'student'}.",
        f"Give {out / 'autograder.zip'} to Gradescope or otter, and never to students.",
        f"Autograder points: {sum(points[name] for name in autograded):g}.",
        *([f"To mark by hand: {written}."] if written else []),
        *_notices(policy, bank),
    ]


def _notices(policy: Policy, bank: Bank) -> Iterator[str]:
    settings = policy.for_assignment(bank.assignment).settings
    overridden = {name for entry in settings.overrides.values() for name in entry}
    if left_out := sorted(overridden - autograded_points(bank).keys()):
        yield f"Overrides of {', '.join(left_out)} are not in the zip. Make them on Gradescope."
    if policy.late.percent_per_day and settings.due:
        yield "On Gradescope, late penalties come off the autograded points, not off written marks."
    elif policy.late.percent_per_day:
        yield f"[assignments.{bank.assignment}] has no `due`, so hand-in times cost no penalty."
    if policy.limits.time_factor > 1:
        minutes = min(10 * policy.limits.time_factor, MAX_MINUTES)
        yield f"Set Gradescope's timeout to at least {minutes:g} minutes. It allows {MAX_MINUTES}."
    if policy.limits.memory_mb > FITTING_MEMORY_MB:
        needed = 768 + policy.limits.memory_mb - FITTING_MEMORY_MB
        yield f"Give Gradescope's container {needed} MB of memory or more."
