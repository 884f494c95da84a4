"""What Windows does differently, played by Linux. scripts/windows_trial.py runs Windows Python."""

import subprocess
import sys
import time
from pathlib import Path, PurePath

import psutil
import pytest

from commands import files_in as all_files
from logitlab.build.editions import checks_digest
from logitlab.study import terminal, views
from logitlab.study.workspace import Workspace
from logitlab.support import files

WITHOUT_TIMER = "import os, signal\ndel os.fork, signal.setitimer, signal.SIGPROF"
WINDOWS_TEXT = """
import builtins, io, locale
def windows_open(file, mode="r", buffering=-1, encoding=None, errors=None, newline=None, *more,
                 usual=open, **options):
    if "b" not in mode:
        encoding = "cp1252" if encoding in (None, "locale") else encoding
        newline = "\\r\\n" if newline is None and "r" not in mode else newline
    return usual(file, mode, buffering, encoding, errors, newline, *more, **options)
builtins.open = io.open = windows_open
locale.getpreferredencoding = lambda *_: "cp1252"
"""

# Both give up after a minute, in case nothing stops them.
BUSY = """\
def logit(p):
    import time
    while time.process_time() < 60:
        pass"""
STUBBORN = """\
def logit(p):
    import os, time
    os.mkdir({begun!r})
    time.sleep(60)
    os._exit(0)"""


def test_killing_check_ends_the_answer_that_it_runs(learner, tmp_path):
    learner.start_python_with(WITHOUT_TIMER)
    begun = tmp_path / "begun"
    learner.save_notebook(logit=STUBBORN.format(begun=str(begun)))
    command = [*learner.command, "check", learner.notebook]
    environment = learner.environment | {"TMPDIR": str(tmp_path)}
    with subprocess.Popen(command, env=environment) as check:
        while not begun.exists():
            assert check.poll() is None
            time.sleep(0.05)
        [child] = psutil.Process(check.pid).children()
        check.kill()
    for _ in range(300):
        if has_ended(child):
            return
        time.sleep(0.05)
    child.kill()
    pytest.fail("The child outlived `check`.")


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_a_check_cell_stops_an_endless_loop_and_the_lesson_goes_on(learner):
    learner.start_python_with(WITHOUT_TIMER)
    cells = [
        "import signal, threading\nimport numpy as np\nfrom logitlab.study.notebook import Tutor",
        "grader = Tutor('hw1')",
        *(BUSY, "grader.check('logit')"),
        *(learner.model["sigmoid"], "grader.check('sigmoid')"),
        "print(threading.active_count(), 'thread,', signal.getsignal(signal.SIGTERM).name)",
    ]
    screen = learner.run("-c", "\n".join(cells), command=[sys.executable]).stdout
    assert "Is there a loop that never ends?" in screen
    assert "✓ sigmoid" in screen
    assert screen.endswith("1 thread, SIG_DFL\n")


def test_a_legacy_console_is_cleared_by_its_own_command(tmp_path, monkeypatch, capfd):
    (tmp_path / "cls").write_text("#!/bin/sh\necho cleared", encoding="utf-8")
    (tmp_path / "cls").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setattr("rich.console.detect_legacy_windows", lambda: True)
    terminal.clear()
    assert capfd.readouterr().out == "cleared\n"


@pytest.mark.parametrize("form", ["--notebooks", "--scripts"])
def test_each_command_that_start_prints_has_a_line_to_itself(learner, form):
    screen = learner.run("start", form, learner.root, cwd=learner.root.parent).stdout
    commands = [line.strip() for line in screen.splitlines() if line.startswith("    ")]
    assert (commands[0], commands[-1]) == ("cd 'my coürse'", "logitlab hint")
    assert "#" not in screen


@pytest.mark.parametrize(("python", "is_told"), [("C:\\my env\\python.exe", True), ("py", False)])
def test_powershell_is_told_how_to_run_a_quoted_program(
    learner, monkeypatch, capsys, python, is_told
):
    monkeypatch.setattr("shutil.which", lambda _: None)
    monkeypatch.setattr(sys, "executable", python)
    monkeypatch.setattr(sys, "platform", "win32")
    views.show_welcome(Workspace(learner.root), [])
    assert ("In PowerShell, type & before" in capsys.readouterr().out) == is_told


@pytest.mark.parametrize(
    ("path", "typed"),
    [
        ("logitlab-course", "logitlab-course"),
        ("hw1\\hw1.py", '"hw1\\hw1.py"'),
        ("R&D", '"R&D"'),
        ("O'Brien(2);é", '"O\'Brien(2);é"'),
        ("a,b", '"a,b"'),
        ("$(echo x)", "'$(echo x)'"),
    ],
)
def test_a_path_is_one_word_in_the_shells_of_windows(monkeypatch, path, typed):
    with monkeypatch.context() as windows:
        windows.setattr(sys, "platform", "win32")
        assert files.quote_for_shell(path) == typed
    echoed = subprocess.check_output(["bash", "-c", f"printf %s {typed}"], encoding="utf-8")
    assert echoed == path  # as in Git Bash


def test_a_release_has_the_same_bytes_where_text_files_differ(learner):
    assert learner.run("release", "hw1", "--out", "linux").returncode == 0
    learner.start_python_with(WINDOWS_TEXT)
    assert learner.run("release", "hw1", "--out", "windows").returncode == 0
    linux, windows = (all_files(learner.root / name) for name in ("linux", "windows"))
    assert [name for name in linux | windows if linux.get(name) != windows.get(name)] == []


def test_files_keep_their_order_where_paths_ignore_case(tmp_path, monkeypatch):
    """A bank's digest follows this order, so another would make it stale."""
    names = ["README.md", "births/2020.csv", "births.csv"]
    for name in names:
        files.write_atomically(Path(tmp_path, name), b"")
    monkeypatch.setattr(PurePath, "__lt__", lambda a, b: str(a).lower() < str(b).lower())
    assert list(files.files_in(tmp_path)) == names


def test_a_digest_of_checks_is_the_same_where_paths_sort_without_case(tmp_path, monkeypatch):
    (tmp_path / "checks").mkdir()
    for name in "mean", "_B", "_a":
        (tmp_path / f"checks/{name}.py").write_text(f"{name} = 1", encoding="utf-8")
    on_linux = checks_digest(tmp_path, "mean", uses_data=False)
    monkeypatch.setattr(PurePath, "__lt__", lambda a, b: str(a).lower() < str(b).lower())
    assert checks_digest(tmp_path, "mean", uses_data=False) == on_linux
