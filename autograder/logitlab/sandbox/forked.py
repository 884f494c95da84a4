"""The judge's end of the fork server and of its children."""

import os
import select
import socket
import subprocess
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Literal

from msgspec import json

from logitlab.kit.running.processes import start_python
from logitlab.sandbox.scratch import Scratch

TICK_SECONDS = 0.1
WALL_CLOCK_FACTOR = 30  # the last resort, for a machine so busy that a child barely runs


class ForkServer:
    def __init__(self, private: Sequence[Path], memory_mb: int, must_confine: bool) -> None:
        self.scratch = Scratch()
        self.control, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        with theirs:
            self.process = start_python(
                ["-m", "logitlab.sandbox.server", str(theirs.fileno())],
                self.scratch.folder,
                pass_fds=[theirs.fileno()],
                stdin=subprocess.DEVNULL,
            )
        self.control.send(json.encode([list(map(str, private)), memory_mb, must_confine]))

    def answer(self) -> bytes:
        if message := self.control.recv(64):
            return message
        raise RuntimeError("The sandbox's fork server has stopped.")

    def fork(
        self, libraries: Sequence[str], files: Mapping[str, bytes], deadline: float
    ) -> "ForkedChild":
        self.scratch.reset(files)
        wire, their_wire = socket.socketpair()
        channel, their_channel = socket.socketpair(type=socket.SOCK_SEQPACKET)
        with their_wire, their_channel:
            descriptors = [their_wire.fileno(), their_channel.fileno()]
            socket.send_fds(self.control, [json.encode(libraries)], descriptors)
        return ForkedChild(self, wire, channel, int(self.answer()), deadline)

    def close(self) -> None:
        """The server removes the scratch folder, as it also does if the judge is killed."""
        self.control.close()
        self.process.wait()


class ForkedChild:
    """Limited in CPU time and in time asleep, so that waiting on a busy machine costs nothing."""

    def __init__(
        self,
        server: ForkServer,
        wire: socket.socket,
        channel: socket.socket,
        pid: int,
        deadline: float,
    ) -> None:
        """`channel` carries its requests for files. At `deadline`, waiting for it raises."""
        self.server, self.wire, self.channel = server, wire, channel
        self.pid, self.deadline = pid, deadline
        self._cpu = self._asleep = self._waited = 0.0
        self._cpu_limit = self._sleep_limit = self._wall_limit = 0.0
        wire.setblocking(False)
        channel.setblocking(False)
        self._poll = select.poll()
        self._poll.register(channel, select.POLLIN)

    @property
    def seconds_used(self) -> float:
        return self._cpu + self._asleep

    def allow(self, seconds: float) -> None:
        self._cpu_limit, self._sleep_limit = self._cpu + seconds, self._asleep + seconds
        self._wall_limit = time.monotonic() + WALL_CLOCK_FACTOR * seconds

    def write(self, data: bytes) -> None:
        unsent = memoryview(data)
        with suppress(ConnectionError):  # the next read will find that the child has gone
            while unsent and self._wait_for(select.POLLOUT):
                unsent = unsent[self.wire.send(unsent) :]

    def read(self, size: int) -> bytes:
        data = bytearray()
        with suppress(ConnectionError):
            while len(data) < size and self._wait_for(select.POLLIN):
                if not (chunk := self.wire.recv(size - len(data))):
                    break
                data += chunk
        return bytes(data)

    def _wait_for(self, event: int) -> bool:
        """Serves the child's requests for files meanwhile. False once its time is up."""
        self._poll.register(self.wire, event)
        while not self._is_overdue:
            started = time.monotonic()
            if started > self.deadline:
                raise TimeoutError("The time for the whole submission ran out.")
            ready = dict(self._poll.poll(1000 * max(TICK_SECONDS - self._waited, 0)))
            if self.channel.fileno() in ready and not self.server.scratch.serve(self.channel):
                self._poll.unregister(self.channel)
            self._waited += time.monotonic() - started
            if self._waited >= TICK_SECONDS:
                self._measure(is_silent=not ready)
            if self.wire.fileno() in ready:
                return True
        return False

    def _measure(self, is_silent: bool) -> None:
        fields = Path(f"/proc/{self.pid}/stat").read_bytes().rpartition(b")")[2].split()
        cpu = (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")
        # A child that is only waiting for its turn has the state "R". One whose threads are at
        # work has "S", but its CPU time grows.
        if is_silent and fields[0] == b"S":
            self._asleep += max(TICK_SECONDS - (cpu - self._cpu), 0)
        self._cpu, self._waited = cpu, 0.0

    @property
    def _is_overdue(self) -> bool:
        is_spent = self._cpu > self._cpu_limit or self._asleep > self._sleep_limit
        return is_spent or time.monotonic() > self._wall_limit

    def end(self) -> None:
        """Returns when it is dead, so that it cannot see the next child's files."""
        self.wire.close()
        self.channel.close()
        self.server.control.send(b"end")
        self.server.answer()

    def cause_of_death(self) -> Literal["time", "crash"]:
        self.end()
        return "time" if self._is_overdue else "crash"
