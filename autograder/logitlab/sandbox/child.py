"""The student's side of the wire: load statements, then answer batches of calls."""

import __future__

import linecache
import os
import random
import sys
from collections.abc import Callable
from types import ModuleType
from typing import IO, Any

from msgspec import msgpack

from logitlab.kit.bans import NotAllowed, banned_later
from logitlab.kit.calling import Caller, OutOfTime, define
from logitlab.kit.values import Other, Stopped, Value
from logitlab.sandbox.wire import HEADER_BYTES, MAX_REPLY_BYTES, Batch, Load, Reply, frame
from logitlab.submission import Code

_REQUESTS = msgpack.Decoder(Load | Batch)


def serve(reader: IO[bytes], writer: IO[bytes]) -> None:
    def receive() -> Any:
        size = int.from_bytes(reader.read(HEADER_BYTES))
        return _REQUESTS.decode(reader.read(size)) if size else None

    def reply(outputs: list[Value]) -> None:
        message = frame(Reply(outputs, caller.seconds_inside))
        if len(message) > MAX_REPLY_BYTES:
            message = frame(Reply([Other("something far too large")] * len(outputs)))
        caller.seconds_inside = 0.0
        writer.write(message)
        writer.flush()

    random.seed(0)
    load: Load = receive()
    sys.modules["__main__"] = ModuleType("__main__")  # dataclasses look names up there
    caller = Caller(vars(sys.modules["__main__"]), load.seconds)
    with banned_later(load.forbidden):
        _load(load, caller, reply)
    while batch := receive():
        reply(caller.call_each(batch.name, batch.calls, load.forbidden))


def _load(load: Load, caller: Caller, reply: Callable[[list[Value]], None]) -> None:
    namespace = caller.namespace
    replacements = {name: define(name, sources) for name, sources in load.replacements.items()}
    namespace.update(replacements)
    functions = {}
    for statement in load.statements:
        outcome = _run(statement, caller)
        for name in load.functions:
            if callable(namespace.get(name)):
                functions[name] = namespace[name] = replacements.get(name, namespace[name])
        reply([outcome])
    namespace.update(functions)  # `aic = aic(llf, k)` in a later cell is a slip, not a new answer


def _run(statement: Code, caller: Caller) -> Value:
    above = statement.first_line - 1
    entry: Any = linecache.cache.setdefault(statement.place, (0, None, [], statement.place))
    known_lines = entry[2]
    known_lines += [""] * (above - len(known_lines))
    known_lines[above:] = statement.source.split("\n")
    try:
        with caller.clock(), caller.stopwatch():
            flags = __future__.annotations.compiler_flag  # a wrong annotation is no wrong answer
            code = compile("\n" * above + statement.source, statement.place, "exec", flags)
            exec(code, caller.namespace)
    except OutOfTime:
        return Stopped("time")
    except MemoryError:
        return Stopped("memory")
    except (Exception, SystemExit, NotAllowed) as error:
        return caller.describe(error)
    return Other("None")


def silence_standard_streams() -> None:
    null = os.open(os.devnull, os.O_RDWR)
    for stream in (0, 1, 2):
        os.dup2(null, stream)
    os.close(null)
