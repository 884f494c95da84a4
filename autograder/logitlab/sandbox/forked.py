"""The judge's end of the fork server and of its children."""

import os
import select
import shutil
import signal
import socket
import subprocess
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Literal

from msgspec import json

from logitlab.kit.environment.machine_fault import MachineFault
from logitlab.kit.running.processes import raise_if_killed, start_python
from logitlab.sandbox.scratch import Scratch

TICK_SECONDS = 0.1  # of waiting, between two measurements of a child
WALL_CLOCK_FACTOR = 30  # the last resort, for a machine so busy that a child barely runs
_CHUNK_BYTES = 1 << 16

END, WHY = b"end", b"why"  # both end a child. After the second, the server says how it had died
FAULT = b"!"  # starts the message with which a failing server says why
SET_UP_FAILED = 71  # a child's exit status, before any student code has run


class ForkServer:
    """Starts the process of `server.py` in a new scratch folder, and asks it for children."""

    def __init__(self, private: Sequence[Path], memory_mb: int, must_confine: bool) -> None:
        self.scratch = Scratch()
        self._is_ending_child = False
        try:
            self.control, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
            with theirs:
                self.process = start_python(
                    ["-m", "logitlab.sandbox.server", str(theirs.fileno())],
                    self.scratch.folder,
                    pass_fds=[theirs.fileno()],
                    stdin=subprocess.DEVNULL,
                )
        except OSError as error:
            self.scratch.folder.rmdir()  # this needs no descriptor, of which there may be none
            self.scratch.home.rmdir()
            raise MachineFault(f"Cannot start the sandbox: {error.strerror}.") from error
        self.control.send(json.encode([list(map(str, private)), memory_mb, must_confine]))

    def ask(self, request: bytes) -> tuple[int, list[int]]:
        """Send a request. Return a new child's id and its sockets, or an exit status and [].

        Raises `MachineFault` if the server has stopped.
        """
        with suppress(ConnectionError):
            self.control.send(request)
        return self._answer()

    def end_child(self) -> None:
        """Have the child killed, without waiting for that. See `wait_until_childless`."""
        with suppress(ConnectionError):
            self.control.send(END)
        self._is_ending_child = True

    def wait_until_childless(self) -> None:
        """Wait until the last child is dead, so that it cannot see the next one's files."""
        if self._is_ending_child:
            self._is_ending_child = False
            with suppress(MachineFault):  # its work is done, whatever has become of the server
                self._answer()

    def _answer(self) -> tuple[int, list[int]]:
        message = b""
        with suppress(ConnectionError):
            message, descriptors, _, _ = socket.recv_fds(self.control, 1024, 2)
        if message and not message.startswith(FAULT):
            return int(message), descriptors
        reason = " ".join(message.removeprefix(FAULT).decode(errors="replace").split())
        self._clear_up()
        raise MachineFault(f"The sandbox has stopped. {reason or 'Is the machine out of memory?'}")

    def _clear_up(self) -> None:
        """Do what a server that was killed could not: end its child, and remove the folder."""
        if self.process.returncode is None:  # so that its id is still its own
            with suppress(ProcessLookupError):
                os.killpg(self.process.pid, signal.SIGKILL)
            self.process.wait()
            shutil.rmtree(self.scratch.home, ignore_errors=True)

    def fork(
        self, libraries: Sequence[str], files: Mapping[str, bytes], deadline: float
    ) -> "ForkedChild":
        """Return a new child with these libraries loaded, and only these files in its folder.

        Call `wait_until_childless` first.
        """
        self.scratch.reset(files)
        pid, descriptors = self.ask(json.encode(libraries))
        sockets = [socket.socket(fileno=descriptor) for descriptor in descriptors]
        if len(sockets) < 2:  # Linux drops those for which this process has no room
            raise MachineFault("Cannot reach the sandbox: Too many open files.")
        wire, channel = sockets
        return ForkedChild(self, wire, channel, pid, deadline)

    def close(self) -> None:
        """Stop the server, which removes the scratch folder, as it does if the judge is killed."""
        self.control.close()
        if self.process.returncode is None:
            os.waitid(os.P_PID, self.process.pid, os.WEXITED | os.WNOWAIT)
        self._clear_up()


class ForkedChild:
    """A confined `Child`, limited in CPU time and in time asleep.

    Time spent waiting for its turn on a busy machine counts towards neither.
    """

    def __init__(
        self,
        server: ForkServer,
        wire: socket.socket,
        channel: socket.socket,
        pid: int,
        deadline: float,
    ) -> None:
        """Take over a child that has just been forked.

        `wire` carries requests and replies, and `channel` its requests for files. Past `deadline`,
        waiting for it raises `TimeoutError`.
        """
        self.server, self.wire, self.channel = server, wire, channel
        self.pid, self.deadline = pid, deadline
        self._cpu = self._asleep = self._waited = 0.0
        self._cpu_limit = self._sleep_limit = self._wall_limit = 0.0
        self._received = bytearray()  # from the wire, and not yet read
        wire.setblocking(False)
        channel.setblocking(False)
        self._poll = select.poll()
        self._poll.register(channel, select.POLLIN)

    @property
    def seconds_used(self) -> float:
        """Its CPU time and its time asleep, as last measured."""
        return self._cpu + self._asleep

    def allow(self, seconds: float) -> None:
        """Allow it this much more CPU time, and as much time asleep."""
        self._cpu_limit, self._sleep_limit = self._cpu + seconds, self._asleep + seconds
        self._wall_limit = time.monotonic() + WALL_CLOCK_FACTOR * seconds

    def write(self, data: bytes) -> None:
        """Send the bytes, or as many as it takes before it dies or its time is up."""
        unsent = memoryview(data)
        with suppress(ConnectionError):  # the next read will find that the child has gone
            while unsent and self._wait_for(select.POLLOUT):
                unsent = unsent[self.wire.send(unsent) :]

    def read(self, size: int) -> bytes:
        """Return that many bytes from it, or fewer if it dies or its time is up."""
        with suppress(ConnectionError):
            while len(self._received) < size and self._wait_for(select.POLLIN):
                if not (chunk := self.wire.recv(_CHUNK_BYTES)):
                    break
                self._received += chunk
        self.server.scratch.check_disk()
        data = bytes(self._received[:size])
        del self._received[:size]
        return data

    def _wait_for(self, event: int) -> bool:
        """Wait until the wire can be read or written. Return False once the child's time is up.

        Meanwhile, serve the child's requests for files.
        """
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
        """Update its CPU time and its time asleep. `is_silent` says that it sent nothing."""
        fields = Path(f"/proc/{self.pid}/stat").read_bytes().rpartition(b")")[2].split()
        state, user_ticks, system_ticks = fields[0], int(fields[11]), int(fields[12])
        cpu = (user_ticks + system_ticks) / os.sysconf("SC_CLK_TCK")
        # A child that is only waiting for its turn has the state "R". One whose threads are at
        # work has "S", but its CPU time grows.
        if is_silent and state == b"S":
            self._asleep += max(TICK_SECONDS - (cpu - self._cpu), 0)
        self._cpu, self._waited = cpu, 0.0

    @property
    def _is_overdue(self) -> bool:
        return self._has_used_its_time or time.monotonic() > self._wall_limit

    @property
    def _has_used_its_time(self) -> bool:
        return self._cpu > self._cpu_limit or self._asleep > self._sleep_limit

    def end(self) -> None:
        """End the child."""
        with self.wire, self.channel:
            self.server.end_child()

    def cause_of_death(self) -> Literal["time", "crash"]:
        """End the child, and return why it had stopped answering.

        Raises `MachineFault` if that was not its own doing.
        """
        was_overdue = self._is_overdue
        with self.wire, self.channel:
            status, _ = self.server.ask(WHY)
        raise_if_killed(status)
        if status == SET_UP_FAILED:
            raise MachineFault("The process that runs answers could not be set up.")
        if was_overdue and not self._has_used_its_time:
            raise MachineFault("The machine was so busy that the answer barely ran.")
        return "time" if was_overdue else "crash"
