"""The Linux rules around a child: what it may read, which system calls it may make, and limits."""

import errno
import fcntl
import os
import resource
import site
import socket
import sys
import sysconfig
from collections.abc import Iterator
from contextlib import suppress
from importlib import metadata
from pathlib import Path

import landlockpy
import seccompy
from landlockpy import AccessFS
from seccompy import Action, ArgCmp, CmpOp

from logitlab.sandbox.file_requests import MAX_FILE_BYTES

COURSE_PACKAGES = ("logitlab", "logitref")
NOBODY = 65534  # the user and group ids of `nobody`
MAX_OPEN_FILES = 64
_CLONE_THREAD = 0x10000
_O_PATH = 0o10000000
_FIOCLEX, _FIONBIO = 0x5451, 0x5421  # ioctl requests: close on exec, and do not block
_SYSTEM_PATHS = ["/lib", "/lib64", "/usr/lib", "/usr/lib64", "/dev/urandom"]
_SYSTEM_PATHS += ["/usr/share/zoneinfo", "/usr/share/fonts", "/usr/local/share/fonts"]

# Enough to compute, to read files, to fill those that the judge has opened, and to run threads and
# asyncio. Every other call is refused: connections, new processes, signals to anyone, tracing,
# opening a file to write, and any change to a folder or to a file's mode, owner or times.
_HARMLESS_CALLS = """
    read readv pread64 write writev lseek close dup dup2 dup3 getdents64 getcwd chdir fchdir
    stat lstat fstat newfstatat statx access faccessat faccessat2 readlink readlinkat
    brk mmap munmap mremap mprotect madvise mbind membarrier
    futex set_robust_list rseq sched_yield sched_getaffinity exit exit_group restart_syscall
    rt_sigaction rt_sigprocmask rt_sigreturn sigaltstack setitimer getitimer alarm
    clock_gettime clock_getres gettimeofday time times getrusage nanosleep clock_nanosleep
    poll ppoll select pselect6 getpid gettid getuid geteuid getgid getegid uname sysinfo getrandom
    pwrite64 ftruncate fsync fdatasync recvmsg recvfrom getsockname umask
    epoll_create1 epoll_ctl epoll_wait epoll_pwait
""".split()  # noqa: SIM905


class Confinement:
    """The rules for a child. The fork server works them out once, and each child enters them."""

    def __init__(
        self, scratch: Path, private: list[Path], memory_mb: int, must_confine: bool
    ) -> None:
        self.memory_mb, self.calls = memory_mb, _system_call_filter()
        self.reading = _reading_rules(scratch, private) if _has_landlock() else None
        self.as_nobody = must_confine and not self.reading and os.geteuid() == 0

    def enter(self) -> None:
        """Put this process under the limits and the rules, for good."""
        _set_limits(_address_space() + self.memory_mb * 2**20)
        if self.reading:
            with self.reading:
                self.reading.restrict()
        if self.as_nobody:
            os.setgroups([])
            os.setgid(NOBODY)
            os.setuid(NOBODY)
        if self.calls:
            self.calls.load()


def _has_landlock() -> bool:
    try:
        return landlockpy.supported()
    except landlockpy.LandlockError:  # a container's own filter may refuse even the question
        return False


def _reading_rules(scratch: Path, private: list[Path]) -> landlockpy.Ruleset:
    """Return rules that allow reading only Python, its libraries and the scratch folder.

    What is `private`, and the course's own packages, cannot be read even if they lie within those.
    """
    base = {"base": sys.base_prefix, "platbase": sys.base_exec_prefix}
    package_folders = [
        Path(path)
        for path in (
            *site.getsitepackages(),
            site.getusersitepackages(),
            sysconfig.get_path("purelib", vars=dict(base)),
        )
    ]
    libraries = [*package_folders, *(Path(root, "lib") for root in base.values())]
    libraries += [Path(sysconfig.get_path("stdlib")), *map(Path, _SYSTEM_PATHS)]
    on_path = [Path(path) for path in os.environ.get("PYTHONPATH", "").split(os.pathsep) if path]
    libraries += [path for folder in on_path for path in _installed_in(folder)]
    course = [parent / name for parent in package_folders + on_path for name in COURSE_PACKAGES]
    hidden = {path.resolve() for path in [*private, *course] if path.exists()}
    # landlockpy needs this flag. A Python built for old systems, as conda's 3.11.0 is, lacks it.
    vars(os).setdefault("O_PATH", _O_PATH)
    rules = landlockpy.Ruleset()
    for root in {path.resolve() for path in libraries if path.exists()}:
        if root.is_dir():
            rules.allow_path(root, AccessFS.READ_DIR)  # Python lists a folder to import from it
        for path in _all_but(root, hidden):
            rules.allow_path(path, AccessFS.READ_FILE)
    for folder in on_path:
        if any(_installed_in(folder)):
            rules.allow_path(folder, AccessFS.READ_DIR)
    rules.allow_path(scratch, AccessFS.READ_FILE | AccessFS.READ_DIR)
    rules.allow_path(os.devnull, AccessFS.READ_FILE)
    return rules


def _installed_in(folder: Path) -> set[Path]:
    """Return only what an installer put into a folder on PYTHONPATH, which may hold more."""
    distributions = metadata.distributions(path=[str(folder)])
    names = {file.parts[0] for found in distributions for file in found.files or ()}
    return {folder / name for name in names - {"..", "/"}}


def _all_but(root: Path, hidden: set[Path]) -> Iterator[Path]:
    """Yield paths that together cover `root`, apart from what is `hidden`.

    Landlock can only allow, so a folder with something hidden in it is allowed entry by entry.
    """
    if root in hidden:
        return
    if not any(root in path.parents for path in hidden):
        yield root
        return
    for entry in root.iterdir():
        if not entry.is_symlink():  # it could lead back to what is hidden
            yield from _all_but(entry, hidden)


def _system_call_filter() -> seccompy.Filter | None:
    """Return the filter that allows only harmless system calls, or None if seccomp is missing.

    It is compiled once, and each child loads its own copy.
    """
    if not seccompy.supported():
        return None
    rules = seccompy.Filter(default=Action.ERRNO | errno.EPERM)

    def allow(name: str, *conditions: ArgCmp) -> None:
        with suppress(ValueError):  # Arm lacks the older calls
            rules.allow(name, args=conditions)

    for name in _HARMLESS_CALLS:
        allow(name)
    writing = os.O_ACCMODE | os.O_CREAT | os.O_TRUNC
    allow("open", ArgCmp(1, CmpOp.MASKED_EQ, 0, mask=writing))
    allow("openat", ArgCmp(2, CmpOp.MASKED_EQ, 0, mask=writing))
    allow("clone", ArgCmp(0, CmpOp.MASKED_EQ, _CLONE_THREAD, mask=_CLONE_THREAD))
    rules.errno("clone3", errno.ENOSYS)  # its flags cannot be inspected; the C library falls back
    allow("prlimit64", ArgCmp(2, CmpOp.EQ, 0))  # reading a limit, not setting one
    for request in (_FIOCLEX, _FIONBIO):
        allow("ioctl", ArgCmp(1, CmpOp.EQ, request))
    # A pair of streams is joined only to itself, and without an address nothing else is reached.
    streams = ArgCmp(1, CmpOp.MASKED_EQ, socket.SOCK_STREAM, mask=0xF)
    allow("socketpair", ArgCmp(0, CmpOp.EQ, socket.AF_UNIX), streams)
    allow("sendto", ArgCmp(4, CmpOp.EQ, 0))
    for command in (fcntl.F_GETFD, fcntl.F_SETFD, fcntl.F_GETFL, fcntl.F_DUPFD_CLOEXEC):
        allow("fcntl", ArgCmp(1, CmpOp.EQ, command))
    assert rules.program
    return rules


def _address_space() -> int:
    """Return the bytes of virtual memory that this process has now."""
    with open("/proc/self/statm", "rb") as sizes:  # as text, each child would import a codec
        return int(sizes.read().split()[0]) * resource.getpagesize()


def _set_limits(memory_bytes: int) -> None:
    for limit, wanted in (
        (resource.RLIMIT_FSIZE, MAX_FILE_BYTES),
        (resource.RLIMIT_AS, memory_bytes),
        (resource.RLIMIT_NOFILE, MAX_OPEN_FILES),
        (resource.RLIMIT_CORE, 0),
    ):
        ceiling = resource.getrlimit(limit)[1]
        value = wanted if ceiling == resource.RLIM_INFINITY else min(wanted, ceiling)
        resource.setrlimit(limit, (value, value))
