"""The fork server: a clean interpreter that imports the libraries once and forks each child.

Children talk to the judge directly, so no student's code or output ever enters this process, and
none can be inherited by the next child.
"""

import gc
import os
import signal
import socket
import sys
import warnings
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import NoReturn

import numpy as np
import seccompy
from msgspec import json

from logitlab.sandbox import child, confinement, inert
from logitlab.sandbox.forked import ServerSettings


def main() -> None:
    control = socket.socket(fileno=int(sys.argv[1]))
    settings = json.decode(control.recv(1 << 16), type=ServerSettings)
    for module in settings.modules:
        import_module(module)
    _warm_up()
    rules = confinement.system_call_filter()
    memory_bytes = confinement.address_space() + settings.memory_mb * 2**20
    has_landlock = confinement.has_landlock()
    if has_landlock:
        confinement.restrict_reading(Path.cwd(), [Path(path) for path in settings.private])
    as_nobody = settings.must_confine and not has_landlock and os.geteuid() == 0
    child.silence_standard_streams()
    inert.install()
    os.environ.clear()
    gc.freeze()  # or each child's first collection would copy every page
    control.send(b"ready")

    while True:
        seconds, descriptors, _, _ = socket.recv_fds(control, 64, 1)
        if not seconds:
            return
        pid = os.fork()
        if pid == 0:
            control.close()
            _be_child(descriptors[0], float(seconds), memory_bytes, as_nobody, rules)
        os.close(descriptors[0])
        try:
            control.send(b"%d" % pid)
            control.recv(64)  # returns when the judge is done with the child, or has died
        finally:
            os.kill(pid, signal.SIGKILL)
            usage = os.wait4(pid, 0)[2]
        control.send(b"%f" % (usage.ru_utime + usage.ru_stime))


def _be_child(
    wire: int, seconds: float, memory_bytes: int, as_nobody: bool, rules: seccompy.Filter | None
) -> NoReturn:
    try:
        confinement.set_limits(seconds, memory_bytes)
        if as_nobody:
            confinement.become_nobody()
        if rules:
            rules.load()
        child.serve(os.fdopen(wire, "rb"), os.fdopen(wire, "wb"))
    finally:
        os._exit(0)


def _warm_up() -> None:
    """Libraries finish loading on first use. Done here, it counts against no student's limits."""
    warnings.simplefilter("ignore")
    rng = np.random.default_rng(0)
    square = rng.normal(size=(200, 200))
    np.linalg.lstsq(square @ square, np.unique(square[0]))
    if linalg := sys.modules.get("scipy.linalg"):
        linalg.solve(square, square)
    if pandas := sys.modules.get("pandas"):
        table = pandas.DataFrame({"y": rng.integers(2, size=40), "g": ["a", "b"] * 20})
        pandas.get_dummies(table.dropna())
        if formulas := sys.modules.get("statsmodels.formula.api"):
            formulas.logit("y ~ g", table).fit(disp=0)


if __name__ == "__main__":
    with suppress(ConnectionError):  # the judge has gone
        main()
    os._exit(0)  # unloading the libraries would only keep the judge waiting
