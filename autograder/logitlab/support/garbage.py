"""Decide when a process of ours looks for garbage."""

import gc


def collect_garbage_rarely() -> None:
    """Make this process look for garbage less often than Python does.

    Most of its objects belong to modules and banks and last to the end, so the search is waste.
    """
    gc.set_threshold(100_000)


def collect_recent_garbage() -> None:
    """Free the garbage made since the last call. A long loop calls this after each piece of work.

    Python counts objects and not bytes, so a few cycles that hold a whole notebook would pile up.
    """
    gc.collect(generation=1)
