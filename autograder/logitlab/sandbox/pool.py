"""Hand out children, each from the lightest fork server that has the libraries it needs."""

import os
import sys
from collections.abc import Collection, Iterable
from pathlib import Path
from typing import Self

from logitlab.sandbox.forked import ForkServer, ServerSettings
from logitlab.sandbox.inert import INERT_PACKAGES, UNAVAILABLE_PACKAGES
from logitlab.sandbox.processes import Child
from logitlab.sandbox.spawned import SpawnedChild

# A fork takes time in proportion to what is loaded: about 1, 3, 5 and 12 ms.
_NUMPY = ("numpy",)
_SPECIAL = (*_NUMPY, "scipy.special", "scipy.linalg")
_PANDAS = (*_SPECIAL, "pandas")
_EVERYTHING = (
    *_PANDAS,
    "scipy.stats",
    "scipy.optimize",
    "statsmodels.api",
    "statsmodels.formula.api",
)
_COSTS_NOTHING = (sys.stdlib_module_names - {"importlib"}) | INERT_PACKAGES | UNAVAILABLE_PACKAGES


def can_fork() -> bool:
    return sys.platform == "linux" and hasattr(os, "fork")


class Sandbox:
    """One worker's source of children, of which one at a time may be alive."""

    def __init__(
        self,
        folder: Path,
        *,
        private: Iterable[Path],
        must_confine: bool,
        memory_mb: int = 300,
    ) -> None:
        """Children start in `folder` and may read it. They may not read what is `private`."""
        self.folder, self.private = folder, [path.resolve() for path in private]
        self.must_confine, self.memory_mb = must_confine, memory_mb
        self.seconds_in_student_code = 0.0
        self._servers: dict[tuple[str, ...], ForkServer] = {}

    def start_child(self, imports: Collection[str], seconds: float) -> Child:
        modules = next(
            (tier for tier in (_NUMPY, _SPECIAL, _PANDAS) if _covers(tier, imports)), _EVERYTHING
        )
        if not can_fork():
            return SpawnedChild(list(modules), self.folder, seconds)
        if modules not in self._servers:
            private = [str(path) for path in self.private]
            settings = ServerSettings(list(modules), private, self.memory_mb, self.must_confine)
            self._servers[modules] = ForkServer(settings, self.folder)
        return self._servers[modules].fork(seconds)

    def close(self) -> None:
        """Stops the servers. They start again if another child is asked for."""
        while self._servers:
            self._servers.popitem()[1].close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def _covers(tier: tuple[str, ...], imports: Collection[str]) -> bool:
    prefixes = tuple(f"{module}." for module in tier)
    return all(
        name.partition(".")[0] in _COSTS_NOTHING or f"{name}.".startswith(prefixes)
        for name in imports
    )
