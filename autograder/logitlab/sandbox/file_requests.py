"""A child's side of its scratch folder: Python's calls that write become requests to the judge."""

import builtins
import errno
import io
import os
import socket
import sqlite3
import sys
import threading
from collections.abc import Callable
from functools import partial
from typing import Any, Literal
from urllib.parse import quote

from msgspec import Struct, msgpack

MAX_REQUEST_BYTES = 10_000
MAX_FILE_BYTES = 50_000_000

Action = Literal["open", "mkdir", "unlink", "rmdir", "rename", "touch"]

_real_open, _real_os_open = io.open, os.open
_one_at_a_time = threading.Lock()
_channel: socket.socket | None = None
_on_refusal: Callable[[OSError], object] = repr


class FileRequest(Struct, array_like=True):
    """One change that a child asks the judge to make in the scratch folder."""

    action: Action
    path: bytes
    target: bytes = b""  # the new path, for "rename"
    flags: int = 0  # those of `os.open`, for "open"


def prepare() -> None:
    """Replace `open` with one that can ask the judge, once `connect` has been called.

    Call it before any library is loaded, since some keep their own reference to `open`.
    """
    vars(builtins)["open"] = vars(io)["open"] = _open


def connect(channel: socket.socket, on_refusal: Callable[[OSError], object]) -> None:
    """Send all writing to the judge. `on_refusal` hears of each error before it is raised."""
    global _channel, _on_refusal
    _channel, _on_refusal = channel, on_refusal
    vars(os).update(open=_os_open, mkdir=_mkdir, unlink=_unlink, remove=_unlink, rmdir=_rmdir)
    vars(os).update(rename=_rename, replace=_rename, chmod=_touch, utime=_touch)
    # These open their files from C. `shelve` then falls back on Python, and SQLite on memory.
    sys.modules.update(dict.fromkeys(["_dbm", "_gdbm", "dbm.sqlite3"]))  # type: ignore[arg-type]
    vars(sqlite3)["connect"] = partial(_connect_in_memory, sqlite3.connect, {})


def _connect_in_memory(
    connect: Any, kept: dict[str, Any], database: Any, *arguments: Any, **options: Any
) -> Any:
    """Stand in for `sqlite3.connect`, with a copy in memory of each database file.

    `kept` holds one connection to each copy.
    """
    if database in ("", ":memory:") or options.get("uri"):
        return connect(database, *arguments, **options)
    address = f"file:{quote(os.path.abspath(database))}?mode=memory&cache=shared"
    if address not in kept:  # such a database lasts as long as one connection to it does
        kept[address] = connect(address, uri=True)
        if os.path.isfile(database):
            on_disk = connect(f"file:{quote(os.fspath(database))}?immutable=1", uri=True)
            on_disk.backup(kept[address])
            on_disk.close()
    return connect(address, *arguments, **options, uri=True)


def _open(file: Any, mode: str = "r", *arguments: Any, **options: Any) -> Any:
    """Stand in for `open`, and have the judge open any file that is to be written."""
    if _channel and set(mode) & set("wax+") and not options.get("opener"):
        options["opener"] = _os_open
    return _real_open(file, mode, *arguments, **options)


def _os_open(path: Any, flags: int, mode: int = 0o777, *, dir_fd: int | None = None) -> int:
    if not flags & (os.O_ACCMODE | os.O_CREAT | os.O_TRUNC):
        return _real_os_open(path, flags, mode, dir_fd=dir_fd)
    return _ask(FileRequest("open", _absolute(path, dir_fd), flags=flags), path)[0]


def _mkdir(path: Any, mode: int = 0o777, *, dir_fd: int | None = None) -> None:
    _ask(FileRequest("mkdir", _absolute(path, dir_fd)), path)


def _unlink(path: Any, *, dir_fd: int | None = None) -> None:
    _ask(FileRequest("unlink", _absolute(path, dir_fd)), path)


def _rmdir(path: Any, *, dir_fd: int | None = None) -> None:
    _ask(FileRequest("rmdir", _absolute(path, dir_fd)), path)


def _rename(src: Any, dst: Any) -> None:
    _ask(FileRequest("rename", _absolute(src), _absolute(dst)), src)


def _touch(path: Any, *_: object, **__: object) -> None:
    """Stand in for `os.chmod` and `os.utime`, which copying a file calls. Neither takes effect."""
    _ask(FileRequest("touch", _absolute(path)), path)


def _absolute(path: Any, dir_fd: int | None = None) -> bytes:
    start = os.getcwd() if dir_fd is None else os.readlink(f"/proc/self/fd/{dir_fd}")
    return os.path.join(os.fsencode(start), os.fsencode(path))


def _ask(request: FileRequest, path: Any) -> list[int]:
    """Send a request to the judge, and return the descriptors that it opened.

    If the judge refuses, raise the `OSError` that the real call would raise for `path`.
    """
    assert _channel
    with _one_at_a_time:
        _channel.send(msgpack.encode(request))
        answer, descriptors, _, _ = socket.recv_fds(_channel, 16, 1)
    code = int(answer)
    if not code and request.action == "open" and not descriptors:  # the child had no room for it
        code = errno.EMFILE
    if code:
        error = OSError(code, os.strerror(code), os.fspath(path))
        _on_refusal(error)
        raise error
    return descriptors
