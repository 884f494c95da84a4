"""A child that is started afresh and not confined: for one's own work, on any system."""

import errno
import multiprocessing.process
import os
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Literal, NoReturn

from ..environment.machine_fault import MachineFault
from .processes import raise_if_killed, start_python, write_files

START_UP_SECONDS = 120  # the first import of SciPy is slow where a virus scanner reads along
# The child's own CPU clock is the limit. The wall clock allows this many times as long, so that a
# busy machine does not set it off.
WALL_CLOCK_FACTOR = 10
ENDING_SECONDS = 1  # to wait for the exit status of a child that has stopped answering

_PACKAGE_PARENT = Path(str(sys.modules[__name__.partition(".")[0]].__file__)).parents[1]
# The package may lie in the student's folder, whose other files the child must not find.
_LAUNCHER = f"""
import sys
usual_path = sys.path[:]
sys.path.append(sys.argv.pop(1))
from {__name__} import main
sys.path[:] = usual_path
main()
"""


class Spawner:
    """A `ChildSource` whose children are not confined."""

    def start_child(self, libraries: Sequence[str], files: Mapping[str, bytes]) -> "SpawnedChild":
        """Return a new Python process with these libraries loaded, beside these files."""
        return SpawnedChild(libraries, files)


class SpawnedChild:
    """A `Child` that is a new Python process, and is limited by its own CPU clock.

    That does not stop code which waits, so the time spent waiting for the child is limited too.
    """

    def __init__(self, libraries: Sequence[str], files: Mapping[str, bytes]) -> None:
        self.home = Path(tempfile.mkdtemp(prefix="labkit-"))
        (scratch := self.home / "scratch").mkdir()
        arguments = ["-c", _LAUNCHER, str(_PACKAGE_PARENT), str(os.getpid()), *libraries]
        pipe = subprocess.PIPE
        try:
            write_files(scratch, files)
            self.process = start_python(arguments, scratch, stdin=pipe, stdout=pipe)
        except BaseException:
            shutil.rmtree(self.home, ignore_errors=True)
            raise
        self.timed_out = False
        self.seconds_used = 0.0
        self.wall_seconds_left: float = START_UP_SECONDS
        try:
            # A failure to start is the grader's fault, and must not pass for the student's crash.
            if not self.read(1):
                raise MachineFault("The process that runs answers did not start.")
        except BaseException:
            self.end()
            raise

    def allow(self, seconds: float) -> None:
        """Allow it `WALL_CLOCK_FACTOR` times this long on the wall clock, from now on."""
        self.wall_seconds_left = WALL_CLOCK_FACTOR * seconds

    @contextmanager
    def _waiting(self) -> Iterator[None]:
        """Count the block's time against the child, and kill the child if that runs out."""
        # A pipe cannot be read with a time-out on Windows, but killing the child ends the wait.
        timer = threading.Timer(self.wall_seconds_left, self._time_out)
        timer.daemon = True
        started = time.monotonic()
        timer.start()
        try:
            yield
        finally:
            timer.cancel()
            waited = time.monotonic() - started
            self.wall_seconds_left -= waited
            self.seconds_used += waited / WALL_CLOCK_FACTOR

    def _time_out(self) -> None:
        self.timed_out = True
        self.process.kill()

    def write(self, data: bytes) -> None:
        """Send the bytes to its standard input."""
        assert self.process.stdin
        with self._waiting(), suppress(OSError):  # the next read will find that the child has gone
            self.process.stdin.write(data)
            self.process.stdin.flush()

    def read(self, size: int) -> bytes:
        """Return that many bytes of its standard output, or fewer if it has ended."""
        assert self.process.stdout
        with self._waiting():
            return self.process.stdout.read(size)

    def end(self) -> None:
        """Kill the process, and remove its folder."""
        with suppress(OSError), self.process:
            self.process.kill()
        shutil.rmtree(self.home, ignore_errors=True)

    def cause_of_death(self) -> Literal["time", "crash"]:
        """End the child, and return why it had stopped answering.

        Raises `MachineFault` if it was killed from outside.
        """
        with suppress(subprocess.TimeoutExpired):  # its pipe closes a moment before it ends
            self.process.wait(ENDING_SECONDS)
        status = self.process.returncode
        self.end()
        if self.timed_out:
            return "time"
        raise_if_killed(status or 0)
        return "crash"


def main() -> None:
    """Run as the child, until the parent closes the pipe or dies.

    The arguments are the parent's process id, and libraries to load before the student's time
    starts.
    """
    parent, *libraries = sys.argv[1:]
    threading.Thread(target=_exit_with_parent, args=[int(parent)], daemon=True).start()
    from . import child
    from .shell import NotebookShell

    reader, writer = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    child.silence_standard_streams()
    for library in libraries:
        with suppress(ModuleNotFoundError):  # the student's own import will say so
            __import__(library)
    shell = NotebookShell.instance(Path.cwd().parent)
    _refuse_as_the_grader_does()
    writer.write(b".")  # tells the parent that it has started
    writer.flush()
    child.serve(shell, reader, writer)


def _exit_with_parent(parent: int) -> None:
    """Wait until the parent has gone, and then exit.

    A parent that is killed cannot end its child, which might never end by itself.
    """
    if sys.platform == "win32":
        import _winapi

        with suppress(OSError):  # it has gone already
            handle = _winapi.OpenProcess(_winapi.SYNCHRONIZE, False, parent)
            _winapi.WaitForSingleObject(handle, _winapi.INFINITE)
    else:
        while os.getppid() == parent:
            time.sleep(0.2)
    os._exit(1)


def _refuse_as_the_grader_does() -> None:
    """Make new processes and look-ups of hosts fail, as they will when the work is graded.

    This is only a forecast for the student, and gives no security.
    """
    import socket

    def refuse(*_: object, **__: object) -> NoReturn:
        raise PermissionError(errno.EPERM, os.strerror(errno.EPERM))

    type.__setattr__(subprocess.Popen, "_execute_child", refuse)
    type.__setattr__(multiprocessing.process.BaseProcess, "start", refuse)
    vars(socket)["getaddrinfo"] = refuse
