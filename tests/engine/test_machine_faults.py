"""A fault of the machine gives no score, and the next `grade` tries again."""

import errno
import os
import resource
import shutil
import signal
import subprocess
from contextlib import contextmanager

import psutil
import pytest

from commands import LOGITLAB, grades, logitlab, notebook, write_class
from logitlab.grading.grader import open_sandbox
from logitlab.intake import read_student_folder
from logitlab.kit.environment.machine_fault import MachineFault
from logitlab.kit.running import run
from logitlab.kit.running.processes import write_files
from logitlab.kit.running.spawned import SpawnedChild
from logitlab.sandbox import forked
from logitlab.support.workers import in_parallel

RIGHT = "def logit(p): return np.log(p / (1 - p))"
KEEPS_A_COPY = """
def logit(p):
    try:
        np.save("padding.npy", np.zeros(500_000))
    except Exception:
        return np.nan
    return np.log(p / (1 - p))
"""


@contextmanager
def limited(kind, value):
    before = resource.getrlimit(kind)
    resource.setrlimit(kind, (value, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(kind, before)


def faults(results):
    """What the grader said of each exercise that has no score. Every other has full marks."""
    assert {result.state for result in results.values()} <= {"passed", "grader fault"}
    return {n: r.fault.splitlines()[-1] for n, r in results.items() if r.fraction is None}


def on_a_disk_of(size, folder):
    """The command, with a temporary folder of that size that only it can see."""
    folder.mkdir(exist_ok=True)
    script = f'mount -t tmpfs -o size={size} small "$0" && TMPDIR="$0" exec "$@"'
    start = ["unshare", "--map-root-user", "--mount", "sh", "-c", script, str(folder)]
    if not shutil.which("unshare") or subprocess.run([*start, "true"], check=False).returncode:
        pytest.skip("this user cannot mount a small disk")
    return [*start, *LOGITLAB]


def test_a_nearly_full_temporary_folder_gives_no_score_and_is_tried_again(tmp_path):
    reads = notebook(logit=f"one = len(open('mine.csv').read()) / 3e6\n{RIGHT} * one")
    write_class(tmp_path / "class", {"writes": notebook(logit=KEEPS_A_COPY), "plain": notebook()})
    write_class(tmp_path / "class/reads", {"hw1": reads})
    (tmp_path / "class/reads/mine.csv").write_bytes(b"1" * 3_000_000)
    grade = ["grade", "hw1", "class", "--out", "out", "--jobs", 1]
    said = logitlab(*grade, cwd=tmp_path, command=on_a_disk_of("2m", tmp_path / "disk"))
    assert "temporary folder" in said
    scores = {key: row["logit"] for key, row in grades(tmp_path / "out").items()}
    assert scores == {"plain": "2", "reads": "", "writes": ""}
    logitlab(*grade, cwd=tmp_path)
    assert {row["logit"] for row in grades(tmp_path / "out").values()} == {"2"}


def test_a_file_that_cannot_be_written_whole_is_never_passed_over(hw1):
    hw1.grade()
    with limited(resource.RLIMIT_FSIZE, 100_000):
        said = faults(hw1.grade(files={"mine.csv": bytes(200_000)}))
    assert "Cannot write in the temporary folder" in said["logit"]
    assert not hw1.losses()


def test_a_name_that_this_system_cannot_hold_is_passed_over(tmp_path):
    write_files(tmp_path, {"a" * 300: b"", "b": b"", "b/c": b"", "d": b""})
    assert sorted(os.listdir(tmp_path)) == ["b", "d"]


@pytest.mark.parametrize("victim", ["child", "server"])
def test_a_process_that_is_killed_from_outside_gives_no_score(hw1, monkeypatch, victim):
    call, killed = run.Run.call, []

    def call_after_a_kill(self, batch, **options):
        if batch.name == "logit" and len(batch.calls) > 10 and not killed:
            killed.append(self._child.pid)
            if victim == "server":
                os.kill(self._child.server.process.pid, signal.SIGKILL)
                killed.append(self._child.server.scratch.home)
            os.kill(killed[0], signal.SIGKILL)
        return call(self, batch, **options)

    monkeypatch.setattr(run.Run, "call", call_after_a_kill)
    assert ("killed from outside" if victim == "child" else "stopped") in faults(hw1.grade())[
        "logit"
    ]
    assert not any(home.exists() for home in killed[1:])
    assert not hw1.losses()


def test_a_spare_child_that_is_killed_while_it_waits_gives_no_score(hw1):
    hw1.grade()
    child = hw1.sandbox.start_child([], {})
    child.end()
    child.server.wait_until_childless()
    (spare,) = psutil.Process(child.server.process.pid).children()
    spare.kill()
    assert "killed from outside" in faults(hw1.grade())["sigmoid"]
    assert not hw1.losses()


def test_a_child_that_the_machine_never_gives_a_turn_gives_no_score(hw1, monkeypatch):
    monkeypatch.setattr(forked, "WALL_CLOCK_FACTOR", 0.2)
    child = hw1.sandbox.start_child([], {})
    os.kill(child.pid, signal.SIGSTOP)
    child.allow(1)
    assert child.read(1) == b""
    with pytest.raises(MachineFault, match="so busy"):
        child.cause_of_death()


def test_a_child_that_cannot_be_confined_gives_no_score():
    with open_sandbox(must_confine=True, memory_mb=2**60) as sandbox:  # no limit can be so high
        child = sandbox.start_child([], {})
        child.allow(10)
        assert child.read(1) == b""
        with pytest.raises(MachineFault, match="could not be set up"):
            child.cause_of_death()


def test_a_library_that_fails_to_load_gives_no_score(tmp_path, monkeypatch):
    (tmp_path / "heavy.py").write_text("raise ImportError('failed to map segment')")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    with open_sandbox(must_confine=True) as sandbox, pytest.raises(MachineFault, match="segment"):
        sandbox.start_child(["not_installed", "heavy"], {})


def test_an_unconfined_child_that_is_killed_gives_no_score():
    child = SpawnedChild([], {})
    child.process.kill()
    assert child.read(1) == b""
    with pytest.raises(MachineFault, match="killed from outside"):
        child.cause_of_death()


def test_a_judge_with_no_descriptors_left_blames_neither_an_answer_nor_an_upload(hw1, tmp_path):
    write_class(tmp_path, {"hw1": notebook()})
    hw1.grade()
    with limited(resource.RLIMIT_NOFILE, 0):
        results = hw1.grade()
        with pytest.raises(MachineFault, match=os.strerror(errno.EMFILE)):
            read_student_folder(tmp_path, "hw1", {"hw1": ["logit"]})
    assert len(faults(results)) == len(results)
    assert not hw1.losses()


def test_a_worker_that_is_killed_stops_the_command_with_the_reason():
    with pytest.raises(MachineFault, match="worker was killed"):
        list(in_parallel(signal.raise_signal, [signal.SIGKILL] * 2, jobs=2))
