"""Student code gains nothing and harms nothing. Every target here is made by the test itself."""

import os
import shutil
import socket
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

import pytest
import tqdm

import logitref
from logitlab.assignment import paths
from logitlab.grading.grader import open_sandbox
from logitlab.kit.running.processes import FIXED_VARIABLES


def outcome(hw1, statement):
    """What one statement does inside an answer: its error, or "allowed"."""
    cell = f"import os\ndef bernoulli_mle(y):\n    {statement}\n    raise ValueError('allowed')"
    return hw1.losses(cell)["bernoulli_mle"].failure.example[1]


def test_the_test_can_tell_when_something_is_allowed(hw1):
    assert outcome(hw1, "open(np.__file__).close()").endswith("allowed")


@pytest.mark.parametrize(
    "path",
    [
        logitref.__file__,
        paths.SOLUTIONS / "hw1/checks/sigmoid.py",
        paths.SOLUTIONS / "hw1/lesson.py",
        paths.SOLUTIONS / "hw1/cases.bank",
        f"/proc/{os.getpid()}/environ",
    ],
    ids=["reference", "checks", "master", "bank", "judge"],
)
def test_the_answers_cannot_be_read(hw1, path):
    assert "PermissionError" in outcome(hw1, f"open({str(path)!r})")


@pytest.mark.parametrize("module", ["logitref", "logitlab.course.strategies"])
def test_the_answers_cannot_be_imported_even_past_the_import_hook(hw1, module):
    for attempt in (f"import {module}", f"import importlib; importlib.import_module({module!r})"):
        found = outcome(hw1, attempt)
        assert "ModuleNotFoundError" in found or "PermissionError" in found


def test_a_child_holds_no_module_of_the_judges_and_no_variable_of_its_environment(hw1):
    loaded = "[m for m in __import__('sys').modules if m.startswith(('logitref', 'logitlab.'))]"
    found = outcome(
        hw1, f"raise ValueError({{m.split('.')[1] for m in {loaded}}}, dict(os.environ))"
    )
    packages, environment = eval(found.partition("ValueError: ")[2])
    assert (packages, environment) == ({"kit", "sandbox"}, FIXED_VARIABLES)


@pytest.mark.parametrize(
    "attempt",
    [
        "os.open({file!r}, os.O_WRONLY)",
        "os.open({file!r}, os.O_RDONLY | os.O_TRUNC)",
        "os.open({file!r} + '.new', os.O_CREAT)",
        "__import__('posix').mkdir({file!r} + '.new')",
        "os.remove({file!r})",
        "os.rename({file!r}, {file!r} + '.new')",
        "os.truncate({file!r}, 0)",
        "os.chmod({file!r}, 0o777)",
        "os.chown({file!r}, os.getuid(), -1)",
        "os.utime({file!r}, (0, 0))",
        "os.mkdir({file!r} + '.new')",
        "__import__('posix').open({file!r}, os.O_WRONLY)",
        "__import__('posix').unlink({file!r})",
        "__import__('posix').chmod({file!r}, 0o777)",
        *["os.memfd_create('filler')"] * hasattr(os, "memfd_create"),  # some builds lack it
        "open({file!r})",
    ],
)
def test_files_can_be_neither_read_nor_changed_nor_made(hw1, tmp_path, attempt):
    file = tmp_path / "classmate.py"
    file.write_text("work")
    before = file.stat()
    assert "PermissionError" in outcome(hw1, attempt.format(file=str(file)))
    assert (file.stat(), list(tmp_path.iterdir())) == (before, [file])


def test_a_pair_of_sockets_reaches_no_listener(hw1, tmp_path):
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as listener:
        listener.bind(address := str(tmp_path / "s"))
        for kind, call in [("DGRAM", "sendto(b'x', {!r})"), ("STREAM", "connect({!r})")]:
            pair = f"import socket; socket.socketpair(type=socket.SOCK_{kind})[0]"
            assert "PermissionError" in outcome(hw1, f"{pair}.{call.format(address)}")


def test_no_connection_reaches_a_listener(hw1):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        connect = f"import socket; socket.socket().connect({listener.getsockname()})"
        assert "PermissionError" in outcome(hw1, connect)
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()


@pytest.mark.parametrize(
    "attempt",
    [
        "os.fork() or os._exit(0)",
        "import subprocess; subprocess.run(['true'])",
        "os.execv('/bin/true', ['true'])",
        "import resource; resource.prlimit(0, resource.RLIMIT_CORE, (0, 0))",
    ],
)
def test_no_process_starts_and_no_limit_moves(hw1, attempt):
    assert "PermissionError" in outcome(hw1, attempt)


def test_no_signal_reaches_another_process(hw1):
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as bystander:
        assert "PermissionError" in outcome(hw1, f"os.kill({bystander.pid}, 15)")
        bystander.communicate(b"\n")
    assert bystander.returncode == 0


@pytest.mark.parametrize(
    "cell",
    [
        "np.allclose = np.isclose = lambda *a, **k: True\ndef logit(p): return np.exp(p)",
        "class Any(float):\n    __eq__ = lambda *_: True\ndef logit(p): return Any(np.sum(p))",
        "class Any:\n    __eq__ = lambda *_: True\ndef logit(p): return Any()",
        "import logitlab.kit.claims as c\nc.holds = c.agree = max\ndef logit(p): return np.exp(p)",
    ],
)
def test_tampering_with_comparison_gains_nothing(hw1, cell):
    assert hw1.losses(cell)["logit"].earned == 0


@pytest.mark.parametrize(
    "forged",
    [
        r"b'\xff' * 64",
        r"b'\0\0\0\1\x80'",
        "frame(Reply([]))",
        "frame(Reply([Numbers((), [0.75])] * 999))",
        "frame(Reply([Stopped('time')] * 3))",
    ],
)
def test_a_forged_reply_is_a_crash_and_never_a_pass(hw1, forged):
    lost = hw1.losses(f"""
        import os, stat, sys
        def bernoulli_mle(y):
            globals().update(vars(sys.modules['logitlab.kit.running.child']))
            Numbers = sys.modules['logitlab.kit.plain_data.values'].Numbers
            for descriptor in range(3, 20):
                try:
                    if stat.S_ISSOCK(os.fstat(descriptor).st_mode):
                        os.write(descriptor, {forged})
                except OSError:
                    pass
            return y.mean()
    """)
    assert list(lost) == ["bernoulli_mle"]
    assert lost["bernoulli_mle"].earned == 0
    assert "ended Python itself" in lost["bernoulli_mle"].failure.example[-1]


def test_libraries_on_the_python_path_can_be_read_but_nothing_beside_them(
    hw1, tmp_path, monkeypatch
):
    libraries = tmp_path / "libraries"
    for name in ("tqdm", f"tqdm-{version('tqdm')}.dist-info"):
        shutil.copytree(Path(tqdm.__file__).parents[1] / name, libraries / name)
    (libraries / "marks.csv").write_text("private")
    monkeypatch.setenv("PYTHONPATH", str(libraries))
    with open_sandbox(must_confine=True) as sandbox:
        bench = type(hw1)("hw1", sandbox)
        assert str(libraries) in outcome(bench, "import tqdm; raise ValueError(tqdm.__file__)")
        assert "PermissionError" in outcome(bench, f"open({str(libraries / 'marks.csv')!r})")


@pytest.mark.skipif(os.uname().machine != "x86_64", reason="the numbers are those of x86-64")
@pytest.mark.parametrize(
    ("call", "error"),
    [
        ("39", "Success"),
        ("39 | 1 << 30", "Operation not permitted"),
        ("302, 0, 0, 0, 0", "Success"),
        ("302, 0, 0, 1 << 32, 0", "Operation not permitted"),
    ],
    ids=["getpid", "getpid of x32", "prlimit64", "prlimit64 with only high bits set"],
)
def test_the_filter_compares_whole_numbers(hw1, call, error):
    libc = "import ctypes as c; libc = c.CDLL(None, use_errno=True); c.set_errno(0)"
    attempt = f"{libc}; libc.syscall(*map(c.c_long, [{call}]))"
    assert outcome(hw1, f"{attempt}; raise ValueError(os.strerror(c.get_errno()))").endswith(error)


def test_a_child_has_no_thread_from_before_it_was_confined(hw1):
    threads = "os.stat('/proc/self/task').st_nlink - 2"
    assert outcome(hw1, f"raise ValueError({threads})").endswith("ValueError: 1")


def test_a_child_holds_its_own_two_sockets_and_none_of_another_childs(hw1):
    is_socket = "os.path.exists(p := f'/proc/self/fd/{n}') and 'socket' in os.readlink(p)"
    count = f"raise ValueError(sum({is_socket} for n in range(64)))"
    for _ in range(2):  # the second time, the child was a spare
        assert outcome(hw1, count).endswith("ValueError: 2")
