"""Stop grading shortly before Gradescope would, since its own timeout discards every score."""

import time
from collections.abc import Collection
from pathlib import Path
from typing import Literal

from logitlab.policy import Limits
from logitlab.sandbox.forked import ForkedChild
from logitlab.sandbox.pool import Sandbox
from logitlab.sandbox.processes import Child

SECONDS_FOR_ALL = 550  # of Gradescope's 600


class TimedSandbox(Sandbox):
    """At the deadline it raises, so that an exercise has no score and is not blamed for it."""

    def __init__(self, folder: Path, private: list[Path], limits: Limits) -> None:
        super().__init__(folder, private=private, must_confine=True, memory_mb=limits.memory_mb)
        self.deadline = time.monotonic() + SECONDS_FOR_ALL * max(1, limits.time_factor)

    def start_child(self, imports: Collection[str], seconds: float) -> Child:
        _stop_after(self.deadline)
        child = super().start_child(imports, seconds)
        assert isinstance(child, ForkedChild)
        return _TimedChild(child, self.deadline)


class _TimedChild:
    def __init__(self, child: ForkedChild, deadline: float) -> None:
        child.deadline = min(child.deadline, deadline)
        self.child, self.deadline = child, deadline

    def write(self, data: bytes) -> None:
        self.child.write(data)

    def read(self, size: int) -> bytes:
        return self.child.read(size)

    def end(self) -> None:
        self.child.end()

    def cause_of_death(self) -> Literal["time", "crash"]:
        cause = self.child.cause_of_death()
        _stop_after(self.deadline)
        return cause


def _stop_after(deadline: float) -> None:
    if time.monotonic() > deadline:
        raise TimeoutError("The time for the whole submission ran out.")
