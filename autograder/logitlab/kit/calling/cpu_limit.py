"""A limit on CPU time, which does not count the time spent drawing plots and progress bars.

Loading a library is treated as drawing too. An answer may import one that the student's kernel has
not loaded yet, and the first import after installing it can take longer than the whole limit.
"""

import _thread
import signal
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import FrameType

DRAWING_SECONDS = 30  # for one exercise, beside its own limit

_TICK = getattr(signal, "SIGPROF", signal.SIGTERM)  # Windows never sends SIGTERM itself
_TICK_SECONDS = 0.02
_DRAWING = ("matplotlib", "seaborn", "tqdm", "pandas.plotting", "PIL", "IPython.core.display")
_IMPORTING = "importlib._bootstrap"


class OutOfTime(BaseException):
    """Not an `Exception`, so that a student's `except Exception` cannot swallow it."""


class Clock:
    """Counts this process's CPU time from when it is made, and stops code that takes too much."""

    def __init__(
        self, seconds: float, drawing_seconds: float = 0, on_drawing: Callable[[], object] = tuple
    ) -> None:
        """Allow `seconds`, and up to `drawing_seconds` more while it draws or imports.

        `on_drawing` is called once, when drawing is first noticed.
        """
        self.seconds, self.drawing_seconds, self.on_drawing = seconds, drawing_seconds, on_drawing
        self.drawn, self._is_running = 0.0, False
        self._started = self._last_tick = time.process_time()

    @property
    def used(self) -> float:
        """The CPU seconds so far, apart from drawing."""
        return time.process_time() - self._started - self.drawn

    @contextmanager
    def running(self) -> Iterator[None]:
        """Raise `OutOfTime` in the block once the time is up, if this is the main thread."""
        if threading.current_thread() != threading.main_thread():
            yield
            return
        previous = signal.signal(_TICK, self._tick)
        try:
            with _ticks_from_a_timer() if hasattr(signal, "setitimer") else _ticks_from_a_thread():
                try:
                    self._is_running = True
                    yield
                finally:
                    self._is_running = False
        finally:
            signal.signal(_TICK, previous)

    def _tick(self, _: int, frame: FrameType | None) -> None:
        """Handle the timer's signal: count any time spent drawing, and raise if the time is up."""
        now = time.process_time()
        if self.drawn < self.drawing_seconds and _is_drawing(frame):
            if not self.drawn:
                self.on_drawing()
            self.drawn += now - self._last_tick
        self._last_tick = now
        # Raising within this module or `contextlib` could keep the timer from being switched off.
        is_stopping = frame and frame.f_globals.get("__name__") in (__name__, "contextlib")
        if self._is_running and self.used > self.seconds and not is_stopping:
            raise OutOfTime  # again at each tick, in case a bare `except:` swallows it


@contextmanager
def _ticks_from_a_timer() -> Iterator[None]:
    """Have the system send a signal after every `_TICK_SECONDS` of CPU time."""
    signal.setitimer(signal.ITIMER_PROF, _TICK_SECONDS, _TICK_SECONDS)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)


@contextmanager
def _ticks_from_a_thread() -> Iterator[None]:
    """Have a thread imitate the timer's signal, since Windows has no such timer."""
    done = threading.Event()

    def tick() -> None:
        while not done.wait(_TICK_SECONDS):
            _thread.interrupt_main(_TICK)

    ticker = threading.Thread(target=tick, daemon=True)
    ticker.start()
    try:
        yield
    finally:
        done.set()
        ticker.join()


def _is_drawing(frame: FrameType | None) -> bool:
    """Return whether this frame, or any that called it, is drawing or importing."""
    modules = (*_DRAWING, _IMPORTING)
    while frame and not str(frame.f_globals.get("__name__")).startswith(modules):
        frame = frame.f_back
    return frame is not None
