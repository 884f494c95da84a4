"""The judge's end of a fork server and of its children."""

import socket
import subprocess
import time
from contextlib import suppress
from pathlib import Path
from typing import Literal

from msgspec import Struct, json

from logitlab.sandbox.processes import start_python

TICK_SECONDS = 0.25
WALL_CLOCK_FACTOR = 30  # the last resort, for a machine so busy that a child barely runs


class ServerSettings(Struct):
    modules: list[str]
    private: list[str]
    memory_mb: int
    must_confine: bool


class ForkServer:
    def __init__(self, settings: ServerSettings, folder: Path) -> None:
        self.control, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        with theirs:
            arguments = ["logitlab.sandbox.server", str(theirs.fileno())]
            self.process = start_python(
                arguments, folder, pass_fds=[theirs.fileno()], stdin=subprocess.DEVNULL
            )
        self.control.send(json.encode(settings))
        self.answer()
        self.owes_report = False

    def answer(self) -> bytes:
        if message := self.control.recv(64):
            return message
        raise RuntimeError("The sandbox's fork server has stopped.")

    def fork(self, seconds: float) -> "ForkedChild":
        ours, theirs = socket.socketpair()
        with theirs:
            socket.send_fds(self.control, [b"%f" % seconds], [theirs.fileno()])
        if self.owes_report:
            self.cpu_seconds_of_last_child()
        return ForkedChild(self, ours, int(self.answer()), seconds)

    def cpu_seconds_of_last_child(self) -> float:
        self.owes_report = False
        return float(self.answer())

    def close(self) -> None:
        self.control.close()
        self.process.wait()


class ForkedChild:
    """Limited in CPU time by the kernel, and here in the time that it spends asleep."""

    def __init__(self, server: ForkServer, wire: socket.socket, pid: int, seconds: float) -> None:
        self.server, self.wire, self.pid, self.seconds = server, wire, pid, seconds
        self.deadline = time.monotonic() + WALL_CLOCK_FACTOR * seconds
        self.seconds_asleep = 0.0

    def write(self, data: bytes) -> None:
        unsent = memoryview(data)
        self.wire.settimeout(TICK_SECONDS)
        with suppress(ConnectionError):  # the next read will find that the child has gone
            while unsent and not self._is_overdue:
                try:
                    unsent = unsent[self.wire.send(unsent) :]
                except TimeoutError:
                    self._note_wait()

    def read(self, size: int) -> bytes:
        data = bytearray()
        while len(data) < size and not self._is_overdue:
            try:
                if not (chunk := self.wire.recv(size - len(data))):
                    break
                data += chunk
            except TimeoutError:
                self._note_wait()
            except ConnectionError:
                break
        return bytes(data)

    def _note_wait(self) -> None:
        # A child that is only waiting for its turn on a busy machine has the state "R".
        state = Path(f"/proc/{self.pid}/stat").read_bytes().rpartition(b")")[2].split()[0]
        if state == b"S":
            self.seconds_asleep += TICK_SECONDS

    @property
    def _is_overdue(self) -> bool:
        return self.seconds_asleep > self.seconds or time.monotonic() > self.deadline

    def end(self) -> None:
        self.wire.close()
        self.server.control.send(b"end")
        self.server.owes_report = True

    def cause_of_death(self) -> Literal["time", "crash"]:
        self.end()
        used = self.server.cpu_seconds_of_last_child()
        return "time" if self._is_overdue or used >= self.seconds else "crash"
