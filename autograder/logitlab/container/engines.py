"""Find Docker or Podman, and say what to install or start if neither is ready."""

import shutil
import subprocess
from typing import NamedTuple

from msgspec import DecodeError, Struct, field, json

from logitlab.kit.plain_data.printing import printable
from logitlab.support.errors import UserError

SECONDS_TO_ANSWER = 60
_HOW_TO_START = {
    "Docker": "start Docker Desktop, or on Linux run `sudo systemctl start docker`",
    "Podman": "run `podman machine start`, after `podman machine init` if it is new",
}
_WORKER_MB = 400  # a judge and its fork server, without a student's own allowance


class NoContainer(UserError):
    """No container can be had on this machine."""


class Engine(NamedTuple):
    """Docker or Podman, running and ready for Linux containers."""

    name: str
    program: str  # its command, with the path
    cores: int  # of the machine that runs its containers, which on a laptop is a virtual one
    memory_mb: int  # of the same machine

    def room_for_workers(self, students_memory_mb: int) -> int:
        """Return how many containers the cores and the memory let grade at once, at least 1."""
        return max(1, min(self.cores, self.memory_mb // (_WORKER_MB + students_memory_mb)))


class _PodmanHost(Struct):
    cpus: int = 0
    memory: int = field(default=0, name="memTotal")


class _Info(Struct):
    """What `info` prints. Podman may answer to the name `docker`, so both forms are read."""

    cpus: int = field(default=0, name="NCPU")
    memory: int = field(default=0, name="MemTotal")
    system: str = field(default="linux", name="OSType")
    host: _PodmanHost = field(default_factory=_PodmanHost)


def running_engine() -> Engine:
    """Return Docker or else Podman, if it can run Linux containers. Or raise `NoContainer`."""
    troubles = []
    for name in _HOW_TO_START:
        if program := shutil.which(name.lower()):
            try:
                return _query_engine(name, program)
            except NoContainer as trouble:
                troubles.append(str(trouble))
    missing = "Neither Docker nor Podman is installed. Install Docker Desktop or Podman Desktop."
    raise NoContainer("\n".join(troubles) or missing)


def last_line(printed: bytes) -> str:
    """Return the last line that an engine or a container printed, made safe for a message."""
    lines = printed.decode(errors="replace").strip().splitlines()
    return printable(lines[-1]) if lines else ""


def _query_engine(name: str, program: str) -> Engine:
    """Run the engine's `info` command, and raise `NoContainer` if it is not ready."""
    not_running = f"{name} is installed, but it does not answer: {_HOW_TO_START[name]}."
    try:
        done = subprocess.run(
            [program, "info", "--format", "{{json .}}"],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=SECONDS_TO_ANSWER,
        )
        info = _Info() if done.returncode else json.decode(done.stdout, type=_Info)
    except (OSError, DecodeError, subprocess.TimeoutExpired) as error:
        raise NoContainer(not_running) from error
    if not (cores := info.cpus or info.host.cpus):
        complaint = last_line(done.stderr)
        raise NoContainer(f"{not_running}\nIt said: {complaint}" if complaint else not_running)
    if info.system != "linux":
        raise NoContainer(f"{name} runs Windows containers. In its menu, switch to Linux ones.")
    return Engine(name, program, cores, (info.memory or info.host.memory) // 2**20)
