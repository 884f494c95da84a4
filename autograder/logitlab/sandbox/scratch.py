"""The folder that a child works in. The child can only read it: the judge makes each change.

So keeping a child's writing inside the folder and below a size needs no mount, namespace or
Landlock, which a container may not have.
"""

import errno
import os
import secrets
import shutil
import socket
import tempfile
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from msgspec import DecodeError, msgpack

from logitlab.kit.environment.machine_fault import MachineFault, raise_if_shortage
from logitlab.kit.running.processes import write_files
from logitlab.sandbox.file_requests import MAX_REQUEST_BYTES, FileRequest

MAX_BYTES = 100_000_000  # counted whenever something is opened or made
MAX_ENTRIES = 1_000
MAX_DEPTH = 10
MIN_FREE_BYTES = 1_000_000  # with less left on the disk, a write of the child's may have failed
_OPEN_FLAGS = (
    os.O_RDONLY | os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_EXCL | os.O_TRUNC | os.O_APPEND
)


class _NoRoom(Exception):
    """The folder is at its own limit, which says nothing about the disk."""


class Scratch:
    """One worker's scratch folder, which its children use in turn."""

    def __init__(self) -> None:
        self.home = Path(tempfile.mkdtemp(prefix="logitlab-")).resolve()
        # A child that runs as `nobody` must reach the folder, but not find another worker's.
        self.folder = self.home / secrets.token_hex(16)
        self.folder.mkdir()
        self.folder.chmod(0o755)
        self.home.chmod(0o711)
        # The files that `reset` wrote, or None once a child has asked to change anything.
        self._unchanged_files: Mapping[str, bytes] | None = None

    def reset(self, files: Mapping[str, bytes]) -> None:
        """Leave these files in the folder, and nothing else."""
        if files == self._unchanged_files:
            return
        self._unchanged_files = None
        for entry in self.folder.iterdir():
            if entry.is_dir():
                shutil.rmtree(entry)
            else:
                entry.unlink()
        write_files(self.folder, files)
        for path in self.folder.rglob("*"):
            path.chmod(0o755 if path.is_dir() else 0o644)
        self._unchanged_files = files

    def check_disk(self) -> None:
        """Raise `MachineFault` if the child may have met a full disk.

        A child writes to its open files directly, so the judge would not see such an error.
        """
        if self._unchanged_files is None:
            disk = shutil.disk_usage(self.folder)
            if disk.total and disk.free < MIN_FREE_BYTES:  # some file systems state no size
                raise MachineFault("The disk that holds the temporary folder is full.")

    def serve(self, channel: socket.socket) -> bool:
        """Answer one `FileRequest`. Return False if the child has closed its end."""
        try:
            message = channel.recv(MAX_REQUEST_BYTES)
        except ConnectionError:
            return False
        self.check_disk()  # before the request removes what filled it
        opened, code = [], 0
        try:
            opened = self._carry_out(msgpack.decode(message, type=FileRequest))
        except _NoRoom:
            code = errno.ENOSPC
        except OSError as error:
            raise_if_shortage(error, "write in the temporary folder")
            code = error.errno or errno.EIO
        except (DecodeError, ValueError):
            code = errno.EINVAL
        with suppress(OSError):  # a child that does not listen gets no answer
            socket.send_fds(channel, [b"%d" % code], opened)
        for descriptor in opened:
            os.close(descriptor)
        return bool(message)

    def _carry_out(self, request: FileRequest) -> list[int]:
        """Make the change, and return the descriptors to send to the child."""
        if request.action == "open" and request.path == os.devnull.encode():
            return [os.open(os.devnull, os.O_RDWR)]
        path = self._path_inside(request.path)
        self._unchanged_files = None
        match request.action:
            case "open":
                self._require_room()
                descriptor = os.open(path, request.flags & _OPEN_FLAGS, 0o644)
                os.fchmod(descriptor, 0o755 if path.is_dir() else 0o644)
                return [descriptor]
            case "mkdir":
                self._require_room()
                path.mkdir()
                path.chmod(0o755)
            case "touch":
                path.stat()
            case "unlink":
                path.unlink()
            case "rmdir":
                path.rmdir()
            case "rename":
                target = self._path_inside(request.target)
                if path.is_dir() and len(target.parts) > len(path.parts):  # it could pass MAX_DEPTH
                    raise PermissionError(errno.EPERM, "")
                path.replace(target)
        return []

    def _path_inside(self, name: bytes) -> Path:
        """Return the path, or raise `OSError` unless it is inside the folder and not too deep.

        No link can be made in the folder, so a path that reads as inside it is inside it.
        """
        path = Path(os.path.normpath(os.fsdecode(name)))
        if path == self.folder:
            raise FileExistsError(errno.EEXIST, "")
        if self.folder not in path.parents[:MAX_DEPTH]:
            raise PermissionError(errno.EPERM, "")
        return path

    def _require_room(self) -> None:
        sizes = [path.stat().st_size for path in self.folder.rglob("*")]
        if len(sizes) >= MAX_ENTRIES or sum(sizes) >= MAX_BYTES:
            raise _NoRoom
