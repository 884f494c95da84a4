"""The child's main loop: run statements, read variables and call functions, as the judge asks."""

import os
from collections.abc import Callable
from functools import partial
from typing import IO

from msgspec import msgpack

from ..calling.bans import install_guards
from ..calling.caller import STUDENT_ERRORS, Caller, define
from ..calling.cpu_limit import Clock, OutOfTime
from ..environment.lacks import Limit
from ..kernel.namespace import read_variable
from ..plain_data.values import Other, Stopped, Value
from . import limits_met, surroundings
from .shell import NotebookShell, close_figures
from .wire import HEADER_BYTES, MAX_REPLY_BYTES, Batch, Execute, Read, Reply, SetUp, frame

_REQUESTS = msgpack.Decoder(SetUp | Execute | Batch | Read)


def serve(shell: NotebookShell, reader: IO[bytes], writer: IO[bytes]) -> None:
    """Answer each request from `reader` on `writer`, until the judge closes its end."""

    def send(reply: Reply, max_bytes: int = MAX_REPLY_BYTES) -> None:
        reply.limit = None if reply.is_drawing else limits_met.take()
        message = frame(reply)
        if len(message) > max_bytes:
            reply.outputs = [Other("something far too large")] * len(reply.outputs)
            message = frame(Reply(reply.outputs, limit=Limit.REPLY_SIZE))
        writer.write(message)
        writer.flush()

    grader, caller = surroundings.QuietGrader(), Caller(shell.user_ns, close_figures)
    caller.sources = shell.compile.sources
    models = {}
    while size := int.from_bytes(reader.read(HEADER_BYTES)):
        match _REQUESTS.decode(reader.read(size)):
            case SetUp(forbidden, replacements, modules, is_strict):
                surroundings.install(grader, modules, is_strict=is_strict)
                install_guards(forbidden)
                models = {name: define(name, sources) for name, sources in replacements.items()}
                shell.user_ns.update(models)
            case Execute() as request:
                grader.checked.clear()
                clock = Clock(request.seconds)
                outcome = _run_within(clock, caller, partial(_execute, shell, request))
                shell.user_ns.update(models)
                send(Reply([outcome], clock.used, list(dict.fromkeys(grader.checked))))
            case Read(name, max_entries, seconds) as request:
                reading = partial(read_variable, shell.user_ns, name, max_entries)
                clock = Clock(seconds)
                send(
                    Reply([_run_within(clock, caller, reading)], clock.used),
                    request.max_reply_bytes,
                )
            case Batch() as request:
                _call_batches(caller, request, send)


def _call_batches(caller: Caller, request: Batch, send: Callable[[Reply], None]) -> None:
    """Send a reply for the batch, and for each that follows it until a call is stopped."""
    seconds, drawing_seconds = request.seconds, request.drawing_seconds
    for calls in [request.calls, *request.following]:
        clock = Clock(seconds, drawing_seconds, lambda: send(Reply([], is_drawing=True)))
        caller.steps = 0
        outputs = caller.call_each(request.name, calls, request.forbidden, clock, request.variation)
        reply = Reply(outputs, clock.used, steps=caller.steps)
        send(reply)
        # The judge goes by the reply as it was sent, and `send` replaces one that is too large.
        if isinstance(reply.outputs[-1], Stopped):
            return
        seconds = max(seconds - reply.seconds, 0)
        drawing_seconds = max(drawing_seconds - clock.drawn, 0)


def _execute(shell: NotebookShell, request: Execute) -> Value:
    shell.execute(request.code, request.cell, request.starts_cell, request.ends_cell)
    return Other("None")


def _run_within(clock: Clock, caller: Caller, work: Callable[[], Value]) -> Value:
    """Return what `work` returns within the clock's time, or else its error or why it stopped."""
    try:
        with clock.running():
            return work()
    except OutOfTime:
        return Stopped("time")
    except MemoryError:
        return Stopped("memory")
    except (*STUDENT_ERRORS, KeyboardInterrupt) as error:
        return caller.describe(error)


def silence_standard_streams() -> None:
    """Point standard input, output and error at the null device."""
    null = os.open(os.devnull, os.O_RDWR)
    for stream in (0, 1, 2):
        os.dup2(null, stream)
    os.close(null)
