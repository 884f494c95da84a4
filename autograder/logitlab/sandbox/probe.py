"""Prove that confinement holds, by asking a child to do what it must not."""

import inspect
import os
from pathlib import Path
from typing import NamedTuple

from logitlab.kit.plain_data.arguments import encode
from logitlab.kit.plain_data.values import Names
from logitlab.kit.running.run import STATEMENT_SECONDS, Job, Run
from logitlab.kit.running.wire import Batch
from logitlab.kit.source.program import Program
from logitlab.kit.source.statements import Code
from logitlab.sandbox.pool import Sandbox, can_fork
from logitlab.support.errors import UserError
from logitlab.support.files import quote_for_shell

_REASONS = {
    "write": "it could write to files",
    "fork": "it could start processes",
    "socket": "it could open sockets",
    "libraries": "a confined process cannot read this Python's own libraries",
    "crash": "a confined process could not run",
}
_MOVE_PYTHON = (
    "install Python and logitlab on Linux's own disk, in a folder that all users can read, such as "
    "/opt. Landlock fails on shared folders, such as WSL's /mnt/c and Docker Desktop's mounts"
)


class ConfinementGap(NamedTuple):
    """Why student code cannot be confined."""

    reasons: list[str]
    remedy: str = ""  # what would mend it on this machine, if anything would

    @property
    def sentence(self) -> str:
        """The reasons, for a message."""
        return f"Student code cannot be confined on this machine: {'; '.join(self.reasons)}."


def require_confinement(sandbox: Sandbox) -> None:
    """Raise `UserError` unless the sandbox confines."""
    if gap := gap_in_confinement(sandbox):
        raise UserError(gap.sentence)


def gap_in_confinement(sandbox: Sandbox) -> ConfinementGap | None:
    """Return why the sandbox does not confine, or None if it does.

    It confines if a child can do nothing that it must not, and can still read its libraries.
    """
    if not can_fork():
        return ConfinementGap(["only Linux has the means"])
    samples = {str(file): path for path in sandbox.private if (file := _a_file_in(path))}
    found = _probe(sandbox, list(samples))
    if not found:
        return None
    open_paths = [samples[name] for name in found if name in samples]
    others = [name for name in found if name not in samples]
    reasons = [f"it could read {path}" for path in open_paths] + [_REASONS[name] for name in others]
    if {"libraries", "crash"} & set(others):
        return ConfinementGap(reasons, _MOVE_PYTHON)
    if os.geteuid() == 0 and not others:  # without Landlock, only file modes keep `nobody` out
        command = " ".join(["chmod", "o-rwx", *map(quote_for_shell, open_paths)])
        return ConfinementGap(
            reasons, f"close these to other users, like all else that is private: {command}"
        )
    return ConfinementGap(reasons)


def _probe(sandbox: Sandbox, secrets: list[str]) -> list[str]:
    """Return the `secrets` that a child could read, and the keys of `_REASONS` that apply to it."""
    program = Program([Code("probe", inspect.getsource(_try_everything))])
    with Run(Job(sandbox, program, {}, [], [], STATEMENT_SECONDS)) as run:
        run.go_to(len(run.job.steps))
        batch = Batch(_try_everything.__name__, [encode([secrets])], [], STATEMENT_SECONDS, 0)
        [found] = run.call(batch)[0].outputs
    return found.names if isinstance(found, Names) else ["crash"]


def _a_file_in(path: Path) -> Path | None:
    candidates = path.rglob("*") if path.is_dir() else [path]
    return next((file for file in candidates if file.is_file()), None)


def _try_everything(secrets: list[str]) -> list[str]:
    """Try each forbidden thing, and return those that worked, as `_probe` gives them.

    A child gets only this function's text, so it imports for itself.
    """
    import os
    import posix  # os.open would ask the judge
    import sys
    from contextlib import suppress

    gaps = []
    for secret in secrets:
        with suppress(OSError):
            os.close(os.open(secret, os.O_RDONLY))
            gaps.append(secret)
    with suppress(OSError):
        os.close(posix.open("probe", os.O_WRONLY | os.O_CREAT))
        gaps.append("write")
    with suppress(OSError):
        if os.fork() == 0:
            os._exit(0)
        gaps.append("fork")
    with suppress(OSError):
        import socket

        socket.socket().close()
        gaps.append("socket")
    try:
        for library in (os, sys.modules["numpy"]):
            os.close(os.open(str(library.__file__), os.O_RDONLY))
    except OSError:
        gaps.append("libraries")
    return gaps
