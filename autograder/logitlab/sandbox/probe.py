"""Prove that confinement holds, by asking a child to do what it must not."""

import inspect
from pathlib import Path

from logitlab.errors import UserError
from logitlab.kit.arguments import encode
from logitlab.kit.values import Names
from logitlab.program.slices import Program
from logitlab.sandbox.pool import Sandbox, can_fork
from logitlab.sandbox.session import Session
from logitlab.submission import Code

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
    secrets = [str(file) for path in sandbox.private if (file := _a_file_in(path, sandbox.folder))]
    program = Program([Code("probe", inspect.getsource(_try_everything))])
    name = _try_everything.__name__
    with Session(sandbox, program.slice([name]), seconds=10) as session:
        [found] = session.call(name, [encode([secrets])])
    return found.names if isinstance(found, Names) else ["a confined process could not run"]


def _a_file_in(path: Path, public: Path) -> Path | None:
    candidates = path.rglob("*") if path.is_dir() else [path]
    public = public.resolve()
    return next((f for f in candidates if f.is_file() and public not in f.resolve().parents), None)


def _try_everything(secrets: list[str]) -> list[str]:
    """Runs in the child, so it imports for itself."""
    import os
    import sys
    from contextlib import suppress

    gaps = []
    for secret in secrets:
        with suppress(OSError):
            os.close(os.open(secret, os.O_RDONLY))
            gaps.append(f"it could read {secret}")
    with suppress(OSError):
        os.close(os.open(os.devnull, os.O_WRONLY))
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
