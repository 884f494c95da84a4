"""Call a student's function in this process, within a CPU limit and with some routines banned."""

import ast
import dis
import linecache
import os
import re
import sys
import traceback
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import (
    AbstractContextManager,
    contextmanager,
    redirect_stderr,
    redirect_stdout,
    suppress,
)
from functools import partial
from importlib import import_module
from io import TextIOBase
from types import BuiltinMethodType, FrameType, FunctionType, MethodType
from typing import Any, Literal, Protocol

import numpy as np
from msgspec import Struct

from ..environment.lacks import is_lack
from ..environment.other_versions import is_name_of_other_version
from ..plain_data.arguments import SpecialCall, decode, was_changed
from ..plain_data.printing import requested_view
from ..plain_data.values import MAX_TEXT, Crash, Items, Stopped, Value, plain
from ..source.statements import UNPARSABLE, Code
from .bans import NotAllowed, banned
from .cpu_limit import DRAWING_SECONDS, Clock, OutOfTime
from .warning_settings import OUTDATED, let_outdated_through, students_settings
from .watching import (
    SHAPE_HOOK,
    CallLog,
    ShapeLog,
    functions_named,
    replacing,
    with_copied_arguments,
)

# What a student's code can raise. A `MemoryError` is a limit, and is caught before these.
STUDENT_ERRORS = (Exception, SystemExit, NotAllowed)
_VARIABLE_NAME = re.compile(r"(?<![\w.'\"])[^\W\d]\w*")  # not right after a dot or a quote
MAX_NAMES_DESCRIBED = 6  # of the line that raised an error

Namespace = dict[str, Any]


class Variation(Struct, frozen=True):
    """How to call an answer while looking for the cause of its failure. No score depends on it."""

    source: str = ""  # functions that replace the student's of the same names, for these calls
    max_steps: int = 0  # for each call, counting lines of the student's and all function calls
    is_strict: bool = False  # NumPy raises where it would warn
    # "copies": the functions in `names` are given copies of their arguments.
    # "calls": the result is a log of the calls to those, and to functions passed as arguments.
    # "shapes": the result is a log of the shapes that `source` reports.
    watch: Literal["", "copies", "calls", "shapes"] = ""
    names: tuple[str, ...] = ()
    parameters: list[str] = []  # the answer's own, by which a log of calls names its arguments


class Workbench(Protocol):
    """A runner whose calls can be varied."""

    variation: Variation
    steps: int  # counted so far

    def run(self, batch: Sequence[bytes]) -> list[Value]:
        """Return one value for each call under `variation`, or fewer if the last is `Stopped`."""


class TooManySteps(BaseException):
    """Raised in a call that passes `Variation.max_steps`. `except Exception` cannot catch it."""


class Discard(TextIOBase):
    """A text stream that throws away all that is written to it."""

    encoding = "utf-8"

    def write(self, text: str) -> int:
        """Report the text as written."""
        return len(text)

    @property
    def buffer(self) -> "Discard":
        """The stream itself, for code that writes bytes to `sys.stdout.buffer`."""
        return self


def is_started(name: str, namespace: Namespace) -> bool:
    """Return whether the name is set to anything but `...` or a function that does nothing."""
    answer = namespace.get(name, ...)
    if isinstance(answer, FunctionType):
        # An empty function's bytecode is short, so most need not be disassembled.
        return len(answer.__code__.co_code) > 16 or _instructions(answer) != _instructions(
            lambda: None
        )
    return answer is not ...


def _instructions(function: Callable[..., object]) -> list[tuple[str, object]]:
    """Return a function's bytecode instructions, in a form that can be compared."""
    return [(s.opname, s.argval) for s in dis.get_instructions(function) if s.opname != "NOP"]


def define(name: str, sources: Iterable[str]) -> Any:
    """Return a function that the course's own source defines, in a namespace of its own."""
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
        self.steps = self._last_step = 0

    def call_each(
        self,
        name: str,
        batch: Sequence[bytes],
        forbidden: Sequence[str],
        clock: Clock,
        variation: Variation,
    ) -> list[Value]:
        """Call the function with each set of arguments, under the bans and the clock.

        Return one value for each call, or fewer if the last is `Stopped`.
        """
        outputs: list[Value] = []
        is_varied = variation != Variation()
        call = partial(self._varied_call, variation=variation) if is_varied else self._call
        used_before_call, half = 0.0, clock.seconds / 2
        with warnings.catch_warnings(record=True) as caught:
            let_outdated_through()
            try:
                with banned(forbidden, self.namespace), clock.running():
                    for arguments in batch:
                        used_before_call = clock.used
                        outputs.append(call(name, arguments))
                        self.after_call()
            except OutOfTime:
                stop = Stopped("time", by_this_call=used_before_call < half)
                return [*outputs[: len(batch) - 1], stop]
            except MemoryError:
                return [*outputs[: len(batch) - 1], Stopped("memory", by_this_call=True)]
        self.outdated += [str(w.message) for w in caught if issubclass(w.category, OUTDATED)][:5]
        return outputs

    def _varied_call(self, name: str, arguments: bytes, variation: Variation) -> Value:
        """Make one call, under whatever the variation asks for."""
        # NumPy's warnings are left on, since an answer may act on them. `errstate` also undoes any
        # `np.seterr` of an edited answer.
        modes: Any = {"all": "raise", "under": "ignore"} if variation.is_strict else {}
        try:
            with (
                self._defining(variation.source),
                np.errstate(**modes),
                self._counting(variation.max_steps),
            ):
                return self._watched_call(name, arguments, variation)
        except (TooManySteps, *STUDENT_ERRORS) as error:  # also from an edit that does not compile
            return Crash(type(error).__name__, kind=type(error).__name__)

    def _watched_call(self, name: str, arguments: bytes, variation: Variation) -> Value:
        """Make one call, and return its result or the log that `variation.watch` asks for."""
        functions = functions_named(variation.names, self.namespace)
        if variation.watch in ("", "copies"):
            with replacing(
                self.namespace, {n: with_copied_arguments(f) for n, f in functions.items()}
            ):
                return self._call(name, arguments)
        call = decode(arguments)
        call = call if isinstance(call, SpecialCall) else SpecialCall(call)
        if variation.watch == "shapes":
            shapes, result = ShapeLog(), None
            with replacing(self.namespace, {SHAPE_HOOK: shapes.record}), suppress(*STUDENT_ERRORS):
                result = self.namespace[name](*call.arguments, **call.keywords)
            return shapes.report(result)
        log = CallLog()
        given = zip(variation.parameters, call.arguments, strict=False)
        values = [log.wrap(n, value) if callable(value) else value for n, value in given]
        with replacing(self.namespace, {n: log.wrap(n, f) for n, f in functions.items()}):
            self.namespace[name](*values, **call.keywords)
        return Items(log.calls)

    def _defining(self, source: str) -> AbstractContextManager[None]:
        """Return a context in which what the source defines replaces the student's own."""
        defined: Namespace = {}
        exec(source, self.namespace, defined)
        return replacing(self.namespace, defined)

    @contextmanager
    def _counting(self, max_steps: int) -> Iterator[None]:
        """Count the block's steps, and raise `TooManySteps` past `max_steps` (0: do neither)."""

        def count(frame: FrameType, *_: object) -> Any:
            self.steps += 1
            is_students = frame.f_globals is self.namespace
            if is_students and self.steps > self._last_step:  # a library is left to finish
                raise TooManySteps
            return count if is_students else None

        self._last_step, previous = self.steps + max_steps, sys.gettrace()
        try:
            sys.settrace(count if max_steps else previous)
            yield
        finally:
            sys.settrace(previous)

    def _call(self, name: str, arguments: bytes, is_retry: bool = False) -> Value:
        """Return the result of one call, or its error. Without arguments, only read the name."""
        values = decode(arguments) if arguments else None
        try:
            if values is None:
                return plain(self.namespace[name] if is_started(name, self.namespace) else ...)
            if name not in self.namespace:
                raise NameError(f"name {name!r} is not defined")
            if isinstance(values, SpecialCall):
                result = self.namespace[name](*values.arguments, **values.keywords)
                if values.watched:
                    return plain(_changed_parameters(decode(arguments), values))
                return plain(requested_view(values, result))
            return plain(self.namespace[name](*values))
        except MemoryError:
            raise
        except Warning as warning:  # a filter made it an error, but a right value is still right
            if is_retry:
                return self.describe(warning)
            if isinstance(warning, OUTDATED) and not self.outdated:
                self.outdated.append(str(warning))
            with warnings.catch_warnings(action="ignore"):
                return self._call(name, arguments, is_retry=True)
        except STUDENT_ERRORS as error:
            return self.describe(error)

    def describe(self, error: BaseException) -> Crash:
        """Return the error with the student's line that led to it, and no frame of the grader's."""
        place = line = details = ""
        for frame, number in traceback.walk_tb(error.__traceback__):
            file = frame.f_code.co_filename
            is_students = frame.f_globals is self.namespace or os.path.dirname(file) == self.folder
            if is_students and (code := linecache.getline(file, number).strip()[:MAX_TEXT]):
                line, place = code, f"{self._place(file, number)}: {code}"
                details = _describe_names_on(line, frame)
        kind = "" if isinstance(error, NotAllowed) else type(error).__name__
        message = self._stable_message(error)
        text = f"{kind}: {message}" if kind else message
        return Crash(text, place, is_lack(error), details, self._why_missing(error), kind, line)

    def _stable_message(self, error: BaseException) -> str:
        """Return the error's message, without what differs between machines or between runs."""
        # This runs in the student's time, so a huge message is cut before it is searched. The cut
        # leaves room for the paths that are taken out below.
        message = str(error)[: 100 * MAX_TEXT]
        if isinstance(error, RecursionError):  # its wording depends on where the stack ran out
            message = "the limit on the depth of recursion was reached"
        elif isinstance(error, SystemExit):
            message = "exit() was called"
        elif isinstance(error, ImportError) and error.path:  # a path on the grader's machine
            message = message.replace(f" ({error.path})", "")
        message = message.replace(self.folder + os.sep, "")[:MAX_TEXT]
        message = re.sub(r"0x[0-9a-f]{6,}", "0x...", message)  # addresses in memory
        return message.encode(errors="replace").decode()

    def _why_missing(self, error: BaseException) -> Literal["", "import", "version"]:
        """Return whether a name is missing for want of an import, or of another version."""
        if isinstance(error, NameError) and not isinstance(error, UnboundLocalError):
            texts = ("".join(linecache.getlines(file)) for file in self.sources)
            if error.name and any(_imports(text, error.name) for text in texts):
                return "import"
        return "version" if is_name_of_other_version(error, self.namespace) else ""

    def _place(self, file: str, line: int) -> str:
        """Return where a line of compiled code is for the student, such as "cell 3, line 2"."""
        if code := self.sources.get(file):
            return f"{code.place}, line {code.first_line + line - 1}"
        in_kernel = "ipykernel" in file or "ipython-input" in file
        return f"{'its cell' if in_kernel else os.path.basename(file)}, line {line}"


def _imports(source: str, name: str) -> bool:
    """Return whether this code has an import that should set that name."""
    if name not in source or "import" not in source:
        return False
    try:
        imports = [s for s in ast.parse(source).body if isinstance(s, ast.Import | ast.ImportFrom)]
    except UNPARSABLE:
        return False
    return any(name == (a.asname or a.name.partition(".")[0]) for s in imports for a in s.names)


def _changed_parameters(before: SpecialCall, after: SpecialCall) -> list[str]:
    """Return the watched parameters whose arguments differ after the call."""
    return [
        name
        for name, place in after.watched.items()
        if was_changed(before.argument(place), after.argument(place))
    ]


def _describe_names_on(line: str, frame: FrameType) -> str:
    """Return what a line's names hold, such as "`X` is an array of shape (3, 2), `n` is 3"."""
    phrases = []
    for name in dict.fromkeys(_VARIABLE_NAME.findall(line.partition("#")[0])):
        is_local = name in frame.f_locals and frame.f_locals is not frame.f_globals
        if not is_local and name not in frame.f_globals:
            continue
        value = frame.f_locals[name] if is_local else frame.f_globals[name]
        if what := _describe_value(value, is_local):
            origin = "" if is_local else " from outside the function"
            phrases.append(f"`{name}` is {what}{origin}")
    return ", ".join(phrases[:MAX_NAMES_DESCRIBED]).encode(errors="replace").decode()


def _describe_value(value: Any, is_local: bool) -> str:
    """Return a value's shape or length, or the value if it is small. Return "" for any other."""
    kind = type(value).__name__
    if isinstance(value, np.ndarray) or kind in ("DataFrame", "Series"):
        noun = "an array" if kind == "ndarray" else f"a {kind}"
        return f"{noun} of shape {value.shape}"
    if type(value) in (list, tuple, dict, set, range):
        return f"a {kind} of length {len(value)}"
    if isinstance(value, BuiltinMethodType | MethodType) and is_local:
        return f"the method `{value.__name__}`, which has not been called"
    if isinstance(value, float):
        return f"the float {float(f'{value:.6g}')}"
    if isinstance(value, np.number):
        return repr(value.item())[:40]
    is_small_int = isinstance(value, int) and abs(value) < 2**63
    if value is None or isinstance(value, str) or is_small_int:
        return repr(value)[:40]
    return ""


class LocalRunner:
    """Runs an answer that already lives in this process, as in a student's kernel."""

    def __init__(
        self, namespace: Namespace, name: str, seconds: float, forbidden: Sequence[str]
    ) -> None:
        self.caller = Caller(namespace)
        self.name, self.forbidden = name, forbidden
        self.seconds = self.seconds_left = seconds
        self.variation, self.steps = Variation(), 0
        for routine in forbidden:  # a ban takes hold only in a module that is loaded
            with suppress(ImportError):
                import_module(routine.split(":")[0])

    def run(self, batch: Sequence[bytes]) -> list[Value]:
        """Return one value for each call, or fewer if the last is `Stopped`.

        All batches share the time limit, which starts afresh after a stop.
        """
        clock = Clock(self.seconds_left, DRAWING_SECONDS)
        with redirect_stdout(Discard()), redirect_stderr(Discard()), students_settings():
            outputs = self.caller.call_each(self.name, batch, self.forbidden, clock, self.variation)
        self.steps, self.caller.steps = self.steps + self.caller.steps, 0
        is_stopped = isinstance(outputs[-1], Stopped)
        self.seconds_left = self.seconds if is_stopped else self.seconds_left - clock.used
        return outputs
