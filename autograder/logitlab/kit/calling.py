"""Call a student's function in this process, within a CPU limit and with some routines banned."""

import dis
import linecache
import os
import re
import traceback
import warnings
from collections.abc import Callable, Iterable, Sequence
from contextlib import redirect_stderr, redirect_stdout, suppress
from importlib import import_module
from io import TextIOBase
from types import FunctionType
from typing import Any

from .arguments import SpecialCall, decode
from .bans import NotAllowed, banned
from .clock import DRAWING_SECONDS, Clock, OutOfTime
from .printing import viewed
from .statements import Code
from .values import MAX_TEXT, Raised, Stopped, Value, plain

# What a student's code can raise. A `MemoryError` is a limit, and is caught before these.
STUDENT_ERRORS = (Exception, SystemExit, NotAllowed)
_OUTDATED = (DeprecationWarning, FutureWarning)


Namespace = dict[str, Any]


class Discard(TextIOBase):
    encoding = "utf-8"

    def write(self, text: str) -> int:
        return len(text)

    @property
    def buffer(self) -> "Discard":
        return self


def is_started(name: str, namespace: Namespace) -> bool:
    """False for no answer, for `...`, and for a function that does nothing."""
    answer = namespace.get(name, ...)
    if isinstance(answer, FunctionType):
        return len(answer.__code__.co_code) > 16 or _steps(answer) != _steps(lambda: None)
    return answer is not ...


def _steps(function: Callable[..., object]) -> list[tuple[str, object]]:
    return [(s.opname, s.argval) for s in dis.get_instructions(function) if s.opname != "NOP"]


def define(name: str, sources: Iterable[str]) -> Any:
    """A function from the course's own source text, with globals that hold nothing else."""
    namespace: Namespace = {}
    exec("\n".join(sources), namespace)
    return namespace[name]


class Caller:
    """Calls what is in a student's namespace, and turns whatever happens into a `Value`."""

    def __init__(self, namespace: Namespace, after_call: Callable[[], object] = tuple) -> None:
        self.namespace, self.after_call = namespace, after_call
        self.folder = os.getcwd()
        self.sources: dict[str, Code] = {}  # by the file name that each was compiled under
        self.outdated: list[str] = []  # what the libraries said that they will stop supporting

    def call_each(
        self, name: str, batch: Sequence[bytes], forbidden: Sequence[str], clock: Clock
    ) -> list[Value]:
        """One value for each call, or fewer if the last is `Stopped`."""
        outputs: list[Value] = []
        used_before_call, half = 0.0, clock.seconds / 2
        with warnings.catch_warnings(record=True) as heard:
            for category in _OUTDATED:
                warnings.filterwarnings("default", category=category, module="__main__")
            try:
                with banned(forbidden, self.namespace), clock.running():
                    for arguments in batch:
                        used_before_call = clock.used
                        outputs.append(self._call(name, arguments))
                        self.after_call()
            except OutOfTime:
                return [*outputs[: len(batch) - 1], Stopped("time", used_before_call < half)]
            except MemoryError:
                return [*outputs[: len(batch) - 1], Stopped("memory", by_this_call=True)]
        self.outdated += [str(w.message) for w in heard if issubclass(w.category, _OUTDATED)][:5]
        return outputs

    def _call(self, name: str, arguments: bytes, is_retry: bool = False) -> Value:
        """Without arguments, the name is read and not called."""
        values = decode(arguments) if arguments else None
        try:
            if values is None:
                return plain(self.namespace[name] if is_started(name, self.namespace) else ...)
            if name not in self.namespace:
                raise NameError(f"name {name!r} is not defined")
            if isinstance(values, SpecialCall):
                result = self.namespace[name](*values.arguments, **values.keywords)
                return plain(viewed(values, result))
            return plain(self.namespace[name](*values))
        except MemoryError:
            raise
        except Warning as warning:  # a filter made it an error, but a right value is still right
            if is_retry:
                return self.describe(warning)
            with warnings.catch_warnings(action="ignore"):
                return self._call(name, arguments, is_retry=True)
        except STUDENT_ERRORS as error:
            return self.describe(error)

    def describe(self, error: BaseException) -> Raised:
        """The error and the student's own line that led to it, with no frame of the grader's."""
        message = str(error).replace(self.folder + os.sep, "")[:MAX_TEXT]
        if isinstance(error, RecursionError):  # its wording depends on where the stack ran out
            message = "the limit on the depth of recursion was reached"
        elif isinstance(error, SystemExit):
            message = "exit() was called"
        message = re.sub(r"0x[0-9a-f]{6,}", "0x...", message)  # addresses differ from run to run
        place = ""
        for frame, line in traceback.walk_tb(error.__traceback__):
            file = frame.f_code.co_filename
            if frame.f_globals is self.namespace or os.path.dirname(file) == self.folder:
                place = self._place(file, line) or place
        kind = "" if isinstance(error, NotAllowed) else f"{type(error).__name__}: "
        return Raised(kind + message.encode(errors="replace").decode(), place, _is_lack(error))

    def _place(self, file: str, line: int) -> str:
        if not (text := linecache.getline(file, line).strip()[:MAX_TEXT]):
            return ""
        if code := self.sources.get(file):
            return f"{code.place}, line {code.first_line + line - 1}: {text}"
        in_kernel = "ipykernel" in file or "ipython-input" in file
        return f"{'its cell' if in_kernel else os.path.basename(file)}, line {line}: {text}"


def _is_lack(error: BaseException) -> bool:
    """A library, a file, a keyboard or a permission that the student may have had."""
    if isinstance(error, NotAllowed):
        return error.is_indirect
    return isinstance(error, ImportError | OSError | EOFError)


class LocalRunner:
    """Runs an answer that already lives in this process, as in a student's kernel."""

    def __init__(
        self, namespace: Namespace, name: str, seconds: float, forbidden: Sequence[str]
    ) -> None:
        self.caller = Caller(namespace)
        self.name, self.forbidden = name, forbidden
        self.seconds = self.seconds_left = seconds
        for routine in forbidden:  # a ban takes hold only in a module that is loaded
            with suppress(ImportError):
                import_module(routine.split(":")[0])

    def run(self, batch: Sequence[bytes]) -> list[Value]:
        clock = Clock(self.seconds_left, DRAWING_SECONDS)
        with redirect_stdout(Discard()), redirect_stderr(Discard()):
            outputs = self.caller.call_each(self.name, batch, self.forbidden, clock)
        is_stopped = isinstance(outputs[-1], Stopped)
        self.seconds_left = self.seconds if is_stopped else self.seconds_left - clock.used
        return outputs
