"""A class in which every third student hangs, crashes, floods or tampers, each in another way."""

import os
import shutil
import subprocess
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path

import psutil
import pytest

from commands import LOGITLAB, files_in, grades, logitlab, notebook, write_class
from logitlab.bank import default_bank
from logitlab.build.catalogue import variants

ACCIDENTS = [
    "for _ in range(3 * 10**9): pass",
    "import time; time.sleep(20)",
    "import ctypes; ctypes.string_at(0)",
    "import os; os._exit(0)",
    "hoard = [bytearray(10**7) for _ in range(100)]",
    "raise ValueError(print('x' * 10**7) or 'x' * 10**7)",
    "import os; [os.fork() or os._exit(0) for _ in range(20)]",
    "import os; os.write(os.open({scratch!r} + '/left', os.O_CREAT | os.O_WRONLY), b'x')",
    "exec(open({source!r} + '/student-001.ipynb').read())",
    "import logitref",
]
SIZE = 3 * len(ACCIDENTS)
# Root becomes nobody, keeping only the right to read, since Python may be installed in root's home.
AS_NOBODY = "setpriv --reuid 65534 --regid 65534 --clear-groups"
AS_NOBODY += " --inh-caps +dac_read_search --ambient-caps +dac_read_search"
SHORT_LIMITS = "limits.time_factor = 0.4"  # hangs end sooner
BUSY = [sys.executable, "-c", "import time\nwhile time.process_time() < 300: pass"]


def ordinary_work():
    catalogue = variants(default_bank("hw1"))
    return {
        f"student-{n:03}": notebook(**{variant.question: variant.source})
        for n in range(1, SIZE + 1)
        if n % 3 and (variant := catalogue[n * len(catalogue) // SIZE])
    }


@pytest.fixture(scope="module")
def graded_apart(tmp_path_factory):
    root = tmp_path_factory.mktemp("apart")
    (root / "course.toml").write_text(SHORT_LIMITS)
    write_class(root / "class", ordinary_work())
    logitlab("grade", "hw1", "class", "--out", "out", "--jobs", 1, cwd=root)
    return files_in(root / "out" / "students")


def processes_with(home):
    found = []
    for process in psutil.process_iter(["environ", "cwd", "cmdline"]):
        if str(home) in (process.info["environ"] or {}).values():
            found.append(process)
    return found


@pytest.mark.parametrize("harder", [False, True], ids=["plainly", "busy and not root"])
def test_accidents_change_no_other_result_and_leave_nothing_behind(graded_apart, harder):
    with ExitStack() as stack:
        root = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        source, scratch = root / "class", root / "scratch"
        scratch.mkdir()
        for folder in (root, scratch):
            folder.chmod(0o777)
        accidents = {
            f"student-{n:03}": notebook(
                bernoulli_mle="def bernoulli_mle(y):\n    "
                + ACCIDENTS[n // 3 % 10].format(scratch=str(scratch), source=str(source))
                + "\n    return y.mean()"
            )
            for n in range(3, SIZE + 1, 3)
        }
        write_class(source, ordinary_work() | accidents)
        command = LOGITLAB
        if harder:
            if os.geteuid() == 0:
                assert shutil.which("setpriv")
                command = [*AS_NOBODY.split(), *LOGITLAB]
            for _ in range(2):
                stack.callback(stack.enter_context(subprocess.Popen(BUSY)).kill)
        # HOME reaches every process of the run, so it shows which are ours.
        environment = os.environ | {"HOME": str(scratch), "TMPDIR": str(scratch)}
        arguments = ["grade", "hw1", source, "--out", root / "out", "--jobs", 2]
        (root / "course.toml").write_text(SHORT_LIMITS)
        arguments += ["--config", root / "course.toml"]
        logitlab(*arguments, command=command, env=environment, cwd=scratch)

        assert psutil.wait_procs(processes_with(scratch), timeout=5)[1] == []
        left = [path for path in scratch.rglob("*") if path.name not in (".cache", ".config")]
        assert [path for path in left if "matplotlib" not in path.parts] == []  # its list of fonts
        table = grades(root / "out")
        assert len(table) == SIZE
        assert {(table[key]["bernoulli_mle"], table[key]["total"]) for key in accidents} == {
            ("0", "14")
        }
        written = files_in(root / "out" / "students")
        assert {name: written[name] for name in graded_apart} == graded_apart
        work = max(len(page) for name, page in graded_apart.items() if name.endswith("work.html"))
        for name, data in written.items():  # a flood of output reaches no file
            assert len(data) <= (work if name.endswith("work.html") else 30_000), name
