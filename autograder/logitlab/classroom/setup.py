"""Open a class's folder: which assignment, which course.toml and which cases it is graded on."""

from pathlib import Path

from msgspec.structs import replace

from logitlab.bank import encode_bank, is_fresh, read_bank
from logitlab.build.seeds import course_bank
from logitlab.classroom.folder import ClassFolder, ClassState
from logitlab.errors import UserError
from logitlab.files import write_atomically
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
    folder.save_state(replace(state, config=str(config.resolve()) if config else ""))
    return policy, config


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
