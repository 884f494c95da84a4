"""Hand out children: confined forks on Linux, and plain processes elsewhere."""

import math
import os
import sys
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Self

from logitlab.kit.running.processes import Child
from logitlab.kit.running.spawned import SpawnedChild
from logitlab.sandbox.forked import ForkServer


def can_fork() -> bool:
    """Return whether children can be forked and confined here, which takes Linux."""
    return sys.platform == "linux" and hasattr(os, "fork")


class Sandbox:
    """One worker's source of children, of which one at a time may be alive."""

    def __init__(
        self,
        *,
        private: Iterable[Path],
        must_confine: bool,
        memory_mb: int = 300,
        deadline: float = math.inf,
    ) -> None:
        """Note the rules for its children, which may not read what is `private`.

        Past `deadline` (by `time.monotonic`) a forked child raises `TimeoutError`, so that an
        exercise has no score and is not blamed for it.
        """
        self.private = [path.resolve() for path in private]
        self.must_confine, self.memory_mb, self.deadline = must_confine, memory_mb, deadline
        self._server: ForkServer | None = None

    def start_child(self, libraries: Sequence[str], files: Mapping[str, bytes]) -> Child:
        """Return a new child. Start the fork server first, if none is running."""
        if not can_fork():
            return SpawnedChild(libraries, files)
        if self._server:
            self._server.wait_until_childless()
            if self._server.process.returncode is not None:
                self.close()
        self._server = self._server or ForkServer(self.private, self.memory_mb, self.must_confine)
        return self._server.fork(libraries, files, self.deadline)

    def close(self) -> None:
        """Stop the server. It starts again if another child is asked for."""
        server, self._server = self._server, None
        if server:
            server.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
