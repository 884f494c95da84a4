"""Tell an error that the grader caused from one that the student's own kernel would also raise.

A lack is something that a student may have and the grader does not: a library, a version, a file, a
keyboard, a permission, or more of a resource than the grader's limits allow.
"""

import errno
from collections.abc import Iterator
from enum import StrEnum

from ..calling.bans import NotAllowed
from ..calling.cpu_limit import OutOfTime
from .other_versions import works_in_other_version


class Limit(StrEnum):
    """The grader's limits, in the words of a message."""

    TIME = "the time limit"
    MEMORY = "the memory limit"
    THREADS = "the limit on threads"
    FILE_SIZE = "the limit on the size of a file"
    ROOM = "the limit on the room for files"
    OPEN_FILES = "the limit on open files"
    REPLY_SIZE = "the limit on the size of a reply"


_BY_ERRNO = {
    errno.EFBIG: Limit.FILE_SIZE,
    errno.ENOSPC: Limit.ROOM,
    errno.EDQUOT: Limit.ROOM,
    errno.EMFILE: Limit.OPEN_FILES,
    errno.ENFILE: Limit.OPEN_FILES,
    errno.ENOMEM: Limit.MEMORY,
}
_MAX_CHAIN = 20  # errors that are followed back, since a chain can be a loop


def is_lack(error: BaseException) -> bool:
    """Return whether this error, or one that led to it, may be due to a lack of the grader's."""
    return any(map(_is_itself_a_lack, _chain(error)))


def _is_itself_a_lack(error: BaseException) -> bool:
    if isinstance(error, NotAllowed):
        # A check cell cannot see a banned routine that is reached indirectly, so it did not warn.
        return error.is_indirect
    is_refusal = isinstance(error, ImportError | OSError | EOFError)
    return is_refusal or bool(_limit_reported_by(error)) or works_in_other_version(error)


def limit_behind(error: BaseException | None) -> Limit | None:
    """Return the limit of the grader's that led to this error, or None if none did."""
    return next(filter(None, map(_limit_reported_by, _chain(error))), None)


def _limit_reported_by(error: BaseException) -> Limit | None:
    """Return the limit that this one error reports, or None."""
    if isinstance(error, MemoryError):
        return Limit.MEMORY
    if isinstance(error, OutOfTime):
        return Limit.TIME
    if isinstance(error, OSError):
        return _BY_ERRNO.get(error.errno or 0)
    # Python tells this only in words. Each thread has a stack, which counts as memory.
    if type(error) is RuntimeError and error.args == ("can't start new thread",):
        return Limit.THREADS
    return None


def _chain(error: BaseException | None) -> Iterator[BaseException]:
    """Yield the error, and then those that led to it. Even `raise ... from None` keeps them."""
    for _ in range(_MAX_CHAIN):
        if error is None:
            return
        yield error
        error = error.__cause__ or error.__context__
