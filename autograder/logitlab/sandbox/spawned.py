"""A child started afresh, for systems without fork or confinement."""

import subprocess
import threading
from contextlib import suppress
from pathlib import Path
from typing import Literal

from logitlab.sandbox.processes import start_python

START_UP_SECONDS = 20
WALL_CLOCK_FACTOR = 2


class SpawnedChild:
    """Limited by its own CPU timer where there is one, and here by the wall clock."""

    def __init__(self, modules: list[str], folder: Path, seconds: float) -> None:
        self.process = start_python(
            ["logitlab.sandbox.child", *modules],
            folder,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )
        self.timed_out = False
        self.timer = threading.Timer(START_UP_SECONDS + WALL_CLOCK_FACTOR * seconds, self._time_out)
        self.timer.daemon = True
        self.timer.start()

    def _time_out(self) -> None:
        self.timed_out = True
        self.process.kill()

    def write(self, data: bytes) -> None:
        assert self.process.stdin
        with suppress(OSError):  # the next read will find that the child has gone
            self.process.stdin.write(data)
            self.process.stdin.flush()

    def read(self, size: int) -> bytes:
        assert self.process.stdout
        return self.process.stdout.read(size)

    def end(self) -> None:
        self.timer.cancel()
        with suppress(OSError), self.process:
            self.process.kill()

    def cause_of_death(self) -> Literal["time", "crash"]:
        self.end()
        return "time" if self.timed_out else "crash"
