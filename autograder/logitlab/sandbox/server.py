"""The fork server: a clean interpreter that imports the libraries once and forks each child.

Children talk to the judge directly, so no student's code or output ever enters this process, and
none can be inherited by the next child. It starts in the scratch folder.

Each worker has its own server. A fork costs time in proportion to what is loaded, so a library is
loaded only when a submission first names it. While one child works, the next is forked and confines
itself, so that the judge need not wait for that. This spare runs nothing until it is handed out.
"""

import gc

from logitlab.sandbox import file_requests

gc.disable()  # what is loaded here stays, so a search for garbage would only take time
file_requests.prepare()

import io
import os
import shutil
import signal
import socket
import sys
import warnings
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import NamedTuple, NoReturn

import numpy as np
from msgspec import json

from logitlab.kit.environment.lacks import limit_behind
from logitlab.kit.running import child, limits_met
from logitlab.kit.running.processes import FIXED_VARIABLES
from logitlab.kit.running.shell import NotebookShell
from logitlab.sandbox.confinement import Confinement
from logitlab.sandbox.forked import FAULT, SET_UP_FAILED, WHY


class _Forked(NamedTuple):
    """A new child, and the judge's ends of its two sockets."""

    pid: int
    wire: socket.socket  # for requests and replies
    channel: socket.socket  # for its requests for files

    def hand_over(self, control: socket.socket) -> None:
        """Send its id and its sockets to the judge, and keep no copy that a child could inherit."""
        socket.send_fds(control, [b"%d" % self.pid], [self.wire.fileno(), self.channel.fileno()])
        self._close_sockets()

    def _close_sockets(self) -> None:
        self.wire.close()
        self.channel.close()

    def kill(self) -> None:
        """End the child, and wait until it is dead."""
        self._close_sockets()
        os.kill(self.pid, signal.SIGKILL)
        os.waitpid(self.pid, 0)


def serve(control: socket.socket, scratch: Path) -> None:
    """Supply a child for each request on `control`, one at a time, until the judge closes it."""
    private, memory_mb, must_confine = json.decode(control.recv(1 << 16))
    confinement = Confinement(scratch, list(map(Path, private)), memory_mb, must_confine)
    # Warnings are silenced without a filter, which children would inherit: an answer may record
    # warnings, and act on them.
    vars(warnings)["showwarning"] = lambda *_, **__: None
    shell, loaded = NotebookShell.instance(scratch.parent), set[str]()
    spare = in_use = None
    try:
        while message := control.recv(1 << 12):
            wanted = dict.fromkeys(["numpy", *json.decode(message, type=list[str])])
            if missing := [library for library in wanted if library not in loaded]:
                if spare:  # it lacks them
                    spare.kill()
                    spare = None
                _load_all(missing)
                loaded.update(missing)
            in_use, spare = spare or _fork(control, shell, confinement), None
            in_use.hand_over(control)
            spare = _fork(control, shell, confinement)
            # This returns when the judge is done with the child, or has died.
            status = _status_if_dead(in_use.pid) if control.recv(64) == WHY else None
            if status is None:
                in_use.kill()
            in_use = None
            control.send(b"%d" % (status or 0))
    finally:
        for alive in filter(None, [in_use, spare]):
            alive.kill()


def _fork(control: socket.socket, shell: NotebookShell, confinement: Confinement) -> _Forked:
    """Return a new child, which confines itself and then waits for its first request."""
    wire, their_wire = socket.socketpair()
    channel, their_channel = socket.socketpair(type=socket.SOCK_SEQPACKET)
    with their_wire, their_channel:
        pid = os.fork()
        if pid == 0:
            for not_theirs in (control, wire, channel):
                not_theirs.close()
            _be_child(shell, confinement, their_wire.detach(), their_channel.detach())
    return _Forked(pid, wire, channel)


def _status_if_dead(pid: int) -> int | None:
    """Return the child's exit status if it has died by itself, or None if it is alive.

    It is stopped first, so that one which is dying can be told from one that we kill.
    """
    os.kill(pid, signal.SIGSTOP)
    status = os.waitpid(pid, os.WUNTRACED)[1]
    return None if os.WIFSTOPPED(status) else os.waitstatus_to_exitcode(status)


def _be_child(shell: NotebookShell, confinement: Confinement, wire: int, channel: int) -> NoReturn:
    """Confine this newly forked process, answer the judge's requests, and exit."""
    status = SET_UP_FAILED
    try:
        child.silence_standard_streams()
        os.environ.clear()
        os.environ.update(FIXED_VARIABLES)
        file_requests.connect(
            socket.socket(fileno=channel), lambda error: limits_met.note(limit_behind(error))
        )
        confinement.enter()
        gc.enable()
        status = 0
        child.serve(shell, os.fdopen(wire, "rb"), os.fdopen(wire, "wb"))
    finally:
        os._exit(status)


def _load_all(libraries: list[str]) -> None:
    for library in libraries:
        with suppress(ModuleNotFoundError):  # the student's own import will say so
            _load(library)
    gc.freeze()  # or each child's first collection would copy every page


def _load(library: str) -> None:
    """Import a library and use it once, since libraries finish loading on first use.

    Done here, that counts against no student's limits.
    """
    module = import_module(library)
    square = np.random.default_rng(0).normal(size=(200, 200))
    table = {"y": (square[0] > 0).astype(int), "g": ["a", "b"] * 100}
    match library:
        case "numpy":
            np.linalg.lstsq(square @ square, np.unique(square[0]))
        case "scipy.linalg":
            module.solve(square, square)
        case "pandas":
            module.get_dummies(module.DataFrame(table).dropna())
        case "statsmodels.formula.api":
            module.logit("y ~ g", sys.modules["pandas"].DataFrame(table)).fit(disp=0)
        case "matplotlib.pyplot":
            module.rcdefaults()  # not the instructor's own settings
        case "matplotlib.backends.backend_agg":
            figure = import_module("matplotlib.figure").Figure()
            figure.subplots().plot(square[0])
            figure.savefig(io.BytesIO())


def _serve_and_report(control: socket.socket, scratch: Path) -> None:
    """Run `serve`, and tell the judge of any error that ends it."""
    with suppress(ConnectionError):  # the judge has gone
        try:
            serve(control, scratch)
        except Exception as error:
            control.send(FAULT + f"{type(error).__name__}: {error}".encode(errors="replace")[:500])


if __name__ == "__main__":
    folder = Path.cwd()
    try:
        _serve_and_report(socket.socket(fileno=int(sys.argv[1])), folder)
    finally:
        if folder.parent.name.startswith("logitlab-"):
            shutil.rmtree(folder.parent, ignore_errors=True)
    os._exit(0)  # unloading the libraries would only keep the judge waiting
