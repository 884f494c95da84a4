"""A slice of a student's program, loaded in a child and ready to be called."""

from collections.abc import Collection, Mapping, Sequence
from typing import Self

from logitlab.kit.printing import printable
from logitlab.kit.values import Raised, Stopped, Value
from logitlab.kit.verdict import describe_stop
from logitlab.program.slices import Slice
from logitlab.sandbox.pool import Sandbox
from logitlab.sandbox.processes import Child
from logitlab.sandbox.wire import BadReply, Batch, Load, frame, read_reply
from logitlab.submission import Code

MAX_FAILED_LOADS = 3


class Session:
    """Starts a child when first called, and a new one after any call that never came back."""

    def __init__(
        self,
        sandbox: Sandbox,
        program: Slice,
        seconds: float,
        *,
        functions: Collection[str] = (),
        forbidden: Sequence[str] = (),
        optional: Collection[Code] = (),
        imports: Sequence[str] = (),
        replacements: Mapping[str, list[str]] | None = None,
        fatal: dict[Code, str] | None = None,
    ) -> None:
        """`functions` keep their last callable value. `optional` statements are the first to go
        when time runs out. `fatal` collects those that hung or crashed, so that none is repeated.
        """
        self.sandbox, self.program, self.seconds = sandbox, program, seconds
        self.replacements = dict(replacements or {})
        self.functions, self.forbidden = sorted({*functions, *self.replacements}), list(forbidden)
        self._optional, self._left_out = set(optional), set[Code]()
        self._failed_loads = 0
        self.imports = {*imports, *(m for s in program.statements for m in s.imports)}
        if program.names & {"__import__", "eval", "exec"}:
            self.imports.add("importlib")  # it could import anything
        self.fatal = {} if fatal is None else fatal
        self._errors: dict[Code, str] = {}
        self._child: Child | None = None
        self._last_stop = Stopped("crash")

    @property
    def problems(self) -> list[str]:
        """What went wrong in top-level statements, in the order of the file."""
        found = self._errors | self.fatal
        return [printable(found[code]) for code in self.program.code if code in found]

    def call(self, name: str, batch: Sequence[bytes]) -> list[Value]:
        while self._child is None:
            if self._failed_loads >= MAX_FAILED_LOADS:
                return [self._last_stop]
            self._load()
        self._child.write(frame(Batch(name, list(batch))))
        return self._receive(len(batch))

    def _load(self) -> None:
        skipped = self._left_out | self.fatal.keys()
        statements = [code for code in self.program.code if code not in skipped]
        self._child = self.sandbox.start_child(self.imports, self.seconds)
        load = Load(statements, self.functions, self.forbidden, self.replacements, self.seconds)
        self._child.write(frame(load))
        for code in statements:
            place = f"{code.place}, line {code.first_line}"
            match self._receive(1):
                case [Stopped() as stop]:
                    # An experiment may have used up the time that this statement needed.
                    is_first_suspect = code in self._optional and not self._failed_loads
                    if stop.cause == "time" and self._optional - skipped and not is_first_suspect:
                        self._left_out = self._optional
                    else:
                        self.fatal[code] = f"{place}: {describe_stop(stop, self.seconds)}"
                    self._failed_loads += 1
                    self._last_stop = stop
                    return
                case [Raised(error, where)]:
                    self._errors[code] = f"{where or place}: {error}"

    def _receive(self, count: int) -> list[Value]:
        """That many values, or fewer that end with the only `Stopped`."""
        assert self._child
        try:
            reply = read_reply(self._child.read)
            outputs = reply.outputs
            stops = [at for at, output in enumerate(outputs) if type(output) is Stopped]
            is_cut_short = stops == [len(outputs) - 1] and len(outputs) <= count
            if not is_cut_short and (stops or len(outputs) != count):
                raise BadReply
        except BadReply:
            child, self._child = self._child, None
            return [Stopped(child.cause_of_death())]
        self.sandbox.seconds_in_student_code += reply.seconds
        if is_cut_short:
            self.close()
        return outputs

    def close(self) -> None:
        if self._child:
            self._child.end()
            self._child = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
