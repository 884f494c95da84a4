"""Tell an error that the grader's surroundings caused from one that the student would also see."""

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
_MAX_CHAIN = 20


def is_lack(error: BaseException) -> bool:
    """Whether it asks for a library, a version, a file, a keyboard or a permission that students
    may have. An error that was raised while handling such a one counts too."""
    return any(map(_is_lack, _chain(error)))


def _is_lack(error: BaseException) -> bool:
    if isinstance(error, NotAllowed):
        return error.is_indirect
    is_refusal = isinstance(error, ImportError | OSError | EOFError)
    return is_refusal or bool(_limit(error)) or works_in_other_version(error)


def limit_behind(error: BaseException | None) -> Limit | None:
    """The limit of the grader's that led to this error, if one did."""
    return next(filter(None, map(_limit, _chain(error))), None)


def _limit(error: BaseException) -> Limit | None:
    if isinstance(error, MemoryError):
        return Limit.MEMORY
    if isinstance(error, OutOfTime):
        return Limit.TIME
    if isinstance(error, OSError):
        return _BY_ERRNO.get(error.errno or 0)
    if type(error) is RuntimeError and error.args == ("can't start new thread",):
        return Limit.THREADS  # each has a stack, which counts as memory
    return None


def _chain(error: BaseException | None) -> Iterator[BaseException]:
    """The error, and those that led to it. Even `raise ... from None` keeps them."""
    for _ in range(_MAX_CHAIN):
        if error is None:
            return
        yield error
        error = error.__cause__ or error.__context__
