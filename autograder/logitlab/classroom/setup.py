"""Open a class's folder: which assignment, which course.toml and which cases it is graded on."""

import re
from pathlib import Path

from msgspec.structs import replace

from logitlab.bank import default_bank, encode_bank, is_fresh, read_bank
from logitlab.build.seeds import course_bank
from logitlab.classroom.folder import ClassFolder, ClassState
from logitlab.errors import UserError
from logitlab.files import write_atomically
from logitlab.intake import Download
from logitlab.policy import Policy, load_policy


def open_class(
    folder: ClassFolder, assignment: str | None, given: Path | None, nearby: Path | None
) -> tuple[Policy, Path | None]:
    """The course.toml is the one `given`, else the one used last time, else the one `nearby`."""
    state = folder.state()
    if state is None:
        if assignment is None:
            raise UserError(f"{folder.root} is not a folder that `logitlab grade` wrote.")
        if taken := [path for path in (folder.grades, folder.report) if path.exists()]:
            raise UserError(f"{taken[0]} was not written by logitlab. Choose another --out.")
        state = ClassState(assignment)
    if assignment not in (None, state.assignment):
        raise UserError(f"{folder.root} holds the grades of {state.assignment}. Use another --out.")
    remembered = Path(state.config) if state.config else None
    config = given or (remembered if remembered and remembered.exists() else nearby)
    if remembered and not config:
        raise UserError(f"This class was graded with {remembered}, which is gone. Give --config.")
    policy = load_policy(config)
    _refuse_stray_points(folder, state.assignment, policy, config)
    folder.save_state(replace(state, config=str(config.resolve()) if config else ""))
    return policy, config


def _refuse_stray_points(
    folder: ClassFolder, assignment: str, policy: Policy, config: Path | None
) -> None:
    rules = policy.for_assignment(assignment)
    if not (points := rules.settings.points):
        return
    known = list(default_bank(assignment).points)
    if points.keys() - known and folder.bank.exists():  # stored cases may have other exercises
        known += read_bank(folder.bank).points
    rules.refuse_stray_points(known, config)


def refuse_nameless_file(folder: ClassFolder, assignment: str, download: Download) -> None:
    """A file that still has the handout's name, or that of otter's export, would be a student."""
    if download.layout != "single file":
        return
    key = download.uploads[0].student.key
    nameless = rf"{re.escape(assignment)}(_\d{{4}}_\d\d_\d\dT[\d_]*)?( ?\(\d+\))?"
    if re.fullmatch(nameless, key, re.IGNORECASE) and any(
        record.student.key != key for record in folder.records()
    ):
        raise UserError(
            f"The file's name does not say whose it is, so it would add a student called {key!r}. "
            f"Rename it after the student's key in {folder.grades}, or a new student's login."
        )


def pin_cases(
    folder: ClassFolder, assignment: str, policy: Policy, config: Path | None, *, renew: bool
) -> str | None:
    """A class keeps the cases that it was first graded on. Says so if newer ones exist."""
    pinned = read_bank(folder.bank) if folder.bank.exists() and not renew else None
    if pinned is None or pinned.seed != policy.seed:
        write_atomically(folder.bank, encode_bank(course_bank(assignment, policy, config)))
    elif not is_fresh(pinned):
        return (
            f"{assignment} has changed since this class was first graded. The class keeps its "
            "stored cases; --new-cases regrades everyone on the present ones."
        )
    return None
