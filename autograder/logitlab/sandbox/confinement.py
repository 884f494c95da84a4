"""The Linux rules around a child: what it may read, which system calls it may make, and limits."""

import errno
import fcntl
import math
import os
import resource
import site
import sys
import sysconfig
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import landlockpy
import seccompy
from landlockpy import AccessFS
from seccompy import Action, ArgCmp, CmpOp

from logitlab.sandbox.inert import COURSE_PACKAGES

NOBODY = 65534
MAX_OPEN_FILES = 64
_CLONE_THREAD = 0x10000
_FIOCLEX = 0x5451
_SYSTEM_PATHS = ["/lib", "/lib64", "/usr/lib", "/usr/lib64", "/usr/share/zoneinfo", "/dev/urandom"]

# Enough to compute, to read files and to run threads. Every other call is refused: sockets, new
# processes, signals to anyone, tracing, and any change to a file or to its mode, owner or times.
_HARMLESS_CALLS = """
    read readv pread64 write writev lseek close dup dup2 dup3 getdents64 getcwd chdir fchdir
    stat lstat fstat newfstatat statx access faccessat faccessat2 readlink readlinkat
    brk mmap munmap mremap mprotect madvise mbind membarrier
    futex set_robust_list rseq sched_yield sched_getaffinity exit exit_group restart_syscall
    rt_sigaction rt_sigprocmask rt_sigreturn sigaltstack setitimer getitimer alarm
    clock_gettime clock_getres gettimeofday time times getrusage nanosleep clock_nanosleep
    poll ppoll select pselect6 getpid gettid getuid geteuid getgid getegid uname sysinfo getrandom
""".split()  # noqa: SIM905


def has_landlock() -> bool:
    return landlockpy.supported()


def restrict_reading(folder: Path, private: list[Path]) -> None:
    """From now on, only Python, its libraries and `folder` can be read, less what is private."""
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
    course = [parent / name for parent in package_folders for name in COURSE_PACKAGES]
    hidden = {path.resolve() for path in [*private, *course] if path.exists()}
    with landlockpy.Ruleset() as rules:
        for root in {path.resolve() for path in libraries if path.exists()}:
            if root.is_dir():
                rules.allow_path(root, AccessFS.READ_DIR)  # Python lists a folder to import from it
            for path in _all_but(root, hidden):
                rules.allow_path(path, AccessFS.READ_FILE)
        rules.allow_path(folder, AccessFS.READ_FILE | AccessFS.READ_DIR)
        rules.allow_path(os.devnull, AccessFS.READ_FILE | AccessFS.WRITE_FILE)
        rules.restrict()


def _all_but(root: Path, hidden: set[Path]) -> Iterator[Path]:
    """Landlock can only allow, so a folder with something hidden in it is allowed piecemeal."""
    if root in hidden:
        return
    if not any(root in path.parents for path in hidden):
        yield root
        return
    for entry in root.iterdir():
        if not entry.is_symlink():  # it could lead back to what is hidden
            yield from _all_but(entry, hidden)


def system_call_filter() -> seccompy.Filter | None:
    """Compiled once; each child loads its own copy."""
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
    allow("ioctl", ArgCmp(1, CmpOp.EQ, _FIOCLEX))
    for command in (fcntl.F_GETFD, fcntl.F_SETFD, fcntl.F_GETFL, fcntl.F_DUPFD_CLOEXEC):
        allow("fcntl", ArgCmp(1, CmpOp.EQ, command))
    assert rules.program
    return rules


def address_space() -> int:
    return int(Path("/proc/self/statm").read_text("ascii").split()[0]) * resource.getpagesize()


def set_limits(seconds: float, memory_bytes: int) -> None:
    # The child's own timer fires first. This one ends code that ignores it.
    for limit, wanted in (
        (resource.RLIMIT_CPU, math.ceil(seconds) + 1),
        (resource.RLIMIT_AS, memory_bytes),
        (resource.RLIMIT_NOFILE, MAX_OPEN_FILES),
        (resource.RLIMIT_CORE, 0),
    ):
        ceiling = resource.getrlimit(limit)[1]
        value = wanted if ceiling == resource.RLIM_INFINITY else min(wanted, ceiling)
        resource.setrlimit(limit, (value, value))


def become_nobody() -> None:
    os.setgroups([])
    os.setgid(NOBODY)
    os.setuid(NOBODY)
