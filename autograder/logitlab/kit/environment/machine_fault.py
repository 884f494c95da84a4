"""A fault of the machine that grades. It says nothing about an answer, so it must give no score."""

import errno
import os

_SHORTAGES = {errno.ENOSPC, errno.EDQUOT, errno.EMFILE, errno.ENFILE, errno.ENOMEM, errno.EAGAIN}


class MachineFault(Exception):
    """Raised when the machine fails, as when its disk is full.

    It is not an `OSError`, so that code which skips an unreadable file cannot swallow it.
    """


def is_shortage(error: BaseException) -> bool:
    """Return whether the system has run out of disk, file descriptors, memory or processes."""
    return isinstance(error, OSError) and error.errno in _SHORTAGES


def raise_if_shortage(error: OSError, doing: str) -> None:
    """Raise `MachineFault` if the error is a shortage. `doing` completes "Cannot ...".

    Call it first in an `except OSError` that would otherwise blame the file or the student.
    """
    if is_shortage(error):
        raise MachineFault(f"Cannot {doing}: {os.strerror(error.errno or 0)}.") from error
