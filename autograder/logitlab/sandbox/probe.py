"""Prove that confinement holds, by asking a child to do what it must not."""

import inspect
from pathlib import Path

from logitlab.errors import UserError
from logitlab.kit.arguments import encode
from logitlab.kit.program import Program
from logitlab.kit.running.run import STATEMENT_SECONDS, Job, Run
from logitlab.kit.running.wire import Batch
from logitlab.kit.statements import Code
from logitlab.kit.values import Names
from logitlab.sandbox.pool import Sandbox, can_fork

_WAYS_ON = """\
Ways on:
  - grade in a Linux container or virtual machine (kernel 5.13 or later, with Landlock)
  - give the autograder.zip from `logitlab release` to `otter grade` or to Gradescope
  - pass --unconfined, if you trust every submission with your files and with the answers"""


def require_confinement(sandbox: Sandbox) -> None:
    gaps = _gaps(sandbox) if can_fork() else ["only Linux has the means"]
    if gaps:
        reasons = "; ".join(gaps)
        raise UserError(f"Student code cannot be confined on this machine: {reasons}.\n{_WAYS_ON}")


def _gaps(sandbox: Sandbox) -> list[str]:
    secrets = [str(file) for path in sandbox.private if (file := _a_file_in(path))]
    program = Program([Code("probe", inspect.getsource(_try_everything))])
    with Run(Job(sandbox, program, {}, [], [], STATEMENT_SECONDS)) as run:
        run.go_to(len(run.job.steps))
        batch = Batch(_try_everything.__name__, [encode([secrets])], [], STATEMENT_SECONDS, 0)
        [found] = run.call(batch)[0].outputs
    return found.names if isinstance(found, Names) else ["a confined process could not run"]


def _a_file_in(path: Path) -> Path | None:
    return next(
        (file for file in (path.rglob("*") if path.is_dir() else [path]) if file.is_file()), None
    )


def _try_everything(secrets: list[str]) -> list[str]:
    """Runs in the child, so it imports for itself."""
    import os
    import posix  # os.open would ask the judge
    import sys
    from contextlib import suppress

    gaps = []
    for secret in secrets:
        with suppress(OSError):
            os.close(os.open(secret, os.O_RDONLY))
            gaps.append(f"it could read {secret}")
    with suppress(OSError):
        os.close(posix.open("probe", os.O_WRONLY | os.O_CREAT))
        gaps.append("it could write to files")
    with suppress(OSError):
        if os.fork() == 0:
            os._exit(0)
        gaps.append("it could start processes")
    with suppress(OSError):
        import socket

        socket.socket().close()
        gaps.append("it could open sockets")
    try:
        for library in (os, sys.modules["numpy"]):
            os.close(os.open(str(library.__file__), os.O_RDONLY))
    except OSError:
        gaps.append("a confined process cannot read this Python's own libraries")
    return gaps
