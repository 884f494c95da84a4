"""Set how often a process of ours looks for garbage."""

import gc


def collect_garbage_rarely() -> None:
    """Make this process look for garbage less often than Python does.

    Most of its objects belong to modules and banks and last to the end, so the search is waste.
    """
    gc.set_threshold(100_000)
