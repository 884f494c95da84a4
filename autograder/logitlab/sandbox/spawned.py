"""A child started afresh, for systems without fork or confinement."""

import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Literal

from logitlab.sandbox.processes import start_python

START_UP_SECONDS = 60  # the first import of SciPy is slow where a virus scanner reads along
HAS_CPU_TIMER = hasattr(signal, "setitimer")
# Behind a CPU timer the wall clock is a last resort, which a busy machine must not set off.
WALL_CLOCK_FACTOR = 20 if HAS_CPU_TIMER else 2


class SpawnedChild:
    """Limited by its own CPU timer where there is one. Windows has none, so the time spent
    waiting for the child is limited too."""

    def __init__(self, modules: list[str], folder: Path, seconds: float) -> None:
        self.process = start_python(
            ["logitlab.sandbox.spawned", *modules],
            folder,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )
        self.timed_out = False
        self.seconds_left: float = START_UP_SECONDS
        try:
            # A failure to start is the grader's fault, and must not pass for the student's crash.
            if not self.read(1):
                raise RuntimeError("The process that runs answers did not start.")
        except BaseException:
            self.end()
            raise
        self.seconds_left = WALL_CLOCK_FACTOR * seconds

    @contextmanager
    def _waiting(self) -> Iterator[None]:
        # A pipe cannot be read with a time-out on Windows, but killing the child ends the wait.
        timer = threading.Timer(self.seconds_left, self._time_out)
        timer.daemon = True
        started = time.monotonic()
        timer.start()
        try:
            yield
        finally:
            timer.cancel()
            self.seconds_left -= time.monotonic() - started

    def _time_out(self) -> None:
        self.timed_out = True
        self.process.kill()

    def write(self, data: bytes) -> None:
        assert self.process.stdin
        with self._waiting(), suppress(OSError):  # the next read will find that the child has gone
            self.process.stdin.write(data)
            self.process.stdin.flush()

    def read(self, size: int) -> bytes:
        assert self.process.stdout
        with self._waiting():
            return self.process.stdout.read(size)

    def end(self) -> None:
        with suppress(OSError), self.process:
            self.process.kill()

    def cause_of_death(self) -> Literal["time", "crash"]:
        self.end()
        return "time" if self.timed_out else "crash"


def main() -> None:
    """The child's side. The arguments are modules to load before the student's time starts."""
    from logitlab.sandbox import child, inert

    reader, writer = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    child.silence_standard_streams()
    for module in sys.argv[1:]:
        __import__(module)
    inert.install()
    writer.write(b".")
    writer.flush()
    child.serve(reader, writer)


if __name__ == "__main__":
    main()
