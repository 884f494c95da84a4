"""A fault of the machine that grades. It says nothing about an answer, so it must give no score."""

import errno
import os

_SHORTAGES = {errno.ENOSPC, errno.EDQUOT, errno.EMFILE, errno.ENFILE, errno.ENOMEM, errno.EAGAIN}


class MachineFault(Exception):
    """Not an `OSError`, so that code which passes over a bad file cannot swallow it."""


def is_shortage(error: BaseException) -> bool:
    """Whether the system has run out of disk, descriptors, memory or processes."""
    return isinstance(error, OSError) and error.errno in _SHORTAGES


def raise_if_shortage(error: OSError, doing: str) -> None:
    """For a handler that would otherwise blame the file, or whoever named it."""
    if is_shortage(error):
        raise MachineFault(f"Cannot {doing}: {os.strerror(error.errno or 0)}.") from error
