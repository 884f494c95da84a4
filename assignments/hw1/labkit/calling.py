"""Call a student's function in this process, within a CPU limit and with some routines banned."""

import linecache
import re
import signal
import threading
import time
import traceback
import warnings
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, redirect_stderr, redirect_stdout, suppress
from importlib import import_module
from io import TextIOBase
from typing import Any, NoReturn

from .arguments import decode
from .bans import NotAllowed, banned
from .values import MAX_TEXT, Raised, Stopped, Value, plain


class OutOfTime(BaseException):
    """Not an `Exception`, so that a student's `except Exception` cannot swallow it."""


class Discard(TextIOBase):
    def write(self, text: str) -> int:
        return len(text)

    @property
    def buffer(self) -> "Discard":
        return self


def define(name: str, sources: Iterable[str]) -> Any:
    """A function from the course's own source text, with globals that hold nothing else."""
    namespace: dict[str, Any] = {}
    exec("\n".join(sources), namespace)
    return namespace[name]


class Caller:
    """Runs code in a student's namespace and turns whatever happens into a `Value`."""

    def __init__(self, namespace: dict[str, Any], seconds: float) -> None:
        self.namespace = namespace
        self.seconds = self.seconds_left = seconds
        self.seconds_inside = 0.0

    def call_each(self, name: str, batch: Sequence[bytes], forbidden: Sequence[str]) -> list[Value]:
        """One value for each call, or fewer if the last is `Stopped`."""
        outputs: list[Value] = []
        left_before_call = self.seconds_left
        try:
            with banned(forbidden, self.namespace), self.clock():
                started = time.process_time()
                for arguments in batch:
                    left_before_call = self.seconds_left - (time.process_time() - started)
                    outputs.append(self._call(name, arguments))
        except OutOfTime:
            stop = Stopped("time", by_this_call=left_before_call > self.seconds / 2)
            return [*outputs[: len(batch) - 1], stop]
        except MemoryError:
            return [*outputs, Stopped("memory", by_this_call=True)]
        return outputs

    def _call(self, name: str, arguments: bytes) -> Value:
        values = decode(arguments) if arguments else None
        started = time.perf_counter()
        try:
            if name not in self.namespace:
                raise NameError(f"name {name!r} is not defined")
            answer = self.namespace[name]
            output = answer if values is None else answer(*values)
            self.seconds_inside += time.perf_counter() - started
            return plain(output)
        except MemoryError:
            raise
        except (Exception, SystemExit, NotAllowed) as error:
            return self.describe(error)

    def describe(self, error: BaseException) -> Raised:
        """The error and the student's own line that led to it, with no frame of the grader's."""
        message = str(error)[:MAX_TEXT].encode(errors="replace").decode()
        if isinstance(error, RecursionError):  # its wording depends on where the stack ran out
            message = "the limit on the depth of recursion was reached"
        elif isinstance(error, SystemExit):
            message = "exit() was called"
        message = re.sub(r"0x[0-9a-f]{6,}", "0x...", message)  # addresses differ from run to run
        place = ""
        for frame, line in traceback.walk_tb(error.__traceback__):
            if frame.f_globals is self.namespace:
                file = frame.f_code.co_filename
                in_kernel = "ipykernel" in file or "ipython-input" in file
                code = linecache.getline(file, line).strip()[:MAX_TEXT]
                place = f"{'its cell' if in_kernel else file}, line {line}: {code}"
        kind = "" if isinstance(error, NotAllowed) else f"{type(error).__name__}: "
        return Raised(kind + message, place)

    @contextmanager
    def stopwatch(self) -> Iterator[None]:
        started = time.perf_counter()
        try:
            yield
        finally:
            self.seconds_inside += time.perf_counter() - started

    @contextmanager
    def clock(self) -> Iterator[None]:
        """Raises `OutOfTime` when the CPU time is used up, where the platform has such a timer."""
        if (
            not hasattr(signal, "setitimer")
            or threading.current_thread() != threading.main_thread()
        ):
            yield
            return
        previous = signal.signal(signal.SIGPROF, _out_of_time)
        started = time.process_time()
        # It repeats, in case a bare `except:` swallows the first.
        signal.setitimer(signal.ITIMER_PROF, max(self.seconds_left, 0.01), 0.1)
        try:
            yield
        finally:
            signal.setitimer(signal.ITIMER_PROF, 0)
            signal.signal(signal.SIGPROF, previous)
            self.seconds_left -= time.process_time() - started


def _out_of_time(*_: object) -> NoReturn:
    raise OutOfTime


class LocalRunner:
    """Runs an answer that already lives in this process, as in a student's kernel."""

    def __init__(
        self, namespace: dict[str, Any], name: str, seconds: float, forbidden: Sequence[str]
    ) -> None:
        self.caller = Caller(namespace, seconds)
        self.name, self.forbidden = name, forbidden
        for routine in forbidden:  # a ban takes hold only in a module that is loaded
            with suppress(ImportError):
                import_module(routine.split(":")[0])

    def run(self, batch: Sequence[bytes]) -> list[Value]:
        with redirect_stdout(Discard()), redirect_stderr(Discard()), warnings.catch_warnings():
            warnings.simplefilter("ignore")
            outputs = self.caller.call_each(self.name, batch, self.forbidden)
        if isinstance(outputs[-1], Stopped):
            self.caller.seconds_left = self.caller.seconds
        return outputs
